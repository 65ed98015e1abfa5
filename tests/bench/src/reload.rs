//! The `reload` workload: one edit to a tree that 10,000 agents run, from its text to the next tick.

use std::error::Error;

use serde_json::{Value, json};

use crate::measure::{FRAME_MS, median, nanos, rounded};
use crate::tree::{Authored, Guards, guard_program, guard_tree};

const AGENTS: u32 = 10_000;
/// Of the guard's steps, which makes a little over 300 nodes.
const COPIES: usize = 8;
const ROUNDS: u32 = 21;
const TICKS_BETWEEN: u32 = 20;

pub fn run() -> Result<Value, Box<dyn Error>> {
    let text = guard_tree(COPIES);
    let mut guards = Authored::new(AGENTS, COPIES)?;
    let (mut compiling, mut migrating, mut totals) = (Vec::new(), Vec::new(), Vec::new());
    let mut kept = 0;
    for round in 0..ROUNDS {
        (0..TICKS_BETWEEN).for_each(|tick| guards.tick(round * TICKS_BETWEEN + tick));
        let edited = text.replacen("Wait(secs: 0.9)", &format!("Wait(secs: 1.{round})"), 1);
        if edited == text {
            return Err("the edit changed nothing".into());
        }
        let mut program = None;
        let compile_ms = nanos(|| program = Some(guard_program(&edited))) / 1e6;
        let program = program.ok_or("nothing was compiled")??;
        let mut outcome = Ok(0);
        let migrate_ms =
            nanos(|| outcome = guards.reload(program).map(|report| report.kept.len())) / 1e6;
        kept = outcome?;
        compiling.push(compile_ms);
        migrating.push(migrate_ms);
        totals.push(compile_ms + migrate_ms);
    }
    Ok(json!({
        "nodes": text.lines().count(),
        "running_nodes_kept": kept,
        "ms": {"compile": rounded(median(compiling)), "migrate": rounded(median(migrating))},
        "cost_in_frames": rounded(median(totals) / FRAME_MS),
    }))
}
