//! Keys of the manifest, looked up once.

use std::marker::PhantomData;

use super::{Agent, Shared};
use crate::asset::Scope;
use crate::program::{KeyInfo, Schema, Slot};
use crate::raw::{Data, Raw, load_long, store_long};

/// A key of the manifest, looked up once. It stays valid while the manifest's keys stay the same.
#[derive(Clone, Copy, Debug)]
pub struct Key<T> {
    pub(super) index: u32,
    at: u32,
    /// The layout in which `at` is its place among an agent's words; zero if it is not an agent's key.
    layout: u64,
    /// Of a write that leaves it as it was, and of one that changes it.
    news: (u64, u64),
    holds: PhantomData<T>,
}

/// A [`Key`] that holds a list of `T`.
#[derive(Clone, Copy, Debug)]
pub struct ListKey<T> {
    pub(super) index: u32,
    holds: PhantomData<T>,
}

impl<T: Data> Key<T> {
    pub(super) fn new(key: &KeyInfo, schema: &Schema) -> Self {
        let layout = if key.scope == Scope::Agent { schema.manifest_layout } else { 0 };
        let news = (key.slot.news(false), key.slot.news(true));
        Self { index: key.slot.index, at: key.slot.at, layout, news, holds: PhantomData }
    }

    /// What [`Agent::write`] does, with no lookup. False if the write must go that longer way.
    #[inline(always)]
    pub(super) fn write_directly(self, agent: &mut Agent, permit: Permit, value: T) -> bool {
        let place = self.at as usize..self.at as usize + (Slot::HEADER_WORDS + T::WIDTH) as usize;
        let Some(words) = agent.words.get_mut(place) else { return false };
        if self.layout != permit.layout || permit.stamp <= load_long(words, Slot::LOCK) {
            return false;
        }
        let (old, new) = (Raw::load(words, Slot::HEADER_WORDS, T::WIDTH), Raw::of(value));
        store_long(words, 0, permit.stamp);
        new.store(words, Slot::HEADER_WORDS, T::WIDTH);
        agent.news |= if old == new { self.news.0 } else { self.news.1 };
        true
    }
}

/// What the direct writes to one agent in one frame have in common.
#[derive(Clone, Copy)]
pub struct Permit {
    layout: u64,
    /// The time plus one, as boards hold it. Zero makes every key look locked, so that none is written directly.
    stamp: u64,
}

impl Permit {
    #[inline(always)]
    pub fn of(agent: &Agent, shared: &Shared) -> Self {
        let stamp = if agent.debugged { 0 } else { shared.now.wrapping_add(1) };
        Self { layout: shared.manifest_layout, stamp }
    }
}

impl<T> ListKey<T> {
    pub(super) fn new(key: &KeyInfo) -> Self {
        Self { index: key.slot.index, holds: PhantomData }
    }
}

impl Shared {
    /// Where the key is, if it holds a `T` or a list of them.
    #[inline]
    pub(super) fn typed<T: Data>(&self, index: u32, is_list: bool) -> Option<(Scope, Slot)> {
        let key = self.schema().keys.get(index as usize)?;
        (T::fits(key.slot.ty.item) && key.slot.ty.is_list() == is_list)
            .then_some((key.scope, key.slot))
    }
}
