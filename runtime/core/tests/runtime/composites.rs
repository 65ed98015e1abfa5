use wiles_runtime::{AbortReason, Status};

use crate::rig::*;

#[test]
fn a_sequence_resumes_at_its_running_child_and_goes_on_in_the_same_tick() {
    let mut rig = Rig::tree("Sequence\n Condition(test: 'Safe')\n @A\n @B").results("A=RS B=RS");
    assert_eq!(rig.ticks(4), ["start A", "finish A, start B", "finish B", "start A"]);
    assert_eq!(rig.game.questions, 2);
}

#[test]
fn empty_composites_and_trees_finish_at_once() {
    for (kind, statuses) in [
        ("Sequence", "SS"),
        ("Selector", "FF"),
        ("ReactiveSequence", "SS"),
        ("Parallel", "SS"),
        ("Invert", "FF"),
    ] {
        assert_eq!(Rig::tree(kind).statuses(2), statuses, "{kind}");
    }
    assert_eq!(Rig::new(&[asset("main.tree", "")]).statuses(1), "F");
}

#[test]
fn a_disabled_node_is_absent_and_so_is_its_decorator() {
    let mut rig = Rig::tree("Parallel\n @A, disabled: true\n Invert\n  @B, disabled: true\n @C")
        .results("C=S");
    assert_eq!((rig.tick().as_str(), rig.status), ("start C, finish C", Status::Success));
}

#[test]
fn the_running_child_is_aborted_before_an_earlier_one_starts_an_action() {
    let mut rig =
        Rig::tree("ReactiveSelector\n Sequence\n  @Ping\n  Condition(test: 'flag')\n  @A\n @B");
    assert_eq!(rig.ticks(2), ["start Ping, finish Ping, start B", "start Ping, finish Ping"]);
    assert_eq!(rig.set("flag", true).tick(), "start Ping, finish Ping, abort B, start A");
    assert_eq!(rig.game.reasons, [AbortReason::Preempted]);
}

#[test]
fn a_late_abort_waits_for_the_earlier_child_to_be_ticked() {
    let mut rig =
        Rig::tree("ReactiveSelector(late_abort: true)\n Monitor(test: 'flag')\n  @A\n @B")
            .results("A=F");
    rig.tick();
    assert_eq!(rig.set("flag", true).tick(), "start A, finish A");
    assert_eq!(rig.results("A=R").tick(), "start A, abort B");
}

#[test]
fn a_displaced_sequence_starts_again_from_its_first_child() {
    let mut rig = Rig::tree(
        "ReactiveSequence\n Selector\n  Condition(test: '!flag')\n  @A\n Sequence\n  @B\n  @C",
    )
    .results("A=RS B=S");
    assert_eq!(rig.tick(), "start B, finish B, start C");
    assert_eq!(
        rig.set("flag", true).ticks(2),
        ["abort C, start A", "finish A, start B, finish B, start C"]
    );
}

#[test]
fn the_old_branchs_exit_effects_come_before_the_new_ones_entry_effects() {
    let scope = |value: i32| {
        format!(
            "Scope(on_enter: [Set(key: 'n', value: {value})], on_exit: [Set(key: 'n', value: 0)])"
        )
    };
    let mut rig = Rig::tree(&format!(
        "ReactiveSelector\n Monitor(test: 'flag')\n  {}\n   @A\n {}\n  @B",
        scope(2),
        scope(1)
    ));
    rig.tick();
    assert_eq!(rig.set("flag", true).tick(), "abort B, start A");
    assert_eq!(rig.get("n"), "2");
}

#[test]
fn a_parallel_that_ends_aborts_each_nested_action_once() {
    let mut rig = Rig::tree("Parallel(succeed_at: 1)\n Parallel\n  @A\n  @B\n @C").results("C=RS");
    assert_eq!(rig.ticks(2), ["start A, start B, start C", "finish C, abort A, abort B"]);
}

#[test]
fn a_parallel_fails_once_success_is_out_of_reach() {
    let mut rig =
        Rig::tree("Parallel(succeed_at: 2, fail_at: 3)\n @A\n @B\n @C").results("A=F B=RF");
    assert_eq!(rig.statuses(1), "R");
    assert_eq!((rig.tick().as_str(), rig.status), ("finish B, abort C", Status::Failure));
}

#[test]
fn a_shuffled_sequence_runs_each_child_once_and_favours_weight() {
    let mut rig = Rig::tree("Sequence(shuffle: true)\n @A, weight: 3\n @B\n @C, weight: 0")
        .results("A=S B=S C=S");
    let orders: Vec<String> = (0..1000)
        .map(|_| rig.tick())
        .map(|events| events.split(", ").filter_map(|event| event.strip_prefix("start ")).collect())
        .collect();
    assert!(orders.iter().all(|order| order == "ABC" || order == "BAC"));
    let a_first = orders.iter().filter(|order| *order == "ABC").count();
    assert!((700..800).contains(&a_first), "{a_first}");
}

#[test]
fn subtree_parameters_are_live_and_outputs_write_through() {
    let params =
        "params: [(name: 'goal', type: Float), (name: 'laps', type: Int, direction: InOut)],";
    let mut rig = Rig::new(&[
        tree("main", "Subtree(asset: 'lap', args: {'goal': 'x + 1', 'laps': 'n'})"),
        tree_with(
            "lap",
            params,
            "Parallel\n Action(name: 'Follow', args: {'to': 'goal'})\n Action(name: 'Go', args: {'to': 'goal'})\n Action(name: 'Count', args: {'n': 'laps'})",
        ),
    ]);
    rig.tick();
    rig.set("x", 4.0).set("n", 10).tick();
    assert_eq!(rig.game.ran, ["Follow(5)", "Go(1)", "Count"]);
    assert_eq!(rig.get("n"), "11");
}

#[test]
fn each_call_of_a_subtree_has_its_own_locals() {
    let mut rig = Rig::new(&[
        tree("main", "Sequence\n Subtree(asset: 'count')\n Subtree(asset: 'count')"),
        tree_with(
            "count",
            "keys: [(name: 'calls', type: Int, default: 5)],",
            "Sequence\n Set(key: 'calls', op: Add, value: 1)\n Log(text: 'at', values: ['calls'])",
        ),
    ]);
    assert_eq!(rig.ticks(2), ["at 6, at 6", "at 7, at 7"]);
}

#[test]
fn list_arguments_go_in_and_come_out() {
    let mut rig = Rig::tree(
        "Sequence\n Action(name: 'Look', args: {'seen': 'nums'})\n Action(name: 'Visit', args: {'all': 'nums'})",
    );
    assert_eq!(rig.tick(), "start Look, finish Look, start Visit([4, 5])");
}

#[test]
fn an_instant_action_that_keeps_running_is_aborted_with_a_warning() {
    let mut rig = Rig::tree("@Ping").results("Ping=R");
    assert_eq!((rig.tick().as_str(), rig.status), ("start Ping, abort Ping", Status::Failure));
    assert!(rig.warnings().contains("marked instant"));
}
