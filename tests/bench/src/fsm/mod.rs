//! The `fsm` workload: the facility guard's table in Wiles and by hand, on made-up senses.

mod authored;
mod handwritten;
mod senses;

use std::error::Error;

use serde_json::{Value, json};

use self::authored::Authored;
use self::handwritten::Handwritten;
use self::senses::{Guards, STATES};
use crate::measure::{median, nanos, rounded};

const AGENTS: u32 = 10_000;
const TICKS: u32 = 1_000;
const ROUNDS: usize = 7;

pub fn run() -> Result<Value, Box<dyn Error>> {
    let mut samples: [Vec<f64>; 2] = Default::default();
    for _ in 0..ROUNDS {
        let mut sides: [Box<dyn Guards>; 2] =
            [Box::new(Authored::new(AGENTS)?), Box::new(Handwritten::new(AGENTS))];
        for (guards, samples) in sides.iter_mut().zip(&mut samples) {
            let time = nanos(|| (0..TICKS).for_each(|tick| guards.tick(tick)));
            samples.push(time / f64::from(AGENTS * TICKS));
        }
        if sides[0].checksum() != sides[1].checksum() {
            return Err("Wiles and the hand-written guard disagree".into());
        }
    }
    let [wiles, handwritten] = samples.map(median);
    let shares = STATES.into_iter().zip(Handwritten::new(AGENTS).shares(TICKS));
    let shares: serde_json::Map<_, _> =
        shares.map(|(name, share)| (name.to_owned(), rounded(100.0 * share).into())).collect();
    Ok(json!({
        "ns_per_agent_tick": {"wiles": rounded(wiles), "handwritten": rounded(handwritten)},
        "cost_vs_handwritten": rounded(wiles / handwritten),
        "percent_of_ticks_in": shares,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_are_in_the_same_states_on_every_tick() {
        let (mut wiles, mut by_hand) = (Authored::new(200).unwrap(), Handwritten::new(200));
        for tick in 0..TICKS {
            wiles.tick(tick);
            by_hand.tick(tick);
            assert_eq!(wiles.checksum(), by_hand.checksum(), "at tick {tick}");
        }
        assert!(Handwritten::new(200).shares(TICKS).iter().all(|&share| share > 0.0));
    }
}
