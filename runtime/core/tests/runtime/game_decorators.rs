//! Decorators that the game has code for.

use wiles_runtime::{AbortReason, Program};

use crate::rig::*;

const GATED: &str = "gate: GameDecorator(name: 'Gate')\n a: @A";

#[test]
fn a_decorator_holds_its_child_runs_it_again_and_gives_its_result() {
    let mut rig = Rig::tree(GATED).results("Gate=HRLR A=F");
    assert_eq!(rig.ticks(3), ["start Gate", "start A, finish A", "start A, finish A, finish Gate"]);
    assert_eq!(rig.status, wiles_runtime::Status::Failure);
}

#[test]
fn a_hold_or_a_result_aborts_the_running_child() {
    let mut rig = Rig::tree(GATED).results("Gate=RHRS");
    assert_eq!(rig.ticks(4), ["start Gate, start A", "abort A", "start A", "finish Gate, abort A"]);
    assert_eq!(rig.game.reasons, [AbortReason::ParentFinished; 2]);
}

#[test]
fn one_that_refuses_displaces_nothing_and_one_that_is_aborted_goes_after_its_child() {
    let outline =
        "Monitor(test: '!flag')\n ReactiveSelector\n  GameDecorator(name: 'Gate')\n   @A\n  @B";
    let mut rig = Rig::tree(outline).results("Gate=F");
    assert_eq!(rig.ticks(2), ["start Gate, finish Gate, start B", "start Gate, finish Gate"]);
    rig = rig.results("Gate=R");
    assert_eq!(rig.tick(), "start Gate, abort B, start A");
    assert_eq!(rig.set("flag", true).tick(), "abort A, abort Gate");
}

#[test]
fn it_keeps_its_memory_through_a_save_and_a_new_child_and_restarts_with_new_arguments() {
    let mut rig = Rig::tree(GATED).results("Gate=RRRS");
    rig.tick();
    rig.save_and_load();
    assert_eq!(rig.tick(), "resume Gate, resume A");
    rig.reload(&[tree("main", "gate: GameDecorator(name: 'Gate')\n b: @B")]);
    assert_eq!(rig.ticks(3), ["abort A, start B", "finish Gate, abort B", "start Gate, start B"]);
    rig.reload(&[tree("main", "gate: GameDecorator(name: 'Gate', args: {'rate': 2})\n b: @B")]);
    assert_eq!(rig.tick(), "abort B, abort Gate, start Gate, start B");
}

#[test]
fn a_decorator_and_an_action_cannot_stand_for_each_other() {
    for (outline, expected) in
        [("@Gate", "is a decorator"), ("GameDecorator(name: 'A')\n @B", "is not a decorator")]
    {
        let said = Program::compile(&assets(&[tree("main", outline)]), &manifest()).unwrap_err();
        assert!(said.to_string().contains(expected), "{said}");
    }
}
