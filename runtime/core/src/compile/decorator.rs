//! Compiles the nodes that have one child.

use super::node::{Built, Opening, Seat, Subject, code};
use super::typed::{Typed, signature_of};
use super::{Compiler, Env};
use crate::asset::{Args, AssetKind, Expr, Guid, Id, NodeKind};
use crate::host::Status::{Failure, Success};
use crate::program::{NodeIndex, Op, word};
use crate::raw::Scalar;
use crate::{limits, stable};

/// Stands for an id, to key the call of a Monitor's subtree.
const CONDITION: Guid = Guid(3);

impl<'a> Compiler<'a> {
    pub fn decorator(
        &mut self,
        env: &mut Env<'a>,
        kind: &'a NodeKind,
        subject: Subject<'a>,
    ) -> Built {
        let spot = subject.spot;
        let (op, signature, own_words) = match kind {
            NodeKind::Monitor { test, subtree, args } if !subtree.is_empty() => {
                if !test.is_empty() {
                    self.report.error(
                        spot,
                        "test",
                        "a Monitor has a test or a subtree, not both",
                        "Remove one, or nest two Monitors.",
                    );
                }
                return self.monitor_tree(env, subtree, args, subject);
            }
            NodeKind::Monitor { test, .. } => {
                (Op::Monitor(self.condition(env, spot, "test", test).code), 0, 1)
            }
            NodeKind::Invert {} => (Op::Map { success: Failure, failure: Success }, 0, 1),
            NodeKind::ForceSuccess {} => (Op::Map { success: Success, failure: Success }, 0, 1),
            NodeKind::Repeat { times } | NodeKind::Retry { times } => {
                let times = self.optional(env, spot, "times", times, Scalar::Int);
                let again_on =
                    if matches!(kind, NodeKind::Repeat { .. }) { Success } else { Failure };
                (Op::Loop { again_on, times: code(times) }, signature_of([times]), word::LIMIT + 1)
            }
            &NodeKind::Cooldown { ref secs, starts_cooling, on_failure, on_abort, ref name } => {
                let secs = self.secs(env, spot, "secs", secs);
                let rest_at = self.cooldown_rest(subject, name, secs, starts_cooling);
                (Op::Cooldown { secs: secs.code, rest_at, on_failure, on_abort }, 0, 1)
            }
            NodeKind::Timeout { secs } => {
                let secs = self.secs(env, spot, "secs", secs);
                (Op::Timeout { secs: secs.code }, secs.signature, word::SINCE + word::TIMER_WORDS)
            }
            NodeKind::Chance { probability } => {
                let probability =
                    self.required(env, spot, "probability", probability, Scalar::Float);
                if self
                    .value_of(probability)
                    .is_some_and(|chance| !(0.0..=1.0).contains(&chance.get::<f32>()))
                {
                    self.report.warning(
                        spot,
                        "probability",
                        "a probability is from 0 to 1",
                        "Write 30% as 0.3.",
                    );
                }
                (Op::Chance { probability: probability.code }, 0, 1)
            }
            NodeKind::ForEach { list, item } => return self.for_each(env, list, item, subject),
            NodeKind::Scope { on_enter, on_exit } => {
                let mut effects = self.effects_round(env, spot, on_enter, on_exit);
                let end = self.children(env, subject, 1, false);
                effects.displaces &=
                    self.draft.ends_idle.get(subject.index as usize + 1) == Some(&(false, false));
                return (Op::Scope(effects.into()), 0, end);
            }
            NodeKind::Claim { key, slots } => {
                let (op, signature) = self.claim(env, spot, key, slots);
                (op, signature, word::COUNT + 1)
            }
            NodeKind::Uninterruptible { max_secs } => (
                Op::Uninterruptible { max_secs: self.secs(env, spot, "max_secs", max_secs).code },
                0,
                word::FLAG + 1,
            ),
            _ => (Op::Map { success: Failure, failure: Failure }, 0, 1),
        };
        (op, signature, self.children(env, subject, own_words, false))
    }

    fn cooldown_rest(
        &mut self,
        subject: Subject<'a>,
        name: &'a str,
        secs: Typed,
        starts_cooling: bool,
    ) -> u32 {
        let rest = match self.draft.shared_rests.get(name) {
            _ if name.is_empty() => self.add_rest(self.draft.brain.origin(subject.index).key),
            Some(&shared) => shared,
            None => {
                let rest = self.add_rest(Id::new(name).guid());
                *self.draft.shared_rests.entry(name).or_insert(rest)
            }
        };
        let rest = &mut self.draft.brain.rests[rest];
        // A sum, so that the order of the nodes that share it does not matter.
        rest.signature = rest.signature.wrapping_add(secs.signature);
        rest.starts_running |= starts_cooling;
        rest.at
    }

    fn for_each(
        &mut self,
        env: &mut Env<'a>,
        list: &Expr,
        name: &'a str,
        subject: Subject<'a>,
    ) -> Built {
        // Without a list the item has no type, and the children would only report that.
        let Some(list) = self.list(env, subject.spot, list) else {
            return (Op::Fixed(Failure), 0, 0);
        };
        let (item, typed) = self.add_item(
            env,
            self.draft.brain.origin(subject.index).key,
            subject.spot,
            name,
            list.ty.item.into(),
        );
        let mail_before = self.draft.brain.mail_per_tick;
        env.items.push((name, typed));
        let end = self.children(env, subject, word::LIMIT + 1, false);
        env.items.pop();
        let mail = &mut self.draft.brain.mail_per_tick;
        *mail = (*mail - mail_before)
            .saturating_mul(list.ty.capacity.unwrap_or(1) as usize)
            .min(limits::PROGRAM_PARTS)
            + mail_before;
        (
            Op::ForEach { list: list.code, item },
            stable::hash((name, self.type_signature(item.ty))),
            end,
        )
    }

    fn monitor_tree(
        &mut self,
        env: &mut Env<'a>,
        subtree: &Id,
        args: &'a Args,
        subject: Subject<'a>,
    ) -> Built {
        let seat = Seat { parent: subject.index, ordinal: 0, memory: self.memory_of(subject) + 1 };
        let key = self.draft.brain.origin(subject.index).key.then(CONDITION);
        let condition = self.open(seat, Opening::added(key, "Subtree", env.call, subject.spot));
        let (op, signature, end) = self.call_asset(
            env,
            AssetKind::Tree,
            "subtree",
            subtree,
            args,
            Subject { index: condition, ..subject },
        );
        self.close(condition, op, signature);
        let brain = &self.draft.brain;
        let is_pure = |op: &Op| op.is_pure() || matches!(op, Op::Parallel { .. });
        if let Some(impure) =
            (condition..brain.nodes.len() as NodeIndex).find(|&node| !is_pure(&brain.node(node).op))
        {
            let message = format!(
                "a Monitor's subtree must have no side effects, but this one has a node of kind {}",
                brain.origin(impure).kind
            );
            self.report.error(
                subject.spot,
                "subtree",
                message,
                "Use only conditions, and the nodes that combine them.",
            );
        }
        let body = subject.tree.zip(subject.children.first());
        (
            Op::MonitorTree,
            0,
            body.map_or(end, |(tree, &body)| {
                self.tree_node(env, tree, body, Seat { ordinal: 1, memory: end, ..seat })
            }),
        )
    }
}
