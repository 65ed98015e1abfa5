//! Reading RON as people save it.

#![allow(missing_docs)]

mod decode;
mod explain;
mod locate;
pub mod outline;
mod read;
#[cfg(test)]
mod tests;

pub use decode::{MOST_FILE_BYTES, decode, too_large};
pub use locate::locate;
pub use read::{is_newer, read, read_asset, read_unversioned};
