//! Every touch of a project's folder. No name or link leads outside it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use wiles_runtime::tooling::{MOST_FILE_BYTES, decode, suggest, too_large};
use wiles_runtime::{Diagnostic, Diagnostics};

use crate::setup::is_hidden;
use crate::{PROJECT_FILE, Project, Refusal, Setup};

fn failure(path: &str, doing: &str, error: &io::Error) -> Refusal {
    let remedy = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "Free some space and try again.",
        ErrorKind::NotFound => "Check the path, and that its drive is connected.",
        _ => "Check the path and its permissions.",
    };
    Refusal::new(path, format!("it cannot be {doing}: {error}"), remedy)
}

fn leads_outside(path: &str) -> Refusal {
    let remedy = "Replace the link with a copy of what it points to.";
    Refusal::new(path, "a link leads outside the project, and is not followed", remedy)
}

pub fn vanished(root: &Path) -> Refusal {
    let message = format!("the project's folder, {}, has gone", root.display());
    let remedy = "The editor still has every file. Bring the folder back, or use Save project as.";
    Refusal::new("", message, remedy)
}

pub fn canonical(folder: &Path) -> Result<PathBuf, Refusal> {
    folder.canonicalize().map_err(|error| failure(&folder.to_string_lossy(), "opened", &error))
}

/// The folder of the project that `given` is, or whose `project.ron` it is.
pub fn project_root(given: &Path) -> Result<PathBuf, Refusal> {
    let mut root = canonical(given)?;
    if root.is_file() && root.ends_with(PROJECT_FILE) {
        root.pop();
    }
    if Project::is_at(&root) {
        return Ok(root);
    }
    let inner = root.join("assets");
    let remedy = match root.ancestors().chain([&*inner]).find(|near| Project::is_at(near)) {
        Some(near) => format!("Did you mean {}?", near.display()),
        None => "Make one with `wiles new`.".to_owned(),
    };
    let message = format!("it is not a project, which is a folder with a {PROJECT_FILE}");
    Err(Refusal::new(&given.to_string_lossy(), message, remedy))
}

#[derive(Default)]
pub struct Listing {
    pub paths: BTreeSet<Arc<str>>,
    pub skipped: Vec<Diagnostic>,
}

/// The files of known formats, leaving out build output and projects within this one.
pub fn list(root: &Path, setup: &Setup) -> Listing {
    let mut listing = Listing::default();
    if !root.is_dir() {
        listing.skipped.push(vanished(root).into());
        return listing;
    }
    let mut pending = vec![(root.to_owned(), String::new())];
    while let Some((folder, prefix)) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) => {
                listing
                    .skipped
                    .push(failure(prefix.trim_end_matches('/'), "listed", &error).into());
                continue;
            }
        };
        for entry in entries.flatten() {
            let (place, name) = (entry.path(), entry.file_name());
            let path = format!("{prefix}{}", name.to_string_lossy());
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if is_hidden(&name.to_string_lossy()) {
                continue;
            }
            if !place.is_dir() {
                listing.add_file(path, name.to_str().is_some(), setup);
            } else if is_link {
                if !place.canonicalize().is_ok_and(|target| target.starts_with(root)) {
                    let problem = leads_outside(&path);
                    listing.skipped.push(Diagnostic::warning(
                        &path,
                        &problem.message,
                        &problem.remedy,
                    ));
                }
            } else if !Project::is_at(&place) && !place.join("CACHEDIR.TAG").exists() {
                pending.push((place, path + "/"));
            }
        }
    }
    listing.skipped.sort_by(|a, b| a.file.cmp(&b.file));
    listing
}

impl Listing {
    fn add_file(&mut self, path: String, is_unicode: bool, setup: &Setup) {
        match setup.format_of(&path) {
            Some(_) if is_unicode => drop(self.paths.insert(path.into())),
            Some(_) => {
                let message = "the file is passed over, as its name is not valid Unicode";
                self.skipped.push(Diagnostic::warning(&path, message, "Rename it."));
            }
            None => self.skipped.extend(misnamed(&path, setup)),
        }
    }
}

/// A warning for a RON file that sits among assets but would never be read.
fn misnamed(path: &str, setup: &Setup) -> Option<Diagnostic> {
    // Notepad adds this, and Windows hides it.
    if path.strip_suffix(".txt").is_some_and(|meant| setup.format_of(meant).is_some()) {
        let message = "the file is passed over, as its name ends in `.txt`";
        return Some(Diagnostic::warning(path, message, "Take that off the name."));
    }
    let (folder, _) = path.split_once('/').filter(|_| path.ends_with(".ron"))?;
    let at_home = setup.formats.iter().filter(|format| format.folder == folder);
    let suffixes: Vec<&str> = at_home.map(|format| format.suffix).collect();
    let otherwise = format!("End its name with {}.", suffixes.join(" or "));
    let remedy = suggest(crate::document::split_path(path).2, suffixes.iter().copied(), &otherwise);
    let message = "the file is passed over, as its name does not say what kind it is";
    (!suffixes.is_empty()).then(|| Diagnostic::warning(path, message, remedy))
}

/// `None` if the file has just gone.
pub fn read(root: &Path, path: &str) -> Result<Option<Vec<u8>>, Refusal> {
    let place = root.join(path);
    match place.canonicalize() {
        Ok(target) if !target.starts_with(root) => Err(leads_outside(path)),
        // Opening a pipe would wait for ever.
        Ok(target) if !target.is_file() => {
            Err(Refusal::new(path, "it is not an ordinary file", "Remove it."))
        }
        Ok(target) => read_bounded(&target, path).map(Some),
        Err(error) if error.kind() == ErrorKind::NotFound && !place.is_symlink() => Ok(None),
        Err(error) => Err(failure(path, "read", &error)),
    }
}

pub fn read_bounded(place: &Path, path: &str) -> Result<Vec<u8>, Refusal> {
    let limit = MOST_FILE_BYTES as u64;
    let failed = |error| failure(path, "read", &error);
    let file = File::open(place).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_large(path).into());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Reads and decodes a file that the user named, wherever it is.
pub fn read_text(place: &Path) -> Result<String, Diagnostics> {
    let path = place.to_string_lossy();
    decode(&path, &read_bounded(place, &path)?)
}

/// Where `path` really is, once any links on the way are followed.
fn resolve(root: &Path, path: &str) -> Result<PathBuf, Refusal> {
    let mut place = canonical(root)?;
    for name in path.split('/') {
        place.push(name);
        if place.is_symlink() {
            place = place.canonicalize().map_err(|_| leads_outside(path))?;
        }
        if matches!(name, "" | "..") || !place.starts_with(root) {
            return Err(leads_outside(path));
        }
    }
    Ok(place)
}

pub fn write(root: &Path, path: &str, bytes: &[u8]) -> Result<(), Refusal> {
    let place = resolve(root, path)?;
    // A rename would get round the flag, which version control may have set to mean "locked".
    if fs::metadata(&place).is_ok_and(|file| file.permissions().readonly()) {
        let remedy = "Check it out or make it writable, and save again.";
        return Err(Refusal::new(path, "the file is read-only", remedy));
    }
    replace(&place, bytes).map_err(|error| failure(path, "written", &error))
}

/// Writes a file that the user named. A link is followed, and a pipe or a device is written to,
/// where a rename would put a plain file in its place.
pub fn write_atomically(place: &Path, bytes: &[u8]) -> io::Result<()> {
    if place.exists() && !place.is_file() {
        return fs::write(place, bytes);
    }
    replace(&place.canonicalize().unwrap_or_else(|_| place.to_owned()), bytes)
}

fn replace(place: &Path, bytes: &[u8]) -> io::Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = AtomicWriteFile::open(place)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Removes a link itself, not what it points to.
pub fn remove(root: &Path, path: &str) -> Result<(), Refusal> {
    let place = match path.rsplit_once('/') {
        Some((folder, name)) => resolve(root, folder)?.join(name),
        None => root.join(path),
    };
    match fs::remove_file(place) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failure(path, "deleted", &error)),
        _ => Ok(()),
    }
}

/// Removes a file whose name differs only in case from `renamed`. On some systems they are one file.
pub fn remove_in_favour_of(root: &Path, path: &str, renamed: &str) -> Result<(), Refusal> {
    let (old, new) = (resolve(root, path)?, resolve(root, renamed)?);
    if old.canonicalize().ok() == new.canonicalize().ok() {
        fs::rename(old, new).map_err(|error| failure(path, "renamed", &error))
    } else {
        remove(root, path)
    }
}

/// Makes `folder` if need be and writes the files into it, unless any of them is there already.
pub fn write_new_folder(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
) -> Result<(), Diagnostics> {
    let shown = folder.to_string_lossy();
    let files: Vec<_> = files.into_iter().collect();
    let paths = files.iter().map(|(path, _)| path.as_ref());
    let is_taken = |path: &&str| folder.join(path).symlink_metadata().is_ok();
    if let Some(taken) = [PROJECT_FILE].into_iter().chain(paths).find(is_taken) {
        let message = format!("it already holds {taken}, and nothing is overwritten");
        return Err(Refusal::new(&shown, message, "Choose a new or empty folder.").into());
    }
    fs::create_dir_all(folder).map_err(|error| failure(&shown, "made", &error))?;
    let root = canonical(folder)?;
    for (written, (path, bytes)) in files.iter().enumerate() {
        if let Err(problem) = write(&root, path.as_ref(), bytes.as_ref()) {
            // Half a project would stand in the way of the next attempt.
            files[..written].iter().for_each(|(path, _)| drop(remove(&root, path.as_ref())));
            return Err(problem.into());
        }
    }
    Ok(())
}
