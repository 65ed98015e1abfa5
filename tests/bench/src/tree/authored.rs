//! The guard in Wiles, loaded from RON through the public API like any game's.

use std::error::Error;
use std::time::Duration;

use wiles_runtime::{
    AbortReason, Action, ActionDecl, AgentId, Assets, Brains, Diagnostics, FunctionDecl, Host, Key,
    KeyDecl, Manifest, Program, Query, ReloadReport, Status, Type,
};

use super::guard::{ACTION_TICKS, Guard, Guards, totals};

const DT: Duration = Duration::from_millis(100);

/// Writes a tree's nodes, children first. Each method gives the new node's id.
#[derive(Default)]
struct Writer {
    nodes: Vec<String>,
}

impl Writer {
    fn node(&mut self, kind: &str, children: &[String]) -> String {
        let id = format!("n{}", self.nodes.len());
        self.nodes.push(format!("(id: {id:?}, kind: {kind}, children: {children:?})"));
        id
    }

    /// As in `"ammo A2 W3"`: conditions, actions by id, and waits by their ticks.
    fn leaves(&mut self, leaves: &str) -> Vec<String> {
        let kind =
            |leaf: &str| match leaf.strip_prefix('W').and_then(|ticks| ticks.parse::<u32>().ok()) {
                Some(ticks) => format!("Wait(secs: {})", (DT * (ticks - 1)).as_secs_f32()),
                None if leaf.starts_with('A') => format!("Action(name: {leaf:?})"),
                None => format!("Condition(test: {leaf:?})"),
            };
        leaves.split_whitespace().map(|leaf| self.node(&kind(leaf), &[])).collect()
    }

    /// Steps, a choice between two runs of steps if there is one, then more steps.
    fn steps(&mut self, [before, first, second, after]: [&str; 4]) -> Vec<String> {
        let mut steps = self.leaves(before);
        if !first.is_empty() {
            let ways = [first, second].map(|way| match &self.leaves(way)[..] {
                [only] => only.clone(),
                several => self.node("Sequence", several),
            });
            steps.push(self.node("Selector", &ways));
        }
        steps.extend(self.leaves(after));
        steps
    }
}

/// With each branch's steps repeated `copies` times, which widens the tree and does not deepen it.
pub fn guard_tree(copies: usize) -> String {
    let branches = [
        (3, ["A1", "ammo A2 A3 W2", "A4 A5", "A6 W3"]),
        (2, ["A7 A8 W5", "coin A9 W4", "A10 W6", "A11 W4"]),
        (1, ["A12 W8", "coin A13", "A14", "W10"]),
        (0, ["A15 W10 A16 W10 A17 A18 W15", "", "", ""]),
    ];
    let mut writer = Writer::default();
    let branches = branches.map(|(alert, steps)| {
        let steps: Vec<String> = (0..copies).flat_map(|_| writer.steps(steps)).collect();
        let body = writer.node("Sequence", &steps);
        if alert == 0 {
            body
        } else {
            writer.node(&format!("Monitor(test: \"alert >= {alert}\")"), &[body])
        }
    });
    let root = writer.node("ReactiveSelector", &branches);
    format!("(version: 1, id: \"guard\", root: {root:?}, nodes: [{}])", writer.nodes.join(",\n"))
}

pub fn guard_program(tree: &str) -> Result<Program, Diagnostics> {
    let mut manifest = Manifest::new()
        .key(KeyDecl::new("alert", Type::Int))
        .condition(FunctionDecl::new("ammo"))
        .condition(FunctionDecl::new("coin"));
    manifest
        .actions
        .extend((1..ACTION_TICKS.len()).map(|id| ActionDecl::new(&format!("A{id}")).memory(1)));
    Program::compile(Assets::new().add("guard.tree.ron", tree), &manifest)
}

struct Game {
    guards: Vec<Guard>,
    tick: u32,
}

impl Host for Game {
    #[inline(always)]
    fn step(&mut self, action: &mut Action<'_>) -> Status {
        let (guard, id) = (&mut self.guards[action.agent().index()], action.index() as u8 + 1);
        let ticks = &mut action.memory()[0];
        *ticks += 1;
        if guard.act(id, *ticks as u8, self.tick) { Status::Success } else { Status::Running }
    }

    fn abort(&mut self, action: &mut Action<'_>, _: AbortReason) {
        self.guards[action.agent().index()].halt(action.index() as u8 + 1);
    }

    fn condition(&mut self, query: &Query<'_>) -> bool {
        let guard = &self.guards[query.agent().index()];
        if query.index() == 0 { guard.has_ammo() } else { guard.coin() }
    }
}

pub struct Authored {
    brains: Brains,
    game: Game,
    ids: Vec<AgentId>,
    alert: Key<i32>,
}

impl Authored {
    pub fn new(agents: u32, copies: usize) -> Result<Self, Box<dyn Error>> {
        let brains = Brains::new(guard_program(&guard_tree(copies))?, 0);
        // The game's own arrays are made here, so that what `spawn` allocates is the runtime's alone.
        let room = agents.max(super::AGENTS) as usize;
        let game = Game { guards: Vec::with_capacity(room), tick: 0 };
        let mut authored =
            Self { alert: brains.key("alert")?, brains, game, ids: Vec::with_capacity(room) };
        authored.spawn(agents)?;
        Ok(authored)
    }

    pub fn reload(&mut self, program: Program) -> Result<ReloadReport, Diagnostics> {
        self.brains.reload(program, &mut self.game)
    }

    pub fn spawn(&mut self, agents: u32) -> Result<(), Box<dyn Error>> {
        for index in 0..agents {
            self.ids.push(self.brains.spawn("guard")?);
            self.game.guards.push(Guard::new(index));
        }
        Ok(())
    }
}

impl Guards for Authored {
    fn tick(&mut self, tick: u32) {
        self.game.tick = tick;
        for (guard, &id) in self.game.guards.iter_mut().zip(&self.ids) {
            if guard.sense() {
                self.brains.set(id, self.alert, i32::from(guard.alert));
            }
        }
        self.brains.tick_all(&mut self.game);
        self.brains.commit(&mut self.game, DT);
    }

    fn totals(&self) -> (u64, u64) {
        totals(self.game.guards.iter())
    }
}
