//! The speech crate, against servers on loopback and programs of the tests' own.

#![allow(clippy::unwrap_used)]

mod chat;
mod cosyvoice;
#[cfg(unix)]
mod local_engines;
mod mixer;
mod mock;
mod script;
mod settings;
