//! Input past a limit is refused by name and cheaply, and input within it costs in proportion to its size.
//!
//! Cost is counted in bytes allocated, which unlike time is the same on every machine.

use allocation_counter::{AllocationInfo, measure};
use wiles::examples;
use wiles_project::Project;

const GIGABYTE: u64 = 1_000_000_000;

type Files = Vec<(String, String)>;

fn tree(id: &str, nodes: impl IntoIterator<Item = String>) -> (String, String) {
    let nodes: String = nodes.into_iter().map(|node| format!("    {node}, // why\n")).collect();
    (
        format!("{id}.tree.ron"),
        format!("(version: 1, id: \"{id}\", root: \"n0\", nodes: [\n{nodes}])"),
    )
}

fn node(index: usize, kind: &str, children: impl IntoIterator<Item = usize>) -> String {
    let children: Vec<_> = children.into_iter().map(|child| format!("\"n{child}\"")).collect();
    format!("(id: \"n{index}\", kind: {kind}, children: [{}])", children.join(", "))
}

/// Four children to a node.
fn bush(count: usize, leaf: &str) -> Files {
    let children = |index: usize| 4 * index + 1..count.min(4 * index + 5);
    let kind = |index| if children(index).is_empty() { leaf } else { "Sequence" };
    vec![tree("bush", (0..count).map(|index| node(index, kind(index), children(index))))]
}

/// Each tree calls the next one `calls` times.
fn ladder(levels: usize, calls: usize) -> Files {
    let rung = |level: usize| {
        let call = format!("Subtree(asset: \"t{}\")", level + 1);
        let kind = if level + 1 < levels { call } else { "Wait(secs: 1)".to_owned() };
        let leaves = (1..=calls).map(|index| node(index, &kind, []));
        tree(&format!("t{level}"), [node(0, "Sequence", 1..=calls)].into_iter().chain(leaves))
    };
    (0..levels).map(rung).collect()
}

fn condition(test: String) -> Files {
    vec![tree("t", [node(0, &format!("Condition(test: \"{test}\")"), [])])]
}

fn file(path: &str, text: String) -> Files {
    vec![(path.to_owned(), text)]
}

/// What `wiles check` and `wiles fmt --check` do. Gives the first error.
fn check(mut files: Files, formats: bool) -> (String, AllocationInfo) {
    files.extend(["project.ron", "host.ron"].map(|path| (path.into(), "(version: 1)".into())));
    let mut first = String::new();
    let cost = measure(|| {
        let project = Project::in_memory(files, examples::setup());
        first.extend(
            project.diagnostics().iter().find(|it| it.is_error()).map(|it| it.message.clone()),
        );
        formats.then(|| project.unformatted().count());
    });
    (first, cost)
}

#[track_caller]
fn assert_refused(files: Files, words: &str) {
    let (error, cost) = check(files, false);
    assert!(error.contains(words), "`{error}` does not say `{words}`");
    assert!(cost.bytes_max < GIGABYTE, "{words}: {} bytes", cost.bytes_max);
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_name() {
    assert_refused(file("a.tree.ron", " ".repeat((32 << 20) + 1)), "32 MiB");
    assert_refused(file("a.tree.ron", "[".repeat(1 << 20)), "nested deeper");
    assert_refused(ladder(40, 10), "200000");
    assert_refused(ladder(300, 1), "256");
    let chain = (0..5000).map(|index| node(index, "Invert", [index + 1]));
    assert_refused(vec![tree("t", chain.chain([node(5000, "Wait(secs: 1)", [])]))], "256");
    assert_refused(condition(format!("{}true{}", "(".repeat(100_000), ")".repeat(100_000))), "64");
    assert_refused(condition(format!("{}true", "!".repeat(100_000))), "64");
    assert_refused(condition(format!("1{} > 0", " + 1".repeat(100_000))), "256");
    let wall = r#"(version: 1, id: "l", walls: [(id: "w", points: [(0, 0), (1025, 1025)])])"#;
    assert_refused(file("a.level.ron", wall.to_owned()), "1024");
}

#[test]
#[ignore = "reads files of many megabytes"]
fn full_files_that_are_dense_with_values_are_refused_within_a_gigabyte() {
    let filled = |unit: &str| {
        format!("(version: 1, id: \"t\", nodes: [{}])", unit.repeat((31 << 20) / unit.len()))
    };
    assert_refused(bush(200_001, "Wait(secs: 1)"), "200000");
    assert_refused(file("a.tree.ron", filled("1,")), "200000");
    assert_refused(
        file("a.tree.ron", filled(&format!("[{}],", "[1],".repeat(99)))),
        "more values than the limit",
    );
    assert_refused(file("a.tree.ron", filled("a\n")), "comma is missing");
    assert_refused(condition(format!("1{} > 0", "+1".repeat(15 << 20))), "limit");
}

#[test]
fn ten_times_the_size_costs_about_ten_times_as_much() {
    type Shape = fn(usize) -> Files;
    let shapes: [(&str, Shape); 4] = [
        ("nodes", |size| bush(size, "Wait(secs: 1)")),
        ("nodes with errors", |size| bush(size, "Condition(test: \"unknown\")")),
        ("files", |size| {
            (0..size / 4).map(|n| tree(&format!("t{n}"), [node(0, "Wait(secs: 1)", [])])).collect()
        }),
        ("calls", |size| {
            let calls = (1..size).map(|index| node(index, "Subtree(asset: \"bush\")", []));
            [
                vec![tree("t", [node(0, "Sequence", 1..size)].into_iter().chain(calls))],
                bush(5, "Wait(secs: 1)"),
            ]
            .concat()
        }),
    ];
    for (shape, files) in shapes {
        let [usual, large] = [400, 4000].map(|size| check(files(size), true).1.bytes_total as f64);
        assert!(large / usual < 14.0, "{shape}: {:.1} times", large / usual);
    }
}
