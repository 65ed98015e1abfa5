//! The tree that every way of embedding runs, with an action of each style.

use std::path::Path;

use bevy_ecs::prelude::*;
use wiles_bevy::prelude::*;

use crate::rig::{Journal, app, is_loaded, tick, wait_until};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/embedding");

#[derive(Resource)]
struct Tick(i32);

struct Grab;
struct Hide;

fn walk(mut act: Act, tick: Res<Tick>, mut journal: ResMut<Journal>) -> Status {
    let steps: i32 = act.arg("steps");
    if act.is_first() {
        journal.0.push(format!("{} start Walk {steps}", tick.0));
    }
    act.memory()[0] += 1;
    if act.memory()[0] as i32 == steps { Status::Success } else { Status::Running }
}

fn grab(added: On<Add, Task<Grab>>, mut tasks: Query<&mut Task<Grab>>, tick: Res<Tick>) {
    let mut task = tasks.get_mut(added.entity).unwrap();
    task.set_arg("weight", 2 + tick.0 % 3);
    task.finish(true);
}

fn trace(path: &'static str) -> String {
    let project = Path::new(PROJECT).canonicalize().unwrap();
    let manifest = Manifest::from_ron(std::fs::read(project.join("host.ron")).unwrap()).unwrap();
    let mut app = app(&project, WilesPlugin::new(path, manifest).seed(7));
    app.add_action("Walk", walk)
        .add_task("Grab", |_| Grab)
        .add_task("Hide", |_| Hide)
        .add_condition("DoorOpen", |_: Ask, tick: Res<Tick>| tick.0 % 4 == 0)
        .add_observer(grab)
        .add_observer(|it: On<ActionStarted>, tick: Res<Tick>, mut log: ResMut<Journal>| {
            log.0.extend((&*it.name != "Walk").then(|| format!("{} start {}", tick.0, it.name)));
        })
        .add_observer(|it: On<ActionFinished>, tick: Res<Tick>, mut log: ResMut<Journal>| {
            log.0.push(format!("{} finish {}", tick.0, it.name));
        })
        .add_observer(|it: On<ActionAborted>, tick: Res<Tick>, mut log: ResMut<Journal>| {
            log.0.push(format!("{} abort {}", tick.0, it.name));
        });
    wait_until(&mut app, is_loaded);
    let courier = app.world_mut().spawn(Brain::new("courier")).id();
    for now in 0..=25 {
        app.insert_resource(Tick(now));
        app.world_mut()
            .get_mut::<Brain>(courier)
            .unwrap()
            .set("danger", f32::from((15..=17).contains(&now)));
        tick(&mut app);
    }
    assert_eq!(app.world().resource::<Agents>().problems(), []);
    app.world().resource::<Journal>().0.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_folder_and_a_pack_give_the_trace_that_plain_rust_gives() {
    let expected = std::fs::read_to_string(Path::new(PROJECT).join("expected.txt")).unwrap();
    assert_eq!(trace(""), expected);
    assert_eq!(trace("courier-v1.wiles"), expected);
}
