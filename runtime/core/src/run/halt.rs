//! Aborting running nodes.

use super::Run;
use super::witness::Subject;
use crate::host::{AbortReason, Status};
use crate::inspect::Happening;
use crate::program::{NodeIndex, Op, word};
use crate::world::Alarm;

/// So many interruptions, each this soon after the last or on the very next tick, are dithering.
const DITHER_STREAK: u32 = 8;
const DITHER_MILLIS: u32 = 250;
/// `Agent::churn` holds the time of the last one in milliseconds, above the length of the streak.
const STREAK_BITS: u32 = 4;

impl Run<'_> {
    /// Aborts a running node and everything below it, deepest first. `by` is what decided it.
    pub fn abort(&mut self, index: NodeIndex, reason: AbortReason, by: Option<Subject>) {
        let outer = self.subject;
        self.blame(reason, by);
        self.halt(index, reason);
        self.attend(outer);
    }

    pub(super) fn abort_children(&mut self, index: NodeIndex, reason: AbortReason) {
        self.each_running_child(index, |run, child| run.abort(child, reason, Some(index.into())));
    }

    fn halt(&mut self, index: NodeIndex, reason: AbortReason) {
        let node = self.brain.node(index);
        self.each_running_child(index, |run, child| run.halt(child, reason));
        self.attend(index);
        // A try that is taken back never really ran, so it starts no cooldown.
        match &node.op {
            Op::Action(call) => self.abort_action(call, node.memory, reason),
            &Op::Cooldown { secs, rest_at, on_abort: true, .. } if !self.blocked => {
                self.start_rest(index, rest_at, secs, word::COOLING);
            }
            Op::Choice(choice) if !self.blocked => self.rest_choice(index, choice, Status::Success),
            Op::Claim { .. } => self.release(node),
            Op::Scope(_) | Op::State(_) if self.word(node, word::CURSOR) != word::UNENTERED => {
                self.apply_all(node.op.exit_effects());
            }
            _ => {}
        }
        if self.watched {
            self.agent.note(self.now, Happening::Aborted(index, reason));
        }
    }

    pub(super) fn each_running_child(
        &mut self,
        index: NodeIndex,
        mut visit: impl FnMut(&mut Self, NodeIndex),
    ) {
        let mut previous = None;
        while let Some(child) = self.agent.running_child(self.brain, index, previous) {
            visit(self, child);
            previous = Some(child);
        }
    }

    /// Aborts a node because of a decision, and warns if such decisions come too fast.
    pub(super) fn interrupt(
        &mut self,
        index: NodeIndex,
        reason: AbortReason,
        by: impl Into<Subject>,
    ) {
        self.abort(index, reason, Some(by.into()));
        let millis = (self.now / 1_000_000) as u32;
        let since_last = (millis << STREAK_BITS)
            .wrapping_sub(self.agent.churn >> STREAK_BITS << STREAK_BITS)
            >> STREAK_BITS;
        let streak = self.agent.churn % (1 << STREAK_BITS);
        let streak = match since_last {
            0 => streak,
            _ if since_last <= DITHER_MILLIS.max((self.dt_nanos / 1_000_000) as u32 + 1) => {
                (streak + 1).min(DITHER_STREAK)
            }
            _ => 1,
        };
        self.agent.churn = millis << STREAK_BITS | streak;
        if streak == DITHER_STREAK {
            self.shared.raise(self.brain.origin(index).site, Alarm::Dithering);
        }
    }
}
