//! A game that records itself, with no editor and no socket.

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use tempfile::TempDir;
use wiles_bevy::Recording;
use wiles_bevy::prelude::*;
use wiles_link::tooling::{Capture, Note, Player};

use crate::rig::{app, is_loaded, tick, tree, wait_until};

#[test]
fn a_game_is_recorded_with_its_names_and_marks_and_replays_to_the_same_state() {
    let folder = TempDir::new().unwrap();
    let (file, brain) = (folder.path().join("bank.replay"), folder.path().join("ai/main.tree.ron"));
    std::fs::create_dir(folder.path().join("ai")).unwrap();
    let earns = r#"(id: "top", kind: Set(key: "coins", value: "coins + random(1, 9)"))"#;
    std::fs::write(brain, tree(earns)).unwrap();
    let manifest = Manifest::new().key(KeyDecl::new("coins", Type::Float));
    let mut app = app(folder.path(), WilesPlugin::new("ai", manifest).record(&file));
    wait_until(&mut app, is_loaded);
    let ada = app.world_mut().spawn((Brain::new("main"), Name::new("Ada"))).id();
    (0..20).for_each(|_| tick(&mut app));
    app.world_mut().run_system_once(|recording: Recording| recording.mark("Rich")).unwrap();
    (0..70).for_each(|_| tick(&mut app));
    let coins = app.world().resource::<Agents>().value(ada, "coins");
    drop(app);

    let mut capture = Capture::default();
    capture.feed(&std::fs::read(&file).unwrap()).unwrap();
    let mut notes = capture.segments().flat_map(|(_, segment)| segment.notes());
    assert!(notes.any(|(_, note)| matches!(note, Note::Mark(text) if text == "Rich")));
    assert!(capture.is_complete());
    let mut player = Player::start(&capture, capture.segment_at(u64::MAX)).unwrap();
    while let Some(replayed) = player.step(&capture).unwrap() {
        assert!(replayed.misses.is_empty());
    }
    let agent = player.brains().agents().next().unwrap();
    assert_eq!(player.frames.name_of(player.brains(), agent), "Ada");
    assert_eq!(player.brains().value(agent, "coins"), coins);
}
