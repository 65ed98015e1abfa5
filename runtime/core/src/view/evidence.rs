//! Why an agent did what it did, as plain data.
//!
//! The live link sends these by name to editors of later releases: rename nothing, and give a new field a default.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Scores;
use crate::asset::Id;
use crate::status::{AbortReason, Status};
use crate::value::{AgentId, Value};

/// A reading that a recording lacks is an enum value of this name.
pub const UNKNOWN: &str = "unknown";

/// What is known about one node, option, state or row of a watched agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ItemEvidence {
    pub evidence: Option<Arc<Evidence>>,
    /// Why it was last aborted.
    pub interruption: Option<Arc<Interruption>>,
    /// For an option: the scoring by which it last started.
    pub won: Option<Arc<Scores>>,
    pub forced: Option<Status>,
}

/// How a condition stood when it was last checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub text: Arc<str>,
    pub holds: bool,
    /// The first check that gave this result.
    pub since_secs: f64,
    /// The write that turned it, with the key as the condition names it.
    pub cause: Option<(Arc<str>, Change)>,
    /// The names and calls in it, and their values at `read_secs`.
    pub readings: Vec<(Arc<str>, Value)>,
    pub read_secs: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interruption {
    pub at_secs: f64,
    pub reason: AbortReason,
    /// The Monitor, Timeout, Parallel, earlier child, option or row that decided it.
    pub by: Option<Part>,
    pub evidence: Option<Arc<Evidence>>,
    pub scores: Option<Arc<Scores>>,
}

/// A node, option, state or row, in whichever call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Part {
    pub asset: Id,
    pub item: Id,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Writer {
    #[default]
    Game,
    Derived,
    /// The part is not known if that agent was not watched.
    Agent(AgentId, Option<Arc<Part>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub at_secs: f64,
    pub value: Value,
    pub by: Writer,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyHistory {
    /// Even of the same value.
    pub last_writer: Writer,
    /// The latest, oldest first. A number that changes all the time is sampled.
    pub changes: VecDeque<Change>,
}

/// How much a part has been used while the agent was watched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Times entered, chosen or fired.
    pub runs: u64,
    /// Operators evaluated and calls made to the game, by the part itself.
    pub work: u64,
}
