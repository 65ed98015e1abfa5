//! Runs behaviour trees, utility sets and state machines authored in Wiles.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod asset;
mod diagnostic;
mod inspect;
mod manifest;
mod text;
mod value;

pub use asset::{Direction, EnumDecl, EventDecl, KeyDecl, ParamDecl, Scope, Type};
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use manifest::{ActionDecl, FunctionDecl, Manifest, PropertyDecl};
pub use value::{AgentId, Entity, Value};

/// What only the editor needs. It may change in any release; games must not use it.
#[doc(hidden)]
pub mod tooling {
    pub use crate::asset::*;
    pub use crate::diagnostic::{Fault, suggest};
    pub use crate::inspect::*;
    pub use crate::text::*;
}
