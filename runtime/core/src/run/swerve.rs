//! The two commonest changes of mind, made without coming down from the root: a gate turns, or a
//! scorecard prefers another option. Each gives `None`, having done nothing, if the case is any harder.

use super::dither::count_interruption;
use super::glide::{Glide, action};
use crate::host::{AbortReason, Host, Status};
use crate::program::{Brain, Jump, NodeIndex, Op, Quick, Scorecard, Shortcut, word};
use crate::raw::store_long;

impl<'a, H: Host> Glide<'a, H> {
    /// The tick of a stirred agent, if only gates stand above its running leaf.
    pub fn recheck_gates(mut self) -> Option<Status> {
        let (brain, leaf) = (self.shared.brain(self.agent.brain), self.agent.resume_at);
        let (mut gate, mut listening, mut turned) = (self.running_leaf()?.last_gate?, 0, None);
        while let Shortcut {
            kind: Quick::Gate { word, comparison, limit, .. },
            last_gate: Some(earlier),
            ..
        } = self.shortcuts[gate as usize]
        {
            listening |= u64::from(word.change_bit);
            let held = leaf < brain.node(gate).end;
            if comparison.holds(self.agent.words[word.at as usize], limit) != held {
                turned = Some(gate);
            }
            gate = earlier;
        }
        let jump = match turned {
            Some(gate) => Some(self.give_way_to(brain, gate)?),
            None => None,
        };
        self.agent.forget_checks();
        (self.agent.news, self.agent.listening) = (0, listening);
        Some(match jump {
            Some(jump) => self.follow(&jump),
            None => self.resume(),
        })
    }

    /// Aborts what a gate that has turned puts an end to, and tells where the tick goes.
    fn give_way_to(&mut self, brain: &Brain, gate: NodeIndex) -> Option<Jump> {
        let Quick::Gate { refused, displaces, .. } = self.shortcuts[gate as usize].kind else {
            return None;
        };
        let node = brain.node(gate);
        if self.agent.resume_at < node.end {
            self.interrupt(gate + 1, AbortReason::MonitorFailed);
            return Some(refused);
        }
        displaces.then(|| {
            let cursor_at = brain.node(node.parent).memory + word::CURSOR;
            self.interrupt(self.agent.words[cursor_at as usize], AbortReason::Preempted);
            Jump::Enter { node: gate, cursor_at }
        })
    }

    /// The tick of a calm agent whose option is beaten by the one of ordinal `best`.
    #[inline(never)]
    pub fn switch_option(mut self, card: &Scorecard, best: usize) -> Option<Status> {
        let brain = self.shared.brain(self.agent.brain);
        let (loser, winner) = (self.agent.scoring, card.options[best].node);
        let (old, new) = (brain.node(loser), brain.node(winner));
        let Op::Choice(choice) = &new.op else { return None };
        let is_simple = card.options[old.ordinal as usize].yields_freely
            && self.running_leaf()?.plain_from == loser + 1
            && self.agent.resume_at < old.end
            && new.end > winner + 1
            && self.agent.words[(choice.rest_at + word::REST_CAUSE) as usize] == word::RESTED;
        if !is_simple {
            return None;
        }
        self.interrupt(loser, AbortReason::OptionSwitched);
        let words = &mut self.agent.words;
        words[(brain.node(new.parent).memory + word::CURSOR) as usize] = winner;
        words[choice.rest_at as usize..][..word::REST_WORDS as usize].fill(0);
        store_long(words, new.memory + word::SINCE, self.shared.now);
        (self.agent.scoring, self.agent.news) = (winner, 0);
        Some(self.follow(&Jump::Enter { node: winner + 1, cursor_at: new.memory + word::CURSOR }))
    }

    /// The action or wait that ticks go straight to, if they do.
    fn running_leaf(&self) -> Option<&'a Shortcut> {
        let shortcut = self.shortcuts.get(self.agent.resume_at as usize)?;
        matches!(shortcut.kind, Quick::Act { .. } | Quick::Wait { .. }).then_some(shortcut)
    }

    /// Aborts the node at `index`, which comes to aborting the running leaf.
    fn interrupt(&mut self, index: NodeIndex, reason: AbortReason) {
        let Self { agent, shared, shortcuts, host, dt_nanos } = self;
        let Shortcut { kind, memory, .. } = &shortcuts[agent.resume_at as usize];
        if let Quick::Act { site, signature, .. } = kind {
            host.abort(&mut action(agent, shared, signature, *site, *memory, *dt_nanos), reason);
        }
        count_interruption(agent, shared, *dt_nanos, index);
    }
}
