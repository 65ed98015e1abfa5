//! The typed fields of the inspector, on a tree's nodes.

use egui::{Key, Modifiers, vec2};
use wiles_runtime::Type;
use wiles_runtime::tooling::{NodeKind, SetOp};

use crate::harness::Driver;
use crate::tree_canvas::{PATH, choose, key, sample, tree};

fn kind(app: &Driver, id: &str) -> NodeKind {
    tree(app, PATH).node(&id.into()).expect("the node").kind.clone()
}

fn wait(secs: &str) -> NodeKind {
    NodeKind::Wait { secs: secs.into(), up_to: "".into() }
}

#[test]
fn a_number_is_typed_then_dragged_and_each_is_one_step() {
    let mut app = sample();
    app.click("Node Wait pause");
    app.type_into("Time", "2.0");
    let field = app.locate("Time");
    app.drag(field, field + vec2(50.0, 0.0));
    assert_eq!(kind(&app, "wait"), wait("3.25"));
    app.drag(field, field - vec2(600.0, 0.0));
    assert_eq!(kind(&app, "wait"), wait("0.0"), "a time stops at zero");
    assert_eq!(app.project().undo_labels().count(), 3);
    app.type_into("Time", "pause * 2");
    assert_eq!(kind(&app, "wait"), wait("pause * 2"));
}

#[test]
fn names_are_completed_and_escape_puts_the_old_text_back() {
    let mut app = sample();
    app.click("Node If laps > 3");
    app.click("Condition");
    app.press(Modifiers::COMMAND, Key::A);
    app.type_text("!ti");
    key(&mut app, Key::Tab);
    app.type_text(" && la");
    key(&mut app, Key::Enter);
    app.type_text(" < pa");
    app.click("pause");
    assert_eq!(kind(&app, "check"), NodeKind::Condition { test: "!tired && laps < pause".into() });
    key(&mut app, Key::Escape);
    assert_eq!(kind(&app, "check"), NodeKind::Condition { test: "laps > 3".into() });
}

#[test]
fn a_set_node_picks_its_key_and_takes_a_value_of_that_type() {
    let mut app = sample();
    app.click("Node Log “idle”");
    app.pick("Kind", "set");
    app.pick("Key", "tired");
    app.click("Value");
    let set =
        |key: &str, op, value: &str| NodeKind::Set { key: key.into(), op, value: value.into() };
    assert_eq!(kind(&app, "log"), set("tired", SetOp::Assign, "false"), "a bool is a checkbox");
    app.pick("Key", "laps");
    app.pick("Operation", "add");
    app.type_into("Value", "2");
    assert_eq!(kind(&app, "log"), set("laps", SetOp::Add, "2"));
}

#[test]
fn a_new_monitor_takes_its_condition_straight_from_the_keyboard() {
    let mut app = sample();
    app.click("Node Sequence");
    key(&mut app, Key::W);
    choose(&mut app, "monitor");
    choose(&mut app, "tired");
    assert!(app.shows("Node While tired"));
}

#[test]
fn effects_are_added_reordered_and_removed() {
    let mut app = sample();
    app.click("Node Sequence");
    app.pick("Kind", "scope");
    app.pick("Add effect: On exit", "log");
    app.pick("Add effect: On exit", "lock");
    app.click("Move effect up");
    app.click("Remove effect");
    let NodeKind::Scope { on_exit, .. } = kind(&app, "rest") else { panic!("not a scope") };
    assert_eq!(on_exit.iter().map(NodeKind::name).collect::<Vec<_>>(), ["Lock"]);
}

#[test]
fn keys_are_declared_in_the_inspector() {
    let mut app = sample();
    app.click("Add key");
    app.type_into("Name", "spots");
    app.pick("Type", "list of vec2");
    let key = tree(&app, PATH).keys.last().unwrap();
    assert_eq!((&*key.name, &key.ty), ("spots", &Type::list(Type::Vec2, 8)));
}
