//! The sentences of the Explain panel, a key's history, and forced results.

use egui::{Key, Modifiers, PointerButton};
use wiles::shell::Control;
use wiles_runtime::tooling::{Asset, Id, Part};

use crate::harness::Driver;

pub const SENTRY: &str = "graphs/sentry.tree.ron";
pub const IDLER: &str = "motives/idler.utility.ron";
pub const LAMP: &str = "graphs/lamp.fsm.ron";

/// Guard 2 raises `world.fuss` to 2 after a second. Guard 1 runs a tree, the thief a set and the
/// camera a machine, and each of them then changes its mind.
pub fn stage() -> Driver {
    let agent = |id: &str, brain: &str| format!(r#"(version: 1, id: "{id}", brain: "{brain}")"#);
    let motive = |id: &str, input: &str| {
        format!(
            r#"(version: 1, id: "{id}", input: "{input}", range: (0, 1), curve: Linear(from: 0, to: 1))"#
        )
    };
    Driver::examples_with(&[
        ("agents/centre_guard.agent.ron", &agent("centre_guard", "sentry")),
        ("agents/west_guard.agent.ron", &agent("west_guard", "caller")),
        ("agents/art_thief.agent.ron", &agent("art_thief", "idler")),
        ("agents/security_camera.agent.ron", &agent("security_camera", "lamp")),
        (
            "graphs/stage.board.ron",
            r#"(version: 1, id: "stage", keys: [
                (name: "fuss", type: Int, scope: World), (name: "calm", type: Int, default: 7)])"#,
        ),
        (
            SENTRY,
            r#"(version: 1, id: "sentry", root: "top", nodes: [
                (id: "top", kind: ReactiveSelector, children: ["alarmed", "rounds"], caption: "Top"),
                (id: "alarmed", kind: Monitor(test: "world.fuss >= 2"), children: ["stand"], caption: "Alarmed?"),
                (id: "stand", kind: Wait(secs: 50), caption: "Stand to"),
                (id: "rounds", kind: Sequence, children: ["pick", "walk", "home"], caption: "Rounds"),
                (id: "pick", kind: Selector, children: ["due", "off", "nod"], caption: "Pick"),
                (id: "due", kind: Cooldown(secs: 10, starts_cooling: true), children: ["tea"], caption: "Tea due?"),
                (id: "tea", kind: Wait(secs: 1), caption: "Tea"),
                (id: "off", kind: Wait(secs: 1), caption: "Off", disabled: true),
                (id: "nod", kind: Wait(secs: 0.2), caption: "Nod"),
                (id: "walk", kind: Subtree(asset: "stroll"), caption: "Walk"),
                (id: "home", kind: Wait(secs: 5), caption: "Home"),
            ])"#,
        ),
        (
            "graphs/stroll.tree.ron",
            r#"(version: 1, id: "stroll", root: "step", nodes: [(id: "step", kind: Wait(secs: 5), caption: "Step")])"#,
        ),
        (
            "graphs/caller.tree.ron",
            r#"(version: 1, id: "caller", root: "all", nodes: [
                (id: "all", kind: Sequence, children: ["wait", "radio", "rest"]),
                (id: "wait", kind: Wait(secs: 1)),
                (id: "radio", kind: Set(key: "world.fuss", value: 2), caption: "Radio"),
                (id: "rest", kind: Wait(secs: 50)),
            ])"#,
        ),
        ("motives/steady.motive.ron", &motive("steady", "1.0")),
        ("motives/fright.motive.ron", &motive("fright", "world.fuss")),
        (
            IDLER,
            r#"(version: 1, id: "idler", options: [
                (id: "hide", name: "Hide", motives: [(motive: "steady", weight: 0.71)]),
                (id: "evade", name: "Evade", motives: [(motive: "steady", weight: 0.71), (motive: "fright", weight: 0.13)]),
                (id: "nap", name: "Nap", when: "calm > 9", motives: [(motive: "steady")]),
            ])"#,
        ),
        (
            LAMP,
            r#"(version: 1, id: "lamp",
                states: [(id: "dark", name: "Dark"), (id: "lit", name: "Lit"), (id: "spent", name: "Spent")],
                rows: [
                    (id: "light", from: ["dark"], to: "lit", when: "world.fuss > 0"),
                    (id: "burn", from: ["lit"], to: "spent", after_secs: 30),
                ])"#,
        ),
    ])
}

/// Selects the item as a click would, and gives the first sentence, which the panel must show.
#[track_caller]
pub fn ask(app: &mut Driver, path: &str, item: &str) -> String {
    ask_all(app, path, item).remove(0)
}

#[track_caller]
fn ask_all(app: &mut Driver, path: &str, item: &str) -> Vec<String> {
    app.with_cx(|cx| cx.reveal(path, Id::new(item)));
    let part = Part { asset: app.project().asset(path).unwrap().id().clone(), item: Id::new(item) };
    let reasons = wiles_debugger::explain::reasons(app.project(), app.live(), &part);
    let texts: Vec<_> = reasons.into_iter().map(|reason| reason.text.replace('`', "")).collect();
    assert!(app.shows(&texts[0]), "the panel does not say {:?}", texts[0]);
    texts
}

#[test]
fn an_abort_names_the_condition_its_value_and_the_agent_that_caused_it() {
    let mut app = stage();
    assert_eq!(app.project().diagnostics().iter().find(|problem| problem.is_error()), None);
    app.ticks(90);
    let cause = "world.fuss >= 2 became true when Guard 2 set world.fuss to 2 in “Radio”";
    let aborted = format!("Aborted at 1.0 s: {cause}, so “Alarmed?” took over.");
    app.click("Node Walk");
    assert!(app.shows(&aborted) && app.shows("world.fuss = 2"));
    assert_eq!(ask(&mut app, "graphs/stroll.tree.ron", "step"), aborted, "through a call too");
    assert_eq!(ask(&mut app, SENTRY, "stand"), format!("Running since 1.0 s: {cause}."));
    let cause = cause.replace("true when", "true at 1.0 s when");
    assert_eq!(
        ask(&mut app, SENTRY, "home"),
        format!("Has not run: “Alarmed?” comes before “Rounds”, and {cause}.")
    );

    app.click("Go to Radio in caller");
    assert_eq!(app.active_path(), Some("graphs/caller.tree.ron"));
}

#[test]
fn a_node_that_has_not_run_names_what_stands_in_its_way() {
    let mut app = stage();
    app.ticks(30);
    for (item, expected) in [
        ("alarmed", "Failed on this tick: world.fuss >= 2 is false."),
        ("stand", "Has not run: “Alarmed?” failed, since world.fuss >= 2 is false."),
        ("tea", "Has not run: “Tea due?” is cooling down, with 9.5 s left."),
        ("off", "It never runs: it is disabled."),
        ("nod", "Succeeded at 0.2 s: it waited its time."),
        ("walk", "Running since 0.2 s: “Pick” succeeded before it."),
        ("home", "Has not run: “Walk” must succeed before it, and is running."),
    ] {
        assert_eq!(ask(&mut app, SENTRY, item), expected);
    }
    assert_eq!(
        ask_all(&mut app, SENTRY, "walk")[1],
        "“Rounds” runs because the choice before it failed: world.fuss >= 2 is false."
    );
    app.with_cx(|cx| cx.select(SENTRY, Vec::new()));
    assert!(app.shows("Explaining Step"), "with no selection it follows the agent");
}

#[test]
fn an_option_gives_both_scores_and_the_motive_that_made_the_gap() {
    let mut app = stage();
    app.ticks(90);
    let loss = "Hide lost to Evade, 0.71 against 0.84; fright made the most difference, 0.13 in favour of Evade.";
    assert_eq!(
        ask_all(&mut app, IDLER, "hide"),
        [loss.to_owned(), format!("Aborted at 1.0 s: {loss}")]
    );
    assert_eq!(
        ask(&mut app, IDLER, "evade"),
        "Running since 1.0 s: Evade beat Hide, 0.84 against 0.71; fright made the most difference, 0.13 in favour of Evade."
    );
    assert!(app.shows("steady 1.00 → score 0.71 (1.00 × 0.71)"));
    assert!(app.shows("fright over 1 → score 0.13"), "an input past its range is not given");
    assert_eq!(ask(&mut app, IDLER, "nap"), "Nap is ruled out: calm > 9 is false.");
    assert!(app.shows("calm = 7"));
}

#[test]
fn a_row_says_why_it_fired_or_what_it_lacks() {
    let mut app = stage();
    app.ticks(30);
    assert_eq!(ask(&mut app, LAMP, "light"), "Has not fired: world.fuss > 0 is false.");
    assert_eq!(
        ask(&mut app, LAMP, "burn"),
        "Has not fired: the machine is in “Dark”, which the row does not leave."
    );
    app.ticks(60);
    let cause = "world.fuss > 0 became true when Guard 2 set world.fuss to 2 in “Radio”";
    assert_eq!(ask(&mut app, LAMP, "light"), format!("Fired at 1.0 s: {cause}."));
    let taken = format!("{cause}, so the machine took “Row 1, to Lit”.");
    assert_eq!(ask(&mut app, LAMP, "dark"), format!("Left at 1.0 s: {taken}"));
    assert_eq!(
        ask_all(&mut app, LAMP, "lit"),
        [
            format!("Current since 1.0 s: {taken}"),
            "No way out by “Row 2, to Spent”: the row needs 30 s in the state, and has had 0.5 s."
                .to_owned()
        ]
    );
}

#[test]
fn a_past_tick_is_explained_as_it_was_then() {
    let mut app = stage();
    app.ticks(30);
    let then = ask_all(&mut app, SENTRY, "walk");
    app.ticks(90);
    let aborted = ask(&mut app, SENTRY, "walk");
    app.click("Rewind to 1.0 s");
    assert!(app.live().is_past());
    assert_eq!(ask(&mut app, SENTRY, "walk"), aborted, "it is the tick of the abort");
    app.press(Modifiers::SHIFT, Key::F6);
    assert!(ask(&mut app, SENTRY, "walk").starts_with("Running"), "and not the one after");
    app.with_cx(|cx| cx.control(Control::Seek(30)));
    assert_eq!(ask_all(&mut app, SENTRY, "walk"), then);
    assert!(app.shows("Guard 1 at 0.5 s"));
}

#[test]
fn a_key_shows_its_changes_and_who_made_each() {
    let mut app = stage();
    app.ticks(90);
    app.click("Blackboard tab");
    app.type_into("Filter keys", "fuss");
    app.click("Key world.fuss");
    assert!(app.shows("Last written at 1.0 s by Guard 2 in “Radio”."));
    app.press(Modifiers::NONE, Key::Escape);
    app.type_into("world.fuss", "0");
    app.ticks(6);
    app.click("Key world.fuss");
    assert!(app.shows("Last written at 1.5 s by you."));
    assert!(app.shows("Rewind to 1.0 s") && app.shows("Go to Radio in caller"));
    app.press(Modifiers::NONE, Key::Escape);
    app.press(Modifiers::NONE, Key::F4);
    assert_eq!(
        ask(&mut app, SENTRY, "stand"),
        "Aborted at 1.5 s: world.fuss >= 2 became false when you set world.fuss to 0, so “Alarmed?” gave up."
    );
}

#[test]
fn a_forced_result_steers_one_agent_until_it_is_lifted_and_changes_no_file() {
    let mut app = stage();
    let status = |app: &Driver, node: &str| app.find(&format!("Node {node}")).value().unwrap();
    app.ticks(20);
    let at = app.locate("Node Walk");
    app.click_at(at, PointerButton::Secondary);
    app.click("Force success");
    app.ticks(1);
    assert_eq!([status(&app, "Walk"), status(&app, "Home")], ["Succeeded", "Running"]);
    assert!(app.shows("Forced to succeed") && app.shows("You have forced it to succeed."));

    app.click("Node Alarmed?");
    app.click("Force failure");
    app.ticks(90);
    assert_eq!(status(&app, "Home"), "Running", "though the alarm has been raised");
    app.click("Breakpoints tab");
    app.click("Lift for Guard 1: “Alarmed?” fails");
    app.ticks(1);
    assert_eq!(status(&app, "Stand to"), "Running");
    assert!(!app.project().has_unsaved());
}

#[test]
fn everything_in_the_examples_has_a_whole_sentence_at_any_time() {
    let mut app = Driver::examples();
    let mut count = 0;
    for _ in 0..3 {
        app.ticks(500);
        for agent in app.live().agents() {
            app.with_cx(|cx| cx.control(Control::Agent(Some(agent))));
            for call in &app.live().view().unwrap().calls {
                let items: Vec<&Id> = match app.project().find(&call.asset).unwrap().1 {
                    Asset::Tree(tree) => tree.nodes.iter().map(|node| &node.id).collect(),
                    Asset::Utility(set) => set.options.iter().map(|option| &option.id).collect(),
                    Asset::Fsm(fsm) => {
                        let states = fsm.states.iter().map(|state| &state.id);
                        states.chain(fsm.rows.iter().map(|row| &row.id)).collect()
                    }
                    _ => Vec::new(),
                };
                for item in items {
                    let part = Part { asset: call.asset.clone(), item: item.clone() };
                    let reasons =
                        wiles_debugger::explain::reasons(app.project(), app.live(), &part);
                    assert!(!reasons.is_empty(), "nothing on {part:?}");
                    let mut scores = reasons.iter().flat_map(|reason| &reason.scores);
                    assert_eq!(scores.find(|line| line.contains("10000")), None);
                    for text in reasons.iter().map(|reason| &reason.text) {
                        println!("{} {item}: {text}", call.asset);
                        let is_vague = ["since deleted", "since it was added", "was ended", ": ."];
                        assert!(!is_vague.iter().any(|it| text.contains(it)), "{part:?}: {text}");
                        let mut words = text.split(|letter: char| !letter.is_alphabetic());
                        assert!(!words.any(|it| it.eq_ignore_ascii_case("now")), "{text}");
                        assert!(!text.contains("“Find art” runs because Find art"), "{text}");
                        count += 1;
                    }
                }
            }
        }
    }
    assert!(count > 1000);
}

#[test]
fn a_node_that_let_itself_run_is_not_named_twice() {
    const LUCKY: &str = "graphs/lucky.tree.ron";
    let tree = r#"(version: 1, id: "lucky", root: "luck", nodes: [
        (id: "luck", kind: Chance(probability: 1), children: ["both"], caption: "Luck"),
        (id: "both", kind: Sequence, children: ["nod", "rest"]),
        (id: "nod", kind: Wait(secs: 0.1)),
        (id: "rest", kind: Wait(secs: 50)),
    ])"#;
    let agent = r#"(version: 1, id: "centre_guard", brain: "lucky")"#;
    let mut app = Driver::examples_with(&[(LUCKY, tree), ("agents/centre_guard.agent.ron", agent)]);
    app.ticks(30);
    assert!(app.shows("“Luck” runs because it won its roll."));
}

#[test]
fn a_value_is_not_rounded_onto_the_bound_that_it_passed() {
    let tree = r#"(version: 1, id: "wary", root: "top", keys: [(name: "storm", type: Float)], nodes: [
        (id: "top", kind: ReactiveSelector, children: ["stormy", "brew"]),
        (id: "stormy", kind: Monitor(test: "storm > 0.8"), children: ["shelter"]),
        (id: "shelter", kind: Wait(secs: 50)),
        (id: "brew", kind: Sequence, children: ["calm", "rise", "rest"]),
        (id: "calm", kind: Wait(secs: 0.1)),
        (id: "rise", kind: Set(key: "storm", value: 0.801)),
        (id: "rest", kind: Wait(secs: 50)),
    ])"#;
    let agent = r#"(version: 1, id: "centre_guard", brain: "wary")"#;
    let files = [("graphs/wary.tree.ron", tree), ("agents/centre_guard.agent.ron", agent)];
    let mut app = Driver::examples_with(&files);
    app.ticks(30);
    assert!(app.shows("storm > 0.8 became true when Guard 1 set storm to 0.801"));
    assert!(app.shows("storm = 0.801"));
}
