//! Builds the project after each change, and swaps the result into the run.

use std::sync::Arc;

use wiles_project::{Documents, PROJECT_FILE, Project, Settings};
use wiles_runtime::tooling::asset_name;
use wiles_runtime::{Diagnostic, Diagnostics};

use super::Local;
use crate::{Sources, Version};

impl Local {
    pub(super) fn rebuild(&mut self, project: &Project) {
        self.choose_scenario(project);
        let Some(key) = &self.scenario else { return self.rejections = None };
        let sources = Sources::new(self.games.of(project), project, key, &self.overrides);
        // Saving moves the revision too, and must not fork the run.
        if self.history.is_some() && self.seen.as_ref().is_some_and(|it| it.runs_like(&sources)) {
            return;
        }
        self.fork();
        self.seen = Some(Arc::clone(&sources));
        let installed = build(project, &sources).and_then(|version| self.install(version));
        self.rejections = installed.err().map(|problems| problems.to_vec());
    }

    /// Keeps the present one while it exists; otherwise takes the project's choice, or the first.
    fn choose_scenario(&mut self, project: &Project) {
        let game = self.games.of(project);
        let all = game.scenarios(project);
        let named = project.settings().map(|settings| settings.scenario.as_str());
        let chosen = (self.scenario.as_ref().filter(|key| game.describe(project, key).is_some()))
            .or_else(|| all.iter().find(|key| Some(asset_name(key)) == named))
            .or(all.first());
        // A file that is moved away for a moment, as some editors do to save, must not end the run.
        let host = |documents: &Documents| {
            documents.get::<Settings>(PROJECT_FILE).map(|settings| settings.host.clone())
        };
        let goes_on =
            self.history.as_ref().is_some_and(|it| host(&it.sources().documents) == host(project));
        if chosen != self.scenario.as_ref() && (chosen.is_some() || !goes_on) {
            self.scenario = chosen.cloned();
            self.overrides.clear();
            self.stop();
        }
    }

    fn install(&mut self, version: Version) -> Result<(), Diagnostics> {
        let running = self.history.as_ref().map(|history| Arc::clone(history.sources()));
        let sources = &version.sources;
        let needs_restart = |running: &Arc<Sources>| {
            let names = sources.game.param_names(&sources.documents, &sources.scenario);
            let differs = |name| running.settings.get(name) != sources.settings.get(name);
            !sources.game.reloads_params(&sources.documents, &sources.scenario)
                && names.iter().any(differs)
        };
        if running.as_ref().is_none_or(needs_restart) {
            self.good = Some(version);
            self.restart();
            return Ok(());
        }
        if running.is_some_and(|running| !running.runs_like(sources)) {
            self.updates.reloaded = self.request(|history| history.reload(&version)).transpose()?;
        }
        self.good = Some(version);
        Ok(())
    }
}

fn build(project: &Project, sources: &Arc<Sources>) -> Result<Version, Diagnostics> {
    if sources.game.describe(project, &sources.scenario).is_none() {
        let remedy = "Bring it back, or choose another in the Run menu.";
        return Err(Diagnostic::error(&sources.scenario, "what was running is gone", remedy).into());
    }
    sources.build_in(project)
}
