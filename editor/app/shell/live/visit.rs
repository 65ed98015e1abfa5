//! Opens a run that an experiment played, whichever assets it had.

use std::sync::Arc;

use wiles_project::Project;
use wiles_runtime::Diagnostics;
use wiles_sim::history::{History, Keeping};

use super::{Control, Live};
use crate::recording::Sources;
use crate::shell::Played;

pub struct Visit {
    pub sources: Arc<Sources>,
    pub seed: u64,
    /// The most that it lasts.
    pub ticks: u64,
    pub shown_tick: u64,
}

impl Live {
    pub(in crate::shell) fn visit(
        &mut self,
        project: &Project,
        visit: Visit,
    ) -> Result<(), Diagnostics> {
        let Visit { sources, seed, ticks, shown_tick } = visit;
        let is_current = project.changes_from(&sources.documents).is_empty();
        let version = (!is_current).then(|| sources.build_in(&sources.project())).transpose()?;
        self.control(project, Control::Scenario(sources.scenario.clone()));
        self.overrides.clone_from(&sources.settings);
        self.control(project, Control::Seed(seed));
        let Some(version) = version else {
            self.control(project, Control::RunTo(shown_tick));
            return Ok(());
        };
        // The newest tick always has the project's assets, so a run with others must be all in the past.
        let mut history = History::start(version, seed, Keeping::default())?;
        self.observers.iter_mut().for_each(|observer| observer.restart());
        while history.sim().outcome().is_none() && history.end() < ticks {
            history.step(|sim, trace| {
                for observer in &mut self.observers {
                    observer.tick(sim, self.agent, project);
                    observer.played(&Played { sim, project, trace, is_new: true });
                }
            });
        }
        self.history = Some(history);
        self.control(project, Control::Seek(shown_tick));
        Ok(())
    }
}
