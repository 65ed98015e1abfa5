//! Ticks that follow a brain's shortcuts. They do what [`Run`] would, and hand it the nodes that have none.
//!
//! All of this is generic, so that the game's actions are called directly and can be inlined.

use super::Run;
use crate::host::{Action, Callee, Host, Query, Status};
use crate::limits::FOR_EACH_FUEL;
use crate::program::{Jump, NodeIndex, Quick, Shortcut, Signature, word};
use crate::raw::store_long;
use crate::world::{Agent, Shared};

/// One tick of an agent that nobody watches.
pub struct Glide<'a, H> {
    pub agent: &'a mut Agent,
    pub shared: &'a Shared,
    pub shortcuts: &'a [Shortcut],
    pub host: &'a mut H,
    pub dt_nanos: u64,
}

impl<H: Host> Glide<'_, H> {
    /// Goes on from where the last tick left off. The agent must be calm.
    #[inline(always)]
    pub fn resume(self) -> Status {
        let Self { agent, shared, shortcuts, host, dt_nanos } = self;
        if shared.now < agent.wake_at {
            return Status::Running;
        }
        let shortcut = &shortcuts[agent.resume_at as usize];
        let status = match &shortcut.kind {
            // Only a Wait sets a time to wake that ever comes.
            _ if agent.wake_at != 0 => Status::Success,
            Quick::Act { site, signature, .. } => {
                host.step(&mut action(agent, shared, signature, *site, shortcut.memory, dt_nanos))
            }
            _ => {
                let (mut fuel, task) = (FOR_EACH_FUEL, Task::Resume(agent.resume_at));
                return match slowly(agent, shared, host, dt_nanos, &mut fuel, task) {
                    Status::Running => Status::Running,
                    status => follow(
                        shortcut.after(status),
                        fuel,
                        agent,
                        shared,
                        shortcuts,
                        host,
                        dt_nanos,
                    ),
                };
            }
        };
        if status == Status::Running {
            return status;
        }
        follow(shortcut.after(status), FOR_EACH_FUEL, agent, shared, shortcuts, host, dt_nanos)
    }

    /// Enters the root of a brain in which nothing runs.
    #[inline]
    pub fn start(self) -> Status {
        self.agent.news = 0;
        self.agent.forget_checks();
        // Entering the root writes over its cursor, so that will do for a parent's.
        let jump = Jump::Enter { node: 0, cursor_at: self.shortcuts[0].memory };
        self.follow(&jump)
    }

    #[inline(always)]
    pub fn follow(self, jump: &Jump) -> Status {
        let Self { agent, shared, shortcuts, host, dt_nanos } = self;
        follow(jump, FOR_EACH_FUEL, agent, shared, shortcuts, host, dt_nanos)
    }
}

#[inline(never)]
fn follow<H: Host>(
    jump: &Jump,
    mut fuel: u32,
    agent: &mut Agent,
    shared: &Shared,
    shortcuts: &[Shortcut],
    host: &mut H,
    dt_nanos: u64,
) -> Status {
    let mut jump = *jump;
    loop {
        let index = match jump {
            Jump::Enter { node, cursor_at } => {
                agent.words[cursor_at as usize] = node;
                node
            }
            Jump::Climb(node, status) => {
                return slowly(agent, shared, host, dt_nanos, &mut fuel, Task::Climb(node, status));
            }
            Jump::End(status) => {
                agent.rewind();
                return status;
            }
        };
        let shortcut = &shortcuts[index as usize];
        let memory = shortcut.memory;
        let first_child = Jump::Enter { node: index + 1, cursor_at: memory + word::CURSOR };
        let status = match shortcut.kind {
            Quick::Open => {
                jump = first_child;
                continue;
            }
            Quick::Gate { word, comparison, limit, refused, .. } => {
                agent.listening |= u64::from(word.change_bit);
                let holds = comparison.holds(agent.words[word.at as usize], limit);
                jump = if holds { first_child } else { refused };
                continue;
            }
            // A reactive node that would ask again is climbed to, and makes its own visit.
            Quick::Test { word, comparison, limit } => {
                comparison.holds(agent.words[word.at as usize], limit).into()
            }
            Quick::Ask { query, site } => {
                let signature = &shared.schema().queries[query as usize].1;
                let callee = Callee { signature, shared, agent: agent.id, site };
                host.condition(&Query { callee, words: &[] }).into()
            }
            Quick::Wait { secs, nanos } if shared.now < u64::MAX => {
                let timer = &mut agent.words[memory as usize..][..word::TIMER_WORDS as usize];
                store_long(timer, 0, shared.now);
                timer[word::TIMER_SECS as usize] = secs.to_bits();
                (agent.resume_at, agent.wake_at) = (index, shared.now.saturating_add(nanos));
                return Status::Running;
            }
            Quick::Act { is_bare: true, site, ref signature } => {
                agent.prepare_action(signature, memory);
                (agent.resume_at, agent.wake_at) = (index, 0);
                let mut action = action(agent, shared, signature, site, memory, dt_nanos);
                host.start(&mut action);
                host.step(&mut action)
            }
            _ => slowly(agent, shared, host, dt_nanos, &mut fuel, Task::Enter(index)),
        };
        if status == Status::Running {
            return status;
        }
        jump = *shortcut.after(status);
    }
}

/// The host's view of the action whose memory begins at `memory`.
#[inline(always)]
pub fn action<'a>(
    agent: &'a mut Agent,
    shared: &'a Shared,
    signature: &'a Signature,
    site: u32,
    memory: u32,
    dt_nanos: u64,
) -> Action<'a> {
    let callee = Callee { signature, shared, agent: agent.id, site };
    Action { callee, words: &mut agent.words[memory as usize..], dt_nanos, written: 0 }
}

/// Hands part of the tick to a [`Run`].
#[inline(never)]
fn slowly(
    agent: &mut Agent,
    shared: &Shared,
    host: &mut dyn Host,
    dt_nanos: u64,
    fuel: &mut u32,
    task: Task,
) -> Status {
    let mut run = Run::new(agent, shared, host, dt_nanos);
    run.fuel = *fuel;
    let status = match task {
        Task::Enter(node) => run.enter(node),
        Task::Resume(node) => run.resume(node),
        Task::Climb(node, status) => run.climb(node, status),
    };
    *fuel = run.fuel;
    status
}

enum Task {
    Enter(NodeIndex),
    Resume(NodeIndex),
    Climb(NodeIndex, Status),
}
