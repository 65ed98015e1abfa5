//! Timing that is fair to every side.

use std::time::Instant;

pub const FRAME_MS: f64 = 1000.0 / 60.0;

pub fn nanos(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or(f64::NAN)
}

pub fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}
