//! Lists that are computed, by the game or by an expression, wherever a list can stand.

use wiles_runtime::tooling::{Id, Probe};
use wiles_runtime::*;

use crate::rig::*;
use crate::utility::motive;

const EACH: &str = "each: ForEach(list: 'map(upto(n), i => i * 10)', item: 'i')\n go: Action(name: 'Go', args: {'to': 'i'})";

fn started(events: &[String]) -> String {
    events
        .iter()
        .flat_map(|line| line.split(", "))
        .filter_map(|it| it.strip_prefix("start "))
        .collect()
}

#[test]
fn for_each_takes_a_computed_list_once() {
    let mut rig = Rig::tree(EACH).results("Go=RS");
    rig.set("n", 3).tick();
    assert_eq!(started(&rig.set("n", 1).ticks(3)), "Go(20)Go(30)");
    assert_eq!((rig.status, rig.game.questions), (Status::Success, 1));
    assert_eq!(started(&rig.ticks(2)), "Go(10)");
    assert_eq!(rig.status, Status::Success);
}

#[test]
fn for_each_keeps_what_it_took_through_a_reload_and_a_save_until_its_list_is_edited() {
    let mut rig = Rig::tree(EACH).results("Go=RS");
    rig.set("n", 4).tick();
    let mut shorter = Rig::tree(EACH).results("Go=RS");
    shorter.set("n", 3).tick();
    assert_ne!(rig.set("n", 1).brains.state_hash(), shorter.set("n", 1).brains.state_hash());

    rig.reload(&[tree("main", EACH)]);
    assert_eq!(started(&rig.ticks(1)), "Go(20)");
    rig.save_and_load();
    assert_eq!(started(&rig.ticks(1)), "Go(30)");
    rig.reload(&[tree("main", &EACH.replace("10", "7"))]);
    assert_eq!(rig.tick(), "abort Go(30), start Go(7)");
}

#[test]
fn enum_values_that_a_loop_took_follow_their_names_through_a_reload() {
    let files = |values: &str| {
        [
            asset(
                "keys.board",
                &format!(
                    "enums: [(name: 'Mode', values: [{values}])], keys: [(name: 'modes', type: List(Enum('Mode'), 3))]"
                ),
            ),
            tree(
                "main",
                "ForEach(list: 'filter(modes, m => true)', item: 'm')\n Sequence\n  Log(text: '=', values: ['m'])\n  Wait(secs: 0.1)",
            ),
        ]
    };
    let mut rig = Rig::new(&files("'Idle', 'Hide', 'Chase'"));
    assert_eq!(
        rig.set("modes", ["Idle", "Hide", "Chase"].map(Value::from).to_vec()).tick(),
        "= Idle"
    );
    rig.reload(&files("'Chase', 'Idle'"));
    assert_eq!(
        (rig.ticks(2), rig.status),
        (vec!["= Chase".into(), String::new()], Status::Success)
    );
}

#[test]
fn a_text_that_only_a_loop_holds_is_saved() {
    let mut rig = Rig::tree("ForEach(list: 'map([1, 2], i => to_text(i + n))', item: 'i')\n Action(name: 'Say', args: {'line': 'i'})").results("Say=RS");
    rig.tick();
    rig.save_and_load();
    assert_eq!(started(&rig.ticks(1)), "Say(2)");
}

#[test]
fn a_computed_list_can_be_set_passed_and_logged() {
    let outline = "
        Sequence
          Set(key: 'nums', value: 'upto(6)')
          Set(key: 'nums', value: 'filter(nums, i => i != 4)')
          Log(text: '=', values: ['nums', 'upto(1)', 'n', 'map(nums, i => -i)'])
          Subtree(asset: 'sub', args: {'some': 'filter(upto(9), i => i > 2)'})";
    let params = "params: [(name: 'some', type: List(Int, 8))],";
    let sub = tree_with(
        "sub",
        params,
        "Action(name: 'Visit', args: {'all': 'filter(some, i => i != 4)'})",
    );
    let mut rig = Rig::new(&[tree("main", outline), sub]);
    assert_eq!(rig.tick(), "= [3, 5, 6] [1] 0 [-3, -5, -6], start Visit([3, 5, 6, 7])");
}

#[test]
fn an_option_is_scored_for_each_computed_target() {
    let option = "(id: 'o', name: 'O', targets: (list: 'upto(n)', item: 'i'), when: 'contains(upto(3), i)', \
        motives: [(motive: 'm', weight: 'len(upto(i))')], run: Action(name: 'Go', args: {'to': 'i'}))";
    let mut rig =
        Rig::new(&[asset("main.utility", &format!("options: [{option}]")), motive("m", "1")]);
    assert_eq!(rig.set("n", 2).tick(), "start Go(2)");
    assert_eq!(rig.set("n", 9).tick(), "abort Go(2), start Go(3)");
}

#[test]
fn a_derived_list_follows_its_expression_and_wakes_what_reads_it() {
    let keys =
        "keys: [(name: 'few', type: List(Int, 3), derived: 'map(upto(n), i => flag ? -i : i)')],";
    let mut rig = Rig::new(&[tree_with("main", keys, "Monitor(test: 'sum(few) > 0')\n @C")]);
    assert_eq!((rig.set("n", 5).tick(), rig.get("few")), ("start C".into(), "[1, 2, 3]".into()));
    assert_eq!((rig.set("n", 1).tick(), rig.get("few")), (String::new(), "[1]".into()));
    assert_eq!(rig.set("flag", true).tick(), "abort C");
}

#[test]
fn explanations_and_probes_read_computed_lists() {
    let mut rig = Rig::tree("test: Condition(test: 'len(filter(nums, i => i > 1)) > 0')");
    rig.brains.watch(rig.agent, true);
    rig.set("nums", [3, 1].map(Value::Int).to_vec()).tick();
    let evidence = rig.brains.item_evidence(rig.agent, 0, &Id::new("test")).evidence.unwrap();
    let readings: Vec<String> =
        evidence.readings.iter().map(|(text, value)| format!("{text} is {value}")).collect();
    assert!(readings.contains(&"filter(nums, i => i > 1) is [3]".to_owned()), "{readings:?}");

    let holds =
        |text| Probe::new(rig.brains.program(), text).unwrap().holds(&rig.brains, rig.agent);
    assert!(holds("first(map(nums, i => i * 2)) == 6") && !holds("min_by(nums, i => i) == 3"));
}

#[test]
fn a_steady_tick_allocates_only_the_games_answer() {
    struct Counting(u64);
    impl Host for Counting {
        fn step(&mut self, _: &mut Action<'_>) -> Status {
            Status::Success
        }

        fn function(&mut self, query: &Query<'_>) -> Value {
            self.0 += 1;
            upto(query)
        }
    }
    let outline = "
        ForEach(list: 'filter(upto(5), a => any(upto(a), b => b > 2))', item: 'i')
          Sequence
            Set(key: 'nums', value: 'map(few, j => i * j)')
            Log(text: '=', values: ['upto(2)', 'upto(3)[1]', 'contains(upto(2), 1)'])
            Action(name: 'Visit', args: {'all': 'upto(i)'})
            Utility(asset: 'set')";
    let keys = "keys: [(name: 'few', type: List(Int, 3), derived: 'upto(2)')],";
    let option = "(id: 'o', name: 'O', targets: (list: 'upto(2)', item: 'i'), motives: [(motive: 'm')], run: Action(name: 'A'))";
    let set = asset("set.utility", &format!("options: [{option}]"));
    let mut rig = Rig::new(&[tree_with("main", keys, outline), set, motive("m", "1")]);
    assert_eq!(rig.brains.tick(rig.agent, &mut Counting(0)), Status::Success);
    let mut game = Counting(0);
    let allocated =
        allocation_counter::measure(|| (0..100).for_each(|_| rig.brains.tick_all(&mut game)));
    assert_eq!((allocated.count_total, game.0), (2200, 2200));
}
