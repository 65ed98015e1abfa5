//! The game's side of a debugging session, apart from how orders and reports travel.

#![allow(missing_docs)]

use std::collections::{BTreeSet, HashMap, HashSet};

use wiles_runtime::tooling::{Grounds, Id, Part};
use wiles_runtime::{AgentId, Brains, Entity};

use crate::breakpoints::Breakpoints;
use crate::protocol::{Detail, Hit, Listed, Order, Pushed, Report, Roster};

/// So many agents keep a history before anyone selects them. Watching one slows its ticks.
const MOST_WATCHED: usize = 32;
const MOST_LISTED: usize = 2000;
const MOST_REFUSALS: usize = 16;

#[derive(Default)]
pub struct Debugger {
    selected: Option<AgentId>,
    breakpoints: Breakpoints,
    /// Those that this started watching, and must stop.
    watched: BTreeSet<AgentId>,
    forced: BTreeSet<AgentId>,
    paused: bool,
    step_owed: bool,
    hit: Option<Hit>,
    pub pushed: Option<Pushed>,
    refusals: Vec<String>,
}

impl Debugger {
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the game is to run its next frame.
    pub fn begin_frame(&mut self) -> bool {
        std::mem::take(&mut self.step_owed) || !self.paused
    }

    /// Looks at what the agents have done since the last call, and pauses if it meets a breakpoint.
    pub fn end_frame(&mut self, brains: &mut Brains) {
        let mut hit = self.breakpoints.turned_true(brains);
        for &agent in self.watched.iter().filter(|&&agent| self.breakpoints.trace(agent)) {
            let trace = brains.take_trace(agent);
            hit = hit.or_else(|| self.breakpoints.in_trace(brains, agent, &trace));
        }
        if let Some(hit) = hit {
            (self.paused, self.selected, self.hit) = (true, Some(hit.agent), Some(hit));
        }
        self.watch(brains);
    }

    pub fn obey(&mut self, brains: &mut Brains, order: Order) {
        let mut outcome = Ok(());
        match order {
            Order::Select(agent) => self.selected = agent,
            Order::Pause => self.paused = true,
            Order::Resume => (self.paused, self.hit) = (false, None),
            Order::Step => (self.paused, self.step_owed, self.hit) = (true, true, None),
            Order::Breakpoints(wanted) => {
                self.breakpoints
                    .replace(brains, wanted)
                    .into_iter()
                    .for_each(|why| self.refuse(why));
                // What happened before they were set must not set them off.
                self.watched.iter().for_each(|&agent| drop(brains.take_trace(agent)));
            }
            Order::SetKey { agent, call, name, value } => {
                outcome = brains.set_local(agent, call.unwrap_or(usize::MAX), &name, value);
            }
            Order::Force { agent, part, result } => {
                self.forced.extend(brains.is_alive(agent).then_some(agent));
                brains.force(agent, &part.asset, &part.item, result);
            }
            Order::Send { agent, event, payload } => {
                outcome = brains.send(agent, &event, Entity::None, payload);
            }
        }
        for problem in outcome.err().into_iter().flatten() {
            self.refuse(format!("{}. {}", problem.message, problem.remedy));
        }
        self.watch(brains);
    }

    /// Tells the editor, in the next report, of something that was not done.
    pub fn refuse(&mut self, why: String) {
        if self.refusals.len() < MOST_REFUSALS {
            self.refusals.push(why);
        }
    }

    /// Leaves the agents as if they had never been debugged, but for the keys that were set.
    pub fn release(self, brains: &mut Brains) {
        for agent in self.forced {
            for (Part { asset, item }, _) in brains.forced(agent).to_vec() {
                brains.force(agent, &asset, &item, None);
            }
        }
        self.watched.into_iter().for_each(|agent| brains.watch(agent, false));
    }

    /// Also covers agents that are new, or that a loaded game has replaced.
    fn watch(&mut self, brains: &mut Brains) {
        let is_wanted = |&(nth, agent): &(usize, AgentId)| {
            nth < MOST_WATCHED || self.selected == Some(agent) || self.breakpoints.trace(agent)
        };
        let wanted = brains.agents().enumerate().filter(is_wanted).map(|(_, agent)| agent);
        let wanted: BTreeSet<AgentId> = wanted.collect();
        self.watched.difference(&wanted).for_each(|&agent| brains.watch(agent, false));
        wanted.iter().for_each(|&agent| brains.watch(agent, true));
        self.watched = wanted;
    }

    /// With a roster if `names` is given.
    pub fn report(&mut self, brains: &Brains, names: Option<&HashMap<Entity, String>>) -> Report {
        let detail = self.selected.and_then(|agent| detail(brains, agent));
        Report {
            now_secs: detail.as_ref().map_or(brains.now().as_secs_f64(), |it| it.view.now_secs),
            paused: self.paused,
            hit: self.hit.clone(),
            roster: names.map(|names| self.roster(brains, names)),
            detail,
            pushed: self.pushed.clone(),
            refusals: std::mem::take(&mut self.refusals),
        }
    }

    fn roster(&self, brains: &Brains, names: &HashMap<Entity, String>) -> Roster {
        let mut kinds = HashSet::new();
        let list = |(nth, id): (usize, AgentId)| {
            let (spawned_from, kind) = brains.spawned_from(id)?;
            let is_close = nth < MOST_WATCHED || self.selected == Some(id);
            let is_first = kinds.insert(spawned_from);
            if nth >= MOST_LISTED && !is_close && !is_first {
                return None;
            }
            let called = brains.called_assets(id).take_while(|_| is_close || is_first);
            let mut seen = HashSet::new();
            let assets: Vec<&Id> = called.filter(|&asset| seen.insert(asset)).collect();
            let scored = |&set: &&Id| Some((set.clone(), brains.scores(id, set)?));
            let name = names.get(&id.into()).cloned();
            Some(Listed {
                id,
                name: name.unwrap_or_else(|| format!("{kind} {}", id.index())),
                spawned_from: spawned_from.clone(),
                activity: brains.activity(id),
                scores: assets.iter().filter_map(scored).collect(),
                assets: assets.into_iter().cloned().collect(),
            })
        };
        let objects = names.iter().filter(|(entity, _)| matches!(entity, Entity::Object(_)));
        Roster {
            count: brains.agents().count(),
            agents: brains.agents().enumerate().filter_map(list).collect(),
            objects: objects.take(MOST_LISTED).map(|(&it, name)| (it, name.clone())).collect(),
            warnings: brains.warnings().iter().map(Into::into).collect(),
        }
    }
}

fn detail(brains: &Brains, agent: AgentId) -> Option<Detail> {
    let view = brains.inspect(agent)?;
    let mut tallies = HashMap::new();
    brains.add_tallies(agent, &mut tallies);
    let mut items: HashMap<&Id, Vec<&Id>> = HashMap::new();
    tallies.keys().for_each(|part| items.entry(&part.asset).or_default().push(&part.item));

    let mut grounds = Vec::new();
    for (index, call) in view.calls.iter().enumerate() {
        for &item in items.get(&call.asset).into_iter().flatten() {
            let found = brains.grounds(agent, index, item);
            if found != Grounds::default() {
                grounds.push((index, item.clone(), found));
            }
        }
    }
    let histories = view.keys.iter().map(|key| brains.key_history(agent, key.call, &key.name));
    Some(Detail {
        agent,
        activity: brains.activity(agent),
        grounds,
        histories: histories.map(Option::<&_>::cloned).collect(),
        tallies: tallies.into_iter().collect(),
        forced: brains.forced(agent).to_vec(),
        view,
    })
}
