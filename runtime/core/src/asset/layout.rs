//! Where things are drawn. Nothing here changes a decision.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Id, is_default};

/// In whole canvas points, so that files diff cleanly.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The top left corner of each node or state. Those without one are placed automatically.
    #[serde(default, skip_serializing_if = "is_default")]
    pub positions: BTreeMap<Id, (i32, i32)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub collapsed: BTreeSet<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<Note>,
}

/// A coloured frame drawn round its members.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tint: Tint,
    pub members: Vec<Id>,
}

/// Free text on the canvas.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub id: Id,
    pub at: (i32, i32),
    pub text: String,
}

/// Named, so that each theme can choose its own shade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tint {
    #[default]
    Grey,
    Red,
    Orange,
    Yellow,
    Green,
    Teal,
    Blue,
    Purple,
}
