//! The sandbox's files. Its level is a [`MapFile`], and its trees, sets and boards are ordinary assets.

mod kind;
mod rule;
mod scenario;
mod stand_ins;

pub use kind::{Bar, Color, Kind};
pub use rule::Rule;
pub use scenario::{Measure, Outcome, Scenario, Spawn};
pub use stand_ins::{ActionStandIn, Answer, Sense, StandIns};
pub use wiles_space::MapFile;
