//! Questions about a watched agent's past, and ways to steer it while debugging.

use std::collections::HashMap;

use crate::asset::{Id, Scope};
use crate::brains::Brains;
use crate::program::Op;
use crate::status::Status;
use crate::value::AgentId;
use crate::view::{ItemEvidence, KeyHistory, Part, Tally};
use crate::world::BoardId;

#[doc(hidden)]
impl Brains {
    /// For an item of the call with this index in [`AgentView::calls`](crate::view::AgentView::calls).
    pub fn item_evidence(&self, id: AgentId, call: usize, item: &Id) -> ItemEvidence {
        let item_evidence = || {
            let agent = self.agent(id)?;
            let (brain, watch) = (self.shared.brain(agent.brain), agent.watch()?);
            let call = brain.calls.get(call)?;
            let key = brain.origin(call.node).key.then(item.guid());
            Some(ItemEvidence {
                evidence: watch.evidence.get(&key).cloned(),
                interruption: brain
                    .node_by_key
                    .get(&key)
                    .and_then(|&node| watch.nodes[node as usize].interruption.clone()),
                won: watch.wins.get(&key).cloned(),
                forced: agent.forced(&call.asset, item),
            })
        };
        item_evidence().unwrap_or_default()
    }

    /// Every item that has any, by its call and its id.
    pub fn all_item_evidence(&self, id: AgentId) -> Vec<(usize, Id, ItemEvidence)> {
        let Some((agent, watch)) = self.agent(id).and_then(|it| Some((it, it.watch()?))) else {
            return Vec::new();
        };
        let brain = self.shared.brain(agent.brain);
        let keyed = watch.evidence.keys().chain(watch.wins.keys());
        let interrupted = (0..).zip(&watch.nodes).filter(|(_, it)| it.interruption.is_some());
        let nodes = keyed.filter_map(|key| brain.node_by_key.get(key).copied());
        let nodes = nodes.chain(interrupted.map(|(node, _)| node)).map(|node| brain.origin(node));
        let mut items: Vec<_> = nodes.map(|origin| (origin.call as usize, &origin.item)).collect();
        for (index, call) in brain.calls.iter().enumerate() {
            let forced = self.forced(id).iter().filter(|(part, _)| part.asset == call.asset);
            items.extend(forced.map(|(part, _)| (index, &part.item)));
        }
        for (node, origin) in brain.nodes.iter().zip(&brain.origins) {
            if let Op::Machine(machine) = &node.op {
                items.extend(machine.rows.iter().map(|row| (origin.call as usize, &row.id)));
            }
        }
        items.sort_unstable_by_key(|&(call, item)| (call, item.as_str()));
        items.dedup();
        let with_evidence =
            |(call, item): (usize, &Id)| (call, item.clone(), self.item_evidence(id, call, item));
        items.into_iter().map(with_evidence).filter(|it| it.2 != ItemEvidence::default()).collect()
    }

    /// For a key as a [`KeyView`](crate::view::KeyView) names it.
    pub fn key_history(&self, id: AgentId, call: Option<usize>, name: &str) -> Option<&KeyHistory> {
        let (agent, key) =
            (self.agent(id)?, self.visible_key(id.into(), call.unwrap_or(usize::MAX), name)?);
        let journal = match key.scope {
            Scope::Agent => &agent.watch()?.journal,
            Scope::Team => self.shared.journals.as_ref()?.get(&BoardId::Team(agent.team))?,
            Scope::World => self.shared.journals.as_ref()?.get(&BoardId::World)?,
        };
        journal.history(key.slot)
    }

    /// Adds every part of a watched agent's brain to `totals`, those that never ran too.
    pub fn add_tallies(&self, id: AgentId, totals: &mut HashMap<Part, Tally>) {
        let Some((agent, watch)) = self.agent(id).and_then(|agent| Some((agent, agent.watch()?)))
        else {
            return;
        };
        let brain = self.shared.brain(agent.brain);
        let mut add = |part: Part, tally: Tally| {
            let total = totals.entry(part).or_default();
            *total = Tally { runs: total.runs + tally.runs, work: total.work + tally.work };
        };
        for (index, record) in (0..).zip(&watch.nodes) {
            // A behaviour's work is its option's or its state's.
            let is_own = !brain.origin(index).item.is_empty();
            brain.part(index).into_iter().for_each(|part| {
                add(
                    part,
                    Tally { runs: if is_own { record.tally.runs } else { 0 }, ..record.tally },
                )
            });
            let Op::Machine(machine) = &brain.node(index).op else { continue };
            for (nth, row) in (0..).zip(&machine.rows) {
                let asset = brain.calls[brain.origin(index).call as usize].asset.clone();
                add(
                    Part { asset, item: row.id.clone() },
                    watch.rows.get(&(index, nth)).map(|row| row.tally).unwrap_or_default(),
                );
            }
        }
    }

    /// Makes a tree's node give this result at once, in every call, until `None` lifts it. A Monitor
    /// that is forced to succeed runs its child whatever its condition.
    pub fn force(&mut self, id: AgentId, asset: &Id, item: &Id, result: Option<Status>) {
        let Some(agent) = self.agents.get_mut(id.index()).filter(|agent| agent.is(id)) else {
            return;
        };
        let part = Part { asset: asset.clone(), item: item.clone() };
        agent.extra().forced.retain(|(other, _)| *other != part);
        agent.extra().forced.extend(
            result.filter(|&result| result != Status::Running).map(|result| (part, result)),
        );
        agent.refresh_debugged(&self.shared);
        self.restart_tapes();
    }

    pub fn forced(&self, id: AgentId) -> &[(Part, Status)] {
        self.agent(id).and_then(|agent| agent.extra.as_ref()).map_or(&[], |extra| &extra.forced)
    }
}
