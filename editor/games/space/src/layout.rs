//! The items that any game's level file may hold.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Id, is_default};

use crate::geometry::sides;

/// What shapes a [`Space`](crate::Space), borrowed from a game's own level.
///
/// Lengths are in metres, with x to the right and y down. Angles are in degrees, clockwise from +x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout<'a, Kind> {
    pub walls: &'a [Wall],
    pub rooms: &'a [Room<Kind>],
    pub doorways: &'a [Doorway],
    pub obstacles: &'a [Obstacle],
    pub lights: &'a [Light],
    /// The centre and radius of each thing of the game's own that stops bodies but not sight.
    pub low_discs: &'a [(Vec2, f32)],
    /// The ends of straight ways through anything, which only some may take: see [`crate::Mask`].
    pub links: &'a [[Vec2; 2]],
}

/// A run of wall. Doorways that lie along it cut openings in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub id: Id,
    pub points: Vec<Vec2>,
    /// Joins the last point to the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    /// Stops bodies and muffles sound, but not sight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub glass: bool,
}

impl Wall {
    pub const THICKNESS: f32 = 0.3;

    pub fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        sides(&self.points).take(self.points.len().saturating_sub(usize::from(!self.closed)))
    }
}

/// A named area. Its doorways are found from where they lie. What it is for is the game's `Kind`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(serialize = "Kind: Serialize + Default + PartialEq"))]
pub struct Room<Kind> {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: Floor,
    /// Dark wherever no light reaches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dark: bool,
    pub outline: Vec<Vec2>,
    /// The loop that one walks to search it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patrol: Vec<Vec2>,
}

/// Only a look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Floor {
    #[default]
    Parquet,
    Marble,
    Carpet,
    Tiles,
    Concrete,
    Stone,
    Grass,
    Earth,
    Sand,
}

/// An opening from one jamb to the other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Doorway {
    pub id: Id,
    pub from: Vec2,
    pub to: Vec2,
    /// How risky it is with nobody about, 0 to 1, for brains to weigh.
    #[serde(default, skip_serializing_if = "is_default")]
    pub base_risk: f32,
    /// It has a glazed swing door, which is heard when somebody passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub door: bool,
}

/// Furniture, a rock or a tree: a box, or a disc as wide as `size.x`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub id: Id,
    pub kind: ObstacleKind,
    /// Its centre.
    pub at: Vec2,
    pub size: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle_deg: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ObstacleKind {
    #[default]
    Screen,
    Crate,
    Column,
    Plant,
    Bench,
    Table,
    Fountain,
    Rock,
    Tree,
}

impl ObstacleKind {
    pub fn is_round(self) -> bool {
        matches!(self, Self::Column | Self::Plant | Self::Fountain | Self::Rock | Self::Tree)
    }

    pub fn blocks_sight(self) -> bool {
        !matches!(self, Self::Bench | Self::Table | Self::Fountain)
    }
}

/// Lights what it can see of a dark room.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Light {
    pub id: Id,
    pub at: Vec2,
    pub radius: f32,
}

/// A patrol path, walked as a loop. Assets ask for it by its name or its id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub points: Vec<Vec2>,
}
