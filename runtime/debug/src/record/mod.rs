//! Recordings of a real game: writing them as it runs, and reading them again.

mod capture;
mod chunk;
mod columns;
mod player;
mod queue;
mod recorder;
mod shapes;
mod writer;

pub use capture::{Capture, Segment};
pub use chunk::{Note, begins_capture, newer_capture};
pub use player::{Frames, Player};
pub use recorder::Recorder;
use wiles_runtime::{Diagnostic, Diagnostics};

fn damaged(why: impl std::fmt::Display) -> Diagnostics {
    let message = format!("the recording is damaged: {why}");
    Diagnostic::error("", message, "Ask for another copy of it.").into()
}
