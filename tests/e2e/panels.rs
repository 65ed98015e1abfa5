//! Boards, the host's manifest, search and repairs.

use egui::{Key, Modifiers};
use wiles_runtime::tooling::{Board, Id, Tree};
use wiles_runtime::{Scope, Type};

use crate::harness::Driver;

const BOARD: &str = "graphs/shared.board.ron";
const TREE: &str = "graphs/watch.tree.ron";

fn project() -> Driver {
    let board = r#"(version: 1, id: "shared", enums: [(name: "Mood", values: ["Calm", "Angry"])],
        keys: [(name: "alert", type: Float), (name: "mood", type: Enum("Mood"))], events: [(name: "bang")])"#;
    let tree = r#"(version: 1, id: "watch", root: "top", nodes: [
        (id: "top", kind: Sequence, children: ["test", "hear", "walk"]),
        (id: "test", kind: Condition(test: "alert > 1 && mood == Mood.Angry")),
        (id: "hear", kind: WaitFor(event: "bang"), comment: "Startled by noise"),
        (id: "walk", kind: Action(name: "Walk"))])"#;
    let host = r#"(version: 1, actions: [(name: "Walk")])"#;
    Driver::empty_with(&[(BOARD, board), (TREE, tree), ("host.ron", host)])
}

#[test]
fn renaming_a_declaration_changes_every_use_in_one_step() {
    let renames = [
        (BOARD, "alert", "Name", "alarm", "alarm > 1"),
        (BOARD, "bang", "Name", "crash", "\"crash\""),
        (BOARD, "Mood", "Name", "Temper", "Temper.Angry"),
        (BOARD, "Mood", "Value 2", "Cross", "Mood.Cross"),
    ];
    for (owner, declaration, field, name, used_as) in renames {
        let mut app = project();
        app.open(owner);
        app.click(declaration);
        app.type_into(field, name);
        assert!(app.project().text(TREE).unwrap().contains(used_as), "{used_as}");
        assert_eq!(app.project().diagnostics(), []);
        app.press(Modifiers::COMMAND, Key::Z);
        assert!(!app.project().has_unsaved(), "{used_as}");
    }
}

#[test]
fn keys_events_and_enum_values_are_declared_in_the_window() {
    let mut app = project();
    app.open(BOARD);
    app.click("Add key");
    app.type_into("Name", "chasers");
    app.pick("Type", "int");
    app.pick("Scope", "team");
    app.click("bang");
    app.click("Has a payload");
    app.pick("Payload", "vec2");
    app.click("Mood");
    app.click("Add value");
    app.click("Move Value3 up");
    let board = app.project().get::<Board>(BOARD).unwrap();
    let key = &board.keys[2];
    assert_eq!((&*key.name, &key.ty, key.scope), ("chasers", &Type::Int, Scope::Team));
    assert_eq!(board.events[0].payload, Some(Type::Vec2));
    assert_eq!(board.enums[0].values, ["Calm", "Value3", "Angry"]);
}

#[test]
fn a_search_result_and_a_usage_lead_to_their_node() {
    let mut app = project();
    app.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    app.type_text("startled");
    app.click("Startled by noise");
    assert_eq!(app.with_cx(|cx| cx.selection(TREE).to_vec()), [Id::new("hear")]);

    app.open(BOARD);
    app.pick("Find usages of", "alert");
    app.click("alert > 1 && mood == Mood.Angry");
    assert_eq!(app.active_path(), Some(TREE));
    assert_eq!(app.with_cx(|cx| cx.selection(TREE).to_vec()), [Id::new("test")]);
}

#[test]
fn conflict_markers_are_repaired_from_the_problems_list() {
    let merged = "(version: 1, id: \"watch\",\n<<<<<<< ours\ndescription: \"ours\",\n=======\n\
                  description: \"theirs\",\n>>>>>>> theirs\n)\n";
    let mut app = Driver::empty_with(&[(TREE, merged)]);
    app.click("Problems tab");
    app.click(wiles_project::Repair::KeepTheirs.label());
    assert_eq!(app.project().get::<Tree>(TREE).unwrap().description, "theirs");
    app.press(Modifiers::COMMAND, Key::S);
    assert!(!app.project().diagnostics().iter().any(|problem| problem.is_error()));
}
