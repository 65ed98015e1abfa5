//! The editors of motives and utility sets.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use wiles::shell::Control;
use wiles_runtime::tooling::{Combine, Curve, Keyframe, Motive, Pick, Utility};

use crate::harness::Driver;
use crate::tree_canvas::{copied, paste};

const SET: &str = "motives/day.utility.ron";
const HUNGRY: &str = "motives/hungry.motive.ron";
const FILES: [(&str, &str); 4] = [
    (
        "graphs/body.board.ron",
        r#"(version: 1, id: "body", keys: [(name: "hunger", type: Float), (name: "fatigue", type: Float)])"#,
    ),
    (
        HUNGRY,
        r#"(version: 1, id: "hungry", input: "hunger", range: (0, 20),
            curve: Keyframes(points: [(x: 0, y: 0), (x: 0.5, y: 0.5), (x: 1, y: 1)]))"#,
    ),
    (
        "motives/fed.motive.ron",
        r#"(version: 1, id: "fed", input: "hunger", range: (20, 0), curve: Linear(from: 0, to: 1))"#,
    ),
    (
        SET,
        r#"(version: 1, id: "day", options: [
            (id: "eat", name: "Eat", motives: [(motive: "hungry")], run: Subtree(asset: "meal")),
            (id: "work", name: "Work", motives: [(motive: "fed", weight: 3)]),
        ])"#,
    ),
];
const MEAL: (&str, &str) = (
    "graphs/meal.tree.ron",
    r#"(version: 1, id: "meal", root: "w", nodes: [(id: "w", kind: Wait(secs: 1))])"#,
);

fn opened(path: &str) -> Driver {
    let mut app = Driver::empty_with(&[&FILES[..], &[MEAL]].concat());
    app.open(path);
    app
}

fn set(app: &Driver) -> &Utility {
    app.project().get(SET).expect("the fixture")
}

fn curve(app: &Driver) -> Curve {
    app.project().get::<Motive>(HUNGRY).expect("the fixture").curve.clone()
}

fn points(app: &Driver) -> Vec<Keyframe> {
    let Curve::Keyframes { points } = curve(app) else { panic!("{:?}", curve(app)) };
    points
}

fn names(app: &Driver) -> Vec<&str> {
    set(app).options.iter().map(|option| option.name.as_str()).collect()
}

#[test]
fn a_point_follows_the_pointer_during_a_drag_that_is_one_undo_step() {
    let mut app = opened(HUNGRY);
    let (before, from) = (curve(&app), app.locate("Curve point 2"));
    let to = from + vec2(-60.0, -50.0);
    app.begin_drag(from, to);
    assert!(points(&app)[1].x < 0.5 && points(&app)[1].y > 0.5, "{:?}", points(&app));
    app.end_drag(to);
    assert!(app.locate("Curve point 2").distance(to) < 2.0);
    assert_eq!(app.project().undo_labels().collect::<Vec<_>>(), ["Shape curve"]);
    app.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(curve(&app), before);
}

/// Paused on a scoring with hunger at 12, in which Eat has 0.6 and Work 1.2.
fn scored() -> Driver {
    let mut app = opened(SET);
    app.run_command("Run this brain alone");
    app.with_cx(|cx| cx.control(Control::Pause));
    app.type_into("Overridden hunger", "12");
    app.ticks(2);
    app
}

fn totals(app: &Driver) -> Vec<String> {
    let scores = app.live().view().unwrap().calls[0].scores.as_ref().unwrap();
    scores.candidates.iter().map(|it| format!("{:.2}", it.total)).collect()
}

#[test]
fn while_paused_a_dragged_curve_shows_what_the_next_tick_then_scores() {
    let mut app = scored();
    app.click("Weight of hungry in Eat");
    assert!(totals(&app) == ["0.60", "1.20"] && !app.shows("Preview"));
    let from = app.locate("Curve point 2");
    app.begin_drag(from, from + vec2(0.0, 30.0));
    let would = format!("{:.2}", curve(&app).sample(0.6));
    assert!(app.shows(&format!("Eat scored 0.60, and would score {would}")));
    assert!(app.shows("Preview: with the edit, Work would still lead at 1.20."));
    app.end_drag(from + vec2(0.0, 30.0));
    app.ticks(1);
    assert!(totals(&app)[0] == would && !app.shows("Preview"));
}

#[test]
fn while_paused_weights_and_ranges_are_previewed_and_a_new_input_is_marked_out_of_date() {
    let mut app = scored();
    app.click("Weight of hungry in Eat");
    app.type_into("Weight of the chosen cell", "4");
    assert!(app.shows("Preview: with the edit, Eat would lead at 2.40."));
    app.type_into("Range to", "12");
    assert!(app.shows("Eat scored 0.60, and would score 4.00") && !app.shows("Out of date"));
    app.type_into("Input", "fatigue");
    assert!(app.shows("Out of date"));
    app.press(Modifiers::COMMAND, Key::Z);
    assert!(!app.shows("Out of date"));
    app.type_into("Input", "fatigue");
    app.ticks(1);
    assert!(totals(&app)[0] == "0.00" && !app.shows("Out of date") && !app.shows("Preview"));
}

#[test]
fn no_agent_of_the_examples_shows_a_preview_without_an_edit() {
    let (mut app, mut count) = (Driver::examples(), 0);
    app.ticks(600);
    for agent in app.live().agents() {
        app.with_cx(|cx| cx.control(Control::Agent(Some(agent))));
        let scored = app.live().view().unwrap().calls.iter().filter(|call| call.scores.is_some());
        let paths = scored.map(|call| app.project().find(&call.asset).unwrap().0.to_owned());
        for path in paths.collect::<Vec<_>>() {
            app.open(&path);
            assert!(!app.shows("Preview:") && !app.shows("Out of date"), "{path}");
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn escape_takes_a_curve_drag_back() {
    let mut app = opened(HUNGRY);
    let (before, from) = (curve(&app), app.locate("Curve point 2"));
    app.begin_drag(from, from + vec2(0.0, -50.0));
    app.press(Modifiers::NONE, Key::Escape);
    app.end_drag(from + vec2(0.0, -50.0));
    assert_eq!(curve(&app), before);
}

#[test]
fn points_are_added_given_exact_numbers_in_the_inputs_units_and_removed() {
    let mut app = opened(HUNGRY);
    let between = app.locate("Curve point 1").lerp(app.locate("Curve point 2"), 0.5);
    app.double_click_at(between - vec2(0.0, 60.0));
    app.type_into("Input value", "4");
    app.type_into("Score value", "-0.25");
    assert_eq!((points(&app).len(), points(&app)[1].x, points(&app)[1].y), (4, 0.2, -0.25));
    app.click("Curve point 3");
    app.press(Modifiers::NONE, Key::ArrowUp);
    assert_eq!(points(&app)[2].y, 0.51);
    app.press(Modifiers::NONE, Key::Delete);
    assert_eq!(points(&app).iter().map(|point| point.x).collect::<Vec<_>>(), [0.0, 0.2, 1.0]);
}

#[test]
fn a_tangent_is_dragged_and_made_automatic_again() {
    let mut app = opened(HUNGRY);
    app.click("Curve point 2");
    let (point, tangent) = (app.locate("Curve point 2"), app.locate("Tangent out of point 2"));
    app.drag(tangent, point + vec2(60.0, 30.0));
    assert!(points(&app)[1].tangent_in.is_some_and(|slope| slope < 0.0));
    app.click_at(point, PointerButton::Secondary);
    app.click("Automatic tangents");
    assert_eq!(points(&app)[1].tangent_out, None);
}

#[test]
fn kinds_keep_the_shape_and_presets_replace_it() {
    let mut app = opened(HUNGRY);
    app.click("Curve kind");
    app.click("Linear");
    assert_eq!(curve(&app), Curve::Linear { from: 0.0, to: 1.0 });
    app.click("Curve presets");
    app.click("Threshold");
    app.type_into("At value", "15");
    assert_eq!(curve(&app), Curve::Step { at: 0.75, from: 0.0, to: 1.0 });
}

#[test]
fn an_option_is_built_in_the_table_with_a_new_motive_of_its_own() {
    let mut app = opened(SET);
    app.click("Option");
    app.type_text("Sleep");
    app.press(Modifiers::NONE, Key::Enter);
    app.pick("Add a motive", "fatigue");
    let motive: &Motive = app.project().get("motives/fatigue.motive.ron").unwrap();
    assert_eq!(
        (motive.input.as_str(), &motive.id),
        ("fatigue", &set(&app).options[2].motives[0].motive)
    );

    app.click("Add fed to Sleep");
    let cell = app.locate("Weight of fed in Sleep");
    app.double_click_at(cell);
    app.type_text("0.25");
    app.press(Modifiers::NONE, Key::Enter);
    app.drag(cell, cell + vec2(20.0, 0.0));
    assert_eq!(set(&app).options[2].motives[1].weight.as_str(), "0.35");
    assert_eq!(app.project().diagnostics(), []);
}

#[test]
fn a_new_motive_and_its_use_are_undone_together() {
    let mut app = opened(SET);
    app.click("Option Work");
    app.pick("Add a motive", "New motive");
    assert!(app.project().contains("motives/work.motive.ron"));
    app.press(Modifiers::COMMAND, Key::Z);
    assert!(!app.project().has_unsaved());
}

#[test]
fn options_are_reordered_disabled_deleted_and_entered() {
    let mut app = opened(SET);
    let (from, to) = (app.locate("Reorder Work"), app.locate("Reorder Eat"));
    app.drag(from, to - vec2(0.0, 8.0));
    assert_eq!(names(&app), ["Work", "Eat"]);
    app.click("Option Work");
    app.press(Modifiers::NONE, Key::D);
    assert!(set(&app).options[0].disabled);
    app.press(Modifiers::NONE, Key::Delete);
    assert_eq!(names(&app), ["Eat"]);
    let eat = app.locate("Option Eat");
    app.double_click_at(eat);
    assert_eq!(app.active_path(), Some(MEAL.0));
}

#[test]
fn the_inspector_reaches_the_settings_of_a_set_and_of_an_option() {
    let mut app = opened(SET);
    app.click("Pick");
    app.click("Weighted chance");
    app.type_into("Margin", "0.1");
    app.click("Option Work");
    app.click("Combine by");
    app.click("Product");
    app.type_into("Cooldown", "4");
    app.click("Has targets");
    app.type_into("Each is called", "desk");
    let (set, work) = (set(&app), &set(&app).options[1]);
    assert!(matches!(set.pick, Pick::Weighted { .. }));
    assert_eq!(
        (set.commit.margin.as_number(), work.commit.cooldown_secs.as_number()),
        (Some(0.1), Some(4.0))
    );
    assert_eq!(
        (work.combine, work.targets.as_ref().unwrap().item.as_str()),
        (Combine::Product, "desk")
    );
}

#[test]
fn what_if_marks_the_crossover_and_changes_no_asset() {
    let mut app = opened(SET);
    app.click("What if");
    // x/20 = 3(1 - x/20)
    assert!(app.shows("Eat takes over from Work at 15.00") && app.shows("Work wins with 3.00"));
    app.type_into("Value of hunger", "18");
    assert!(app.shows("Eat wins with 0.90"));
    app.click("Release hunger");
    assert!(app.shows("Work wins") && !app.project().has_unsaved());
}

#[test]
fn a_pasted_option_is_a_new_one_with_the_same_motives() {
    let mut app = opened(SET);
    app.click("Option Eat");
    let text = copied(&mut app, Event::Copy);
    paste(&mut app, &text);
    assert_eq!(names(&app), ["Eat", "Eat 2", "Work"]);
    let [eat, copy, _] = &set(&app).options[..] else { unreachable!() };
    assert!(eat.id != copy.id && eat.motives == copy.motives);
}

#[test]
fn a_pasted_option_brings_the_keys_and_parameters_that_it_uses() {
    const NIGHT: &str = "motives/night.utility.ron";
    let night = r#"(version: 1, id: "night", params: [(name: "greed", type: Float, default: 2)],
        keys: [(name: "awake", type: Bool), (name: "spare", type: Int)],
        options: [(id: "snack", name: "Snack", when: "awake", motives: [(motive: "hungry", weight: "greed")])])"#;
    let mut app = Driver::empty_with(&[&FILES[..], &[MEAL, (NIGHT, night)]].concat());
    app.open(NIGHT);
    app.click("Option Snack");
    let text = copied(&mut app, Event::Copy);
    app.open(SET);
    paste(&mut app, &text);
    assert!(set(&app).params.iter().map(|it| &it.name).eq(["greed"]));
    assert!(set(&app).keys.iter().map(|it| &it.name).eq(["awake"]));
    assert!(app.project().program().is_some());
}

#[test]
fn a_motive_is_written_in_its_option_and_a_shared_one_gets_a_curve_of_the_options_own() {
    let mut app = scored();
    let shared = curve(&app);
    app.click("Weight of hungry in Eat");
    app.click("Own curve");
    let from = app.locate("Curve point 2");
    app.drag(from, from + vec2(0.0, 30.0));
    let own = set(&app).options[0].motives[0].curve.clone().unwrap();
    assert!(own != shared && curve(&app) == shared);

    app.click("Write a motive here, with no file");
    app.type_into("Input", "hunger");
    app.type_into("Own range to", "6");
    app.ticks(1);
    assert_eq!(totals(&app)[0], format!("{:.2}", own.sample(0.6) + 1.0));
    assert_eq!(app.project().all::<Motive>().count(), 2);
}
