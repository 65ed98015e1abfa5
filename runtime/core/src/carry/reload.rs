//! Swapping the program under running agents.

use std::collections::BTreeMap;

use super::ReloadReport;
use super::fate::{Fate, fates_of_all};
use super::frames::Purpose;
use super::restore::Arrival;
use super::stored::{Lexicon, StoredShared};
use super::translate::Translation;
use crate::diagnostic::Diagnostics;
use crate::host::{AbortReason, Host};
use crate::inspect::{Journal, Watch};
use crate::program::Program;
use crate::run::Run;
use crate::value::Entity;
use crate::world::{BoardId, Brains};

impl Brains {
    /// Moves every agent to a new program, between ticks. Whatever still exists keeps its place, its
    /// timers and its counts; what does not is aborted, under the old program.
    ///
    /// # Errors
    /// If the new program lacks what a living agent was spawned from. Nothing has changed then.
    pub fn reload(
        &mut self,
        program: Program,
        host: &mut impl Host,
    ) -> Result<ReloadReport, Diagnostics> {
        self.reload_dyn(&program, host)
    }

    fn reload_dyn(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
    ) -> Result<ReloadReport, Diagnostics> {
        let lexicon = Lexicon::of(&self.shared.program.0);
        let translation =
            Translation::new(&lexicon, &program.0, self.shared.teams.len(), &Entity::Object);
        let in_use = self.agents.iter().filter(|agent| agent.alive).map(|agent| agent.brain);
        let mut arrival =
            Arrival::new(program, &translation, &StoredShared::of(&self.shared), in_use)?;

        arrival.brains.agents.reserve_exact(self.agents.len());
        let (mut fates_by_brain, mut settled) = (BTreeMap::new(), Vec::new());
        for index in 0..self.agents.len() {
            let agent = &self.agents[index];
            let fates: &[Fate] = match agent.alive {
                true => fates_by_brain.entry(agent.brain).or_insert_with(|| {
                    fates_of_all(self.shared.brain(agent.brain), arrival.brain_for(agent.brain))
                }),
                false => &[],
            };
            let mut stored = self.stored_agent(agent, Purpose::Reload(fates));
            let agent = &mut self.agents[index];
            settled.clear();
            if let Some(life) = &mut stored.life {
                settled.extend(life.frames.iter().map(|frame| fates[frame.node as usize]));
                let mut run = Run::new(agent, &self.shared, host, 0);
                let ended = life
                    .frames
                    .iter()
                    .zip(&settled)
                    .filter(|(_, fate)| matches!(fate, Fate::Lost | Fate::Restarted(_)));
                if ended
                    .map(|(frame, _)| run.abort(frame.node, AbortReason::Reloaded, None))
                    .count()
                    > 0
                {
                    // Exit effects may have written keys or sent mail.
                    let lasting = life.words.len();
                    life.words.copy_from_slice(&agent.words[..lasting]);
                    (stored.outbox, stored.starts, life.random) =
                        (agent.outbox().to_vec(), agent.starts, agent.random);
                }
            }
            let arrived = arrival.add(&stored, &settled, 0);
            arrived.churn = agent.churn;
            if agent.alive && agent.debugged {
                let (old, new) =
                    (self.shared.brain(agent.brain), &program.0.brains[arrived.brain as usize]);
                let locals =
                    translation.brains[agent.brain as usize].iter().flat_map(|brain| &brain.locals);
                let journal =
                    |watch: &Watch| watch.journal.carried(translation.keys.iter().chain(locals));
                arrived.extra().watch = agent
                    .watch()
                    .map(|watch| Watch { journal: journal(watch), ..watch.carried(old, new) });
                arrived.extra().forced = std::mem::take(&mut agent.extra().forced);
                (arrived.busy, arrived.debugged) = (true, true);
            }
        }
        let carry = |(&board, journal): (&BoardId, &Journal)| {
            (board, journal.carried(translation.keys.iter()))
        };
        arrival.brains.shared.journals =
            self.shared.journals.as_ref().map(|all| all.iter().map(carry).collect());
        arrival.brains.shared.texts.extend(self.texts_in_use().into_values());
        *self = arrival.brains;
        Ok(arrival.report)
    }
}
