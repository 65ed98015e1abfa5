//! State machines.

use super::Run;
use super::witness::Subject;
use crate::asset::Outcome;
use crate::host::{AbortReason, Status};
use crate::inspect::Happening;
use crate::program::{Machine, Node, NodeIndex, Op, State, word};

impl Run<'_> {
    /// Tries the rows once, then ticks whichever state is current.
    pub(super) fn resume_machine(&mut self, index: NodeIndex, machine: &Machine) -> Status {
        if let Some(current) = self.running_child(self.brain.node(index))
            && let Some((nth, letter)) = self.matching_row(machine, current)
            && !self.defers(current)
        {
            let row = &machine.rows[nth as usize];
            self.consume(letter);
            self.interrupt(
                current,
                AbortReason::StateLeft,
                Subject { node: index, row: Some(nth) },
            );
            if self.watched {
                self.agent
                    .note(self.now, Happening::Fired { machine: index, row: nth, from: current });
            }
            self.apply_all(&row.effects);
            return self.go_on(index, row.to);
        }
        self.resume_child(index)
    }

    fn matching_row(
        &mut self,
        machine: &Machine,
        current: NodeIndex,
    ) -> Option<(u32, Option<usize>)> {
        let node = self.brain.node(current);
        let Op::State(state) = &node.op else { return None };
        let held = Status::from_word(self.word(node, word::FLAG));
        state.rows.iter().find_map(|&nth| {
            let row = &machine.rows[nth as usize];
            self.attend(Subject { node: node.parent, row: Some(nth) });
            let result_fits = match row.result {
                None => true,
                Some(Outcome::Finished) => held.is_some(),
                Some(Outcome::Success) => held == Some(Status::Success),
                Some(Outcome::Failure) => held == Some(Status::Failure),
            };
            if !result_fits
                || row
                    .after_secs
                    .is_some_and(|secs| !self.has_lasted(current, self.since(node), secs))
            {
                return None;
            }
            self.find_match(row.event, row.when).map(|letter| (nth, letter))
        })
    }

    pub(super) fn enter_state(&mut self, index: NodeIndex, state: &State) -> Status {
        let node = self.brain.node(index);
        self.set_since_now(node);
        if self.begin(node, &state.effects) {
            self.start_behaviour(index, state)
        } else {
            Status::Running
        }
    }

    pub(super) fn resume_state(&mut self, index: NodeIndex, state: &State) -> Status {
        let node = self.brain.node(index);
        match Status::from_word(self.word(node, word::FLAG)) {
            None if self.running_child(node).is_some() => self.resume_child(index),
            // The state may have been made final by an edit since its behaviour finished.
            Some(held) if !state.loops => self.behaviour_finished(node, state, held),
            _ => self.start_behaviour(index, state),
        }
    }

    /// No behaviour counts as one that succeeds at once.
    fn start_behaviour(&mut self, index: NodeIndex, state: &State) -> Status {
        let node = self.brain.node(index);
        self.set_word(node, word::FLAG, 0);
        if node.end == index + 1 {
            self.behaviour_finished(node, state, Status::Success)
        } else {
            self.go_on(index, index + 1)
        }
    }

    pub(super) fn behaviour_finished(
        &mut self,
        node: &Node,
        state: &State,
        status: Status,
    ) -> Status {
        self.set_word(node, word::CURSOR, word::NO_CHILD);
        self.set_word(node, word::FLAG, status.to_word());
        if state.result.is_some() {
            self.apply_all(&state.effects.on_exit);
        }
        state.result.unwrap_or(Status::Running)
    }
}
