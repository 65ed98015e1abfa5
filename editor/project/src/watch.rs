//! Hearing of changes that other programs make.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::setup::is_hidden;
use crate::{Project, Refusal};

/// Editors save in several steps, so the folder is read once it has been still for this long.
const QUIET: Duration = Duration::from_millis(40);
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// No event tells that the folder has come back, or that one above it has moved.
const ROLL_CALL: Duration = Duration::from_millis(500);

pub(crate) struct Watch {
    wake: Arc<dyn Fn() + Send + Sync>,
    is_due: Arc<AtomicBool>,
    /// The folder that is watched may no longer be the one at the project's path.
    is_astray: Arc<AtomicBool>,
    /// Dropping it ends the thread.
    watcher: Option<RecommendedWatcher>,
}

impl Project {
    /// Calls `wake`, from another thread, whenever [`Self::poll`] has something to take in.
    pub fn watch(&mut self, wake: impl Fn() + Send + Sync + 'static) -> Result<(), Refusal> {
        let (is_due, is_astray) = Default::default();
        self.watch = Some(Watch { wake: Arc::new(wake), is_due, is_astray, watcher: None });
        self.restart_watching()
    }

    pub(crate) fn restart_watching(&mut self) -> Result<(), Refusal> {
        let (Some(watch), Some(root)) = (&mut self.watch, &self.root) else { return Ok(()) };
        watch.start(root).map_err(|error| {
            let message = format!("changes made by other programs will not be seen: {error}");
            Refusal::new("", message, "Open the project again to take them in.")
        })
    }

    /// Takes in outside changes, and returns their paths. It costs nothing when there are none.
    pub fn poll(&mut self) -> Vec<String> {
        let is_due = |watch: &&mut Watch| watch.is_due.swap(false, Ordering::AcqRel);
        let (Some(watch), Some(root)) = (self.watch.as_mut().filter(is_due), &self.root) else {
            return Vec::new();
        };
        // While the folder is away this fails, and the old thread goes on waiting for it.
        if watch.is_astray.swap(false, Ordering::AcqRel) && watch.start(root).is_err() {
            watch.is_astray.store(true, Ordering::Release);
        }
        self.refresh()
    }
}

impl Watch {
    fn start(&mut self, root: &Path) -> notify::Result<()> {
        let (sender, events) = mpsc::channel();
        let (watched, is_astray) = (root.to_owned(), self.is_astray.clone());
        let on_event = move |event: notify::Result<Event>| {
            let moves = |event: &Event| {
                matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)))
            };
            if event.as_ref().is_ok_and(|event| moves(event) && event.paths.contains(&watched)) {
                is_astray.store(true, Ordering::Release);
            }
            // After an error, events may have been missed.
            if event.map_or(true, |event| matters(&event, &watched)) {
                let _ = sender.send(());
            }
        };
        let mut watcher =
            RecommendedWatcher::new(on_event, Config::default().with_follow_symlinks(false))?;
        watcher.watch(root, RecursiveMode::Recursive)?;
        self.watcher = Some(watcher);
        // Something may have changed between opening and now.
        self.is_due.store(true, Ordering::Release);

        // notify's own debouncers wake many times a second; this wakes the editor only with news.
        let (wake, is_due) = (self.wake.clone(), self.is_due.clone());
        let (root, is_astray) = (root.to_owned(), self.is_astray.clone());
        std::thread::Builder::new().name("project watcher".into()).spawn(move || {
            let mut was_there = true;
            loop {
                let heard = events.recv_timeout(ROLL_CALL);
                if heard == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
                let is_there = root.is_dir();
                if std::mem::replace(&mut was_there, is_there) != is_there {
                    is_astray.store(true, Ordering::Release);
                } else if heard.is_err() && !(is_there && is_astray.load(Ordering::Acquire)) {
                    continue;
                }
                let first = Instant::now();
                while first.elapsed() < LONGEST_WAIT && events.recv_timeout(QUIET).is_ok() {}
                is_due.store(true, Ordering::Release);
                wake();
            }
        })?;
        Ok(())
    }
}

fn matters(event: &Event, root: &Path) -> bool {
    let could_hold_assets = |place: &Path| {
        let names = place.strip_prefix(root).unwrap_or(place).iter();
        let is_ron = place.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
        // What has gone may have been a folder.
        !names.into_iter().any(|name| is_hidden(&name.to_string_lossy()))
            && (is_ron || !place.is_file())
    };
    event.need_rescan()
        || !event.kind.is_access() && event.paths.iter().any(|p| could_hold_assets(p))
}
