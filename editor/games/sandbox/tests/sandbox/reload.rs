//! Edits that reach a run as it goes.

use wiles_runtime::Value;

use crate::support::{MAIN, STAND_INS, build, duel, example};

const KNIGHT: &str = "sandbox/knight.kind.ron";
const DUMMY: &str = "sandbox/dummy.kind.ron";
const YARD: &str = "sandbox/yard.map.ron";

#[test]
fn a_reload_that_changes_nothing_changes_nothing_at_any_moment_of_a_fight() {
    let arena = example("arena");
    let start = || build(&arena, "sandbox/fight.play.ron", &[]).unwrap();
    let [mut plain, mut reloaded] = [start(), start()].map(|it| it.start(2, true).unwrap());
    let again = start();
    while plain.moment().outcome.is_none() {
        let next = plain.moment().tick + 97;
        reloaded.reload(&*again).unwrap();
        assert_eq!(plain.moment(), reloaded.moment());
        assert_eq!(plain.run_to(next).unwrap(), reloaded.run_to(next).unwrap());
    }
}

#[test]
fn a_running_stand_in_keeps_its_place_and_takes_the_new_time_and_effects() {
    let mut run = duel().start();
    run.ticks(140).reload(&duel().replacing(STAND_INS, "secs: 1", "secs: 0.6").replacing(
        STAND_INS,
        "-damage",
        "-2 * damage",
    ));
    assert_eq!(run.number("Dummy", "hp"), 50.0);
    assert_eq!(run.ticks(10).number("Dummy", "hp"), 30.0);
}

#[test]
fn a_stand_in_may_come_and_go_under_a_running_action() {
    let (with, without) =
        (duel(), duel().replacing(STAND_INS, r#"(name: "Attack""#, r#"(name: "Other""#));
    let mut run = without.start();
    let speed = |run: &mut crate::support::Watched| {
        run.value("Knight", "velocity") != Value::Vec2([0.0; 2])
    };
    assert!(!speed(run.ticks(10)));
    assert!(speed(run.reload(&with).ticks(2)));
    assert!(!speed(run.reload(&without).ticks(2)));
    assert_eq!(run.doing("Knight"), "Attack");
}

#[test]
fn a_starting_value_follows_an_edit_only_while_the_run_has_not_changed_it() {
    let tougher = duel().replacing("sandbox/values.board.ron", "default: 50", "default: 80");
    let hp = |run: &mut crate::support::Watched| {
        [run.number("Dummy", "hp"), run.number("Dummy", "max_hp")]
    };
    assert_eq!(hp(duel().start().ticks(10).reload(&tougher)), [80.0, 80.0]);
    assert_eq!(hp(duel().start().ticks(180).reload(&tougher)), [40.0, 80.0]);
    let unsaid = duel().replacing(KNIGHT, r#""speed": 5, "#, "");
    assert_eq!(duel().start().ticks(10).reload(&unsaid).number("Knight", "speed"), 3.0);
}

#[test]
fn spawns_markers_and_kinds_come_and_go_but_the_dead_stay_dead() {
    let lasting = duel().replacing(MAIN, "number_of(dummy) == 0", "false");
    let three =
        lasting.clone().replacing(MAIN, r#"kind: "knight","#, r#"kind: "knight", count: 3,"#);
    let mut run = lasting.start();
    assert_eq!(run.ticks(500).names(), ["Knight"]);
    assert_eq!(run.reload(&three).names(), ["Knight 1", "Knight 2", "Knight 3"]);
    let marked = lasting.clone().replacing(
        YARD,
        "markers: [",
        r#"markers: [(id: "m", kind: "dummy", at: (3.0, 3.0)), "#,
    );
    assert_eq!(run.ticks(1).reload(&marked).names(), ["Knight", "Dummy"]);
    run.reload(&marked.clone().replacing(YARD, "(3.0, 3.0)", "(4.0, -1.0)"));
    assert_eq!(run.value("Dummy", "pos"), Value::Vec2([4.0, -1.0]));
    let no_knights = marked.without(KNIGHT).replacing(
        MAIN,
        r#"(id: "knight", kind: "knight", at: "West"),"#,
        "",
    );
    assert_eq!(run.ticks(5).reload(&no_knights).ticks(5).names(), ["Dummy"]);
}

#[test]
fn an_agent_follows_its_marker_only_if_it_cannot_walk() {
    for (speed, follows) in [("0", true), ("5", false)] {
        let marked =
            duel().replacing(KNIGHT, r#""speed": 5"#, &format!(r#""speed": {speed}"#)).replacing(
                YARD,
                "markers: [",
                r#"markers: [(id: "m", name: "Post", kind: "knight", at: (3.0, 3.0)), "#,
            );
        let mut run = marked.start();
        run.ticks(5).reload(&marked.replacing(YARD, "(3.0, 3.0)", "(4.0, -1.0)"));
        assert_eq!(run.value("Post", "pos") == Value::Vec2([4.0, -1.0]), follows);
    }
}

#[test]
fn a_kind_may_change_its_brain_its_rules_and_its_team_and_a_scenario_its_outcomes() {
    let idler = duel().with(
        "graphs/idler.tree.ron",
        r#"root: "rest", nodes: [(id: "rest", kind: Wait(secs: 9), caption: "Rest")]"#,
    );
    let mut run = idler.start();
    let edited = (idler.replacing(
        KNIGHT,
        r#"brain: "knight", team: "Red""#,
        r#"brain: "idler", team: "Blue""#,
    ))
    .replacing(
        DUMMY,
        "rules: [",
        r#"rules: [(id: "rots", effects: [Set(key: "hp", op: Add, value: -1)]), "#,
    )
    .replacing(
        MAIN,
        "outcomes: [",
        r#"outcomes: [(name: "rotten", when: "nearest(dummy).hp < 45"), "#,
    );
    let before = run.ticks(30).value("Knight", "pos");
    assert_eq!(run.reload(&edited).ticks(10).doing("Knight"), "Rest");
    assert_eq!(
        [run.value("Knight", "pos"), run.value("Knight", "side")],
        [before, Value::Enum("Blue".into())]
    );
    assert_eq!(run.0.moment().outcome.as_deref(), Some("rotten"));
}

#[test]
fn a_reload_that_is_refused_leaves_the_run_as_it_was() {
    let mut run = duel().start();
    let before = run.ticks(30).0.moment();
    let too_many = duel().replacing(MAIN, r#"kind: "knight","#, r#"kind: "knight", count: 9999,"#);
    let refusal = run.0.reload(&*too_many.build()).unwrap_err();
    assert!(
        refusal[0].message.contains("more than 5000 bodies")
            && refusal[0].item.as_deref() == Some("knight")
    );
    assert_eq!(run.0.moment(), before);
}
