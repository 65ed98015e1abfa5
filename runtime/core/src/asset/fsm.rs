//! A `*.fsm.ron` file.

use serde::{Deserialize, Serialize};

use super::{Expr, Id, KeyDecl, Layout, NodeKind, ParamDecl, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fsm {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Vec<ParamDecl>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: Vec<KeyDecl>,
    /// The first state, if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: Vec<State>,
    /// In order of priority.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rows: Vec<Row>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: String,
    /// Any leaf.
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Option<NodeKind>,
    /// Starts the behaviour again when it finishes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loops: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_enter: Vec<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_exit: Vec<NodeKind>,
    #[serde(rename = "final")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub ending: Option<Ending>,
}

/// What a final state does to its machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Ending {
    /// The machine stays here, running.
    #[default]
    Hold,
    /// The machine succeeds once the state's behaviour, if any, has finished.
    Success,
    Failure,
}

/// Its clauses must all hold. With an `event`, `when` and `effects` may read `payload` and `sender`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Vec<Id>,
    /// From every state but `to`, the final ones and those in `except`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from_any: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub except: Vec<Id>,
    pub to: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub event: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
    /// The least time in the state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after_secs: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Option<Outcome>,
    /// Run between the old state's exit and the new one's entry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
}

/// How a state's behaviour must have finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Finished,
    Success,
    Failure,
}
