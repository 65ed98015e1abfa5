//! The facility in the window: the game, its team board, and the level generator.

pub mod plan;
