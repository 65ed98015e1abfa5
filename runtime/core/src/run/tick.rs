//! Where a tick begins, for one agent or for many.

use super::Run;
use super::calm::is_calm;
use super::glide::Glide;
use crate::host::{Host, Status};
use crate::program::{NodeIndex, Scorecard, Worksheet};
use crate::world::{Agent, IDLE, Shared};

/// How many agents are scored side by side.
const LANES: usize = 16;

/// Each option's total for one agent, worked out before its tick.
#[derive(Clone, Copy)]
pub struct Prescored<'a> {
    pub set: NodeIndex,
    pub totals: &'a [f32],
}

#[inline]
pub fn tick<H: Host>(agent: &mut Agent, shared: &Shared, host: &mut H) -> Status {
    let (dt_nanos, shortcuts) = (agent.catch_up(shared.now), &shared.brain(agent.brain).shortcuts);
    if is_easy(agent, shared, dt_nanos) {
        Glide { agent, shared, shortcuts, host, dt_nanos }.resume()
    } else if agent.resume_at == IDLE && !agent.busy {
        Glide { agent, shared, shortcuts, host, dt_nanos }.start()
    } else {
        whole_tick(agent, shared, host, dt_nanos, None)
    }
}

/// Whether a tick can go straight to where the last one left off. Never so for an agent that is gone.
#[inline(always)]
fn is_easy(agent: &Agent, shared: &Shared, dt_nanos: u64) -> bool {
    !agent.busy && agent.scoring == IDLE && is_calm(agent, shared, dt_nanos)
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
    while next < agents.len() {
        let rest = &mut agents[next..];
        next += match rest.iter().take(LANES).any(has_scorecard) {
            true => tick_scored(rest, shared, host),
            false => tick_group(rest, shared, host),
        };
    }
}

fn has_scorecard(agent: &Agent) -> bool {
    agent.scoring != IDLE && !agent.busy
}

/// Ticks the first few agents, and gives how many.
#[inline(never)]
fn tick_group<H: Host>(agents: &mut [Agent], shared: &Shared, host: &mut H) -> usize {
    let (count, brains) = (agents.len().min(8 * LANES), shared.program.0.brains.as_slice());
    for agent in &mut agents[..count] {
        let dt_nanos = shared.now.wrapping_sub(agent.last_tick);
        if is_easy(agent, shared, dt_nanos) {
            agent.last_tick = shared.now;
            let shortcuts = &brains[agent.brain as usize].shortcuts;
            Glide { agent, shared, shortcuts, host, dt_nanos }.resume();
        } else if agent.alive {
            tick_apart(agent, shared, host);
        }
    }
    count
}

/// Keeps what is rare out of a loop.
#[inline(never)]
fn tick_apart<H: Host>(agent: &mut Agent, shared: &Shared, host: &mut H) {
    tick(agent, shared, host);
}

/// Ticks groups of agents for as long as each has one with a scorecard, and gives how many.
#[inline(never)]
fn tick_scored<H: Host>(agents: &mut [Agent], shared: &Shared, host: &mut H) -> usize {
    let mut sheet = Worksheet::<LANES>::new();
    let mut done = 0;
    for group in agents.chunks_mut(LANES) {
        let Some(leader) = group.iter().find(|agent| has_scorecard(agent)) else { break };
        let (brain_index, brain) = (leader.brain, shared.brain(leader.brain));
        let set = brain.node(leader.scoring).parent;
        let Some(card) = brain.scorecard(set) else { break };

        let (mut running, mut boards) = ([None; LANES], [&*leader.words; LANES]);
        for ((agent, running), board) in group.iter().zip(&mut running).zip(&mut boards) {
            if agent.brain == brain_index
                && !agent.busy
                && let Some(option) = brain.nodes.get(agent.scoring as usize)
                && option.parent == set
            {
                (*running, *board) = (Some(option.ordinal), &agent.words);
            }
        }
        card.score(boards, &mut sheet);

        for (lane, (agent, running)) in group.iter_mut().zip(running).enumerate() {
            let dt_nanos = shared.now.wrapping_sub(agent.last_tick);
            let stands = |option| card.holds(&sheet, lane, option) || agent.news & card.reads == 0;
            if running.is_some_and(stands) && is_calm(agent, shared, dt_nanos) {
                (agent.last_tick, agent.news) = (shared.now, 0);
                Glide { agent, shared, shortcuts: &brain.shortcuts, host, dt_nanos }.resume();
            } else if agent.alive && running.is_some() {
                let mut room = [0.0; Scorecard::MOST];
                let totals = card.totals(&sheet, lane, &mut room);
                agent.last_tick = shared.now;
                agent.stir();
                whole_tick(
                    agent,
                    shared,
                    host,
                    dt_nanos,
                    totals.map(|totals| Prescored { set, totals }),
                );
            } else if agent.alive {
                tick_apart(agent, shared, host);
            }
        }
        done += group.len();
    }
    done
}
