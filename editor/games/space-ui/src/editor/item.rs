//! A level as one list of items, so that picking, moving and deleting need not know their kinds.

use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_space::geometry::{encloses, extent, nearest_on, sides};
use wiles_space::{Doorway, Light, Obstacle, Room, Route, Wall};
use wiles_ui::theme::icon;

use super::{OwnItem, Shape};

#[derive(Clone, PartialEq)]
pub enum Item<O: OwnItem> {
    Wall(Wall),
    Room(Room<O::RoomKind>),
    Doorway(Doorway),
    Obstacle(Obstacle),
    Light(Light),
    Route(Route),
    Own(O),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    pub noun: &'static str,
    pub icon: &'static str,
    /// A click picks from the lowest that it hits, so small things have low ones.
    pub depth: u8,
}

impl Kind {
    pub const LIGHT: Self = Self { noun: "light", icon: icon::LIGHTBULB, depth: 0 };
    pub const DOORWAY: Self = Self { noun: "doorway", icon: icon::DOOR_OPEN, depth: 1 };
    pub const OBSTACLE: Self = Self { noun: "obstacle", icon: icon::ARMCHAIR, depth: 1 };
    pub const WALL: Self = Self { noun: "wall", icon: icon::WALL, depth: 2 };
    pub const ROUTE: Self = Self { noun: "route", icon: icon::PATH, depth: 3 };
    pub const ROOM: Self = Self { noun: "room", icon: icon::BOUNDING_BOX, depth: u8::MAX };

    /// Its noun with a capital.
    pub fn title(self) -> String {
        let (first, rest) = self.noun.split_at(1);
        first.to_uppercase() + rest
    }
}

/// A list of points that may grow and shrink.
pub struct Chain<'a> {
    pub points: &'a mut Vec<Vec2>,
    pub closed: bool,
    /// With fewer points it means nothing.
    pub least: usize,
    /// The heading of its list in the inspector, and the name of a point in it.
    pub titles: (String, &'static str),
}

impl<O: OwnItem> Item<O> {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Wall(_) => Kind::WALL,
            Self::Room(_) => Kind::ROOM,
            Self::Doorway(_) => Kind::DOORWAY,
            Self::Obstacle(_) => Kind::OBSTACLE,
            Self::Light(_) => Kind::LIGHT,
            Self::Route(_) => Kind::ROUTE,
            Self::Own(own) => own.kind(),
        }
    }

    pub fn own(&self) -> Option<&O> {
        if let Self::Own(own) = self { Some(own) } else { None }
    }

    pub fn id(&self) -> &Id {
        match self {
            Self::Wall(Wall { id, .. })
            | Self::Room(Room { id, .. })
            | Self::Doorway(Doorway { id, .. })
            | Self::Obstacle(Obstacle { id, .. })
            | Self::Light(Light { id, .. })
            | Self::Route(Route { id, .. }) => id,
            Self::Own(own) => own.id(),
        }
    }

    pub fn id_mut(&mut self) -> &mut Id {
        match self {
            Self::Wall(Wall { id, .. })
            | Self::Room(Room { id, .. })
            | Self::Doorway(Doorway { id, .. })
            | Self::Obstacle(Obstacle { id, .. })
            | Self::Light(Light { id, .. })
            | Self::Route(Route { id, .. }) => id,
            Self::Own(own) => own.id_mut(),
        }
    }

    pub fn name_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Room(Room { name, .. }) | Self::Route(Route { name, .. }) => Some(name),
            Self::Own(own) => own.name_mut(),
            _ => None,
        }
    }

    /// Empty if it has none.
    pub fn name(&self) -> String {
        self.clone().name_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Its name, or else its id.
    pub fn label(&self) -> String {
        Some(self.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| self.id().to_string())
    }

    /// "Light: porch".
    pub fn caption(&self) -> String {
        format!("{}: {}", self.kind().title(), self.label())
    }

    /// A room's corners come before its waypoints.
    pub fn points_mut(&mut self) -> Vec<&mut Vec2> {
        match self {
            Self::Wall(Wall { points, .. }) | Self::Route(Route { points, .. }) => {
                points.iter_mut().collect()
            }
            Self::Room(room) => {
                let path = room.patrol.iter_mut().filter(|_| O::ROOM_PATH.is_some());
                room.outline.iter_mut().chain(path).collect()
            }
            Self::Doorway(Doorway { from, to, .. }) => vec![from, to],
            Self::Obstacle(Obstacle { at, .. }) | Self::Light(Light { at, .. }) => vec![at],
            Self::Own(own) => own.points_mut(),
        }
    }

    pub fn points(&self) -> Vec<Vec2> {
        self.clone().points_mut().into_iter().map(|point| *point).collect()
    }

    /// In the order of [`Self::points`].
    pub fn chains(&mut self) -> Vec<Chain<'_>> {
        let corners = |points, closed, least| Chain {
            points,
            closed,
            least,
            titles: ("Corners".to_owned(), "Corner"),
        };
        let path = |points, least, title| Chain {
            points,
            closed: true,
            least,
            titles: (title, "Waypoint"),
        };
        match self {
            Self::Wall(wall) => vec![corners(&mut wall.points, wall.closed, 2)],
            Self::Route(route) => vec![path(&mut route.points, 1, "Waypoints".to_owned())],
            Self::Room(Room { outline, patrol, .. }) => {
                let path = O::ROOM_PATH.map(|kind| path(patrol, 0, kind.title()));
                [corners(outline, true, 3)].into_iter().chain(path).collect()
            }
            Self::Own(own) => {
                own.outline_mut().map(|it| corners(it, true, 3)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The points that walls and rooms share with each other.
    pub fn corners_mut(&mut self) -> &mut [Vec2] {
        match self {
            Self::Wall(wall) => &mut wall.points,
            Self::Room(room) => &mut room.outline,
            _ => &mut [],
        }
    }

    pub fn degrees_mut(&mut self) -> Option<&mut f32> {
        match self {
            Self::Obstacle(obstacle) => Some(&mut obstacle.angle_deg),
            Self::Own(own) => own.degrees_mut(),
            _ => None,
        }
    }

    pub fn translate(&mut self, by: Vec2) {
        self.points_mut().into_iter().for_each(|point| *point = tidy(*point + by));
    }

    /// The middle of the box round it.
    pub fn middle(&self) -> Vec2 {
        extent(self.points()).map_or(Vec2::ZERO, |(min, max)| min.midpoint(max))
    }

    /// Its lines, unless it is a [`Self::disc`].
    pub fn sides(&self) -> Vec<(Vec2, Vec2)> {
        match self {
            Self::Wall(wall) => wall.sides().collect(),
            Self::Room(Room { outline: points, .. }) | Self::Route(Route { points, .. }) => {
                sides(points).collect()
            }
            Self::Doorway(doorway) => vec![(doorway.from, doorway.to)],
            Self::Own(own) => match own.shape() {
                Shape::Line(from, to) => vec![(from, to)],
                Shape::Polygon(outline) => sides(outline).collect(),
                Shape::Disc(..) => Vec::new(),
            },
            Self::Obstacle(it) if !it.kind.is_round() => sides(&it.corners()).collect(),
            _ => Vec::new(),
        }
    }

    /// Its centre and radius, if it is round or only a point.
    pub fn disc(&self) -> Option<(Vec2, f32)> {
        match self {
            Self::Obstacle(it) if it.kind.is_round() => Some((it.at, it.size.x.abs() / 2.0)),
            Self::Light(light) => Some((light.at, 0.4)),
            Self::Own(own) => match own.shape() {
                Shape::Disc(at, radius) => Some((at, radius)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Its corners, if it is a polygon of the game's own.
    pub fn own_outline(&self) -> Option<&[Vec2]> {
        if let Shape::Polygon(outline) = self.own()?.shape() { Some(outline) } else { None }
    }

    /// Zero inside it.
    fn distance(&self, point: Vec2) -> f32 {
        match (self, self.disc()) {
            (_, Some((at, radius))) => (at.distance(point) - radius).max(0.0),
            (Self::Room(room), _) if encloses(&room.outline, point) => 0.0,
            (Self::Obstacle(it), _) if encloses(&it.corners(), point) => 0.0,
            _ if self.own_outline().is_some_and(|it| encloses(it, point)) => 0.0,
            _ => {
                let gaps =
                    self.sides().into_iter().map(|(a, b)| nearest_on(a, b, point).distance(point));
                gaps.fold(f32::MAX, f32::min)
            }
        }
    }
}

pub fn chain_sides(points: &[Vec2], closed: bool) -> Vec<(Vec2, Vec2)> {
    sides(points).take(points.len().saturating_sub(usize::from(!closed))).collect()
}

/// To the centimetre, so that files read well.
pub fn tidy(point: Vec2) -> Vec2 {
    (point * 100.0).round() / 100.0 + 0.0
}

/// The item within `reach` of a point. Small things win over the large ones that they lie on.
pub fn pick<O: OwnItem>(items: &[Item<O>], point: Vec2, reach: f32) -> Option<&Item<O>> {
    let size = |item: &Item<O>| {
        let corners = item.own_outline().and_then(|it| extent(it.iter().copied()));
        corners.map_or(0.0, |(min, max)| (max - min).element_product())
    };
    let near = items.iter().rev().map(|item| (item.distance(point), item));
    let near = near.filter(|&(distance, _)| distance <= reach);
    let best = near.min_by(|(a_gap, a), (b_gap, b)| {
        let by_depth = a.kind().depth.cmp(&b.kind().depth);
        by_depth.then(a_gap.total_cmp(b_gap)).then(size(a).total_cmp(&size(b)))
    });
    best.map(|it| it.1)
}

/// Adds an item and returns its id. Unless it brings one that is free, that is like `light_3`.
pub fn add<O: OwnItem>(items: &mut Vec<Item<O>>, mut item: Item<O>) -> Id {
    let kind = item.kind();
    let is_free = |id: &Id| !id.is_empty() && items.iter().all(|it| it.id() != id);
    let mut number = items.iter().filter(|it| it.kind() == kind).count();
    let numbered = loop {
        number += 1;
        let id = Id::new(&format!("{}_{number}", kind.noun.replace(' ', "_")));
        if is_free(&id) {
            break id;
        }
    };
    if !is_free(item.id()) {
        *item.id_mut() = numbered;
    }
    let name = O::name_for(&item, items).unwrap_or_else(|| {
        // Assets ask for a route by name, so a copy may not keep its original's.
        let (name, mut routes) = (item.name(), items.iter().filter(|it| it.kind() == Kind::ROUTE));
        let is_taken = kind == Kind::ROUTE && routes.any(|it| it.name() == name);
        if name.is_empty() || is_taken { format!("{} {number}", kind.title()) } else { name }
    });
    if let Some(own) = item.name_mut() {
        *own = name;
    }
    let id = item.id().clone();
    items.push(item);
    id
}
