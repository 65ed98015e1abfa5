//! What a level must keep to before a space can be built from it.

use std::collections::BTreeSet;

use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_runtime::{Diagnostic, Diagnostics};

use crate::Layout;
use crate::geometry::extent;

/// In metres, each way.
const LARGEST_LEVEL: f32 = 1024.0;
/// Navigation takes time by the square of this.
const MOST_POINTS: usize = 6000;
/// Farther out, floats are too coarse to move a body smoothly.
const FARTHEST_POINT: f32 = 10_000.0;

/// An item's id, its points, and the sum of its other numbers.
pub type Footprint<'a> = (&'a Id, Vec<Vec2>, f32);

impl<'a, Kind> Layout<'a, Kind> {
    /// A game adds those of its own items.
    pub fn footprints(&self) -> Vec<Footprint<'a>> {
        let Self { walls, rooms, doorways, obstacles, lights, .. } = *self;
        let mut all = Vec::new();
        all.extend(walls.iter().map(|it| (&it.id, it.points.clone(), 0.0)));
        all.extend(rooms.iter().map(|it| (&it.id, [&it.outline[..], &it.patrol].concat(), 0.0)));
        all.extend(doorways.iter().map(|it| (&it.id, vec![it.from, it.to], it.base_risk)));
        all.extend(obstacles.iter().map(|it| (&it.id, it.corners().to_vec(), 0.0)));
        all.extend(lights.iter().map(|it| (&it.id, vec![it.at], it.radius)));
        all
    }
}

/// The box round everything in the level, unless its data cannot be used.
pub fn usable_extent(file: &str, items: &[Footprint]) -> Result<(Vec2, Vec2), Diagnostics> {
    let mut errors = Vec::new();
    let mut ids = BTreeSet::new();
    for (id, points, number) in items {
        let mut error = |message: String, remedy| {
            errors.push(Diagnostic::error(file, message, remedy).on_item(id));
        };
        if !ids.insert(*id) {
            error("an earlier item has the same id".to_owned(), "Give each item its own id.");
        }
        if !number.is_finite() || points.iter().any(|point| !point.is_finite()) {
            error("one of its numbers is not finite".to_owned(), "Write an ordinary number.");
        } else if points.iter().any(|point| point.abs().max_element() > FARTHEST_POINT) {
            error(format!("it is more than {FARTHEST_POINT} m from the origin"), "Move it nearer.");
        }
    }
    let points = || items.iter().flat_map(|item| item.1.iter().copied());
    let (min, max) = extent(points()).unwrap_or((Vec2::ZERO, Vec2::splat(20.0)));
    let (size, count) = (max - min, items.iter().map(|it| it.1.len().max(1)).sum::<usize>());
    if errors.is_empty() && size.max_element() > LARGEST_LEVEL {
        let message = format!(
            "the level is {:.0} × {:.0} m, and the limit is {LARGEST_LEVEL} m each way",
            size.x, size.y
        );
        errors.push(Diagnostic::error(file, message, "Move or delete what lies far out."));
    }
    if count > MOST_POINTS {
        let message = format!("the level has {count} points, and the limit is {MOST_POINTS}");
        errors.push(Diagnostic::error(file, message, "Simplify it, or split it in two."));
    }
    if errors.is_empty() { Ok((min, max)) } else { Err(errors.into()) }
}
