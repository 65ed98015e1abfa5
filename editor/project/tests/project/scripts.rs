//! Scripts with outputs, named entities and several agents.

use serde_json::json;
use wiles_project::testing::{Test, run_script};
use wiles_project::{Project, Script, Symbol, Tick, Trace};

use crate::fixture::in_memory;

const HOST: &str = r#"(version: 1,
    enums: [(name: "Mood", values: ["Calm", "Cross"])],
    keys: [(name: "hp", type: Float), (name: "target", type: Entity), (name: "mood", type: Enum("Mood")),
        (name: "turn", type: Entity, scope: Team)],
    events: [(name: "help")],
    actions: [(name: "Walk"), (name: "Find", params: [(name: "near", type: Float, default: 1),
        (name: "found", type: Entity, direction: Out), (name: "feeling", type: Enum("Mood"), direction: Out)])],
    conditions: [(name: "IsSafe"), (name: "sees", params: [(name: "who", type: Entity), (name: "what", type: Entity)])],
    functions: [(name: "allies", returns: List(Entity, 4)),
        (name: "far", params: [(name: "to", type: Entity)], returns: Float)],
    properties: [(name: "risk", type: Float), (name: "temper", type: Enum("Mood"))])"#;

/// A Sequence of these nodes, with a key of its own.
fn tree(id: &str, nodes: &[&str]) -> String {
    let ids: Vec<String> = (0..nodes.len()).map(|nth| nth.to_string()).collect();
    let nodes: Vec<_> =
        ids.iter().zip(nodes).map(|(id, it)| format!("(id: {id:?}, kind: {it})")).collect();
    format!(
        r#"(version: 1, id: "{id}", keys: [(name: "count", type: Int)], root: "s",
        nodes: [(id: "s", kind: Sequence, children: {ids:?}), {}])"#,
        nodes.join(", ")
    )
}

fn log(values: &str) -> String {
    format!("Log(text: \"=\", values: {:?})", values.split("; ").collect::<Vec<_>>())
}

fn project(main: &[&str], other: &[&str], more: &[(&str, &str)]) -> Project {
    let (main, other) = (tree("1", main), tree("2", other));
    in_memory(
        &[&[("host.ron", HOST), ("main.tree.ron", &main), ("other.tree.ron", &other)], more]
            .concat(),
    )
}

fn trace(project: &Project, script: &str) -> Result<Vec<Tick>, String> {
    let trace =
        Script::read("script", script).and_then(|it| Trace::new(project, "main.tree.ron", &it));
    trace.map(Vec::from_iter).map_err(|errors| errors.to_string())
}

/// Each line that is logged, after its tick and its agent.
fn logged(project: &Project, script: &str) -> Vec<String> {
    let lines = |Tick { tick, agent, log, .. }| {
        log.into_iter().map(move |line| format!("{tick}{} {line}", agent.as_deref().unwrap_or("")))
    };
    trace(project, script).unwrap().into_iter().flat_map(lines).collect()
}

const FIND: &str = r#"Action(name: "Find", args: {"found": "target", "feeling": "mood"})"#;

#[test]
fn an_action_sets_its_outputs_as_it_succeeds() {
    let project = project(&[FIND, &log("target; target.risk; mood")], &[&log("me")], &[]);
    let script = r#"(ticks: 2, actions: {"Find": "RS"}, entities: {"gate": {"risk": 0.5}},
        outputs: {"Find": {"found": "gate", "feeling": "Cross"}})"#;
    assert_eq!(logged(&project, script), ["1 = gate 0.5 Cross"]);
}

#[test]
fn each_entity_has_its_own_answers_and_the_rest_have_the_constant() {
    let asks = log(
        "map(allies, it => it.risk); map(allies, it => far(it)); filter(allies, it => sees(me, it))",
    );
    let script = r#"(ticks: 2, conditions: {"sees": "F"}, functions: {"allies": ["gate", "well", 7, 8], "risk": 1},
        entities: {"gate": {"risk": 2, "sees": "FT"}, "well": {"far": 3}, "7": {"risk": 4, "sees": true}})"#;
    assert_eq!(
        logged(&project(&[&asks], &[&asks], &[]), script),
        ["0 = [2, 1, 4, 1] [0, 3, 0, 0] [7]", "1 = [2, 1, 4, 1] [0, 3, 0, 0] [gate, 7]"]
    );
}

#[test]
fn an_agents_own_answers_come_before_the_scripts() {
    let asks = log("IsSafe; map(allies, it => far(it))");
    let script = r#"(ticks: 1, functions: {"allies": ["a", "b"]}, entities: {"a": {"far": 1}, "b": {"far": 2}},
        agents: [(name: "a"), (name: "b", entities: {"a": {"far": 5}}),
            (name: "c", conditions: {"IsSafe": "F"}, functions: {"far": 9})])"#;
    assert_eq!(
        logged(&project(&[&asks], &[&asks], &[]), script),
        ["0a = true [1, 2]", "0b = true [5, 2]", "0c = false [9, 9]"]
    );
}

#[test]
fn events_reach_a_team_or_a_radius_and_name_their_sender() {
    let hears = [r#"WaitFor(event: "help", sender_to: "target")"#, &log("target; target.hp")];
    let script = r#"(ticks: 2, set: [(tick: 0, key: "hp", value: 1), (tick: 0, agent: "a", key: "hp", value: 7)],
        send: [(tick: 0, agent: "d", event: "help", sender: "b")],
        agents: [(name: "a"), (name: "b", brain: "other", position: [9, 0]),
            (name: "c", brain: "2", team: 1, position: [3, 4]), (name: "d", brain: "other", team: 1, position: [3, 4, 1])])"#;
    for (to, heard) in [("Team", "1b = a 7"), ("Radius(5)", "1c = a 7")] {
        let project = project(&[&format!(r#"Send(event: "help", to: {to})"#)], &hears, &[]);
        assert_eq!(logged(&project, script), ["0d = b 1", heard]);
    }
}

#[test]
fn a_line_of_json_names_its_agent_only_if_there_are_several() {
    let project = project(&[r#"Action(name: "Walk")"#], &[FIND], &[]);
    let last = |agents: &str| {
        let ticks = trace(&project, &format!("(ticks: 1, agents: [{agents}])")).unwrap();
        serde_json::to_string(&ticks.last()).unwrap()
    };
    assert!(last(r#"(name: "a")"#).starts_with(r#"{"tick":0,"status":"Success","ran":["Walk"]"#));
    assert!(last(r#"(name: "a"), (name: "b")"#).starts_with(r#"{"tick":0,"agent":"b","status""#));
}

#[test]
fn mistakes_are_found_before_the_first_tick() {
    let project = project(&[FIND], &[FIND], &[]);
    for (fields, expected) in [
        (r#"outputs: {"Fnd": {}}"#, "Did you mean `Find`?"),
        (r#"outputs: {"Find": {"near": 1}}"#, "no out parameter of `Find` named `near`"),
        (r#"outputs: {"Find": {"feeling": 3}}"#, "cannot hold 3"),
        (r#"entities: {"gate": {"rsk": 1}}"#, "Did you mean `risk`?"),
        (r#"entities: {"gate": {"IsSafe": "T"}}"#, "takes no entity"),
        (r#"entities: {"gate": {"sees": "X"}}"#, "letters T, F"),
        (r#"entities: {"none": {}}"#, "cannot name an object"),
        (r#"entities: {"gate": {}}, functions: {"allies": ["gaet"]}"#, "Did you mean `gate`?"),
        (r#"functions: {"allies": [1, 2, 3, 4, 5]}"#, "up to 4"),
        (r#"agents: [(name: "ada"), (name: "ada")]"#, "two agents are named `ada`"),
        (r#"agents: [(name: "")]"#, "has no name"),
        (r#"agents: [(name: "ada", brain: "othr")]"#, "Did you mean `other`?"),
        (r#"agents: [(name: "ada", position: [1])]"#, "is no point"),
        (r#"agents: [(name: "ada", actions: {"Wlk": "R"})]"#, "Did you mean `Walk`?"),
        (
            r#"agents: [(name: "ada")], set: [(tick: 0, agent: "adda", key: "hp", value: 1)]"#,
            "Did you mean `ada`?",
        ),
        (
            r#"agents: [(name: "ada")], send: [(tick: 0, event: "help", sender: "adda")]"#,
            "Did you mean `ada`?",
        ),
        (r#"send: [(tick: 0, agent: "ada", event: "help")]"#, "no agent named `ada`"),
    ] {
        let errors = trace(&project, &format!("(ticks: 1,\n{fields})")).unwrap_err();
        assert!(errors.starts_with("script:2:") && errors.contains(expected), "{fields}: {errors}");
    }
}

#[test]
fn without_a_host_outputs_lists_and_properties_are_inferred() {
    let nodes = [
        r#"Action(name: "Find", args: {"near": "anything", "found": "target"})"#,
        r#"Condition(test: "filter && sees(target)")"#,
        &log("max_by(allies(3), it => it.risk + far(it)); target"),
    ];
    let project = project(&nodes, &[FIND], &[("host.ron", "(version: 1)")]);
    let script = r#"(ticks: 2, outputs: {"Find": {"found": "gate"}}, functions: {"allies": ["gate", "well"]},
        entities: {"gate": {"risk": 2, "sees": "FT"}, "well": {"risk": 1, "far": 2}})"#;
    assert_eq!(logged(&project, script), ["1 = well gate"]);
}

const TEST: &str = "turns.test.ron";

/// Two of one team compete for a turn, and a third has a brain of its own.
fn with_test(expectations: &str) -> Project {
    let main = r#"(version: 1, id: "1", keys: [(name: "count", type: Int)], root: "c", nodes: [
        (id: "c", kind: Claim(key: "team.turn"), children: ["w"]), (id: "w", kind: Action(name: "Walk"))])"#;
    let check = r#"Condition(test: "sees(me, target) && target.risk + far(target) == 3 && target.temper == mood")"#;
    let test = format!(
        r#"(version: 1, id: "t", brain: "main", script: (ticks: 2, outputs: {{"Find": {{"feeling": "Cross"}}}},
        conditions: {{"sees": "F"}}, entities: {{"gate": {{"risk": 1, "sees": "T", "temper": "Cross"}}}},
        agents: [(name: "ada", actions: {{"Walk": "R"}}), (name: "bo"), (name: "cy", brain: "other",
            actions: {{"Find": "RS"}}, outputs: {{"Find": {{"found": "gate"}}}}, entities: {{"gate": {{"far": 2}}}})],
        set: [(tick: 0, agent: "ada", key: "count", value: 1), (tick: 0, agent: "cy", key: "count", value: 2)]),
        expect: [{expectations}])"#
    );
    project(&[], &[FIND, check], &[("main.tree.ron", main), (TEST, &test)])
}

const PASSING: &str = r#"At(tick: 1, agent: "bo", that: Status(Failure)), At(tick: 1, agent: "cy", that: Status(Success)),
    Never(agent: "bo", that: Event("start Walk")), Eventually(that: Event("finish Find")),
    Always(agent: "ada", that: Holds("count == 1")), Always(agent: "cy", that: Holds("count == 2")),
    Events(["cy: start Find", "ada: start Walk", "cy: finish Find"])"#;

fn misses(project: &Project) -> Result<Vec<String>, String> {
    let test = project.get::<Test>(TEST).unwrap();
    let misses = run_script(project, TEST, test, test.script.as_ref().unwrap(), || true);
    Ok(misses.map_err(|errors| errors.to_string())?.into_iter().map(|it| it.message).collect())
}

#[test]
fn a_test_judges_each_agent_by_name() {
    assert_eq!(misses(&with_test(PASSING)), Ok(vec![]));
    let missed = misses(&with_test(r#"At(tick: 1, agent: "ada", that: Status(Failure))"#));
    assert_eq!(missed.unwrap(), ["at tick 1, expected the status Failure, but found Running"]);
    let refused = misses(&with_test(r#"Never(agent: "adda", that: Doing("Walk"))"#));
    assert!(refused.unwrap_err().contains("Did you mean `ada`?"));
}

#[test]
fn renames_follow_into_outputs_entities_and_agents() {
    let variable =
        |owner: &str, name: &str| Symbol::Variable { owner: owner.into(), name: name.into() };
    for symbol in [
        Symbol::Action("Walk".into()),
        Symbol::Action("Find".into()),
        variable("host.ron", "Find.found"),
        variable("host.ron", "risk"),
        variable("main.tree.ron", "count"),
        variable("other.tree.ron", "count"),
        Symbol::Function("sees".into()),
        Symbol::Function("far".into()),
        Symbol::EnumValue { of: "Mood".into(), value: "Cross".into() },
        Symbol::Asset("2".into()),
    ] {
        let mut project = with_test(PASSING);
        project.rename_symbol(&symbol, "fresh").unwrap();
        assert!(project.is_unsaved(TEST), "{symbol:?}");
        assert_eq!(misses(&project), Ok(vec![]), "{symbol:?}");
    }
}

#[test]
fn expectations_follow_an_agent_that_is_renamed() {
    let mut project = with_test(r#"At(tick: 1, agent: "bo", that: Status(Failure))"#);
    let mut test = project.get::<Test>(TEST).unwrap().clone();
    let script = serde_json::to_string(&test.script).unwrap().replace("\"bo\"", "\"bob\"");
    test.script = Some(Script::read("", &script).unwrap());
    project.edit("Change test", |documents| documents.insert(TEST, test));
    assert_eq!(misses(&project), Ok(vec![]));
}

#[test]
fn a_script_that_was_json_is_written_tidily_in_a_test() {
    let script = json!({"ticks": 5, "functions": {"allies": ["ada"]}, "entities": {"gate": {"risk": 0.1_f32}},
        "agents": [{"name": "ada", "team": 0, "position": [0.3_f32, 2], "conditions": {"IsSafe": "F"}}],
        "set": [{"tick": 0, "agent": "ada", "key": "target", "value": "gate"}]});
    let mut project = with_test("NoWarnings");
    let script = Some(Script::read("situation", &script.to_string()).unwrap());
    let test = Test { script, ..project.get::<Test>(TEST).unwrap().clone() };
    project.edit("Change test", |documents| documents.insert(TEST, test.clone()));
    let text = project.text(TEST).unwrap();
    assert_eq!(
        text,
        r#"(
    version: 1,
    id: "t",
    brain: "main",
    script: (
        ticks: 5,
        functions: {
            "allies": ["ada"],
        },
        entities: {
            "gate": {"risk": 0.1},
        },
        agents: [(name: "ada", position: [0.3, 2.0], conditions: {"IsSafe": "F"})],
        set: [(tick: 0, agent: "ada", key: "target", value: "gate")],
    ),
    expect: [NoWarnings],
)
"#
    );
    assert_eq!(in_memory(&[(TEST, &text)]).get::<Test>(TEST), Some(&test));
}
