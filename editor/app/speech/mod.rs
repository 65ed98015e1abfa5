//! Guards that talk: their files, their panel, and the link from the simulation to models and sound.

mod editors;
pub mod files;
mod panel;
mod preview;
mod setup_form;
mod soundtrack;
mod studio;

pub use editors::{PersonaEditor, PhrasesEditor, WorldEditor};
pub use panel::SpeechPanel;
pub use studio::{Status, Studio};
