//! Leaves that wait.

use super::Run;
use crate::program::{CodeIndex, NodeIndex, WaitFor, register};
use crate::raw::Raw;
use crate::status::Status;
use crate::world::Message;

impl Run<'_> {
    pub(super) fn enter_wait(
        &mut self,
        index: NodeIndex,
        secs: CodeIndex,
        up_to: Option<CodeIndex>,
    ) -> Status {
        self.start_timer(self.brain.node(index).memory);
        self.tick_wait(index, secs, up_to)
    }

    pub(super) fn tick_wait(
        &mut self,
        index: NodeIndex,
        secs: CodeIndex,
        up_to: Option<CodeIndex>,
    ) -> Status {
        let deadline = self.deadline(index, self.brain.node(index).memory, secs, up_to);
        if self.now >= deadline {
            return Status::Success;
        }
        self.sleep(index, deadline);
        Status::Running
    }

    /// The arrival of an event marks the agent dirty, so this can sleep.
    pub(super) fn wait_for(&mut self, index: NodeIndex, wait: &WaitFor) -> Status {
        let (found, must_poll) = self.tracked(|run| run.find_match(wait.event, wait.test));
        let Some(position) = found else {
            if wait.or_fail {
                return Status::Failure;
            }
            self.sleep(index, if must_poll { 0 } else { u64::MAX });
            return Status::Running;
        };
        self.must_poll = true;
        self.consume(index, position);
        self.apply_all(&wait.effects);
        Status::Success
    }

    /// Whether an event clause and a condition both hold, and for which event of the inbox. That
    /// event's payload and sender are left in the registers.
    pub(super) fn find_match(
        &mut self,
        event: Option<u32>,
        test: Option<CodeIndex>,
    ) -> Option<Option<usize>> {
        let Some(event) = event else { return self.holds(test).then_some(None) };
        let waiting = self.agent.inbox().len();
        let matches = |&nth: &usize| {
            let message = self.agent.inbox()[nth];
            message.event == event && self.holds_for(message, test)
        };
        (0..waiting).find(matches).map(Some)
    }

    pub(super) fn holds_for(&mut self, message: Message, test: Option<CodeIndex>) -> bool {
        self.registers[usize::from(register::PAYLOAD)] = message.payload;
        self.registers[usize::from(register::SENDER)] = Raw::of(message.sender);
        self.holds(test)
    }

    pub(super) fn consume(&mut self, by: NodeIndex, position: Option<usize>) {
        if let Some(nth) = position {
            let message = self.agent.remove_event(nth);
            let mut arrivals = self.agent.arrivals().iter_mut();
            if let Some(arrival) = arrivals.find(|it| it.message == message && !it.is_taken) {
                (arrival.seen_by, arrival.is_taken) = (Some(by), true);
            }
        }
    }
}
