//! What is wrong with a map.

use std::collections::BTreeSet;

use glam::Vec2;
use wiles_runtime::tooling::Id;
use wiles_runtime::{Diagnostic, Diagnostics};

use crate::geometry::sides;
use crate::{Doorway, MapFile, Space, Wall, Warnings, usable_extent};

impl MapFile {
    pub(crate) fn usable_extent(&self, path: &str) -> Result<(Vec2, Vec2), Diagnostics> {
        let mut all = self.layout().footprints();
        all.extend(self.routes.iter().map(|it| (&it.id, it.points.clone(), 0.0)));
        all.extend(self.areas.iter().map(|it| (&it.id, it.outline.clone(), 0.0)));
        all.extend(self.markers.iter().map(|it| (&it.id, vec![it.at], it.facing_deg)));
        let extent = usable_extent(path, &all);
        let mut errors = extent.as_ref().err().map_or_else(Vec::new, |errors| errors.to_vec());
        for area in self.areas.iter().filter(|area| area.outline.len() < 3) {
            let message = called("area", &area.name, &area.id) + " has fewer than three corners";
            let error = Diagnostic::error(path, message, "Add a corner, or delete it.");
            errors.push(error.on_item(&area.id));
        }
        if errors.is_empty() { extent } else { Err(errors.into()) }
    }

    /// What is odd but runs. `space` is this map's.
    pub fn warnings(&self, path: &str, space: &Space) -> Vec<Diagnostic> {
        let mut warnings = Warnings::new(path, space);
        let check_place = |warnings: &mut Warnings, id: &Id, what: &str, at: Vec2| {
            if !space.is_free(at) {
                let message = format!("{what} is in a wall or an obstacle");
                warnings.add(id, message, "Move it onto free ground.");
            }
        };
        self.walls.iter().for_each(|wall| warnings.check_wall(wall));
        for room in self.rooms.iter().filter(|room| room.outline.len() < 3) {
            let message = called("room", &room.name, &room.id) + " has fewer than three corners";
            warnings.add(&room.id, message, "Add a corner, or delete it.");
        }
        for doorway in &self.doorways {
            if self.has_wall_at(doorway) {
                warnings.check_doorway(doorway);
            } else {
                let remedy = "Drag it onto a wall, or delete it.";
                warnings.add(&doorway.id, "the doorway is on no wall", remedy);
            }
        }
        for route in &self.routes {
            let (id, what) = (&route.id, called("route", &route.name, &route.id));
            if route.points.is_empty() {
                warnings.add(id, format!("{what} has no waypoints"), "Add one, or delete it.");
            }
            warnings.check_loop((id, &what), &route.points, |warnings, what, at| {
                check_place(warnings, id, what, at);
            });
        }
        for area in self.areas.iter().filter(|area| covers_nothing(&area.outline)) {
            let message = called("area", &area.name, &area.id) + " covers no ground";
            warnings.add(
                &area.id,
                message,
                "Move its corners apart, so that they are not in line.",
            );
        }
        for marker in &self.markers {
            let what = called("marker", &marker.name, &marker.id);
            check_place(&mut warnings, &marker.id, &what, marker.at);
        }
        let places = self.areas.iter().map(|it| (&it.id, &it.name));
        let places = places.chain(self.markers.iter().map(|it| (&it.id, &it.name)));
        check_names(&mut warnings, "marker or area", places);
        check_names(&mut warnings, "route", self.routes.iter().map(|it| (&it.id, &it.name)));
        warnings.found
    }

    /// A doorway that fills the gap at the end of a wall counts.
    fn has_wall_at(&self, doorway: &Doorway) -> bool {
        self.walls.iter().flat_map(Wall::sides).any(|(a, b)| {
            doorway.span_along(a, b).is_some_and(|(start, end)| {
                start <= a.distance(b) + Wall::THICKNESS && end >= -Wall::THICKNESS
            })
        })
    }
}

fn called(noun: &str, name: &str, id: &Id) -> String {
    format!("the {noun} “{}”", if name.is_empty() { id.as_str() } else { name })
}

/// Whether its corners are all on one line.
fn covers_nothing(outline: &[Vec2]) -> bool {
    sides(outline).all(|(a, b)| (a - outline[0]).perp_dot(b - outline[0]).abs() < 1e-4)
}

fn check_names<'a>(
    warnings: &mut Warnings,
    noun: &str,
    items: impl Iterator<Item = (&'a Id, &'a String)>,
) {
    let mut names = BTreeSet::new();
    for (id, name) in items.filter(|&(_, name)| !name.is_empty() && !names.insert(name)) {
        let remedy = "Rename one, so that the name tells them apart.";
        warnings.add(id, format!("another {noun} is also named “{name}”"), remedy);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use wiles_runtime::tooling::read;

    use super::*;
    use crate::{Area, Marker, Obstacle, ObstacleKind, Room, Route};

    /// What is wrong with a walled yard once it holds these fields.
    fn problems(fields: &str) -> Vec<String> {
        let walls = r#"[(id: "wall", points: [(0, 0), (20, 0), (20, 10), (0, 10)], closed: true)]"#;
        let text = format!(r#"(version: 1, id: "yard", walls: {walls}, {fields})"#);
        let map: MapFile = read("yard", &text).unwrap();
        let found = map.space("yard").map_or_else(|it| it.to_vec(), |it| map.warnings("yard", &it));
        let line = |it: &Diagnostic| {
            let severity = if it.is_error() { "error" } else { "warning" };
            format!("{severity} {}: {}", it.item.as_deref().unwrap_or(""), it.message)
        };
        found.iter().map(line).collect()
    }

    #[test]
    fn the_starter_is_a_closed_yard_with_no_problems() {
        let map = MapFile::starter("yard".into());
        let (space, middle) = (map.space("yard").unwrap(), Vec2::new(12.0, 8.0));
        assert_eq!(map.warnings("yard", &space), []);
        assert_eq!((space.room_at(middle), space.is_free(middle)), (Some(0), true));
        assert!(!space.nav.are_joined(middle, Vec2::splat(-1.0)));
    }

    #[test]
    fn only_an_edit_to_the_layout_or_its_extent_builds_a_new_space() {
        let mut map = MapFile::starter("cached".into());
        let first = map.space("cached").unwrap();
        map.markers.push(Marker { id: "well".into(), at: Vec2::splat(5.0), ..Marker::default() });
        assert!(Arc::ptr_eq(&first, &map.space("cached").unwrap()));
        map.markers[0].at.x = 40.0;
        assert_eq!(map.space("cached").unwrap().bounds().1.x, 42.0);
        map.walls[0].glass = true;
        assert!(map.space("cached").unwrap().line_of_sight(Vec2::ONE, Vec2::new(30.0, 1.0)));
    }

    #[test]
    fn data_that_cannot_be_used_is_refused_by_item() {
        let fields = r#"areas: [(id: "pen", name: "Pen", outline: [(1, 1), (2, 2)])],
            markers: [(id: "wall", at: (3, 3)), (id: "far", at: (20000, 3))]"#;
        assert_eq!(
            problems(fields),
            [
                "error wall: an earlier item has the same id",
                "error far: it is more than 10000 m from the origin",
                "error pen: the area “Pen” has fewer than three corners",
            ]
        );
    }

    #[test]
    fn a_marker_or_a_waypoint_in_something_solid_is_a_warning() {
        let fields = r#"obstacles: [(id: "oak", kind: Tree, at: (5, 5), size: (3, 3))],
            routes: [(id: "round", points: [(5, 5), (25, 5)])],
            markers: [(id: "a", name: "Well", at: (20, 5)), (id: "b", at: (9, 5))]"#;
        assert_eq!(
            problems(fields),
            [
                "warning round: waypoint 1 of the route “round” is in a wall or an obstacle",
                "warning round: the route “round” goes through a wall from waypoint 1 to 2",
                "warning a: the marker “Well” is in a wall or an obstacle",
            ]
        );
    }

    #[test]
    fn markers_and_areas_share_their_names_and_may_have_none() {
        let fields = r#"areas: [(id: "a", name: "Mill", outline: [(1, 1), (2, 2), (3, 3)])],
            markers: [(id: "b", name: "Mill", at: (5, 5)), (id: "c", at: (6, 5)), (id: "d", at: (7, 5))]"#;
        assert_eq!(
            problems(fields),
            [
                "warning a: the area “Mill” covers no ground",
                "warning b: another marker or area is also named “Mill”",
            ]
        );
    }

    #[test]
    fn a_doorway_must_lie_on_a_wall_and_be_wide_enough() {
        let fields = r#"doorways: [(id: "good", from: (4, 0), to: (6, 0)),
            (id: "slit", from: (9, 0), to: (9.5, 0)), (id: "past", from: (22, 0), to: (24, 0)),
            (id: "loose", from: (4, 5), to: (6, 5))]"#;
        assert_eq!(
            problems(fields),
            [
                "warning slit: the doorway is too narrow to walk through",
                "warning past: the doorway is on no wall",
                "warning loose: the doorway is on no wall",
            ]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        /// Few values, so that points often coincide or lie in line.
        #[test]
        fn any_map_is_refused_or_has_all_its_places_on_its_ground(
            lists in vec(vec((0..40_u8, 0..5_u8), 0..6), 7),
        ) {
            let x = |x: u8| if x == 39 { f32::NAN } else { f32::from(x % 5) * 3.0 };
            let points = |list: usize| -> Vec<Vec2> {
                lists[list].iter().map(|&(a, b)| Vec2::new(x(a), f32::from(b) * 3.0)).collect()
            };
            let id = |noun: &str, at: usize| Id::new(&format!("{noun}_{at}"));
            let mut map = MapFile::default();
            map.walls.push(Wall { id: id("wall", 0), points: points(0), ..Wall::default() });
            map.rooms.push(Room { id: id("room", 0), outline: points(1), ..Room::default() });
            map.routes.push(Route { id: id("route", 0), points: points(2), ..Route::default() });
            if !lists[3].is_empty() {
                map.areas.push(Area { id: id("area", 0), outline: points(3), ..Area::default() });
            }
            for (index, (from, to)) in sides(&points(4)).enumerate() {
                map.doorways.push(Doorway { id: id("door", index), from, to, ..Doorway::default() });
            }
            for (index, (at, size)) in sides(&points(5)).enumerate() {
                let (id, kind) = (id("rock", index), ObstacleKind::Rock);
                map.obstacles.push(Obstacle { id, kind, at, size, angle_deg: 0.0 });
            }
            for (index, at) in points(6).into_iter().enumerate() {
                map.markers.push(Marker { id: id("marker", index), at, ..Marker::default() });
            }
            let has_nan = lists.iter().flatten().any(|it| it.0 == 39);
            let is_usable = !has_nan && !matches!(lists[3].len(), 1 | 2);
            // Not through the cache, which another test watches.
            let extent = map.usable_extent("any");
            prop_assert_eq!(extent.is_ok(), is_usable);
            if let Ok(extent) = extent {
                let space = Space::new(&map.layout(), extent);
                let (min, max) = space.bounds();
                prop_assert!([2, 3, 6].into_iter().flat_map(points).all(|it| it.clamp(min, max) == it));
                prop_assert!(map.warnings("any", &space).iter().all(|it| it.item.is_some()));
            }
        }
    }
}
