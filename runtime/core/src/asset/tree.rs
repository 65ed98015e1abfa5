//! A `*.tree.ron` file.

use serde::{Deserialize, Serialize};

use super::{Arity, Expr, Id, KeyDecl, Layout, NodeKind, ParamDecl, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Vec<ParamDecl>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: Vec<KeyDecl>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub root: Id,
    /// In no meaningful order. Nodes that the root does not reach are kept but never run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nodes: Vec<Node>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub id: Id,
    pub kind: NodeKind,
    /// In order of priority.
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<Id>,
    /// Replaces the caption that the kind would give.
    #[serde(default, skip_serializing_if = "is_default")]
    pub caption: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// How likely it is to come early under a shuffled parent; 1 if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Expr,
}

impl Tree {
    pub fn node(&self, id: &Id) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == *id)
    }

    /// How many children a call of it can have, going by its Slots.
    pub fn arity(&self) -> Arity {
        let mut slots = self.nodes.iter().filter(|node| !node.disabled).filter_map(|node| {
            if let NodeKind::Slot { child } = &node.kind { Some((&node.id, child)) } else { None }
        });
        let Some((id, child)) = slots.next() else { return Arity::None };
        let splices =
            |parent: &Node| parent.kind.arity() == Arity::Many && parent.children.contains(id);
        let takes_one = match child.is_empty() {
            true => !self.nodes.iter().any(splices),
            false => child.as_number() == Some(1.0),
        };
        if takes_one && slots.next().is_none() { Arity::One } else { Arity::Many }
    }

    pub fn node_mut(&mut self, id: &Id) -> Option<&mut Node> {
        self.nodes.iter_mut().find(|node| node.id == *id)
    }
}
