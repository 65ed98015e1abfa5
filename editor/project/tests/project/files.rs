//! Creating, moving and saving files, and what must never be lost or overwritten.

use std::fs;

use tempfile::TempDir;
use wiles_project::{Keep, Project, Setup, blank_asset};
use wiles_runtime::tooling::{Agent, AssetKind, Tree};

use crate::fixture::*;

#[test]
fn file_operations_reach_the_disk_only_on_save() {
    let folder = Folder::holding(every_field());
    let mut project = folder.open();
    let copy = project.duplicate(ALL).unwrap();
    let moved = project.rename(ALL, "дозор").unwrap();
    project.delete("all.fsm.ron").unwrap();
    assert_eq!(folder.files(), every_field());

    project.save().unwrap();
    assert_eq!(folder.read(&moved), every_field()[ALL]);
    assert!(folder.read(&copy).contains("// about f"));
    assert_ne!(project.asset(&copy).unwrap().id(), project.asset(&moved).unwrap().id());
    assert!(!folder.at(ALL).exists() && !folder.at("all.fsm.ron").exists());
    assert!(project.get::<Agent>("all.agent.ron").unwrap().params.contains_key("дозор.speed"));
}

#[test]
fn unsafe_and_taken_names_are_refused() {
    let mut project = in_memory(&[(GUARD, &guard(1))]);
    for path in ["../a", "/a", "a/../../b", "C:\\a", "graphs/GUARD", "nul", "graphs/", ".a"] {
        assert!(project.create(&format!("{path}.tree.ron"), Tree::default()).is_err(), "{path}");
    }
    assert!(project.move_to(GUARD, "graphs/guard.fsm.ron").is_err());
    assert!(project.delete("project.ron").is_err());
    assert!(!project.has_unsaved());
}

#[cfg(unix)]
#[test]
fn links_never_lead_outside_the_project() {
    let (folder, outside) = (Folder::with(&[]), Folder::with(&[(GUARD, &guard(1))]));
    std::os::unix::fs::symlink(outside.at(GUARD), folder.at("a.tree.ron")).unwrap();
    std::os::unix::fs::symlink(outside.at("graphs"), folder.at("graphs")).unwrap();
    let before = outside.files();
    let mut project = folder.open();
    assert_eq!(project.assets().count(), 0);
    assert_eq!(project.diagnostics().iter().filter(|d| d.message.contains("outside")).count(), 2);

    project.create("graphs/b.tree.ron", blank_asset(AssetKind::Tree)).unwrap();
    project
        .edit("Escape", |documents| documents.insert("a.tree.ron", blank_asset(AssetKind::Tree)));
    assert_eq!(project.save().unwrap_err().len(), 2);
    assert_eq!(outside.files(), before);
}

#[test]
fn a_failed_save_keeps_the_old_file_and_the_edits() {
    let folder = Folder::with(&[(GUARD, &guard(1)), ("blocked", "a file, not a folder")]);
    let mut project = folder.open();
    project.move_to(GUARD, "blocked/guard.tree.ron").unwrap();
    assert!(project.save().unwrap_err()[0].message.contains("cannot be written"));
    assert_eq!(folder.read(GUARD), guard(1));

    fs::remove_file(folder.at("blocked")).unwrap();
    project.save().unwrap();
    assert_eq!(folder.read("blocked/guard.tree.ron"), guard(1));
}

#[test]
fn a_newer_version_is_never_overwritten() {
    let folder = Folder::with(&[(GUARD, &guard(1))]);
    let mut project = folder.open();
    set_wait(&mut project, GUARD, 2);
    folder.write(GUARD, "(version: 2)");
    assert!(project.save().is_err());
    assert!(project.settle(GUARD, Keep::Mine).unwrap_err().message.contains("newer"));
    assert!(project.save().is_err());
    assert_eq!(folder.read(GUARD), "(version: 2)");
}

#[test]
fn a_project_in_memory_saves_into_a_new_folder_only() {
    let mut project = in_memory(&[(GUARD, &guard(1))]);
    set_wait(&mut project, GUARD, 2);
    assert!(project.save().is_err());
    assert!(project.save_as(Folder::with(&[]).0.path()).is_err());

    let parent = TempDir::new().unwrap();
    project.save_as(&parent.path().join("new")).unwrap();
    assert!(!project.has_unsaved());
    assert_eq!(
        wait_of(&Project::open(project.root().unwrap(), Setup::default()).unwrap(), GUARD),
        "2"
    );
}

#[test]
fn unsaved_edits_outlive_a_crash() {
    let (folder, keep) = (Folder::with(&[(GUARD, &guard(1))]), TempDir::new().unwrap());
    let restart = || {
        let mut project = folder.open();
        (project.recover_from(keep.path()).unwrap().len(), project)
    };
    let (_, mut project) = restart();
    set_wait(&mut project, GUARD, 2);
    project.create("new.fsm.ron", blank_asset(AssetKind::Fsm)).unwrap();
    project.store_recovery().unwrap();

    let (restored, recovered) = restart();
    assert_eq!((restored, recovered.conflicts().count()), (2, 0));
    assert!(recovered.assets().eq(project.assets()));

    folder.write(GUARD, &guard(3));
    let (_, mut recovered) = restart();
    assert_eq!(recovered.conflicts().collect::<Vec<_>>(), [GUARD]);
    recovered.settle(GUARD, Keep::Mine).unwrap();
    recovered.save().unwrap();
    assert_eq!(folder.read(GUARD), guard(2));
    assert_eq!(keep.path().read_dir().unwrap().count(), 0);
}

#[test]
fn unsaved_edits_of_a_newer_release_are_named_and_left_alone() {
    let (folder, keep) = (Folder::with(&[(GUARD, &guard(1))]), TempDir::new().unwrap());
    let edit = |project: &mut wiles_project::Project| {
        set_wait(project, GUARD, 2);
        project.store_recovery().unwrap();
    };
    let mut project = folder.open();
    project.recover_from(keep.path()).unwrap();
    edit(&mut project);
    let journal = keep.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let newer = r#"{"version": 2, "changes": []}"#;
    std::fs::write(&journal, newer).unwrap();

    let mut project = folder.open();
    assert!(project.recover_from(keep.path()).unwrap_err().message.contains("version 2"));
    edit(&mut project);
    project.save().unwrap();
    assert_eq!(std::fs::read_to_string(journal).unwrap(), newer);
}

#[test]
fn one_file_saves_or_reverts_alone_and_a_move_stays_whole() {
    let folder = Folder::with(&[(GUARD, &guard(1))]);
    let mut project = folder.open();
    project.create("new.fsm.ron", blank_asset(AssetKind::Fsm)).unwrap();
    let moved = project.rename(GUARD, "sentry").unwrap();
    project.revert(&moved);
    assert!(project.unsaved().eq(["new.fsm.ron"]));

    project.undo();
    project.save_file(&moved).unwrap();
    assert!(folder.files().keys().eq([&moved, "host.ron", "project.ron"]));
}
