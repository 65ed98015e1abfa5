//! A `*.play.ron` file: who starts where, how a run ends, and what is measured.

use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Args, Expr, Id, is_default};

use super::Rule;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// Without one, the ground is open.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_limit_secs: Option<f32>,
    /// For parameters of the sandbox's boards, or of any asset.
    #[serde(default, skip_serializing_if = "is_default")]
    pub params: Args,
    /// What the world's keys start as.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Args,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spawns: Vec<Spawn>,
    /// The world's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<Rule>,
    /// The first that holds ends the run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outcomes: Vec<Outcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub measures: Vec<Measure>,
}

impl Scenario {
    pub const SUFFIX: &str = ".play.ron";
    pub const USUAL_TIME_LIMIT_SECS: f32 = 300.0;
    /// A day.
    pub const LONGEST_TIME_LIMIT_SECS: f32 = 86_400.0;

    pub fn time_limit(&self) -> f32 {
        self.time_limit_secs.unwrap_or(Self::USUAL_TIME_LIMIT_SECS)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    pub id: Id,
    pub kind: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// In place of the kind's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brain: Id,
    /// One, if not given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Expr,
    /// The name of a marker or an area. Without one, the seed chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: String,
    /// In place of the kind's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Args,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub name: String,
    pub when: Expr,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    pub name: String,
    pub value: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
    /// A share from 0 to 1, shown as a percentage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: bool,
    /// The mean over the run's ticks, in place of the last value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub averaged: bool,
}
