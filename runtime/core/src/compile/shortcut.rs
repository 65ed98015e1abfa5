//! Works out a finished brain's shortcuts.

use super::Compiler;
use crate::host::Status::{self, Failure, Success};
use crate::program::{
    Binary, Brain, Code, CodeIndex, Comparison, Jump, NodeIndex, Op, Order, QueryKind, Quick,
    Shortcut, Word, word,
};
use crate::time::to_nanos;

impl Compiler<'_> {
    pub fn shortcuts(&self, brain: &Brain) -> Vec<Shortcut> {
        let mut shortcuts = Vec::with_capacity(brain.nodes.len());
        let mut latest_child = vec![None; brain.nodes.len()];
        for (index, node) in (0..).zip(&brain.nodes) {
            let after = [Success, Failure].map(|status| jump(brain, &shortcuts, index, status));
            let kind = self.quick(brain, index, after[1]).unwrap_or(Quick::Other);
            let (last_gate, plain_from) = match shortcuts.get(node.parent as usize) {
                None => (Some(index), index),
                Some(Shortcut { plain_from, .. }) => {
                    let elder = latest_child[node.parent as usize].replace(index);
                    let is_plain = brain.node(node.parent).op.is_pure();
                    let gate = last_gate(brain, &shortcuts, node.parent, elder);
                    (gate, if is_plain { *plain_from } else { index })
                }
            };
            shortcuts.push(Shortcut { kind, memory: node.memory, after, last_gate, plain_from });
        }
        mark_displacing_gates(&mut shortcuts);
        shortcuts
    }

    fn quick(&self, brain: &Brain, index: NodeIndex, after_failure: Jump) -> Option<Quick> {
        let node = brain.node(index);
        let has_child = node.end > index + 1;
        Some(match node.op {
            Op::Chain { .. } | Op::Reactive { .. } | Op::Map { .. } if has_child => Quick::Open,
            Op::Action(ref call) if call.live_inputs == 0 && call.outputs.is_empty() => {
                Quick::Act {
                    is_bare: call.inputs.is_empty() && !call.instant,
                    site: call.site,
                    signature: self.schema.actions[call.action as usize].clone(),
                }
            }
            Op::Wait { secs, up_to: None } => match self.code[secs as usize] {
                Code::Const(secs) if to_nanos(secs.get()) > 0 => {
                    Quick::Wait { secs: secs.get(), nanos: to_nanos(secs.get()) }
                }
                _ => return None,
            },
            Op::Monitor(test) if has_child => {
                let (word, comparison, limit) = self.comparison(test)?;
                // A refusal is calm, so a reactive node can pass over it as any other would.
                let refused = match brain.node(node.parent).op {
                    Op::Reactive { stop_on: Success, .. } => next_sibling(brain, index),
                    _ => None,
                };
                let refused = refused.unwrap_or(after_failure);
                Quick::Gate { word, comparison, limit, refused, displaces: false }
            }
            Op::Condition(test) => match self.code[test as usize] {
                Code::Query { query, ref args, site }
                    if args.is_empty()
                        && self.schema.queries[query as usize].0 == QueryKind::Condition =>
                {
                    Quick::Ask { query, site }
                }
                _ => {
                    let (word, comparison, limit) = self.comparison(test)?;
                    Quick::Test { word, comparison, limit }
                }
            },
            _ => return None,
        })
    }

    fn comparison(&self, test: CodeIndex) -> Option<(Word, Comparison, u32)> {
        match self.code[test as usize] {
            Code::Threshold(word, comparison, limit) => Some((word, comparison, limit)),
            Code::Word(flag) => Some((flag, Comparison::of(Binary::OrderInts(Order::Greater))?, 0)),
            _ => None,
        }
    }
}

/// `earlier` has the shortcuts of the node's ancestors.
fn jump(brain: &Brain, earlier: &[Shortcut], index: NodeIndex, status: Status) -> Jump {
    let parent = brain.node(index).parent;
    let Some(above) = earlier.get(parent as usize) else { return Jump::End(status) };
    match brain.node(parent).op {
        Op::Chain { stop_on } if status != stop_on => {
            next_sibling(brain, index).unwrap_or(*above.after(status))
        }
        Op::Reactive { stop_on, .. } if status != stop_on => Jump::Climb(index, status),
        Op::Map { success, failure } => {
            *above.after(if status == Success { success } else { failure })
        }
        Op::Chain { .. }
        | Op::Reactive { .. }
        | Op::Monitor(_)
        | Op::Timeout { .. }
        | Op::Chance { .. } => *above.after(status),
        _ => Jump::Climb(index, status),
    }
}

/// For the child of `parent` that comes after `elder`.
fn last_gate(
    brain: &Brain,
    earlier: &[Shortcut],
    parent: NodeIndex,
    elder: Option<NodeIndex>,
) -> Option<NodeIndex> {
    let if_gate = |index: NodeIndex| {
        let Shortcut { kind, last_gate, .. } = &earlier[index as usize];
        (matches!(kind, Quick::Gate { .. }) && last_gate.is_some()).then_some(index)
    };
    match (&brain.node(parent).op, elder) {
        (Op::Chain { .. } | Op::Map { .. }, _) | (Op::Reactive { .. }, None) => {
            earlier[parent as usize].last_gate
        }
        (Op::Reactive { stop_on: Success, late_abort: false, .. }, Some(elder)) => if_gate(elder),
        _ => if_gate(parent),
    }
}

/// A node's first child comes next after it, so going backwards meets each child first.
fn mark_displacing_gates(shortcuts: &mut [Shortcut]) {
    let mut next_lasts = false;
    for shortcut in shortcuts.iter_mut().rev() {
        next_lasts = match &mut shortcut.kind {
            Quick::Act { is_bare, .. } => *is_bare,
            Quick::Wait { .. } => true,
            Quick::Open => next_lasts,
            Quick::Gate { displaces, .. } => {
                *displaces = next_lasts;
                false
            }
            _ => false,
        };
    }
}

fn next_sibling(brain: &Brain, index: NodeIndex) -> Option<Jump> {
    let node = brain.node(index);
    let parent = brain.node(node.parent);
    (node.end < parent.end)
        .then_some(Jump::Enter { node: node.end, cursor_at: parent.memory + word::CURSOR })
}
