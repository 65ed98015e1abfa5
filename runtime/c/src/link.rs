//! File watching and the editor's connection.

use std::ffi::c_char;

use wiles_link::{Link, LinkOptions};

use crate::boundary::{
    given, given_sized, given_text, guarded, hand_back, optional_text, succeeds,
};
use crate::value::lend_text;
use crate::world::with;
use crate::{WilesValue, WilesWorld};

/// What a link is to do. Leave at zero what you do not need.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilesLinkOptions {
    /// `sizeof(WilesLinkOptions)`, by which later releases can add fields.
    pub size: usize,
    /// Lets an editor on this machine attach.
    pub listen: bool,
    /// A loopback port, in place of any free one.
    pub port: u16,
    /// What the editor lists the game as.
    pub name: *const c_char,
    /// A project's folder, whose changed assets are reloaded.
    pub watch: *const c_char,
    /// 8 to 128 bytes, in place of a new random token.
    pub token: *const c_char,
}

/// Starts the world's link, in place of any earlier one. It is off until this is called.
#[no_mangle]
pub unsafe extern "C" fn wiles_link_open(
    world: *mut WilesWorld,
    options: *const WilesLinkOptions,
) -> bool {
    succeeds(|| {
        let asked = given_sized(options, "options")?;
        let name = optional_text(asked.name, "name")?.unwrap_or("Game");
        let mut options = LinkOptions::new(name).port(asked.port);
        if let Some(folder) = optional_text(asked.watch, "watch")? {
            options = options.watch(folder);
        }
        if let Some(token) = optional_text(asked.token, "token")? {
            options = options.token(token);
        }
        if asked.listen {
            options = options.listen();
        }
        with(world, |it| {
            // The earlier one may hold the port.
            it.link = Link::off();
            it.link = Link::open(it.brains.program().manifest(), options)?;
            Ok(())
        })
    })
}

/// Call once a frame, before the agents tick, and also while paused. It never waits.
/// `runs` gets false while the editor has the game paused: neither tick nor commit then.
#[no_mangle]
pub unsafe extern "C" fn wiles_link_update(world: *mut WilesWorld, runs: *mut bool) -> bool {
    succeeds(|| {
        hand_back(runs, "runs", true)?;
        with(world, |it| hand_back(runs, "runs", it.link.update(&mut it.brains, &mut it.host)))
    })
}

/// Gives an agent or an object a name for the editor to show. Open the link first.
#[no_mangle]
pub unsafe extern "C" fn wiles_link_set_name(
    world: *mut WilesWorld,
    entity: *const WilesValue,
    name: *const c_char,
) -> bool {
    succeeds(|| {
        with(world, |it| {
            it.link.set_name(given(entity, "entity")?.entity()?, given_text(name, "name")?);
            Ok(())
        })
    })
}

/// Lines for the game's log about reloads and editors since this was last called. Empty if none.
#[no_mangle]
pub unsafe extern "C" fn wiles_link_take_notices(world: *mut WilesWorld) -> *const c_char {
    guarded(|| {
        with(world, |it| {
            Ok(lend_text(
                &it.link.take_notices().map(|notice| format!("{notice}\n")).collect::<String>(),
            ))
        })
    })
}
