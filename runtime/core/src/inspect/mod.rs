//! What visualisers read.

mod view;

pub use view::*;
