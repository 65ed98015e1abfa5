//! The editor's live link, and recording.

use std::path::PathBuf;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use wiles_link::{Link, LinkOptions, Notice, Recorder};
use wiles_runtime::{Brains, Manifest};

use crate::host::WorldHost;
use crate::{Agents, Brain, BrainsLoaded};

#[derive(Resource)]
pub(crate) struct LiveLink(Link);

pub(crate) enum Recorded {
    ToFile(PathBuf),
    Last(Duration),
}

impl LiveLink {
    /// A link or a recording that cannot be opened is no reason for the game not to start.
    pub fn open(
        manifest: &Manifest,
        options: Option<LinkOptions>,
        recorded: Option<&Recorded>,
    ) -> Self {
        let opened = options.map(|options| Link::open(manifest, options)).transpose();
        let opened = opened.inspect_err(|problems| log::error!("the live link is off: {problems}"));
        let mut link = opened.ok().flatten().unwrap_or_default();
        let recorder = recorded.map(|recorded| match recorded {
            Recorded::ToFile(path) => Recorder::to_file(path),
            Recorded::Last(game_time) => Recorder::keeping_last(*game_time),
        });
        link.record(
            recorder.and_then(|it| it.inspect_err(|problems| log::error!("{problems}")).ok()),
        );
        Self(link)
    }
}

/// A system's way to the game's [recording](crate::WilesPlugin::record). With none, it does nothing.
#[derive(SystemParam)]
pub struct Recording<'w> {
    live: Option<Res<'w, LiveLink>>,
}

impl Recording<'_> {
    /// Marks this moment on the timeline, as when a tester presses a key.
    pub fn mark(&self, note: &str) {
        self.live.iter().for_each(|live| live.0.mark(note));
    }

    /// Writes what [`record_last`](crate::WilesPlugin::record_last) has kept to a file. A failure is logged.
    pub fn save(&self, path: impl Into<PathBuf>) {
        if let Some(recorder) = self.live.as_ref().and_then(|live| live.0.recorder()) {
            recorder.save(path);
        }
    }
}

/// Returns false while the editor has the game paused.
pub(crate) fn update(brains: &mut Brains, host: &mut WorldHost<'_>) -> bool {
    let Some(mut live) = host.world.get_resource_mut::<LiveLink>() else {
        return !host.world.resource::<Agents>().is_paused;
    };
    let mut link = std::mem::take(&mut live.0);
    let runs = link.update(brains, host);
    host.world.resource_mut::<LiveLink>().0 = link;
    host.world.resource_mut::<Agents>().is_paused = !runs;
    runs
}

/// After the tick, so that observers can reach the brains.
pub(crate) fn pass_on_notices(world: &mut World) {
    let Some(mut live) = world.get_resource_mut::<LiveLink>() else { return };
    for notice in live.0.take_notices().collect::<Vec<_>>() {
        let is_bad = matches!(notice, Notice::Rejected(_) | Notice::NotRecorded(_));
        log::log!(if is_bad { log::Level::Error } else { log::Level::Info }, "{notice}");
        if let Notice::Reloaded(report) = notice {
            world.trigger(BrainsLoaded { reload: Some(report) });
        }
    }
}

pub(crate) fn draw(world: &mut World) {
    world.try_resource_scope(|world, mut live: Mut<LiveLink>| {
        live.0.draw(|scene| crate::scene::draw(world, scene));
    });
}

type NewlyNamed = Or<(Changed<Name>, Changed<Brain>)>;

/// The editor lists an agent by its entity's `Name`.
pub(crate) fn share_names(mut live: ResMut<LiveLink>, named: Query<(&Brain, &Name), NewlyNamed>) {
    for (brain, name) in &named {
        if let Some(agent) = brain.agent() {
            live.0.set_name(agent, name);
        }
    }
}
