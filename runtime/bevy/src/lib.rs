#![doc = include_str!("../../../docs/bevy.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod agents;
mod bindings;
mod brain;
mod call;
mod events;
mod files;
mod frame;
mod host;
#[cfg(feature = "link")]
mod link;
mod listing;
mod plugin;
mod task;

pub use agents::Agents;
pub use bindings::WilesApp;
pub use brain::Brain;
pub use call::{Act, Ask};
pub use events::{ActionAborted, ActionFinished, ActionStarted, BrainsLoaded};
pub use frame::{restore, with_brains};
pub use host::WorldHost;
pub use plugin::{WilesPlugin, WilesSystems};
pub use task::Task;
#[cfg(feature = "link")]
pub use wiles_link::Options as LinkOptions;
pub use wiles_runtime as runtime;

/// What most games need.
pub mod prelude {
    pub use wiles_runtime::{
        AbortReason, ActionDecl, EnumDecl, EventDecl, FunctionDecl, KeyDecl, Manifest, ParamDecl,
        PropertyDecl, Status, Type, Value,
    };

    pub use crate::{
        Act, ActionAborted, ActionFinished, ActionStarted, Agents, Ask, Brain, BrainsLoaded, Task,
        WilesApp, WilesPlugin, WilesSystems,
    };
}
