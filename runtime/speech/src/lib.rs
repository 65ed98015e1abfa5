//! Generated dialogue, streaming voices and a mixer for game characters.
