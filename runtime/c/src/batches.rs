//! Ticking on the game's own threads.

use std::ffi::c_void;
use std::sync::Mutex;

use wiles_runtime::Batch;

use crate::boundary::{given, succeeds};
use crate::host::Callbacks;
use crate::world::act;
use crate::WilesWorld;

/// A world's agents, in batches that can be ticked side by side. It lasts until the callback returns.
pub struct WilesBatches<'a> {
    /// `None` once it has been ticked.
    waiting: Vec<Mutex<Option<Batch<'a>>>>,
    host: &'a Callbacks,
}

/// Calls `wiles_batch_tick` once for each index below `count`, on any threads, and waits for them all.
pub type WilesDispatch =
    Option<unsafe extern "C" fn(user: *mut c_void, batches: *const WilesBatches, count: usize)>;

/// Runs every agent's brain on the game's own threads, with the same result as `wiles_tick_all`. It
/// splits the agents into batches of up to `batch_size`, and calls `dispatch` once, with `user`.
#[no_mangle]
pub unsafe extern "C" fn wiles_tick_in_batches(
    world: *mut WilesWorld,
    batch_size: usize,
    dispatch: WilesDispatch,
    user: *mut c_void,
) -> bool {
    act(world, |it| {
        let dispatch = dispatch.ok_or("`dispatch` is NULL")?;
        let waiting = it.brains.batches(batch_size).map(|batch| Mutex::new(Some(batch))).collect();
        let batches = WilesBatches { waiting, host: &it.host };
        dispatch(user, &batches, batches.waiting.len());
        // A panic on another thread must spoil the world as one on this thread would.
        assert!(!batches.waiting.iter().any(Mutex::is_poisoned), "a batch failed part-way");
        let is_left = |batch: &Mutex<Option<Batch>>| batch.lock().is_ok_and(|it| it.is_some());
        match batches.waiting.iter().position(is_left) {
            Some(index) => Err(format!("`dispatch` did not tick batch {index}").into()),
            None => Ok(()),
        }
    })
}

/// Ticks one batch on this thread. Its callbacks get this `user` in place of the host's, so each thread
/// can have its own.
#[no_mangle]
pub unsafe extern "C" fn wiles_batch_tick(
    batches: *const WilesBatches,
    index: usize,
    user: *mut c_void,
) -> bool {
    succeeds(|| {
        let WilesBatches { waiting, host } = given(batches, "batches")?;
        let slot = waiting.get(index).ok_or_else(|| format!("there is no batch {index}"))?;
        let taken = || format!("batch {index} has been ticked already");
        let mut held = slot.try_lock().map_err(|_| taken())?;
        held.take().ok_or_else(taken)?.tick(&mut host.with_user(user));
        Ok(())
    })
}
