//! Between designers' seconds and the clock's whole nanoseconds.

/// Errs early by one part in eight million, so that `0.3` has passed after three ticks of `0.1`
/// although neither is exact in binary. Negative and NaN durations are zero.
#[inline]
pub fn to_nanos(secs: f32) -> u64 {
    (f64::from(secs) * (1e9 * (1.0 - f32::EPSILON as f64))) as u64
}

#[inline]
pub fn to_secs(nanos: u64) -> f64 {
    nanos as f64 / 1e9
}
