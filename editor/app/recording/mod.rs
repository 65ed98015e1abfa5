//! A run as one file: its assets, its seed, its inputs and a hash of every tick.

mod format;
mod read;
mod sources;
mod write;

use std::fmt;
use std::sync::Arc;

use wiles_project::Project;
use wiles_runtime::Diagnostics;
use wiles_sim::history::{Change, Entry, History, Keeping, Trace, Version};
use wiles_sim::{Sim, TICKS_PER_SEC};

pub use sources::Sources;
pub use write::save;

pub const EXTENSION: &str = "replay";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub struct Recording {
    /// The release of Wiles that made it.
    release: String,
    seed: u64,
    first: Arc<Sources>,
    last: Arc<Sources>,
    entries: Vec<Entry>,
    hashes: Vec<u32>,
    state_hash: u64,
}

/// What running a recording again gave.
pub struct Replay {
    /// Its assets may no longer start. Otherwise it goes on past a divergence, as far as it can.
    pub history: Result<History, Diagnostics>,
    pub divergence: Option<Divergence>,
}

/// Where a replay first differs from its recording.
pub struct Divergence {
    pub tick: u64,
    pub cause: String,
    recorded_by: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, cause, recorded_by } = self;
        let secs = *tick as f64 / TICKS_PER_SEC as f64;
        write!(f, "diverges at tick {tick} ({secs:.1} s): {cause}.")?;
        if recorded_by != RELEASE {
            write!(f, " It was recorded by Wiles {recorded_by}, and this is {RELEASE}.")?;
        }
        Ok(())
    }
}

impl Recording {
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn ticks(&self) -> u64 {
        self.hashes.len() as u64 - 1
    }

    pub fn first(&self) -> &Sources {
        &self.first
    }

    pub fn last(&self) -> &Sources {
        &self.last
    }

    /// The assets as they were at its end, in memory.
    pub fn project(&self) -> Project {
        self.last.project()
    }

    /// `observe` is called after every tick.
    pub fn replay(&self, keeping: Keeping, mut observe: impl FnMut(&Sim, &Trace)) -> Replay {
        let mut divergence = None;
        let mut diverge = |tick: u64, cause: &str| {
            let (cause, recorded_by) = (cause.to_owned(), self.release.clone());
            divergence.get_or_insert(Divergence { tick, cause, recorded_by });
        };
        let mut started = Version::build(Arc::clone(&self.first) as _)
            .and_then(|version| History::start(version, self.seed, keeping));
        match &mut started {
            Ok(history) => self.play(history, &mut observe, &mut diverge),
            Err(_) => diverge(0, "its assets have errors"),
        }
        Replay { history: started, divergence }
    }

    fn play(
        &self,
        history: &mut History,
        observe: &mut impl FnMut(&Sim, &Trace),
        diverge: &mut impl FnMut(u64, &str),
    ) {
        const OTHER_STATE: &str = "the state is not the one recorded";
        let mut entries = self.entries.iter().peekable();
        for (tick, hash) in (0..).zip(&self.hashes) {
            if tick > 0 {
                history.step(&mut *observe);
            }
            if history.end() < tick {
                return diverge(tick, "the run is over, but the recording goes on");
            }
            if history.hashes().last() != Some(hash) {
                diverge(tick, OTHER_STATE);
            }
            while let Some(entry) = entries.next_if(|entry| entry.tick == tick) {
                let repeated = match &entry.change {
                    Change::Intervention(it) => history.intervene(it.clone()),
                    Change::Reload(source) => Version::build(Arc::clone(source))
                        .and_then(|version| history.reload(version))
                        .map(drop),
                };
                if let Some(error) = repeated.err().into_iter().flatten().find(|it| it.is_error()) {
                    diverge(tick, &format!("an input cannot be repeated, as {}", error.message));
                }
            }
        }
        if history.sim().state_hash() != self.state_hash {
            diverge(self.ticks(), OTHER_STATE);
        }
    }
}
