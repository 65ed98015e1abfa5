//! Compiles tree nodes. Each is opened, then its children are compiled, then it is closed.

use std::sync::Arc;

use super::call::Caller;
use super::report::Spot;
use super::typed::{Typed, signature_of};
use super::{Compiler, Env};
use crate::asset::{Args, Arity, AssetKind, Expr, Guid, Id, NodeKind, Tree, asset_name};
use crate::host::Status::{Failure, Success};
use crate::program::{Node, NodeIndex, Op, Origin, word};
use crate::raw::Scalar;
use crate::{limits, stable};

/// Stand for ids, to key the nodes that have none.
const BEHAVIOUR: Guid = Guid(2);
const CONDITION: Guid = Guid(3);

/// Where a node goes. Its memory is counted from the start of node memory.
#[derive(Clone, Copy)]
pub struct Seat {
    pub parent: NodeIndex,
    pub ordinal: u32,
    pub memory: u32,
}

pub struct Opening(pub Origin);

impl Opening {
    pub fn added(key: Guid, kind: &'static str, call: u32, spot: Spot<'_>) -> Self {
        Self(Origin {
            key,
            kind,
            signature: 0,
            call,
            item: Id::default(),
            label: None,
            site: spot.site,
        })
    }

    pub fn of(env: &Env<'_>, id: &Id, kind: &'static str, label: &str, spot: Spot<'_>) -> Self {
        let added = Self::added(env.path.then(id.guid()), kind, env.call, spot).0;
        Self(Origin { item: id.clone(), label: (!label.is_empty()).then(|| label.into()), ..added })
    }
}

/// An open node, and what it is compiled from.
#[derive(Clone, Copy)]
struct Subject<'a> {
    index: NodeIndex,
    spot: Spot<'a>,
    id: &'a Id,
    tree: Option<&'a Tree>,
    children: &'a [usize],
}

/// An operation, its signature, and the end of the memory that it and its children use.
type Built = (Op, u64, u32);

impl<'a> Compiler<'a> {
    pub fn open(&mut self, seat: Seat, Opening(origin): Opening) -> NodeIndex {
        let Seat { parent, ordinal, memory } = seat;
        let brain = &mut self.draft.brain;
        brain.nodes.push(Node {
            op: Op::Fixed(Failure),
            memory,
            parent,
            end: 0,
            ordinal,
            polls: true,
            calm: false,
        });
        brain.origins.push(origin);
        self.draft.ends_idle.push((true, true));
        brain.nodes.len() as NodeIndex - 1
    }

    pub fn close(&mut self, index: NodeIndex, op: Op, signature: u64) {
        let brain = &mut self.draft.brain;
        let end = brain.nodes.len() as NodeIndex;
        let node = &mut brain.nodes[index as usize];
        (node.end, node.polls, node.calm, node.op) = (end, op.polls(), op.is_calm(), op);
        brain.origins[index as usize].signature = signature;
        self.draft.ends_idle[index as usize] = self.can_end_idle(index);
    }

    /// Gives the end of the memory that the node and its descendants use.
    pub fn tree_node(&mut self, env: &mut Env<'a>, tree: &'a Tree, nth: usize, seat: Seat) -> u32 {
        let node = &tree.nodes[nth];
        let spot = self.spot(env.file, node.id.as_str());
        let index =
            self.open(seat, Opening::of(env, &node.id, node.kind.name(), &node.caption, spot));
        let children = &self.library.files[env.file].shape.children[nth];
        self.build(
            env,
            &node.kind,
            Subject { index, spot, id: &node.id, tree: Some(tree), children },
        )
    }

    /// The behaviour of the open option or state `holder`.
    pub fn behaviour(
        &mut self,
        env: &mut Env<'a>,
        kind: Option<&'a NodeKind>,
        id: &'a Id,
        spot: Spot<'a>,
        holder: NodeIndex,
        own_words: u32,
    ) -> u32 {
        let seat = Seat {
            parent: holder,
            ordinal: 0,
            memory: self.draft.brain.node(holder).memory + own_words,
        };
        let Some(kind) = kind else { return seat.memory };
        if kind.arity() != Arity::None && !matches!(kind, NodeKind::Placeholder { .. }) {
            self.report.error(
                spot,
                "run",
                format!("a {} cannot be a behaviour, since it needs children", kind.name()),
                "Put it in a tree, and run that with Subtree.",
            );
            return seat.memory;
        }
        let key = self.draft.brain.origin(holder).key.then(BEHAVIOUR);
        let index = self.open(seat, Opening::added(key, kind.name(), env.call, spot));
        self.build(env, kind, Subject { index, spot, id, tree: None, children: &[] })
    }

    fn build(&mut self, env: &mut Env<'a>, kind: &'a NodeKind, subject: Subject<'a>) -> u32 {
        let (op, signature, end) = match kind.arity() {
            _ if self.report.has_given_up() => (Op::Fixed(Failure), 0, 0),
            Arity::Many => self.composite(env, kind, subject),
            Arity::One => self.decorator(env, kind, subject),
            Arity::None => self.leaf(env, kind, subject),
        };
        self.close(subject.index, op, signature);
        end
    }

    fn memory_of(&self, subject: Subject<'a>) -> u32 {
        self.draft.brain.node(subject.index).memory
    }

    /// Children that can run at the same time get memory of their own; the others share it.
    fn children(
        &mut self,
        env: &mut Env<'a>,
        subject: Subject<'a>,
        own_words: u32,
        at_once: bool,
    ) -> u32 {
        let start = self.memory_of(subject) + own_words;
        let Some(tree) = subject.tree else { return start };
        let mut end = start;
        for (ordinal, &child) in (0..).zip(subject.children) {
            let seat =
                Seat { parent: subject.index, ordinal, memory: if at_once { end } else { start } };
            // Past the limit is an error later; stopping here keeps the sums from overflowing.
            end = end.max(self.tree_node(env, tree, child, seat)).min(2 * limits::WORDS);
        }
        end
    }

    /// Moves the children of an open reactive node, whose memory runs up to `end`, onto the same words,
    /// if the running one's can be set aside while an earlier one is tried. Gives how many words that is.
    fn overlay_children(&mut self, parent: NodeIndex, end: u32) -> Option<u32> {
        let nodes = &mut self.draft.brain.nodes;
        let start = nodes[parent as usize].memory + 1;
        let within = |child: usize| (child < nodes.len()).then_some(child);
        let children: Vec<usize> = std::iter::successors(within(parent as usize + 1), |&child| {
            within(nodes[child].end as usize)
        })
        .collect();
        let starts: Vec<u32> =
            children.iter().map(|&child| nodes[child].memory).chain([end]).collect();
        let most = starts.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).max()?;
        if most as usize > limits::SET_ASIDE_WORDS || self.report.has_given_up() {
            return None;
        }
        for (child, from) in children.into_iter().zip(starts) {
            let descendants = child..nodes[child].end as usize;
            nodes[descendants].iter_mut().for_each(|node| node.memory -= from - start);
        }
        Some(most)
    }

    fn composite(&mut self, env: &mut Env<'a>, kind: &'a NodeKind, subject: Subject<'a>) -> Built {
        let (spot, count) = (subject.spot, subject.children.len() as u32);
        let stop_on =
            if matches!(kind, NodeKind::Sequence { .. } | NodeKind::ReactiveSequence { .. }) {
                Failure
            } else {
                Success
            };
        let (op, own_words, at_once) = match *kind {
            NodeKind::Sequence { shuffle: false } | NodeKind::Selector { shuffle: false } => {
                (Op::Chain { stop_on }, 1, false)
            }
            NodeKind::Sequence { .. } | NodeKind::Selector { .. } => {
                if subject.children.len() > limits::CHOICES {
                    self.report.error(
                        spot,
                        "children",
                        format!("a shuffled node has at most {} children", limits::CHOICES),
                        "Group them under several.",
                    );
                }
                let nodes = subject
                    .tree
                    .iter()
                    .flat_map(|tree| subject.children.iter().map(|&child| &tree.nodes[child]));
                let weights = nodes.map(|child| {
                    let spot = Spot { item: child.id.as_str(), ..spot };
                    self.optional(env, spot, "weight", &child.weight, Scalar::Float)
                        .unwrap_or_else(|| self.float_constant(1.0))
                        .code
                });
                (
                    Op::Shuffled { stop_on, weights: weights.collect() },
                    word::CHILDREN + count.div_ceil(32),
                    false,
                )
            }
            NodeKind::ReactiveSequence { late_abort }
            | NodeKind::ReactiveSelector { late_abort } => {
                let end = self.children(env, subject, 1, true);
                let shared_words = self.overlay_children(subject.index, end);
                let end = shared_words.map_or(end, |words| self.memory_of(subject) + 1 + words);
                let shared_words = shared_words.unwrap_or(0);
                return (Op::Reactive { stop_on, late_abort, shared_words }, 0, end);
            }
            NodeKind::Parallel { ref succeed_at, ref fail_at } => {
                let succeed_at = self.optional(env, spot, "succeed_at", succeed_at, Scalar::Int);
                if succeed_at
                    .and_then(|needed| self.value_of(needed))
                    .is_some_and(|needed| needed.get::<i32>() > count as i32)
                {
                    self.report.warning(
                        spot,
                        "succeed_at",
                        format!("it can never succeed, with only {count} children"),
                        "Lower `succeed_at`.",
                    );
                }
                let fail_at = code(self.optional(env, spot, "fail_at", fail_at, Scalar::Int));
                (
                    Op::Parallel { succeed_at: code(succeed_at), fail_at, children: count },
                    word::CHILDREN + count,
                    true,
                )
            }
            NodeKind::Placeholder { ref name, .. } => {
                self.report.warning(
                    spot,
                    "",
                    format!("`{name}` is a placeholder, so it fails"),
                    "Replace it with nodes that can run.",
                );
                (Op::Fixed(Failure), 0, false)
            }
            _ => (Op::Fixed(Failure), 0, false),
        };
        (op, 0, self.children(env, subject, own_words, at_once))
    }

    fn decorator(&mut self, env: &mut Env<'a>, kind: &'a NodeKind, subject: Subject<'a>) -> Built {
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

    fn call_asset(
        &mut self,
        env: &Env<'a>,
        kind: AssetKind,
        field: &str,
        asset: &Id,
        args: &'a Args,
        subject: Subject<'a>,
    ) -> Built {
        let Some(file) = self.library.find(asset, &[kind], subject.spot, field, &mut self.report)
        else {
            return (Op::Fixed(Failure), 0, self.memory_of(subject));
        };
        let file = self.draft.overrides.swaps.get(&file).copied().unwrap_or(file);
        let callee = &self.library.files[file];
        self.label(subject, asset_name(callee.path));
        let end = self.call(
            subject.index,
            file,
            Some(Caller { env, spot: subject.spot, item: subject.id, args }),
            None,
        );
        (Op::CALL, stable::hash(callee.asset.id()), end)
    }

    /// Unless it has a caption.
    fn label(&mut self, subject: Subject<'a>, label: &str) {
        self.draft.brain.origins[subject.index as usize]
            .label
            .get_or_insert_with(|| Arc::from(label));
    }

    fn leaf(&mut self, env: &mut Env<'a>, kind: &'a NodeKind, subject: Subject<'a>) -> Built {
        let spot = subject.spot;
        let (op, signature, own_words) = match kind {
            NodeKind::Subtree { asset, args } => {
                return self.call_asset(env, AssetKind::Tree, "asset", asset, args, subject);
            }
            NodeKind::Utility { asset, args } => {
                return self.call_asset(env, AssetKind::Utility, "asset", asset, args, subject);
            }
            NodeKind::StateMachine { asset, args } => {
                return self.call_asset(env, AssetKind::Fsm, "asset", asset, args, subject);
            }
            NodeKind::Wait { secs, up_to } => {
                let (secs, up_to) = (
                    self.secs(env, spot, "secs", secs),
                    self.optional_secs(env, spot, "up_to", up_to),
                );
                (
                    Op::Wait { secs: secs.code, up_to: code(up_to) },
                    signature_of([Some(secs), up_to]),
                    word::TIMER_WORDS,
                )
            }
            NodeKind::Condition { test } => {
                (Op::Condition(self.condition(env, spot, "test", test).code), 0, 0)
            }
            NodeKind::WaitFor { .. } => (
                self.wait_for(env, spot, kind)
                    .map_or(Op::Fixed(Failure), |wait| Op::WaitFor(wait.into())),
                0,
                0,
            ),
            NodeKind::Action { name, args } => {
                self.label(subject, name);
                self.action(env, spot, name, args)
                    .map_or((Op::Fixed(Failure), 0, 0), |(call, signature, words)| {
                        (Op::Action(call.into()), signature, words)
                    })
            }
            _ => (
                self.effect(env, spot, "kind", kind)
                    .map_or(Op::Fixed(Failure), |effect| Op::Effect(effect.into())),
                0,
                0,
            ),
        };
        (op, signature, self.memory_of(subject) + own_words)
    }
}

pub fn code(typed: Option<Typed>) -> Option<u32> {
    typed.map(|typed| typed.code)
}
