//! What each built-in node does once it is imported.

use wiles_runtime::tooling::NodeKind;

use super::*;

const SAFE: &str = r#"<Condition ID="Safe"/>"#;

#[test]
fn a_memory_sequence_goes_on_after_a_failure_and_only_version_3_forgets_on_a_halt() {
    let watched =
        |kind| format!("<ReactiveSequence>{SAFE}<{kind}><A/><B/><C/></{kind}></ReactiveSequence>");
    let [four, three] = ["SequenceWithMemory", "SequenceStar"].map(|kind| import(&watched(kind)));
    for either in [&four, &three] {
        assert_eq!(either.story(2, r#""actions": {"B": "F"}"#), "F A B | F B");
        assert_eq!(either.story(2, ""), "S A B C | S A B C");
    }
    let halted = r#""actions": {"B": "R"}, "conditions": {"Safe": "TFT"}"#;
    assert_eq!(four.story(3, halted), "R A B | F -B | R B");
    assert_eq!(three.story(3, halted), "R A B | F -B | R A B");
}

#[test]
fn if_then_else_asks_once_and_while_do_else_on_every_tick() {
    let script = r#""actions": {"A": "RRF", "B": "R"}, "conditions": {"Safe": "TFFFT"}"#;
    let story = |kind| import(&format!("<{kind}>{SAFE}<A/><B/></{kind}>")).story(5, script);
    assert_eq!(story("IfThenElse"), "R A | R A | F A | R B | R B");
    assert_eq!(story("WhileDoElse"), "R A | R B -A | R B | R B | R A -B");
    let without_else = import(&format!("<IfThenElse>{SAFE}<A/></IfThenElse>"));
    assert_eq!(without_else.story(2, r#""conditions": {"Safe": "FT"}"#), "F | S A");
}

#[test]
fn a_switch_follows_its_variable_but_not_within_a_tick() {
    let switch = import(
        r#"<Switch2 variable="{mood}" case_1="calm" case_2="cross">
             <Sequence><Script code="mood := 'cross'"/><AlwaysFailure/></Sequence><Shout/><Idle/>
           </Switch2>"#,
    );
    let script =
        r#""actions": {"Idle": "R"}, "set": [{"tick": 1, "key": "mood", "value": "calm"}]"#;
    assert_eq!(switch.story(3, script), "R Idle | F -Idle | S Shout");
}

#[test]
fn a_halt_script_that_would_run_late_is_reported() {
    let two_ways = |ways| import(&format!("<WhileDoElse>{SAFE}{ways}</WhileDoElse>"));
    assert!(two_ways(r#"<A/><B _onHalted="n := 1"/>"#).warns("before the old one's `_onHalted`"));
    assert_eq!(two_ways(r#"<A _onHalted="n := 1"/><B/>"#).import.warnings, []);
    let switch = r#"<Switch2 variable="{v}"><A/><B _onHalted="n := 1"/><C/></Switch2>"#;
    assert_eq!(import(switch).import.approximated, ["Switch2"]);
}

#[test]
fn parallels_count_back_from_all_and_parallel_all_waits_for_everybody() {
    let script = r#""actions": {"A": "F", "B": "RS", "C": "RRS"}"#;
    let story = |open: &str, ticks| {
        let kind = open.split(' ').next().unwrap();
        import(&format!("<{open}><A/><B/><C/></{kind}>")).story(ticks, script)
    };
    assert_eq!(story("Parallel", 1), "F A");
    assert_eq!(
        story(r#"Parallel success_count="-2" failure_count="-1""#, 3),
        "R A B C | R B C | S C"
    );
    assert_eq!(
        story(r#"Parallel success_threshold="1" failure_threshold="2""#, 2),
        "R A B C | S B -C"
    );
    assert_eq!(story("ParallelAll", 3), "R A B C | R B C | F C");
    assert_eq!(story(r#"ParallelAll max_failures="2""#, 3), "R A B C | R B C | S C");
}

#[test]
fn try_catch_cleans_up_only_after_a_failure_and_still_fails() {
    let imported = import("<TryCatch><A/><B/><Tidy/></TryCatch>");
    assert_eq!(imported.story(1, ""), "S A B");
    assert_eq!(imported.story(1, r#""actions": {"A": "F"}"#), "F A Tidy");
}

#[test]
fn times_are_in_milliseconds_and_a_timeout_of_zero_is_none() {
    let running = r#""actions": {"A": "R"}"#;
    assert_eq!(
        import(r#"<Timeout msec="200"><A/></Timeout>"#).story(3, running),
        "R A | R A | F -A"
    );
    assert_eq!(import(r#"<Timeout msec="0"><A/></Timeout>"#).story(2, running), "R A | R A");
    assert_eq!(import(r#"<Timeout msec="{limit}"><A/></Timeout>"#).story(2, running), "R A | R A");
    assert_eq!(import(r#"<Delay delay_msec="200"><A/></Delay>"#).story(3, ""), "R | R | S A");
    let sleep = import(r#"<Sequence><Script code="nap := 100"/><Sleep msec="{nap}"/></Sequence>"#);
    assert_eq!(sleep.story(2, ""), "R | S");
}

#[test]
fn loops_take_counts_from_keys_and_minus_one_is_for_ever() {
    let counted = import(
        r#"<Sequence><Script code="n := 2"/><Repeat num_cycles="{n}"><A/></Repeat></Sequence>"#,
    );
    assert_eq!(counted.story(2, ""), "R A | S A");
    assert_eq!(import(r#"<Repeat num_cycles="-1"><A/></Repeat>"#).story(3, ""), "R A | R A | R A");
    let kept = import("<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>");
    assert_eq!(kept.story(4, r#""actions": {"A": "RS"}"#), "R A | R A | R A | R A");
    assert_eq!(kept.story(1, r#""actions": {"A": "F"}"#), "F A");
}

#[test]
fn a_loop_hands_out_its_queue_an_item_a_tick() {
    let imported =
        import(r#"<LoopDouble queue="1;2.5;3" value="{x}"><Big _skipIf="x < 2"/></LoopDouble>"#);
    assert_eq!(imported.story(4, ""), "R | R Big | R Big | S");
}

#[test]
fn run_once_repeats_its_result_or_is_passed_over() {
    let failing = r#""actions": {"A": "F"}"#;
    assert_eq!(import(r#"<RunOnce then_skip="false"><A/></RunOnce>"#).story(2, failing), "F A | F");
    let skipping = import("<Fallback><RunOnce><A/></RunOnce><B/></Fallback>");
    assert_eq!(skipping.story(2, ""), "S A | S B");
    assert_eq!(skipping.import.warnings, []);
}

#[test]
fn a_precondition_is_asked_at_the_start_and_a_blackboard_check_all_along() {
    let script = r#""actions": {"A": "R"}, "set": [{"tick": 1, "key": "n", "value": 1}, {"tick": 2, "key": "n", "value": 0}]"#;
    let before = |otherwise| {
        import(&format!(r#"<Precondition if="n == 1" else="{otherwise}"><A/></Precondition>"#))
    };
    let stories = ["FAILURE", "SUCCESS", "RUNNING"].map(|it| before(it).story(3, script));
    assert_eq!(stories, ["F | R A | R A", "S | R A | R A", "R | R A | R A"]);
    let check = r#"<BlackboardCheckInt value_A="{n}" value_B="1" return_on_mismatch="SUCCESS"><A/></BlackboardCheckInt>"#;
    assert_eq!(import(check).story(3, script), "S | R A | S -A");
}

#[test]
fn a_skipped_node_is_passed_over_by_either_kind_of_parent() {
    for parent in ["Sequence", "Fallback"] {
        for skipped in [r#"<A _skipIf="true"/>"#, r#"<Inverter><A _while="false"/></Inverter>"#] {
            let imported = import(&format!("<{parent}>{skipped}<B/></{parent}>"));
            assert_eq!(imported.story(1, ""), "S B", "{skipped} in {parent}");
            assert_eq!(imported.import.warnings, []);
        }
    }
    let imported = import(r#"<Sequence><A _while="!stop"/><B/></Sequence>"#);
    let script = r#""actions": {"A": "R"}, "set": [{"tick": 1, "key": "stop", "value": true}]"#;
    assert_eq!(imported.story(2, script), "R A | S B -A");
}

#[test]
fn a_memory_sequence_a_delay_and_a_timeout_pass_a_skip_on() {
    let skipped = r#"<A _skipIf="true"/>"#;
    for nodes in [
        format!("<SequenceWithMemory>{skipped}{skipped}</SequenceWithMemory>"),
        format!(r#"<Delay delay_msec="0">{skipped}</Delay>"#),
        format!(r#"<Timeout msec="{{limit}}">{skipped}</Timeout>"#),
    ] {
        for parent in ["Sequence", "Fallback"] {
            assert_eq!(import(&format!("<{parent}>{nodes}<B/></{parent}>")).story(1, ""), "S B");
        }
    }
}

#[test]
fn a_skip_that_has_no_counterpart_is_reported() {
    let whole = import(r#"<A _skipIf="true"/>"#);
    assert!(whole.story(1, "") == "S" && whole.warns("the whole of `main` is skipped"));
    let question = import(r#"<IfThenElse><A _skipIf="true"/><B/><C/></IfThenElse>"#);
    assert!(question.story(1, "") == "S C" && question.warns("counts as a failure"));
    let again = r#"<Parallel><Inverter _skipIf="a"><A _skipIf="b"/></Inverter><B/></Parallel>"#;
    assert!(import(again).warns("`Inverter` is tried again after a skip from within"));
}

#[test]
fn loops_take_a_step_on_each_tick_when_no_time_passes() {
    let kept = import("<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>");
    assert_eq!(kept.story(3, r#""dt": 0"#), "R A | R A | R A");
    let queue = import(r#"<LoopInt queue="1;2"><A/></LoopInt>"#);
    assert_eq!(queue.story(3, r#""dt": 0"#), "R A | R A | S");
}

#[test]
fn a_timeout_keeps_the_limit_that_it_started_with() {
    let set =
        r#"[{"tick": 0, "key": "limit", "value": 200}, {"tick": 1, "key": "limit", "value": 900}]"#;
    let script = format!(r#""actions": {{"A": "R"}}, "set": {set}"#);
    assert_eq!(
        import(r#"<Timeout msec="{limit}"><A/></Timeout>"#).story(3, &script),
        "R A | R A | F -A"
    );
}

#[test]
fn each_postcondition_runs_on_its_own_ending_and_after_a_precondition() {
    let imported = import(&format!(
        r#"<Sequence>
             <ForceSuccess><ReactiveSequence>{SAFE}
               <A _failureIf="n == -1" _successIf="n == -2" _onSuccess="n := 1" _onFailure="n := 2" _onHalted="n := 3" _post="n *= 10"/>
             </ReactiveSequence></ForceSuccess>
             <Switch3 variable="{{n}}" case_1="10" case_2="20" case_3="3"><Won/><Lost/><Halted/><Other/></Switch3>
           </Sequence>"#
    ));
    assert_eq!(imported.story(1, ""), "S A Won");
    assert_eq!(imported.story(1, r#""actions": {"A": "F"}"#), "S A Lost");
    assert_eq!(
        imported.story(2, r#""actions": {"A": "R"}, "conditions": {"Safe": "TF"}"#),
        "R A | S Halted -A"
    );
    let with_n =
        |n| imported.story(1, &format!(r#""set": [{{"tick": 0, "key": "n", "value": {n}}}]"#));
    assert_eq!([with_n(-1), with_n(-2)], ["S Lost", "S Won"]);
    assert_eq!(imported.import.warnings, []);
}

#[test]
fn a_custom_control_is_a_placeholder_that_keeps_everything_and_runs_nothing() {
    let imported =
        import("\n<!-- Tries hard. -->\n<Recover name=\"Again\" tries=\"{n}\"><A/><B/></Recover>");
    let (tree, warning) = (imported.tree("main"), &imported.import.warnings[0]);
    let args = [("tries".to_owned(), "{n}".into())].into();
    assert_eq!(tree.nodes[0].kind, NodeKind::Placeholder { name: "Recover".into(), args });
    assert_eq!((&*tree.nodes[0].caption, tree.nodes[0].children.len()), ("Again", 2));
    assert!(tree.nodes[0].comment.starts_with("Tries hard.\n"));
    assert_eq!((imported.story(1, ""), warning.line, warning.column), ("F".into(), 3, 2));
    assert_eq!(imported.import.placeholders, ["Recover"]);
}

#[test]
fn a_custom_decorator_is_the_games_and_a_script_stands_in_for_it() {
    let model = r#"<TreeNodesModel><Decorator ID="Rate"><input_port name="hz" type="double"/></Decorator>
        <Control ID="Round"/></TreeNodesModel>"#;
    let imported = import_with(r#"<Rate hz="2.5"><Watch><A/></Watch></Rate>"#, model);
    let actions = imported.project.manifest().actions.iter();
    let decorators: Vec<_> = actions.filter(|it| it.decorator).map(|it| &it.name).collect();
    assert_eq!(decorators, ["Rate", "Watch"]);
    let args = [("hz".to_owned(), "2.5".into())].into();
    assert_eq!(
        imported.tree("main").nodes[0].kind,
        NodeKind::GameDecorator { name: "Rate".into(), args }
    );
    assert_eq!(imported.import.warnings, []);
    assert_eq!(imported.story(2, r#""actions": {"A": "RF"}"#), "R Rate Watch A | F Rate Watch A");
    assert_eq!(
        imported.story(2, r#""actions": {"A": "R", "Watch": "RS"}"#),
        "R Rate Watch A | S Rate Watch -A"
    );
    assert_eq!(import_with("<Round><A/></Round>", model).import.placeholders, ["Round"]);
}

#[test]
fn a_repeated_warning_is_given_once_at_its_first_line() {
    let warnings = import("\n<Recover>\n<Recover><A/><A/></Recover></Recover>").import.warnings;
    assert_eq!(warnings.iter().map(|it| it.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn what_cannot_be_expressed_is_a_placeholder_with_its_reason() {
    let cases = [
        (r#"<Script code="a := 6 & 3"/>"#, "Script", "no `&`"),
        (r#"<Script code="a := (1"/>"#, "Script", "ends in the middle"),
        (r#"<Script code="a := 'x'; a += 1"/>"#, "Script", "of type text"),
        (r#"<A _skipIf="a := 1"/>"#, "_skipIf", "not one expression"),
        ("<Inverter><A/><B/></Inverter>", "Inverter", "at most 1 child"),
        ("<Repeat><A/></Repeat>", "Repeat", "lacks `num_cycles`"),
        (r#"<Sleep msec="1,5"/>"#, "Sleep", "`1,5` cannot be read"),
        (r#"<WasEntryUpdated entry="a"/>"#, "WasEntryUpdated", "no node that does the same"),
        (r#"<SubTree ID="Lost"/>"#, "Lost", "no file defines"),
        ("<A/><B/>", "BehaviorTree", "2 nodes at its top"),
    ];
    for (nodes, name, reason) in cases {
        let imported = import(nodes);
        assert_eq!(
            (&imported.import.placeholders[..], &*imported.story(1, "")),
            (&[name.to_owned()][..], "F")
        );
        assert!(imported.warns(reason), "{:?}", imported.import.warnings);
    }
    assert!(import(r#"<Sequence speed="2"><A/></Sequence>"#).warns(r#"`speed="2"` is left out"#));
}
