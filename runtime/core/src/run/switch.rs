//! A call that is chosen at run time.

use super::Run;
use crate::program::{NodeIndex, Switch};
use crate::status::{AbortReason, Status};

impl Run<'_> {
    /// The child that the value asks for, and whether that must be polled.
    fn choose_case(&mut self, switch: &Switch) -> (Option<NodeIndex>, bool) {
        self.tracked(|run| {
            let on = run.eval(switch.on);
            let case = switch.cases.iter().find(|(value, _)| run.eval(*value) == on);
            case.map(|&(_, child)| child).or(switch.otherwise)
        })
    }

    pub(super) fn enter_switch(&mut self, index: NodeIndex, switch: &Switch) -> Status {
        let (chosen, must_poll) = self.choose_case(switch);
        let status = chosen.map_or(Status::Failure, |child| self.go_on(index, child));
        self.visit_if(must_poll && switch.live, index, status)
    }

    pub(super) fn resume_switch(&mut self, index: NodeIndex, switch: &Switch) -> Status {
        // An edit has taken its case away, or a hold has kept it from starting.
        let Some(running) = self.running_child(self.brain.node(index)) else {
            return self.enter_switch(index, switch);
        };
        if !switch.live {
            return self.resume_child(index);
        }
        let (chosen, must_poll) = self.choose_case(switch);
        let status = if chosen == Some(running) || self.hold.is_closed {
            self.resume_child(index)
        } else if self.defers(running) {
            self.while_held(index, |run| run.resume_child(index))
        } else {
            self.interrupt(running, AbortReason::Preempted, index);
            chosen.map_or(Status::Failure, |child| self.go_on(index, child))
        };
        self.visit_if(must_poll, index, status)
    }
}
