//! An agent, an object, a marker or an area, as the sandbox keeps it.

use std::sync::Arc;

use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_runtime::{AgentId, Value};
use wiles_space::Waypoint;

#[derive(Clone)]
pub(crate) struct Body {
    pub id: AgentId,
    /// An index among the setup's kinds.
    pub kind: usize,
    pub name: Arc<str>,
    /// What means this body in every run.
    pub key: Arc<str>,
    pub origin: Origin,
    /// Where the map has it.
    pub start: Option<Pose>,
    /// It is an agent of the shipped program too.
    pub has_brain: bool,
    pub is_solid: bool,
    pub team: u32,
    /// An area's.
    pub outline: Option<Arc<[Vec2]>>,
    pub pose: Pose,
    /// As its keys were last given it, to tell when an asset has written them.
    pub written_pose: Pose,
    pub velocity: Vec2,
    /// Copies of the keys of these names.
    pub speed: f32,
    pub size: f32,
    pub sight: f32,
    pub fov_deg: f32,
    pub motion: Motion,
    pub given: Vec<Given>,
    /// The game's actions that its brain is running.
    pub actions: Vec<RunningAction>,
    /// An agent for each stand-in that it has run, by the action's name. They are kept, so that their
    /// cooldowns and local keys last and their last run can be explained.
    pub stand_ins: Vec<(Arc<str>, AgentId)>,
    /// The value of each of its kind's bars, and the share that is filled.
    pub bars: Vec<(f32, f32)>,
    pub hurt_at_tick: Option<u64>,
    pub is_removed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub pos: Vec2,
    /// A unit vector.
    pub facing: Vec2,
}

/// What put a body there, so that it can follow an edit of that.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    /// The id of a scenario's spawn, and which of its count this is.
    Spawn(Id, u32),
    /// The id of a marker or an area.
    Map(Id),
    /// A Spawn action.
    Action,
    /// A stand-in for a sense's entity, when a brain runs alone.
    Sense(String, u32),
}

#[derive(Clone, Default)]
pub(crate) struct Motion {
    /// What an action asks for in this tick.
    pub wanted_velocity: Option<Vec2>,
    pub wanted_facing: Option<Vec2>,
    /// It steers round others, but for this one, which it is going to.
    pub avoids_all_but: Option<Option<AgentId>>,
    /// Those beyond this point are not in its way.
    pub heading_for: Vec2,
    pub is_dashing: bool,
    /// What is left of a knock-back.
    pub shove: Vec2,
    /// For how many ticks it has wanted to move and barely has.
    pub stuck_ticks: u32,
    /// What the path was planned for.
    pub goal: Vec2,
    /// The goal first.
    pub path: Vec<Waypoint>,
    pub planned_at_tick: u64,
}

/// A starting value, with the text that gave it.
#[derive(Clone, PartialEq)]
pub(crate) struct Given {
    pub key: Arc<str>,
    pub text: Arc<str>,
    pub value: Value,
}

#[derive(Clone)]
pub(crate) struct RunningAction {
    pub handle: u64,
    pub name: Arc<str>,
    pub since_tick: u64,
    pub stand_in: Option<AgentId>,
}

impl Body {
    pub fn pos(&self) -> Vec2 {
        self.pose.pos
    }

    pub fn gap_to(&self, other: &Self) -> f32 {
        if other.outline.is_some() && other.contains(self.pos()) {
            return 0.0;
        }
        let size = if other.outline.is_some() { 0.0 } else { other.size };
        (self.pos().distance(other.pos()) - self.size - size).max(0.0)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        match &self.outline {
            Some(outline) => wiles_space::geometry::encloses(outline, point),
            None => self.pos().distance(point) <= self.size,
        }
    }

    pub fn is_enemy_of(&self, team: u32) -> bool {
        self.team != 0 && self.team != team
    }
}
