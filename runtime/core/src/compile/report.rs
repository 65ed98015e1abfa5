//! Collects diagnostics, each once, and finds their lines.

use std::collections::HashSet;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::text::locate;
use crate::{Assets, limits};

/// An item of a file, or the file as a whole if `item` is empty.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub file: usize,
    pub item: &'a str,
    pub site: u32,
}

impl<'a> Location<'a> {
    /// For what is only ever reported at compile time.
    pub fn of(file: usize, item: &'a str) -> Self {
        Self { file, item, site: u32::MAX }
    }
}

pub type Files = Vec<(String, Option<Arc<str>>)>;

pub struct Report {
    /// The assets, then the manifest, then the overrides given from outside, then the files of formulas.
    files: Files,
    asset_count: usize,
    /// While it is set, every diagnostic is of this field.
    pub only_field: Option<String>,
    found: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
    /// Repeats count too, since each took time to find.
    errors: usize,
    given_up: bool,
}

impl Report {
    pub fn new(assets: &Assets) -> Self {
        let files = assets.sources().map(|(path, source)| (path.to_owned(), source.text.clone()));
        let files: Files =
            files.chain(["host.ron", "--set"].map(|name| (name.to_owned(), None))).collect();
        let mut report = Self {
            asset_count: files.len() - 2,
            only_field: None,
            files,
            found: Vec::new(),
            seen: HashSet::new(),
            errors: 0,
            given_up: false,
        };
        assets
            .files
            .values()
            .filter_map(|file| file.as_ref().err())
            .flat_map(|all| all.iter())
            .for_each(|one| report.add(one.clone()));
        report
    }

    pub fn manifest_file(&self) -> usize {
        self.asset_count
    }

    pub fn outside_file(&self) -> usize {
        self.asset_count + 1
    }

    /// Adds the file if it is new.
    pub fn file_at(&mut self, path: &str) -> usize {
        self.files.iter().position(|(known, _)| known == path).unwrap_or_else(|| {
            self.files.push((path.to_owned(), None));
            self.files.len() - 1
        })
    }

    pub fn path(&self, file: usize) -> &str {
        &self.files[file].0
    }

    /// An error that is not added yet.
    pub fn draft(
        &self,
        location: Location<'_>,
        field: &str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Diagnostic {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Diagnostic {
            item: given(location.item),
            field: given(self.only_field.as_deref().unwrap_or(field)),
            ..Diagnostic::error(self.path(location.file), message, remedy)
        }
    }

    pub fn error(
        &mut self,
        location: Location<'_>,
        field: &str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.add(self.draft(location, field, message, remedy));
    }

    pub fn warning(
        &mut self,
        location: Location<'_>,
        field: &str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        self.add(Diagnostic {
            severity: crate::Severity::Warning,
            ..self.draft(location, field, message, remedy)
        });
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.is_error();
        if self.given_up || !is_error && self.found.len() >= limits::ERRORS {
            return;
        }
        if self.seen.insert(diagnostic.clone()) {
            self.found.push(diagnostic);
        }
        self.errors += usize::from(is_error);
        if self.errors == limits::ERRORS {
            self.give_up(
                "",
                "there are too many errors to look for more".into(),
                "Mend these first.",
            );
        }
    }

    pub fn give_up(&mut self, path: &str, message: String, remedy: &str) {
        self.found.push(Diagnostic::error(path, message, remedy));
        self.given_up = true;
    }

    pub fn has_given_up(&self) -> bool {
        self.given_up
    }

    /// The files and the warnings, or everything if there is an error.
    pub fn finish(mut self) -> Result<(Files, Vec<Diagnostic>), Diagnostics> {
        self.found.sort_by(|a, b| a.file.cmp(&b.file));
        let assets = &self.files[..self.asset_count];
        for group in self.found.chunk_by_mut(|a, b| a.file == b.file) {
            if let Ok(file) = assets.binary_search_by(|(path, _)| path.cmp(&group[0].file))
                && let Some(text) = &assets[file].1
            {
                locate(text, group);
            }
            group.sort_by_key(|diagnostic| (diagnostic.line, diagnostic.column));
        }
        if self.found.iter().any(Diagnostic::is_error) {
            Err(self.found.into())
        } else {
            Ok((self.files, self.found))
        }
    }
}
