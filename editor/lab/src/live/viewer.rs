//! Shows any tick of a recording, with the evidence for any one agent.

use wiles_debug::tooling::{Breakpoint, Capture, Debugger, Hit, Order, Player, Report, Tracker};
use wiles_runtime::{AgentId, Diagnostics};

use crate::timeline::scores::ScoreHistory;

/// Watching one costs as much as playing so many.
const WATCHED_WORK: u64 = 30;
/// With no work to spend on looking back, an agent is watched only for these before the tick that is sought.
const FEWEST_WATCHED_TICKS: u64 = 40;
/// Each may have to be compiled.
const LOOK_BACK_RELOADS: usize = 2;

#[derive(Default)]
pub(super) struct Viewer {
    /// The selected agent's evidence reaches back as far as this much work allows, in ticks of one agent.
    look_back_work: u64,
    player: Option<Player>,
    /// The segment from whose start the agent has been watched, if any.
    first_segment: usize,
    selected: Option<AgentId>,
    breakpoints: Vec<Breakpoint>,
    debugger: Debugger,
    tracker: Tracker,
    /// At the last tick that it showed.
    agents: Option<u64>,
    /// The selected agent's, since the player last started.
    pub scores: ScoreHistory,
}

impl Viewer {
    pub fn looking_back(look_back_work: u64) -> Self {
        Self { look_back_work, ..Self::default() }
    }

    /// Another that has yet to seek, if with this much work it would have more evidence at this one's tick.
    pub fn looking_farther(&self, capture: &Capture, work: u64) -> Option<Self> {
        let other =
            Self { selected: self.selected, agents: self.agents, ..Self::looking_back(work) };
        let first = other.look_back(capture, self.player()?.tick());
        (self.selected.is_some() && first < self.first_segment).then_some(other)
    }

    /// Goes on from where that one is, if it shows the same. Gives its scores.
    pub fn adopt(&mut self, other: Self) -> Option<ScoreHistory> {
        let shown = |it: &Self| (it.selected, it.player().map(Player::tick));
        (shown(self) == shown(&other)).then(|| {
            (self.player, self.tracker) = (other.player, other.tracker);
            self.first_segment = other.first_segment;
            self.arm();
            other.scores
        })
    }

    /// The next seek goes back for its evidence.
    pub fn select(&mut self, agent: Option<AgentId>) {
        if std::mem::replace(&mut self.selected, agent) != agent {
            self.player = None;
        }
    }

    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        self.breakpoints = breakpoints;
        self.arm();
    }

    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    /// Whatever has happened so far must not set off a breakpoint.
    fn arm(&mut self) {
        let Some(Player { replay, .. }) = &mut self.player else { return };
        self.debugger = Debugger::for_recording();
        self.debugger.obey(&mut replay.brains, Order::Select(self.selected));
        self.debugger.obey(&mut replay.brains, Order::Breakpoints(self.breakpoints.clone()));
        self.debugger.resync(&mut replay.brains);
    }

    /// The segment to play from.
    fn look_back(&self, capture: &Capture, tick: u64) -> usize {
        let reach = self.look_back_work / (self.agents.unwrap_or(100) + WATCHED_WORK);
        let reach = self.selected.map_or(0, |_| reach.max(1));
        let (first, last) =
            (capture.segment_at(tick.saturating_sub(reach)), capture.segment_at(tick));
        let is_reload = |&it: &usize| capture.segment(it).is_some_and(|it| !it.continues);
        (first..=last).rev().filter(is_reload).nth(LOOK_BACK_RELOADS).unwrap_or(first)
    }

    /// Shows this tick, or else the nearest.
    pub fn seek(&mut self, capture: &Capture, tick: u64) -> Result<(), Diagnostics> {
        let tick = tick.clamp(capture.ticks().start, capture.ticks().end);
        if self.player.as_ref().is_some_and(|player| player.tick() == tick) {
            return Ok(());
        }
        let from = self.look_back(capture, tick);
        let is_on_the_way = |it: &Player| it.frames.segment >= from && it.tick() < tick;
        let mut player = match self.player.take().filter(is_on_the_way) {
            Some(player) => player,
            None => {
                (self.scores, self.tracker) = Default::default();
                self.first_segment = from;
                Player::start(capture, from)?
            }
        };
        self.cross(capture, &mut player)?;
        while self.look_back_work == 0
            && player.tick() + FEWEST_WATCHED_TICKS < tick
            && player.step(capture)?.is_some()
        {
            self.cross(capture, &mut player)?;
            self.first_segment = usize::MAX;
        }
        self.selected.inspect(|&agent| player.replay.watch(agent));
        while player.tick() < tick && player.step(capture)?.is_some() {
            self.keep_scores(&player);
            self.cross(capture, &mut player)?;
        }
        (self.agents, self.player) = (Some(player.brains().agents().count() as u64), Some(player));
        self.arm();
        Ok(())
    }

    /// Plays a tick, with the breakpoints.
    pub fn step(&mut self, capture: &Capture) -> Result<Vec<Hit>, Diagnostics> {
        let Some(mut player) = self.player.take() else { return Ok(Vec::new()) };
        player.step(capture)?;
        self.keep_scores(&player);
        let hits = self.debugger.check(&mut player.replay.brains);
        if self.cross(capture, &mut player)? {
            self.debugger.resync(&mut player.replay.brains);
        }
        self.player = Some(player);
        Ok(hits)
    }

    fn cross(&mut self, capture: &Capture, player: &mut Player) -> Result<bool, Diagnostics> {
        let (before, has_jumped) = (player.brains().now(), player.cross(capture)?);
        if has_jumped {
            self.tracker.invalidate();
            self.selected.inspect(|&agent| player.replay.watch(agent));
        }
        if player.brains().now() < before {
            self.scores = ScoreHistory::default();
        }
        Ok(has_jumped)
    }

    fn keep_scores(&mut self, player: &Player) {
        self.tracker.changes(player.brains(), self.selected.into_iter(), &player.frames.names);
        for (agent, set, scores) in self.tracker.scores(player.brains()) {
            self.scores.record(agent, &set, &scores);
        }
    }

    /// With the roster and the scene.
    pub fn report(&mut self, capture: &Capture) -> Result<Option<Report>, Diagnostics> {
        let Some(Player { frames, replay, .. }) = &mut self.player else { return Ok(None) };
        let report = self.debugger.report(&replay.brains, Some(&frames.names));
        Ok(Some(Report { scene: frames.scene(capture)?, ..report }))
    }
}
