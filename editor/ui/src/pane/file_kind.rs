//! The kinds of file in a project, as the window names, draws and opens them.

use egui::Color32;
use wiles_project::{Document, HOST_FILE, PROJECT_FILE, Project, SANDBOX, SANDBOX_FILE};
use wiles_runtime::tooling::{Id, Tint, asset_name};

use super::Editor;
use super::traits::Blank;
use crate::theme::{Theme, icon};

#[derive(Clone, Copy)]
pub struct FileKind {
    /// Starts with a dot, unless it is the whole path of the only such file.
    pub suffix: &'static str,
    pub name: &'static str,
    pub purpose: &'static str,
    pub icon: &'static str,
    pub tint: Tint,
    /// Where a new one goes.
    pub folder: &'static str,
    pub editor: fn() -> Box<dyn Editor>,
    /// What a new one holds: little, but nothing that would stop the agents running.
    pub starter: Option<fn(&Project, path: &str) -> Document>,
    /// What other files call it.
    pub id: fn(&Project, path: &str) -> Option<Id>,
    /// Whether a new one would be of use to the project. One that exists opens regardless.
    pub is_offered: fn(&Project) -> bool,
}

impl FileKind {
    /// That of a file that nothing has registered, and the defaults for those that are.
    pub const OTHER: Self = Self {
        suffix: ".ron",
        name: "File",
        purpose: "A file that has no editor in the window.",
        icon: icon::FILE,
        tint: Tint::Grey,
        folder: "",
        editor: || Box::new(Blank),
        starter: None,
        id: |_, _| None,
        is_offered: |_| true,
    };

    pub(super) fn matches(&self, path: &str) -> bool {
        if !self.suffix.starts_with('.') {
            return path == self.suffix;
        }
        let ending = path.get(path.len().saturating_sub(self.suffix.len())..);
        ending.is_some_and(|ending| ending.eq_ignore_ascii_case(self.suffix))
    }

    /// Whether a project may have many, which can then be moved and deleted too.
    pub fn is_creatable(&self) -> bool {
        self.starter.is_some()
    }

    pub fn color(&self, theme: &Theme) -> Color32 {
        theme.tint(self.tint)
    }
}

impl PartialEq for FileKind {
    fn eq(&self, other: &Self) -> bool {
        self.suffix == other.suffix
    }
}

/// What tabs and lists call a file.
pub fn title_of(path: &str) -> &str {
    match path {
        PROJECT_FILE => "Project settings",
        HOST_FILE => "Host manifest",
        SANDBOX_FILE => "About the sandbox",
        _ if path.strip_prefix(SANDBOX) == Some("/stand_ins.ron") => "Stand-ins",
        _ => asset_name(path),
    }
}
