//! The user's own files, which lie outside every project.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use wiles_runtime::tooling::{MOST_FILE_BYTES, decode, read};
use wiles_runtime::{Diagnostic, Diagnostics};

pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub(crate) fn user_folder() -> Option<PathBuf> {
    let path = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let of_system = || match std::env::consts::OS {
        "windows" => path("APPDATA"),
        "macos" => Some(std::env::home_dir()?.join("Library/Application Support")),
        _ => path("XDG_CONFIG_HOME").or_else(|| Some(std::env::home_dir()?.join(".config"))),
    };
    // A relative one would lead into whichever project the program was started in.
    path("WILES_CONFIG_DIR")
        .or_else(|| Some(of_system().filter(|it| it.is_absolute())?.join("wiles")))
}

/// `None` if there is no such file.
pub(crate) fn text_of(path: &Path) -> Result<Option<String>, Diagnostics> {
    let (name, mut bytes) = (path.to_string_lossy(), Vec::new());
    let limit = MOST_FILE_BYTES as u64 + 1;
    match std::fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
        Ok(_) => decode(&name, &bytes).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            let message = format!("it cannot be read: {error}");
            Err(Diagnostic::error(&name, message, "Check its permissions.").into())
        }
    }
}

/// The default, if there is no such file.
pub(crate) fn load<T: DeserializeOwned + Default>(path: &Path) -> Result<T, Diagnostics> {
    text_of(path)?.map_or_else(|| Ok(T::default()), |text| read(&path.to_string_lossy(), &text))
}
