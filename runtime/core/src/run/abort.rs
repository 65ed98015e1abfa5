//! Aborting running nodes.

use super::Run;
use super::dither::count_interruption;
use super::tracer::TraceSubject;
use crate::program::{NodeIndex, Op, word};
use crate::status::{AbortReason, Status};
use crate::world::TraceEvent;

impl Run<'_> {
    /// Aborts a running node and everything below it, deepest first. `by` is what decided it.
    pub fn abort(&mut self, index: NodeIndex, reason: AbortReason, by: Option<TraceSubject>) {
        let outer = self.subject;
        self.interruption(reason, by);
        self.abort_subtree(index, reason);
        self.trace_as(outer);
    }

    pub(super) fn abort_children(&mut self, index: NodeIndex, reason: AbortReason) {
        self.each_running_child(index, |run, child| run.abort(child, reason, Some(index.into())));
    }

    fn abort_subtree(&mut self, index: NodeIndex, reason: AbortReason) {
        let node = self.brain.node(index);
        self.each_running_child(index, |run, child| run.abort_subtree(child, reason));
        self.trace_as(index);
        // A try that is taken back never really ran, so it starts no cooldown.
        match &node.op {
            Op::Action(call) => self.abort_action(call, node.memory, reason),
            &Op::Cooldown { secs, cooldown_at, on_abort: true, .. } if !self.blocked => {
                self.start_cooldown(index, cooldown_at, secs, word::COOLING);
            }
            Op::Choice(choice) => {
                if !self.blocked && self.retargeted != Some(index) {
                    self.end_option(index, choice, Status::Success);
                }
                if self.word(node, word::CURSOR) != word::UNENTERED {
                    self.apply_all(&choice.effects.on_exit);
                }
            }
            Op::Claim { .. } => self.release(node),
            Op::Machine(machine) => {
                self.remember(machine, Some(self.word(node, word::CURSOR) & !word::PENDING));
                self.agent.clear_backlog(index);
            }
            Op::GameDecorator(call) => self.abort_action(call, node.memory + word::ACTION, reason),
            Op::RunLimit(limit) if limit.on_abort && !self.blocked => self.count_run(limit),
            Op::RunLimit(_) | Op::Switch(_) => {}
            // These are the aborts that do not ask first, and after which the tick goes on.
            Op::Uninterruptible { .. }
                if matches!(reason, AbortReason::ParentFinished | AbortReason::ClaimLost) =>
            {
                self.end_hold()
            }
            Op::Scope(_) | Op::State(_) if self.word(node, word::CURSOR) != word::UNENTERED => {
                self.apply_all(node.op.traits().on_exit);
            }
            #[rustfmt::skip]
            Op::Chain { .. } | Op::Shuffled { .. } | Op::Reactive { .. } | Op::Parallel { .. }
            | Op::Monitor(_) | Op::MonitorTree | Op::Map { .. } | Op::Loop { .. }
            | Op::Cooldown { .. } | Op::Timeout { .. } | Op::Chance { .. } | Op::ForEach { .. }
            | Op::Scope(_) | Op::Uninterruptible { .. } | Op::Wait { .. } | Op::Condition(_)
            | Op::Effect(_) | Op::WaitFor(_) | Op::Set(_)
            | Op::State(_) | Op::Fixed(_) => {}
        }
        if self.watched {
            self.agent.note(self.now, TraceEvent::Aborted(index, reason));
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
        by: impl Into<TraceSubject>,
    ) {
        self.abort(index, reason, Some(by.into()));
        count_interruption(self.agent, self.shared, self.dt_nanos, index);
    }
}
