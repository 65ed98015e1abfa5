//! The simulation as the runtime sees it.

mod vocabulary;

pub use vocabulary::manifest;
