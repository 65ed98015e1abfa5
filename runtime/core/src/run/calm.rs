//! What lets a tick skip the nodes above the running one.
//!
//! A node that only checks something and passes the tick on need not be visited while the answer cannot
//! have changed. So each check notes what it depended on: keys, which the agent then listens to; a time;
//! or something that only asking again can tell, which makes it *restless*.

use super::Run;
use crate::host::Status;
use crate::program::NodeIndex;
use crate::world::{Agent, Shared};

/// What the evaluation in hand has depended on, short of being restless.
#[derive(Clone, Copy)]
pub struct Depends {
    /// Bits of keys, as [`Slot`](crate::program::Slot) gives them.
    pub keys: u64,
    /// Some of those keys are the team's or the world's.
    pub shared: bool,
    pub until: u64,
}

impl Depends {
    pub const NOTHING: Self = Self { keys: 0, shared: false, until: u64::MAX };
}

/// Whether all that the skipped nodes checked still stands, leaving a scorecard aside.
#[inline]
pub fn is_calm(agent: &Agent, shared: &Shared, dt_nanos: u64) -> bool {
    agent.news & agent.listening == 0
        && shared.now < agent.calm_until
        && (!agent.hears_shared || shared.news_since(dt_nanos, agent.team) & agent.listening == 0)
}

impl Run<'_> {
    /// Makes a check that later ticks would like to skip. Gives its answer, and whether it is restless.
    #[inline(always)]
    pub(super) fn vouch<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let was_restless = std::mem::take(&mut self.restless);
        self.depends = Depends::NOTHING;
        let answer = check(self);
        let restless = self.restless;
        if !restless {
            self.agent.listening |= self.depends.keys;
            self.agent.hears_shared |= self.depends.shared;
            self.agent.stir_at(self.depends.until);
        }
        self.restless |= was_restless;
        (answer, restless)
    }

    /// The evaluation in hand may go differently from this time on.
    #[inline]
    pub(super) fn good_until(&mut self, time: u64) {
        self.depends.until = self.depends.until.min(time);
    }

    /// Ancestors call this after their descendants, so the outermost wins.
    #[inline]
    pub(super) fn visit_next_tick(&mut self, index: NodeIndex) {
        self.sleep(index, 0);
    }

    /// Passes on the status of a node, which wants a visit if it keeps running and has `reason` to.
    #[inline]
    pub(super) fn visit_if(&mut self, reason: bool, index: NodeIndex, status: Status) -> Status {
        if reason && status == Status::Running {
            self.visit_next_tick(index);
        }
        status
    }

    /// Ticks have nothing to do before `until`, unless the agent is stirred.
    #[inline]
    pub(super) fn sleep(&mut self, index: NodeIndex, until: u64) {
        self.agent.resume_at = index;
        self.agent.wake_at = until;
    }
}
