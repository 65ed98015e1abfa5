//! Generated trees, with the traces that BehaviorTree.CPP 4.10 also gives for them.

use serde_json::{Value, json};
use wiles_runtime::{ActionDecl, FunctionDecl, Manifest, Program};

use crate::rig::{File, Rig, assets, tree};

fn outline(
    node: &Value,
    depth: usize,
    late_abort: bool,
    manifest: &mut Manifest,
    files: &mut Vec<File>,
) -> String {
    let name = node["name"].as_str().unwrap_or_default();
    let kind = match node["kind"].as_str().unwrap() {
        "Action" => {
            manifest.actions.push(ActionDecl::new(name).memory(1));
            format!("@{name}")
        }
        "Condition" => {
            manifest.conditions.push(FunctionDecl::new(name));
            format!("Condition(test: '{name}')")
        }
        "Subtree" => {
            let inner = outline(&node["children"][0], 0, late_abort, manifest, files);
            files.push(tree(&format!("sub{}", files.len()), &inner));
            return format!("{}Subtree(asset: 'sub{}')\n", " ".repeat(depth), files.len() - 1);
        }
        "Parallel" => {
            format!("Parallel(succeed_at: {}, fail_at: {})", node["succeed_at"], node["fail_at"])
        }
        kind @ ("Repeat" | "Retry") => format!("{kind}(times: {})", node["times"]),
        kind @ ("ReactiveSequence" | "ReactiveSelector") => {
            format!("{kind}(late_abort: {late_abort})")
        }
        kind => kind.to_owned(),
    };
    let children = node["children"].as_array().into_iter().flatten();
    children.fold(format!("{}{kind}\n", " ".repeat(depth)), |all, child| {
        all + &outline(child, depth + 1, late_abort, manifest, files)
    })
}

fn check_all(late_abort: bool, watched: bool) {
    let cases: Vec<Value> = include_str!("../data/conformance.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(cases.len(), 150);
    for case in cases {
        let mut manifest = Manifest::new();
        let mut files = Vec::new();
        let main = outline(&case["tree"], 0, late_abort, &mut manifest, &mut files);
        files.push(tree("main", &main));
        let mut rig = Rig::of(Program::compile(&assets(&files), &manifest).unwrap(), 0);
        rig.brains.watch(rig.agent, watched);
        rig.game.results = serde_json::from_value(case["script"]["actions"].clone()).unwrap();
        rig.game.truths = serde_json::from_value(case["script"]["conditions"].clone()).unwrap();
        for (tick, expected) in case["expect"].as_array().unwrap().iter().enumerate() {
            let events = rig.tick();
            let mut aborted: Vec<&str> =
                events.split(", ").filter_map(|event| event.strip_prefix("abort ")).collect();
            aborted.sort_unstable();
            let found = json!([rig.status, rig.game.ran, aborted]);
            assert_eq!(
                found,
                json!([expected["status"], expected["ran"], expected["aborted"]]),
                "{} at tick {tick}",
                case["name"]
            );
        }
    }
}

#[test]
fn every_case_gives_its_trace() {
    check_all(false, false);
}

#[test]
fn every_case_gives_its_trace_with_late_aborts() {
    check_all(true, false);
}

#[test]
fn every_case_gives_its_trace_while_watched() {
    check_all(false, true);
}
