//! The frame of the editor: window, menus, docked panes, commands and the live simulation.
//!
//! Panes read the project through a [`Cx`] and ask it for changes, which the workspace applies
//! once the frame is drawn. `registry` says which pane shows what.

mod actions;
mod app;
mod command;
pub mod commands;
mod cx;
mod dialogs;
mod dock;
mod editor_frame;
mod file_kind;
mod gesture;
mod live;
mod menu_bar;
mod navigation;
mod notices;
mod palette;
mod pane;
mod past;
mod plug;
mod preferences;
mod registry;
mod status_bar;
mod tabs;
mod workspace;

pub use app::{App, Launch, run, run_recording};
pub use command::{Command, menu_row};
pub use cx::Cx;
pub(crate) use cx::{Request, SearchRequest};
pub(crate) use dialogs::{Dialog, typed_path};
pub use file_kind::{FileKind, title_of};
pub use live::{Control, Live, Visit};
pub use pane::{Pane, Tool};
pub use plug::{Editor, Flow, Observer, Panel, Played};
pub use preferences::Preferences;
pub(crate) use workspace::symbol_of;
