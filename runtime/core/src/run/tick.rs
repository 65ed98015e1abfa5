//! Where a tick begins, for one agent or for many.

use super::Run;
use super::dirty::is_clean;
use super::jump::FastTick;
use crate::host::{Host, Taping};
use crate::program::{NodeIndex, ScoreBuffer, Scorecard};
use crate::status::Status;
use crate::world::tape::tag;
use crate::world::{Agent, IDLE, Shared};

/// How many agents are scored side by side.
const LANES: usize = 32;
/// How many agents are ticked before looking again for one with a scorecard.
const GROUP: usize = 256;

/// Each option's total for one agent, worked out before its tick.
#[derive(Clone, Copy)]
pub struct Prescored<'a> {
    pub set: NodeIndex,
    pub totals: &'a [f32],
}

#[inline]
pub fn tick<H: Host>(agent: &mut Agent, shared: &Shared, host: &mut H) -> Status {
    let (dt_nanos, jump_table) =
        (agent.catch_up(shared.now), &shared.brain(agent.brain).jump_table);
    if can_resume_directly(agent, shared, dt_nanos) {
        FastTick { agent, shared, jump_table, host, dt_nanos }.resume()
    } else if agent.has_extra_work || agent.unseen_events != 0 {
        whole_tick(agent, shared, host, dt_nanos, None)
    } else if agent.resume_at == IDLE {
        FastTick { agent, shared, jump_table, host, dt_nanos }.start()
    } else {
        let quickly = FastTick { agent, shared, jump_table, host, dt_nanos }.recheck_monitors();
        quickly.unwrap_or_else(|| whole_tick(agent, shared, host, dt_nanos, None))
    }
}

/// Whether a tick can go straight to where the last one left off. Never so for an agent that is gone.
#[inline(always)]
fn can_resume_directly(agent: &Agent, shared: &Shared, dt_nanos: u64) -> bool {
    !agent.has_extra_work && agent.scoring == IDLE && is_clean(agent, shared, dt_nanos)
}

#[inline(never)]
fn whole_tick(
    agent: &mut Agent,
    shared: &Shared,
    host: &mut dyn Host,
    dt_nanos: u64,
    prescored: Option<Prescored<'_>>,
) -> Status {
    match shared.tape {
        None => run_tick(agent, shared, host, dt_nanos, prescored),
        Some(_) => taped_tick(agent, shared, host, dt_nanos),
    }
}

#[cold]
fn taped_tick(agent: &mut Agent, shared: &Shared, host: &mut dyn Host, dt_nanos: u64) -> Status {
    let mut tape = agent.tape(shared).map(std::mem::take).unwrap_or_default();
    let body_at = tape.open(tag::TICK);
    tape.words.push(0);
    let status = run_tick(agent, shared, &mut Taping::new(host, &mut tape), dt_nanos, None);
    tape.words[body_at] = agent.running_digest(shared);
    tape.close(body_at);
    agent.extra().tape = tape;
    status
}

#[inline(always)]
fn run_tick(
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
    let is_clean = !run.watched && is_clean(run.agent, shared, dt_nanos) && run.choice_stands();
    run.agent.changed_mask = 0;
    if !is_clean {
        run.tick_from_root()
    } else if shared.now < run.agent.wake_at {
        Status::Running
    } else {
        let status = run.resume(from);
        run.climb(from, status)
    }
}

/// The tick of an agent that has just been lent its owner's keys. Any of them may have changed, and
/// those that are derived are the owner's to bring up to date.
pub fn tick_for_owner(agent: &mut Agent, shared: &Shared, host: &mut dyn Host) -> Status {
    let (dt_nanos, project_keys) = (agent.catch_up(shared.now), shared.schema().keys.len() as u32);
    let mut run = Run::new(agent, shared, host, dt_nanos);
    for derived in run.brain.derived.iter().filter(|it| it.slot.index >= project_keys) {
        run.derive(derived);
    }
    run.tick_from_root()
}

impl Run<'_> {
    #[inline]
    fn tick_from_root(&mut self) -> Status {
        let has_arrivals = self.agent.unseen_events != 0 && self.brain.takes_events_in_order;
        if has_arrivals {
            self.agent.note_arrivals();
        }
        self.agent.clear_dependencies();
        let status = if self.agent.resume_at == IDLE { self.enter(0) } else { self.resume(0) };
        if has_arrivals {
            self.agent.extra().arrivals.clear();
        }
        self.climb(0, status)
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

#[inline]
fn has_scorecard(agent: &Agent) -> bool {
    agent.scoring != IDLE && !agent.has_extra_work
}

/// Ticks the first few agents, and gives how many.
#[inline(never)]
fn tick_group<H: Host>(agents: &mut [Agent], shared: &Shared, host: &mut H) -> usize {
    let (count, now) = (agents.len().min(GROUP), shared.now);
    // Neighbours mostly share a brain, and looking it up would delay each of them.
    let (mut brain, mut jump_table) = (u32::MAX, &[][..]);
    for agent in &mut agents[..count] {
        let dt_nanos = now.wrapping_sub(agent.last_tick);
        if can_resume_directly(agent, shared, dt_nanos) {
            agent.last_tick = now;
            if agent.brain != brain {
                std::hint::cold_path();
                (brain, jump_table) = (agent.brain, &shared.brain(agent.brain).jump_table);
            }
            FastTick { agent, shared, jump_table, host, dt_nanos }.resume();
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
    let mut buffer = ScoreBuffer::<LANES>::new();
    let mut done = 0;
    for group in agents.chunks_mut(LANES) {
        let Some(leader) = group.iter().find(|agent| has_scorecard(agent)) else { break };
        let (brain_index, brain) = (leader.brain, shared.brain(leader.brain));
        let set = brain.node(leader.scoring).parent;
        let Some(card) = brain.scorecard(set) else { break };

        // Agents of other brains are scored too, and then ignored.
        let placeholder = &leader.words[..card.reach];
        let board = |agent| Agent::first_words(agent, card.reach).unwrap_or(placeholder);
        let (fours, rest) = group.as_chunks::<4>();
        for (first, [a, b, c, d]) in (0..LANES).step_by(4).zip(fours) {
            card.gather([board(a), board(b), board(c), board(d)], &mut buffer, first);
        }
        for (lane, agent) in (4 * fours.len()..).zip(rest) {
            card.gather([board(agent)], &mut buffer, lane);
        }
        card.score(&mut buffer);

        let (nodes, jump_table, now) = (&brain.nodes[..], &brain.jump_table[..], shared.now);
        for (lane, agent) in (0..LANES).zip(group.iter_mut()) {
            let option = match nodes.get(agent.scoring as usize) {
                Some(option)
                    if option.parent == set
                        && agent.brain == brain_index
                        && !agent.has_extra_work =>
                {
                    option
                }
                _ if agent.alive => {
                    tick_apart(agent, shared, host);
                    continue;
                }
                _ => continue,
            };
            let dt_nanos = agent.catch_up(now);
            if card.holds(&buffer, lane, option.ordinal) && is_clean(agent, shared, dt_nanos) {
                agent.changed_mask = 0;
                FastTick { agent, shared, jump_table, host, dt_nanos }.resume();
            } else {
                reconsider(
                    FastTick { agent, shared, jump_table, host, dt_nanos },
                    card,
                    set,
                    &buffer,
                    lane,
                );
            }
        }
        done += group.len();
    }
    done
}

/// The tick of a scored agent whose option is beaten, or which is dirty.
#[inline(never)]
fn reconsider<H: Host>(
    FastTick { agent, shared, jump_table, host, dt_nanos }: FastTick<'_, H>,
    card: &Scorecard,
    set: NodeIndex,
    buffer: &ScoreBuffer<LANES>,
    lane: usize,
) {
    if is_clean(agent, shared, dt_nanos) {
        let is_unchanged = agent.changed_mask & card.reads == 0;
        let fast = FastTick { agent, shared, jump_table, host, dt_nanos };
        if is_unchanged {
            fast.resume();
            return;
        }
        if card.best(buffer, lane).and_then(|best| fast.switch_option(card, best)).is_some() {
            return;
        }
    }
    let mut room = [0.0; Scorecard::MOST];
    let prescored = card.totals(buffer, lane, &mut room).map(|totals| Prescored { set, totals });
    agent.mark_dirty();
    whole_tick(agent, shared, host, dt_nanos, prescored);
}
