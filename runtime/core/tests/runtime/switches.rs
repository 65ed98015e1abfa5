//! Calls that are chosen at run time.

use wiles_runtime::Program;

use crate::rig::*;

const FIRST: &str = "(value: 0, run: Subtree(asset: 'a'))";
const SECOND: &str = "(value: 1, run: Action(name: 'B'))";
const OTHERWISE: &str = "(run: Action(name: 'C'))";

fn files(live: bool, cases: &[&str], called: &str) -> [File; 2] {
    let switch = format!("Switch(on: 'n', live: {live}, cases: [{}])", cases.join(", "));
    [tree("main", &switch), tree("a", called)]
}

#[test]
fn a_switch_keeps_the_case_that_it_entered_with_and_fails_with_none() {
    let mut rig = Rig::new(&files(false, &[FIRST, SECOND], "@A")).results("A=RRF B=S");
    assert_eq!(rig.tick(), "start A");
    assert_eq!(rig.set("n", 1).ticks(3), ["", "finish A", "start B, finish B"]);
    assert_eq!(rig.set("n", 2).statuses(1), "F");
}

#[test]
fn a_live_switch_aborts_the_old_case_first_and_waits_for_an_uninterruptible() {
    let dodge = "Uninterruptible(max_secs: 0.2)\n @A";
    let mut rig = Rig::new(&files(true, &[OTHERWISE, FIRST, SECOND], dodge));
    assert_eq!(rig.tick(), "start A");
    assert_eq!(rig.set("n", 1).ticks(3), ["", "", "abort A, start B"]);
    assert_eq!(rig.set("n", 9).tick(), "abort B, start C");
}

#[test]
fn a_running_case_outlasts_a_reordering_and_its_removal_makes_the_switch_choose_again() {
    let mut rig = Rig::new(&files(false, &[FIRST, SECOND], "@A"));
    rig.tick();
    rig.reload(&files(false, &[SECOND, OTHERWISE, FIRST], "@A"));
    assert_eq!(rig.tick(), "");
    rig.reload(&files(false, &[SECOND, OTHERWISE], "@A"));
    assert_eq!(rig.tick(), "abort A, start C");
}

#[test]
fn a_state_can_switch_on_a_text_that_the_game_sets() {
    let run = "Switch(on: 'line', live: true, cases: [(value: '~fish~', run: Action(name: 'A')), (run: Idle)])";
    let mut rig =
        Rig::new(&[asset("main.fsm", &format!("states: [(id: 's', name: 'S', run: {run})]"))]);
    assert_eq!(rig.statuses(2), "RR");
    assert_eq!(rig.set("line", "fish").tick(), "start A");
}

#[test]
fn every_case_is_checked_whether_or_not_it_is_ever_chosen() {
    for (switch, expected) in [
        ("on: 'x'", "type float cannot choose a case"),
        ("on: 'n', cases: [(value: 5, run: Subtree(asset: 'main'))]", "in a cycle"),
        ("on: 'n', cases: [(value: 5, run: Subtree(asset: 'gone'))]", "no tree has the id `gone`"),
        ("on: 'n', cases: [(run: Switch(on: 'n'))]", "cannot be a Switch itself"),
    ] {
        let files = [tree("main", &format!("Switch({switch})"))];
        let said = Program::compile(&assets(&files), &manifest()).unwrap_err().to_string();
        assert!(said.contains(expected), "{said}");
    }
    let repeated = compile(&files(false, &[FIRST, FIRST], "@A"));
    assert!(repeated.warnings()[0].message.contains("case 2 repeats"));
}
