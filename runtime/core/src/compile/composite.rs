//! Compiles the nodes that have many children.

use super::node::{Built, Subject, code};
use super::report::Spot;
use super::{Compiler, Env};
use crate::asset::NodeKind;
use crate::host::Status::{Failure, Success};
use crate::limits;
use crate::program::{NodeIndex, Op, word};
use crate::raw::Scalar;

impl<'a> Compiler<'a> {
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

    pub fn composite(
        &mut self,
        env: &mut Env<'a>,
        kind: &'a NodeKind,
        subject: Subject<'a>,
    ) -> Built {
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
}
