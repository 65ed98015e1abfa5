//! Wiles.
