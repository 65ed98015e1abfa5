//! What a person can do to a run.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wiles_runtime::{AgentId, Diagnostic, Diagnostics, Entity, Status, Value};

use super::{Body, Sandbox, World};

/// Recordings hold these by name, so a variant or a field may be added but never renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// Replaces those of the body with this key.
    Override {
        key: String,
        overrides: Overrides,
    },
    Deliver {
        agent: AgentId,
        event: String,
        payload: Option<Value>,
    },
    Drag {
        body: AgentId,
        to: [f32; 2],
    },
    /// Takes a body over, or gives it back to its brain.
    Control(Option<AgentId>),
    Keys(Player),
}

/// What one agent is told in place of what the sandbox would tell it, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overrides {
    pub senses: BTreeMap<String, Value>,
    pub actions: BTreeMap<String, ScriptedAction>,
    /// Of conditions, functions and properties, whatever their arguments.
    pub answers: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptedAction {
    /// `Running` never ends.
    pub result: Status,
    pub after_secs: f32,
}

/// What an action with no stand-in does.
impl Default for ScriptedAction {
    fn default() -> Self {
        Self { result: Status::Success, after_secs: 1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Player {
    pub walk: [f32; 2],
    pub aim: [f32; 2],
    /// Of [`Rule::KEYS`](crate::files::Rule::KEYS).
    pub held: Vec<String>,
}

impl World {
    pub(super) fn overrides_of(&self, agent: AgentId) -> Option<&Overrides> {
        if self.overrides.is_empty() { None } else { self.overrides.get(&*self.body(agent)?.key) }
    }
}

impl Sandbox {
    /// The key of a body that has a shipped brain, and its overrides.
    pub fn overrides_of(&self, agent: AgentId) -> Option<(&str, Overrides)> {
        let body = self.world.body(agent).filter(|body| body.has_brain)?;
        Some((&body.key, self.world.overrides_of(agent).cloned().unwrap_or_default()))
    }

    pub(crate) fn lasting_inputs(&self) -> impl Iterator<Item = Input> {
        self.world
            .overrides
            .clone()
            .into_iter()
            .map(|(key, overrides)| Input::Override { key, overrides })
    }

    pub fn player(&self) -> Option<(AgentId, &Player)> {
        self.world.player.as_ref().map(|(body, player)| (*body, player))
    }

    /// The bodies that a person may take over, each with the path of its kind.
    pub fn playable(&self) -> impl Iterator<Item = (AgentId, &str)> {
        let with_kinds =
            self.world.bodies.iter().map(|body| (body.id, &self.setup().kinds[body.kind]));
        with_kinds.filter(|(_, kind)| kind.file.playable).map(|(id, kind)| (id, kind.path.as_str()))
    }

    /// The path of the file that says what a body is, or the world.
    pub fn file_of(&self, agent: AgentId) -> &str {
        self.world.body(agent).map_or(&self.setup().path, |it| &self.setup().kinds[it.kind].path)
    }

    pub fn position_of(&self, agent: AgentId) -> Option<Vec2> {
        self.world.body(agent).map(|body| body.pos())
    }

    /// The smallest that can be dragged from this point.
    pub fn body_at(&self, point: Vec2) -> Option<AgentId> {
        let is_under = |body: &&Body| {
            body.kind != 0
                && body.outline.is_none()
                && body.pos().distance(point) <= body.size + 0.15
        };
        self.world
            .bodies
            .iter()
            .filter(is_under)
            .min_by(|a, b| a.size.total_cmp(&b.size))
            .map(|body| body.id)
    }

    /// The place, the size and the colour of each body that the map does not hold.
    pub fn discs(&self) -> impl Iterator<Item = (Vec2, f32, u32)> {
        let moved = self
            .world
            .bodies
            .iter()
            .filter(|body| body.start.is_none_or(|it| it.pos != body.pos()));
        moved.map(|body| (body.pos(), body.size, self.world.color_of(body)))
    }

    pub(super) fn obey(&mut self, input: &serde_json::Value) -> Result<(), Diagnostics> {
        let unknown =
            |why| Diagnostic::error("", format!("the sandbox has no such input: {why}"), "");
        match Input::deserialize(input).map_err(unknown)? {
            Input::Override { key, overrides } => {
                self.world.overrides.insert(key, overrides);
                self.world.overrides.retain(|_, overrides| *overrides != Overrides::default());
                self.write_senses();
            }
            Input::Deliver { agent, event, payload } => {
                self.brains.send(agent, &event, Entity::None, payload)?
            }
            Input::Drag { body, to } => {
                let to = self.world.free_point(to.into());
                if let Some(place) =
                    self.world.place_of(body).filter(|&it| self.world.bodies[it].outline.is_none())
                {
                    self.world.bodies[place].pose.pos = to;
                    self.world.bodies[place].motion.path.clear();
                    self.write_keys_of(place);
                }
            }
            Input::Control(body) => {
                let released = self.world.player.take().map(|(body, _)| body);
                released.into_iter().for_each(|it| self.rules.set(it, self.keys.is_played, false));
                if let Some(body) = body.and_then(|body| self.world.body(body)) {
                    let (id, aim) = (body.id, (body.pos() + body.pose.facing).to_array());
                    self.world.player = Some((id, Player { aim, ..Player::default() }));
                    self.rules.set(id, self.keys.is_played, true);
                    let (brains, mut host) = self.split();
                    brains.abort_as(id, id, &mut host);
                }
            }
            Input::Keys(keys) if keys.walk.iter().chain(&keys.aim).all(|it| it.is_finite()) => {
                self.world.player.iter_mut().for_each(|(_, player)| player.clone_from(&keys));
            }
            Input::Keys(_) => {}
        }
        Ok(())
    }
}
