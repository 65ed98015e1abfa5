//! The simulation behind the example games: levels, navigation, senses and the gallery's rules.
//!
//! This crate is internal to the `wiles` binary, and its API may change in any release.
//!
//! It is an ordinary host of `wiles-runtime`. It supplies senses, queries and primitive actions;
//! every decision is made by assets.

mod files;
mod host;

pub use files::*;
pub use glam::Vec2;
pub use host::manifest;
