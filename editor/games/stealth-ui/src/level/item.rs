//! The items that only this game's levels have, and the tools that make them.

use egui::{Key, Modifiers};
use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_space_ui::editor::{Gesture, Kind, OnWall, OwnItem, Shape, Tool, tidy};
use wiles_stealth::{ArtKind, Artwork, Exit, Role, RoomKind, SpawnPoint, Spot, Vent};
use wiles_ui::pane::Command;
use wiles_ui::theme::icon;

/// How far from its wall a vent's mouth or an exit lies, so that a body fits there.
const STANDOFF: f32 = 0.75;

const ARTWORK: Kind = Kind { noun: "artwork", icon: icon::IMAGE, depth: 1 };
const SPOT: Kind = Kind { noun: "hiding spot", icon: icon::EYE_SLASH, depth: 0 };
const VENT: Kind = Kind { noun: "vent", icon: icon::FAN, depth: 1 };
const EXIT: Kind = Kind { noun: "exit", icon: icon::SIGN_OUT, depth: 1 };
pub const SPAWN: Kind = Kind { noun: "spawn point", icon: icon::MAP_PIN, depth: 0 };
const PATROL: Kind = Kind { noun: "patrol path", icon: icon::FOOTPRINTS, ..Kind::ROUTE };

pub const TOOLS: &[&[Tool]] = &[
    &[
        Tool::WALL,
        Tool::ROOM,
        Tool::DOORWAY,
        Tool::new(VENT, "Draw vents", Key::T)
            .hint("Click a wall, or drag from one mouth to the other."),
        Tool::new(EXIT, "Place exits", Key::E).hint("Click just inside an outer wall."),
    ],
    &[
        Tool::OBSTACLE,
        Tool::new(ARTWORK, "Place artworks", Key::A)
            .hint("Click by a wall for a painting, or elsewhere for a sculpture."),
        Tool::LIGHT,
    ],
    &[
        Tool::new(SPOT, "Place hiding spots", Key::H).hint("Click where a thief could hide."),
        Tool::new(SPAWN, "Place spawn points", Key::S).hint("Click, or drag to give its facing."),
        Tool {
            command: Command { name: "Draw patrol routes", ..Tool::ROUTE.command },
            ..Tool::ROUTE
        },
        Tool {
            command: Command::new("Draw a room's patrol path")
                .icon(PATROL.icon)
                .keys(Modifiers::SHIFT, Key::P),
            hint: "Click each waypoint of the loop by which a room is searched.",
            kind: Some(PATROL),
            verb: "Draw",
            ..Tool::ROUTE
        },
    ],
];

#[derive(Clone, PartialEq)]
pub enum Own {
    Artwork(Artwork),
    Spot(Spot),
    Vent(Vent),
    Exit(Exit),
    Spawn(SpawnPoint),
}

impl Own {
    pub fn draw(kind: Kind, gesture: &Gesture<Self>, role: Role) -> Option<Self> {
        let (&Gesture { at, end, wall, .. }, facing_deg) = (gesture, gesture.facing_deg());
        let (id, name) = (Id::default(), String::new());
        Some(match kind {
            VENT => {
                let across =
                    wall.map(|it| [1.0, -1.0].map(|way| tidy(it.at + it.normal * STANDOFF * way)));
                let [from, to] = end.map(|end| [at, end]).or(across)?;
                Self::Vent(Vent { id, from, to })
            }
            SPOT => Self::Spot(Spot { id, at }),
            SPAWN => Self::Spawn(SpawnPoint { role, at, facing_deg, ..SpawnPoint::default() }),
            EXIT => Self::Exit(Exit { id, name, at, facing_deg }),
            ARTWORK => {
                let kind = if wall.is_some() { ArtKind::Painting } else { ArtKind::Sculpture };
                Self::Artwork(Artwork { id, name, kind, at, facing_deg })
            }
            _ => return None,
        })
    }
}

impl OwnItem for Own {
    type RoomKind = RoomKind;

    const ROOM_PATH: Option<Kind> = Some(PATROL);

    fn kind(&self) -> Kind {
        match self {
            Self::Artwork(_) => ARTWORK,
            Self::Spot(_) => SPOT,
            Self::Vent(_) => VENT,
            Self::Exit(_) => EXIT,
            Self::Spawn(_) => SPAWN,
        }
    }

    fn id(&self) -> &Id {
        match self {
            Self::Artwork(Artwork { id, .. })
            | Self::Spot(Spot { id, .. })
            | Self::Vent(Vent { id, .. })
            | Self::Exit(Exit { id, .. })
            | Self::Spawn(SpawnPoint { id, .. }) => id,
        }
    }

    fn id_mut(&mut self) -> &mut Id {
        match self {
            Self::Artwork(Artwork { id, .. })
            | Self::Spot(Spot { id, .. })
            | Self::Vent(Vent { id, .. })
            | Self::Exit(Exit { id, .. })
            | Self::Spawn(SpawnPoint { id, .. }) => id,
        }
    }

    fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Artwork(Artwork { name, .. })
            | Self::Exit(Exit { name, .. })
            | Self::Spawn(SpawnPoint { name, .. }) => Some(name),
            Self::Spot(_) | Self::Vent(_) => None,
        }
    }

    fn degrees_mut(&mut self) -> Option<&mut f32> {
        match self {
            Self::Artwork(Artwork { facing_deg, .. })
            | Self::Exit(Exit { facing_deg, .. })
            | Self::Spawn(SpawnPoint { facing_deg, .. }) => Some(facing_deg),
            Self::Spot(_) | Self::Vent(_) => None,
        }
    }

    fn shape(&self) -> Shape<'_> {
        match *self {
            Self::Artwork(Artwork { at, .. }) | Self::Exit(Exit { at, .. }) => {
                Shape::Disc(at, 0.75)
            }
            Self::Spot(Spot { at, .. }) | Self::Spawn(SpawnPoint { at, .. }) => {
                Shape::Disc(at, 0.4)
            }
            Self::Vent(Vent { from, to, .. }) => Shape::Line(from, to),
        }
    }

    fn points_mut(&mut self) -> Vec<&mut Vec2> {
        match self {
            Self::Artwork(Artwork { at, .. })
            | Self::Spot(Spot { at, .. })
            | Self::Exit(Exit { at, .. })
            | Self::Spawn(SpawnPoint { at, .. }) => vec![at],
            Self::Vent(Vent { from, to, .. }) => vec![from, to],
        }
    }

    fn hang(&mut self, wall: OnWall) {
        let degrees = |direction: Vec2| direction.to_angle().to_degrees().round() + 0.0;
        match self {
            Self::Artwork(it) if it.kind == ArtKind::Painting => {
                (it.at, it.facing_deg) = (wall.at, degrees(wall.normal));
            }
            Self::Exit(it) => {
                (it.at, it.facing_deg) =
                    (tidy(wall.at + wall.normal * STANDOFF), degrees(-wall.normal));
            }
            _ => {}
        }
    }
}
