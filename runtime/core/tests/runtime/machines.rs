use wiles_runtime::Entity;

use crate::rig::*;

/// A state that logs its entry and exit.
pub fn state(id: &str, rest: &str) -> String {
    format!(
        "(id: '{id}', name: '{id}', on_enter: [Log(text: '+{id}')], on_exit: [Log(text: '-{id}')], {rest})"
    )
}

pub fn machine(name: &str, states: &[String], rows: &[&str]) -> File {
    let rows: Vec<String> =
        rows.iter().enumerate().map(|(nth, row)| format!("(id: 'row{nth}', {row})")).collect();
    asset(
        &format!("{name}.fsm"),
        &format!("states: [{}],\nrows: [{}]", states.join(",\n"), rows.join(",\n")),
    )
}

fn started(states: &[String], rows: &[&str]) -> Rig {
    let mut rig = Rig::new(&[machine("main", states, rows)]);
    rig.tick();
    rig
}

#[test]
fn a_transition_aborts_exits_acts_enters_and_starts_in_that_order() {
    let states = [state("a", "run: Action(name: 'A')"), state("b", "run: Action(name: 'B')")];
    let mut rig = started(
        &states,
        &[
            "from: ['a'], to: 'b', event: 'noise', when: 'payload > 1', effects: [Log(text: 'loud', values: ['payload'])]",
        ],
    );
    for (loudness, events) in [(1.0, ""), (2.0, "abort A, -a, loud 2, +b, start B")] {
        rig.brains.send(rig.agent, "noise", Entity::None, Some(loudness.into())).unwrap();
        assert_eq!(rig.tick(), events);
    }
}

#[test]
fn an_event_raised_on_entry_waits_for_the_next_tick() {
    let air = state("air", "").replace("on_enter: [", "on_enter: [Send(event: 'land'), ");
    let mut rig = started(
        &[state("ground", ""), air],
        &[
            "from: ['ground'], to: 'air', event: 'hit'",
            "from: ['air'], to: 'ground', event: 'land'",
        ],
    );
    for _ in 0..2 {
        assert_eq!(rig.send("hit").ticks(3), ["-ground, +air", "-air, +ground", ""]);
    }
}

#[test]
fn an_any_row_does_not_re_enter_its_target() {
    let rows = [
        "from_any: true, to: 'stunned', event: 'hit'",
        "from: ['stunned'], to: 'up', after_secs: 2",
    ];
    let mut rig = started(&[state("up", ""), state("stunned", "")], &rows);
    assert_eq!(rig.send("hit").ticks(5).concat(), "-up, +stunned");
    assert_eq!(rig.send("hit").ticks(15).concat(), "");
    assert_eq!(rig.ticks(2), ["-stunned, +up", ""]);
}

#[test]
fn an_any_row_skips_exceptions_and_final_states_but_an_explicit_row_leaves_them() {
    let states = [state("asleep", "final: Hold"), state("busy", ""), state("alert", "")];
    let mut rig = started(
        &states,
        &[
            "from_any: true, except: ['busy'], to: 'alert'",
            "from: ['asleep', 'busy'], to: 'busy', event: 'hit'",
        ],
    );
    assert_eq!(rig.statuses(2), "RR");
    assert_eq!(rig.send("hit").send("hit").ticks(3), ["-asleep, +busy", "-busy, +busy", ""]);
}

#[test]
fn only_the_winning_row_consumes_its_event() {
    let rows = [
        "from: ['a'], to: 'c', event: 'hit', when: 'flag'",
        "from: ['a'], to: 'b', event: 'land'",
        "from: ['a', 'b'], to: 'c', event: 'hit'",
    ];
    let mut rig = started(&["a", "b", "c"].map(|id| state(id, "")), &rows);
    assert_eq!(rig.send("hit").send("land").ticks(2), ["-a, +b", "-b, +c"]);
}

#[test]
fn an_unconditional_loop_is_a_warning_and_takes_one_transition_a_tick() {
    let mut rig = started(
        &[state("a", ""), state("b", "")],
        &["from: ['a'], to: 'b'", "from: ['b'], to: 'a'"],
    );
    assert!(rig.brains.program().warnings()[0].message.ends_with("a → b → a"));
    assert_eq!(rig.ticks(10)[..2], ["-a, +b", "-b, +a"]);
    assert!(rig.warnings().contains("keeps starting and aborting"));
}

#[test]
fn unreachable_states_and_shadowed_rows_are_warnings() {
    let rows = [
        "from: ['a'], to: 'b', event: 'hit'",
        "from: ['a'], to: 'a', event: 'hit', when: 'flag'",
        "from: ['a', 'b'], to: 'a', event: 'hit'",
    ];
    let program = compile(&[machine("main", &["a", "b", "c"].map(|id| state(id, "")), &rows)]);
    let found: Vec<_> = program
        .warnings()
        .iter()
        .map(|warning| (warning.item.as_deref().unwrap(), warning.message.as_str()))
        .collect();
    assert_eq!(
        found,
        [
            ("c", "the state `c` is unreachable"),
            ("row1", "this row is shadowed: row 1 always matches first")
        ]
    );
}

#[test]
fn a_finished_behaviour_holds_its_result_or_loops() {
    let rows = [
        "from: ['a'], to: 'b', result: Success",
        "from: ['a'], to: 'b', result: Failure, when: 'flag'",
    ];
    let mut holds =
        started(&[state("a", "run: Action(name: 'A')"), state("b", "")], &rows).results("A=F");
    assert_eq!(holds.ticks(3), ["finish A", "", ""]);
    assert_eq!(holds.set("flag", true).tick(), "-a, +b");
    assert_eq!(
        started(&[state("a", "run: Action(name: 'A'), loops: true")], &[]).results("A=RS").ticks(2),
        ["finish A", "start A"]
    );
}

#[test]
fn the_three_kinds_of_brain_nest_and_a_final_state_gives_its_result() {
    let states = [
        state("a", "run: Utility(asset: 'set', args: {'to': 'goal * 2'})"),
        state("done", "final: Failure"),
    ];
    let mut table = machine("table", &states, &["from: ['a'], to: 'done', result: Finished"]);
    table.1 = table.1.replace("states:", "params: [(name: \"goal\", type: Float)], states:");
    let mut rig = Rig::new(&[
        tree("main", "Selector\n StateMachine(asset: 'table', args: {'goal': 4})\n @B"),
        table,
        asset("set.utility", "params: [(name: 'to', type: Float)], options: [(id: 'o', name: 'Only', run: Subtree(asset: 'walk', args: {'to': 'to'}))]"),
        tree_with("walk", "params: [(name: 'to', type: Float)],", "Action(name: 'Go', args: {'to': 'to'})"),
    ])
    .results("Go=RS");
    assert_eq!(rig.tick(), "+a, start Go(8)");
    assert_eq!(rig.brains.activity(rig.agent), ["table", "a", "set", "Only", "walk", "Go"]);
    assert_eq!(rig.ticks(2), ["finish Go(8)", "-a, +done, -done, start B"]);
}
