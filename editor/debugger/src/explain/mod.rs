//! Why an agent did what it did, and the ways to stop and steer it: breakpoints and forced results.

pub mod breakpoints;
pub mod commands;
mod key_history;
mod marks;
mod panel;
mod prose;
mod sides;
mod why;
mod words;

pub use key_history::{history_popup, last_write};
pub use marks::paint_marks;
pub use panel::{ExplainPanel, headline};
pub use why::Reason;
use wiles_project::Project;
use wiles_runtime::tooling::Part;
use wiles_ui::pane::Live;
pub use words::title;

/// Why the selected agent ran `part` or did not, at the tick that is shown.
pub fn reasons(project: &Project, live: &Live, part: &Part) -> Vec<Reason> {
    why::Explainer::new(project, live).map(|explainer| explainer.reasons(part)).unwrap_or_default()
}
