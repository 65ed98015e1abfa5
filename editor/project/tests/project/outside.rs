//! Files that other programs change.

use std::fs;

use wiles_project::Keep;

use crate::fixture::*;

#[test]
fn an_outside_change_under_unsaved_edits_waits_for_the_user() {
    for (keep, kept) in [(Keep::Mine, 2), (Keep::Theirs, 3)] {
        let folder = Folder::with(&[(GUARD, &guard(1))]);
        let mut project = folder.open();
        set_wait(&mut project, GUARD, 2);
        folder.write(GUARD, &guard(3));
        assert!(project.save().is_err());
        assert_eq!(project.conflicts().collect::<Vec<_>>(), [GUARD]);
        assert_eq!((folder.read(GUARD), wait_of(&project, GUARD)), (guard(3), "2".into()));

        project.settle(GUARD, keep).unwrap();
        project.save().unwrap();
        assert_eq!((folder.read(GUARD), wait_of(&project, GUARD)), (guard(kept), kept.to_string()));
    }
}

#[test]
fn undo_never_silently_drops_an_outside_change() {
    let other = "graphs/other.tree.ron";
    let named = |secs| guard(secs).replace("guard", "other");
    let folder = Folder::with(&[(GUARD, &guard(1)), (other, &named(1))]);
    let mut project = folder.open();
    set_wait(&mut project, GUARD, 2);
    project.save().unwrap();
    assert_eq!(project.refresh(), [""; 0]);

    folder.write(GUARD, &guard(3));
    folder.write(other, &named(4));
    assert_eq!(project.refresh(), [GUARD, other]);
    assert_eq!(project.undo().unwrap().label, "Reload graphs/guard.tree.ron");
    project.undo();
    assert_eq!([wait_of(&project, GUARD), wait_of(&project, other)], ["1", "4"]);
    while project.redo().is_some() {}
    assert_eq!(wait_of(&project, GUARD), "3");
}

#[test]
fn a_file_renamed_outside_is_not_there_twice_and_backups_are_ignored() {
    let folder = Folder::with(&[(GUARD, &guard(1))]);
    let mut project = folder.open();
    for backup in ["guard.tree.ron~", ".#guard.tree.ron", "#guard.tree.ron#", "guard.tree.ron.orig"]
    {
        folder.write(&format!("graphs/{backup}"), "junk");
    }
    fs::remove_file(folder.at(GUARD)).unwrap();
    folder.write("graphs/sentry.tree.ron", &guard(2));
    project.refresh();
    assert!(project.paths().eq(["graphs/sentry.tree.ron", "host.ron", "project.ron"]));
    assert_eq!(project.diagnostics(), []);
    assert!(!project.has_unsaved());
}
