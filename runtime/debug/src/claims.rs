//! Judges the claims of a designer's test where the agents are, which may be in the game's process.
//!
//! The link sends these by name: rename nothing, and give a new field a default.

#![allow(missing_docs)]

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Id, Probe, suggest, unless_unnamed};
use wiles_runtime::{AgentId, Brains, Diagnostics, Status};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Claim {
    /// An option, a state, a captioned node, a called asset or an action is running.
    Doing(String),
    /// A condition on the agent's keys.
    Holds(String),
    /// What a script's brain gave.
    Status(Status),
    /// `start X`, `finish X` or `abort X`, in a script.
    Event(String),
}

/// Asks for the first tick, from `first` to `last`, after which a claim is as `wanted`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClaimSearch {
    pub first: u64,
    pub last: u64,
    /// A key or a name. If it is empty, the claim is of any agent.
    pub agent: Id,
    pub claim: Claim,
    pub wanted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClaimResult {
    pub tick: Option<u64>,
    /// What there was at that tick, if that is simple to say.
    pub instead: Option<String>,
    /// A message and a remedy, if the claim names what nobody in the run had. A `Never` of a
    /// misspelt name could not fail.
    pub unknown: Option<(String, String)>,
}

/// A tick that has just run.
pub struct Ticked<'a> {
    pub tick: u64,
    pub brains: &'a Brains,
    /// Each agent's status and events, which are known only for a script.
    pub scripted: &'a [(AgentId, Status, &'a [String])],
}

pub struct ClaimJudge<'a> {
    searches: Vec<Searching<'a>>,
    /// Of everybody who has taken part.
    keys: BTreeSet<String>,
}

struct Searching<'a> {
    search: &'a ClaimSearch,
    agents: Vec<AgentId>,
    has_had_agents: bool,
    /// Whether one of them has had what the claim names.
    is_known: bool,
    /// Until then, the names that they have had.
    names: BTreeSet<String>,
    probe: Option<Result<Probe, Diagnostics>>,
    result: ClaimResult,
}

impl<'a> ClaimJudge<'a> {
    pub fn new(searches: &'a [ClaimSearch], brains: &Brains) -> Self {
        let begin = |search: &'a ClaimSearch| {
            let probe = match &search.claim {
                Claim::Holds(test) => Some(Probe::new(brains.program(), test)),
                _ => None,
            };
            let (agents, has_had_agents, is_known, names, result) = Default::default();
            Searching { search, agents, has_had_agents, is_known, names, probe, result }
        };
        Self { searches: searches.iter().map(begin).collect(), keys: BTreeSet::new() }
    }

    /// Adds an agent that has been spawned.
    pub fn admit(&mut self, brains: &Brains, agent: AgentId, key: &str, name: &str) {
        self.keys.insert(if key.is_empty() { name } else { key }.to_owned());
        let ids = [Id::new(key), Id::new(name)];
        for searching in &mut self.searches {
            if searching.search.agent.is_empty() || ids.contains(&searching.search.agent) {
                searching.admit(brains, agent);
            }
        }
    }

    pub fn see(&mut self, ticked: &Ticked<'_>) {
        for searching in self.searches.iter_mut().filter(|it| it.result.tick.is_none()) {
            let ClaimSearch { first, last, wanted, .. } = *searching.search;
            searching.agents.retain(|&agent| ticked.brains.is_alive(agent));
            if (first..=last).contains(&ticked.tick) && searching.is_true(ticked) == wanted {
                let (tick, instead) = (Some(ticked.tick), searching.instead(ticked));
                searching.result = ClaimResult { tick, instead, unknown: None };
            }
        }
    }

    /// One for each search, as it stands.
    pub fn results(&self) -> Vec<ClaimResult> {
        let result =
            |it: &Searching| ClaimResult { unknown: it.unknown(&self.keys), ..it.result.clone() };
        self.searches.iter().map(result).collect()
    }
}

impl Searching<'_> {
    fn admit(&mut self, brains: &Brains, agent: AgentId) {
        self.agents.push(agent);
        self.has_had_agents = true;
        self.is_known = self.is_known
            || match &self.search.claim {
                Claim::Doing(name) => {
                    self.names.extend(brains.activity_names(agent).map(str::to_owned));
                    self.names.contains(name)
                }
                Claim::Holds(_) => matches!(&self.probe, Some(Ok(it)) if it.suits(brains, agent)),
                Claim::Event(event) => {
                    for action in &brains.program().manifest().actions {
                        let named = |what| format!("{what} {}", action.name);
                        self.names.extend(["start", "finish", "abort"].map(named));
                    }
                    self.names.contains(event)
                }
                Claim::Status(_) => true,
            };
    }

    fn unknown(&self, keys: &BTreeSet<String>) -> Option<(String, String)> {
        let among = |wanted: &str, known: &BTreeSet<String>, otherwise: &str| {
            suggest(wanted, known.iter().map(String::as_str), otherwise)
        };
        Some(match (&self.search.claim, &self.probe) {
            _ if self.is_known => return None,
            _ if keys.is_empty() => ("no agent takes part".into(), "Spawn one.".into()),
            _ if !self.has_had_agents => {
                let agent = self.search.agent.as_str();
                let example = keys.first().map_or("", String::as_str);
                let otherwise = format!("Give the key or the name of one, such as `{example}`.");
                (format!("no agent `{agent}` takes part"), among(agent, keys, &otherwise))
            }
            (_, Some(Err(errors))) => (errors[0].message.clone(), errors[0].remedy.clone()),
            (Claim::Doing(name), _) => {
                let otherwise = "Name an option, a state, a caption, a called asset or an action.";
                let remedy = among(name, &self.names, otherwise);
                let message = format!("nothing in the brain is called `{name}`");
                (unless_unnamed("activity", name, message), remedy)
            }
            (Claim::Holds(test), _) => {
                let message = format!("`{test}` reads a key that this agent's brain lacks");
                (message, "Name another agent.".to_owned())
            }
            (Claim::Event(event), _) => {
                let otherwise = "Write `start`, `finish` or `abort`, and an action's name.";
                let message = format!("there is no event `{event}`");
                (unless_unnamed("event", event, message), among(event, &self.names, otherwise))
            }
            (Claim::Status(_), _) => return None,
        })
    }

    /// The status and the events of each agent that the claim is of.
    fn own<'t>(&self, ticked: &Ticked<'t>) -> impl Iterator<Item = (Status, &'t [String])> {
        let own = ticked.scripted.iter().filter(|(agent, ..)| self.agents.contains(agent));
        own.map(|&(_, status, events)| (status, events))
    }

    fn is_true(&self, ticked: &Ticked<'_>) -> bool {
        let (brains, mut agents) = (ticked.brains, self.agents.iter());
        match &self.search.claim {
            Claim::Doing(name) => agents.any(|&agent| brains.activity(agent).contains(name)),
            Claim::Holds(_) => {
                matches!(&self.probe, Some(Ok(it)) if agents.any(|&agent| it.holds(brains, agent)))
            }
            Claim::Status(status) => self.own(ticked).any(|(own, _)| own == *status),
            Claim::Event(event) => self.own(ticked).any(|(_, own)| own.contains(event)),
        }
    }

    fn instead(&self, ticked: &Ticked<'_>) -> Option<String> {
        let found = match (&self.search.claim, &self.agents[..]) {
            (_, []) => "no such agent alive".to_owned(),
            (Claim::Doing(_), &[agent]) => ticked.brains.activity(agent).join(" > "),
            (Claim::Status(_), [_]) => format!("{:?}", self.own(ticked).next()?.0),
            (Claim::Event(_), _) => {
                self.own(ticked).map(|it| it.1).collect::<Vec<_>>().concat().join(", ")
            }
            _ => return None,
        };
        Some(if found.is_empty() { "nothing".to_owned() } else { found })
    }
}
