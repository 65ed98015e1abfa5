//! The guard in Wiles, loaded from RON through the public API like any game's.

use std::error::Error;
use std::time::Duration;

use wiles_runtime::{
    Action, ActionDecl, AgentId, Assets, Brains, Entity, EventDecl, Host, Key, KeyDecl, Manifest,
    Program, Scope, Status, Type,
};

use super::senses::{EVENTS, Guards, Notice, SCAN_TICKS, STATES, Senses, TEAM_SIZE};

const DT: Duration = Duration::from_millis(50);
const WARN: usize = 2;

struct Game(Vec<Senses>);

impl Host for Game {
    #[inline(always)]
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        self.0[action.agent().index()].act(action.index());
        if action.index() != WARN {
            return Status::Running;
        }
        action.memory()[0] += 1;
        if action.memory()[0] == SCAN_TICKS { Status::Success } else { Status::Running }
    }
}

pub struct Authored {
    brains: Brains,
    game: Game,
    ids: Vec<AgentId>,
    visible: Key<bool>,
    disturbed: Key<bool>,
    distance: Key<f32>,
    player_pos: Key<[f32; 2]>,
}

impl Authored {
    pub fn new(agents: u32) -> Result<Self, Box<dyn Error>> {
        let mut manifest = Manifest::new()
            .key(KeyDecl::new("visible", Type::Bool))
            .key(KeyDecl::new("disturbed", Type::Bool))
            .key(KeyDecl::new("distance", Type::Float))
            .key(KeyDecl::new("player_pos", Type::Vec2).scope(Scope::Team));
        manifest.actions.extend(STATES.map(|name| ActionDecl::new(name).memory(1)));
        manifest.events.extend(EVENTS.map(|name| EventDecl::new(name).keep_secs(DT.as_secs_f32())));
        let mut assets = Assets::new();
        assets.add("guard.fsm.ron", include_str!("guard.fsm.ron"));
        let mut brains = Brains::new(Program::compile(&assets, &manifest)?, 0);
        let mut ids = Vec::new();
        for index in 0..agents {
            let id = brains.spawn("guard")?;
            brains.set_team(id, index / TEAM_SIZE as u32);
            ids.push(id);
        }
        Ok(Self {
            visible: brains.key("visible")?,
            disturbed: brains.key("disturbed")?,
            distance: brains.key("distance")?,
            player_pos: brains.key("team.player_pos")?,
            game: Game((0..agents).map(Senses::new).collect()),
            brains,
            ids,
        })
    }
}

impl Guards for Authored {
    fn tick(&mut self, _: u32) {
        let brains = &mut self.brains;
        for (senses, &id) in self.game.0.iter_mut().zip(&self.ids) {
            match senses.next() {
                Some(Notice::SightChanged) => brains.set(id, self.visible, senses.visible),
                Some(Notice::NoiseChanged) => brains.set(id, self.disturbed, senses.disturbed),
                Some(Notice::Shares) => brains.set(id, self.player_pos, [senses.distance; 2]),
                // An event that failed to arrive would show in the checksum.
                Some(Notice::Event(nth)) => _ = brains.send(id, EVENTS[nth], Entity::None, None),
                None => {}
            }
            if senses.visible {
                brains.set(id, self.distance, senses.distance);
            }
        }
        brains.tick_all(&mut self.game);
        brains.commit(&mut self.game, DT);
    }

    fn checksum(&self) -> u64 {
        self.game.0.iter().map(|senses| u64::from(senses.hash)).sum()
    }
}
