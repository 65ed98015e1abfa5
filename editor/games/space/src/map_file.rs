//! A `*.map.ron` file: the level of a game that the designer makes up. Its units are those of [`Layout`].

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Id, is_default};

use crate::{Doorway, Layout, Light, Obstacle, Room, Route, Wall};

/// Every item has an id that is unique in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    pub version: u32,
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub walls: Vec<Wall>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rooms: Vec<Room<()>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub doorways: Vec<Doorway>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub obstacles: Vec<Obstacle>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lights: Vec<Light>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routes: Vec<Route>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub areas: Vec<Area>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub markers: Vec<Marker>,
}

/// A named place. With a kind, one thing of that kind starts here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Id,
    pub at: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing_deg: f32,
}

/// A marker that covers ground.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Id,
    pub outline: Vec<Vec2>,
}

impl MapFile {
    pub const SUFFIX: &str = ".map.ron";

    pub fn layout(&self) -> Layout<'_, ()> {
        let Self { walls, rooms, doorways, obstacles, lights, .. } = self;
        Layout { walls, rooms, doorways, obstacles, lights, ..Layout::default() }
    }
}
