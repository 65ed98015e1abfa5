//! Which running nodes outlast an edit.

use super::stored::Frame;
use crate::asset::Guid;
use crate::program::{Brain, NodeIndex, Op};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept(NodeIndex),
    /// Still there, but what it captured has changed, so it starts again.
    Restarted(NodeIndex),
    /// Deleted, retyped or moved.
    Lost,
    /// An ancestor was not kept.
    Orphaned,
}

/// What a node's fate depends on, besides its ancestors'.
struct Identity<'a> {
    key: Guid,
    depth: u16,
    kind: &'a str,
    signature: u64,
}

/// Of a running stack, parents first.
pub fn fates(frames: &[Frame], new: &Brain) -> Vec<Fate> {
    let identities = frames.iter().map(|frame| Identity {
        key: frame.key,
        depth: frame.depth,
        kind: &frame.kind,
        signature: frame.signature,
    });
    settle(identities, new)
}

/// Of every node of a brain, if it were running.
pub fn fates_of_all(old: &Brain, new: &Brain) -> Vec<Fate> {
    let mut depths: Vec<u16> = Vec::with_capacity(old.nodes.len());
    let identities = old.nodes.iter().zip(&old.origins).map(|(node, origin)| {
        let depth = depths.get(node.parent as usize).map_or(0, |above| above + 1);
        depths.push(depth);
        Identity { key: origin.key, depth, kind: origin.kind, signature: origin.signature }
    });
    settle(identities, new)
}

fn settle<'a>(nodes: impl Iterator<Item = Identity<'a>>, brain: &Brain) -> Vec<Fate> {
    let mut fates: Vec<Fate> = Vec::new();
    let mut ancestors: Vec<Fate> = Vec::new();
    for old in nodes {
        ancestors.truncate(usize::from(old.depth));
        let under = |index: NodeIndex| match ancestors.last() {
            Some(&parent) => index != 0 && parent == Fate::Kept(brain.node(index).parent),
            None => index == 0 && fates.is_empty(),
        };
        let fate = match brain.node_by_key.get(&old.key) {
            _ if ancestors.last().is_some_and(|parent| !matches!(parent, Fate::Kept(_))) => {
                Fate::Orphaned
            }
            Some(&index) if under(index) && brain.origin(index).kind == old.kind => {
                let captures = matches!(
                    brain.node(index).op,
                    Op::Action(_) | Op::Claim { .. } | Op::Choice(_) | Op::ForEach { .. }
                );
                if captures && brain.origin(index).signature != old.signature {
                    Fate::Restarted(index)
                } else {
                    Fate::Kept(index)
                }
            }
            _ => Fate::Lost,
        };
        ancestors.push(fate);
        fates.push(fate);
    }
    fates
}
