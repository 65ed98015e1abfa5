//! Three bees fill a hive, with no window. Edit `examples/assets/ai/bee.tree.ron` while it runs.

use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, TaskPoolPlugin, prelude::*};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin};
use wiles_bevy::prelude::*;

/// In metres from the hive.
#[derive(Component)]
struct Position(f32);

#[derive(Resource)]
struct Hive {
    nectar: u32,
    capacity: u32,
}

struct FlyTo {
    place: f32,
    speed: f32,
}

fn main() -> Result<AppExit> {
    let manifest = Manifest::from_ron(include_str!("assets/ai/host.ron"))?;
    let capacity = std::env::args().nth(1).and_then(|loads| loads.parse().ok()).unwrap_or(30);
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").to_owned();
    let exit = App::new()
        .add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)),
        ))
        .add_plugins(AssetPlugin {
            file_path,
            watch_for_changes_override: Some(true),
            ..Default::default()
        })
        .add_plugins(WilesPlugin::new("ai", manifest))
        .insert_resource(Hive { nectar: 0, capacity })
        .add_task("FlyTo", |act| FlyTo { place: act.arg("place"), speed: act.arg("speed") })
        .add_action("Unload", unload)
        .add_systems(Startup, hatch)
        .add_systems(
            Update,
            (feel_the_weather.before(WilesSystems), fly.after(WilesSystems), show_problems),
        )
        .add_observer(|it: On<ActionAborted>| {
            println!("{} gives up {}: {:?}", it.entity, it.name, it.reason)
        })
        .add_observer(|_: On<BrainsLoaded>| println!("The brains are loaded."))
        .run();
    Ok(exit)
}

fn hatch(mut commands: Commands) {
    commands.spawn_batch([0; 3].map(|_| (Brain::new("bee"), Position(0.0))));
}

fn feel_the_weather(time: Res<Time>, mut bees: Query<&mut Brain>) {
    let raining = time.elapsed_secs() % 7.0 > 5.5;
    bees.iter_mut().for_each(|mut brain| brain.set("raining", raining));
}

fn fly(time: Res<Time>, mut bees: Query<(&mut Task<FlyTo>, &mut Position)>) {
    for (mut task, mut position) in &mut bees {
        let (way, reach) = (task.place - position.0, task.speed.abs() * time.delta_secs());
        position.0 += way.clamp(-reach, reach);
        if way.abs() <= reach {
            task.finish(Status::Success);
        }
    }
}

fn unload(act: Act, mut hive: ResMut<Hive>, mut exit: MessageWriter<AppExit>) -> Status {
    hive.nectar += 1;
    println!("{} brings load {} of {}.", act.entity(), hive.nectar, hive.capacity);
    if hive.nectar >= hive.capacity {
        exit.write(AppExit::Success);
    }
    Status::Success
}

/// A game with Bevy's `LogPlugin` has them in its log.
fn show_problems(
    agents: Res<Agents>,
    mut shown: Local<Vec<String>>,
    mut exit: MessageWriter<AppExit>,
) {
    let problems: Vec<String> = agents.problems().iter().map(ToString::to_string).collect();
    problems.iter().filter(|it| !shown.contains(it)).for_each(|it| eprintln!("{it}"));
    if !agents.is_loaded() && !problems.is_empty() {
        exit.write(AppExit::error());
    }
    *shown = problems;
}
