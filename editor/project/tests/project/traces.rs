//! Small brains under scripts, as `wiles trace` runs them.

use serde_json::Value;
use wiles_project::{Project, Script, Setup, Tick, Trace};
use wiles_runtime::Status;

/// Each line has a project's files, the brain to trace, and what must happen.
#[test]
fn brains_from_real_games_do_what_their_designers_meant() {
    for line in include_str!("brains.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (what, files) = (&case["what"], case["files"].as_object().unwrap());
        let texts = files.iter().map(|(path, text)| (path.as_str(), text.as_str().unwrap()));
        let project = Project::in_memory(texts, Setup::default());
        let script = Script::read("script.json", files["script.json"].as_str().unwrap()).unwrap();
        let brain = case["args"][1].as_str().unwrap();
        let ticks: Vec<Tick> = Trace::new(&project, brain, &script).unwrap().collect();
        let events = || ticks.iter().flat_map(|it| it.events.iter().map(|event| (it.tick, event)));
        for (claim, expected) in case["expect"].as_object().unwrap() {
            match claim.as_str() {
                "starts" => {
                    let starts = events().filter_map(|(tick, event)| {
                        Some(format!("{tick} {}", event.strip_prefix("start ")?))
                    });
                    assert_eq!(starts.collect::<Value>(), *expected, "{what}");
                }
                "count" => {
                    for (wanted, range) in expected.as_object().unwrap() {
                        let count = Some(events().filter(|it| it.1 == wanted).count() as u64);
                        assert!((range[0].as_u64()..=range[1].as_u64()).contains(&count), "{what}");
                    }
                }
                "ran" => {
                    for (tick, actions) in expected.as_object().unwrap() {
                        let ran = &ticks[tick.parse::<usize>().unwrap()].ran;
                        assert_eq!(serde_json::json!(ran), *actions, "{what}");
                    }
                }
                "fails_by" => {
                    let early = &ticks[..=expected.as_u64().unwrap() as usize];
                    assert!(early.iter().any(|tick| tick.status == Status::Failure), "{what}");
                }
                other => panic!("unknown claim `{other}`"),
            }
        }
    }
}
