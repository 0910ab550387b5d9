//! How a diff names a file, so that `patch -p0` finds it from the working directory.
//!
//! `patch` follows no symlink, and refuses a name that is absolute or holds `..`.

use std::path::{Component, Path, PathBuf};

use crate::input::{self, Input};

/// The name as it stands in a diff's header.
pub fn of(file: &Input) -> String {
    if input::is_stdin(&file.path) {
        return input::name(&file.path);
    }
    let path = reachable_path(file).unwrap_or_else(|| file.path.clone());
    match path.to_str() {
        Some(name) if needs_quotes(name) => quoted(&path),
        // `patch` reads a name with spaces up to a tab.
        Some(name) if name.contains(' ') => format!("{name}\t"),
        Some(name) => name.into(),
        None => quoted(&path),
    }
}

/// Why `patch` will not find the file, if it will not, and what to do instead.
pub fn warning(file: &Input) -> Option<String> {
    if input::is_stdin(&file.path) || reachable_path(file).is_some() {
        return None;
    }
    Some(format!(
        "`patch -p0` will refuse the changes to {}, because {} is outside the working directory. \
         Use --write, or run both commands from a folder that holds every file.",
        input::name(&file.path),
        file.real_path.display()
    ))
}

/// The path as given if `patch` takes it, or else the real one. None for a file outside the working directory.
fn reachable_path(file: &Input) -> Option<PathBuf> {
    let working_directory = Path::new(".").canonicalize().ok()?;
    let real = file.real_path.strip_prefix(working_directory).ok()?;
    let is_as_given = file.path.components().filter(|part| *part != Component::CurDir).eq(real.components());
    Some(if is_as_given { file.path.clone() } else { real.into() })
}

fn needs_quotes(name: &str) -> bool {
    name.starts_with(['"', ' ']) || name.ends_with(' ') || name.contains(char::is_control)
}

/// A C string, as `diff` writes it.
fn quoted(path: &Path) -> String {
    let mut escaped = String::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'"' | b'\\' => escaped.extend(['\\', byte.into()]),
            b' '..=b'~' => escaped.push(byte.into()),
            _ => escaped += &format!("\\{byte:03o}"),
        }
    }
    format!("\"{escaped}\"")
}
