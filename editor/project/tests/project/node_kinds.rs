//! The one description of each kind of node.

use std::collections::BTreeSet;

use wiles_project::caption;
use wiles_project::node::{Setting, about, every_kind, settings, title};
use wiles_runtime::tooling::NodeKind;

use crate::fixture::in_memory;

const HOST: &str = r#"(version: 1, actions: [
    (name: "LookAround"),
    (name: "MoveTo", caption: "Move to {target} at {speed}",
     params: [(name: "target", type: Vec2), (name: "speed", type: Float, default: 1.5)]),
    (name: "Chat", caption: "Chat {topic}", params: [(name: "topic", type: Text, default: "''")]),
])"#;

#[test]
fn captions_read_as_phrases() {
    let project = in_memory(&[("host.ron", HOST)]);
    for (kind, expected) in [
        ("Wait(secs: 2.0)", "Wait 2 s"),
        (r#"Wait(secs: 0.5, up_to: "rest")"#, "Wait 0.5 to rest"),
        ("Chance(probability: 0.3)", "Chance 30%"),
        ("Retry()", "Retry forever"),
        ("Retry(times: 1)", "Retry once"),
        (r#"Scope(on_exit: [Send(event: "done", to: Team)])"#, "Scope: Send done to team"),
        (r#"Monitor(subtree: "gone")"#, "While Missing gone"),
        (r#"StateMachine(asset: "")"#, "State machine …"),
        (r#"Action(name: "MoveTo", args: {"target": "home"})"#, "Move to home at 1.5"),
        (r#"Action(name: "LookAround")"#, "Look around"),
        (r#"Action(name: "Chat")"#, "Chat"),
        (r#"Action(name: "Chat", args: {"topic": "'art'"})"#, "Chat 'art'"),
    ] {
        assert_eq!(caption(&project, "", &ron::from_str::<NodeKind>(kind).unwrap()), expected);
    }
}

#[test]
fn the_runtime_sees_a_call_in_each_kind_that_names_an_asset() {
    for mut kind in every_kind() {
        let mut named = None;
        for (_, setting) in settings(&mut kind) {
            if let Setting::Asset(id, _) = setting {
                id.clone_from(named.insert("callee".into()));
            }
        }
        assert_eq!(kind.call().map(|(id, _)| id), named.as_ref(), "{}", kind.name());
    }
}

#[test]
fn each_kind_has_other_words_that_no_other_kind_has() {
    let mut taken: BTreeSet<_> = every_kind().iter().map(|it| title(it).to_lowercase()).collect();
    for kind in every_kind() {
        assert!(!about(&kind).aliases.is_empty(), "{}", kind.name());
        for &word in about(&kind).aliases {
            assert!(taken.insert(word.into()) || word == title(&kind).to_lowercase(), "{word}");
        }
    }
}

#[test]
fn a_blank_or_misplaced_node_of_any_kind_is_spoken_of_in_whole_sentences() {
    let mut said = Vec::new();
    for mut kind in every_kind() {
        for (_, setting) in settings(&mut kind) {
            match setting {
                Setting::Text(text) => text.clear(),
                Setting::Expr(expr) => *expr = Default::default(),
                _ => {}
            }
        }
        let written = ron::to_string(&kind).unwrap();
        let tree = format!(
            r#"(version: 1, id: "t", root: "s", nodes: [
                (id: "s", kind: Scope(on_enter: [{written}]), children: ["n"]),
                (id: "n", kind: {written}, children: ["a", "b"]),
                (id: "a", kind: Wait(secs: 1)), (id: "b", kind: Wait(secs: 1))])"#
        );
        let machine =
            format!(r#"(version: 1, id: "m", states: [(id: "s", name: "", run: {written})])"#);
        let project = in_memory(&[("t.tree.ron", &tree), ("m.fsm.ron", &machine)]);
        said.extend(project.diagnostics().iter().map(|problem| problem.message.clone()));
        said.push(caption(&project, "", &kind));
    }
    assert!(said.iter().any(|it| it == "this Action takes no children"), "{said:#?}");
    said.retain(|text| {
        let faults = ["``", "  ", " a A", " a E", " a I", " a O", " a Un"];
        text.is_empty() || faults.iter().any(|fault| format!(" {text} ").contains(fault))
    });
    assert_eq!(said, [""; 0]);
}
