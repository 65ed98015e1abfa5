//! A utility set reduced to plain arithmetic on the agent's own keys, so that many agents can be scored
//! side by side. It gives the same bits as scoring through expressions.

use std::sync::Arc;

use crate::asset::{Combine, Curve};

/// One number for each of the agents that are scored together.
type Lanes<const N: usize> = [f32; N];

#[derive(Default)]
pub struct Scorecard {
    pub inputs: Vec<CardInput>,
    /// The index of an input, and the curve that it goes through.
    pub motives: Vec<(u8, Arc<Curve>)>,
    pub options: Vec<CardOption>,
    /// The change bits of the keys that it reads.
    pub reads: u64,
}

/// A float key, and the range that maps it to 0..=1.
#[derive(Clone, Copy, PartialEq)]
pub struct CardInput {
    pub at: u32,
    pub low: f32,
    pub width: f32,
}

pub struct CardOption {
    pub combine: Combine,
    /// The index of a motive, and its weight.
    pub terms: Vec<(u8, f32)>,
    /// At least zero, and never more than the option's margin.
    pub margin: f32,
}

/// Working room for [`Scorecard::score`].
pub struct Worksheet<const N: usize> {
    inputs: [Lanes<N>; Scorecard::MOST],
    motives: [Lanes<N>; Scorecard::MOST],
    totals: [Lanes<N>; Scorecard::MOST],
    /// The highest total; NaN if something was not finite, which only expressions can warn about.
    best: Lanes<N>,
}

impl<const N: usize> Worksheet<N> {
    pub fn new() -> Self {
        let blank = [[0.0; N]; Scorecard::MOST];
        Self { inputs: blank, motives: blank, totals: blank, best: [0.0; N] }
    }
}

impl Scorecard {
    /// Inputs, motives or options.
    pub const MOST: usize = 32;

    /// `boards` has each lane's agent's words.
    #[inline]
    pub fn score<const N: usize>(&self, boards: [&[u32]; N], sheet: &mut Worksheet<N>) {
        // Zero times anything finite is zero, and times anything else NaN.
        let mut poison = [0.0; N];
        for (&CardInput { at, low, width }, lanes) in self.inputs.iter().zip(&mut sheet.inputs) {
            for (value, board) in lanes.iter_mut().zip(&boards) {
                *value = f32::from_bits(board[at as usize]);
            }
            let values = *lanes;
            update(&mut poison, &values, |poison, value| poison + value * 0.0);
            update(lanes, &values, |_, value| ((value - low) / width).clamp(0.0, 1.0));
        }
        for ((input, curve), lanes) in self.motives.iter().zip(&mut sheet.motives) {
            let places = &sheet.inputs[usize::from(*input) % Self::MOST];
            match **curve {
                Curve::Linear { from, to } => update(lanes, places, |_, x| from + (to - from) * x),
                Curve::Polynomial { exponent: 2.0, from, to } => {
                    update(lanes, places, |_, x| from + (to - from) * (x * x));
                }
                ref other => update(lanes, places, |_, x| other.sample(x)),
            }
        }
        let mut best = [f32::MIN; N];
        for (option, lanes) in self.options.iter().zip(&mut sheet.totals) {
            let outputs = |motive: u8| &sheet.motives[usize::from(motive) % Self::MOST];
            if option.combine == Combine::Sum {
                let mut sums = [0.0; N];
                for &(motive, weight) in &option.terms {
                    update(&mut sums, outputs(motive), |sum, output| sum + output * weight);
                }
                *lanes = sums;
            } else {
                for (lane, total) in lanes.iter_mut().enumerate() {
                    let terms =
                        option.terms.iter().map(|&(motive, weight)| outputs(motive)[lane] * weight);
                    let is_sound = terms.clone().all(f32::is_finite);
                    *total = if is_sound { option.combine.total(terms) } else { f32::NAN };
                }
            }
            update(&mut poison, lanes, |poison, total| poison + total * 0.0);
            update(&mut best, lanes, |best, total| if best > total { best } else { total });
        }
        update(&mut best, &poison, |best, poison| best + poison);
        sheet.best = best;
    }

    /// One lane's totals, unless something in it was not finite.
    pub fn totals<'t, const N: usize>(
        &self,
        sheet: &Worksheet<N>,
        lane: usize,
        room: &'t mut [f32; Self::MOST],
    ) -> Option<&'t [f32]> {
        let totals = &mut room[..self.options.len()];
        totals.iter_mut().zip(&sheet.totals).for_each(|(total, lanes)| *total = lanes[lane]);
        (!sheet.best[lane].is_nan()).then_some(totals)
    }

    /// Whether this option, if it runs, is sure to go on.
    #[inline]
    pub fn holds<const N: usize>(&self, sheet: &Worksheet<N>, lane: usize, option: u32) -> bool {
        let margin = self.options[option as usize].margin;
        sheet.best[lane] <= sheet.totals[option as usize % Self::MOST][lane] + margin
    }
}

#[inline(always)]
fn update<const N: usize>(lanes: &mut Lanes<N>, by: &Lanes<N>, with: impl Fn(f32, f32) -> f32) {
    for lane in 0..N {
        lanes[lane] = with(lanes[lane], by[lane]);
    }
}
