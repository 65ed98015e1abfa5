//! Deciding when to pause.

use std::collections::HashSet;

use wiles_runtime::tooling::{Id, Part, Probe, Record, Recorded};
use wiles_runtime::{AgentId, Brains, Diagnostic, Diagnostics};

use crate::protocol::{Breakpoint, Hit, Trigger};

/// Each costs the game time in every frame.
const MOST_BREAKPOINTS: usize = 256;

#[derive(Default)]
pub struct Breakpoints(Vec<Armed>);

struct Armed {
    breakpoint: Breakpoint,
    /// With whether it is the breakpoint's own condition.
    compiled: Option<(Probe, bool)>,
    /// The agents for which the condition held last time. `None` until it has been tried once.
    holding: Option<HashSet<AgentId>>,
}

impl Breakpoints {
    /// On an error, the others are armed all the same.
    pub fn replace(&mut self, brains: &Brains, wanted: Vec<Breakpoint>) -> Result<(), Diagnostics> {
        let mut problems = Vec::new();
        if wanted.len() > MOST_BREAKPOINTS {
            let message = format!("Only the first {MOST_BREAKPOINTS} breakpoints are checked");
            problems.push(Diagnostic::error("", message, "Remove some."));
        }
        let arm = |breakpoint| Armed { breakpoint, compiled: None, holding: None };
        self.0 = wanted.into_iter().take(MOST_BREAKPOINTS).map(arm).collect();
        self.turned_true(brains);
        for armed in self.0.iter().filter(|it| !matches!(it.compiled, Some((_, true)))) {
            if let Trigger::Holds(text) = &armed.breakpoint.trigger
                && let Err(why) = Probe::new(brains.program(), text)
            {
                let message = format!("Breakpoint `{text}`: {}", why[0].message);
                problems.push(Diagnostic::error("", message, &why[0].remedy));
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    /// The agent of each that needs a trace. `None` is every agent.
    pub fn traced(&self) -> impl Iterator<Item = Option<AgentId>> {
        let all = self.0.iter().map(|armed| &armed.breakpoint);
        all.filter(|it| !matches!(it.trigger, Trigger::Holds(_))).map(|it| it.agent)
    }

    pub fn needs_trace_of(&self, agent: AgentId) -> bool {
        self.traced().any(|only| only.is_none_or(|only| only == agent))
    }

    /// Adds each that an agent's frame has set off, unless it is among `hits` already.
    pub fn in_trace(&self, brains: &Brains, agent: AgentId, trace: &[Record], hits: &mut Vec<Hit>) {
        let asset_of = move |call: usize| brains.called_assets(agent).nth(call);
        let agent = brains.owner(agent);
        let was_entered = |call: usize, item: &Id| {
            let entry = Recorded::Entered((call, item.clone()));
            trace.iter().any(|record| record.what == entry)
        };
        let set_off = |record: &Record, breakpoint: &Breakpoint| {
            let ((call, item), asset) = match (&record.what, &breakpoint.trigger) {
                (Recorded::Entered(at) | Recorded::Fired(at), Trigger::Entered(part))
                | (Recorded::Finished(at, _), Trigger::Finished(part))
                | (Recorded::Aborted(at, _), Trigger::Aborted(part))
                    if at.1 == part.item =>
                {
                    (at, &part.asset)
                }
                (Recorded::Switched(at, _), Trigger::Switched(set)) => (at, set),
                _ => return None,
            };
            let stayed_shut = !breakpoint.gated.is_empty()
                && was_entered(*call, item)
                && !breakpoint.gated.iter().any(|child| was_entered(*call, child));
            (asset_of(*call) == Some(asset) && !stayed_shut)
                .then(|| Part { asset: asset.clone(), item: item.clone() })
        };
        for Armed { breakpoint, .. } in self.0.iter().filter(|it| it.breakpoint.covers(agent)) {
            if hits.iter().all(|hit| hit.breakpoint != *breakpoint)
                && let Some(part) = trace.iter().find_map(|record| set_off(record, breakpoint))
            {
                hits.push(Hit { agent, breakpoint: breakpoint.clone(), part: Some(part) });
            }
        }
    }

    /// Each condition that holds for an agent now and did not the last time.
    pub fn turned_true(&mut self, brains: &Brains) -> Vec<Hit> {
        let mut hits = Vec::new();
        for Armed { breakpoint, compiled, holding } in &mut self.0 {
            let Trigger::Holds(text) = &breakpoint.trigger else { continue };
            let program = brains.program();
            // One that did not compile may do so after a reload, which only another probe can tell.
            if !compiled.as_ref().is_some_and(|(probe, _)| probe.is_for(program)) {
                let own = Probe::new(program, text).map(|probe| (probe, true));
                *compiled =
                    own.or_else(|_| Probe::new(program, "false").map(|it| (it, false))).ok();
            }
            let Some((probe, true)) = compiled else { continue };
            let holds = |&agent: &AgentId| {
                breakpoint.covers(agent)
                    && brains.owner(agent) == agent
                    && probe.holds(brains, agent)
            };
            let now: HashSet<AgentId> = brains.agents().filter(holds).collect();
            let first = holding.as_ref().and_then(|before| now.difference(before).min().copied());
            hits.extend(first.map(|agent| Hit {
                agent,
                breakpoint: breakpoint.clone(),
                part: None,
            }));
            *holding = Some(now);
        }
        hits
    }
}

impl Breakpoint {
    fn covers(&self, agent: AgentId) -> bool {
        self.agent.is_none_or(|only| only == agent)
    }
}
