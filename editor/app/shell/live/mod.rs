//! The simulation that runs beside the editors, and follows every edit.

mod reload;

use std::any::Any;
use std::time::{Duration, Instant};

use wiles_project::Project;
use wiles_runtime::tooling::{AgentView, Args, Asset, AssetKind, Id, Utility};
use wiles_runtime::{AgentId, Diagnostic};
use wiles_sim::{Sim, TICKS_PER_SEC};

use super::{Observer, registry};
use reload::Build;

/// After a longer frame the simulation falls behind rather than leap ahead.
const LONGEST_FRAME_SECS: f32 = 0.1;
/// The most of a frame that ticks may take, so that the window answers at any speed.
const TICK_BUDGET: Duration = Duration::from_millis(25);

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// Starts again if the run has ended.
    Play,
    Pause,
    /// Pauses, and runs one tick.
    Step,
    Restart,
    Speed(f32),
    /// Restarts with this seed.
    Seed(u64),
    /// Starts the scenario at this path.
    Scenario(String),
    Agent(Option<AgentId>),
    /// Overrides a scenario parameter without changing its file. An empty value ends the override.
    Param(String, String),
}

pub struct Live {
    sim: Option<Sim>,
    /// The last version that had no errors, which is the one that runs.
    good: Option<Build>,
    /// The project's logic revision when it was last built; `None` asks for another build.
    built_from: Option<u64>,
    scenario: Option<String>,
    overrides: Args,
    seed: u64,
    speed: f32,
    playing: bool,
    owed_ticks: f32,
    restarts: u64,
    agent: Option<AgentId>,
    view: Option<AgentView>,
    build_failed: bool,
    a_file_is_unreadable: bool,
    idle_reason: &'static str,
    /// Those of the last build that the project's own checks did not find.
    build_problems: Vec<Diagnostic>,
    problems: Vec<Diagnostic>,
    observers: Vec<Box<dyn Observer>>,
}

impl Live {
    pub const SPEEDS: [f32; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

    pub(super) fn new(scenario: Option<String>) -> Self {
        Self {
            sim: None,
            good: None,
            built_from: None,
            scenario,
            overrides: Args::new(),
            seed: 0,
            speed: 1.0,
            playing: false,
            owed_ticks: 0.0,
            restarts: 0,
            agent: None,
            view: None,
            build_failed: false,
            a_file_is_unreadable: false,
            idle_reason: "",
            build_problems: Vec::new(),
            problems: Vec::new(),
            observers: registry::observers(),
        }
    }

    pub fn sim(&self) -> Option<&Sim> {
        self.sim.as_ref()
    }

    /// Why there is no simulation, and what to do about it.
    pub fn idle_reason(&self) -> Option<&str> {
        self.sim.is_none().then_some(self.idle_reason)
    }

    /// The selected agent.
    pub fn agent(&self) -> Option<AgentId> {
        self.agent
    }

    /// What the selected agent is doing.
    pub fn view(&self) -> Option<&AgentView> {
        self.view.as_ref()
    }

    pub fn agents(&self) -> Vec<AgentId> {
        self.sim.iter().flat_map(Sim::actors).map(|actor| actor.id).collect()
    }

    pub fn agent_name(&self, agent: AgentId) -> String {
        self.sim.as_ref().map_or_else(|| agent.to_string(), |sim| sim.entity_name(agent.into()))
    }

    pub fn observer<T: Observer>(&self) -> Option<&T> {
        self.observers.iter().find_map(|observer| (observer.as_ref() as &dyn Any).downcast_ref())
    }

    pub fn is_playing(&self) -> bool {
        self.playing && self.can_step()
    }

    pub fn can_step(&self) -> bool {
        self.sim.as_ref().is_some_and(|sim| sim.outcome().is_none())
    }

    /// Whether an error keeps the agents on an earlier version of the assets.
    pub fn is_stale(&self) -> bool {
        (self.build_failed || self.a_file_is_unreadable) && self.sim.is_some()
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The path of the scenario that runs.
    pub fn scenario(&self) -> Option<&str> {
        self.scenario.as_deref()
    }

    pub fn overrides(&self) -> &Args {
        &self.overrides
    }

    /// Counts the runs that have started, so that a pane can tell a new one.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// Problems that only running shows.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    pub(super) fn control(&mut self, project: &Project, control: Control) {
        match control {
            Control::Play => {
                if !self.can_step() {
                    self.restart();
                }
                self.playing = true;
            }
            Control::Pause => self.playing = false,
            Control::Step => {
                self.playing = false;
                self.tick(project);
            }
            Control::Restart => self.restart(),
            Control::Speed(speed) => self.speed = speed.clamp(0.01, 64.0),
            Control::Seed(seed) => {
                self.seed = seed;
                self.restart();
            }
            Control::Scenario(path) => {
                self.scenario = Some(path);
                self.overrides.clear();
                (self.sim, self.good, self.built_from) = (None, None, None);
            }
            Control::Agent(agent) => self.agent = agent,
            Control::Param(name, value) => {
                self.overrides.insert(name, value.into());
                self.overrides.retain(|_, value| !value.is_empty());
                self.built_from = None;
            }
        }
        self.refresh();
    }

    pub(super) fn change_sim<R>(&mut self, change: impl FnOnce(&mut Sim) -> R) -> Option<R> {
        let result = self.sim.as_mut().map(change);
        self.refresh();
        result
    }

    pub(super) fn follow_move(&mut self, from: &str, to: &str) {
        if self.scenario() == Some(from) {
            self.scenario = Some(to.to_owned());
        }
    }

    /// Runs the ticks that `frame_secs` of real time are worth.
    pub(super) fn advance(&mut self, project: &Project, frame_secs: f32) {
        if !self.is_playing() {
            return;
        }
        self.owed_ticks += frame_secs.min(LONGEST_FRAME_SECS) * self.speed * TICKS_PER_SEC as f32;
        let started = Instant::now();
        while self.owed_ticks >= 1.0 && started.elapsed() < TICK_BUDGET {
            self.owed_ticks -= 1.0;
            self.tick(project);
        }
        self.owed_ticks = self.owed_ticks.fract();
        self.refresh();
    }

    /// Selects an agent that runs the asset at `path`, so that its editor has something live to show.
    pub(super) fn watch_a_user_of(&mut self, project: &Project, path: &str) {
        let (Some(sim), Some(asset)) = (&self.sim, project.asset(path)) else { return };
        let runs_it = |agent: &AgentId| {
            let spawned_from = sim.actor(*agent).is_some_and(|actor| actor.agent == *asset.id());
            let calls = sim.brains().inspect(*agent).map(|view| view.calls).unwrap_or_default();
            spawned_from || calls.iter().any(|call| is_or_scores(project, &call.asset, asset))
        };
        if let Some(agent) = self.agent.into_iter().chain(self.agents()).find(runs_it) {
            self.control(project, Control::Agent(Some(agent)));
        }
    }

    fn tick(&mut self, project: &Project) {
        let Some(sim) = self.sim.as_mut().filter(|sim| sim.outcome().is_none()) else { return };
        sim.step();
        for observer in &mut self.observers {
            observer.tick(sim, self.agent, project);
        }
    }

    /// Starts the last good version afresh, with the same agent selected.
    fn restart(&mut self) {
        let Some(Build { setup, program }) = self.good.clone() else { return };
        let selected = self.sim.as_ref().zip(self.agent).and_then(|(sim, id)| sim.actor(id));
        let selected = selected.map(|actor| actor.spawn.clone());
        match Sim::new(setup, program, self.seed) {
            Ok(sim) => {
                let is_guard = |actor: &&wiles_sim::Actor| actor.role == wiles_sim::Role::Guard;
                let actors = sim.actors();
                let same = actors.iter().find(|actor| Some(&actor.spawn) == selected.as_ref());
                let actor = same.or_else(|| actors.iter().find(is_guard)).or(actors.first());
                self.agent = actor.map(|actor| actor.id);
                self.sim = Some(sim);
                self.owed_ticks = 0.0;
                self.restarts += 1;
                self.observers.iter_mut().for_each(|observer| observer.restart());
                self.watch_everyone();
            }
            Err(problems) => self.build_problems = problems.into_iter().collect(),
        }
    }

    /// So that an agent that is selected in the middle of a run already has a history.
    fn watch_everyone(&mut self) {
        let agents = self.agents();
        if let Some(sim) = &mut self.sim {
            agents.into_iter().for_each(|agent| sim.brains_mut().watch(agent, true));
        }
    }

    fn refresh(&mut self) {
        let brains = self.sim.as_ref().map(Sim::brains);
        self.view = brains.zip(self.agent).and_then(|(brains, agent)| brains.inspect(agent));
        self.agent = self.agent.filter(|_| self.view.is_some());
        self.problems.clone_from(&self.build_problems);
        self.problems.extend(brains.into_iter().flat_map(|brains| brains.warnings()));
    }
}

/// Whether the called asset is `asset`, or a utility set that has it as a motive.
fn is_or_scores(project: &Project, called: &Id, asset: &Asset) -> bool {
    let scores = || {
        let set = project.get::<Utility>(project.find(called)?.0)?;
        set.options.iter().flat_map(|option| &option.motives).find(|it| it.motive == *asset.id())
    };
    called == asset.id() || asset.kind() == AssetKind::Motive && scores().is_some()
}
