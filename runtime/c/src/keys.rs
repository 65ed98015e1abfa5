//! What the game tells agents, and reads of them: keys and events.

use std::ffi::c_char;

use wiles_runtime::{AgentId, Entity, Holder, Value};

use crate::boundary::{given, given_text, hand_back, succeeds, Outcome};
use crate::value::lend_value;
use crate::world::{act, with};
use crate::{WilesAgent, WilesValue, WilesWorld};

/// Writes a key, named as in expressions: `alert`, `team.alert`, `world.alarm`.
#[no_mangle]
pub unsafe extern "C" fn wiles_set(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: *const WilesValue,
) -> bool {
    succeeds(|| set(world, agent, key, given(value, "value")?.read()?))
}

unsafe fn set(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: Value,
) -> Outcome<()> {
    let (agent, key) = (AgentId::from_bits(agent), given_text(key, "key")?);
    with(world, |it| Ok(it.brains.set_value(agent, key, value)?))
}

/// `wiles_set` for a bool.
#[no_mangle]
pub unsafe extern "C" fn wiles_set_bool(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: bool,
) -> bool {
    succeeds(|| set(world, agent, key, value.into()))
}

/// `wiles_set` for an int.
#[no_mangle]
pub unsafe extern "C" fn wiles_set_int(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: i32,
) -> bool {
    succeeds(|| set(world, agent, key, value.into()))
}

/// `wiles_set` for a float.
#[no_mangle]
pub unsafe extern "C" fn wiles_set_float(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: f32,
) -> bool {
    succeeds(|| set(world, agent, key, value.into()))
}

/// Reads a key.
#[no_mangle]
pub unsafe extern "C" fn wiles_get(
    world: *mut WilesWorld,
    agent: WilesAgent,
    key: *const c_char,
    value: *mut WilesValue,
) -> bool {
    succeeds(|| get(world, AgentId::from_bits(agent).into(), given_text(key, "key")?, value))
}

unsafe fn get(
    world: *mut WilesWorld,
    holder: Holder,
    key: &str,
    value: *mut WilesValue,
) -> Outcome<()> {
    let found = with(world, |it| Ok(it.brains.value(holder, key)))?;
    let found = found.ok_or_else(|| format!("there is no key named `{key}`"))?;
    hand_back(value, "value", lend_value(&found))
}

unsafe fn given_shared_key<'a>(key: *const c_char) -> Outcome<&'a str> {
    let key = given_text(key, "key")?;
    let is_shared = key.starts_with("team.") || key.starts_with("world.");
    is_shared
        .then_some(key)
        .ok_or_else(|| format!("`{key}` starts with neither `team.` nor `world.`").into())
}

/// Writes a key such as `team.alert` or `world.alarm`, with no agent. `team` counts only for the first kind.
#[no_mangle]
pub unsafe extern "C" fn wiles_set_shared(
    world: *mut WilesWorld,
    team: u32,
    key: *const c_char,
    value: *const WilesValue,
) -> bool {
    act(world, |it| {
        let (key, value) = (given_shared_key(key)?, given(value, "value")?.read()?);
        Ok(it.brains.set_value(Holder::Team(team), key, value)?)
    })
}

/// Reads what `wiles_set_shared` writes.
#[no_mangle]
pub unsafe extern "C" fn wiles_get_shared(
    world: *mut WilesWorld,
    team: u32,
    key: *const c_char,
    value: *mut WilesValue,
) -> bool {
    succeeds(|| get(world, Holder::Team(team), given_shared_key(key)?, value))
}

/// Puts an event in an agent's inbox. `sender`, which is an entity, and `payload` may be NULL.
#[no_mangle]
pub unsafe extern "C" fn wiles_send(
    world: *mut WilesWorld,
    to: WilesAgent,
    name: *const c_char,
    sender: *const WilesValue,
    payload: *const WilesValue,
) -> bool {
    act(world, |it| {
        let sender = sender.as_ref().map_or(Ok(Entity::None), WilesValue::entity)?;
        let payload = payload.as_ref().map(|payload| payload.read()).transpose()?;
        Ok(it.brains.send(AgentId::from_bits(to), given_text(name, "name")?, sender, payload)?)
    })
}
