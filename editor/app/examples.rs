//! Projects as this program opens them, and the example project that it carries.

use std::path::Path;

use include_dir::{Dir, include_dir};
use wiles_project::{HOST_FILE, PROJECT_FILE, Project, Settings, Setup, write_new_folder};
use wiles_runtime::{Diagnostics, Manifest};
use wiles_sim::{Level, Scenario};

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// What `project.ron` calls the simulation's host.
pub const HOST: &str = "stealth";

/// The runtime's formats, with the simulation's formats, host and checks.
pub fn setup() -> Setup {
    Setup::default()
        .format::<Level>(Level::SUFFIX, "level", "levels")
        .format::<Scenario>(Scenario::SUFFIX, "scenario", "scenarios")
        .host(HOST, wiles_sim::manifest())
        .check(crate::scenarios::check)
}

pub fn open(folder: &Path) -> Result<Project, Diagnostics> {
    Project::open(folder, setup())
}

/// The examples, in memory.
pub fn embedded() -> Project {
    Project::in_memory(embedded_files(), setup())
}

/// Without a folder: the current one if it is a project, else `./assets`, else the embedded examples.
pub fn open_or_default(folder: Option<&Path>) -> Result<Project, Diagnostics> {
    let nearby = || [".", "assets"].map(Path::new).into_iter().find(|near| Project::is_at(near));
    folder.or_else(nearby).map_or_else(|| Ok(embedded()), open)
}

/// Writes a copy of the examples, or a bare project for another game. Never overwrites.
pub fn create(folder: &Path, empty: bool) -> Result<(), Diagnostics> {
    if !empty {
        return write_new_folder(folder, embedded_files());
    }
    let mut project = Project::in_memory([("", ""); 0], setup());
    project.create(PROJECT_FILE, Settings::default())?;
    project.create(HOST_FILE, Manifest::new())?;
    project.save_as(folder)?;
    for home in ["agents", "graphs", "motives"] {
        // Only a hint of where things go: saving makes any folder that it needs.
        let _ = std::fs::create_dir(folder.join(home));
    }
    Ok(())
}

fn embedded_files() -> Vec<(String, &'static [u8])> {
    let (mut files, mut pending) = (Vec::new(), vec![&ASSETS]);
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        for file in folder.files() {
            files.push((file.path().to_string_lossy().replace('\\', "/"), file.contents()));
        }
    }
    files
}
