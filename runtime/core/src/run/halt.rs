//! Aborting running nodes.

use super::Run;
use super::dither::count_interruption;
use super::witness::Subject;
use crate::host::{AbortReason, Status};
use crate::inspect::Happening;
use crate::program::{NodeIndex, Op, word};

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
        count_interruption(self.agent, self.shared, self.dt_nanos, index);
    }
}
