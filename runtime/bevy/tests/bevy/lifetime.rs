//! Agents that end, sleep and are restored.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use wiles_bevy::prelude::*;

use crate::rig::{Rig, problems};

const HOST: &str =
    r#"keys: [(name: "coins", type: Int)], actions: [(name: "Work"), (name: "Explode")]"#;
const WORK: &str = r#"(id: "top", kind: Action(name: "Work"))"#;

struct Work;

fn rig(nodes: &str) -> Rig {
    let mut rig = Rig::new(HOST, nodes);
    rig.app.add_task("Work", |_| Work).add_action("Explode", |act: Act, mut commands: Commands| {
        commands.entity(act.entity()).despawn();
        Status::Success
    });
    rig
}

fn living(rig: &Rig) -> usize {
    rig.app.world().resource::<Agents>().brains().unwrap().agents().count()
}

#[test]
fn despawning_aborts_what_runs_at_once() {
    let mut rig = rig(WORK);
    let worker = rig.spawn();
    assert_eq!(rig.run(2), ["start Work"]);
    rig.app.world_mut().despawn(worker);
    assert_eq!((rig.run(0), living(&rig)), (vec!["Despawned Work".to_owned()], 0));
    assert!(rig.run(2).is_empty());
}

#[test]
fn removing_or_replacing_the_brain_aborts_and_takes_the_task_away() {
    let mut rig = rig(WORK);
    let worker = rig.spawn();
    rig.run(1);
    let copy = rig.brain(worker).clone();
    rig.app.world_mut().entity_mut(worker).insert(copy);
    assert_eq!(rig.run(1), ["Despawned Work", "start Work"]);
    *rig.brain(worker) = Brain::new("main");
    assert_eq!(rig.run(1), ["Despawned Work", "start Work"]);
    rig.app.world_mut().entity_mut(worker).remove::<Brain>();
    assert_eq!(rig.run(1), ["Despawned Work"]);
    assert!(rig.app.world().get::<Task<Work>>(worker).is_none());
}

#[test]
fn an_agent_may_despawn_itself_in_the_middle_of_its_tick() {
    let mut rig = rig(
        r#"(id: "top", kind: Parallel, children: ["work", "rest"]), (id: "work", kind: Action(name: "Work")),
        (id: "rest", kind: Sequence, children: ["go", "again"]),
        (id: "go", kind: Action(name: "Explode")), (id: "again", kind: Action(name: "Explode"))"#,
    );
    rig.spawn();
    assert_eq!(rig.run(2), ["start Work", "start Explode", "Success Explode", "Despawned Work"]);
    assert_eq!((living(&rig), problems(rig.app.world())), (0, String::new()));
}

#[test]
fn a_disabled_entity_is_not_ticked() {
    let mut rig = rig(r#"(id: "top", kind: Set(key: "coins", value: "coins + 1"))"#);
    let saver = rig.spawn();
    rig.run(2);
    rig.app.world_mut().entity_mut(saver).insert(Disabled);
    rig.run(5);
    assert_eq!(rig.value(saver, "coins"), Value::Int(2));
}

#[test]
fn a_saved_agent_goes_on_in_another_app() {
    let nodes = r#"(id: "top", kind: Sequence, children: ["earn", "work"]),
        (id: "earn", kind: Set(key: "coins", value: "coins + 1")), (id: "work", kind: Action(name: "Work"))"#;
    let mut before = rig(nodes);
    let [kept, twin, _] = [before.spawn(), before.spawn(), before.spawn()];
    before.run(2);
    let snapshot = before.app.world().resource::<Agents>().brains().unwrap().snapshot();

    let mut after = rig(nodes);
    let heir = after.spawn();
    after.run(1);
    let wanted = [kept, twin].map(|it| before.brain(it).agent().unwrap());
    let cast = |agent| wanted.contains(&agent).then_some(heir);
    wiles_bevy::restore(after.app.world_mut(), &snapshot, cast, |_| None).unwrap();
    assert_eq!(after.run(2), ["Despawned Work", "start Work"]);
    assert_eq!((after.value(heir, "coins"), living(&after)), (Value::Int(1), 1));
    assert!(after.app.world().get::<Task<Work>>(heir).is_some());
}
