//! What an option remembers, and what it does as it starts and ends.

use wiles_runtime::tooling::{Barred, Id};
use wiles_runtime::{Entity, Program, Value};

use crate::rig::*;
use crate::utility::{motive, two_options};

/// Goes to the lowest of `nums`, and fails a tick later at any below 3.
fn chooser(commit: &str) -> Vec<File> {
    let options = format!(
        "options: [(id: 'go', name: 'Go', targets: (list: 'nums', item: 't'), commit: ({commit}),
            motives: [(motive: 'low', input: 't', range: (9, 0))], run: Subtree(asset: 'try', args: {{'t': 't'}})),
         (id: 'idle', name: 'Idle', run: Action(name: 'C'))]"
    );
    let outline = "Sequence\n Log(text: 'try', values: ['t'])\n Wait(secs: 0.1)\n Condition(test: 't > 2')\n @A";
    vec![
        asset("main.utility", &options),
        tree_with("try", "params: [(name: 't', type: Int)],", outline),
    ]
}

fn ints(all: &[i32]) -> Value {
    Value::List(all.iter().copied().map(Value::Int).collect())
}

#[test]
fn a_failure_bars_only_its_target_for_the_retry_time_through_a_reload_and_a_load() {
    let files = chooser("per_target: true, retry_secs: 0.5");
    let mut rig = Rig::new(&files);
    rig.brains.watch(rig.agent, true);
    assert_eq!(rig.set("nums", ints(&[5, 1, 2])).ticks(4), ["try 1", "try 2", "try 5", "start A"]);
    let scores = rig.brains.scores(rig.agent, &Id::new("main")).unwrap();
    let barred = Vec::from_iter(scores.candidates.iter().map(|it| it.barred));
    assert_eq!(barred, [None, Some(Barred::Failed), Some(Barred::Failed), None]);
    assert!(rig.brains.inspect(rig.agent).unwrap().keys.iter().all(|it| !it.name.contains("fail")));
    rig.reload(&files);
    rig.save_and_load();
    assert_eq!(rig.ticks(3), ["resume A", "", "abort A, try 1"]);
    assert_eq!(rig.warnings(), "");
}

#[test]
fn going_back_to_a_failed_target_is_a_warning_only_while_others_wait() {
    for (nums, is_warned) in [(&[1, 5][..], true), (&[1], false)] {
        let mut rig = Rig::new(&chooser("retry_secs: 0.2"));
        assert!(!rig.set("nums", ints(nums)).ticks(20).concat().contains("try 5"));
        assert_eq!(rig.warnings().contains("per_target"), is_warned);
    }
}

#[test]
fn a_tick_ends_although_every_scoring_brings_new_targets_that_fail() {
    let options = "options: [(id: 'a', name: 'A', commit: (per_target: true, retry_secs: 0),
        targets: (list: 'map([1, 2], i => random())', item: 't'), run: Condition(test: false))]";
    assert_eq!(Rig::new(&[asset("main.utility", options)]).statuses(3), "FFF");
}

#[test]
fn a_failed_object_stays_barred_under_its_new_number() {
    let options = "options: [(id: 'a', name: 'A', commit: (per_target: true, retry_secs: 9),
        targets: (list: 'doors', item: 't'), run: Action(name: 'Aim', args: {'at': 't'}))]";
    let mut rig = Rig::new(&[asset("main.utility", options)]).results("Aim=F");
    assert_ne!(rig.set("doors", Value::List(vec![Entity::Object(1).into()])).tick(), "");
    let (program, saved) = (rig.brains.program().clone(), rig.brains.snapshot());
    let remap = |object| Entity::Object(object + 10);
    rig.brains =
        wiles_runtime::Brains::restore_remapping(program, &saved, &mut rig.game, remap).unwrap().0;
    assert_eq!(rig.tick(), "");
}

#[test]
fn an_option_below_its_least_score_is_not_eligible_even_while_it_runs() {
    let mut rig = Rig::new(&two_options("min_score: 0.2, commit: (margin: 1),", "min_score: 0.4"));
    assert_eq!(rig.set("x", 0.3).set("y", 0.1).statuses(1), "F");
    assert_eq!(rig.set("x", 0.4).tick(), "start A");
    assert_eq!(rig.set("y", 0.2).tick(), "");
    assert_eq!(rig.set("x", 0.39).tick(), "abort A, start B");
}

#[test]
fn an_options_exit_runs_however_it_ends_and_before_what_follows() {
    let effects = "on_enter: [Log(text: 'in')], on_exit: [Log(text: 'out')]";
    let started = |results| {
        let mut rig = Rig::new(&two_options("", effects)).results(results);
        assert_eq!(rig.set("x", 0.5).tick(), "in, start A");
        rig
    };
    assert_eq!(started("A=RS").tick(), "finish A, out");
    assert_eq!(started("A=RF").tick(), "finish A, out, start B");
    assert_eq!(started("A=R").set("y", 1.0).tick(), "abort A, out, start B");
    let mut rig = started("A=R");
    rig.reload(&[tree("main", "@C")]);
    assert_eq!(rig.events(), "abort A, out");
}

#[test]
fn a_displaced_branch_exits_before_an_option_enters() {
    let set =
        "options: [(id: 'a', name: 'A', on_enter: [Log(text: 'in')], run: Action(name: 'A'))]";
    let outline = "ReactiveSelector\n Monitor(test: 'flag')\n  Utility(asset: 'set')\n Scope(on_exit: [Log(text: 'out')])\n  @B";
    let mut rig = Rig::new(&[tree("main", outline), asset("set.utility", set)]);
    rig.tick();
    assert_eq!(rig.set("flag", true).tick(), "abort B, out, in, start A");
}

fn starts(input: &str, ticks: usize) -> String {
    let option = |name: &str, weight: f32| {
        format!(
            "(id: '{name}', name: '{name}', motives: [(motive: 'fresh', weight: {weight})], run: Action(name: '{name}'))"
        )
    };
    let options = [option("A", 1.0), option("B", 0.9), option("C", 0.8)].join(", ");
    let set = asset("main.utility", &format!("commit: (to_end: true), options: [{options}]"));
    let mut rig = Rig::new(&[set, motive("fresh", input)]).results("A=RS B=RS C=RS");
    let tick = |_| {
        rig.save_and_load();
        rig.tick().strip_prefix("start ").unwrap_or_default().to_owned()
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn no_repeats_is_one_motive() {
    assert_eq!(starts("1", 8), "AAAA");
    assert_eq!(starts("!ran_last()", 8), "ABAB");
    assert_eq!(starts("since_ran() > 0.35", 12), "ABCABC");
}

#[test]
fn an_own_curve_or_range_changes_one_option_and_not_the_other() {
    for own in ["curve: Linear(from: 0, to: 0.5)", "range: (0, 2)"] {
        let options = format!(
            "options: [(id: 'a', name: 'A', motives: [(motive: 'mx', {own})]), (id: 'b', name: 'B', motives: [(motive: 'mx')])]"
        );
        let mut rig = Rig::new(&[asset("main.utility", &options), motive("mx", "x")]);
        rig.brains.watch(rig.agent, true);
        rig.set("x", 0.5).tick();
        let scores = rig.brains.scores(rig.agent, &Id::new("main")).unwrap();
        assert_eq!(Vec::from_iter(scores.candidates.iter().map(|it| it.total)), [0.25, 0.5]);
    }
}

#[test]
fn an_options_past_is_not_known_elsewhere() {
    let files = [tree("main", "Condition(test: 'ran_last()')")];
    let errors = Program::compile(&assets(&files), &manifest()).unwrap_err().to_string();
    assert!(errors.contains("only while an option is scored"), "{errors}");
}
