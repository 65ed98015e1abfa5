//! Judges a test's expectations about ticks while a run is played.

use wiles_runtime::tooling::{Id, Probe, suggest};
use wiles_runtime::{AgentId, Brains, Diagnostic, Diagnostics, Status};

use super::{Claim, Expectation, Miss, Span, Test};

/// Who takes part in a run.
pub struct Stage<'a> {
    pub brains: &'a Brains,
    /// Each agent with its spawn's id.
    pub cast: Vec<(Id, AgentId)>,
}

/// A tick that has just run.
pub struct Moment<'a> {
    pub tick: u64,
    pub brains: &'a Brains,
    /// Known only for a script, as are the events.
    pub status: Option<Status>,
    pub events: &'a [String],
}

pub struct Monitor<'a> {
    /// Those that are still undecided.
    open: Vec<Watched<'a>>,
    misses: Vec<Miss>,
    ticks_run: u64,
}

struct Watched<'a> {
    index: usize,
    expectation: &'a Expectation,
    span: Span<'a>,
    agents: Vec<AgentId>,
    probe: Option<Probe>,
}

impl<'a> Monitor<'a> {
    /// Refuses a name that nothing has, since a `Never` of a misspelt one could not fail.
    pub fn new(path: &str, test: &'a Test, stage: &Stage<'_>) -> Result<Self, Diagnostics> {
        let (mut open, mut errors) = (Vec::new(), Vec::<Diagnostic>::new());
        for (index, expectation) in test.expect.iter().enumerate() {
            let Some(span) = expectation.span() else { continue };
            match stage.prepare(&span) {
                Ok((agents, probe)) => {
                    open.push(Watched { index, expectation, span, agents, probe })
                }
                Err((message, remedy)) => errors.push(Test::fault(path, index, &message, &remedy)),
            }
        }
        if errors.is_empty() {
            Ok(Self { open, misses: Vec::new(), ticks_run: 0 })
        } else {
            Err(errors.into())
        }
    }

    pub fn see(&mut self, moment: &Moment<'_>) {
        self.ticks_run = moment.tick + 1;
        self.open.retain(|watched| {
            if !watched.span.ticks.contains(&moment.tick) {
                return true;
            }
            let (is_true, claim) = (watched.is_true(moment), watched.span.claim);
            let wrong = match watched.expectation {
                Expectation::Eventually { .. } => return !is_true,
                Expectation::Never { .. } if is_true => format!("did not expect {claim}"),
                Expectation::At { .. } | Expectation::Always { .. } if !is_true => {
                    format!("expected {claim}{}", watched.instead(moment))
                }
                _ => return true,
            };
            let message = format!("at tick {}, {wrong}", moment.tick);
            self.misses.push(Miss { tick: Some(moment.tick), ..Miss::new(watched.index, message) });
            false
        });
    }

    /// What was missed, once the run is over.
    pub fn finish(mut self) -> Vec<Miss> {
        for Watched { index, expectation, span, .. } in self.open {
            let (first, last) = span.ticks.into_inner();
            let message = if first >= self.ticks_run {
                format!("the run ended after {} ticks, before tick {first}", self.ticks_run)
            } else if matches!(expectation, Expectation::Eventually { .. }) {
                let last = last.min(self.ticks_run - 1);
                format!("expected {} at some tick from {first} to {last}", span.claim)
            } else {
                continue;
            };
            self.misses.push(Miss::new(index, message));
        }
        self.misses
    }
}

impl Watched<'_> {
    fn is_true(&self, moment: &Moment<'_>) -> bool {
        let (brains, mut agents) = (moment.brains, self.agents.iter());
        match self.span.claim {
            Claim::Doing(name) => agents.any(|&agent| brains.activity(agent).contains(name)),
            Claim::Holds(_) => {
                agents.any(|&agent| self.probe.as_ref().is_some_and(|it| it.holds(brains, agent)))
            }
            Claim::Status(status) => moment.status == Some(*status),
            Claim::Event(event) => moment.events.contains(event),
        }
    }

    fn instead(&self, moment: &Moment<'_>) -> String {
        let found = match (self.span.claim, &self.agents[..], moment.status) {
            (Claim::Doing(_), &[agent], _) => moment.brains.activity(agent).join(" > "),
            (Claim::Status(_), _, Some(status)) => format!("{status:?}"),
            (Claim::Event(_), ..) => moment.events.join(", "),
            _ => return String::new(),
        };
        format!(", but found {}", if found.is_empty() { "nothing" } else { &found })
    }
}

impl Stage<'_> {
    /// An error is a message and a remedy.
    fn prepare(&self, span: &Span<'_>) -> Result<(Vec<AgentId>, Option<Probe>), (String, String)> {
        let meant =
            self.cast.iter().filter(|(spawn, _)| span.agent.is_empty() || spawn == span.agent);
        let agents: Vec<AgentId> = meant.map(|&(_, agent)| agent).collect();
        if agents.is_empty() {
            let known = self.cast.iter().map(|(spawn, _)| spawn.as_str());
            let remedy =
                suggest(span.agent.as_str(), known, "Give the id of one of the scenario's spawns.");
            return Err((format!("no spawn `{}` takes part", span.agent), remedy));
        }
        let mut probe = None;
        match span.claim {
            Claim::Doing(name) => {
                let known = || agents.iter().flat_map(|&agent| self.brains.activity_names(agent));
                if !known().any(|known| known == name) {
                    let otherwise =
                        "Name an option, a state, a caption, a called asset or an action.";
                    let message = format!("nothing in the brain is called `{name}`");
                    return Err((message, suggest(name, known(), otherwise)));
                }
            }
            Claim::Holds(test) => {
                let compiled = Probe::new(self.brains.program(), test);
                let compiled = compiled
                    .map_err(|errors| (errors[0].message.clone(), errors[0].remedy.clone()))?;
                if !agents.iter().any(|&agent| compiled.suits(self.brains, agent)) {
                    let message = format!("`{test}` reads a key that this agent's brain lacks");
                    return Err((message, "Name another agent.".to_owned()));
                }
                probe = Some(compiled);
            }
            Claim::Event(event) => {
                let actions = &self.brains.program().manifest().actions;
                let events = actions.iter().flat_map(|action| {
                    ["start", "finish", "abort"].map(|what| format!("{what} {}", action.name))
                });
                let events: Vec<String> = events.collect();
                if !events.contains(event) {
                    let otherwise = "Write `start`, `finish` or `abort`, and an action's name.";
                    let remedy = suggest(event, events.iter().map(String::as_str), otherwise);
                    return Err((format!("there is no event `{event}`"), remedy));
                }
            }
            Claim::Status(_) => {}
        }
        Ok((agents, probe))
    }
}
