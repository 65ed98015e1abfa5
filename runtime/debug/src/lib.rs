//! What a game shows to the Wiles editor, and how it lets itself be driven.
//!
//! Any game can draw its world in a [`Scene`]. One that also implements [`Simulation`] can be
//! started, stepped, rewound and measured by the editor, and a [`Recorder`] keeps what any game did for
//! later. Nothing here opens a socket: `wiles-link` carries it all to the editor, and re-exports these types.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod breakpoints;
mod census;
mod changes;
mod claims;
mod debugger;
mod game;
mod log;
mod names;
mod play;
mod protocol;
mod record;
mod scenario;
mod scene;
mod session;
mod shape;

pub use game::{GameError, Measures, Simulation, Start};
pub use log::Log;
pub use names::{Name, Names};
pub use record::Recorder;
pub use scenario::{Measure, Param, Scenario};
pub use scene::{Axes, Layer, Scene};
pub use shape::{Point, Shape};

/// What only the editor needs. It may change in any release; games must not use it.
#[doc(hidden)]
pub mod tooling {
    pub use crate::census::{Census, listing};
    pub use crate::changes::{Changes, Tracker};
    pub use crate::claims::{Claim, ClaimJudge, ClaimResult, ClaimSearch, Ticked};
    pub use crate::debugger::{Debugger, MOST_WATCHED, detail};
    pub use crate::log::{LogEntry, LogKind};
    pub use crate::play::*;
    pub use crate::protocol::*;
    pub use crate::record::{
        Capture, Frames, Note, Player, Segment, begins_capture, newer_capture,
    };
    pub use crate::scenario::{ParamKind, TIMEOUT};
    pub use crate::session::{Moment, Saved, Session, Stepped};
    pub use crate::shape::Geometry;
}
