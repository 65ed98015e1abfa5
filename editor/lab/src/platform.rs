//! The clock, the threads and a look at files. The rest of the crate reaches them only through here.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

/// The compiler recurses, as deep as its limits allow.
const STACK_BYTES: usize = 16 << 20;

pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

/// Work that goes on while the window is drawn. Dropping it discards the result.
pub struct Task<T>(Receiver<T>);

pub enum Poll<T> {
    Pending,
    Done(T),
    /// It panicked, or could not be started.
    Lost,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(name: &str, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let thread = std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES);
        drop(thread.spawn(move || drop(sender.send(work()))));
        Self(result)
    }

    pub fn poll(&self) -> Poll<T> {
        match self.0.try_recv() {
            Ok(result) => Poll::Done(result),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => Poll::Lost,
        }
    }
}

/// The first bytes of a plain file that can be read.
pub(crate) fn start_of_file(path: &Path) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(Some(path).filter(|it| it.is_file())?)
        .ok()?
        .take(128)
        .read_to_end(&mut start)
        .ok()?;
    Some(start)
}

/// Hands over a file a piece at a time, until `take` fails.
pub(crate) fn read_in_pieces<E>(
    path: &Path,
    mut take: impl FnMut(&[u8]) -> Result<(), E>,
) -> io::Result<Result<(), E>> {
    let (mut file, mut piece) = (File::open(path)?, vec![0; 1 << 20]);
    loop {
        let length = file.read(&mut piece)?;
        let taken = take(&piece[..length]);
        if length == 0 || taken.is_err() {
            return Ok(taken);
        }
    }
}

pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// The files with this extension in a folder and below it, in order.
pub fn files_under(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_under(&entry.path(), extension)?);
        } else if entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Whether writing there would replace something other than an empty file.
pub fn is_taken(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file())
}

pub fn cores() -> usize {
    rayon::current_num_threads()
}

/// Gives `work` threads of its own, so that nothing that the window asks of the common ones waits
/// behind it. `None` if there are none to be had.
pub fn with_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    Some(rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok()?.install(work))
}

/// On all cores, with the results in order. Each item is a task of its own, as runs differ much in length.
pub fn map_on_all_cores<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    items.into_par_iter().with_max_len(1).map(work).collect()
}
