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

/// Working room for [`Scorecard::gather`] and then [`Scorecard::score`].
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

    /// Copies one agent's inputs into its lane.
    #[inline]
    pub fn gather<const N: usize>(&self, words: &[u32], sheet: &mut Worksheet<N>, lane: usize) {
        for (input, lanes) in self.inputs.iter().zip(&mut sheet.inputs) {
            lanes[lane] = f32::from_bits(words[input.at as usize]);
        }
    }

    #[inline]
    pub fn score<const N: usize>(&self, sheet: &mut Worksheet<N>) {
        // Zero times anything finite is zero, and times anything else NaN.
        let mut poison = [0.0; N];
        for (input, lanes) in self.inputs.iter().zip(&mut sheet.inputs) {
            poison = zip(poison, *lanes, |poison, value| poison + value * 0.0);
            *lanes = lanes.map(|value| ((value - input.low) / input.width).clamp(0.0, 1.0));
        }
        for ((input, curve), lanes) in self.motives.iter().zip(&mut sheet.motives) {
            let places = sheet.inputs[usize::from(*input) % Self::MOST];
            *lanes = match **curve {
                Curve::Linear { from, to } => places.map(|x| from + (to - from) * x),
                Curve::Polynomial { exponent: 2.0, from, to } => {
                    places.map(|x| from + (to - from) * (x * x))
                }
                ref other => places.map(|x| other.sample(x)),
            };
        }
        let mut best = [f32::MIN; N];
        for (option, lanes) in self.options.iter().zip(&mut sheet.totals) {
            let terms = option.terms.iter().map(|&(motive, weight)| {
                sheet.motives[usize::from(motive) % Self::MOST].map(|output| output * weight)
            });
            *lanes = if option.combine == Combine::Sum {
                terms.fold([0.0; N], |sum, term| zip(sum, term, |a, b| a + b))
            } else {
                for term in terms.clone() {
                    poison = zip(poison, term, |poison, term| poison + term * 0.0);
                }
                std::array::from_fn(|lane| {
                    option.combine.total(terms.clone().map(|term| term[lane]))
                })
            };
            poison = zip(poison, *lanes, |poison, total| poison + total * 0.0);
            best = zip(best, *lanes, |best, total| if total > best { total } else { best });
        }
        sheet.best = zip(best, poison, |best, poison| best + poison);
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
fn zip<const N: usize>(a: Lanes<N>, b: Lanes<N>, with: impl Fn(f32, f32) -> f32) -> Lanes<N> {
    std::array::from_fn(|lane| with(a[lane], b[lane]))
}
