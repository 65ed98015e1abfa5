//! The guard as a programmer would first write it: a step, a counter and a `match`.

use super::guard::{Guard, Guards, totals};

/// `Act` by id; `Wait` by its ticks and the id of the action that it follows.
#[derive(Clone, Copy)]
enum Step {
    Restart,
    Act(u8),
    Wait(u8, u8),
}

struct Agent {
    guard: Guard,
    step: Step,
    ticks: u8,
}

pub struct Handwritten(Vec<Agent>);

impl Handwritten {
    pub fn new(agents: u32) -> Self {
        Self(
            (0..agents)
                .map(|index| Agent { guard: Guard::new(index), step: Step::Restart, ticks: 0 })
                .collect(),
        )
    }
}

impl Agent {
    fn tick(&mut self, tick: u32) {
        if self.guard.sense() {
            if let Step::Act(id) = self.step {
                self.guard.halt(id);
            }
            self.step = Step::Restart;
        }
        loop {
            self.ticks += 1;
            self.step = match self.step {
                Step::Restart => Step::Act([15, 12, 7, 1][usize::from(self.guard.alert)]),
                Step::Act(id) if self.guard.act(id, self.ticks, tick) => self.after_action(id),
                Step::Wait(ticks, after) if self.ticks == ticks => self.after_wait(after),
                _ => return,
            };
            self.ticks = 0;
            if matches!(self.step, Step::Restart) {
                return;
            }
        }
    }

    fn after_action(&self, id: u8) -> Step {
        match id {
            1 => Step::Act(if self.guard.has_ammo() { 2 } else { 4 }),
            2 | 4 | 5 | 7 | 17 => Step::Act(id + 1),
            3 => Step::Wait(2, id),
            6 => Step::Wait(3, id),
            8 => Step::Wait(5, id),
            9 | 11 => Step::Wait(4, id),
            10 => Step::Wait(6, id),
            12 => Step::Wait(8, id),
            18 => Step::Wait(15, id),
            _ => Step::Wait(10, id),
        }
    }

    fn after_wait(&self, action: u8) -> Step {
        match action {
            3 => Step::Act(6),
            8 => Step::Act(if self.guard.coin() { 9 } else { 10 }),
            9 | 10 => Step::Act(11),
            12 => Step::Act(if self.guard.coin() { 13 } else { 14 }),
            15 | 16 => Step::Act(action + 1),
            _ => Step::Restart,
        }
    }
}

impl Guards for Handwritten {
    fn tick(&mut self, tick: u32) {
        self.0.iter_mut().for_each(|agent| agent.tick(tick));
    }

    fn totals(&self) -> (u64, u64) {
        totals(self.0.iter().map(|agent| &agent.guard))
    }
}
