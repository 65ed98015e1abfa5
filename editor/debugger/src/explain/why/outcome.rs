//! How something last ended, traced down to the node that decided it.

use wiles_project::node::{Needs, about};
use wiles_runtime::tooling::{Arity, ItemStatus, Node, NodeKind};

use super::{DEEPEST, Explainer, ItemRef, Reason};
use crate::explain::words::{self, code, moment};

impl<'a> Explainer<'a> {
    /// "Failed at 3.2 s: …". `None` while it runs, and before it has.
    pub(super) fn last_outcome(&self, spot: ItemRef<'a>) -> Option<Reason> {
        let seen = self.seen(spot);
        let (word, cause) = match seen.status {
            ItemStatus::Idle | ItemStatus::Running => return None,
            ItemStatus::Success => ("Succeeded", Some(self.result(spot))),
            ItemStatus::Failure => {
                ("Failed", Some(self.result(spot).led_by(self.last_of_several(spot))))
            }
            ItemStatus::Aborted => ("Aborted", self.interruption(spot)),
        };
        // A condition is checked in every tick, and its time would never stand still.
        let tick_secs = self.live.timeline().map_or(0.0, |timeline| timeline.secs(1));
        let is_recurring = |secs: &f64| {
            self.view.now_secs - secs < 1.5 * tick_secs && seen.started_secs == seen.ended_secs
        };
        let ended_secs = seen.ended_secs.filter(|secs| !is_recurring(secs));
        let when =
            ended_secs.map_or("on this tick".to_owned(), |secs| format!("at {}", moment(secs)));
        let lead = format!("{word} {when}{}", if cause.is_some() { ": " } else { "" });
        Some(cause.unwrap_or_default().led_by(lead).at(ended_secs).sentence(seen.status))
    }

    /// What leads the reason for a failure, where that is only the last of several.
    fn last_of_several(&self, spot: ItemRef<'a>) -> &'static str {
        let kind = self.node(spot).filter(|_| !self.is_forced(spot)).map(|node| &node.kind);
        match kind.filter(|kind| about(kind).needs == Some(Needs::Any)).map(NodeKind::arity) {
            Some(Arity::Many) => "every choice failed, the last because ",
            Some(_) => "every attempt failed, the last because ",
            None => "",
        }
    }

    /// Why `spot` last succeeded or failed.
    pub(super) fn result(&self, spot: ItemRef<'a>) -> Reason {
        let chain = std::iter::successors(Some(spot), |&spot| self.decider(spot));
        let chain: Vec<_> = chain.take(DEEPEST).collect();
        let (status, last) = (self.seen(spot).status, chain[chain.len() - 1]);
        let cause = self.leaf_result(last);
        // An Invert, say.
        let turner = chain.iter().rfind(|&&it| self.seen(it).status == status);
        match turner.filter(|&&turner| turner != last) {
            Some(&turner) => {
                let noun = if status == ItemStatus::Success { "success" } else { "failure" };
                cause.followed_by(format!(", and {} made that a {noun}", self.name(turner)))
            }
            None => cause,
        }
    }

    fn leaf_result(&self, spot: ItemRef<'a>) -> Reason {
        let succeeded = self.seen(spot).status == ItemStatus::Success;
        let verb = if succeeded { "succeeded" } else { "failed" };
        let own = match self.node(spot) {
            _ if self.is_forced(spot) => Some(self.claim(spot, format!("was forced, and {verb}"))),
            Some(node) => self.own_result(spot, node, succeeded),
            None => Some(Reason::new(format!("the behaviour of {} {verb}", self.name(spot)))),
        };
        own.unwrap_or_else(|| self.claim(spot, verb))
    }

    fn is_forced(&self, spot: ItemRef) -> bool {
        self.item_evidence(spot).forced.is_some()
    }

    /// The child, or the root of the called tree, whose result became that of `spot`.
    fn decider(&self, spot: ItemRef<'a>) -> Option<ItemRef<'a>> {
        let seen = self.seen(spot);
        let needs_all = seen.status == ItemStatus::Success
            && self.node(spot).is_some_and(|node| about(&node.kind).needs == Some(Needs::All));
        let called = self.callee(spot).and_then(|call| Some((call, self.tree(call)?.0)));
        let root = called.map(|(call, tree)| ItemRef { call, id: &tree.root });
        let mut below = root.into_iter().chain(self.children(spot)).filter(|&child| {
            let ending = self.seen(child);
            matches!(ending.status, ItemStatus::Success | ItemStatus::Failure)
                && ending.ended_secs == seen.ended_secs
        });
        let alike = below.clone().rfind(|&child| self.seen(child).status == seen.status);
        alike.or(below.next_back()).filter(|_| !needs_all && !self.is_forced(spot))
    }

    fn own_result(&self, spot: ItemRef<'a>, node: &Node, succeeded: bool) -> Option<Reason> {
        use NodeKind::*;
        let says = |predicate: &str| Some(self.claim(spot, predicate));
        let timer = self.seen(spot).timer;
        match (&node.kind, succeeded) {
            (Condition { .. } | Monitor { .. }, _) => self.condition(spot),
            (WaitFor { event, .. }, _) if event.is_empty() => self.condition(spot),
            (WaitFor { event, .. }, true) => says(&format!("received {}", code(event))),
            (WaitFor { event, .. }, false) => says(&format!("found no {} to take", code(event))),
            (Cooldown { .. }, false) if timer.is_some() => {
                says(&format!("is cooling down, {}", words::time_left(timer?)))
            }
            (Claim { key, on, .. }, false) => {
                let claimed = if on.is_empty() { key } else { on };
                says(&format!("got no slot of {}", code(claimed.as_str())))
            }
            (Set { key, .. } | Lock { key, .. }, false) => {
                says(&format!("could not write {}", code(key.as_str())))
            }
            (Action { .. } | GameDecorator { .. }, _) => {
                let (name, verb) = (self.name(spot), if succeeded { "done" } else { "failed" });
                let text = format!("the game reported {name} as {verb}");
                Some(Reason::new(text).source(self.part(spot)))
            }
            (kind, true) => says(about(kind).success?),
            (kind, false) => says(about(kind).failure?),
        }
    }
}
