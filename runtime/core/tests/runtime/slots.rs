//! Trees that take their caller's children.

use wiles_runtime::Program;
use wiles_runtime::tooling::ItemStatus;

use crate::rig::*;

fn said(files: &[File]) -> String {
    match Program::compile(&assets(files), &manifest()) {
        Ok(program) => program.warnings().iter().map(|it| format!("{it}\n")).collect(),
        Err(errors) => errors.to_string(),
    }
}

#[test]
fn a_child_reads_its_own_trees_names_and_the_decorator_its_own() {
    let own = |value: u8| format!("keys: [(name: 'k', type: Int, default: {value})],");
    let mut rig = Rig::new(&[
        tree_with(
            "twice",
            &own(1),
            "Sequence\n Log(text: 'inner', values: ['k'])\n Repeat(times: 2)\n  Slot",
        ),
        tree_with(
            "main",
            &own(2),
            "ForEach(list: '[7]', item: 'i')\n Decorator(asset: 'twice')\n  Log(text: 'outer', values: ['k', 'i'])",
        ),
    ]);
    assert_eq!(rig.ticks(2), ["inner 1, outer 2 7", "outer 2 7"]);
}

#[test]
fn numbered_slots_take_their_children_and_the_rest_are_spliced_even_when_passed_on() {
    let mut rig = Rig::new(&[
        tree("race", "Parallel(succeed_at: 1)\n Slot\n Slot(child: 1)"),
        tree("outer", "Composite(asset: 'race')\n Slot\n @D"),
        tree("main", "Composite(asset: 'outer')\n @A\n @B\n @C"),
    ])
    .results("C=RS");
    assert_eq!(
        rig.ticks(2),
        ["start B, start C, start D, start A", "finish C, abort B, abort D, abort A"]
    );
}

#[test]
fn a_disabled_child_leaves_its_slot_empty_and_moves_no_other() {
    let either = tree(
        "either",
        "Selector\n Timeout(secs: 1)\n  Slot(child: 1)\n Slot(child: 3)\n Slot(child: 2)",
    );
    let main = tree("main", "Composite(asset: 'either')\n @A, disabled: true\n @B\n @C");
    assert_eq!(Rig::new(&[either, main]).tick(), "start C");
}

#[test]
fn spliced_children_keep_their_weights_in_a_shuffle() {
    let main = tree(
        "main",
        "Composite(asset: 'any')\n @A, weight: 0\n @B, weight: 'x + 1'\n @C, weight: 0",
    );
    let program = compile(&[tree("any", "Selector(shuffle: true)\n Slot"), main]);
    assert!((0..20).all(|seed| Rig::of(program.clone(), seed).tick() == "start B"));
}

#[test]
fn a_running_child_goes_on_through_a_save_and_edits_to_its_siblings_and_to_the_composite() {
    let files = |inner: &str, children: &str| {
        [tree("all", inner), tree("main", &format!("top: Composite(asset: 'all')\n{children}"))]
    };
    let mut rig =
        Rig::new(&files("s: Sequence\n slot: Slot", " a: @A\n b: @B")).results("A=S B=RRS");
    assert_eq!(rig.tick(), "start A, finish A, start B");
    let view = rig.brains.inspect(rig.agent).unwrap();
    assert_eq!(view.calls[1].items[&"slot".into()].status, ItemStatus::Running);
    assert_eq!(view.calls[0].items[&"b".into()].status, ItemStatus::Running);
    rig.reload(&files("s: Sequence\n slot: Slot\n d: @D", " c: @C\n a: @A\n b: @B"));
    rig.save_and_load();
    assert_eq!(rig.ticks(2), ["resume B", "finish B, start D"]);
}

#[test]
fn a_decorator_may_hold_itself_and_its_nesting_counts_towards_the_depth() {
    let chain = |kind: &str, levels: usize, leaf: &str| {
        let lines = (0..levels).map(|depth| format!("{}{kind}\n", " ".repeat(depth)));
        lines.collect::<String>() + &" ".repeat(levels) + leaf
    };
    let files = |levels| {
        [
            tree("deep", &chain("ForceSuccess", 3, "Slot")),
            tree("main", &chain("Decorator(asset: 'deep')", levels, "@A")),
        ]
    };
    assert_eq!(Rig::new(&files(51)).tick(), "start A");
    assert!(said(&files(52)).contains("nest more than 256 deep"));
}

#[test]
fn children_and_slots_that_do_not_match_are_named() {
    for (callee, caller, expected) in [
        ("Slot(child: 1)", "Composite(asset: 'sub')\n @A\n @B", "no Slot for child 2"),
        ("Slot", "Subtree(asset: 'sub')", "this call has no children for them"),
        ("Sequence\n Slot\n Slot", "@A", "another Slot takes the same children"),
        ("Slot(child: 0)", "@A", "`0` is not a child's number"),
        ("Slot", "Switch(on: 'n', cases: [(run: Slot)])", "only be a node of a tree"),
    ] {
        let said = said(&[tree("sub", callee), tree("main", caller)]);
        assert!(said.contains(expected), "{said}");
    }
    assert_eq!(said(&[tree("unused", "Parallel(succeed_at: 1)\n Slot")]), "");
}
