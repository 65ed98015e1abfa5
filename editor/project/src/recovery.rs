//! A copy of the unsaved edits, kept outside the project in case the editor dies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wiles_runtime::tooling::FORMAT_VERSION;

use crate::history::Versions;
use crate::{Document, Edit, Project, Refusal, folder};

pub(crate) struct Recovery {
    folder: PathBuf,
    stored_revision: u64,
}

#[derive(Serialize, Deserialize)]
struct Journal {
    version: u32,
    files: Vec<UnsavedFile>,
}

/// All that every version of a journal has in common.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// `None` is no file.
#[derive(Serialize, Deserialize)]
struct UnsavedFile {
    path: String,
    edited: Option<String>,
    /// What the edits started from, to tell whether the file has changed since.
    base: Option<String>,
}

impl Project {
    fn journal_path(&self) -> Option<PathBuf> {
        let root = self.root().unwrap_or(Path::new("")).as_os_str().as_encoded_bytes();
        let name = format!("{}.json", Uuid::new_v5(&Uuid::NAMESPACE_URL, root));
        Some(self.recovery.as_ref()?.folder.join(name))
    }

    /// Keeps unsaved edits in `folder` from now on, and restores as one undo step any that an
    /// earlier run left there. Returns their paths. A file that has changed since is a conflict.
    pub fn recover_from(&mut self, folder: &Path) -> Result<Vec<String>, Refusal> {
        self.recovery = Some(Recovery { folder: folder.into(), stored_revision: self.revision() });
        let Some(place) = self.journal_path().filter(|place| place.exists()) else {
            return Ok(Vec::new());
        };
        let bytes = std::fs::read(&place).unwrap_or_default();
        if let Ok(Header { version }) = serde_json::from_slice(&bytes)
            && version > FORMAT_VERSION
        {
            self.recovery = None;
            let message = format!(
                "a newer release left unsaved edits of version {version} in {}, so this one keeps none",
                place.display()
            );
            return Err(Refusal::new(
                "",
                message,
                "Recover them in that release, or move the file.",
            ));
        }
        let Ok(Journal { version: FORMAT_VERSION, files }) = serde_json::from_slice(&bytes) else {
            let aside = place.with_extension("unread");
            let kept = if std::fs::rename(&place, &aside).is_ok() { aside } else { place };
            let message = "the unsaved edits of an earlier run could not be read";
            return Err(Refusal::new("", message, format!("They are in {}.", kept.display())));
        };
        let mut versions = Versions::new();
        for UnsavedFile { path, edited, base } in files {
            let Ok(format) = self.format_for(&path) else { continue };
            let read = |text: String| Document::read(format, &path, text.into_bytes().into());
            let has_changed = self.disk_text(&path) != base.as_deref();
            let (edited, base) = (edited.map(read), base.map(read));
            if edited.as_ref() == self.documents.0.get(path.as_str()) {
                continue;
            }
            let path: Arc<str> = path.into();
            if has_changed {
                self.stored.entry(path.clone()).or_default().base = base;
            }
            versions.insert(path, edited);
        }
        let paths = versions.keys().map(|path| path.to_string()).collect();
        self.commit(Edit::new("Recover unsaved edits"), versions);
        Ok(paths)
    }

    /// Brings the copy up to date, if [`Self::recover_from`] has named its folder.
    pub fn store_recovery(&mut self) -> Result<(), Refusal> {
        let revision = self.revision();
        let is_due = self.recovery.as_ref().is_some_and(|kept| kept.stored_revision != revision);
        let Some(place) = self.journal_path().filter(|_| is_due) else { return Ok(()) };
        if !self.has_unsaved() {
            self.discard_recovery();
            return Ok(());
        }
        let files = self.unsaved().filter_map(|path| {
            let edited = if self.contains(path) { Some(self.text(path)?) } else { None };
            let base = self.stored.get(path).and_then(|stored| stored.base.as_ref());
            let base = base.map(|base| base.source_text().to_owned());
            Some(UnsavedFile { path: path.to_owned(), edited, base })
        });
        let journal = Journal { version: FORMAT_VERSION, files: files.collect() };
        let written = serde_json::to_vec(&journal)
            .map_err(std::io::Error::from)
            .and_then(|bytes| folder::write_atomically(&place, &bytes));
        written.map_err(|error| {
            let message = format!("unsaved edits cannot be kept in {}: {error}", place.display());
            Refusal::new("", message, "Save often, as a crash would lose them.")
        })?;
        self.note_recovery_is_current();
        Ok(())
    }

    /// Removes the copy, for when the user chooses not to save. A later edit makes a new one.
    pub fn discard_recovery(&mut self) {
        // At worst the edits are offered once more.
        let _ = self.journal_path().map(std::fs::remove_file);
        self.note_recovery_is_current();
    }

    fn note_recovery_is_current(&mut self) {
        let revision = self.revision();
        if let Some(recovery) = &mut self.recovery {
            recovery.stored_revision = revision;
        }
    }
}
