//! Hearing of changes that other programs make.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use notify::{Config, Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::setup::is_hidden;
use crate::{Project, Refusal};

/// Editors save in several steps, so the folder is read once it has been still for this long.
const QUIET: Duration = Duration::from_millis(40);
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub(crate) struct Watch {
    wake: Arc<dyn Fn() + Send + Sync>,
    is_due: Arc<AtomicBool>,
    /// Dropping it ends the thread.
    watcher: Option<RecommendedWatcher>,
}

impl Project {
    /// Calls `wake`, from another thread, whenever [`Self::poll`] has something to take in.
    pub fn watch(&mut self, wake: impl Fn() + Send + Sync + 'static) -> Result<(), Refusal> {
        self.watch = Some(Watch { wake: Arc::new(wake), is_due: Arc::default(), watcher: None });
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
        let is_due = self.watch.as_ref().is_some_and(|w| w.is_due.swap(false, Ordering::AcqRel));
        if is_due { self.refresh() } else { Vec::new() }
    }
}

impl Watch {
    fn start(&mut self, root: &Path) -> notify::Result<()> {
        let (sender, events) = mpsc::channel();
        let watched = root.to_owned();
        let on_event = move |event: notify::Result<Event>| {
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

        // notify's own debouncers wake many times a second; this sleeps until there is news.
        let (wake, is_due) = (self.wake.clone(), self.is_due.clone());
        std::thread::Builder::new().name("project watcher".into()).spawn(move || {
            while events.recv().is_ok() {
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
