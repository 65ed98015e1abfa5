//! Games that are nothing like the arena, each a matter of data.

use crate::support::{Files, MAIN, STAND_INS, measure};

fn tower_defence(towers: &str) -> Files {
    Files::new(&[
        (
            "host.ron",
            r#"actions: [(name: "Fire", params: [(name: "at", type: Entity)])],
            functions: [(name: "in_range", returns: List(Entity, 16))], properties: [(name: "progress", type: Float)]"#,
        ),
        (
            "graphs/tower.tree.ron",
            r#"root: "top", nodes: [(id: "top", kind: Sequence, children: ["any", "fire"]),
            (id: "any", kind: Condition(test: "len(in_range) > 0")),
            (id: "fire", kind: Action(name: "Fire", args: {"at": "max_by(in_range, it => it.progress)"}))]"#,
        ),
        (
            "sandbox/values.board.ron",
            r#"keys: [(name: "hp", type: Float, default: 3), (name: "progress", type: Float),
            (name: "lives", type: Int, scope: World, default: 5), (name: "wave", type: Int, scope: World)]"#,
        ),
        (
            "sandbox/march.tree.ron",
            r#"root: "top", nodes: [(id: "top", kind: Sequence, children: ["each", "leak", "go"]),
            (id: "each", kind: ForEach(list: "route('Road')", item: "point"), children: ["walk"]),
            (id: "walk", kind: Action(name: "MoveTo", args: {"to": "point", "within": 0.6})),
            (id: "leak", kind: Set(key: "world.lives", op: Add, value: -1)), (id: "go", kind: Action(name: "Remove", args: {"target": "me"}))]"#,
        ),
        (
            "sandbox/creep.kind.ron",
            r#"brain: "march", team: "Creeps", values: {"speed": 2}, rules: [
            (id: "goes", effects: [Set(key: "progress", op: Add, value: "dt")]),
            (id: "dies", when: "hp <= 0", effects: [Action(name: "Remove", args: {"target": "me"})])]"#,
        ),
        ("sandbox/tower.kind.ron", r#"brain: "tower", team: "Towers", values: {"speed": 0}"#),
        (
            "sandbox/field.map.ron",
            &format!(
                r#"routes: [(id: "road", name: "Road", points: [(8.0, 0.0), (8.0, 8.0), (16.0, 8.0)])],
            markers: [(id: "gate", name: "Gate", at: (0.0, 0.0)), {towers}]"#
            ),
        ),
        (
            STAND_INS,
            r#"functions: [(name: "in_range", value: "filter(enemies, it => gap(it) < 5)")],
            actions: [(name: "Fire", secs: 0.4, effects: [Set(key: "at.hp", op: Add, value: -1)])]"#,
        ),
        (
            MAIN,
            r#"map: "field", rules: [(id: "waves", when: "world.wave < 3 && number_of(creep) == 0", effects: [
                Set(key: "world.wave", op: Add, value: 1),
                Action(name: "Spawn", args: {"of": "creep", "at": "named('Gate').pos", "count": "3 + world.wave"})])],
            outcomes: [(name: "overrun", when: "world.lives <= 0"), (name: "held", when: "world.wave == 3 && number_of(creep) == 0")]"#,
        ),
    ])
}

#[test]
fn towers_hold_a_road_against_waves_that_overrun_it_without_them() {
    let towers =
        r#"(id: "a", kind: "tower", at: (6.0, 3.0)), (id: "b", kind: "tower", at: (10.0, 6.0))"#;
    assert_eq!(
        [tower_defence("").play(0).outcome, tower_defence(towers).play(0).outcome],
        ["overrun", "held"]
    );
}

#[test]
fn a_herd_that_steers_by_its_neighbours_gathers() {
    let spread_with = |cohesion: f32| {
        let files = Files::new(&[
            (
                "host.ron",
                r#"keys: [(name: "pos", type: Vec2)], functions: [(name: "flock", returns: List(Entity, 32))],
                actions: [(name: "Head", params: [(name: "way", type: Vec2, live: true)])]"#,
            ),
            (
                "graphs/sheep.tree.ron",
                &format!(
                    r#"root: "head", nodes: [(id: "head", kind: Action(name: "Head",
                args: {{"way": "(sum(flock, it => it.pos) / len(flock) - pos) * {cohesion:?}"}}))]"#
                ),
            ),
            ("sandbox/sheep.kind.ron", r#"brain: "sheep""#),
            (
                "sandbox/down.map.ron",
                r#"areas: [(id: "down", name: "Down", outline: [(0.0, 0.0), (30.0, 0.0), (30.0, 30.0), (0.0, 30.0)])]"#,
            ),
            (
                STAND_INS,
                r#"functions: [(name: "flock", value: "of_kind(sheep)")],
                actions: [(name: "Head", run: Action(name: "Steer", args: {"direction": "way"}), endless: true)]"#,
            ),
            (
                MAIN,
                r#"map: "down", time_limit_secs: 70.0, spawns: [(id: "sheep", kind: "sheep", count: 20, at: "Down")],
                measures: [(name: "spread", value: "max(of_kind(sheep), a => max(of_kind(sheep), b => distance(a.pos, b.pos)))"),
                    (name: "closest", value: "min(of_kind(sheep), a => min(of_kind(sheep), b => a == b ? 9 : distance(a.pos, b.pos)))")]"#,
            ),
        ]);
        let played = files.play(3);
        assert!(played.warnings.is_empty() && measure(&played, "closest") > 0.55, "{played:?}");
        measure(&played, "spread")
    };
    assert!(spread_with(0.0) > 25.0 && spread_with(0.3) < 8.0);
}

#[test]
fn a_game_with_no_space_is_played_in_values_and_turns() {
    let bank_at = |limit: u32| {
        Files::new(&[
            (
                "host.ron",
                r#"keys: [(name: "pot", type: Int)], actions: [(name: "Roll"), (name: "Bank", instant: true)]"#,
            ),
            (
                "graphs/gambler.tree.ron",
                &format!(
                    r#"root: "top", nodes: [(id: "top", kind: Selector, children: ["safe", "roll"]),
                (id: "safe", kind: Sequence, children: ["enough", "bank"]), (id: "enough", kind: Condition(test: "pot >= {limit}")),
                (id: "bank", kind: Action(name: "Bank")), (id: "roll", kind: Action(name: "Roll"))]"#
                ),
            ),
            (
                "sandbox/values.board.ron",
                r#"keys: [(name: "pot", type: Int), (name: "score", type: Int), (name: "die", type: Int)]"#,
            ),
            ("sandbox/gambler.kind.ron", r#"brain: "gambler""#),
            (
                STAND_INS,
                r#"actions: [(name: "Bank", effects: [Set(key: "score", op: Add, value: "pot"), Set(key: "pot", value: 0)]),
                (name: "Roll", secs: 0.1, effects: [Set(key: "die", value: "1 + floor(random(0, 6))"), Set(key: "pot", value: "die == 1 ? 0 : pot + die")])]"#,
            ),
            (
                MAIN,
                r#"spawns: [(id: "gambler", kind: "gambler")], measures: [(name: "score", value: "nearest(gambler).score")]"#,
            ),
        ])
    };
    let score = |limit| measure(&bank_at(limit).play(1), "score");
    assert!(
        score(20) > 2.0 * score(100) && score(100) > 0.0,
        "{} against {}",
        score(20),
        score(100)
    );
}
