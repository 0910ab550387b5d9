//! Reads the catalog's files.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;

/// Reads one TOML file, naming it in any error.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    toml::from_str(&text).map_err(|error| format!("{}: {error}", path.display()))
}

pub fn file_stems(folder: &Path) -> Result<Vec<String>, String> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let stem = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".toml")?.to_owned());
    let mut stems: Vec<String> = entries.flatten().filter_map(stem).collect();
    stems.sort();
    Ok(stems)
}
