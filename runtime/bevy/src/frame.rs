//! Starting, ticking, reloading and ending agents.

use std::collections::HashMap;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use wiles_runtime::{
    Action, AgentId, Brains, Diagnostic, Diagnostics, Entity as Reference, Host, Program, Snapshot,
    Status,
};

use crate::bindings::Bindings;
use crate::{Agents, Brain, BrainsLoaded, WorldHost};

/// Lends the runtime's agents together with a host, for what needs both.
///
/// `None` if the project has not loaded, or if they are lent already, as they are during a tick.
pub fn with_brains<R>(
    world: &mut World,
    work: impl FnOnce(&mut Brains, &mut WorldHost<'_>) -> R,
) -> Option<R> {
    let mut brains = world.get_resource_mut::<Agents>()?.brains.take()?;
    let mut host = WorldHost::new(world);
    let result = work(&mut brains, &mut host);
    host.despawn_dismissed(&mut brains);
    world.resource_mut::<Agents>().brains = Some(brains);
    Some(result)
}

/// During a tick this does nothing, and the tick sees to them.
pub(crate) fn despawn_dismissed(world: &mut World) {
    with_brains(world, |_, _| ());
}

pub(crate) fn install(In(compiled): In<Option<Result<Program, Diagnostics>>>, world: &mut World) {
    let Some(compiled) = compiled else { return };
    world.resource_mut::<Agents>().problems.clear();
    let installed = compiled.and_then(|program| {
        let mismatches = world.resource::<Bindings>().mismatches(program.manifest());
        if mismatches.iter().any(Diagnostic::is_error) {
            return Err(mismatches.into());
        }
        let warnings = [&mismatches, program.warnings()].concat();
        let reloaded =
            with_brains(world, |brains, host| brains.reload(program.clone(), host)).transpose()?;
        let mut agents = world.resource_mut::<Agents>();
        let seed = agents.seed;
        agents.brains.get_or_insert_with(|| Brains::new(program, seed));
        agents.is_loaded = true;
        agents.report(warnings);
        Ok(reloaded)
    });
    match installed {
        Ok(reload) => world.trigger(BrainsLoaded { reload }),
        Err(problems) => world.resource_mut::<Agents>().report(problems),
    }
}

pub(crate) fn tick(
    world: &mut World,
    members: &mut QueryState<(Entity, &mut Brain)>,
    mut order: Local<Vec<AgentId>>,
) {
    let dt = world.get_resource::<Time>().map(Time::delta).unwrap_or_default();
    with_brains(world, |brains, host| {
        host.world.resource_scope(|world, mut agents: Mut<Agents>| {
            // All start before any mail is read, so that a sender who is as new is known as an agent.
            for (entity, mut brain) in members.iter_mut(world).filter(|(_, it)| it.agent.is_none())
            {
                // No observer hears of a brain that was overwritten in place.
                agents.dismiss(entity);
                match brains.spawn(brain.name()) {
                    Ok(agent) => {
                        brain.agent = Some(agent);
                        agents.admit(entity, agent);
                    }
                    Err(problems) => agents.report(problems),
                }
            }
            for (_, mut brain) in members.iter_mut(world) {
                deliver(brain.bypass_change_detection(), brains, &mut agents);
            }
        });
        host.despawn_dismissed(brains);
        #[cfg(feature = "link")]
        if !crate::link::update(brains, host) {
            return;
        }
        order.clear();
        order.extend(brains.agents());
        for &agent in &order {
            if host
                .entity_of(agent)
                .is_some_and(|entity| host.world.get::<Disabled>(entity).is_none())
            {
                brains.tick(agent, host);
                host.despawn_dismissed(brains);
            }
        }
        brains.commit(host, dt);
        host.world.resource_mut::<Agents>().report(brains.warnings());
    });
}

fn deliver(brain: &mut Brain, brains: &mut Brains, agents: &mut Agents) {
    let Some(agent) = brain.agent else { return };
    brains.set_team(agent, brain.team);
    for (key, value) in brain.writes.drain(..) {
        agents.report(brains.set_value(agent, &key, value).err().into_iter().flatten());
    }
    for letter in brain.mail.drain(..) {
        let sender = letter.sender.map(|entity| agents.reference(entity)).unwrap_or_default();
        agents.report(
            brains.send(agent, &letter.event, sender, letter.payload).err().into_iter().flatten(),
        );
    }
}

/// Replaces every agent with those of a saved game, from [`Brains::snapshot`].
///
/// `cast` gives each saved [`Brain::agent`] its entity, which gets a [`Brain`]; agents that it leaves out
/// are dropped. `objects` maps the entities that brains referred to as objects to those of today.
/// Actions that were running start over.
///
/// # Errors
/// If the project has not loaded, or the snapshot does not fit it. Nothing has changed then.
pub fn restore(
    world: &mut World,
    snapshot: &Snapshot,
    cast: &HashMap<AgentId, Entity>,
    objects: impl Fn(Entity) -> Option<Entity>,
) -> Result<(), Diagnostics> {
    let program =
        world.get_resource::<Agents>().and_then(Agents::brains).map(|it| it.program().clone());
    let program = program.ok_or_else(|| {
        Diagnostic::error(
            "",
            "the brains are not loaded, or are ticking",
            "Restore after `BrainsLoaded`.",
        )
    })?;
    let remap = |bits| {
        Entity::try_from_bits(bits)
            .and_then(&objects)
            .map_or(Reference::None, |it| Reference::Object(it.to_bits()))
    };
    let (mut restored, _) = Brains::restore_remapping(program, snapshot, &mut Nobody, remap)?;
    let old: Vec<Entity> = world.resource::<Agents>().entities.values().copied().collect();
    for entity in old.into_iter().chain(cast.values().copied()) {
        world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<Brain>()).ok();
    }
    for agent in restored.agents().collect::<Vec<_>>() {
        let Some(mut entity) =
            cast.get(&agent).and_then(|&entity| world.get_entity_mut(entity).ok())
        else {
            restored.despawn(agent, &mut Nobody);
            continue;
        };
        let name =
            restored.spawned_from(agent).map(|(_, name)| name.to_owned()).unwrap_or_default();
        let mut brain = Brain::new(name).on_team(restored.team(agent).unwrap_or_default());
        brain.agent = Some(agent);
        let entity = entity.insert(brain).id();
        world.resource_mut::<Agents>().admit(entity, agent);
    }
    world.resource_mut::<Agents>().brains = Some(restored);
    Ok(())
}

/// For what a saved game ends before any entity has begun it.
struct Nobody;

impl Host for Nobody {
    fn step(&mut self, _: &mut Action<'_>) -> Status {
        Status::Failure
    }
}
