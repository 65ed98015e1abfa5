//! The state of the simulation that runs beside the editors.

use wiles_project::Project;
use wiles_runtime::tooling::AgentView;
use wiles_runtime::{AgentId, Diagnostic};

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Play,
    Pause,
    Step,
    Restart,
    Speed(f32),
    Seed(u64),
    Scenario(String),
    Agent(Option<AgentId>),
}

pub struct Live {
    scenario: Option<String>,
    seed: u64,
    speed: f32,
}

impl Live {
    pub const SPEEDS: [f32; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

    pub(super) fn new(scenario: Option<String>) -> Self {
        Self { scenario, seed: 0, speed: 1.0 }
    }
    pub fn sim(&self) -> Option<()> {
        None
    }
    pub fn idle_reason(&self) -> Option<&str> {
        Some("There is no simulation for the host in host.ron.")
    }
    pub fn agent(&self) -> Option<AgentId> {
        None
    }
    pub fn view(&self) -> Option<&AgentView> {
        None
    }
    pub fn agents(&self) -> Vec<AgentId> {
        Vec::new()
    }
    pub fn agent_name(&self, agent: AgentId) -> String {
        agent.to_string()
    }
    pub fn is_playing(&self) -> bool {
        false
    }
    pub fn can_step(&self) -> bool {
        false
    }
    pub fn is_stale(&self) -> bool {
        false
    }
    pub fn speed(&self) -> f32 {
        self.speed
    }
    pub fn seed(&self) -> u64 {
        self.seed
    }
    pub fn restarts(&self) -> u64 {
        0
    }
    pub fn scenario(&self) -> Option<&str> {
        self.scenario.as_deref()
    }
    pub fn problems(&self) -> &[Diagnostic] {
        &[]
    }
    pub(super) fn control(&mut self, _: &Project, control: Control) {
        match control {
            Control::Speed(speed) => self.speed = speed,
            Control::Seed(seed) => self.seed = seed,
            Control::Scenario(path) => self.scenario = Some(path),
            _ => {}
        }
    }
    pub(super) fn follow_move(&mut self, _: &str, _: &str) {}
    pub(super) fn advance(&mut self, _: &Project, _: f32) {}
    pub(super) fn watch_a_user_of(&mut self, _: &Project, _: &str) {}
    pub(super) fn sync(&mut self, _: &Project) -> Option<(crate::widgets::Tone, String)> {
        None
    }
}
