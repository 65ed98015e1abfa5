//! Choosing a place or a target.

use wiles_runtime::tooling::{Barred, Id};
use wiles_runtime::{Program, Value};

use crate::rig::*;

fn files(query: &str, option: &str) -> Vec<File> {
    let option = format!("options: [(id: 'a', name: 'Near', {option})]");
    vec![tree("main", &format!("Query(asset: 'pick', {query})")), asset("pick.utility", &option)]
}

/// Of 1 to 6, all but 5 are allowed, and the nearer to 4.4 the better.
const NEAR: &str = "targets: (list: 'upto(6)', item: 't'), when: 'Safe && t != 5',
    motives: [(motive: 'near', input: 'abs(t - 4.4)', range: (1, 0), normalize: true)]";

#[test]
fn the_best_goes_to_a_key_and_the_best_few_to_a_list() {
    for (key, best) in [("n", "4"), ("nums", "[4, 3, 6, 2]")] {
        let mut rig = Rig::new(&files(&format!("key: '{key}'"), NEAR));
        assert_eq!([rig.statuses(1), rig.get(key)], ["S", best]);
    }
}

#[test]
fn with_nothing_eligible_it_fails_and_leaves_the_key() {
    let mut rig = Rig::new(&files("key: 'n'", &format!("{NEAR}, min_score: 1.1")));
    assert_eq!([rig.set("n", 9).statuses(1), rig.get("n")], ["F", "9"]);
}

#[test]
fn a_budget_spreads_the_questions_over_ticks_and_outlasts_a_reload_and_a_load() {
    let files = files("key: 'n', budget: 2", NEAR);
    let mut rig = Rig::new(&files);
    assert_eq!((rig.statuses(1), rig.game.questions), ("R".into(), 3));
    rig.reload(&files);
    assert_eq!((rig.statuses(1), rig.game.questions), ("R".into(), 5));
    rig.save_and_load();
    assert_eq!((rig.statuses(1), rig.game.questions, rig.get("n")), ("S".into(), 7, "4".into()));
}

#[test]
fn an_edit_to_its_motives_starts_a_query_again() {
    let mut rig = Rig::new(&files("key: 'n', budget: 2", NEAR));
    rig.ticks(2);
    let more = NEAR.replace(
        "motives: [",
        "motives: [(motive: 'high', input: 't', range: (0, 6), weight: 9), ",
    );
    rig.reload(&files("key: 'n', budget: 2", &more));
    assert_eq!([rig.statuses(3), rig.get("n")], ["RRS", "6"]);
}

#[test]
fn a_target_that_is_filtered_out_costs_no_motive_and_stretches_no_range() {
    let option = "targets: (list: '[1, 2, 3, 50]', item: 't'), when: 't > 0 && t < 9',
        motives: [(motive: 'high', input: 'Safe ? t : 0', normalize: true)]";
    let mut rig = Rig::new(&files("key: 'n'", option));
    assert_eq!((rig.statuses(1), rig.game.questions), ("S".into(), 3));
    rig.brains.watch(rig.agent, true);
    rig.tick();
    let all = rig.brains.scores(rig.agent, &Id::new("pick")).unwrap().candidates;
    assert_eq!(Vec::from_iter(all.iter().map(|it| it.total)), [0.0, 0.5, 1.0, 1.0]);
    assert!(all[2].chosen);
    assert_eq!((all[3].barred, all[3].unmet.as_deref()), (Some(Barred::RuledOut), Some("t < 9")));
}

#[test]
fn a_lone_target_of_a_normalised_option_is_the_best_whichever_way_its_curve_runs() {
    for shape in ["range: (0, 1)", "range: (1, 0)", "curve: Linear(from: 1, to: 0)"] {
        let options = format!(
            "min_score: 1, options: [(id: 'a', name: 'A', targets: (list: '[3]', item: 't'),
                motives: [(motive: 'm', input: 't', normalize: true, {shape})], run: Action(name: 'A'))]"
        );
        let mut rig = Rig::new(&[asset("main.utility", &options)]);
        assert_eq!([rig.tick(), rig.warnings()], ["start A", ""]);
    }
}

#[test]
fn a_weighted_pick_draws_among_the_best() {
    let mut files = files("key: 'n'", NEAR);
    files[1].1 = files[1].1.replace("options:", "pick: Weighted(top: 2), options:");
    let mut rig = Rig::new(&files);
    let picks = (0..40).map(|_| {
        rig.tick();
        rig.get("n")
    });
    assert_eq!(Vec::from_iter(picks.collect::<std::collections::BTreeSet<_>>()), ["3", "4"]);
}

fn points(generator: &str, ty: &str) -> Vec<Vec<f32>> {
    let keys = format!("keys: [(name: 'all', type: List({ty}, 16))],");
    let set = format!("Set(key: 'all', value: '{generator}')");
    let mut rig = Rig::new(&[tree_with("main", &keys, &set)]);
    rig.set("n", 2).tick();
    let Some(Value::List(all)) = rig.brains.value(rig.agent, "all") else { panic!("no list") };
    let rounded = |parts: &[f32]| parts.iter().map(|it| (it * 1e3).round() / 1e3).collect();
    let parts = |point: &Value| match point {
        Value::Vec2(parts) => rounded(parts),
        Value::Vec3(parts) => rounded(parts),
        other => panic!("{other} is no point"),
    };
    all.iter().map(parts).collect()
}

#[test]
fn generators_lay_points_on_the_ground() {
    let flat = |generator| points(generator, "Vec2");
    assert_eq!(flat("ring(vec2(1, 1), 2, 4)"), [[3., 1.], [1., 3.], [-1., 1.], [1., -1.]]);
    assert_eq!(flat("ring(vec2(0, 0), 4, n, n)"), [[2., 0.], [-2., 0.], [4., 0.], [-4., 0.]]);
    assert_eq!(flat("grid(vec2(0, 5), 2, 2)"), [[-1., 4.], [1., 4.], [-1., 6.], [1., 6.]]);
    assert_eq!(
        flat("cone(vec2(0, 0), vec2(0, 2), radians(180), 3)"),
        [[2., 0.], [0., 2.], [-2., 0.]]
    );
    assert_eq!(flat("cone(vec2(0, 0), vec2(0, 2), 1, 1, 2)"), [[0., 1.], [0., 2.]]);
    assert!(flat("ring(vec2(0, 0), 1, -n)").is_empty());
    assert_eq!(flat("grid(vec2(0, 0), 1, n * 1000000)").len(), 16);
    assert_eq!(points("ring(vec3(0, 7, 0), 1, 4)", "Vec3")[..2], [[1., 7., 0.], [0., 7., 1.]]);
}

#[test]
fn mistakes_in_a_query_are_named() {
    for (query, option, said) in [
        ("key: 'x'", NEAR, "has targets of type int"),
        ("key: 'n'", "when: true", "has no targets"),
        ("key: 'n'", "targets: (list: 'grid(vec2(0, 0), 1, 40)', item: 't')", "1600 points"),
    ] {
        let errors = Program::compile(&assets(&files(query, option)), &manifest()).unwrap_err();
        assert!(errors.to_string().contains(said), "{errors}");
    }
}
