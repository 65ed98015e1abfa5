//! The guard as a programmer would first write it: an enum, some tick stamps and a `match`.

use super::senses::{Guards, Notice, SCAN_TICKS, STATES, Senses, TEAM_SIZE};

const REACH: f32 = 1.5;
const CONFIRM: i32 = 16;
const IDLE: i32 = 40;
const LOSE: i32 = 60;
const FRESH: i32 = 200;
const SEARCH: i32 = 240;
const NEVER: i32 = i32::MIN / 2;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Patrol,
    Warn,
    Alert,
    Chase,
    Attack,
    Sleep,
}

struct Guard {
    senses: Senses,
    state: State,
    event: Option<u8>,
    entered: i32,
    sight_changed: i32,
    last_known: i32,
}

pub struct Handwritten {
    guards: Vec<Guard>,
    /// When each team last had the player's position.
    shared: Vec<i32>,
}

impl Handwritten {
    pub fn new(agents: u32) -> Self {
        let guard = |index| Guard {
            senses: Senses::new(index),
            state: State::Idle,
            event: None,
            entered: 0,
            sight_changed: NEVER,
            last_known: NEVER,
        };
        let shared = vec![NEVER; (agents as usize).div_ceil(TEAM_SIZE)];
        Self { guards: (0..agents).map(guard).collect(), shared }
    }

    /// Of the time that guards spend in each state.
    pub fn shares(mut self, ticks: u32) -> [f64; STATES.len()] {
        let mut shares = [0.0; STATES.len()];
        let one = 1.0 / (f64::from(ticks) * self.guards.len() as f64);
        for tick in 0..ticks {
            self.tick(tick);
            self.guards.iter().for_each(|guard| shares[guard.state as usize] += one);
        }
        shares
    }
}

impl Guard {
    fn next_state(&self, now: i32, shared: i32) -> Option<State> {
        let Senses { visible, distance, disturbed, .. } = self.senses;
        let fresh = now - shared < FRESH;
        Some(match (self.state, self.event) {
            (State::Sleep, _) => return None,
            (_, Some(0)) => State::Sleep,
            (State::Chase, _) if visible && distance <= REACH => State::Attack,
            (State::Attack, _) if !visible => State::Alert,
            (State::Attack, _) if distance > REACH => State::Chase,
            (State::Warn, _) if visible && now - self.sight_changed >= CONFIRM => State::Chase,
            (State::Alert, _) if visible || fresh && shared > self.last_known => State::Chase,
            (State::Idle | State::Patrol | State::Warn, Some(1)) => State::Chase,
            (State::Idle | State::Patrol | State::Warn, Some(2)) => State::Alert,
            (State::Idle, _) if visible => State::Warn,
            (State::Patrol, _) if visible || disturbed => State::Warn,
            (State::Chase, _) if !visible && !fresh && now - self.sight_changed >= LOSE => {
                State::Alert
            }
            (State::Warn, _) if now - self.entered >= SCAN_TICKS as i32 => State::Patrol,
            (State::Alert, _) if now - self.last_known >= SEARCH => State::Patrol,
            (State::Idle, _) if now - self.entered >= IDLE => State::Patrol,
            _ => return None,
        })
    }
}

impl Guards for Handwritten {
    fn tick(&mut self, tick: u32) {
        let now = tick as i32;
        for (guards, shared) in self.guards.chunks_mut(TEAM_SIZE).zip(&mut self.shared) {
            for guard in guards.iter_mut() {
                guard.event = None;
                match guard.senses.next() {
                    Some(Notice::SightChanged) => guard.sight_changed = now,
                    Some(Notice::Event(event)) => guard.event = Some(event as u8),
                    Some(Notice::Shares) => *shared = now,
                    Some(Notice::NoiseChanged) | None => {}
                }
            }
            for guard in guards {
                // A machine tries no row on the tick that it starts.
                if let Some(state) = guard.next_state(now, *shared).filter(|_| tick > 0) {
                    (guard.state, guard.entered) = (state, now);
                    if state == State::Alert {
                        guard.last_known = now;
                    }
                }
                guard.senses.act(guard.state as usize);
            }
        }
    }

    fn checksum(&self) -> u64 {
        self.guards.iter().map(|guard| u64::from(guard.senses.hash)).sum()
    }
}
