//! The `compile` workload: how reading and compiling grow from 10,000 nodes to 100,000.

use std::error::Error;

use serde_json::{Value, json};

use crate::measure::{median, nanos, rounded};
use crate::tree::{guard_program, guard_tree};

const ROUNDS: usize = 5;

pub fn run() -> Result<Value, Box<dyn Error>> {
    let nodes_a_copy = guard_tree(2).lines().count() - guard_tree(1).lines().count();
    let texts = [10_000, 100_000].map(|nodes: usize| guard_tree(nodes / nodes_a_copy));
    let (mut times, mut peaks) = (<[Vec<f64>; 2]>::default(), [0.0; 2]);
    for _ in 0..ROUNDS {
        for ((text, times), peak) in texts.iter().zip(&mut times).zip(&mut peaks) {
            let mut outcome = Ok(());
            let memory = allocation_counter::measure(|| {
                times.push(nanos(|| outcome = guard_program(text).map(drop)) / 1e6);
            });
            outcome?;
            *peak = memory.bytes_max as f64 / 1e6;
        }
    }
    let times = times.map(median);
    Ok(json!({
        "nodes": texts.map(|text| text.lines().count()),
        "ms": times.map(rounded),
        "peak_mb": peaks.map(rounded),
        "time_at_10x_nodes": rounded(times[1] / times[0]),
        "memory_at_10x_nodes": rounded(peaks[1] / peaks[0]),
    }))
}
