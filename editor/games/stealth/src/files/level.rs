//! A `*.level.ron` file. Its units are those of [`Layout`].

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Id, is_default};
use wiles_space::{Doorway, Layout, Light, Obstacle, Route, Wall};

use super::Role;

/// Every item has an id that is unique in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: Vec<Wall>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Vec<Room>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doorways: Vec<Doorway>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacles: Vec<Obstacle>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub artworks: Vec<Artwork>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: Vec<Light>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spots: Vec<Spot>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vents: Vec<Vent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routes: Vec<Route>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exits: Vec<Exit>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spawn_points: Vec<SpawnPoint>,
}

impl Level {
    pub const SUFFIX: &str = ".level.ron";

    /// Without the plinths and the vents, which [`crate::Map`] adds.
    pub fn layout(&self) -> Layout<'_, RoomKind> {
        let Self { walls, rooms, doorways, obstacles, lights, .. } = self;
        Layout { walls, rooms, doorways, obstacles, lights, ..Layout::default() }
    }
}

pub type Room = wiles_space::Room<RoomKind>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomKind {
    #[default]
    Public,
    /// Where guards take their breaks.
    Break,
    /// A void that needs no doorway, because vents lead into it.
    Closet,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Artwork {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: ArtKind,
    /// A painting's is on the line of its wall.
    pub at: Vec2,
    /// Towards whoever looks at it, or steals it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing_deg: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArtKind {
    #[default]
    Painting,
    /// Stands on a low round plinth, which is in the way of bodies but not of sight.
    Sculpture,
}

impl Artwork {
    pub const PLINTH_RADIUS: f32 = 0.55;
}

/// A place to hide. It is safe if only vents lead to it, and conditional otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spot {
    pub id: Id,
    pub at: Vec2,
}

/// A straight crawl through anything, either way, that only a thief may use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vent {
    pub id: Id,
    pub from: Vec2,
    pub to: Vec2,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exit {
    pub id: Id,
    pub name: String,
    /// Where one stands to leave, just inside the wall.
    pub at: Vec2,
    /// Outwards.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing_deg: f32,
}

/// Where a scenario may put an agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpawnPoint {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Who may start here without the scenario naming the point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    pub at: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing_deg: f32,
    /// The route of whoever starts here, which assets ask for with `own_route()`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Id,
    /// Of a camera that is mounted here, in place of the scenario's figures.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lens: Option<Lens>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lens {
    pub fov_deg: f32,
    pub range: f32,
    /// To each side. Assets ask for it with `own_sweep()`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sweep_deg: f32,
}
