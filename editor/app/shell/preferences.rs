//! What the editor remembers from one start to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::dock::Dock;
use crate::explain::breakpoints::Breakpoint;

const MOST_RECENT_PROJECTS: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub(super) light: bool,
    pub(super) zoom: Option<f32>,
    /// `None` until the editor has been used.
    pub(super) dock: Option<Dock>,
    pub(super) scenario: Option<String>,
    /// Those of the last project, with its folder.
    pub(super) breakpoints: Option<(PathBuf, Vec<Breakpoint>)>,
    /// Newest first.
    pub(super) recent_projects: Vec<PathBuf>,
}

impl Preferences {
    pub(super) fn remember_project(&mut self, folder: &Path) {
        self.recent_projects.retain(|recent| recent != folder);
        self.recent_projects.insert(0, folder.to_owned());
        self.recent_projects.truncate(MOST_RECENT_PROJECTS);
    }
}
