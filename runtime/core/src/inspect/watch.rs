//! What is kept about an agent while someone listens.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::{
    Barred, DropReason, Evidence, Interruption, ItemStatus, Journal, MotiveScore, Part, Scores,
    Tally, Verdict, Writer,
};
use crate::asset::Guid;
use crate::host::{AbortReason, Status};
use crate::program::{Brain, NodeIndex, Op, Slot};
use crate::raw::Raw;
use crate::world::{Agent, Shared};

/// The oldest entries go if nobody takes the trace.
const TRACE_LENGTH: usize = 2048;

#[derive(Clone, Copy)]
pub enum Happening {
    Entered(NodeIndex),
    Finished(NodeIndex, Status),
    Aborted(NodeIndex, AbortReason),
    Chose { set: NodeIndex, chosen: Option<(NodeIndex, Raw)>, verdict: Verdict },
    Fired { machine: NodeIndex, row: u32, from: NodeIndex },
    Dropped(u32, DropReason),
}

#[derive(Clone, Default)]
pub struct Watch {
    /// By node.
    pub marks: Vec<Mark>,
    /// By machine and row.
    pub rows: HashMap<(NodeIndex, u32), RowMark>,
    /// By the key of the node or row.
    pub evidence: HashMap<Guid, Arc<Evidence>>,
    /// The scoring by which each option last started.
    pub wins: HashMap<Guid, Arc<Scores>>,
    /// Of the aborts under way.
    pub blame: Option<Arc<Interruption>>,
    pub journal: Journal,
    /// What made each piece of mail, by its place in the outbox.
    pub senders: Vec<(usize, Arc<Part>)>,
    pub sheets: HashMap<NodeIndex, Sheet>,
    pub trace: VecDeque<(u64, Happening)>,
}

#[derive(Clone, Copy, Default)]
pub struct RowMark {
    pub fired: Option<u64>,
    pub tally: Tally,
}

#[derive(Clone, Default)]
pub struct Mark {
    pub tally: Tally,
    pub interruption: Option<Arc<Interruption>>,
    pub status: ItemStatus,
    pub started: Option<u64>,
    pub ended: Option<u64>,
}

/// A set's latest scoring.
#[derive(Clone, Default)]
pub struct Sheet {
    pub candidates: Vec<Scored>,
    /// Of all the candidates, one after another.
    pub motives: Vec<MotiveScore>,
    pub chosen: Option<(NodeIndex, Raw)>,
    pub verdict: Option<(u64, Verdict)>,
}

#[derive(Clone)]
pub struct Scored {
    pub option: NodeIndex,
    pub target: Raw,
    pub total: f32,
    pub barred: Option<Barred>,
    pub unmet: Option<Arc<str>>,
}

impl Watch {
    pub fn new(brain: &Brain) -> Self {
        Self { marks: vec![Mark::default(); brain.nodes.len()], ..Default::default() }
    }

    /// The same history, for the nodes and rows that a reload has kept.
    pub fn carried(&self, old: &Brain, new: &Brain) -> Self {
        let mut watch =
            Self { evidence: self.evidence.clone(), wins: self.wins.clone(), ..Self::new(new) };
        let moved = |index: NodeIndex| new.node_by_key.get(&old.origin(index).key).copied();
        for (index, mark) in
            (0..).zip(&self.marks).filter(|(_, mark)| mark.tally != Tally::default())
        {
            moved(index).inspect(|&index| watch.marks[index as usize] = mark.clone());
        }
        let carry_row = |(&(machine, row), &mark): (&(NodeIndex, u32), &RowMark)| {
            let to = moved(machine)?;
            let (Op::Machine(before), Op::Machine(after)) =
                (&old.node(machine).op, &new.node(to).op)
            else {
                return None;
            };
            let row = after.rows.iter().position(|kept| kept.id == before.rows[row as usize].id)?;
            Some(((to, row as u32), mark))
        };
        watch.rows = self.rows.iter().filter_map(carry_row).collect();
        // A paused editor goes on showing the last scores, so long as they still line up with the options.
        let shape = |brain: &Brain, option: NodeIndex| match &brain.node(option).op {
            Op::Choice(choice) => Some((choice.motives.len(), choice.target_type())),
            _ => None,
        };
        let carry_sheet = |(&set, sheet): (&NodeIndex, &Sheet)| {
            let mut sheet = sheet.clone();
            for scored in &mut sheet.candidates {
                scored.option = moved(scored.option)
                    .filter(|&to| shape(new, to) == shape(old, scored.option))?;
            }
            sheet.chosen = sheet.chosen.and_then(|(option, target)| Some((moved(option)?, target)));
            Some((moved(set)?, sheet))
        };
        watch.sheets = self.sheets.iter().filter_map(carry_sheet).collect();
        watch
    }

    pub fn sheet(&mut self, set: NodeIndex) -> &mut Sheet {
        self.sheets.entry(set).or_default()
    }

    pub fn begin_scoring(&mut self, set: NodeIndex) {
        let sheet = self.sheet(set);
        sheet.candidates.clear();
        sheet.motives.clear();
    }

    fn end(&mut self, node: NodeIndex, status: ItemStatus, now: u64) {
        let mark = &mut self.marks[node as usize];
        (mark.status, mark.ended) = (status, Some(now));
    }
}

impl Agent {
    /// Call after a write to one of the agent's keys.
    #[cold]
    pub fn journal(&mut self, shared: &Shared, slot: Slot, by: Writer) {
        if let Some(watch) = self.extra.as_mut().and_then(|extra| extra.watch.as_mut()) {
            watch.journal.note(shared, &self.words, slot, by);
        }
    }

    #[cold]
    pub fn note(&mut self, now: u64, happening: Happening) {
        let Some(watch) = self.watch_mut() else { return };
        match happening {
            Happening::Entered(node) => {
                let mark = &mut watch.marks[node as usize];
                (mark.status, mark.started, mark.ended) = (ItemStatus::Running, Some(now), None);
                mark.tally.runs += 1;
            }
            Happening::Finished(node, Status::Success) => watch.end(node, ItemStatus::Success, now),
            Happening::Finished(node, _) => watch.end(node, ItemStatus::Failure, now),
            Happening::Aborted(node, _) => {
                watch.end(node, ItemStatus::Aborted, now);
                watch.marks[node as usize].interruption.clone_from(&watch.blame);
            }
            Happening::Fired { machine, row, from } => {
                // Leaving by a row is how a state is meant to end.
                watch.end(from, ItemStatus::Success, now);
                let mark = watch.rows.entry((machine, row)).or_default();
                mark.fired = Some(now);
                mark.tally.runs += 1;
            }
            Happening::Chose { set, chosen, verdict } => {
                let sheet = watch.sheet(set);
                (sheet.chosen, sheet.verdict) = (chosen, Some((now, verdict)));
                if !matches!(
                    verdict,
                    Verdict::Started
                        | Verdict::Outscored
                        | Verdict::NoLongerEligible
                        | Verdict::AfterFailure
                ) {
                    return;
                }
            }
            Happening::Dropped(..) => {}
        }
        if watch.trace.len() == TRACE_LENGTH {
            watch.trace.pop_front();
        }
        watch.trace.push_back((now, happening));
    }
}
