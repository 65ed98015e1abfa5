//! The level editor and the scenery, for any game that is played on a [`wiles_space::Space`].
//!
//! This crate is internal to the `wiles` binary, and its API may change in any release.
//!
//! A game with a level file of its own implements [`editor::Format`]. [`map_editor`] is that editor
//! for [`wiles_space::MapFile`].

pub mod colors;
pub mod editor;
mod map;
pub mod scenery;

pub use map::{Backdrop, MarkerKind, map_editor};
