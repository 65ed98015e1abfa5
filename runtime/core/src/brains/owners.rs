//! Agents that act for another, their owner: each has its own stack, locals, timers and random numbers,
//! and borrows the owner's identity and keys.

use super::Brains;
use crate::asset::Scope;
use crate::host::Host;
use crate::run::{Run, tick_for_owner};
use crate::status::{AbortReason, Status};
use crate::value::AgentId;
use crate::world::{Agent, IDLE, Shared};

/// By the index of the agent that acts. A game's is empty.
#[derive(Clone, Default)]
pub struct Owners(Vec<Option<AgentId>>);

impl Owners {
    #[inline]
    pub fn of(&self, agent: AgentId) -> Option<AgentId> {
        self.0.get(agent.index()).copied().flatten()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The index of each agent that has an owner, with that owner.
    pub fn acting(&self) -> impl Iterator<Item = (usize, AgentId)> {
        self.0.iter().enumerate().filter_map(|(index, owner)| Some((index, (*owner)?)))
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.0.get_mut(agent.index()).map(Option::take);
    }
}

#[doc(hidden)]
impl Brains {
    /// From now on a reload or a despawn aborts the agent as its owner, and so does the owner's despawn.
    /// It is left out of [`Self::tick_all`] and of events sent to a team. A snapshot does not hold this.
    pub fn set_owner(&mut self, agent: AgentId, owner: AgentId) {
        if self.is_alive(agent) {
            let owners = &mut self.owners.0;
            owners.resize(owners.len().max(agent.index() + 1), None);
            owners[agent.index()] = (agent != owner).then_some(owner);
        }
    }

    /// The agent itself, if it has none.
    pub fn owner(&self, agent: AgentId) -> AgentId {
        self.owners.of(agent).unwrap_or(agent)
    }

    /// Ticks the agent with the owner's identity, team and project keys. It fails if either is gone.
    pub fn tick_as(&mut self, agent: AgentId, owner: AgentId, mut host: &mut dyn Host) -> Status {
        if !self.is_alive(agent) || !self.is_alive(owner) {
            return Status::Failure;
        }
        self.set_owner(agent, owner);
        if agent == owner {
            return self.tick(agent, &mut host);
        }
        self.act(agent.index(), |agent, shared| tick_for_owner(agent, shared, host))
    }

    /// Aborts what the agent runs, as the owner. Its next tick starts from the root.
    pub fn abort_as(&mut self, agent: AgentId, owner: AgentId, host: &mut dyn Host) {
        if self.is_alive(agent) {
            self.set_owner(agent, owner);
            self.stop(agent.index(), AbortReason::Preempted, host);
        }
    }
}

impl Brains {
    pub(super) fn stop(&mut self, index: usize, reason: AbortReason, host: &mut dyn Host) {
        if self.agents[index].resume_at != IDLE {
            self.act(index, |agent, shared| Run::new(agent, shared, host, 0).stop(reason));
        }
    }

    /// Before the owner goes, while exit effects and releases can still be made in its name.
    pub(super) fn stop_those_acting_for(&mut self, owner: AgentId, host: &mut dyn Host) {
        for index in 0..self.owners.0.len() {
            if self.owners.0[index] == Some(owner) {
                self.stop(index, AbortReason::Despawned, host);
            }
        }
    }

    /// Before the clock moves, so that a first tick after a long rest is one frame long.
    pub(super) fn catch_up_idle_agents(&mut self) {
        for (index, _) in self.owners.acting() {
            let agent = &mut self.agents[index];
            if agent.resume_at == IDLE {
                agent.last_tick = self.shared.now;
            }
        }
    }

    /// Lets `work` run an agent: as its owner if it has a living one, and otherwise as itself.
    pub(crate) fn act<T>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut Agent, &Shared) -> T,
    ) -> T {
        let shared = &self.shared;
        let owner = self.owners.of(self.agents[index].id).filter(|&owner| shared.is_alive(owner));
        let Some([agent, owner]) =
            owner.and_then(|it| self.agents.get_disjoint_mut([index, it.index()]).ok())
        else {
            return work(&mut self.agents[index], shared);
        };
        let keys = shared.schema().fresh_board(Scope::Agent).len();
        agent.words[..keys].copy_from_slice(&owner.words[..keys]);
        swap_identities(agent, owner);
        let result = work(agent, shared);
        swap_identities(agent, owner);
        owner.words[..keys].copy_from_slice(&agent.words[..keys]);
        if let Some(watch) = agent.watch_mut() {
            if let Some(owners_watch) = owner.watch_mut() {
                owners_watch.senders.append(&mut watch.senders);
            }
            watch.senders.clear();
        }
        result
    }
}

/// Handles and tickets come from the owner's count, and commands join the owner's, so none can collide.
fn swap_identities(a: &mut Agent, b: &mut Agent) {
    use std::mem::swap;
    swap(&mut a.id, &mut b.id);
    swap(&mut a.team, &mut b.team);
    swap(&mut a.starts, &mut b.starts);
    swap(&mut a.changed_mask, &mut b.changed_mask);
    swap(&mut a.ever_locked, &mut b.ever_locked);
    swap(&mut a.has_commands, &mut b.has_commands);
    swap(&mut a.extra().outbox, &mut b.extra().outbox);
}
