//! A `*.agent.ron` file: what a game spawns.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Args, Curve, Id, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Another agent, whose brain and overrides hold unless this one gives its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base: Id,
    /// A tree, utility set or state machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brain: Id,
    /// Constants by parameter name: `speed` wherever it is declared, or `chase.speed` in the asset
    /// named `chase` alone. An argument given by a caller still wins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Args,
    /// By motive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curves: BTreeMap<Id, Curve>,
    /// Calls of the first asset run the second instead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub subtrees: BTreeMap<Id, Id>,
}
