//! The numbers that can be tuned for a scenario.

use std::collections::HashSet;

use wiles_project::{Project, Reach, Symbol};
use wiles_runtime::tooling::{Args, Asset, Id, NodeKind, suggest};

use super::Tunable;
use crate::Game;

/// For the scenario with this key, less those that none of its agents reads.
pub fn tunables(game: &dyn Game, project: &Project, key: &str) -> Vec<Tunable> {
    let Some(scenario) = game.describe(project, key) else { return Vec::new() };
    let roots: Vec<Id> = match game.spawns(project, key) {
        Some(spawns) => spawns.into_iter().map(|(_, agent)| agent).collect(),
        None => spawnable(project),
    };
    let spawned = roots.iter().filter_map(|agent| Some(project.find(agent)?.0));
    let reached = Reach::from(project, spawned).assets;
    let is_in_play = |(path, asset): &(&str, &Asset)| {
        let is_board = matches!(asset, Asset::Board(_));
        match project.is_sandboxed(path) {
            // Their parameters are the scenario's.
            true => {
                !is_board && project.is_sandboxed(key) && reached.iter().any(|it| it.0 == *path)
            }
            false => is_board || reached.iter().any(|it| it.0 == *path),
        }
    };
    let in_play: Vec<_> = project.all::<Asset>().filter(is_in_play).collect();
    let mut tunables = Tunable::of_assets(&in_play);
    tunables.retain(|tunable| match (project.get::<Asset>(&tunable.path), tunable.param_name()) {
        (None | Some(Asset::Agent(_)), _) | (_, None) => true,
        (Some(Asset::Board(_)), Some(name)) => {
            let symbol = Symbol::Variable { owner: tunable.path.clone(), name: name.to_owned() };
            project.usages(&symbol).iter().any(|hit| in_play.iter().any(|it| it.0 == hit.path))
        }
        (Some(asset), Some(name)) => {
            roots.contains(asset.id())
                || in_play.iter().any(|(_, caller)| leaves_default(caller, asset.id(), name))
        }
    });
    tunables.extend(Tunable::of_scenario(key, &scenario));
    tunables
}

/// The agent files, and the brains that nothing calls.
fn spawnable(project: &Project) -> Vec<Id> {
    let assets = || project.all::<Asset>().map(|(_, asset)| asset);
    let called: HashSet<&Id> = assets().flat_map(calls).map(|(callee, _)| callee).collect();
    let is_root = |it: &&Asset| it.kind().is_brain() && !called.contains(it.id());
    let roots = assets().filter(|it| matches!(it, Asset::Agent(_)) || is_root(it));
    roots.map(|asset| asset.id().clone()).collect()
}

/// Whether `caller` may run `callee` with no argument for `param`.
fn leaves_default(caller: &Asset, callee: &Id, param: &str) -> bool {
    calls(caller).into_iter().any(|(id, args)| {
        id == callee && args.and_then(|it| it.get(param)).is_none_or(|given| given.is_empty())
    })
}

fn calls(caller: &Asset) -> Vec<(&Id, Option<&Args>)> {
    fn call(kind: &NodeKind) -> impl Iterator<Item = (&Id, Option<&Args>)> {
        kind.calls().map(|(callee, args)| (callee, Some(args)))
    }
    match caller {
        Asset::Tree(tree) => tree.nodes.iter().flat_map(|node| call(&node.kind)).collect(),
        Asset::Fsm(fsm) => fsm.states.iter().flat_map(|it| &it.run).flat_map(call).collect(),
        Asset::Utility(set) => {
            let motives = set.options.iter().flat_map(|option| &option.motives);
            let run = set.options.iter().flat_map(|option| &option.run).flat_map(call);
            run.chain(motives.map(|used| (&used.motive, Some(&used.args)))).collect()
        }
        Asset::Agent(agent) => {
            agent.subtrees.values().chain([&agent.brain]).map(|id| (id, None)).collect()
        }
        Asset::Motive(_) | Asset::Board(_) => Vec::new(),
    }
}

/// The asset's name may be left out if only one tunable has the rest. The error says what to do.
pub fn find_tunable<'a>(tunables: &'a [Tunable], name: &str) -> Result<&'a Tunable, String> {
    let bare = |tunable: &'a Tunable| {
        tunable.name.split_once('.').map_or(&*tunable.name, |(_, rest)| rest)
    };
    let exact = tunables.iter().find(|tunable| tunable.name == name);
    match (exact, &tunables.iter().filter(|&tunable| bare(tunable) == name).collect::<Vec<_>>()[..])
    {
        (Some(tunable), _) | (_, &[tunable]) => Ok(tunable),
        (_, []) => {
            let known = tunables.iter().flat_map(|tunable| [bare(tunable), &tunable.name]);
            let remedy = suggest(name, known, "See `wiles tune --list`.");
            Err(format!("this scenario reads no number `{name}`. {remedy}"))
        }
        (_, several) => {
            let names: Vec<&str> = several.iter().map(|tunable| &*tunable.name).collect();
            Err(format!("several files have `{name}`. Choose one of: {}.", names.join(", ")))
        }
    }
}
