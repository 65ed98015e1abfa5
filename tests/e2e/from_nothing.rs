//! A designer with an empty project declares each name where it is first used.

use egui::{Event, Key, Modifiers};
use wiles_runtime::tooling::{Board, Fsm, Motive, NodeKind, Utility};
use wiles_runtime::{KeyDecl, Type};

use crate::harness::Driver;
use crate::shell::create;
use crate::tree_canvas::{PATH, choose, key, sample, shape, tree};

const BOARD: &str = "graphs/shared.board.ron";

fn board(app: &Driver) -> &Board {
    app.project().get(BOARD).expect("a new board")
}

#[test]
fn an_unknown_name_becomes_a_key_or_a_parameter_of_the_type_that_its_use_asks_for() {
    let mut app = sample();
    app.click("Node If laps > 3");
    app.type_into("Condition", "health < 3 && !armed");
    app.pick("Declare health", "a key on a new board");
    assert_eq!(board(&app).keys, [KeyDecl::new("health", Type::Float)]);
    app.pick("Declare armed", "a parameter of sample");
    let armed = tree(&app, PATH).params.last().unwrap();
    assert_eq!((&*armed.name, &armed.ty), ("armed", &Type::Bool));
    assert!(app.project().program().is_some(), "{:?}", app.project().diagnostics());

    app.type_into("Condition", "laps && tired");
    assert!(app.project().program().is_none());
    assert!(!app.shows("Declare laps"), "a name of the wrong type is declared already");
}

#[test]
fn a_motive_is_made_with_its_key_in_one_step() {
    let mut app = Driver::empty_with(&[]);
    create(&mut app, "Utility set", "needs");
    app.pick("Motive", "hunger");
    let motive: &Motive = app.project().get("motives/hunger.motive.ron").unwrap();
    let set: &Utility = app.project().get("motives/needs.utility.ron").unwrap();
    assert_eq!((motive.input.as_str(), &set.options[0].motives[0].motive), ("hunger", &motive.id));
    assert_eq!(board(&app).keys, [KeyDecl::new("hunger", Type::Float)]);
    assert!(app.project().program().is_some(), "{:?}", app.project().diagnostics());
    app.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(app.project().unsaved().collect::<Vec<_>>(), ["motives/needs.utility.ron"]);
}

#[test]
fn a_state_table_declares_its_events_and_actions() {
    let mut app = Driver::empty_with(&[]);
    create(&mut app, "State machine", "door");
    app.click("Table");
    app.click("Row");
    app.pick("Event of row 1", "loud knock");
    app.pick("Behaviour of state 1", "creak");
    let door: &Fsm = app.project().get("graphs/door.fsm.ron").unwrap();
    assert_eq!((&*door.rows[0].event, &*board(&app).events[0].name), ("loud_knock", "loud_knock"));
    assert!(matches!(&door.states[0].run, Some(NodeKind::Action { name, .. }) if name == "Creak"));
    assert!(app.project().program().is_some(), "{:?}", app.project().diagnostics());
    assert_eq!(
        app.project().undo_labels().take(2).collect::<Vec<_>>(),
        ["Declare Creak", "Declare loud_knock"]
    );
}

#[test]
fn nodes_are_found_by_the_names_that_other_editors_give_them() {
    let mut app = Driver::empty_with(&[]);
    create(&mut app, "Behaviour tree", "orc");
    for name in ["fallback", "inverter", "loop", "delay"] {
        key(&mut app, Key::Space);
        choose(&mut app, name);
    }
    assert_eq!(shape(&app, "graphs/orc.tree.ron"), "Selector[Invert[Repeat[Wait]]]");
}

#[test]
fn a_name_is_declared_whole_when_its_last_letters_come_in_one_frame_with_enter() {
    let mut app = sample();
    key(&mut app, Key::Space);
    app.type_text("fis");
    let (key, modifiers) = (Key::Enter, Modifiers::NONE);
    let enter = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    app.harness.input_mut().events.extend([Event::Text("h".to_owned()), enter]);
    app.settle();
    assert_eq!(app.project().manifest().actions[0].name, "Fish");
}
