//! What a new asset holds: little, but nothing that would stop the agents running.

use wiles_project::{Document, Project, blank_asset, fresh_id};
use wiles_runtime::tooling::{Asset, AssetKind, Id, State, UtilityOption};

use crate::utility::new_option;

pub fn asset(project: &Project, path: &str) -> Document {
    let kind = AssetKind::ALL.into_iter().find(|kind| path.ends_with(kind.suffix()));
    filled_in(project, blank_asset(kind.unwrap_or(AssetKind::Tree))).into()
}

pub fn test(project: &Project, _: &str) -> Document {
    super::test::starter(project, latest_brain(project).unwrap_or_default()).into()
}

fn filled_in(project: &Project, mut asset: Asset) -> Asset {
    let (id, name) = (fresh_id(), "Idle".to_owned());
    match &mut asset {
        Asset::Utility(set) => set.options.push(UtilityOption { id, name, ..new_option() }),
        Asset::Fsm(machine) => machine.states.push(State { id, name, ..Default::default() }),
        Asset::Agent(agent) => agent.brain = latest_brain(project).unwrap_or_default(),
        Asset::Tree(_) | Asset::Motive(_) | Asset::Board(_) => {}
    }
    asset
}

/// The brain that was edited last is the likeliest to want an agent. It must need no arguments.
fn latest_brain(project: &Project) -> Option<Id> {
    let stands_alone = |asset: &Asset| {
        asset.kind().is_brain() && asset.params().iter().all(|param| !param.default.is_empty())
    };
    let brains =
        project.assets().filter(|(path, it)| stands_alone(it) && !project.is_sandboxed(path));
    let latest =
        brains.max_by_key(|(path, _)| (project.is_unsaved(path), project.revision_of(path)));
    latest.map(|(_, asset)| asset.id().clone())
}
