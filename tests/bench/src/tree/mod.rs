//! The `tree` workload: one guard tree in Wiles, in bonsai-bt and by hand.

mod authored;
mod bonsai;
mod guard;
mod handwritten;

use std::error::Error;

use serde_json::json;

pub use self::authored::{Authored, guard_program, guard_tree};
pub use self::guard::Guards;
use crate::measure::{median, nanos, rounded};

const AGENTS: u32 = 10_000;
const TICKS: u32 = 1_000;
const ROUNDS: usize = 5;

pub fn run() -> Result<serde_json::Value, Box<dyn Error>> {
    let mut samples: [Vec<f64>; 5] = Default::default();
    let mut totals = (0, 0);
    for _ in 0..ROUNDS {
        let sides: [(Box<dyn Guards>, u32); 5] = [
            (Box::new(Authored::new(AGENTS, 1)?), AGENTS),
            (Box::new(bonsai::Bonsai::new(AGENTS)), AGENTS),
            (Box::new(handwritten::Handwritten::new(AGENTS)), AGENTS),
            (Box::new(Authored::new(10 * AGENTS, 1)?), 10 * AGENTS),
            (Box::new(Authored::new(AGENTS, 100)?), AGENTS),
        ];
        let mut results = Vec::new();
        for ((mut guards, agents), samples) in sides.into_iter().zip(&mut samples) {
            samples.push(
                nanos(|| (0..TICKS).for_each(|tick| guards.tick(tick))) / f64::from(agents * TICKS),
            );
            results.push(guards.totals());
        }
        totals = results[0];
        if results[1..3] != [totals; 2] {
            return Err(format!(
                "Wiles, bonsai-bt and the hand-written guard disagree: {:?}",
                &results[..3]
            )
            .into());
        }
    }
    let [wiles, bonsai, handwritten, many_agents, many_nodes] = samples.map(median);

    let mut guards = Authored::new(0, 1)?;
    let mut spawned = Ok(());
    let bytes = allocation_counter::measure(|| spawned = guards.spawn(AGENTS)).bytes_current;
    spawned?;
    let allocations =
        allocation_counter::measure(|| (0..TICKS).for_each(|tick| guards.tick(tick))).count_total;
    Ok(json!({
        "checksum": totals.0,
        "halts": totals.1,
        "ns_per_agent_tick": {"wiles": rounded(wiles), "bonsai": rounded(bonsai), "handwritten": rounded(handwritten)},
        "speedup_vs_bonsai": rounded(bonsai / wiles),
        "cost_vs_handwritten": rounded(wiles / handwritten),
        "bytes_per_agent": bytes / i64::from(AGENTS),
        "allocations_per_tick": allocations as f64 / f64::from(TICKS),
        "cost_at_10x_agents": rounded(many_agents / wiles),
        "cost_at_100x_nodes": rounded(many_nodes / wiles),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_side_gives_the_known_checksums() {
        for (agents, totals) in [(1, (1_537_149_037, 80)), (100, (221_126_258_358, 6484))] {
            let sides: [Box<dyn Guards>; 3] = [
                Box::new(Authored::new(agents, 1).unwrap()),
                Box::new(bonsai::Bonsai::new(agents)),
                Box::new(handwritten::Handwritten::new(agents)),
            ];
            for mut guards in sides {
                (0..TICKS).for_each(|tick| guards.tick(tick));
                assert_eq!(guards.totals(), totals);
            }
        }
    }
}
