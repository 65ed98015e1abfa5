//! The game's side of the workload, which both implementations share. A tick is 50 ms.

pub const STATES: [&str; 7] = ["Idle", "Patrol", "Warn", "Alert", "Chase", "Attack", "Sleep"];
pub const EVENTS: [&str; 3] = ["darted", "team_chase", "team_alert"];
pub const TEAM_SIZE: usize = 8;
/// How long a guard in Warn looks round.
pub const SCAN_TICKS: u32 = 60;

pub trait Guards {
    fn tick(&mut self, tick: u32);

    /// Of the state that each guard was in on each tick.
    fn checksum(&self) -> u64;
}

/// What a guard notices on one tick, besides the distance while the player is in view.
#[derive(Clone, Copy, PartialEq)]
pub enum Notice {
    SightChanged,
    NoiseChanged,
    /// By its index in [`EVENTS`].
    Event(usize),
    /// It puts the player's position on its team's board.
    Shares,
}

#[derive(Clone, Copy)]
pub struct Senses {
    random: u32,
    pub hash: u32,
    pub distance: f32,
    pub visible: bool,
    pub disturbed: bool,
}

impl Senses {
    pub fn new(index: u32) -> Self {
        let random = (index + 1).wrapping_mul(2_654_435_761);
        Self { random, hash: 2_166_136_261, distance: 0.0, visible: false, disturbed: false }
    }

    /// On average the player comes into view every 40 s, for 2 s, and there is a noise every 30 s.
    #[inline]
    pub fn next(&mut self) -> Option<Notice> {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        if self.visible {
            let step = f32::from((self.random >> 8) as u8) / 512.0 - 0.35;
            self.distance = (self.distance + step).max(0.0);
        }
        match self.random >> 16 {
            roll if roll < if self.visible { 1640 } else { 82 } => {
                (self.visible, self.distance) = (!self.visible, 4.0);
                Some(Notice::SightChanged)
            }
            roll if roll >= 65536 - if self.disturbed { 16384 } else { 110 } => {
                self.disturbed = !self.disturbed;
                Some(Notice::NoiseChanged)
            }
            2000..2002 => Some(Notice::Event(0)),
            2002..2022 => Some(Notice::Event(1)),
            2022..2042 => Some(Notice::Event(2)),
            2042..2242 if self.visible => Some(Notice::Shares),
            _ => None,
        }
    }

    /// One tick of the behaviour of a state, by its index in [`STATES`].
    #[inline]
    pub fn act(&mut self, state: usize) {
        self.hash = (self.hash ^ state as u32).wrapping_mul(16_777_619);
    }
}
