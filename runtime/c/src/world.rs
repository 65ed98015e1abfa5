//! A world of agents: making it, its frame and reloading.

use std::ffi::c_char;
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use wiles_link::Link;
use wiles_runtime::{AgentId, Brains, Program, Status};

use crate::assets::given_manifest;
use crate::boundary::{given, given_sized, given_text, guarded, succeeds, Outcome};
use crate::host::Callbacks;
use crate::value::lend_text;
use crate::{WilesAgent, WilesAssets, WilesHost, WILES_FAILURE, WILES_RUNNING, WILES_SUCCESS};

/// Agents, their boards and events, the clock, and the game's callbacks.
pub struct WilesWorld(Mutex<World>);

pub(crate) struct World {
    pub brains: Brains,
    pub host: Callbacks,
    pub link: Link,
}

const BUSY: &str = "the world is busy with another call; a callback cannot use its own world";

/// The lock turns a call from a callback, or from a second thread, into an error.
pub(crate) unsafe fn with<T>(
    world: *mut WilesWorld,
    work: impl FnOnce(&mut World) -> Outcome<T>,
) -> Outcome<T> {
    match given(world, "world")?.0.try_lock() {
        Ok(mut world) => work(&mut world),
        Err(TryLockError::WouldBlock) => Err(BUSY.into()),
        Err(TryLockError::Poisoned(_)) => Err("an earlier fault has spoilt the world".into()),
    }
}

pub(crate) unsafe fn act(
    world: *mut WilesWorld,
    work: impl FnOnce(&mut World) -> Outcome<()>,
) -> bool {
    succeeds(|| with(world, work))
}

/// Compiles the assets against a manifest, given as the text of a `host.ron`, and makes a world with no
/// agents. Fails with every error in either, or if the host lacks a callback that the manifest needs.
#[no_mangle]
pub unsafe extern "C" fn wiles_world_new(
    manifest: *const c_char,
    assets: *const WilesAssets,
    host: *const WilesHost,
    seed: u64,
) -> *mut WilesWorld {
    guarded(|| {
        let manifest = given_manifest(manifest)?;
        let host = Callbacks::new(given_sized(host, "host")?, &manifest)?;
        let brains = Brains::new(Program::compile(&given(assets, "assets")?.0, &manifest)?, seed);
        let world = World { brains, host, link: Link::off() };
        Ok(Box::into_raw(Box::new(WilesWorld(Mutex::new(world)))))
    })
}

/// Frees a world without aborting its actions. Does nothing with NULL, and fails in a callback.
#[no_mangle]
pub unsafe extern "C" fn wiles_world_free(world: *mut WilesWorld) -> bool {
    succeeds(|| {
        match world.as_ref().map(|it| matches!(it.0.try_lock(), Err(TryLockError::WouldBlock))) {
            Some(true) => return Err(BUSY.into()),
            Some(false) => drop(Box::from_raw(world)),
            None => {}
        }
        Ok(())
    })
}

/// Adds an agent to team 0, from an agent file or a brain, named without its suffix.
#[no_mangle]
pub unsafe extern "C" fn wiles_spawn(world: *mut WilesWorld, name: *const c_char) -> WilesAgent {
    guarded(|| with(world, |it| Ok(it.brains.spawn(given_text(name, "name")?)?.to_bits())))
}

/// Aborts what the agent runs and removes it. Its id is harmless from then on.
#[no_mangle]
pub unsafe extern "C" fn wiles_despawn(world: *mut WilesWorld, agent: WilesAgent) -> bool {
    act(world, |it| {
        it.brains.despawn(AgentId::from_bits(agent), &mut it.host);
        Ok(())
    })
}

/// Whether the agent has been spawned and not despawned.
#[no_mangle]
pub unsafe extern "C" fn wiles_is_alive(world: *mut WilesWorld, agent: WilesAgent) -> bool {
    guarded(|| with(world, |it| Ok(it.brains.is_alive(AgentId::from_bits(agent)))))
}

/// Moves the agent to a team, which is founded if it is new.
#[no_mangle]
pub unsafe extern "C" fn wiles_set_team(
    world: *mut WilesWorld,
    agent: WilesAgent,
    team: u32,
) -> bool {
    act(world, |it| {
        it.brains.set_team(AgentId::from_bits(agent), team);
        Ok(())
    })
}

/// Runs one agent's brain. `status`, if not NULL, gets `WILES_RUNNING`, `WILES_SUCCESS` or `WILES_FAILURE`.
#[no_mangle]
pub unsafe extern "C" fn wiles_tick(
    world: *mut WilesWorld,
    agent: WilesAgent,
    status: *mut u32,
) -> bool {
    act(world, |it| {
        let result = match it.brains.tick(AgentId::from_bits(agent), &mut it.host) {
            Status::Running => WILES_RUNNING,
            Status::Success => WILES_SUCCESS,
            Status::Failure => WILES_FAILURE,
        };
        if !status.is_null() {
            status.write(result);
        }
        Ok(())
    })
}

/// Runs every agent's brain, in order of id.
#[no_mangle]
pub unsafe extern "C" fn wiles_tick_all(world: *mut WilesWorld) -> bool {
    act(world, |it| {
        it.brains.tick_all(&mut it.host);
        Ok(())
    })
}

/// Ends the frame: shared writes and events land, and the clock advances.
#[no_mangle]
pub unsafe extern "C" fn wiles_commit(world: *mut WilesWorld, dt_secs: f64) -> bool {
    act(world, |it| {
        let dt = Duration::try_from_secs_f64(dt_secs);
        let dt = dt.map_err(|_| format!("a frame cannot last {dt_secs} seconds"))?;
        it.brains.commit(&mut it.host, dt);
        Ok(())
    })
}

/// Moves the agents to changed assets, keeping their places. If it fails, they run the old ones.
#[no_mangle]
pub unsafe extern "C" fn wiles_reload(world: *mut WilesWorld, assets: *const WilesAssets) -> bool {
    act(world, |it| {
        let program =
            Program::compile(&given(assets, "assets")?.0, it.brains.program().manifest())?;
        it.brains.reload(program, &mut it.host)?;
        Ok(())
    })
}

/// A line for each warning about the assets, and for each thing that has gone wrong while they ran.
#[no_mangle]
pub unsafe extern "C" fn wiles_warnings(world: *mut WilesWorld) -> *const c_char {
    let lines = |it: &mut World| {
        let all = [it.brains.program().warnings(), &it.brains.warnings()].concat();
        Ok(lend_text(&all.iter().map(|warning| format!("{warning}\n")).collect::<String>()))
    };
    guarded(|| with(world, lines))
}
