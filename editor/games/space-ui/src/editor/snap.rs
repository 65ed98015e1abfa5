//! Where a point lands: on a corner, on a wall or on the grid.

use glam::Vec2;
use wiles_space::geometry::nearest_on;

use super::OwnItem;
use super::item::{Item, Kind, tidy};

const ANGLE_STEP_DEG: f32 = 15.0;

#[derive(Clone)]
pub struct Snap<'a, O: OwnItem> {
    /// The grid's step in metres, or `None` while snapping is off.
    pub step: Option<f32>,
    /// Screen points to the metre.
    pub scale: f32,
    pub items: &'a [Item<O>],
}

impl<O: OwnItem> Copy for Snap<'_, O> {}

/// A place on a wall.
#[derive(Clone, Copy)]
pub struct OnWall {
    pub at: Vec2,
    /// The ends of that stretch of the wall.
    pub side: (Vec2, Vec2),
    /// The unit vector from the wall towards the point that was asked about.
    pub normal: Vec2,
}

impl<O: OwnItem> Snap<'_, O> {
    pub fn to_grid(self, point: Vec2) -> Vec2 {
        tidy(self.step.map_or(point, |step| (point / step).round() * step))
    }

    /// Never zero.
    pub fn length(self, length: f32) -> f32 {
        self.to_grid(Vec2::splat(length)).x.max(self.step.unwrap_or(0.1))
    }

    pub fn degrees(self, direction: Vec2) -> f32 {
        let step = if self.step.is_some() { ANGLE_STEP_DEG } else { 1.0 };
        (direction.to_angle().to_degrees() / step).round() * step + 0.0
    }

    /// For a corner of a wall or a room, which should meet the others exactly.
    pub fn to_structure(self, point: Vec2) -> Vec2 {
        let Some(step) = self.step else { return tidy(point) };
        let reach = (8.0 / self.scale).min(step.max(0.6));
        let structure = self.items.iter().filter(|it| matches!(it.kind(), Kind::WALL | Kind::ROOM));
        let corners = structure.flat_map(Item::sides).flat_map(|(from, to)| [from, to]);
        let nearest = corners.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        (nearest.filter(|corner| corner.distance(point) <= reach))
            .or_else(|| self.wall_within(point, reach / 2.0).map(|wall| wall.at))
            .unwrap_or_else(|| self.to_grid(point))
    }

    /// For what hangs on a wall or goes through one. It holds while snapping is off, too.
    pub fn to_wall(self, point: Vec2) -> Option<OnWall> {
        self.wall_within(point, (10.0 / self.scale).max(1.0))
    }

    fn wall_within(self, point: Vec2, reach: f32) -> Option<OnWall> {
        let gap = |&(from, to): &(Vec2, Vec2)| nearest_on(from, to, point).distance(point);
        let walls = self.items.iter().filter(|it| it.kind() == Kind::WALL).flat_map(Item::sides);
        let near = walls.filter(|side| side.0 != side.1 && gap(side) <= reach);
        let side = near.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let across = (side.1 - side.0).normalize().perp();
        let normal = across * across.dot(point - side.0).signum();
        Some(OnWall { at: self.along(side, point), side, normal })
    }

    pub fn along(self, (from, to): (Vec2, Vec2), point: Vec2) -> Vec2 {
        tidy(nearest_on(from, to, self.to_grid(point)))
    }
}

impl OnWall {
    /// The ends of an opening this wide, slid along if need be to stay within the wall.
    pub fn opening(self, width: f32) -> (Vec2, Vec2) {
        let (along, length) = (self.side.1 - self.side.0).normalize_and_length();
        let width = width.min(length);
        let start = (self.at.distance(self.side.0) - width / 2.0).min(length - width).max(0.0);
        (tidy(self.side.0 + along * start), tidy(self.side.0 + along * (start + width)))
    }
}
