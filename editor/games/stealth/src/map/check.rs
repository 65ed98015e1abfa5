//! What is wrong with a level.

use glam::Vec2;
use wiles_runtime::Diagnostic;
use wiles_runtime::tooling::Id;
use wiles_space::{Footprint, Layout, Warnings};

use super::{Map, Mask, Place};
use crate::files::{Level, Role, RoomKind};

pub(super) fn footprints<'a>(
    level: &'a Level,
    layout: &Layout<'a, RoomKind>,
) -> Vec<Footprint<'a>> {
    let mut all = layout.footprints();
    all.extend(level.artworks.iter().map(|it| (&it.id, vec![it.at], it.facing_deg)));
    all.extend(level.spots.iter().map(|it| (&it.id, vec![it.at], 0.0)));
    all.extend(level.vents.iter().map(|it| (&it.id, vec![it.from, it.to], 0.0)));
    all.extend(level.routes.iter().map(|it| (&it.id, it.points.clone(), 0.0)));
    all.extend(level.exits.iter().map(|it| (&it.id, vec![it.at], it.facing_deg)));
    all.extend(level.spawn_points.iter().map(|it| {
        let lens = it.lens.map_or(0.0, |lens| lens.fov_deg + lens.range + lens.sweep_deg);
        (&it.id, vec![it.at], it.facing_deg + lens)
    }));
    all
}

struct Checker<'a> {
    map: &'a Map,
    on_foot: Box<dyn FnMut(Vec2) -> bool + 'a>,
    by_vents: Box<dyn FnMut(Vec2) -> bool + 'a>,
}

impl Map {
    /// The mistakes that a run survives. They are warnings, so that a half-drawn level still runs.
    pub fn problems(&self) -> Vec<Diagnostic> {
        self.problems.get_or_init(|| self.find_problems()).clone()
    }

    fn find_problems(&self) -> Vec<Diagnostic> {
        let mut checker = Checker {
            map: self,
            on_foot: Box::new(self.reachability(Mask::Floor)),
            by_vents: Box::new(self.reachability(Mask::FloorAndLinks)),
        };
        let mut warnings = Warnings::new(&self.file, self);
        checker.structure(&mut warnings);
        checker.destinations(&mut warnings);
        warnings.found
    }
}

impl Checker<'_> {
    fn structure(&mut self, warnings: &mut Warnings) {
        let (map, level) = (self.map, &self.map.level);
        level.walls.iter().for_each(|wall| warnings.check_wall(wall));
        for (index, room) in level.rooms.iter().enumerate() {
            let name = map.name_of(Place::Room(index));
            if room.outline.len() < 3 {
                let message = format!("the room “{name}” has fewer than three corners");
                warnings.add(&room.id, message, "Add a corner.");
            } else if map.doorways_of(index).is_empty()
                && room.kind != RoomKind::Closet
                && level.rooms.len() > 1
                && !self.is_open_plan(index)
            {
                let remedy = "Draw a doorway on its edge, or make it a closet.";
                warnings.add(&room.id, format!("the room “{name}” has no doorway"), remedy);
            }
            self.patrol(warnings, &room.id, &format!("the patrol path of “{name}”"), &room.patrol);
        }
        level.doorways.iter().for_each(|doorway| warnings.check_doorway(doorway));
        for (index, route) in level.routes.iter().enumerate() {
            let what = format!("the route “{}”", map.name_of(Place::Route(index)));
            if route.points.is_empty() {
                warnings.add(
                    &route.id,
                    format!("{what} has no waypoints"),
                    "Add one, or delete it.",
                );
            }
            self.patrol(warnings, &route.id, &what, &route.points);
        }
        for spawn in level.spawn_points.iter().filter(|spawn| !spawn.route.is_empty()) {
            if level.routes.iter().all(|route| route.id != spawn.route) {
                let message = format!("the level has no route `{}`", spawn.route);
                warnings.add(&spawn.id, message, "Choose another route for the point, or none.");
            }
        }
        if level.exits.is_empty() && !level.artworks.is_empty() {
            let (message, remedy) =
                ("the level has no exit", "Add one, so that a thief can escape.");
            warnings.found.push(Diagnostic::warning(&map.file, message, remedy));
        }
    }

    /// A level with no doorways at all joins its rooms by gaps in the walls.
    fn is_open_plan(&mut self, room: usize) -> bool {
        let middle = self.map.place(self.map.entity(Place::Room(room)));
        self.map.level.doorways.is_empty() && middle.is_some_and(|(_, at)| (self.on_foot)(at))
    }

    fn patrol(&mut self, warnings: &mut Warnings, id: &Id, what: &str, points: &[Vec2]) {
        warnings.check_loop((id, what), points, |warnings, what, at| {
            self.standing_place(warnings, id, what, at, Mask::Floor);
        });
    }

    fn destinations(&mut self, warnings: &mut Warnings) {
        let (map, level) = (self.map, &self.map.level);
        for spot in &level.spots {
            self.standing_place(
                warnings,
                &spot.id,
                "the hiding spot",
                spot.at,
                Mask::FloorAndLinks,
            );
        }
        for vent in &level.vents {
            self.standing_place(
                warnings,
                &vent.id,
                "the vent's first end",
                vent.from,
                Mask::FloorAndLinks,
            );
            self.standing_place(
                warnings,
                &vent.id,
                "the vent's second end",
                vent.to,
                Mask::FloorAndLinks,
            );
        }
        for (index, artwork) in level.artworks.iter().enumerate() {
            let what = "the place in front of the artwork";
            self.standing_place(
                warnings,
                &artwork.id,
                what,
                map.viewpoint(index),
                Mask::FloorAndLinks,
            );
        }
        for exit in &level.exits {
            self.standing_place(warnings, &exit.id, "the exit", exit.at, Mask::FloorAndLinks);
        }
        for spawn in level.spawn_points.iter().filter(|spawn| spawn.role != Role::Camera) {
            self.standing_place(
                warnings,
                &spawn.id,
                "the spawn point",
                spawn.at,
                spawn.role.mask(),
            );
        }
    }

    fn standing_place(
        &mut self,
        warnings: &mut Warnings,
        id: &Id,
        what: &str,
        at: Vec2,
        mask: Mask,
    ) {
        if !self.map.is_free(at) {
            warnings.add(
                id,
                format!("{what} is in a wall or furniture"),
                "Move it onto free floor.",
            );
        } else if mask == Mask::Floor && !(self.on_foot)(at) {
            warnings.add(
                id,
                format!("{what} cannot be reached on foot"),
                "Add a doorway, or move it.",
            );
        } else if !(self.by_vents)(at) {
            warnings.add(
                id,
                format!("{what} cannot be reached"),
                "Add a doorway or a vent, or move it.",
            );
        }
    }
}
