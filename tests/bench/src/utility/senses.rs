//! The game's side of the workload, which every implementation shares.

pub const INPUTS: usize = 8;
pub const OPTIONS: usize = 8;

pub trait Choosers {
    fn tick(&mut self);
}

/// The motives that an option sums. Motive `j` is input `j`, and motive `j + 8` its square.
#[inline]
pub fn motives_of(option: usize) -> [usize; 4] {
    [0, 3, 9, 14].map(|step| (option + step) % (2 * INPUTS))
}

/// By how many bits a tick's step is smaller than an input's whole range.
#[derive(Clone, Copy)]
pub struct Drift(u32);

impl Drift {
    /// Up to a 64th of the range a tick, either way.
    pub const WALK: Self = Self(6);
    /// Unrelated from one tick to the next.
    pub const NOISE: Self = Self(0);
}

#[derive(Clone, Copy)]
pub struct Senses {
    random: u32,
    phases: [i32; INPUTS],
    /// Of every option that it has carried out, on each tick.
    pub hash: u32,
}

impl Senses {
    pub fn new(index: u32) -> Self {
        let random = (index + 1).wrapping_mul(2_654_435_761);
        let mut senses = Self { random, phases: [0; INPUTS], hash: 2_166_136_261 };
        senses.next(Drift::NOISE);
        senses
    }

    /// New values for all the inputs, each from 0 to 1.
    #[inline]
    pub fn next(&mut self, drift: Drift) -> [f32; INPUTS] {
        for phase in &mut self.phases {
            self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            *phase = phase.wrapping_add(self.random as i32 >> drift.0);
        }
        self.phases.map(|phase| (phase as f32 / i32::MIN as f32).abs())
    }

    #[inline]
    pub fn carry_out(&mut self, option: usize) {
        self.hash = (self.hash ^ option as u32).wrapping_mul(16_777_619);
    }
}
