//! Estimates of memory, for an editor that keeps many copies of a run.

use crate::brains::Brains;
use crate::program::{Brain, Program};
use crate::world::{Agent, Extra, Scoring, Watch};

#[doc(hidden)]
impl Brains {
    /// About how many bytes a clone holds, without the program that it shares.
    pub fn footprint(&self) -> usize {
        let of_agent = |agent: &Agent| {
            size_of::<Agent>()
                + size_of::<Extra>()
                + size_of_val(&*agent.words)
                + size_of_val(agent.inbox())
                + agent.extra.as_ref().map_or(0, |extra| size_of_val(&*extra.spare_words))
                + agent.watch().map_or(0, Watch::footprint)
        };
        let shared = &self.shared;
        let team_words: usize = shared.teams.iter().map(|team| team.words.len()).sum();
        self.agents.iter().map(of_agent).sum::<usize>()
            + (shared.world.len() + shared.published.len() + team_words) * size_of::<u32>()
            + size_of_val(&*shared.in_flight)
            + size_of_val(&*shared.warning_flags)
            + shared.usage.footprint()
    }
}

#[doc(hidden)]
impl Program {
    /// About how many bytes it holds.
    pub fn footprint(&self) -> usize {
        /// Of the manifest and the schema.
        const DECLARATIONS: usize = 32 * 1024;
        /// Its names, its place in the index, and what its kind keeps apart.
        const PER_NODE: usize = 160;
        let of_brain = |brain: &Brain| {
            size_of_val(&*brain.nodes)
                + size_of_val(&*brain.jump_table)
                + size_of_val(&*brain.origins)
                + brain.nodes.len() * PER_NODE
        };
        /// Its path, and its place among the assets.
        const PER_FILE: usize = 128;
        DECLARATIONS
            + self.0.files.len() * PER_FILE
            + size_of_val(&*self.0.code)
            + self.0.brains.iter().map(of_brain).sum::<usize>()
    }
}

impl Watch {
    fn footprint(&self) -> usize {
        let of_scoring = |scoring: &Scoring| {
            2 * size_of::<Scoring>()
                + size_of_val(&*scoring.candidates)
                + size_of_val(&*scoring.motives)
        };
        size_of_val(&*self.nodes) + self.scorings.values().map(of_scoring).sum::<usize>()
    }
}
