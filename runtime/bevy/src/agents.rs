//! Which entity is which agent.

use std::collections::{BTreeMap, HashMap, VecDeque};

use bevy_ecs::prelude::*;
use wiles_runtime::{AgentId, Brains, Diagnostic, Entity as Reference, Value};

/// More would come only from names that the game makes up as it runs.
const MOST_PROBLEMS: usize = 200;

/// The agents of the world, and what is wrong with them.
#[derive(Resource)]
pub struct Agents {
    /// `None` until the project has loaded, and while it is lent to a tick.
    pub(crate) brains: Option<Brains>,
    pub(crate) seed: u64,
    pub(crate) is_loaded: bool,
    pub(crate) is_paused: bool,
    /// An agent stays here after it is dismissed, until its actions have been aborted.
    pub(crate) entities: BTreeMap<AgentId, Entity>,
    ids: HashMap<Entity, AgentId>,
    pub(crate) dismissed: VecDeque<AgentId>,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Agents {
    pub(crate) fn new(seed: u64) -> Self {
        let (entities, ids, dismissed, problems) = Default::default();
        Self {
            brains: None,
            seed,
            is_loaded: false,
            is_paused: false,
            entities,
            ids,
            dismissed,
            problems,
        }
    }

    /// Whether the project has been compiled without errors, now or earlier.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Whether an attached editor holds the brains still. The game's own systems should wait too.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// The errors and warnings since the files were last read. Each is logged once too.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// The runtime's side. It is absent until the project has loaded, and to systems that a tick calls.
    pub fn brains(&self) -> Option<&Brains> {
        self.brains.as_ref()
    }

    /// As [`Self::brains`]. Spawn and despawn by way of [`Brain`](crate::Brain) instead.
    pub fn brains_mut(&mut self) -> Option<&mut Brains> {
        self.brains.as_mut()
    }

    /// Reads a key of an entity's brain, whenever [`Self::brains`] is there.
    pub fn value(&self, entity: Entity, key: &str) -> Option<Value> {
        self.brains()?.value(self.id(entity)?, key)
    }

    /// How brains refer to an entity: as an agent if it is one, or else as an object.
    pub fn reference(&self, entity: Entity) -> Reference {
        self.id(entity).map_or(Reference::Object(entity.to_bits()), Reference::Agent)
    }

    /// The entity that a brain refers to. An object's may have been despawned.
    pub fn entity(&self, reference: Reference) -> Option<Entity> {
        match reference {
            Reference::Agent(agent) => self.entities.get(&agent).copied(),
            Reference::Object(bits) => Entity::try_from_bits(bits),
            _ => None,
        }
    }

    pub(crate) fn id(&self, entity: Entity) -> Option<AgentId> {
        self.ids.get(&entity).copied()
    }

    pub(crate) fn admit(&mut self, entity: Entity, agent: AgentId) {
        self.entities.insert(agent, entity);
        self.ids.insert(entity, agent);
    }

    /// False if the entity was no agent.
    pub(crate) fn dismiss(&mut self, entity: Entity) -> bool {
        self.ids.remove(&entity).map(|agent| self.dismissed.push_back(agent)).is_some()
    }

    pub(crate) fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        for problem in problems {
            if self.problems.len() < MOST_PROBLEMS && !self.problems.contains(&problem) {
                let level = if problem.is_error() { log::Level::Error } else { log::Level::Warn };
                log::log!(level, "{problem}");
                self.problems.push(problem);
            }
        }
    }
}
