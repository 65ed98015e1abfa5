//! The mistakes that any game's level may have. A run survives them, so they are warnings.

use glam::Vec2;
use wiles_runtime::Diagnostic;
use wiles_runtime::tooling::Id;

use crate::geometry::sides;
use crate::{Doorway, Space, Wall};

const NARROWEST_DOORWAY: f32 = 1.3;

/// Gathers the warnings about one file.
pub struct Warnings<'a> {
    file: &'a str,
    space: &'a Space,
    pub found: Vec<Diagnostic>,
}

impl<'a> Warnings<'a> {
    pub fn new(file: &'a str, space: &'a Space) -> Self {
        Self { file, space, found: Vec::new() }
    }

    pub fn add(&mut self, id: &Id, message: impl Into<String>, remedy: &str) {
        self.found.push(Diagnostic::warning(self.file, message, remedy).on_item(id));
    }

    pub fn check_wall(&mut self, wall: &Wall) {
        if wall.points.len() < 2 {
            self.add(&wall.id, "the wall has fewer than two points", "Add a point, or delete it.");
        }
    }

    pub fn check_doorway(&mut self, doorway: &Doorway) {
        let [one, other] = doorway.ends();
        if doorway.from.distance(doorway.to) < NARROWEST_DOORWAY {
            let remedy = format!("Make it at least {NARROWEST_DOORWAY} m wide.");
            self.add(&doorway.id, "the doorway is too narrow to walk through", &remedy);
        } else if !self.space.nav.is_open(one, other) {
            let remedy = "Lay it along its wall, and keep furniture a step away.";
            self.add(&doorway.id, "the doorway is blocked", remedy);
        }
    }

    /// `what` is the loop's name in a sentence, and `check_waypoint` is given each point's.
    pub fn check_loop(
        &mut self,
        (id, what): (&Id, &str),
        points: &[Vec2],
        mut check_waypoint: impl FnMut(&mut Self, &str, Vec2),
    ) {
        for (index, (from, to)) in sides(points).enumerate() {
            let (number, next) = (index + 1, (index + 1) % points.len() + 1);
            check_waypoint(self, &format!("waypoint {number} of {what}"), from);
            if self.space.walls_between(from, to) > 0 && (points.len() > 2 || index == 0) {
                let message =
                    format!("{what} goes through a wall from waypoint {number} to {next}");
                self.add(id, message, "Add a waypoint, so that it goes through a doorway.");
            }
        }
    }
}
