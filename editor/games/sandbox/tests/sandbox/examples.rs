//! The examples that run in the sandbox.

use std::sync::Arc;

use wiles_debug::tooling::Played;
use wiles_lab::Build;

use crate::support::{build, example, measure, play};

fn runs(build: &Arc<dyn Build>, seeds: std::ops::Range<u64>) -> Vec<Played> {
    seeds.map(|seed| play(&**build, seed).unwrap()).collect()
}

fn count(runs: &[Played], outcome: &str) -> usize {
    runs.iter().filter(|run| run.outcome == outcome).count()
}

#[test]
fn no_example_has_a_problem_at_rest_or_in_a_run() {
    for (name, scenario) in [("arena", "fight"), ("starter", "main"), ("village/assets", "village")]
    {
        let project = example(name);
        assert_eq!(project.diagnostics(), [], "{name}");
        for run in
            runs(&build(&project, &format!("sandbox/{scenario}.play.ron"), &[]).unwrap(), 0..6)
        {
            assert_eq!(run.warnings, [], "{name}");
            assert_ne!(run.outcome, "timeout", "{name}");
        }
    }
}

#[test]
fn the_boss_wins_more_as_it_hits_harder() {
    let arena = example("arena");
    let wins_at = |damage| {
        count(
            &runs(
                &build(&arena, "sandbox/fight.play.ron", &[("boss_damage", damage)]).unwrap(),
                0..12,
            ),
            "player_wins",
        )
    };
    assert!(wins_at("2") >= 11 && wins_at("60") <= 2, "{} and {}", wins_at("2"), wins_at("60"));
}

#[test]
fn the_villages_brains_thrive_on_stand_ins_and_starve_with_nothing_to_eat() {
    let (mut village, scenario) = (example("village/assets"), "sandbox/village.play.ron");
    let fed = runs(&build(&village, scenario, &[]).unwrap(), 0..4);
    assert!(
        count(&fed, "thriving") == 4 && fed.iter().all(|run| measure(run, "hunger") < 0.6),
        "{fed:?}"
    );
    assert!(fed[0].log.iter().any(|(_, _, line)| line.text == "A storm breaks"));
    village.edit("Fast", |all| {
        all.get_mut::<wiles_runtime::tooling::Utility>("motives/needs.utility.ron")
            .unwrap()
            .options[0]
            .disabled = true
    });
    assert_eq!(count(&runs(&build(&village, scenario, &[]).unwrap(), 0..2), "starving"), 2);
}
