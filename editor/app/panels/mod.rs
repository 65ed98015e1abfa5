//! The panels that are about the whole project, and the editors that are plain forms.

mod asset_list;
mod guide;
mod history;
mod page;
mod problems;
mod settings;
mod starter;
mod text_viewer;

pub use asset_list::AssetList;
pub use guide::Guide;
pub use history::History;
pub use problems::{Problems, repair_buttons};
pub use settings::SettingsEditor;
pub use starter::create_starter;
pub use text_viewer::TextViewer;
