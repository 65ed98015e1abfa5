//! The sandbox beside what ships: what a game loads, and what a rename reaches.

use wiles_project::{HOST_FILE, Project, SANDBOX_FILE, Symbol};
use wiles_runtime::{Assets, Program};
use wiles_sandbox::files::Kind;

use crate::support::{Files, MAIN, STAND_INS, build, duel, example, example_folder, games, play};

#[test]
fn neither_a_games_loader_nor_a_pack_holds_anything_of_the_sandbox() {
    for (name, brains) in [("arena", &["boss", "healer", "minion"][..]), ("starter", &["gatherer"])]
    {
        let project = example(name);
        let loaded = Assets::from_folder(example_folder(name)).unwrap();
        let pack = project.runtime_assets().to_pack().unwrap();
        assert_eq!(loaded.to_pack().unwrap(), pack);
        assert!(!pack.windows(8).any(|bytes| bytes == b"sandbox/"));
        let program = Program::compile(&loaded, project.manifest()).unwrap();
        assert!(
            brains.iter().all(|name| program.spawnable().any(|it| it == *name))
                && program.spawnable().all(|it| it != "bot")
        );
    }
}

#[test]
fn a_folder_that_is_only_called_sandbox_ships_as_ever() {
    let tree = r#"root: "a", nodes: [(id: "a", kind: Wait(secs: 1))]"#;
    let mut project = Files::new(&[("sandbox/idler.tree.ron", tree)])
        .without(SANDBOX_FILE)
        .without(MAIN)
        .project();
    project.duplicate("sandbox/idler.tree.ron").unwrap();
    assert_eq!(project.program().unwrap().spawnable().count(), 2);
    project
        .create("sandbox/orc.kind.ron", Kind { version: 1, id: "orc".into(), ..Kind::default() })
        .unwrap();
    assert_eq!(project.program().unwrap().spawnable().count(), 2);
    assert!(
        project.diagnostics()[0].remedy.starts_with("Move the assets that ship out of `sandbox/`")
    );
}

#[test]
fn the_first_file_of_a_sandbox_brings_the_one_that_hides_its_folder() {
    let (folder, mut project) = (
        tempfile::tempdir().unwrap(),
        Files::new(&[]).without(SANDBOX_FILE).without(MAIN).project(),
    );
    project
        .create("sandbox/orc.kind.ron", Kind { version: 1, id: "orc".into(), ..Kind::default() })
        .unwrap();
    project.save_as(folder.path()).unwrap();
    let opened = Project::open(folder.path(), games().setup).unwrap();
    assert!(
        opened.is_sandboxed("sandbox/orc.kind.ron")
            && opened.contains("sandbox/orc.kind.ron")
            && opened.diagnostics().is_empty()
    );
    // A project of the user's own by that name is passed over, as before.
    std::fs::write(folder.path().join(SANDBOX_FILE), "(version: 1)").unwrap();
    assert_eq!(Project::open(folder.path(), games().setup).unwrap().paths().count(), 2);
}

#[test]
fn a_rename_on_either_side_reaches_the_sandbox_and_leaves_its_namesakes_alone() {
    let mut project = duel().project();
    let before = play(&*build(&project, MAIN, &[]).unwrap(), 0).unwrap();
    let variable =
        |owner: &str, name: &str| Symbol::Variable { owner: owner.into(), name: name.into() };
    let board = "sandbox/values.board.ron";
    for (symbol, name) in [
        (variable(HOST_FILE, "Attack.damage"), "harm"),
        (variable(HOST_FILE, "foe"), "enemy"),
        (Symbol::Action("Attack".into()), "Swing"),
        (variable(board, "hp"), "life"),
        (variable(board, "toughness"), "strength"),
    ] {
        project.rename_symbol(&symbol, name).unwrap();
        assert_eq!(project.diagnostics(), [], "{name}");
    }
    project.rename("sandbox/dummy.kind.ron", "straw man").unwrap();
    assert_eq!(project.diagnostics(), []);
    let text = project.text(STAND_INS).unwrap();
    assert!(
        ["Swing", "-harm", "enemy", "target.life", "nearest(`straw man`)"]
            .iter()
            .all(|it| text.contains(it)),
        "{text}"
    );
    assert_eq!(project.manifest().keys[1].name, "hp");
    let after = play(&*build(&project, MAIN, &[]).unwrap(), 0).unwrap();
    assert_eq!((after.outcome, after.ticks), (before.outcome, before.ticks));
}

#[test]
fn a_game_that_drops_an_action_leaves_a_warning_and_a_sandbox_that_runs() {
    let files =
        duel().replacing(STAND_INS, "actions: [", r#"actions: [(name: "Parry", secs: "gone"), "#);
    let project = files.project();
    let [warning] = project.diagnostics() else { panic!() };
    assert_eq!(warning.message, "the game has no action `Parry`, so this stands in for nothing");
    assert_eq!(files.play(0).outcome, "broken");
}
