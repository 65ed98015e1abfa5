//! Something that happens to a body, or to the world, whatever its brain decides.

use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Expr, Id, NodeKind, is_default};

/// It waits until all of `event`, `key` and `when` that are given hold, runs `run` and then
/// `effects`, rests for `rest_secs`, and starts again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub event: String,
    /// A key or a button that a person holds down while playing this body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub key: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Option<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rest_secs: Expr,
}

impl Rule {
    /// Those that walk are not among them.
    pub const KEYS: [&str; 10] =
        ["Click", "Right click", "Space", "Shift", "Q", "E", "R", "1", "2", "3"];
}
