//! Rules, bots and stand-ins under the debugger, and a moment kept as a test.

use wiles_debug::tooling::{Breakpoint, Order, Trigger};
use wiles_project::testing::run_script;
use wiles_runtime::Status;
use wiles_runtime::tooling::{Id, ItemStatus, Part};
use wiles_sandbox::Sandbox;

use crate::support::{Files, STAND_INS, Watched, build, duel, example};

fn with_a_tree() -> Files {
    let swing = r#"params: [(name: "at", type: Entity)], root: "top", nodes: [(id: "top", kind: Sequence, children: ["wait", "cut"]),
        (id: "wait", kind: Wait(secs: 1)), (id: "cut", kind: Set(key: "at.hp", op: Add, value: -1))]"#;
    duel().with("sandbox/swing.tree.ron", swing).replacing(
        STAND_INS,
        "secs: 1",
        r#"run: Subtree(asset: "swing", args: {"at": "target"})"#,
    )
}

fn fight(seed: u64) -> Watched {
    Watched(
        build(&example("arena"), "sandbox/fight.play.ron", &[]).unwrap().start(seed, true).unwrap(),
    )
}

#[test]
fn a_stand_ins_tree_is_one_of_its_agents_calls_to_watch_break_in_and_force() {
    let mut run = with_a_tree().start();
    let (knight, wait) = (run.agent("Knight"), Part { asset: "swing".into(), item: "wait".into() });
    let breakpoint = Breakpoint {
        agent: Some(knight),
        trigger: Trigger::Entered(wait.clone()),
        gated: Vec::new(),
    };
    run.0.obey(Order::Breakpoints(vec![breakpoint])).unwrap();
    let hit = (0..200).find_map(|_| run.0.step().unwrap().hits.pop()).unwrap();
    assert_eq!((hit.agent, hit.part), (knight, Some(wait.clone())));
    assert_eq!(
        run.view("Knight").call_of(&"swing".into()).unwrap().items[&Id::new("wait")].status,
        ItemStatus::Running
    );
    run.0.obey(Order::Force { agent: knight, part: wait, result: Some(Status::Success) }).unwrap();
    assert!(run.ticks(3).number("Dummy", "hp") < 40.0);
}

#[test]
fn a_bodys_values_can_be_set_through_its_view() {
    let mut run = duel().start();
    for name in ["Knight", "Dummy"] {
        let (agent, key) =
            (run.agent(name), run.view(name).keys.into_iter().rfind(|it| it.name == "hp").unwrap());
        run.0
            .obey(Order::SetKey {
                agent,
                call: Some(key.call.unwrap_or(0)),
                name: key.name,
                value: 7.0.into(),
            })
            .unwrap();
        assert_eq!(run.ticks(2).number(name, "hp"), 7.0);
    }
}

#[test]
fn a_bot_is_listed_with_its_brain_and_its_scores() {
    let mut run = fight(0);
    let roster = run.ticks(30).0.report().unwrap().roster.unwrap();
    let player = roster.agents.iter().find(|it| it.name == "Player").unwrap();
    assert_eq!(
        (roster.count, &player.assets[0], &player.scores[0].0),
        (6, &"bot".into(), &"bot".into())
    );
    assert_eq!(run.view("Player").calls[0].asset, "bot".into());
}

#[test]
fn being_watched_and_being_rewound_change_no_run() {
    let arena = build(&example("arena"), "sandbox/fight.play.ron", &[]).unwrap();
    for seed in 0..3 {
        let (mut watched, mut plain) = (fight(seed), arena.start(seed, false).unwrap());
        let checkpoint = watched.ticks(400).0.save().unwrap().unwrap();
        watched.view("Player");
        let end = watched.ticks(900).0.moment();
        assert_eq!(plain.run_to(1300).unwrap(), end);
        watched.0.restore(&checkpoint).unwrap();
        assert_eq!(watched.0.run_to(1300).unwrap(), end);
    }
}

#[test]
fn any_moment_of_any_agent_is_kept_as_a_test_that_passes_and_that_an_edit_can_fail() {
    let (mut project, mut run, mut heals) = (example("arena"), fight(1), Vec::new());
    while run.ticks(131).0.moment().outcome.is_none() {
        for name in run.names().into_iter().filter(|name| name != "Player") {
            let (agent, doing) = (run.agent(&name), run.doing(&name));
            let sandbox: &Sandbox = run.0.simulation().unwrap().downcast_ref().unwrap();
            let (path, test) = sandbox.situation(&project, agent).unwrap();
            let misses =
                run_script(&project, &path, &test, test.script.as_ref().unwrap(), || true).unwrap();
            assert!(misses.is_empty(), "{name}: {:?}", misses[0].message);
            heals.extend(
                (doing.contains("Heal") && format!("{:?}", test.expect).contains("Heal"))
                    .then_some((path, test)),
            );
        }
    }
    let (path, test) = heals.first().expect("the healer heals");
    project.edit("Never heal", |all| {
        all.get_mut::<wiles_runtime::tooling::Utility>("motives/healer.utility.ron")
            .unwrap()
            .options[1]
            .when = "health < 0".into();
    });
    assert!(
        !run_script(&project, path, test, test.script.as_ref().unwrap(), || true)
            .unwrap()
            .is_empty()
    );
}
