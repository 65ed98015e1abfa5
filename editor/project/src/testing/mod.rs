//! Designers' tests: a script or a scenario, and what should come of it.
//!
//! Scripted tests run here. The lab plays those of a scenario.

mod claims;
mod file;
mod follow;
mod scripted;
mod subject;

pub use file::{Expectation, Span, Test};
pub use scripted::run_script;
pub use subject::scenario_files;
pub use wiles_debug::tooling::Claim;
use wiles_runtime::tooling::{asset_name, suggest};
use wiles_runtime::{Diagnostic, Severity};
pub(crate) use {follow::follow_renames, subject::labels};

use crate::Project;
use crate::trace::require_runnable;

/// An expectation that did not come true.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// Its place in the file's list, from 0.
    pub expectation: usize,
    pub message: String,
    /// A run and a tick that show it.
    pub seed: Option<u64>,
    pub tick: Option<u64>,
}

impl Miss {
    pub fn new(expectation: usize, message: String) -> Self {
        Self { expectation, message, seed: None, tick: None }
    }

    pub fn describe_warning(warning: &Diagnostic) -> String {
        let item = warning.item.as_ref().map(|item| format!("`{item}` of ")).unwrap_or_default();
        format!(
            "expected no warning, but in {item}{}, {}",
            asset_name(&warning.file),
            warning.message
        )
    }
}

/// They are warnings, since a test that cannot run does not keep the agents from running.
pub(crate) fn check_subjects(project: &Project) -> Vec<Diagnostic> {
    let faults = project.all::<Test>().flat_map(|(path, test)| {
        let mut faults = test.faults(path);
        if let Some(script) = test.script.as_ref().filter(|_| faults.is_empty()) {
            let traced = require_runnable(project, &test.brain, path);
            let all = traced.and_then(|traced| script.brain_paths(project, traced, path));
            faults.extend(all.err().into_iter().flatten());
        } else if project.uses_host_file() || !test.recording.is_empty() {
            // Only the user's game knows its scenarios.
        } else if faults.is_empty() && test.scenario_path(project).is_none() {
            let known = scenario_files(project).map(asset_name);
            let remedy = suggest(test.scenario.as_str(), known, "Name one of the project's.");
            let message = format!("there is no scenario `{}`", test.scenario);
            faults.push(Diagnostic::error(path, message, remedy).in_field("scenario"));
        }
        faults
    });
    faults
        .map(|mut fault| {
            fault.severity = Severity::Warning;
            fault
        })
        .collect()
}
