//! Which editor opens each kind of file, which panel fills each pane, and who watches the ticks.

use wiles_runtime::tooling::AssetKind;

use super::{Cx, Editor, FileKind, Observer, Panel, Tool};
use crate::panels;

pub(super) fn editor(kind: FileKind) -> Box<dyn Editor> {
    match kind {
        FileKind::Asset(AssetKind::Tree) => Box::new(crate::tree::TreeEditor::default()),
        FileKind::Asset(AssetKind::Board) => Box::new(panels::BoardEditor),
        FileKind::Asset(AssetKind::Agent) => Box::new(panels::AgentEditor::default()),
        FileKind::Level => Box::new(crate::level::LevelEditor::default()),
        FileKind::Scenario => Box::new(panels::ScenarioEditor),
        FileKind::Host => Box::new(panels::HostEditor),
        FileKind::Asset(AssetKind::Utility) => Box::new(crate::utility::SetEditor::default()),
        FileKind::Asset(AssetKind::Motive) => Box::new(crate::utility::MotiveEditor),
        FileKind::Asset(AssetKind::Fsm) => Box::new(crate::machine::MachineEditor::default()),
        FileKind::Persona => Box::new(crate::speech::PersonaEditor::default()),
        FileKind::World => Box::new(crate::speech::WorldEditor::default()),
        FileKind::Phrases => Box::new(crate::speech::PhrasesEditor::default()),
        FileKind::Settings => Box::new(panels::SettingsEditor),
        FileKind::Test => Box::new(panels::TestEditor::default()),
        FileKind::Other => Box::new(NoEditor),
    }
}

/// A project lists only files of the kinds above, so this is never drawn.
struct NoEditor;

impl Editor for NoEditor {
    fn ui(&mut self, _: &mut egui::Ui, _: &mut Cx, _: &str) {}
}

/// The inspector has none of its own: the active editor fills it.
pub(super) fn panel(tool: Tool) -> Option<Box<dyn Panel>> {
    Some(match tool {
        Tool::Assets => Box::new(panels::AssetList::default()),
        Tool::Problems => Box::new(panels::Problems::default()),
        Tool::Search => Box::new(panels::Search::default()),
        Tool::Blackboard => Box::new(panels::Blackboard::default()),
        Tool::Team => Box::new(crate::facility::TeamPanel),
        Tool::Generator => Box::new(crate::facility::GeneratorPanel::default()),
        Tool::History => Box::new(panels::History),
        Tool::Explain => Box::new(crate::explain::ExplainPanel::default()),
        Tool::Breakpoints => Box::new(crate::explain::breakpoints::BreakpointsPanel::default()),
        Tool::Speech => Box::new(crate::speech::SpeechPanel::default()),
        Tool::Guide => Box::new(panels::Guide),
        Tool::Scores => Box::new(crate::utility::ScoresPanel::default()),
        Tool::Simulation => Box::new(crate::world::SimulationPanel::default()),
        Tool::Timeline => Box::new(crate::timeline::TimelinePanel::default()),
        Tool::Experiments => Box::new(crate::measure::ExperimentsPanel::default()),
        Tool::Inspector => return None,
    })
}

pub(super) fn observers() -> Vec<Box<dyn Observer>> {
    vec![
        Box::new(crate::utility::Recorder::default()),
        Box::new(crate::explain::breakpoints::Sentry::default()),
    ]
}
