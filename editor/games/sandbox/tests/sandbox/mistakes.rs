//! Each mistake is told at the place where it was made.

use wiles_runtime::Diagnostic;

use crate::support::{Files, MAIN, STAND_INS, duel, play};

const KNIGHT: &str = "sandbox/knight.kind.ron";
const DUMMY: &str = "sandbox/dummy.kind.ron";

fn place(problem: &Diagnostic) -> [&str; 3] {
    [&problem.file, problem.item.as_deref().unwrap_or(""), problem.field.as_deref().unwrap_or("")]
}

#[test]
fn a_slip_in_any_file_is_one_error_on_its_own_line_and_field() {
    let cases = [
        (STAND_INS, r#"go_to: "target""#, r#"go_to: "taget""#, "Attack", "go_to", "`target`"),
        (STAND_INS, "secs: 1", r#"secs: "soon""#, "Attack", "secs", "`soon` is not known"),
        (STAND_INS, "secs: 1", r#"needs: "3", secs: 1"#, "Attack", "needs", "bool"),
        (STAND_INS, "-damage", "-dammage", "Attack", "value", "`damage`"),
        (STAND_INS, "nearest(dummy)", "nearest(dumy)", "foe", "value", "`dummy`"),
        (STAND_INS, "nearest(dummy)", "pos", "foe", "value", "entity"),
        (KNIGHT, r#""speed""#, r#""sped""#, "", "sped", "`speed`"),
        (KNIGHT, r#""speed""#, r#""pos""#, "", "pos", "cannot be given"),
        (KNIGHT, r#"brain: "knight""#, r#"brain: "night""#, "", "brain", "`knight`"),
        (DUMMY, "hp <= 0", "hp <", "breaks", "when", ""),
        (DUMMY, r#"id: "breaks""#, r#"id: "breaks", key: "Spcae""#, "breaks", "key", "`Space`"),
        (
            DUMMY,
            r#"id: "breaks""#,
            r#"id: "breaks", event: "boom""#,
            "breaks",
            "event",
            "no event `boom`",
        ),
        (DUMMY, "Remove", "Remov", "breaks", "name", "`Remove`"),
        (MAIN, r#"at: "West""#, r#"at: "Wets""#, "knight", "at", "`West`"),
        (MAIN, r#"kind: "knight""#, r#"kind: "kniht""#, "knight", "kind", "`knight`"),
        (MAIN, r#"map: "yard""#, r#"map: "yrad""#, "", "map", "`yard`"),
        (MAIN, "== 0", "= 0", "broken", "when", ""),
        (MAIN, r#"name: "secs""#, r#"name: "broken""#, "broken", "name", "earlier entry"),
        (MAIN, "map:", r#"params: {"tuffness": 1}, map:"#, "", "tuffness", "no parameter"),
        (MAIN, "map:", "time_limit_secs: -1.0, map:", "", "time_limit_secs", "out of range"),
        (
            "sandbox/yard.map.ron",
            r#"name: "West","#,
            r#"name: "West", kind: "dumy","#,
            "west",
            "kind",
            "`dummy`",
        ),
    ];
    for (file, old, new, item, field, words) in cases {
        let project = duel().replacing(file, old, new).project();
        let [error] = project.diagnostics() else { panic!("{new}: {:#?}", project.diagnostics()) };
        assert_eq!(place(error), [file, item, field], "{error}");
        assert!(
            error.is_error() && error.line > 1 && error.to_string().contains(words),
            "{new}: {error}"
        );
    }
}

#[test]
fn a_name_in_quotes_that_nothing_has_and_a_hit_on_no_value_are_warned_of() {
    let set = r#"Set(key: "target.hp", op: Add, value: "-damage")"#;
    for (old, new, item, field, words) in [
        ("nearest(dummy)", "named('Eats')", "foe", "value", "`East`"),
        (r#""target","#, r#""named('Dumy 2')","#, "Attack", "go_to", "“Dumy 2”"),
        ("secs: 1", r#"secs: "len(route('Round'))""#, "Attack", "secs", "no route"),
        (
            "secs: 1",
            r#"needs: "is_doing(nearest(knight), 'Atack')""#,
            "Attack",
            "needs",
            "`Attack`",
        ),
        (set, r#"Action(name: "Hit")"#, "Attack", "value", "changes none"),
    ] {
        let project = duel().replacing(STAND_INS, old, new).project();
        let [warning] = project.diagnostics() else {
            panic!("{new}: {:#?}", project.diagnostics())
        };
        assert_eq!(place(warning), [STAND_INS, item, field], "{warning}");
        assert!(!warning.is_error() && warning.to_string().contains(words), "{new}: {warning}");
    }
    let numbered = duel().replacing(STAND_INS, "nearest(dummy)", "named('Dummy 2')");
    assert_eq!(numbered.project().diagnostics(), []);
}

#[test]
fn neither_side_can_use_the_names_of_the_other() {
    let errors = |files: Files| {
        Vec::from_iter(files.project().diagnostics().iter().map(|it| it.message.clone()))
    };
    assert_eq!(
        errors(duel().replacing("graphs/knight.tree.ron", "10", r#""max_hp""#)),
        ["`max_hp` is not known here"]
    );
    assert_eq!(
        errors(duel().replacing(DUMMY, "hp <= 0", "exists(foe)")),
        ["`foe` is not known here"]
    );
    let twin = duel()
        .with("sandbox/knight.tree.ron", r#"root: "a", nodes: [(id: "a", kind: Wait(secs: 1))]"#);
    assert_eq!(errors(twin), ["the id `knight` is also that of graphs/knight.tree.ron"]);
}

#[test]
fn runaway_spawning_stops_the_run_and_names_who_spawns() {
    let splits = r#"passable: true, rules: [(id: "splits", effects: [Action(name: "Spawn", args: {"of": "dummy"})]), "#;
    let failure = play(&*duel().replacing(DUMMY, "rules: [", splits).build(), 0).unwrap_err();
    assert_eq!(failure[0].file, DUMMY);
    assert!(
        failure[0]
            .message
            .starts_with("spawning has run away: after 0.2 s there are 4997 of the kind `dummy`"),
        "{failure}"
    );
    assert!(failure[0].remedy.contains("number_of(dummy) < 20"));
}

#[test]
fn a_stand_in_that_never_ends_and_an_outcome_that_never_comes_are_each_named() {
    let stuck = duel().replacing(
        STAND_INS,
        "secs: 1",
        r#"run: Action(name: "Steer", args: {"direction": "vec2(0, 0)"})"#,
    );
    let warnings =
        |files: &Files| Vec::from_iter(files.play(0).warnings.iter().map(Diagnostic::from));
    let [never_ends, never_comes] = &warnings(&stuck)[..] else { panic!("{:?}", warnings(&stuck)) };
    assert_eq!(place(never_ends), [STAND_INS, "Attack", ""]);
    assert_eq!(
        never_ends.message,
        "the stand-in for `Attack` has not ended after 60 s, at “Steer”"
    );
    assert_eq!(place(never_comes), [MAIN, "broken", "when"]);
    assert!(
        never_comes
            .message
            .contains("300 s with no outcome: `broken` needs `number_of(dummy) == 0`")
    );
    assert_eq!(stuck.play(0).outcome, "timeout");
    assert_eq!(warnings(&stuck.replacing(STAND_INS, "go_to:", "endless: true, go_to:")).len(), 1);
}

#[test]
fn an_instant_action_whose_stand_in_takes_time_is_refused_or_fails() {
    let instant =
        duel().replacing("host.ron", r#"name: "Attack","#, r#"name: "Attack", instant: true,"#);
    let project = instant.project();
    assert_eq!(
        Vec::from_iter(project.diagnostics().iter().map(|it| place(it)[2])),
        ["go_to", "secs"]
    );
    let mut run =
        instant.replacing(STAND_INS, r#"go_to: "target", secs: 1"#, "run: Wait(secs: 1)").start();
    assert!(
        run.ticks(90).warnings()[0]
            .message
            .starts_with("`Attack` is instant, but its stand-in was still running")
    );
    assert_eq!(run.number("Dummy", "hp"), 50.0);
}

#[test]
fn numbers_that_are_no_numbers_neither_panic_nor_hang() {
    let wild = ["0.0 / 0.0", "1.0 / 0.0", "-1.0 / 0.0", "1e30", "-5"];
    for number in wild {
        let point = format!("vec2({number}, {number})");
        let actions = [
            format!(
                r#""MoveTo", args: {{"to": "{point}", "within": "{number}", "pace": "{number}"}}"#
            ),
            format!(r#""Flee", args: {{"from": "{point}", "distance": "{number}"}}"#),
            format!(r#""Steer", args: {{"direction": "{point}", "pace": "{number}"}}"#),
            format!(
                r#""Dash", args: {{"direction": "{point}", "distance": "{number}", "secs": "{number}"}}"#
            ),
            format!(r#""Push", args: {{"target": "me", "by": "{point}"}}"#),
            format!(
                r#""Strike", args: {{"secs": "{number}", "at": "{point}", "reach": "{number}", "push": "{number}"}}"#
            ),
            format!(
                r#""Launch", args: {{"towards": "{point}", "flight_speed": "{number}", "reach": "{number}"}}"#
            ),
            format!(r#""Spawn", args: {{"of": "Place", "at": "{point}"}}"#),
            format!(
                r#""Face", args: {{"point": "is_clear({point}, pos) || is_dark({point}) || threat({point}) > path_length({point}) ? way_out : free_point({point})"}}"#
            ),
        ];
        let rules = (0..)
            .zip(actions)
            .map(|(nth, it)| format!(r#"(id: "r{nth}", run: Action(name: {it}))"#));
        let sets = format!(
            r#"(id: "set", effects: [Set(key: "pos", value: "{point}"), Set(key: "size", value: "{number}")])"#
        );
        let rules = format!("rules: [{}, {sets}], values", Vec::from_iter(rules).join(", "));
        let walled = duel().replacing(
            "sandbox/yard.map.ron",
            "markers",
            r#"walls: [(id: "w", points: [(5.0, -3.0), (5.0, 3.0)])], markers"#,
        );
        let mut run = walled.replacing(KNIGHT, "values", &rules).start();
        let knight = run.ticks(30).agent("Knight");
        let sandbox: &wiles_sandbox::Sandbox = run.0.simulation().unwrap().downcast_ref().unwrap();
        assert!(sandbox.position_of(knight).unwrap().is_finite(), "{number}");
    }
}
