//! The last minute of reports, and the latest list of agents.

use std::collections::{HashMap, VecDeque};

use wiles_link::tooling::{Listed, Report, Roster};
use wiles_runtime::tooling::Id;
use wiles_runtime::{AgentId, Entity, Value};

const KEPT_SECS: f64 = 60.0;
const MOST_REPORTS: usize = 1500;
/// As they were on the wire, which is about what they take in memory.
const MOST_BYTES: usize = 48 << 20;

#[derive(Default)]
pub struct Reports {
    kept: VecDeque<(Report, usize)>,
    bytes: usize,
    /// The game time that is looked at, if it is not the latest.
    shown_secs: Option<f64>,
    pub roster: Roster,
    places: HashMap<AgentId, usize>,
}

impl Reports {
    pub fn add(&mut self, mut report: Report, bytes: usize) {
        if let Some(roster) = report.roster.take() {
            self.places = roster.agents.iter().map(|agent| agent.id).zip(0..).collect();
            self.roster = roster;
        }
        let now_secs = report.now_secs;
        // A paused game reports the same moment again, and a loaded one an earlier moment.
        let is_void = |it: &Report| it.now_secs >= now_secs || it.detail.is_none();
        while let Some((_, bytes)) = self.kept.pop_back_if(|(it, _)| is_void(it)) {
            self.bytes -= bytes;
        }
        while let Some((oldest, oldest_bytes)) = self.kept.front()
            && (oldest.now_secs < now_secs - KEPT_SECS
                || self.kept.len() >= MOST_REPORTS
                || self.bytes + bytes > MOST_BYTES)
        {
            self.bytes -= oldest_bytes;
            self.kept.pop_front();
        }
        self.bytes += bytes;
        self.kept.push_back((report, bytes));
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Report> {
        self.kept.iter().map(|(report, _)| report)
    }

    pub fn latest(&self) -> Option<&Report> {
        self.all().next_back()
    }

    pub fn shown(&self) -> Option<&Report> {
        let Some(secs) = self.shown_secs else { return self.latest() };
        let later = self.kept.partition_point(|(report, _)| report.now_secs <= secs);
        self.kept.get(later.saturating_sub(1)).map(|(report, _)| report)
    }

    pub fn show(&mut self, secs: Option<f64>) {
        let latest_secs = self.latest().map_or(0.0, |report| report.now_secs);
        self.shown_secs = secs.filter(|&secs| secs < latest_secs);
    }

    pub fn is_past(&self) -> bool {
        self.shown_secs.is_some()
    }

    pub fn listed(&self, agent: AgentId) -> Option<&Listed> {
        self.roster.agents.get(*self.places.get(&agent)?)
    }

    /// The agent's brain, and then what that calls.
    pub fn assets_of(&self, agent: AgentId) -> &[Id] {
        let kind = self.listed(agent).map(|listed| &listed.spawned_from);
        let mut alike = self.roster.agents.iter().filter(|it| Some(&it.spawned_from) == kind);
        alike.find(|it| !it.assets.is_empty()).map_or(&[], |listed| &listed.assets)
    }

    pub fn name_of(&self, entity: Entity) -> String {
        let given = match entity {
            Entity::Agent(agent) => self.listed(agent).map(|listed| &listed.name),
            _ => self.roster.objects.iter().find(|(it, _)| *it == entity).map(|(_, name)| name),
        };
        given.cloned().unwrap_or_else(|| Value::from(entity).to_string())
    }
}
