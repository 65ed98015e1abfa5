//! Deciding when to pause.

use std::collections::HashSet;

use wiles_runtime::tooling::{Id, Part, Probe, Record, Recorded};
use wiles_runtime::{AgentId, Brains};

use crate::protocol::{Breakpoint, Hit, Trigger};

/// Each costs the game time in every frame.
const MOST_BREAKPOINTS: usize = 256;

#[derive(Default)]
pub struct Breakpoints(Vec<Armed>);

struct Armed {
    breakpoint: Breakpoint,
    probe: Option<Probe>,
    /// The agents for which the condition held last time. `None` until it has been tried once.
    holding: Option<HashSet<AgentId>>,
}

impl Breakpoints {
    /// Gives what is wrong with any of them.
    pub fn replace(&mut self, brains: &Brains, wanted: Vec<Breakpoint>) -> Vec<String> {
        let mut refusals = Vec::new();
        if wanted.len() > MOST_BREAKPOINTS {
            refusals.push(format!("Only the first {MOST_BREAKPOINTS} breakpoints are checked"));
        }
        let arm = |breakpoint: Breakpoint| {
            let probe = match &breakpoint.trigger {
                Trigger::Holds(text) => Probe::new(brains.program(), text)
                    .map_err(|why| {
                        refusals.push(format!("Breakpoint `{text}`: {}", why[0].message))
                    })
                    .ok(),
                _ => None,
            };
            Armed { breakpoint, probe, holding: None }
        };
        self.0 = wanted.into_iter().take(MOST_BREAKPOINTS).map(arm).collect();
        self.turned_true(brains);
        refusals
    }

    /// The agent of each that needs a trace. `None` is every agent.
    pub fn traced(&self) -> impl Iterator<Item = Option<AgentId>> {
        let all = self.0.iter().map(|armed| &armed.breakpoint);
        all.filter(|it| !matches!(it.trigger, Trigger::Holds(_))).map(|it| it.agent)
    }

    pub fn needs_trace_of(&self, agent: AgentId) -> bool {
        self.traced().any(|only| only.is_none_or(|only| only == agent))
    }

    pub fn in_trace(&self, brains: &Brains, agent: AgentId, trace: &[Record]) -> Option<Hit> {
        let asset_of = |call: usize| brains.called_assets(agent).nth(call);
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
            (asset_of(*call) == Some(asset) && !stayed_shut).then(|| Hit {
                agent,
                breakpoint: breakpoint.clone(),
                part: Some(Part { asset: asset.clone(), item: item.clone() }),
            })
        };
        let own = || self.0.iter().map(|armed| &armed.breakpoint).filter(|it| it.covers(agent));
        trace.iter().find_map(|record| own().find_map(|breakpoint| set_off(record, breakpoint)))
    }

    /// The first condition that holds for an agent now and did not the last time.
    pub fn turned_true(&mut self, brains: &Brains) -> Option<Hit> {
        let mut hit = None;
        for Armed { breakpoint, probe, holding } in &mut self.0 {
            let Trigger::Holds(text) = &breakpoint.trigger else { continue };
            if probe.as_ref().is_some_and(|probe| !probe.is_for(brains.program())) {
                *probe = Probe::new(brains.program(), text).ok();
            }
            let Some(probe) = probe else { continue };
            let holds = |&agent: &AgentId| breakpoint.covers(agent) && probe.holds(brains, agent);
            let now: HashSet<AgentId> = brains.agents().filter(holds).collect();
            let first = holding.as_ref().and_then(|before| now.difference(before).min().copied());
            hit = hit.or(first.map(|agent| Hit {
                agent,
                breakpoint: breakpoint.clone(),
                part: None,
            }));
            *holding = Some(now);
        }
        hit
    }
}

impl Breakpoint {
    fn covers(&self, agent: AgentId) -> bool {
        self.agent.is_none_or(|only| only == agent)
    }
}
