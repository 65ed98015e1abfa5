//! An observed game's latest reports, from which its present is put together, and any past that it has not recorded.

use std::collections::{HashMap, VecDeque};

use wiles_debug::Scene;
use wiles_debug::tooling::{Detail, Report, Roster};
use wiles_runtime::AgentId;

/// Two minutes, at the rate at which a game reports.
const MOST_REPORTS: usize = 2400;
/// As they were on the wire, which is about what they take in memory.
const MOST_BYTES: usize = 96 << 20;

#[derive(Default)]
pub(super) struct Reports {
    /// Each with its tick and its size.
    kept: VecDeque<(u64, Report, usize)>,
    bytes: usize,
    /// The last of each thing in the reports that have been dropped.
    old_roster: Option<Roster>,
    old_scene: Option<Scene>,
    old_details: HashMap<AgentId, Detail>,
}

impl Reports {
    /// True if older ones had to go.
    pub fn add(&mut self, tick: u64, report: Report, bytes: usize) -> bool {
        let count = self.kept.len();
        while (self.kept.len() >= MOST_REPORTS || self.bytes + bytes > MOST_BYTES)
            && let Some((_, oldest, oldest_bytes)) = self.kept.pop_front()
        {
            self.bytes -= oldest_bytes;
            self.old_roster = oldest.roster.or(self.old_roster.take());
            self.old_scene = oldest.scene.or(self.old_scene.take());
            self.old_details.extend(oldest.detail.map(|detail| (detail.agent, detail)));
        }
        self.bytes += bytes;
        self.kept.push_back((tick, report, bytes));
        self.kept.len() <= count
    }

    pub fn retain_agents(&mut self, keep: impl Fn(AgentId) -> bool) {
        self.old_details.retain(|&agent, _| keep(agent));
    }

    pub fn oldest_tick(&self) -> Option<u64> {
        self.kept.front().map(|&(tick, ..)| tick)
    }

    pub fn latest(&self) -> Option<&Report> {
        self.kept.back().map(|(_, report, _)| report)
    }

    /// The newest first.
    fn until(&self, tick: u64) -> impl Iterator<Item = &Report> {
        let count = self.kept.partition_point(|&(at, ..)| at <= tick).max(1);
        self.kept.iter().take(count).rev().map(|(_, report, _)| report)
    }

    /// The last that was heard of an agent by then, even if it has died since.
    pub fn detail(&self, tick: u64, agent: AgentId) -> Option<&Detail> {
        let found = self.until(tick).flat_map(|it| &it.detail).find(|detail| detail.agent == agent);
        found.or(self.old_details.get(&agent))
    }

    /// As the game would have reported that tick whole, with this agent selected.
    pub fn assemble(&self, tick: u64, agent: Option<AgentId>) -> Option<Report> {
        let report = self.until(tick).next()?;
        let roster = self.until(tick).find_map(|it| it.roster.as_ref());
        let scene = self.until(tick).find_map(|it| it.scene.as_ref());
        Some(Report {
            now_secs: report.now_secs,
            roster: roster.or(self.old_roster.as_ref()).cloned(),
            scene: scene.or(self.old_scene.as_ref()).cloned(),
            detail: agent.and_then(|agent| self.detail(tick, agent)).cloned(),
            measures: report.measures.clone(),
            ..Report::default()
        })
    }
}
