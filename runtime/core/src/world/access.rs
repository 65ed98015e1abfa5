//! The game's reads and writes of keys. Its writes land at once, on any board.

use super::key::Permit;
use super::{BoardId, Brains, Key, KeyGroup, ListKey, board};
use crate::asset::{Scope, SetOp};
use crate::diagnostic::{Diagnostic, Diagnostics, suggest};
use crate::inspect::Writer;
use crate::program::{KeyInfo, Slot};
use crate::raw::{Data, Raw};
use crate::value::{AgentId, Value};

impl Brains {
    /// Looks up a key of the manifest, written as in expressions: `alert`, `team.alert`.
    ///
    /// # Errors
    /// If the manifest has no such key, or it does not hold a `T`.
    pub fn key<T: Data>(&self, name: &str) -> Result<Key<T>, Diagnostics> {
        self.manifest_key::<T>(name, false).map(|key| Key::new(key, self.shared.schema()))
    }

    /// As [`key`](Self::key), for a list.
    ///
    /// # Errors
    /// If the manifest has no such key, or it does not hold a list of `T`.
    pub fn list_key<T: Data>(&self, name: &str) -> Result<ListKey<T>, Diagnostics> {
        self.manifest_key::<T>(name, true).map(ListKey::new)
    }

    /// As [`key`](Self::key), for several that are written together.
    ///
    /// # Errors
    /// If the manifest lacks one of them, or one does not hold a `T`.
    pub fn key_group<T: Data, const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<KeyGroup<T, N>, Diagnostics> {
        let keys = names.iter().map(|name| self.key(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(KeyGroup::new(std::array::from_fn(|nth| keys[nth])))
    }

    /// Reads a key of the agent, its team or the world.
    #[inline]
    pub fn get<T: Data>(&self, agent: AgentId, key: Key<T>) -> T {
        self.shared.typed::<T>(key.index, false).map_or_else(T::default, |(scope, slot)| {
            board::read(self.seen_by(agent, scope), slot).get()
        })
    }

    /// Writes a key of the agent, its team or the world.
    #[inline]
    pub fn set<T: Data>(&mut self, agent: AgentId, key: Key<T>, value: T) {
        let own = self.agents.get_mut(agent.index()).filter(|found| found.is(agent));
        if !own.is_some_and(|own| key.write_directly(own, Permit::of(own, &self.shared), value)) {
            self.look_up_and_set(agent, key.index, value);
        }
    }

    /// As [`set`](Self::set) for each key of a group.
    #[inline]
    pub fn set_group<T: Data, const N: usize>(
        &mut self,
        agent: AgentId,
        group: &KeyGroup<T, N>,
        values: [T; N],
    ) {
        let own = self.agents.get_mut(agent.index()).filter(|found| found.is(agent));
        if !own.is_some_and(|own| group.write_directly(own, Permit::of(own, &self.shared), values))
        {
            group.keys.iter().zip(values).for_each(|(&key, value)| self.set(agent, key, value));
        }
    }

    #[inline(never)]
    fn look_up_and_set<T: Data>(&mut self, agent: AgentId, key: u32, value: T) {
        if let Some((scope, slot)) = self.shared.typed::<T>(key, false)
            && let Some(board) = self.board_of(agent, scope)
        {
            self.write(board, slot, SetOp::Assign, Raw::of(value));
            self.journal(board, slot, || Writer::Game);
        }
    }

    /// The items of a list.
    pub fn get_list<T: Data>(&self, agent: AgentId, key: ListKey<T>) -> impl Iterator<Item = T> {
        let list = self
            .shared
            .typed::<T>(key.index, true)
            .map(|(scope, slot)| slot.ty.items(board::value(self.seen_by(agent, scope), slot)));
        list.into_iter().flatten().map(Raw::get)
    }

    /// Replaces a list. Items past its capacity are left out.
    pub fn set_list<T: Data>(
        &mut self,
        agent: AgentId,
        key: ListKey<T>,
        items: impl IntoIterator<Item = T>,
    ) {
        if let Some((scope, slot)) = self.shared.typed::<T>(key.index, true)
            && let Some(board) = self.board_of(agent, scope)
        {
            self.replace(board, slot, items.into_iter().map(Raw::of));
        }
    }

    /// Reads by name any key that the agent's brain can see. Slower than [`get`](Self::get).
    pub fn value(&self, agent: AgentId, name: &str) -> Option<Value> {
        let key = self.visible_key(agent, 0, name)?;
        Some(
            self.shared.decode(key.slot.ty, board::value(self.seen_by(agent, key.scope), key.slot)),
        )
    }

    /// Writes by name any key that the agent's brain can see. Slower than [`set`](Self::set).
    ///
    /// # Errors
    /// If there is no such key, or the value is not of its type.
    pub fn set_value(
        &mut self,
        agent: AgentId,
        name: &str,
        value: Value,
    ) -> Result<(), Diagnostics> {
        self.set_local(agent, 0, name, value)
    }

    /// As [`set_value`](Self::set_value), for a key as one call of a subtree sees it.
    #[doc(hidden)]
    pub fn set_local(
        &mut self,
        agent: AgentId,
        call: usize,
        name: &str,
        value: Value,
    ) -> Result<(), Diagnostics> {
        let Some(key) = self.visible_key(agent, call, name) else {
            let known = self
                .locals_of(agent, call)
                .chain(&self.shared.schema().keys)
                .map(|key| key.name.as_str());
            return Err(unknown_key(name, known));
        };
        let (scope, slot) = (key.scope, key.slot);
        let Some(items) = self.shared.encode(slot.ty, &value) else {
            let ty = self.shared.schema().declared_type(slot.ty);
            let remedy = format!("Give a value of its type, {ty}.");
            return Err(Diagnostic::error(
                "",
                format!("the key `{name}` cannot hold `{value}`"),
                remedy,
            )
            .into());
        };
        if let Some(board) = self.board_of(agent, scope) {
            self.replace(board, slot, items);
        }
        Ok(())
    }

    fn manifest_key<T: Data>(&self, name: &str, is_list: bool) -> Result<&KeyInfo, Diagnostics> {
        let keys = &self.shared.schema().keys[..self.program().manifest().keys.len()];
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            return Err(unknown_key(name, keys.iter().map(|key| key.name.as_str())));
        };
        self.shared.typed::<T>(key.slot.index, is_list).map(|_| key).ok_or_else(|| {
            let message = format!(
                "the key `{name}` is of type {}",
                self.shared.schema().declared_type(key.slot.ty)
            );
            Diagnostic::error(
                "",
                message,
                format!("Ask for it as that, not as `{}`.", std::any::type_name::<T>()),
            )
            .into()
        })
    }

    fn locals_of(&self, agent: AgentId, call: usize) -> impl Iterator<Item = &KeyInfo> {
        let locals =
            self.agent(agent).into_iter().flat_map(|agent| &self.shared.brain(agent.brain).locals);
        locals.filter(move |local| local.call as usize == call).map(|local| &local.key)
    }

    pub(crate) fn visible_key(&self, agent: AgentId, call: usize, name: &str) -> Option<&KeyInfo> {
        self.locals_of(agent, call)
            .find(|key| key.name == name)
            .or_else(|| self.shared.schema().key(name))
    }

    #[inline]
    pub(crate) fn seen_by(&self, agent: AgentId, scope: Scope) -> &[u32] {
        match (scope, self.agent(agent)) {
            (Scope::World, _) => &self.shared.world,
            (Scope::Agent, Some(agent)) => &agent.words,
            (Scope::Team, Some(agent)) => &self.shared.teams[agent.team as usize].words,
            (_, None) => self.shared.schema().fresh_board(scope),
        }
    }

    #[inline]
    fn board_of(&self, agent: AgentId, scope: Scope) -> Option<BoardId> {
        match scope {
            Scope::Agent => Some(BoardId::Agent(agent)),
            Scope::Team => self.agent(agent).map(|agent| BoardId::Team(agent.team)),
            Scope::World => Some(BoardId::World),
        }
    }

    /// Applies `change`, which tells whether it changed the key, unless the board's agent is gone.
    #[inline]
    pub(crate) fn change(
        &mut self,
        board: BoardId,
        slot: Slot,
        change: impl FnOnce(&mut [u32]) -> bool,
    ) -> bool {
        let shared = &mut self.shared;
        let (words, news) = match board {
            BoardId::World => (&mut shared.world, &mut shared.world_news),
            BoardId::Team(team) => {
                let team = &mut shared.teams[team as usize];
                (&mut team.words, &mut team.news)
            }
            BoardId::Agent(id) => {
                let agent = self.agents.get_mut(id.index()).filter(|agent| agent.is(id));
                return agent.is_some_and(|agent| {
                    let changed = change(&mut agent.words);
                    agent.news |= slot.news(changed);
                    changed
                });
            }
        };
        let changed = change(words);
        news.add(slot.news(changed));
        changed
    }

    #[inline]
    pub(crate) fn write(&mut self, board: BoardId, slot: Slot, op: SetOp, value: Raw) {
        let now = self.shared.now;
        self.change(board, slot, |words| board::write(words, slot, op, value, now));
    }

    fn replace(&mut self, board: BoardId, slot: Slot, items: impl IntoIterator<Item = Raw>) {
        let now = self.shared.now;
        self.change(board, slot, |words| {
            let open = board::touch(words, slot, now);
            if open {
                slot.ty.fill(&mut words[slot.value_at() as usize..], items);
            }
            open
        });
        self.journal(board, slot, || Writer::Game);
    }

    /// Call after a write.
    #[inline]
    pub(crate) fn journal(&mut self, board: BoardId, slot: Slot, by: impl FnOnce() -> Writer) {
        if self.shared.journals.is_some() {
            self.note_write(board, slot, by());
        }
    }

    #[cold]
    fn note_write(&mut self, board: BoardId, slot: Slot, by: Writer) {
        let mut journals = self.shared.journals.take().unwrap_or_default();
        let shared = &self.shared;
        match board {
            BoardId::World => {
                journals.entry(board).or_default().note(shared, &shared.world, slot, by)
            }
            BoardId::Team(team) => journals.entry(board).or_default().note(
                shared,
                &shared.teams[team as usize].words,
                slot,
                by,
            ),
            BoardId::Agent(id) => self
                .agents
                .get_mut(id.index())
                .filter(|agent| agent.is(id))
                .into_iter()
                .for_each(|agent| agent.journal(shared, slot, by.clone())),
        }
        self.shared.journals = Some(journals);
    }
}

fn unknown_key<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Diagnostics {
    Diagnostic::error(
        "",
        format!("there is no key named `{name}`"),
        suggest(name, known, "Declare it first."),
    )
    .into()
}
