//! Claims, which ask for a slot and learn the answer at the commit.

use super::Run;
use crate::asset::Scope;
use crate::program::{Claimed, CodeIndex, Node, NodeIndex, word};
use crate::raw::{Raw, Scalar};
use crate::status::{AbortReason, Status};
use crate::value::Entity;
use crate::world::{BoardId, BoardKey, Command};

impl Run<'_> {
    pub(super) fn enter_claim(
        &mut self,
        index: NodeIndex,
        of: Claimed,
        slots: Option<CodeIndex>,
    ) -> Status {
        let (slot, usual_slots) = match of {
            Claimed::Key(key) => {
                let on_team = self.program.schema.keys[key as usize].scope == Scope::Team;
                let board = if on_team { BoardId::Team(self.agent.team) } else { BoardId::World };
                (BoardKey { board, key }, i32::MAX)
            }
            Claimed::Value(value, scalar, name) => {
                (BoardKey::claimed(scalar, self.eval(value), name), 1)
            }
        };
        let slots = if self.is_gone(slot) { 0 } else { self.int_or(slots, usual_slots).max(0) };
        let ticket = self.agent.next_handle();
        self.defer(Command::Claim { slot, slots: slots as u32, ticket });
        self.set_word(self.brain.node(index), word::COUNT, ticket);
        self.continue_next_tick(index)
    }

    fn is_gone(&self, slot: BoardKey) -> bool {
        let BoardId::Claimed(Scalar::Entity, entity) = slot.board else { return false };
        match entity.get() {
            Entity::None => true,
            Entity::Agent(agent) => !self.shared.is_alive(agent),
            Entity::Object(_) => false,
        }
    }

    pub(super) fn claims_on(&mut self, value: CodeIndex, scalar: Scalar, name: CodeIndex) -> Raw {
        self.must_poll = true;
        let slot = BoardKey::claimed(scalar, self.eval(value), self.eval(name).to_long() as u32);
        Raw::word(self.shared.claims.held_by_others(slot, self.agent.id))
    }

    pub(super) fn resume_claim(&mut self, index: NodeIndex) -> Status {
        let mine = self.word(self.brain.node(index), word::COUNT);
        if self.shared.claims.contains_key(&(self.agent.id, mine)) {
            self.resume_child(index)
        } else if self
            .agent
            .outbox()
            .iter()
            .any(|command| matches!(*command, Command::Claim { ticket, .. } if ticket == mine))
        {
            Status::Running
        } else {
            self.abort_children(index, AbortReason::ClaimLost);
            Status::Failure
        }
    }

    pub(super) fn release(&mut self, claim: &Node) {
        self.defer(Command::Release { ticket: self.word(claim, word::COUNT) });
    }
}
