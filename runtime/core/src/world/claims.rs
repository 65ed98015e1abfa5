//! The slots that agents hold.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use super::{BoardId, BoardKey};
use crate::raw::{Raw, Scalar};
use crate::value::AgentId;

/// By the holder and its ticket.
#[derive(Clone, Default)]
pub struct Claims {
    held: BTreeMap<(AgentId, u32), BoardKey>,
    /// How many claims each agent has on each value. A key lists its holders itself.
    holders: HashMap<BoardKey, BTreeMap<AgentId, u32>>,
}

impl BoardKey {
    pub fn claimed(scalar: Scalar, value: Raw, name: u32) -> Self {
        // A point is the same whatever the signs of its zeros.
        let unsigned =
            || Raw::of(value.get::<[f32; 3]>().map(|it| if it == 0.0 { 0.0 } else { it }));
        let value = if scalar.is_vector() { unsigned() } else { value };
        Self { board: BoardId::Claimed(scalar, value), key: name }
    }

    pub fn is_on_value(self) -> bool {
        matches!(self.board, BoardId::Claimed(..))
    }
}

impl Claims {
    pub fn insert(&mut self, claim: (AgentId, u32), slot: BoardKey) {
        self.remove(&claim);
        self.held.insert(claim, slot);
        if slot.is_on_value() {
            *self.holders.entry(slot).or_default().entry(claim.0).or_default() += 1;
        }
    }

    pub fn remove(&mut self, claim: &(AgentId, u32)) -> Option<BoardKey> {
        let slot = self.held.remove(claim)?;
        if let Some(holders) = self.holders.get_mut(&slot) {
            let left = holders.remove(&claim.0).filter(|&count| count > 1);
            holders.extend(left.map(|count| (claim.0, count - 1)));
            if holders.is_empty() {
                self.holders.remove(&slot);
            }
        }
        Some(slot)
    }

    /// How many agents besides this one hold a claim on a value.
    pub fn held_by_others(&self, slot: BoardKey, agent: AgentId) -> u32 {
        let others = |all: &BTreeMap<_, _>| all.len() - usize::from(all.contains_key(&agent));
        self.holders.get(&slot).map_or(0, others) as u32
    }
}

impl Deref for Claims {
    type Target = BTreeMap<(AgentId, u32), BoardKey>;

    fn deref(&self) -> &Self::Target {
        &self.held
    }
}

impl FromIterator<((AgentId, u32), BoardKey)> for Claims {
    fn from_iter<I: IntoIterator<Item = ((AgentId, u32), BoardKey)>>(all: I) -> Self {
        let mut claims = Self::default();
        all.into_iter().for_each(|(claim, slot)| claims.insert(claim, slot));
        claims
    }
}
