//! Where a tick begins. The two commonest ticks, sleeping and stepping an action, end here too.

use super::calm::is_calm;
use super::{Run, action};
use crate::host::{Host, Status};
use crate::program::{NodeIndex, Op, Scorecard, Worksheet};
use crate::world::{Agent, IDLE, Shared};

/// How many agents are scored side by side.
const LANES: usize = 16;

/// Each option's total for one agent, worked out before its tick.
#[derive(Clone, Copy)]
pub struct Prescored<'a> {
    pub set: NodeIndex,
    pub totals: &'a [f32],
}

/// Generic, so that it inlines into the game.
#[inline]
pub fn tick<H: Host>(agent: &mut Agent, shared: &Shared, host: &mut H) -> Status {
    let dt_nanos = agent.catch_up(shared.now);
    if !agent.busy && agent.scoring == IDLE && is_calm(agent, shared, dt_nanos) {
        calm_tick(agent, shared, host, dt_nanos)
    } else {
        whole_tick(agent, shared, host, dt_nanos, None)
    }
}

#[inline(always)]
fn calm_tick<H: Host>(agent: &mut Agent, shared: &Shared, host: &mut H, dt_nanos: u64) -> Status {
    if shared.now < agent.wake_at {
        return Status::Running;
    }
    let node = shared.brain(agent.brain).node(agent.resume_at);
    let mut finished = None;
    if let Op::Action(call) = &node.op
        && call.only_steps
    {
        match host.step(&mut action::handle(agent, shared, call, node.memory, dt_nanos)) {
            Status::Running => return Status::Running,
            status => finished = Some(status),
        }
    }
    go_on(agent, shared, host, dt_nanos, finished)
}

/// From the node that the last tick left off at, which may have `finished` already.
#[inline(never)]
fn go_on(
    agent: &mut Agent,
    shared: &Shared,
    host: &mut dyn Host,
    dt_nanos: u64,
    finished: Option<Status>,
) -> Status {
    let mut run = Run::new(agent, shared, host, dt_nanos);
    let from = run.agent.resume_at;
    let status = finished.unwrap_or_else(|| run.resume(from));
    run.climb(from, status)
}

#[inline(never)]
fn whole_tick(
    agent: &mut Agent,
    shared: &Shared,
    host: &mut dyn Host,
    dt_nanos: u64,
    prescored: Option<Prescored<'_>>,
) -> Status {
    let mut run = Run::new(agent, shared, host, dt_nanos);
    run.prescored = prescored;
    for derived in &run.brain.derived {
        run.derive(derived);
    }
    let from = run.agent.resume_at;
    let is_calm = !run.watched && is_calm(run.agent, shared, dt_nanos) && run.choice_stands();
    run.agent.news = 0;
    if !is_calm {
        run.agent.forget_checks();
        let status = if from == IDLE { run.enter(0) } else { run.resume(0) };
        run.climb(0, status)
    } else if shared.now < run.agent.wake_at {
        Status::Running
    } else {
        let status = run.resume(from);
        run.climb(from, status)
    }
}

/// Ticks the living among these agents, in order. Neighbours that run the same scorecard are scored
/// together, which is sound because no agent's tick can change another's keys.
#[inline]
pub fn tick_each<H: Host>(agents: &mut [Agent], shared: &Shared, host: &mut H) {
    let mut next = 0;
    while let Some(agent) = agents.get_mut(next) {
        if agent.scoring != IDLE && !agent.busy && agent.alive {
            next += tick_scored(&mut agents[next..], shared, host);
            continue;
        }
        if agent.alive {
            tick(agent, shared, host);
        }
        next += 1;
    }
}

/// Ticks the first agent, which has a scorecard, and those after it. Gives how many it got through.
#[inline(never)]
fn tick_scored<H: Host>(agents: &mut [Agent], shared: &Shared, host: &mut H) -> usize {
    let mut sheet = Worksheet::<LANES>::new();
    let mut done = 0;
    for group in agents.chunks_mut(LANES) {
        let has_card = |agent: &&Agent| agent.scoring != IDLE && !agent.busy && agent.alive;
        let Some(leader) = group.iter().find(has_card) else { break };
        let (brain_index, brain) = (leader.brain, shared.brain(leader.brain));
        let set = brain.node(leader.scoring).parent;
        let Some(card) = brain.scorecard(set) else { break };

        let mut running = [None; LANES];
        for (lane, agent) in group.iter().enumerate().filter(|(_, agent)| has_card(agent)) {
            if agent.brain == brain_index && brain.node(agent.scoring).parent == set {
                running[lane] = Some(brain.node(agent.scoring).ordinal);
                card.gather(&agent.words, &mut sheet, lane);
            }
        }
        card.score(&mut sheet);

        for (lane, agent) in group.iter_mut().enumerate().filter(|(_, agent)| agent.alive) {
            let Some(option) = running[lane] else {
                tick(agent, shared, host);
                continue;
            };
            let dt_nanos = agent.catch_up(shared.now);
            let stands = agent.news & card.reads == 0 || card.holds(&sheet, lane, option);
            if stands && is_calm(agent, shared, dt_nanos) {
                agent.news = 0;
                calm_tick(agent, shared, host, dt_nanos);
            } else {
                let mut totals = [0.0; Scorecard::MOST];
                let prescored = card
                    .totals(&sheet, lane, &mut totals)
                    .map(|totals| Prescored { set, totals });
                agent.stir();
                whole_tick(agent, shared, host, dt_nanos, prescored);
            }
        }
        done += group.len();
    }
    done.max(1)
}
