//! The tools, and what each makes of a click, a drag or a run of clicks.

use egui::{Key, Modifiers};
use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_stealth::geometry::{encloses, sides};
use wiles_stealth::{
    ArtKind, Artwork, Doorway, Exit, Light, Obstacle, ObstacleKind, Role, Room, Route, SpawnPoint,
    Spot, Vent, Wall,
};
use wiles_ui::pane::Command;
use wiles_ui::theme::icon;

use super::item::{Item, Kind, add, tidy};
use super::reshape::hang;
use super::snap::Snap;

const DOORWAY_WIDTH: f32 = 2.0;
/// How far from its wall a vent's mouth or an exit lies, so that a body fits there.
pub const STANDOFF: f32 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Add(Kind),
    /// Draws the path by which a room is searched.
    RoomPatrol,
}

const fn adding(kind: Kind, name: &'static str, key: Key) -> (Tool, Command) {
    (Tool::Add(kind), Command::new(name).icon(kind.icon()).key(key))
}

pub const TOOLS: [(Tool, Command); 13] = [
    (Tool::Select, Command::new("Select and move").icon(icon::CURSOR).key(Key::V)),
    adding(Kind::Wall, "Draw walls", Key::W),
    adding(Kind::Room, "Draw rooms", Key::R),
    adding(Kind::Doorway, "Cut doorways", Key::D),
    adding(Kind::Vent, "Draw vents", Key::T),
    adding(Kind::Exit, "Place exits", Key::E),
    adding(Kind::Obstacle, "Place obstacles", Key::O),
    adding(Kind::Artwork, "Place artworks", Key::A),
    adding(Kind::Light, "Place lights", Key::L),
    adding(Kind::Spot, "Place hiding spots", Key::H),
    adding(Kind::Spawn, "Place spawn points", Key::S),
    adding(Kind::Route, "Draw patrol routes", Key::P),
    (
        Tool::RoomPatrol,
        Command::new("Draw a room's patrol path")
            .icon(icon::FOOTPRINTS)
            .keys(Modifiers::SHIFT, Key::P),
    ),
];

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => "Click to select; drag to move, or to select several. Right-drag pans.",
            Self::RoomPatrol => "Click each waypoint of the loop by which a room is searched.",
            Self::Add(Kind::Wall) => "Drag a straight wall, or click each corner.",
            Self::Add(Kind::Room) => "Drag a rectangle, or click each corner.",
            Self::Add(Kind::Route) => "Click each waypoint of the loop.",
            Self::Add(Kind::Doorway) => "Click a wall, or drag along it from jamb to jamb.",
            Self::Add(Kind::Vent) => "Click a wall, or drag from one mouth to the other.",
            Self::Add(Kind::Exit) => "Click just inside an outer wall.",
            Self::Add(Kind::Obstacle) => "Click, or drag to give its size.",
            Self::Add(Kind::Artwork) => {
                "Click by a wall for a painting, or elsewhere for a sculpture."
            }
            Self::Add(Kind::Light) => "Click, or drag to give its reach. It matters in dark rooms.",
            Self::Add(Kind::Spot) => "Click where a thief could hide.",
            Self::Add(Kind::Spawn) => "Click, or drag to give its facing.",
        }
    }

    /// How many points a run of clicks needs, if the tool draws by one.
    pub fn least_points(self) -> Option<usize> {
        match self {
            Self::Add(Kind::Room) => Some(3),
            Self::Add(Kind::Wall) => Some(2),
            Self::Add(Kind::Route) | Self::RoomPatrol => Some(1),
            _ => None,
        }
    }

    pub fn draws_structure(self) -> bool {
        matches!(self, Self::Add(Kind::Wall | Kind::Room))
    }

    /// The name of its undo step.
    pub fn deed(self) -> String {
        match self {
            Self::Add(kind) => format!("Add {}", kind.noun()),
            _ => "Draw patrol path".to_owned(),
        }
    }
}

/// What the next new item will be like.
pub struct Settings {
    pub obstacle: ObstacleKind,
    pub role: Role,
    pub walled_rooms: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { obstacle: ObstacleKind::default(), role: Role::default(), walled_rooms: true }
    }
}

impl Settings {
    /// What a click at `from` makes, or a drag from there to `to`. It has no id yet.
    pub fn stroke(&self, kind: Kind, snap: Snap, from: Vec2, to: Option<Vec2>) -> Option<Item> {
        let (id, name, at) = (Id::default(), String::new(), snap.to_grid(from));
        let end = to.map(|to| snap.to_grid(to)).filter(|&end| end != at);
        let facing_deg = end.map_or(0.0, |end| snap.degrees(end - at));
        let wall = snap.to_wall(from);
        let mut item = match kind {
            Kind::Route => return None,
            Kind::Wall => {
                let points = vec![snap.to_structure(from), snap.to_structure(to?)];
                (points[0] != points[1]).then(|| Item::Wall(Wall { points, ..Wall::default() }))?
            }
            Kind::Room => {
                let (a, b) = (snap.to_structure(from), snap.to_structure(to?));
                let (min, max) = (a.min(b), a.max(b));
                let outline = vec![min, min.with_x(max.x), max, min.with_y(max.y)];
                min.cmplt(max).all().then(|| Item::Room(Room { outline, ..Room::default() }))?
            }
            Kind::Doorway => {
                let (from, to) = match (wall, to) {
                    (Some(wall), Some(to)) => (wall.at, snap.along(wall.side, to)),
                    (Some(wall), None) => wall.opening(DOORWAY_WIDTH),
                    (None, _) => (at, end?),
                };
                (from != to).then(|| Item::Doorway(Doorway { from, to, ..Doorway::default() }))?
            }
            Kind::Vent => {
                let across =
                    wall.map(|it| [1.0, -1.0].map(|way| tidy(it.at + it.normal * STANDOFF * way)));
                let [from, to] = end.map(|end| [at, end]).or(across)?;
                Item::Vent(Vent { id, from, to })
            }
            Kind::Obstacle => Item::Obstacle(self.obstacle(snap, at, end)),
            Kind::Light => {
                let radius = end.map_or(3.0, |end| snap.length(end.distance(at)));
                Item::Light(Light { id, at, radius })
            }
            Kind::Spot => Item::Spot(Spot { id, at }),
            Kind::Spawn => Item::Spawn(SpawnPoint {
                id,
                name,
                role: self.role,
                at,
                facing_deg,
                ..Default::default()
            }),
            Kind::Exit => Item::Exit(Exit { id, name, at, facing_deg }),
            Kind::Artwork => {
                let kind = if wall.is_some() { ArtKind::Painting } else { ArtKind::Sculpture };
                Item::Artwork(Artwork { id, name, kind, at, facing_deg })
            }
        };
        if let Some(wall) = wall.filter(|_| kind != Kind::Doorway) {
            hang(&mut item, wall);
        }
        Some(item)
    }

    fn obstacle(&self, snap: Snap, at: Vec2, end: Option<Vec2>) -> Obstacle {
        let usual = match self.obstacle {
            ObstacleKind::Screen => (3.0, 0.4),
            ObstacleKind::Crate => (1.5, 1.5),
            ObstacleKind::Column | ObstacleKind::Plant => (1.2, 1.2),
            ObstacleKind::Bench => (2.4, 0.7),
            ObstacleKind::Table => (2.4, 1.2),
            ObstacleKind::Rock => (2.0, 2.0),
            ObstacleKind::Fountain | ObstacleKind::Tree => (3.0, 3.0),
        };
        let (at, size) = match end {
            None => (at, usual.into()),
            Some(end) if self.obstacle.is_round() => {
                (at, Vec2::splat(2.0 * snap.length(end.distance(at))))
            }
            Some(end) => (tidy(at.midpoint(end)), tidy((end - at).abs().max(Vec2::splat(0.4)))),
        };
        Obstacle { kind: self.obstacle, at, size, ..Obstacle::default() }
    }

    /// Adds an item, and for a room the walls that it lacks. Returns the item's id.
    pub fn build(&self, items: &mut Vec<Item>, item: Item) -> Id {
        if let (Item::Room(room), true) = (&item, self.walled_rooms) {
            missing_walls(items, &room.outline)
                .into_iter()
                .for_each(|it| _ = add(items, Item::Wall(it)));
        }
        add(items, item)
    }

    /// Ends a run of clicks. Returns the item that it made or changed, or why it could not.
    pub fn finish(
        &self,
        tool: Tool,
        items: &mut Vec<Item>,
        points: Vec<Vec2>,
        closed: bool,
    ) -> Result<Id, &'static str> {
        let item = match tool {
            Tool::Add(Kind::Wall) => Item::Wall(Wall { points, closed, ..Wall::default() }),
            Tool::Add(Kind::Room) => Item::Room(Room { outline: points, ..Room::default() }),
            Tool::Add(_) => Item::Route(Route { points, ..Route::default() }),
            _ => {
                let room = items.iter_mut().rev().find_map(|item| match item {
                    Item::Room(room) if encloses(&room.outline, *points.first()?) => Some(room),
                    _ => None,
                });
                let room = room.ok_or("A room's patrol path must start inside the room.")?;
                room.patrol = points;
                return Ok(room.id.clone());
            }
        };
        Ok(self.build(items, item))
    }
}

/// The stretches of an outline along which no wall runs yet. A doubled wall would muffle twice.
fn missing_walls(items: &[Item], outline: &[Vec2]) -> Vec<Wall> {
    const TOLERANCE: f32 = 0.05;
    let standing: Vec<_> =
        items.iter().filter(|it| it.kind() == Kind::Wall).flat_map(Item::sides).collect();
    let mut runs: Vec<Vec<Vec2>> = Vec::new();
    for (from, to) in sides(outline) {
        let (along, length) = (to - from).normalize_and_length();
        let on_line = |point: Vec2| along.perp_dot(point - from).abs() < TOLERANCE;
        let mut covered: Vec<(f32, f32)> = (standing.iter())
            .filter(|side| on_line(side.0) && on_line(side.1))
            .map(|side| (along.dot(side.0 - from), along.dot(side.1 - from)))
            .map(|(a, b)| (a.min(b).min(length), a.max(b)))
            .chain([(length, length)])
            .collect();
        covered.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut reached = 0.0_f32;
        for (start, end) in covered {
            if start - reached > TOLERANCE {
                let [a, b] = [reached, start].map(|metres| tidy(from + along * metres));
                match runs.last_mut().filter(|run| run.last() == Some(&a)) {
                    Some(run) => run.push(b),
                    None => runs.push(vec![a, b]),
                }
            }
            reached = reached.max(end);
        }
    }
    let wall = |mut points: Vec<Vec2>| {
        let closed = points.first() == points.last();
        points.truncate(points.len() - usize::from(closed));
        Wall { points, closed, ..Wall::default() }
    };
    runs.into_iter().map(wall).collect()
}
