use wiles_runtime::tooling::{Counter, Id};
use wiles_runtime::{AbortReason, Status, Value};

use crate::rig::*;

#[test]
fn a_guard_that_turns_false_aborts_the_action_once_under_every_decorator() {
    let decorators = [
        "Cooldown(secs: 1)",
        "Invert",
        "ForceSuccess",
        "ForceFailure",
        "Repeat",
        "Retry(times: 3)",
        "Timeout(secs: 9)",
        "Chance(probability: 1)",
        "ForEach(list: '[1, 2]', item: 'i')",
        "Scope",
        "Claim(key: 'team.posts')",
        "Uninterruptible(max_secs: 0)",
        "Monitor(test: true)",
    ];
    for decorator in decorators {
        for guard in ["Monitor(test: '!flag')", "ReactiveSequence\n Condition(test: '!flag')"] {
            let mut rig = Rig::tree(&format!("{guard}\n {decorator}\n  Sequence\n   @Walk"));
            assert_eq!(rig.ticks(3).concat(), "start Walk", "{decorator}");
            assert_eq!(rig.set("flag", true).ticks(2), ["abort Walk", ""], "{decorator}");
        }
    }
}

#[test]
fn a_monitor_aborts_patrol_before_chase_starts_in_the_same_tick() {
    let mut rig =
        Rig::tree("Selector\n Monitor(test: '!flag')\n  Monitor(test: 'Safe')\n   @A\n @B");
    rig.tick();
    assert_eq!(rig.set("flag", true).tick(), "abort A, start B");
    assert_eq!(
        (rig.game.questions, rig.game.reasons),
        (1, vec![AbortReason::MonitorFailed]),
        "the outer one is checked first"
    );
}

#[test]
fn a_monitor_can_watch_a_subtree() {
    let calm = tree_with(
        "calm",
        "params: [(name: 'limit', type: Float)],",
        "Sequence\n Condition(test: 'x < limit')\n Invert\n  Condition(test: 'flag')",
    );
    let mut rig =
        Rig::new(&[tree("main", "Monitor(subtree: 'calm', args: {'limit': 2})\n @A"), calm]);
    assert_eq!(rig.ticks(2), ["start A", ""]);
    assert_eq!(rig.set("x", 2.0).tick(), "abort A");
}

#[test]
fn an_aborted_retry_gets_all_its_attempts_again() {
    let mut rig = Rig::tree("Monitor(test: '!flag')\n Retry(times: 3)\n  @A").results("A=RF");
    assert_eq!(rig.statuses(3), "RRR");
    assert_eq!(rig.set("flag", true).tick(), "abort A");
    assert_eq!(rig.set("flag", false).statuses(4), "RRRF");
}

#[test]
fn retrying_for_ever_makes_one_attempt_a_tick() {
    let mut rig = Rig::tree("Retry\n Condition(test: 'flag')");
    assert_eq!(rig.statuses(2) + &rig.set("flag", true).statuses(1), "RRS");
}

#[test]
fn a_repeat_shows_its_count_and_stops_at_a_failure() {
    let mut rig = Rig::tree("loop: Repeat(times: 5)\n Condition(test: '!flag')");
    rig.ticks(2);
    assert_eq!(
        rig.brains.inspect(rig.agent).unwrap().calls[0].items[&Id::new("loop")].counter,
        Some(Counter { done: 2, of: Some(5) })
    );
    assert_eq!(rig.set("flag", true).statuses(1), "F");
}

#[test]
fn a_cooldown_measures_time_and_not_visits() {
    let outline = "Sequence\n Condition(test: 'flag')\n Cooldown(secs: 1)\n  @Ping";
    assert_eq!(Rig::tree(outline).set("flag", true).statuses(11), "SFFFFFFFFFS");
    for unvisited in [9, 19] {
        let mut rig = Rig::tree(outline);
        rig.set("flag", true).tick();
        rig.set("flag", false).ticks(unvisited);
        assert_eq!(rig.set("flag", true).statuses(1), "S");
    }
}

#[test]
fn a_selector_under_a_cooldown_forgets_who_won() {
    let mut rig = Rig::tree("Cooldown(secs: 0.1)\n Selector\n  @A\n  @B").results("A=F B=S");
    rig.tick();
    assert_eq!(rig.results("A=S").tick(), "start A, finish A");
}

#[test]
fn cooldown_settings_say_what_starts_it() {
    assert_eq!(Rig::tree("Cooldown(secs: 0.2, starts_cooling: true)\n @A").statuses(3), "FFR");
    assert_eq!(Rig::tree("Cooldown(secs: 1)\n @A").results("A=RF").statuses(3), "RFR");
    assert_eq!(
        Rig::tree("Cooldown(secs: 1, on_failure: true)\n @A").results("A=RF").statuses(3),
        "RFF"
    );
    assert_eq!(Rig::tree("Timeout(secs: 0.1)\n Cooldown(secs: 1)\n  @A").statuses(3), "RFR");
    assert_eq!(
        Rig::tree("Timeout(secs: 0.1)\n Cooldown(secs: 1, on_abort: true)\n  @A").statuses(3),
        "RFF"
    );
    let shared = "Sequence\n Cooldown(secs: 1, name: 'bark')\n  @Ping\n Cooldown(secs: 1, name: 'bark')\n  @A";
    assert_eq!(Rig::tree(shared).tick(), "start Ping, finish Ping");
}

#[test]
fn a_timeout_aborts_and_fails() {
    let mut rig = Rig::tree("Timeout(secs: 0.3)\n @A");
    assert_eq!(rig.ticks(4), ["start A", "", "", "abort A"]);
    assert_eq!((rig.status, rig.game.reasons), (Status::Failure, vec![AbortReason::TimedOut]));
}

#[test]
fn a_chance_rolls_once_on_entry() {
    let passes = Rig::tree("Chance(probability: 0.3)\n @Ping").statuses(1000).matches('S').count();
    assert!((250..350).contains(&passes), "{passes}");
    assert!(
        Rig::tree("Chance(probability: 0.5)\n @A")
            .statuses(50)
            .trim_start_matches('F')
            .chars()
            .all(|status| status == 'R')
    );
}

#[test]
fn a_wait_succeeds_on_the_first_tick_at_which_its_time_has_passed() {
    for tenths in [0, 1, 3, 7, 201, 1003] {
        let statuses =
            Rig::tree(&format!("Wait(secs: {:?})", tenths as f32 / 10.0)).statuses(tenths + 1);
        assert_eq!(statuses.find('S'), Some(tenths));
    }
}

#[test]
fn a_wait_rolls_its_range_or_evaluates_its_expression_once() {
    for wait in ["Wait(secs: 0.2, up_to: 0.6)", "Wait(secs: 'random(0.2, 0.6)')"] {
        let statuses = Rig::tree(wait).statuses(2000);
        let mut lengths: Vec<usize> = statuses.rsplit('S').skip(1).map(str::len).collect();
        let longest_share =
            lengths.iter().filter(|&&ticks| ticks == 6).count() * 100 / lengths.len();
        lengths.sort_unstable();
        lengths.dedup();
        assert_eq!(lengths, [3, 4, 5, 6], "{wait}");
        assert!((18..32).contains(&longest_share), "{wait}: {longest_share}");
    }
    let mut rig = Rig::tree("Wait(secs: 'x')");
    assert_eq!(rig.set("x", 0.2).statuses(1) + &rig.set("x", 9.0).statuses(2), "RRS");
}

#[test]
fn for_each_runs_its_child_for_every_item() {
    let mut rig =
        Rig::tree("ForEach(list: 'nums', item: 'i')\n Action(name: 'Go', args: {'to': 'i'})")
            .results("Go=RS");
    rig.set("nums", vec![Value::Int(7), Value::Int(8)]);
    assert_eq!(rig.ticks(3), ["start Go(7)", "finish Go(7), start Go(8)", "finish Go(8)"]);
    assert_eq!(rig.status, Status::Success);
}

#[test]
fn nested_loops_leave_work_for_the_next_tick_instead_of_hanging() {
    let loops: String = (0..40)
        .map(|depth| format!("{}ForEach(list: '[1, 2, 3, 4]', item: 'i')\n", " ".repeat(depth)))
        .collect();
    assert_eq!(
        Rig::tree(&format!("{loops}{}Condition(test: true)", " ".repeat(40))).statuses(2),
        "RR"
    );
}

#[test]
fn a_scope_exits_after_its_child_however_that_ends() {
    let outline = "Monitor(test: '!flag')\n Scope(on_enter: [Log(text: 'in')], on_exit: [Log(text: 'out'), Action(name: 'Ping')])\n  @A";
    assert_eq!(
        Rig::tree(outline).results("A=F").tick(),
        "in, start A, finish A, out, start Ping, finish Ping"
    );
    let mut rig = Rig::tree(outline);
    rig.tick();
    assert_eq!(rig.set("flag", true).tick(), "abort A, out, start Ping, finish Ping");
}

#[test]
fn uninterruptible_defers_from_the_first_request_for_at_most_its_time() {
    let under_monitor =
        "Selector\n Monitor(test: '!flag')\n  Uninterruptible(max_secs: 0.2)\n   @A\n @B";
    let under_reactive = "ReactiveSelector\n Monitor(test: 'flag')\n  Cooldown(secs: 9, on_abort: true)\n   @B\n Uninterruptible(max_secs: 0.2)\n  @A";
    for outline in [under_monitor, under_reactive] {
        let mut rig = Rig::tree(outline);
        rig.ticks(5);
        assert_eq!(rig.set("flag", true).tick(), "");
        assert_eq!(
            rig.set("flag", false).ticks(4).concat(),
            "",
            "a request that lapses is forgotten"
        );
        assert_eq!(rig.set("flag", true).ticks(3), ["", "", "abort A, start B"]);
    }
}

#[test]
fn uninterruptible_never_defers_a_despawn() {
    let mut rig = Rig::tree("Uninterruptible(max_secs: 9)\n @A");
    rig.tick();
    rig.brains.despawn(rig.agent, &mut rig.game);
    assert_eq!(
        (rig.events().as_str(), rig.game.reasons),
        ("abort A", vec![AbortReason::Despawned])
    );
}

#[test]
fn claims_are_settled_at_the_commit_and_released_however_they_end() {
    let mut rig = Rig::tree(
        "Monitor(test: '!flag')\n Claim(key: 'team.posts')\n  Action(name: 'Aim', args: {'at': 'me'})",
    );
    let others = [(); 3].map(|()| rig.brains.spawn("main").unwrap());
    assert_eq!(rig.ticks(2), ["", "start Aim(agent 0), start Aim(agent 1)"]);
    assert_eq!(rig.set("flag", true).ticks(2), ["abort Aim(agent 0)", "start Aim(agent 2)"]);
    rig.brains.despawn(others[0], &mut rig.game);
    assert_eq!(rig.ticks(2), ["abort Aim(agent 1)", "start Aim(agent 3)"]);
    rig.brains.set_team(others[1], 5);
    assert_eq!(rig.ticks(2), ["", "abort Aim(agent 2)"]);
    assert_eq!(rig.get("team.posts"), "[agent 3]");
}

#[test]
fn a_tree_that_keeps_starting_and_aborting_is_warned_of() {
    let mut rig = Rig::tree("ReactiveSelector\n @A\n b: @B").results("A=F");
    rig.ticks(3);
    assert_eq!(rig.warnings(), "");
    rig.ticks(8);
    assert!(
        rig.warnings()
            .starts_with("main.tree.ron:9:1: warning in `b`: an agent keeps starting and aborting"),
        "{}",
        rig.warnings()
    );
}

#[test]
fn a_run_limit_counts_successes_and_only_if_asked_failures_and_aborts() {
    let limited = |settings: &str, results: &str| {
        Rig::tree(&format!("Timeout(secs: 0.1)\n RunLimit(times: 2{settings})\n  @A"))
            .results(results)
    };
    let starts = |mut rig: Rig| rig.ticks(8).concat().matches("start A").count();
    assert_eq!(limited("", "A=S").statuses(4), "SSFF");
    assert_eq!([limited("", "A=F"), limited(", on_failure: true", "A=F")].map(starts), [8, 2]);
    assert_eq!([limited("", "A=R"), limited(", on_abort: true", "A=R")].map(starts), [4, 2]);
}

#[test]
fn a_run_limit_keeps_its_count_through_a_save_and_an_edit_of_the_limit() {
    let mut rig = Rig::tree("RunLimit(times: 2)\n @Ping");
    assert_eq!(rig.statuses(3), "SSF");
    rig.save_and_load();
    rig.reload(&[tree("main", "RunLimit(times: 3)\n @Ping")]);
    assert_eq!(rig.statuses(2), "SF");
}

#[test]
fn resetting_the_key_of_a_run_limit_lets_it_interrupt_an_idle_agent() {
    let mut rig = Rig::tree("ReactiveSelector\n RunLimit(times: 1, key: 'n')\n  @Ping\n Idle");
    assert_eq!((rig.statuses(4), rig.get("n")), ("SRRR".into(), "1".into()));
    assert_eq!(rig.set("n", 0).statuses(2), "SR");
}
