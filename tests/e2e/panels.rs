//! Boards, agents, the host's manifest, search and repairs.

use egui::{Key, Modifiers};
use egui_kittest::kittest::NodeT as _;
use wiles_runtime::tooling::{Agent, Board, Curve, Id, Tree};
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
        (id: "walk", kind: Action(name: "Walk", args: {"pace": 2.0}))])"#;
    let host = r#"(version: 1, actions: [(name: "Walk", params: [(name: "pace", type: Float)])])"#;
    Driver::empty_with(&[(BOARD, board), (TREE, tree), ("host.ron", host)])
}

#[test]
fn renaming_a_declaration_changes_every_use_in_one_step() {
    let renames = [
        (BOARD, "alert", "Name", "alarm", "alarm > 1"),
        (BOARD, "bang", "Name", "crash", "\"crash\""),
        (BOARD, "Mood", "Name", "Temper", "Temper.Angry"),
        (BOARD, "Mood", "Value 2", "Cross", "Mood.Cross"),
        ("host.ron", "Walk", "Name", "Stroll", "\"Stroll\""),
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
fn renaming_a_parameter_of_an_action_renames_its_arguments() {
    let mut app = project();
    app.open("host.ron");
    app.click("Walk");
    app.click("pace");
    app.type_into("Name", "speed");
    assert!(app.project().text(TREE).unwrap().contains("\"speed\": 2.0"));
    assert_eq!(app.project().diagnostics(), []);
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

const RUNNER: &str = "agents/runner.agent.ron";

/// `runner` is based on `walker`, whose brain calls `rest` and scores by `tired`.
fn agents() -> Driver {
    let rest = |id: &str| {
        format!(
            r#"(version: 1, id: "{id}", params: [(name: "secs", type: Float, default: 2.0)],
            root: "wait", nodes: [(id: "wait", kind: Wait(secs: "secs"))])"#
        )
    };
    let mind = r#"(version: 1, id: "mind",
        params: [(name: "secs", type: Float, default: 1.0), (name: "speed", type: Float, default: 1.0)],
        options: [(id: "o", name: "Rest", motives: [(motive: "tired")], run: Subtree(asset: "rest"))])"#;
    let tired =
        r#"(version: 1, id: "tired", input: 0.5, range: (0, 1), curve: Linear(from: 0.2, to: 1))"#;
    let mut app = Driver::empty_with(&[
        ("graphs/rest.tree.ron", &rest("rest")),
        ("graphs/nap.tree.ron", &rest("nap")),
        ("motives/mind.utility.ron", mind),
        ("motives/tired.motive.ron", tired),
        (
            "agents/walker.agent.ron",
            r#"(version: 1, id: "walker", brain: "mind", params: {"speed": 1.5})"#,
        ),
        (RUNNER, r#"(version: 1, id: "runner", base: "walker")"#),
    ]);
    app.open(RUNNER);
    app
}

fn runner(app: &Driver) -> &Agent {
    app.project().get(RUNNER).expect("an agent")
}

#[test]
fn an_agent_overrides_inherited_parameters_and_resets_them() {
    let mut app = agents();
    assert_eq!(app.find("speed").accesskit_node().numeric_value(), Some(1.5));
    assert!(!app.shows("Reset speed"));
    app.type_into("speed", "4.5");
    // Two of its assets declare `secs`, so the override has to name one.
    app.type_into("secs", "0.5");
    let overrides = [("rest.secs".into(), 0.5.into()), ("speed".into(), 4.5.into())];
    assert_eq!(runner(&app).params, overrides.into());
    app.click("Reset speed");
    app.click("Reset rest.secs");
    assert!(!app.project().has_unsaved());
}

#[test]
fn an_agent_overrides_a_curve_and_swaps_a_subtree() {
    let mut app = agents();
    app.pick("Override a curve", "tired");
    app.pick("Swap a subtree", "rest");
    app.pick("Instead of rest", "nap");
    assert_eq!(runner(&app).curves[&Id::new("tired")], Curve::Linear { from: 0.2, to: 1.0 });
    assert_eq!(runner(&app).subtrees[&Id::new("rest")], Id::new("nap"));
    app.click("Reset tired");
    app.click("Reset Instead of rest");
    assert!(!app.project().has_unsaved());
}
