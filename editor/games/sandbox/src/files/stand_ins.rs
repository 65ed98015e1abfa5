//! `stand_ins.ron`: what the sandbox does in place of each thing that the game declares.

use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Expr, NodeKind, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIns {
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<ActionStandIn>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub senses: Vec<Sense>,
    /// Of conditions and functions, which read their parameters by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub functions: Vec<Answer>,
    /// They read the entity as `it`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Vec<Answer>,
}

impl StandIns {
    pub const PATH: &str = "sandbox/stand_ins.ron";
    /// What a property's stand-in calls the entity.
    pub const SUBJECT: &str = "it";
}

/// Its steps run in the order of these fields, and read the action's parameters by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionStandIn {
    pub name: String,
    /// An entity to walk up to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub go_to: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub go_to_point: Expr,
    /// How near is near enough.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Expr,
    /// It fails if this does not hold on arrival, or stops holding before the effects.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub secs: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Option<NodeKind>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<NodeKind>,
    /// The brain is meant to abort it, so it gets no warning for running on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub endless: bool,
}

impl ActionStandIn {
    /// One that has no step yet does what the action does without it.
    pub fn is_blank(&self) -> bool {
        let fields = [&self.go_to, &self.go_to_point, &self.needs, &self.secs];
        fields.iter().all(|it| it.is_empty()) && self.run.is_none() && self.effects.is_empty()
    }
}

/// A key that the game writes before each tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sense {
    /// With `team.` or `world.`, if it has either.
    pub name: String,
    pub value: Expr,
    /// While this is false the key keeps its value, and ages.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub name: String,
    pub value: Expr,
}
