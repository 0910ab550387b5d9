//! Loads the files that a Corefile imports, relative to the importing file, as CoreDNS does.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use corefile_migrate::{File, MAX_INPUT_BYTES, MissingImport, Options};
use corefile_syntax::glob::{self, Names, Steps, TooManySteps};

use crate::input::{self, Input};

/// The imported files of one document, by the name that the engine knows them under.
pub type Imports = BTreeMap<String, Input>;

pub struct Loader<'a> {
    document: &'a Path,
    pub files: Imports,
    /// The first reason why an import could not be loaded. The other imports are loaded all the same.
    pub error: Option<String>,
    /// The real paths of the files that could not be loaded.
    pub unread: HashSet<PathBuf>,
    bytes: usize,
    /// Each pattern that was looked for, with the folder that it starts from.
    tried: HashSet<(PathBuf, String)>,
    /// Each folder is listed once, however many globs search it.
    listings: HashMap<PathBuf, Names<PathBuf>>,
    steps: Steps,
}

impl<'a> Loader<'a> {
    pub fn new(document: &'a Path) -> Self {
        let (files, unread, tried, listings, steps) = Default::default();
        Self { document, files, error: None, unread, bytes: 0, tried, listings, steps }
    }

    /// Adds what is on disk of `imports` to `options`, and says whether any of it is new.
    pub fn load(&mut self, imports: &[MissingImport], options: &mut Options) -> bool {
        let known = options.files.len() + options.folders.len();
        for import in imports {
            let importer = import.file.as_ref().map_or(self.document, Path::new);
            let folder = importer.parent().unwrap_or(Path::new(""));
            if !self.tried.insert((folder.into(), import.pattern.clone())) {
                continue;
            }
            let paths = self.matches(folder, &import.pattern).unwrap_or_else(|error| {
                self.error.get_or_insert(error.to_string());
                Vec::new()
            });
            // Reading a device or a pipe might never end, and a dangling link may lead somewhere on the server.
            // The import then stays unanswered, which the report says.
            if !paths.iter().all(|path| path.is_file() || path.is_dir()) {
                continue;
            }
            for path in paths {
                if let Err(why) = self.add(&path, options) {
                    self.error.get_or_insert(why);
                    self.unread.insert(input::real_path(&path));
                }
            }
        }
        options.files.len() + options.folders.len() > known
    }

    fn add(&mut self, path: &Path, options: &mut Options) -> Result<(), String> {
        let name = engine_name(path);
        if path.is_dir() {
            options.folders.push(name);
            return Ok(());
        }
        if name == engine_name(self.document) || self.files.contains_key(&name) {
            return Ok(());
        }
        let path = if input::is_stdin(path) { Path::new("./-") } else { path };
        self.within_limit()?;
        let input = Input::read(path).map_err(|why| format!("It imports {}. {why}", input::name(path)))?;
        self.bytes += input.text.len();
        self.within_limit()?;
        let mut file = File::new(&name, &input.text);
        file.encoding = input.encoding;
        options.files.push(file);
        self.files.insert(name, input);
        Ok(())
    }

    fn within_limit(&self) -> Result<(), String> {
        if self.bytes > MAX_INPUT_BYTES {
            return Err(format!("Its imports are larger than the limit of {} MiB.", MAX_INPUT_BYTES >> 20));
        }
        Ok(())
    }

    fn matches(&mut self, folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, TooManySteps> {
        // Over links that loop such a search has no useful end, which is why CoreDNS refuses the pattern.
        if glob::is_complex(pattern) && pattern.split('/').filter(|step| glob::is_glob(step)).count() > 1 {
            return Ok(Vec::new());
        }
        let mut paths = vec![folder.to_path_buf()];
        for step in tidy(Path::new(pattern)).components() {
            let name = step.as_os_str().to_string_lossy();
            if !glob::is_glob(&name) {
                paths = paths.iter().map(|path| tidy(&path.join(step))).collect();
                continue;
            }
            for parent in std::mem::take(&mut paths) {
                let listing = self.listings.entry(parent).or_insert_with_key(|parent| list(parent));
                paths.extend(listing.matching(&name, &self.steps)?.into_iter().cloned());
            }
        }
        paths.retain(|path| path.symlink_metadata().is_ok());
        Ok(paths)
    }
}

/// Like Go's globs, it passes over a folder that cannot be read.
fn list(folder: &Path) -> Names<PathBuf> {
    let names =
        fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.map(|name| (name.to_string_lossy().into(), folder.join(name))).collect()
}

fn engine_name(path: &Path) -> String {
    tidy(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// One spelling for a path, as Go cleans it, so that a cycle of imports comes to an end.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    tidy
}
