//! Drawing a level with the pointer while its agents run.

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use wiles::shell::Control;
use wiles_stealth::ShowsSim;
use wiles_stealth::{ArtKind, Level, Map, Scenario, Vec2};

use crate::harness::Driver;
use crate::shell::await_watcher;
use crate::tree_canvas::{copied, paste};

const YARD: &str = "levels/yard.level.ron";
const SCENARIO: &str = "scenarios/yard.scenario.ron";

/// A hall, and free ground to its right that the two lights keep in view.
const LEVEL_TEXT: &str = r#"(
    version: 1,
    id: "yard",
    // The only wall so far.
    walls: [(id: "outer", points: [(0, 0), (16, 0), (16, 12), (0, 12)], closed: true)],
    rooms: [(id: "hall", name: "Hall", outline: [(0, 0), (16, 0), (16, 12), (0, 12)])],
    artworks: [(id: "sunset", name: "Sunset", at: (8, 0), facing_deg: 90)],
    lights: [(id: "near", at: (-2, -2), radius: 1), (id: "far", at: (28, 14), radius: 1)],
    exits: [(id: "door", name: "Door", at: (1, 6), facing_deg: 180)],
    spawn_points: [(id: "way_in", role: Thief, at: (2, 10))],
)"#;
const SCENARIO_TEXT: &str = r#"(
    version: 1,
    id: "yard_raid",
    level: "yard",
    params: {"target": "sunset"},
    spawns: [(id: "thief", agent: "art_thief", role: Thief, at: "way_in")],
)"#;

struct Canvas {
    app: Driver,
}

impl Canvas {
    fn open() -> Self {
        let mut app = Driver::examples_with(&[(YARD, LEVEL_TEXT), (SCENARIO, SCENARIO_TEXT)]);
        app.with_cx(|cx| cx.control(Control::Scenario(SCENARIO.to_owned())));
        app.open(YARD);
        app.click("Select and move");
        Self { app }
    }

    /// Where a point of the level is on screen, going by the markers of the two lights.
    fn at(&self, (x, y): (f32, f32)) -> Pos2 {
        let [near, far] = ["Light: near", "Light: far"].map(|it| self.app.find(it).rect().center());
        near + (far - near) * egui::vec2((x + 2.0) / 30.0, (y + 2.0) / 16.0)
    }

    fn key(&mut self, key: Key) {
        self.app.press(Modifiers::NONE, key);
    }

    fn click(&mut self, point: (f32, f32)) {
        self.app.click_at(self.at(point), PointerButton::Primary);
    }

    fn drag(&mut self, from: (f32, f32), to: (f32, f32)) {
        self.app.pass_secs(1.0);
        self.app.drag(self.at(from), self.at(to));
    }

    /// Takes a tool by its key, and clicks each point.
    fn place(&mut self, tool: Key, points: &[(f32, f32)]) {
        self.key(tool);
        points.iter().for_each(|&point| self.click(point));
    }

    /// A second room that shares the hall's right wall, with no way in yet.
    fn with_annex(mut self) -> Self {
        self.key(Key::R);
        self.drag((16.1, 2.1), (24.9, 9.9));
        self
    }

    fn level(&self) -> &Level {
        self.app.project().get(YARD).unwrap()
    }

    fn running_map(&self) -> &Map {
        self.app.live().sim().unwrap().map()
    }

    fn has_problem(&self, words: &str) -> bool {
        let problems = self.app.project().diagnostics().iter();
        problems.filter(|it| it.file == YARD).any(|it| it.message.contains(words))
    }

    fn undo(&mut self) {
        self.app.press(Modifiers::COMMAND, Key::Z);
    }
}

fn points(list: &[(f32, f32)]) -> Vec<Vec2> {
    list.iter().copied().map(Vec2::from).collect()
}

#[test]
fn a_drawn_room_snaps_gets_the_walls_it_lacks_and_finds_its_doorway() {
    let mut canvas = Canvas::open().with_annex();
    let corners = points(&[(16.0, 2.0), (25.0, 2.0), (25.0, 10.0), (16.0, 10.0)]);
    assert_eq!(canvas.level().rooms[1].outline, corners);
    let wall = &canvas.level().walls[1];
    assert_eq!((&wall.points, wall.closed), (&corners, false), "the shared wall is not doubled");
    assert!(canvas.has_problem("has no doorway"));

    canvas.place(Key::D, &[(16.3, 6.1)]);
    let doorway = &canvas.level().doorways[0];
    assert_eq!(vec![doorway.from, doorway.to], points(&[(16.0, 5.0), (16.0, 7.0)]));
    assert_eq!([0, 1].map(|room| canvas.running_map().doorways_of(room).len()), [1, 1]);
    assert!(!canvas.has_problem(""));
    canvas.place(Key::V, &[(21.0, 6.0)]);
    assert!(canvas.app.shows("To Hall"));
}

#[test]
fn every_tool_adds_its_item_as_one_undo_step_and_the_file_keeps_them() {
    let mut canvas = Canvas::open();
    let mut versions = vec![canvas.level().clone()];
    let clicks: [(Key, &[(f32, f32)]); 11] = [
        (Key::W, &[(12.0, 0.0), (12.0, 4.0), (16.0, 4.0), (16.0, 4.0)]),
        (Key::R, &[(18.0, 2.0), (24.0, 2.0), (21.0, 8.0), (18.0, 2.0)]),
        (Key::D, &[(12.0, 2.0)]),
        (Key::T, &[(14.0, 4.2)]),
        (Key::E, &[(6.0, 11.6)]),
        (Key::O, &[(7.0, 6.0)]),
        (Key::A, &[(4.0, 0.4)]),
        (Key::L, &[(5.0, 5.0)]),
        (Key::H, &[(14.9, 11.1)]),
        (Key::S, &[(10.0, 9.0)]),
        (Key::P, &[(3.0, 3.0), (10.0, 3.0), (10.0, 3.0)]),
    ];
    for (tool, points) in clicks {
        canvas.place(tool, points);
        assert_ne!(versions.last(), Some(canvas.level()), "{tool:?} did nothing");
        versions.push(canvas.level().clone());
    }
    canvas.app.press(Modifiers::SHIFT, Key::P);
    [(3.0, 8.0), (12.0, 8.0)].into_iter().for_each(|point| canvas.click(point));
    canvas.key(Key::Enter);

    let drawn = canvas.level().clone();
    assert_eq!(drawn.walls[1].points, points(&[(12.0, 0.0), (12.0, 4.0), (16.0, 4.0)]));
    assert_eq!(drawn.rooms[0].patrol, points(&[(3.0, 8.0), (12.0, 8.0)]));
    assert_eq!(drawn.routes[0].points, points(&[(3.0, 3.0), (10.0, 3.0)]));
    let (vent, painting) = (&drawn.vents[0], &drawn.artworks[1]);
    assert_eq!(vec![vent.from, vent.to], points(&[(14.0, 4.75), (14.0, 3.25)]));
    assert_eq!((painting.kind, painting.facing_deg), (ArtKind::Painting, 90.0));
    assert_eq!(vec![painting.at, drawn.spots[0].at], points(&[(4.0, 0.0), (15.0, 11.0)]));
    assert_eq!(*canvas.running_map().level(), drawn, "the run has it before any save");

    canvas.app.press(Modifiers::COMMAND, Key::S);
    let saved = fs::read_to_string(canvas.app.file(YARD)).unwrap();
    assert!(saved.contains("// The only wall so far."));
    assert_eq!(wiles_runtime::tooling::read::<Level>(YARD, &saved).unwrap(), drawn);
    while let Some(earlier) = versions.pop() {
        canvas.undo();
        assert_eq!(*canvas.level(), earlier);
    }
}

#[test]
fn an_unreachable_spot_and_a_path_through_a_wall_are_listed_until_mended() {
    let mut canvas = Canvas::open().with_annex();
    canvas.place(Key::H, &[(22.0, 4.0)]);
    canvas.place(Key::P, &[(12.0, 6.0), (20.0, 6.0), (20.0, 6.0)]);
    for words in ["hiding spot cannot be reached", "goes through a wall from waypoint 1 to 2"] {
        assert!(canvas.has_problem(words) && canvas.app.shows(words), "{words}");
    }
    canvas.app.click("Cut doorways");
    canvas.click((16.0, 6.0));
    assert!(!canvas.has_problem(""), "{:?}", canvas.app.project().diagnostics());
}

#[test]
fn a_dragged_corner_takes_its_room_along_and_escape_cancels_a_drag() {
    let mut canvas = Canvas::open();
    let before = canvas.level().clone();
    canvas.click((4.0, 12.0));
    canvas.drag((16.0, 12.0), (19.1, 12.9));
    let (level, corner) = (canvas.level(), Vec2::new(19.0, 13.0));
    assert_eq!((level.walls[0].points[2], level.rooms[0].outline[2]), (corner, corner));
    canvas.undo();
    assert_eq!(*canvas.level(), before);

    let (from, to) = (canvas.at((2.0, 10.0)), canvas.at((6.0, 8.0)));
    canvas.app.begin_drag(from, to);
    assert_eq!(canvas.level().spawn_points[0].at, Vec2::new(6.0, 8.0));
    canvas.key(Key::Escape);
    canvas.app.end_drag(to);
    assert_eq!(*canvas.level(), before);
}

#[test]
fn a_marquee_selects_what_is_then_nudged_duplicated_and_deleted() {
    let mut canvas = Canvas::open();
    canvas.place(Key::H, &[(6.0, 5.0), (9.0, 5.0), (13.0, 9.0)]);
    canvas.key(Key::V);
    canvas.drag((4.0, 3.0), (11.0, 7.0));
    canvas.key(Key::ArrowDown);
    canvas.app.press(Modifiers::COMMAND, Key::D);
    let spots = |canvas: &Canvas| canvas.level().spots.iter().map(|it| it.at).collect::<Vec<_>>();
    let all = points(&[(6.0, 5.5), (9.0, 5.5), (13.0, 9.0), (7.0, 6.5), (10.0, 6.5)]);
    assert_eq!(spots(&canvas), all);
    canvas.key(Key::Delete);
    assert_eq!(spots(&canvas), all[..3]);
}

#[test]
fn a_cut_route_is_pasted_at_the_pointer_and_only_its_second_copy_is_renamed() {
    let mut canvas = Canvas::open();
    canvas.place(Key::P, &[(3.0, 3.0), (7.0, 3.0), (7.0, 3.0)]);
    canvas.key(Key::V);
    canvas.app.type_into("Name", "Beat");
    canvas.click((4.0, 3.0));
    let text = copied(&mut canvas.app, Event::Cut);
    assert_eq!(canvas.level().routes, []);
    paste(&mut canvas.app, "a shopping list");
    assert!(canvas.app.shows("Nothing was pasted"));
    for point in [(10.0, 8.0), (10.0, 5.0)] {
        canvas.click(point);
        paste(&mut canvas.app, &text);
    }
    let routes = canvas.level().routes.iter();
    assert_eq!(
        routes.map(|it| (it.id.as_str(), it.name.as_str(), it.points.clone())).collect::<Vec<_>>(),
        [
            ("route_1", "Beat", points(&[(8.0, 8.0), (12.0, 8.0)])),
            ("route_2", "Route 2", points(&[(8.0, 5.0), (12.0, 5.0)])),
        ]
    );
}

#[test]
fn without_snapping_a_point_lands_where_it_is_put() {
    let mut canvas = Canvas::open();
    canvas.key(Key::G);
    canvas.place(Key::H, &[(6.2, 5.2)]);
    assert!(canvas.level().spots[0].at.distance(Vec2::new(6.2, 5.2)) < 0.06);
}

#[test]
fn the_inspector_moves_an_item_and_scenarios_follow_its_id() {
    let mut canvas = Canvas::open();
    canvas.click((8.0, 0.3));
    canvas.app.type_into("Position x", "10");
    canvas.app.type_into("Id", "door");
    assert!(canvas.app.shows("The id `door` is taken"));
    canvas.app.type_into("Id", "dusk");
    let artwork = &canvas.level().artworks[0];
    assert_eq!((artwork.id.as_str(), artwork.at.x), ("dusk", 10.0));
    let scenario = canvas.app.project().get::<Scenario>(SCENARIO).unwrap();
    assert_eq!(scenario.params["target"].as_str(), "dusk");
    assert!(!canvas.app.live().is_stale());
}

#[test]
fn a_spawn_point_follows_the_id_of_its_route() {
    const PATH: &str = "levels/yard.level.ron";
    let level = r#"(version: 1, id: "yard", routes: [(id: "round", points: [(2, 2), (8, 2)])],
        spawn_points: [(id: "post", at: (2, 5), route: "round")])"#;
    let mut app = Driver::examples_with(&[(PATH, level)]);
    app.with_cx(|cx| cx.reveal(PATH, "round".into()));
    app.type_into("Id", "beat");
    assert_eq!(app.project().get::<Level>(PATH).unwrap().spawn_points[0].route.as_str(), "beat");
}

#[test]
fn a_wall_drawn_in_the_thiefs_way_is_walked_round() {
    let mut canvas = Canvas::open();
    canvas.app.ticks(10);
    canvas.key(Key::W);
    canvas.drag((0.0, 4.0), (13.0, 4.0));
    let mut sim = canvas.app.live().sim().unwrap().clone();
    assert_eq!(sim.tick(), 10, "the run goes on");
    let mut farthest_right = 0.0_f32;
    while sim.outcome().is_none() {
        sim.step();
        farthest_right = farthest_right.max(sim.actors()[0].body.pos.x);
    }
    assert!(farthest_right > 13.0 && sim.metrics().stolen_at_tick.is_some());
}

#[test]
fn a_level_saved_by_another_program_reaches_the_canvas_and_the_run() {
    let mut canvas = Canvas::open();
    let spot = r#"spots: [(id: "nook", at: (14, 2))], exits:"#;
    fs::write(canvas.app.file(YARD), LEVEL_TEXT.replace("exits:", spot)).unwrap();
    await_watcher(&mut canvas.app, |app| app.shows("Hiding spot: nook"));
    assert_eq!(canvas.running_map().level().spots.len(), 1);
}
