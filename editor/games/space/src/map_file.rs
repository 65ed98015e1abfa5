//! A `*.map.ron` file: the level of a game that the designer makes up. Its units are those of [`Layout`].

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wiles_runtime::Diagnostics;
use wiles_runtime::tooling::{FORMAT_VERSION, Id, is_default};

use crate::{Doorway, Floor, Layout, Light, Obstacle, Room, Route, Space, Wall};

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

    /// Fails only for data that cannot be used at all. [`Self::warnings`] finds the mistakes.
    ///
    /// The editor asks after every edit to any file, so a space is built again only when the
    /// map's layout or its extent has changed.
    pub fn space(&self, path: &str) -> Result<Arc<Space>, Diagnostics> {
        const MOST_KEPT: usize = 8;
        type Built = (MapFile, (Vec2, Vec2), Arc<Space>);
        static RECENT: Mutex<Vec<Built>> = Mutex::new(Vec::new());
        let (extent, layout) = (self.usable_extent(path)?, self.layout());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let built = match recent.iter().position(|it| it.1 == extent && it.0.layout() == layout) {
            Some(index) => recent.remove(index),
            None => (self.clone(), extent, Arc::new(Space::new(&layout, extent))),
        };
        let space = Arc::clone(&built.2);
        recent.insert(0, built);
        recent.truncate(MOST_KEPT);
        Ok(space)
    }

    /// A walled yard with a floor, for a new file. It reaches from (0, 0) to (24, 16).
    pub fn starter(id: Id) -> Self {
        let outline = [(0.0, 0.0), (24.0, 0.0), (24.0, 16.0), (0.0, 16.0)].map(Vec2::from).to_vec();
        let points = outline.clone();
        Self {
            version: FORMAT_VERSION,
            id,
            walls: vec![Wall { id: "outer_wall".into(), points, closed: true, glass: false }],
            rooms: vec![Room {
                id: "yard".into(),
                floor: Floor::Grass,
                outline,
                ..Room::default()
            }],
            ..Self::default()
        }
    }
}
