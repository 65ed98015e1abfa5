use wiles_runtime::Program;

use crate::rig::*;
use crate::utility::{motive, two_options};

fn guard() -> Vec<File> {
    let speed = "params: [(name: 'speed', type: Float, default: 1)],";
    vec![
        asset("tuning.board", "params: [(name: 'reach', type: Float, default: 10)]"),
        tree_with(
            "guard",
            speed,
            "Sequence\n Log(text: 'guard', values: ['speed', 'reach'])\n Subtree(asset: 'walk')\n Subtree(asset: 'walk', args: {'speed': 5})",
        ),
        tree_with("walk", speed, "Log(text: 'walk', values: ['speed'])"),
        tree_with("limp", speed, "Log(text: 'limp', values: ['speed'])"),
        asset("base.agent", "brain: 'guard', params: {'speed': 2, 'reach': 20}"),
    ]
}

#[test]
fn an_agent_overrides_its_base_and_a_caller_overrides_both() {
    let cases = [
        ("brain: 'guard'", "guard 1 10, walk 1, walk 5"),
        ("base: 'base'", "guard 2 20, walk 2, walk 5"),
        ("base: 'base', params: {'walk.speed': 3}", "guard 2 20, walk 3, walk 5"),
        ("base: 'base', subtrees: {'walk': 'limp'}", "guard 2 20, limp 2, limp 5"),
    ];
    for (agent, events) in cases {
        assert_eq!(
            Rig::new(&[guard(), vec![asset("main.agent", agent)]].concat()).tick(),
            events,
            "{agent}"
        );
    }
}

#[test]
fn an_override_from_outside_beats_the_agent_file() {
    let mut assets = assets(
        &[guard(), vec![asset("main.agent", "base: 'base', params: {'walk.speed': 3}")]].concat(),
    );
    assert!(assets.override_param("speed", "4") && !assets.override_param("sped", "4"));
    assert_eq!(
        Rig::of(Program::compile(&assets, &manifest()).unwrap(), 0).tick(),
        "guard 4 20, walk 4, walk 5"
    );
}

#[test]
fn an_agent_can_have_its_own_curve() {
    let set = two_options("", "").remove(0).1.replace("\"main\"", "\"set\"");
    let agent = asset("main.agent", "brain: 'set', curves: {'my': Linear(from: 1, to: 0)}");
    assert_eq!(
        Rig::new(&[("set.utility.ron".into(), set), motive("mx", "x"), motive("my", "y"), agent])
            .tick(),
        "start B"
    );
}

#[test]
fn wrong_agent_files_are_errors() {
    for (agent, expected) in [
        ("base: 'main'", "main → main"),
        ("brain: 'guard', params: {'sped': 1}", "Did you mean `speed`?"),
        ("brain: 'tuning'", "is of kind board"),
        ("", "no brain is chosen"),
    ] {
        let errors = Program::compile(
            &assets(&[guard(), vec![asset("main.agent", agent)]].concat()),
            &manifest(),
        )
        .unwrap_err();
        assert!(errors.to_string().contains(expected), "{errors}");
    }
}
