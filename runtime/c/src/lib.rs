//! The Wiles runtime and live link behind a C ABI. `include/wiles.h` is generated from this crate.
//!
//! # Safety
//! Every pointer must be null, which is an error unless stated, or valid for the call: text ends with
//! a zero, an array has its stated length, and a handle came from this library and has not been freed.

#![allow(unsafe_code, clippy::missing_safety_doc)]
#![warn(missing_docs)]

mod assets;
mod boundary;
mod call;
mod host;
mod link;
mod value;
mod world;

pub use assets::*;
pub use boundary::wiles_last_error;
pub use call::*;
pub use host::*;
pub use link::*;
pub use value::*;
pub use world::*;

/// Goes up when a struct or a function changes in a way that needs the game to be compiled again.
pub const WILES_ABI_VERSION: u32 = 1;

/// The `WILES_ABI_VERSION` of the library that is loaded.
#[no_mangle]
pub extern "C" fn wiles_abi_version() -> u32 {
    WILES_ABI_VERSION
}
