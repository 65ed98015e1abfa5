//! The game's side of the workload, which every implementation shares.

pub trait Guards {
    fn tick(&mut self, tick: u32);

    /// The sums of the agents' hashes and of their halts.
    fn totals(&self) -> (u64, u64);
}

/// How many ticks each action takes, by its id from 1.
pub const ACTION_TICKS: [u8; 19] = [0, 3, 4, 1, 5, 8, 6, 2, 12, 8, 6, 10, 4, 6, 3, 20, 20, 20, 5];

#[derive(Clone, Copy)]
pub struct Guard {
    random: u32,
    hash: u32,
    halts: u32,
    pub alert: u8,
    ammo: u8,
}

impl Guard {
    pub fn new(index: u32) -> Self {
        Self {
            random: (index + 1).wrapping_mul(2_654_435_761),
            hash: 2_166_136_261,
            halts: 0,
            alert: 0,
            ammo: 3,
        }
    }

    /// Whether the alert changed.
    #[inline]
    pub fn sense(&mut self) -> bool {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let changes = self.random >> 16 < 655;
        if changes {
            self.alert = (self.alert + 1 + (self.random >> 8) as u8 % 3) & 3;
        }
        changes
    }

    /// The `nth` tick of an action, from 1. Whether that finishes it.
    #[inline]
    pub fn act(&mut self, id: u8, nth: u8, tick: u32) -> bool {
        self.hash = (self.hash ^ (tick << 8 | u32::from(id))).wrapping_mul(16_777_619);
        let finishes = nth == ACTION_TICKS[usize::from(id)];
        match id {
            3 if finishes => self.ammo -= 1,
            5 if finishes => self.ammo = 3,
            _ => {}
        }
        finishes
    }

    pub fn halt(&mut self, id: u8) {
        self.halts += u32::from(id);
    }

    pub fn has_ammo(&self) -> bool {
        self.ammo > 0
    }

    pub fn coin(&self) -> bool {
        self.random >> 31 == 1
    }
}

pub fn totals<'a>(guards: impl Iterator<Item = &'a Guard>) -> (u64, u64) {
    guards.fold((0, 0), |(hashes, halts), guard| {
        (hashes + u64::from(guard.hash), halts + u64::from(guard.halts))
    })
}
