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
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: EventOrder,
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

/// How a machine takes events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EventOrder {
    /// The first row that matches any waiting event fires, one a tick.
    #[default]
    ByRow,
    /// As a statechart does: each new event in the order sent, innermost machine first.
    InOrder,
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
    /// The machine that it runs resumes in the state that it was in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub history: bool,
    /// Its rows are tried as soon as it is entered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choice: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_enter: Vec<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_exit: Vec<NodeKind>,
    #[serde(rename = "final")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub ending: Option<Ending>,
}

impl State {
    /// The id of the machine that it runs, which makes it a parent state.
    pub fn machine(&self) -> Option<&Id> {
        if let Some(NodeKind::StateMachine { asset, .. }) = &self.run { Some(asset) } else { None }
    }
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
    /// The states to enter within `to`, outermost first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub enter: Vec<Id>,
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
