//! Finding out whether an earlier child of a reactive node would be held off, without its doing anything.

use super::Run;
use crate::host::{Action, Host, Query};
use crate::program::{Node, NodeIndex};
use crate::status::Status;
use crate::value::Value;
use crate::world::{Agent, Inbox};

impl Run<'_> {
    /// Whether `challenger` would displace `incumbent`, which would hold that off. If so, the abort
    /// has been asked for, and the events that the challenger would take are kept for it.
    #[inline(never)]
    pub(super) fn is_held_off(
        &mut self,
        node: &Node,
        challenger: NodeIndex,
        incumbent: NodeIndex,
    ) -> bool {
        if !self.would_defer(incumbent) {
            return false;
        }
        let watch = self.agent.extra().watch.take();
        let is_held_off = self.dry_run(node, challenger, incumbent);
        self.agent.extra().watch = watch;
        // A watcher is shown the conditions by which it asks, and none of its writes.
        let watch = self.agent.watch().filter(|_| is_held_off);
        if let Some(before) = watch.map(|watch| (watch.journal.clone(), watch.senders.clone())) {
            // A game may answer otherwise the second time, which must not change the inbox.
            let inbox = (self.agent.inbox().to_vec(), self.agent.unseen_events);
            let arrivals = self.agent.arrivals().to_vec();
            self.quietly(|run| run.dry_run(node, challenger, incumbent));
            self.agent.arrivals().copy_from_slice(&arrivals);
            self.agent.extra().inbox.clone_from(&inbox.0);
            self.agent.unseen_events = inbox.1;
            if let Some(watch) = self.agent.watch_mut() {
                (watch.journal, watch.senders) = before;
            }
        }
        is_held_off && self.defers(incumbent)
    }

    /// Tries the challenger on a copy of the agent. True if it was held off.
    fn dry_run(&mut self, node: &Node, challenger: NodeIndex, incumbent: NodeIndex) -> bool {
        let (inbox, commands) = (Inbox::of(self.agent), self.agent.outbox().len());
        let mut words = std::mem::take(&mut self.agent.extra().spare_words);
        words.copy_from_slice(&self.agent.words);
        let mut copy = Agent { words, extra: self.agent.extra.take(), ..*self.agent };
        let mut host = QuestionsOnly(self.host);
        let mut run = Run::new(&mut copy, self.shared, &mut host, self.dt_nanos);
        (run.muted, run.fuel) = (true, self.fuel);
        let is_held_off = run.try_child(node, challenger, incumbent).is_none();

        self.agent.extra = copy.extra;
        self.agent.extra().spare_words = copy.words;
        self.agent.extra().outbox.truncate(commands);
        if is_held_off {
            self.agent.unseen_events = copy.unseen_events;
            self.agent.mark_dirty();
        } else {
            inbox.put_back(self.agent, None);
        }
        is_held_off
    }
}

/// Passes questions on to the game. An instant action is taken to succeed, a decorator to change
/// nothing, and no other is reached.
struct QuestionsOnly<'h>(&'h mut dyn Host);

impl Host for QuestionsOnly<'_> {
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        action.pass_through().unwrap_or(Status::Success)
    }

    fn condition(&mut self, query: &Query<'_>) -> bool {
        self.0.condition(query)
    }

    fn function(&mut self, query: &Query<'_>) -> Value {
        self.0.function(query)
    }

    fn property(&mut self, query: &Query<'_>) -> Value {
        self.0.property(query)
    }

    fn exists(&mut self, object: u64) -> bool {
        self.0.exists(object)
    }

    fn is_scripted(&self) -> bool {
        true
    }

    fn ask_for_watcher(&mut self, begins: bool) {
        self.0.ask_for_watcher(begins);
    }

    fn unknowns(&self) -> u32 {
        self.0.unknowns()
    }
}
