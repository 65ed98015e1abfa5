//! The guard in bonsai-bt's fastest form that gives the same checksum. It has no abort hook, so an
//! action's progress and its aborts are kept in the blackboard.

use bonsai_bt::Behavior::{Action, Select, Sequence, Wait, WaitForever, While};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, RUNNING, Status, UpdateArgs};

use super::guard::{Guard, Guards, totals};

#[derive(Clone, Copy)]
enum Leaf {
    WhileAlertIs(u8),
    Act(u8),
    HasAmmo,
    Coin,
}

struct Board {
    guard: Guard,
    running: u8,
    ticks: u8,
}

pub struct Bonsai(Vec<BT<Leaf, Board>>);

/// A tick is one second. `While` loops within a tick, so each branch's last wait is one tick longer.
fn behavior() -> Behavior<Leaf> {
    let act = |id: u8| Action(Leaf::Act(id));
    let branch = |alert: u8, steps: Vec<Behavior<Leaf>>| {
        While(Box::new(Action(Leaf::WhileAlertIs(alert))), steps)
    };
    let fight = Select(vec![
        Sequence(vec![Action(Leaf::HasAmmo), act(2), act(3), Wait(2.0)]),
        Sequence(vec![act(4), act(5)]),
    ]);
    let search = Select(vec![
        Sequence(vec![Action(Leaf::Coin), act(9), Wait(4.0)]),
        Sequence(vec![act(10), Wait(6.0)]),
    ]);
    let look = Select(vec![Sequence(vec![Action(Leaf::Coin), act(13)]), act(14)]);
    let branches = vec![
        branch(3, vec![act(1), fight, act(6), Wait(4.0)]),
        branch(2, vec![act(7), act(8), Wait(5.0), search, act(11), Wait(5.0)]),
        branch(1, vec![act(12), Wait(8.0), look, Wait(11.0)]),
        branch(0, vec![act(15), Wait(10.0), act(16), Wait(10.0), act(17), act(18), Wait(16.0)]),
    ];
    While(Box::new(WaitForever), branches)
}

impl Bonsai {
    pub fn new(agents: u32) -> Self {
        Self(
            (0..agents)
                .map(|index| {
                    BT::new(behavior(), Board { guard: Guard::new(index), running: 0, ticks: 0 })
                })
                .collect(),
        )
    }
}

fn run_leaf(leaf: Leaf, board: &mut Board, tick: u32) -> (Status, bonsai_bt::Float) {
    let succeeded = match leaf {
        Leaf::WhileAlertIs(alert) if board.guard.alert == alert => return RUNNING,
        Leaf::WhileAlertIs(_) => {
            board.guard.halt(board.running);
            (board.running, board.ticks) = (0, 0);
            true
        }
        Leaf::Act(id) => {
            (board.running, board.ticks) = (id, board.ticks + 1);
            if !board.guard.act(id, board.ticks, tick) {
                return RUNNING;
            }
            (board.running, board.ticks) = (0, 0);
            true
        }
        Leaf::HasAmmo => board.guard.has_ammo(),
        Leaf::Coin => board.guard.coin(),
    };
    // The whole tick is handed on, so that a wait counts the tick in which it starts.
    (if succeeded { Status::Success } else { Status::Failure }, 1.0)
}

impl Guards for Bonsai {
    fn tick(&mut self, tick: u32) {
        let event: Event = UpdateArgs { dt: 1.0 }.into();
        for tree in &mut self.0 {
            tree.blackboard_mut().guard.sense();
            tree.tick(&event, &mut |args: ActionArgs<Event, Leaf>, board: &mut Board| {
                run_leaf(*args.action, board, tick)
            });
        }
    }

    fn totals(&self) -> (u64, u64) {
        totals(self.0.iter().map(|tree| &tree.blackboard().guard))
    }
}
