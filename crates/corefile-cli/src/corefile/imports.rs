//! Loads the files that a Corefile imports, relative to the importing file, as CoreDNS does.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use corefile_migrate::{File, MAX_INPUT_BYTES, MissingImport};

use crate::input::{self, Input};

/// The imported files of one document, by the name that the engine knows them under.
#[derive(Default)]
pub struct Imports {
    pub files: BTreeMap<String, Input>,
    bytes: usize,
}

impl Imports {
    /// Loads what is on disk of `missing`, and returns what is new. What is not there stays missing.
    pub fn load(&mut self, document: &Path, missing: &[MissingImport]) -> Result<Vec<File>, String> {
        let importer = |import: &MissingImport| import.file.as_ref().map_or(document.into(), PathBuf::from);
        let mut wanted: Vec<_> = missing.iter().map(|import| (importer(import), import.pattern.clone())).collect();
        let (mut new, document) = (Vec::new(), tidy(document));
        while let Some((importer, pattern)) = wanted.pop() {
            for path in matches(&importer, &pattern) {
                let name = tidy(&path);
                if name == document || self.files.contains_key(&name) {
                    continue;
                }
                let file = Input::read(&path).map_err(|why| format!("It imports {}. {why}", input::name(&path)))?;
                self.bytes += file.text.len();
                if self.bytes > MAX_INPUT_BYTES {
                    return Err(format!("Its imports are larger than the limit of {} MiB.", MAX_INPUT_BYTES >> 20));
                }
                wanted.extend(globs(&file.text).map(|pattern| (path.clone(), pattern)));
                let mut given = File::new(&name, &file.text);
                given.encoding = file.encoding;
                new.push(given);
                self.files.insert(name, file);
            }
        }
        Ok(new)
    }
}

/// The globs that `text` imports. The engine would not miss one that a file loaded earlier happens to match.
fn globs(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .filter_map(|line| {
            line.trim_start().strip_prefix("import")?.strip_prefix([' ', '\t'])?.split_whitespace().next()
        })
        .filter(|pattern| pattern.contains(['*', '?', '[']))
        .map(|pattern| pattern.trim_matches('"').into())
}

/// Regular files only: reading a device or a named pipe might never end.
fn matches(importer: &Path, pattern: &str) -> Vec<PathBuf> {
    let folder = importer.parent().unwrap_or(Path::new(""));
    // Go's globs have no recursive `**`, and negate a class with `^`.
    let mut pattern = pattern.replace("[^", "[!");
    while pattern.contains("**") {
        pattern = pattern.replace("**", "*");
    }
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let paths = glob::glob(&tidy(&pattern)).into_iter().flatten().flatten();
    paths.filter(|path| path.is_file()).map(|path| if input::is_stdin(&path) { "./-".into() } else { path }).collect()
}

/// One spelling for a path, as Go cleans it, so that a cycle of imports comes to an end.
fn tidy(path: &Path) -> String {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
