//! Compiles tree nodes. Each is opened, then its children are compiled, then it is closed.

use std::sync::Arc;

use super::call::Caller;
use super::report::Spot;
use super::typed::{Typed, signature_of};
use super::{Compiler, Env};
use crate::asset::{Args, Arity, AssetKind, Guid, Id, NodeKind, Tree, asset_name};
use crate::host::Status::Failure;
use crate::program::{Node, NodeIndex, Op, Origin, word};
use crate::{limits, stable};

/// Stands for an id, to key the behaviour of an option or a state.
const BEHAVIOUR: Guid = Guid(2);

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
pub struct Subject<'a> {
    pub index: NodeIndex,
    pub spot: Spot<'a>,
    pub id: &'a Id,
    pub tree: Option<&'a Tree>,
    pub children: &'a [usize],
}

/// An operation, its signature, and the end of the memory that it and its children use.
pub type Built = (Op, u64, u32);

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
            Arity::None => match kind.call() {
                Some((asset, args)) => {
                    self.call_asset(env, called_by(kind), "asset", asset, args, subject)
                }
                None => self.leaf(env, kind, subject),
            },
        };
        self.close(subject.index, op, signature);
        end
    }

    pub fn memory_of(&self, subject: Subject<'a>) -> u32 {
        self.draft.brain.node(subject.index).memory
    }

    /// Children that can run at the same time get memory of their own; the others share it.
    pub fn children(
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

    pub fn call_asset(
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

fn called_by(caller: &NodeKind) -> AssetKind {
    match caller {
        NodeKind::Utility { .. } => AssetKind::Utility,
        NodeKind::StateMachine { .. } => AssetKind::Fsm,
        _ => AssetKind::Tree,
    }
}

pub fn code(typed: Option<Typed>) -> Option<u32> {
    typed.map(|typed| typed.code)
}
