//! Keeps tests true when the files, options, states, captions and spawns that they name are renamed.

use wiles_runtime::tooling::{Asset, Id, asset_name};

use super::subject::{is_scenario, labels, spawns};
use super::{Claim, Test};
use crate::{Documents, renamed};

pub fn follow_renames(before: &Documents, after: &mut Documents) {
    let tests: Vec<_> = after.all::<Test>().map(|(path, _)| path.to_owned()).collect();
    if tests.is_empty() {
        return;
    }
    let labels = renamed_labels(before, after);
    let has_moves = !before.paths().eq(after.paths());
    let has_new_scenario = before
        .0
        .iter()
        .any(|(path, old)| is_scenario(path) && after.0.get(path).is_some_and(|new| new != old));
    if labels.is_empty() && !has_moves && !has_new_scenario {
        return;
    }
    for path in tests {
        let Some(mut test) = after.get::<Test>(&path).cloned() else { continue };
        follow_subject(&mut test, before, after);
        follow_spawns(&mut test, before, after);
        labels.iter().for_each(|label| follow_label(&mut test, label, after));
        after.insert(&path, test);
    }
}

struct Label {
    asset: Id,
    old: String,
    new: String,
}

fn renamed_labels(before: &Documents, after: &Documents) -> Vec<Label> {
    let mut found = Vec::new();
    for (path, asset) in after.all::<Asset>() {
        let moved = || before.find(asset.id()).filter(|(from, _)| !after.contains(from));
        let earlier = before.get::<Asset>(path).map(|it| (path, it)).or_else(moved);
        let Some((from, earlier)) = earlier else { continue };
        if from == path && std::ptr::eq(earlier, asset) {
            continue;
        }
        for ((was, old), (id, new)) in labels(from, earlier).zip(labels(path, asset)) {
            if was == id && old != new && !old.is_empty() && !new.is_empty() {
                found.push(Label { asset: asset.id().clone(), old: old.into(), new: new.into() });
            }
        }
    }
    found
}

/// A test that names its subject by its file takes the file's new name.
fn follow_subject(test: &mut Test, before: &Documents, after: &Documents) {
    let new_name = |from: &str| {
        let id = before.0.get(from).filter(|_| !after.contains(from))?.id()?;
        let mut added = after.0.iter().filter(|(path, _)| !before.contains(path));
        let (to, _) = added.find(|(_, document)| document.id().as_ref() == Some(&id))?;
        Some((Id::new(asset_name(to)), to.clone()))
    };
    if let Some((name, to)) = test.brain_path(before).and_then(new_name)
        && test.brain_path(after) != Some(&to)
    {
        test.brain = name;
    }
    if let Some((name, to)) = test.scenario_path(before).and_then(new_name)
        && test.scenario_path(after) != Some(&to)
    {
        test.scenario = name;
    }
}

fn follow_spawns(test: &mut Test, before: &Documents, after: &Documents) {
    let Some(scenario) = test.scenario_path(after) else { return };
    let [was, now] = [before, after].map(|documents| spawns(documents, scenario));
    for (old, new) in renamed(&was, &now, |spawn| spawn.0.as_str()) {
        let agents = test.expect.iter_mut().filter_map(|it| Some(it.claim_mut()?.0));
        agents.filter(|agent| **agent == old.0).for_each(|agent| agent.clone_from(&new.0));
    }
}

/// A claim is left alone while anything else that its agent runs has the old name.
fn follow_label(test: &mut Test, label: &Label, documents: &Documents) {
    let unchanged = test.clone();
    for (spawn, claim) in test.expect.iter_mut().filter_map(|it| it.claim_mut()) {
        let Claim::Doing(name) = claim else { continue };
        if *name != label.old {
            continue;
        }
        let reach = unchanged.reach(documents, spawn).assets;
        let has_old = |&(path, asset)| labels(path, asset).any(|(_, it)| it == label.old);
        if reach.iter().any(|(_, it)| *it.id() == label.asset) && !reach.iter().any(has_old) {
            name.clone_from(&label.new);
        }
    }
}
