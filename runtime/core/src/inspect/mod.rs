//! What visualisers read. Watching an agent changes none of its decisions.

mod describe;
pub mod view;
mod watch;

pub use view::*;
pub use watch::{Happening, Scored, Watch};
