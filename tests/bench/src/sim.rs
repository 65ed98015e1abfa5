//! The examples, headless: game time over real time, and what a second core adds.

use std::error::Error;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use serde_json::{Value, json};
use wiles_link::tooling::Play;
use wiles_runtime::tooling::Args;
use wiles_runtime::{Diagnostics, Program};
use wiles_stealth::{Setup, Sim, TICKS_PER_SEC, TIMEOUT_TICKS};

use crate::measure::{median, nanos, rounded};

const ROUNDS: usize = 5;

struct Batch {
    setup: Setup,
    program: Program,
    seeds: u64,
    most_ticks: u64,
}

#[derive(PartialEq)]
struct Played {
    ticks: u64,
    state_hash: u64,
}

impl Batch {
    /// As `wiles run --seeds` does: each run is timed from its start, so generating its level counts.
    fn time(&self, cores: usize) -> Result<(f64, Vec<Played>), Box<dyn Error>> {
        let play = |seed| -> Result<Played, Diagnostics> {
            let mut sim = Sim::new(self.setup.clone(), self.program.clone(), seed)?;
            sim.run_until(self.most_ticks);
            Ok(Played { ticks: sim.tick(), state_hash: sim.state_hash() })
        };
        let pool = ThreadPoolBuilder::new().num_threads(cores).build()?;
        let mut runs = Ok(Vec::new());
        let seeds = (0..self.seeds).collect::<Vec<_>>().into_par_iter().with_max_len(1);
        let nanos = nanos(|| runs = pool.install(|| seeds.map(play).collect()));
        Ok((nanos / 1e9, runs?))
    }
}

/// Fights in the sandbox on one core, each from its start to its outcome.
fn arena_pace() -> Result<f64, Diagnostics> {
    let project = wiles::examples::Example::Arena.open();
    let (game, none) = (wiles::examples::games().of(&project), Args::new());
    let build = game.build(&project, "sandbox/fight.play.ron", &none, &none)?;
    let whole = Play { ticks: u64::MAX, ..Play::default() };
    let play = |seed| -> Result<f64, Diagnostics> {
        let played = build.start(seed, false)?.play(&whole, &mut || true)?.unwrap_or_default();
        Ok(played.ticks as f64 * wiles_sandbox::TICK.as_secs_f64())
    };
    let mut game_secs = Ok(0.0);
    let nanos = nanos(|| game_secs = (0..40).map(play).sum());
    Ok(game_secs? / (nanos / 1e9))
}

pub fn run() -> Result<Value, Box<dyn Error>> {
    let project = wiles::examples::embedded();
    let program = project.program().ok_or("the examples do not compile")?;
    let batch = |name, seeds, most_ticks| -> Result<Batch, Diagnostics> {
        let setup = wiles_stealth::scenarios::set_up(&project, name, &Args::new())?;
        Ok(Batch { setup, program: program.clone(), seeds, most_ticks })
    };
    let examples = [batch("gallery", 40, TIMEOUT_TICKS)?, batch("facility", 40, TIMEOUT_TICKS)?];
    let crowd = batch("crowd", 1, 20 * TICKS_PER_SEC)?;
    let pace = |secs: f64, runs: &[Played]| {
        runs.iter().map(|run| run.ticks).sum::<u64>() as f64 / TICKS_PER_SEC as f64 / secs
    };

    let (mut paces, mut speedups) = ([const { Vec::new() }; 4], Vec::new());
    for _ in 0..ROUNDS {
        let (mut alone, mut together) = (0.0, 0.0);
        for (batch, paces) in examples.iter().zip(&mut paces) {
            let ((one_core, runs), (two_cores, again)) = (batch.time(1)?, batch.time(2)?);
            if runs != again {
                return Err("the runs on two cores differ from those on one".into());
            }
            paces.push(pace(one_core, &runs));
            (alone, together) = (alone + one_core, together + two_cores);
        }
        speedups.push(alone / together);
        let (secs, runs) = crowd.time(1)?;
        paces[2].push(pace(secs, &runs));
        paces[3].push(arena_pace()?);
    }
    let [gallery, facility, crowd, arena] = paces.map(median).map(rounded);
    Ok(json!({
        "gallery_x_realtime": gallery,
        "facility_x_realtime": facility,
        "crowd_x_realtime": crowd,
        "arena_x_realtime": arena,
        "speedup_on_2_cores": rounded(median(speedups)),
    }))
}
