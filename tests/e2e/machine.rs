//! The editor of state machines.

use egui::{Event, Key, Modifiers, vec2};
use wiles_runtime::tooling::{Ending, Fsm, Outcome};

use crate::harness::Driver;
use crate::tree_canvas::{copied, paste};

const DOOR: &str = "graphs/door.fsm.ron";
const SWING: &str = "graphs/swing.tree.ron";
const FILES: [(&str, &str); 3] = [
    (
        "graphs/door.board.ron",
        r#"(version: 1, id: "facts", keys: [(name: "force", type: Float)], events: [(name: "push")])"#,
    ),
    (SWING, r#"(version: 1, id: "swing", root: "w", nodes: [(id: "w", kind: Wait(secs: 1))])"#),
    (
        DOOR,
        r#"(version: 1, id: "door",
            states: [
                (id: "shut", name: "Shut"),
                (id: "open", name: "Open", run: Subtree(asset: "swing")),
                (id: "broken", name: "Broken", final: Hold),
            ],
            rows: [
                (id: "opens", from: ["shut"], to: "open", event: "push"),
                (id: "shuts", from: ["open"], to: "shut", after_secs: 2),
                (id: "breaks", from_any: true, except: ["open"], to: "broken", when: "force > 9"),
            ])"#,
    ),
];

fn opened() -> Driver {
    let mut app = Driver::empty_with(&FILES);
    app.open(DOOR);
    app
}

fn door(app: &Driver) -> &Fsm {
    app.project().get(DOOR).expect("the fixture")
}

fn row_ids(app: &Driver) -> Vec<&str> {
    door(app).rows.iter().map(|row| row.id.as_str()).collect()
}

#[test]
fn a_row_drawn_in_the_diagram_is_filled_in_in_the_table() {
    let mut app = opened();
    app.click("Both");
    let (from, to) = (app.locate("Connect from Broken"), app.locate("State Shut"));
    app.drag(from, to);
    app.pick("Event of row 4", "push");
    app.type_into("After of row 4", "5");
    app.click("Result of row 4");
    app.click("Failed");
    assert!(app.shows("Broken → Shut: on push, after 5 s, failed"));
    assert_eq!(door(&app).rows[3].result, Some(Outcome::Failure));
}

#[test]
fn an_arrow_dropped_on_the_canvas_makes_a_state_and_a_row_in_one_step() {
    let mut app = opened();
    app.click("Diagram");
    let (from, canvas) = (app.locate("Connect from Open"), app.find("State diagram").rect());
    app.drag(from, canvas.center_bottom() - vec2(0.0, 40.0));
    assert_eq!(app.project().undo_labels().count(), 1);
    app.type_text("Ajar");
    app.press(Modifiers::NONE, Key::Enter);
    assert!(app.shows("Open → Ajar: at once"));
}

#[test]
fn moving_one_state_moves_no_other_and_changes_no_logic() {
    let mut app = opened();
    let (shut, open, logic) =
        (app.locate("State Shut"), app.locate("State Open"), app.project().logic_revision());
    app.drag(open, open + vec2(0.0, 60.0));
    assert!(app.locate("State Open").distance(open + vec2(0.0, 60.0)) < 8.0);
    assert_eq!((app.locate("State Shut"), app.project().logic_revision()), (shut, logic));
    assert_eq!(app.project().undo_labels().count(), 1);
}

#[test]
fn deleting_a_state_leaves_no_dangling_rows() {
    let mut app = opened();
    app.click("State Open");
    app.press(Modifiers::NONE, Key::Delete);
    assert_eq!(row_ids(&app), ["breaks"]);
    assert!(door(&app).rows[0].except.is_empty());
    assert!(!app.project().diagnostics().iter().any(|problem| problem.is_error()));
}

#[test]
fn rows_are_reordered_by_drag_unless_escape_cancels_it() {
    let mut app = opened();
    app.click("Table");
    let (from, to) = (app.locate("Reorder Row 3"), app.locate("Reorder Row 1") - vec2(0.0, 8.0));
    app.begin_drag(from, to);
    app.press(Modifiers::NONE, Key::Escape);
    app.end_drag(to);
    assert_eq!(row_ids(&app), ["opens", "shuts", "breaks"]);
    app.drag(from, to);
    assert_eq!(row_ids(&app), ["breaks", "opens", "shuts"]);
}

#[test]
fn sources_initial_and_final_states_are_set_in_the_table() {
    let mut app = opened();
    app.click("Table");
    app.click("Start in Open");
    app.click("Ending of state 3");
    app.click("Fails");
    app.click("From of row 1");
    app.click("Any state");
    app.click("Shut");
    let door = door(&app);
    assert_eq!((door.initial.as_str(), door.states[2].ending), ("open", Some(Ending::Failure)));
    assert!(door.rows[0].from_any && door.rows[0].from.is_empty());
    assert_eq!(door.rows[0].except, ["shut".into()]);
}

#[test]
fn an_arrowhead_is_moved_to_another_state() {
    let mut app = opened();
    app.click("Open → Shut: after 2 s");
    let (from, to) = (app.locate("Head of row 2"), app.locate("State Broken"));
    app.drag(from, to);
    assert_eq!(door(&app).rows[1].to.as_str(), "broken");
}

#[test]
fn duplicated_states_are_joined_to_each_other_and_not_to_the_originals() {
    let mut app = opened();
    app.with_cx(|cx| cx.select(DOOR, vec!["shut".into(), "open".into()]));
    app.press(Modifiers::COMMAND, Key::D);
    assert!(app.shows("Shut 2 → Open 2: on push") && app.shows("Open 2 → Shut 2: after 2 s"));
    assert_eq!(door(&app).rows.len(), 5);
}

#[test]
fn a_double_click_enters_the_brain_that_a_state_runs() {
    let mut app = opened();
    let open = app.locate("State Open");
    app.double_click_at(open);
    assert_eq!(app.active_path(), Some(SWING));
}

#[test]
fn states_are_cut_with_the_rows_between_them_and_pasted_back() {
    let mut app = opened();
    app.with_cx(|cx| cx.select(DOOR, vec!["shut".into(), "open".into()]));
    let text = copied(&mut app, Event::Cut);
    assert_eq!(row_ids(&app), ["breaks"]);
    paste(&mut app, "a shopping list");
    assert!(app.shows("Nothing was pasted"));
    paste(&mut app, &text);
    assert!(app.shows("Shut → Open: on push") && app.shows("Open → Shut: after 2 s"));
}

#[test]
fn a_problem_is_a_badge_until_it_is_mended() {
    let mut app = opened();
    app.click("Table");
    assert!(!app.shows("Problem: "));
    app.type_into("When of row 3", "farce > 9 ");
    assert!(app.shows("Problem: ") && app.shows("Did you mean `force`?"));
    app.press(Modifiers::COMMAND, Key::Z);
    assert!(!app.shows("Problem: "));
}

#[test]
fn pasted_states_bring_the_keys_and_parameters_that_they_use() {
    const BELL: &str = "graphs/bell.fsm.ron";
    let bell = r#"(version: 1, id: "bell",
        params: [(name: "most", type: Int, default: 3), (name: "spare", type: Int, default: 1)],
        keys: [(name: "rings", type: Int), (name: "worn", type: Bool, derived: "rings > most")],
        states: [(id: "idle", name: "Idle"), (id: "ring", name: "Ring")],
        rows: [(id: "rung", from: ["idle"], to: "ring", when: "!worn")])"#;
    let mut app = Driver::empty_with(&[&FILES[..], &[(BELL, bell)]].concat());
    app.open(BELL);
    app.with_cx(|cx| cx.select(BELL, vec!["idle".into(), "ring".into()]));
    let text = copied(&mut app, Event::Copy);
    app.open(DOOR);
    paste(&mut app, &text);
    paste(&mut app, &text);
    assert!(door(&app).params.iter().map(|it| &it.name).eq(["most"]));
    assert!(door(&app).keys.iter().map(|it| &it.name).eq(["rings", "worn"]));
    assert!(door(&app).states.len() == 7 && app.project().program().is_some());
}
