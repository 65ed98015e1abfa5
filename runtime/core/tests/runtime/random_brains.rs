//! Random projects that use every kind of node, and random edits to them.

use proptest::prelude::*;

use crate::rig::*;
use crate::utility::motive;

const MANY: [&str; 9] = [
    "Sequence",
    "Selector",
    "Sequence(shuffle: true)",
    "ReactiveSequence",
    "ReactiveSelector",
    "ReactiveSelector",
    "ReactiveSelector(late_abort: true)",
    "Parallel",
    "Parallel(succeed_at: 1, fail_at: 2)",
];

const ONE: [&str; 15] = [
    "Monitor(test: 'n < 2')",
    "Monitor(test: 'flag')",
    "Monitor(test: 'Safe')",
    "Monitor(subtree: 'calm')",
    "Invert",
    "ForceSuccess",
    "Repeat(times: 3)",
    "Retry",
    "Cooldown(secs: 0.3, on_abort: true)",
    "Timeout(secs: 0.5)",
    "Chance(probability: 0.8)",
    "ForEach(list: '[1, 2]', item: 'i')",
    "Scope(on_enter: [Set(key: 'team.count', op: Add, value: 1)], on_exit: [Set(key: 'team.count', op: Add, value: -1)])",
    "Claim(key: 'team.posts')",
    "Uninterruptible(max_secs: 0.3)",
];

/// The last three are calls, which only `main` may make.
const LEAVES: [&str; 17] = [
    "@A",
    "@B",
    "@C",
    "@Ping",
    "Action(name: 'Go', args: {'to': 'n'})",
    "Action(name: 'Go', args: {'to': 2})",
    "Action(name: 'Follow', args: {'to': 'x'})",
    "Wait(secs: 0.3)",
    "Wait(secs: 0.1, up_to: 0.6)",
    "Condition(test: 'flag')",
    "Condition(test: 'n != 1')",
    "Set(key: 'n', value: '(n + 1) % 3')",
    "Send(event: 'hit', to: Team, delay_secs: 0.2)",
    "WaitFor(event: 'hit')",
    "Subtree(asset: 'sub')",
    "Utility(asset: 'set')",
    "StateMachine(asset: 'table')",
];

/// A node: its place among its siblings, a number that picks its parent, and one that picks its kind.
/// Its id is its index, so changing a gene moves, reorders, retypes or deletes a node.
pub type Gene = (u8, u8, u8);

pub fn gene() -> impl Strategy<Value = Gene> {
    any::<Gene>()
}

/// Twelve genes for `main`, six for `sub`, then two each for the options and the states.
pub const GENES: usize = 22;

fn outline(genes: &[Gene], leaves: &[&'static str]) -> String {
    let kind_of = |nth: usize| {
        let pick = usize::from(genes[nth].2);
        match if nth == 0 { 0 } else { pick % 7 } {
            0 | 1 => (MANY[pick / 7 % MANY.len()], usize::MAX),
            2 | 3 => (ONE[pick / 7 % ONE.len()], 1),
            _ => (leaves[pick / 7 % leaves.len()], 0),
        }
    };
    let mut children = vec![Vec::new(); genes.len()];
    for nth in 1..genes.len() {
        let has_room = |&parent: &usize| children[parent].len() < kind_of(parent).1;
        let hungry = (0..nth).filter(has_room).find(|&parent| children[parent].is_empty());
        let open: Vec<usize> = (0..nth).filter(has_room).collect();
        children[hungry.unwrap_or(open[usize::from(genes[nth].1) % open.len()])].push(nth);
    }
    let (mut text, mut waiting) = (String::new(), vec![(0, 0)]);
    while let Some((nth, depth)) = waiting.pop() {
        text += &format!(
            "{}g{nth}: {}, disabled: {}\n",
            " ".repeat(depth),
            kind_of(nth).0,
            nth > 0 && genes[nth].0 > 240
        );
        children[nth].sort_by_key(|&child| genes[child].0);
        waiting.extend(children[nth].iter().map(|&child| (child, depth + 1)));
    }
    text
}

pub fn project(genes: &[Gene]) -> Vec<File> {
    let run = |nth: usize| {
        ["Action(name: 'A')", "Action(name: 'B')", "Subtree(asset: 'sub')", "Wait(secs: 0.2)"]
            [usize::from(genes[nth].2) % 4]
    };
    let id = |nth: usize| format!("i{nth}v{}", genes[nth].1 % 2);
    let commit = |nth: usize| {
        ["", "margin: 0.2", "min_secs: 0.3, retry_secs: 0.2", "cooldown_secs: 0.3"]
            [usize::from(genes[nth].0) % 4]
    };
    let option = |nth: usize, rest: &str| {
        format!(
            "(id: '{}', name: 'O', commit: ({}), run: {}, {rest})",
            id(nth),
            commit(nth),
            run(nth)
        )
    };
    let counts = |by: i32| format!("[Set(key: 'team.count', op: Add, value: {by})]");
    let state = |nth: usize| {
        format!(
            "(id: '{}', name: 'S', loops: {}, run: {}, on_enter: {}, on_exit: {})",
            id(nth),
            genes[nth].0 > 127,
            run(nth),
            counts(1),
            counts(-1)
        )
    };
    let options = [
        option(18, "motives: [(motive: 'mx')]"),
        option(
            19,
            "targets: (list: '[1, 2]', item: 't'), when: 't != n', motives: [(motive: 'noisy')]",
        ),
    ];
    let rows = format!(
        "(id: 'r0', from_any: true, to: '{}', when: 'flag'), (id: 'r1', from: ['{0}'], to: '{}', after_secs: 0.3)",
        id(21),
        id(20)
    );
    vec![
        tree("main", &outline(&genes[..12], &LEAVES)),
        tree("sub", &outline(&genes[12..18], &LEAVES[..14])),
        tree("calm", "Condition(test: 'x < 0.8')"),
        asset("set.utility", &format!("options: [{}]", options.join(", "))),
        asset("table.fsm", &format!("states: [{}, {}], rows: [{rows}]", state(20), state(21))),
        motive("mx", "x"),
        motive("noisy", "random(0.4, 0.6)"),
    ]
}
