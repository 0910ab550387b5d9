//! Matches import patterns with the keys of pasted ConfigMaps and with further files.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use corefile_syntax::Order;
use corefile_syntax::glob::{Names, Steps, is_glob};
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::part::{Part, Parts};
use super::read::Reading;
use crate::error::Error;
use crate::model::{Imported, Role, SourceId};

/// Where every known distribution mounts the Corefile's own ConfigMap.
const OWN_FOLDERS: &[&str] = &["", "/etc/coredns"];

pub struct Resolver<'a> {
    parts: &'a Parts,
    /// The path of the file that each part is or stands in.
    paths: IndexVec<SourceId, String>,
    /// The paths of the folders that were supplied as such.
    folders: Vec<String>,
    exact_paths: bool,
    index: OnceCell<Index>,
    /// The answers of [`Self::mountable_keys`], since many Corefiles of one document import alike.
    mountable: RefCell<FxHashMap<String, Rc<[SourceId]>>>,
    steps: Steps,
    imported: IndexVec<SourceId, Cell<bool>>,
}

/// Built at the first import, since most documents have none.
struct Index {
    /// The part of each bare file by its path, and none for each folder.
    paths: Names<Option<SourceId>>,
    /// The bare files that are there to be imported, by their names alone.
    files: Names<SourceId>,
    /// The keys of all ConfigMaps, but for their Corefiles.
    keys: Names<SourceId>,
    config_maps: Vec<ConfigMap>,
}

struct ConfigMap {
    /// The first part after its own.
    end: SourceId,
    keys: Names<SourceId>,
}

impl<'a> Resolver<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let (parts, files) = (&reading.parts, reading.consent.files);
        let path = |part: &Part| files.name(reading.layers.file(part.layer)).or(files.options.name.as_deref());
        Self {
            parts,
            paths: parts.iter().map(|part| tidy(path(part).unwrap_or_default())).collect(),
            folders: files.options.folders.iter().map(|folder| tidy(folder)).collect(),
            exact_paths: files.options.exact_paths,
            index: OnceCell::new(),
            mountable: RefCell::default(),
            steps: Steps::default(),
            imported: index_vec![Cell::new(false); parts.len()],
        }
    }

    /// What `pattern` names in the part `importer`.
    pub fn resolve(&self, importer: SourceId, pattern: &str) -> Result<Imported, Error> {
        let imported = self.search(importer, &tidy(pattern))?;
        if let Imported::Sources(parts) = &imported {
            parts.iter().for_each(|part| self.imported[*part].set(true));
        }
        Ok(imported)
    }

    /// Whether any import so far has named the part.
    pub fn is_imported(&self, part: SourceId) -> bool {
        self.imported[part].get()
    }

    /// For each part, whether it was imported.
    pub fn imported(self) -> IndexVec<SourceId, bool> {
        self.imported.iter().map(Cell::get).collect()
    }

    /// Tries the places in the order that docs/documents.md gives.
    fn search(&self, importer: SourceId, pattern: &str) -> Result<Imported, Error> {
        let (folder, glob) = split(pattern);
        let in_config_map = self.parts[importer].folder.is_some();
        let mut found = Vec::new();
        if in_config_map && OWN_FOLDERS.contains(&folder) {
            found = self.keys_beside(importer, glob)?;
        }
        if found.is_empty() {
            let Some(files) = self.files_at(importer, pattern)? else { return Ok(Imported::Folder) };
            found = files;
        }
        if found.is_empty() {
            found = self.keys_elsewhere(importer, pattern)?;
        }
        if found.is_empty() && !self.exact_paths {
            found = self.matching(&self.index().files, glob)?;
            found.retain(|&part| part != importer || !is_glob(glob));
        }
        if found.is_empty() && in_config_map && glob != "*" {
            found = self.keys_beside(importer, glob)?;
            found.retain(|&part| self.parts[part].role != Role::Corefile);
        }
        // A glob may match nothing in a `coredns-custom` that is at hand.
        let may_be_empty = in_config_map && folder.ends_with("custom") && glob.contains('*');
        if found.is_empty() && !(may_be_empty && self.is_at_hand(importer, folder)?) {
            return Ok(Imported::NotSupplied);
        }
        Ok(Imported::Sources(found))
    }

    fn is_at_hand(&self, importer: SourceId, folder: &str) -> Result<bool, Error> {
        let everything = [folder, "/*"].concat();
        Ok(!self.mountable_keys(&everything)?.is_empty()
            || self.files_at(importer, &everything)?.is_none_or(|files| !files.is_empty())
            || !self.exact_paths && !self.matching(&self.index().files, "*")?.is_empty())
    }

    /// The files that `pattern` names, seen from the importing file. None if it names a folder too.
    fn files_at(&self, importer: SourceId, pattern: &str) -> Result<Option<Vec<SourceId>>, Error> {
        let base = split(&self.paths[importer]).0;
        let is_relative = !pattern.starts_with('/') && !base.is_empty();
        let path = if is_relative { tidy(&[base, "/", pattern].concat()) } else { pattern.into() };
        Ok(self.matching(&self.index().paths, &path)?.into_iter().collect())
    }

    /// The matching keys of the ConfigMap that `key` is in.
    fn keys_beside(&self, key: SourceId, glob: &str) -> Result<Vec<SourceId>, Error> {
        let config_maps = &self.index().config_maps;
        self.matching(&config_maps[config_maps.partition_point(|map| map.end <= key)].keys, glob)
    }

    /// One folder is one ConfigMap: the next in the document that has such a key, or else the last.
    fn keys_elsewhere(&self, importer: SourceId, pattern: &str) -> Result<Vec<SourceId>, Error> {
        let keys = self.mountable_keys(pattern)?;
        let next = keys.get(keys.partition_point(|&key| key < importer));
        let Some(&key) = next.or(keys.last()) else { return Ok(Vec::new()) };
        let mut found = self.keys_beside(key, split(pattern).1)?;
        found.retain(|&part| self.parts[part].role != Role::Corefile);
        Ok(found)
    }

    /// In document order, the matching keys of the ConfigMaps whose names fit the pattern's folder best.
    fn mountable_keys(&self, pattern: &str) -> Result<Rc<[SourceId]>, Error> {
        if let Some(known) = self.mountable.borrow().get(pattern) {
            return Ok(known.clone());
        }
        let (folder, glob) = split(pattern);
        let fit = |key: SourceId| Fit::of(self.parts[key].config_map(), split(folder).1);
        let mut keys = self.matching(&self.index().keys, glob)?;
        let best = if glob == "*" { Some(Fit::NamedAlike) } else { keys.iter().map(|&key| fit(key)).max() };
        keys.retain(|&key| Some(fit(key)) == best);
        keys.order_by_key(|key| key.index());
        Ok(self.mountable.borrow_mut().entry(pattern.into()).or_insert(keys.into()).clone())
    }

    fn matching<T: Copy>(&self, names: &Names<T>, pattern: &str) -> Result<Vec<T>, Error> {
        let found = names.matching(pattern, &self.steps).map_err(|error| Error::new(error.to_string()))?;
        Ok(found.into_iter().copied().collect())
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.parts, &self.paths, &self.folders))
    }
}

impl Index {
    fn new(parts: &Parts, paths: &IndexVec<SourceId, String>, folders: &[String]) -> Self {
        let by_name = |range: Range<usize>, wanted: fn(&Part) -> bool| {
            let named = range.map(SourceId::new).filter(|&part| wanted(&parts[part]) && !parts[part].name.is_empty());
            named.map(|part| (split(&parts[part].name).1.to_owned(), part)).collect::<Names<SourceId>>()
        };
        let (mut config_maps, mut start) = (Vec::new(), 0);
        for run in parts.raw.chunk_by(|a, b| a.folder == b.folder) {
            let range = start..start + run.len();
            start = range.end;
            config_maps
                .push(ConfigMap { keys: by_name(range, |part| part.folder.is_some()), end: SourceId::new(start) });
        }
        let files = parts.indices().filter(|&part| parts[part].folder.is_none() && !paths[part].is_empty());
        let mut folders: FxHashSet<&str> = folders.iter().map(String::as_str).collect();
        folders.extend(paths.iter().flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[..slash])));
        folders.retain(|folder| !matches!(split(folder).1, "" | ".."));
        let folders = folders.into_iter().map(|folder| (folder.to_owned(), None));
        Self {
            paths: files.map(|part| (paths[part].clone(), Some(part))).chain(folders).collect(),
            files: by_name(0..parts.len(), |part| {
                part.folder.is_none() && part.role == Role::Other && !part.is_foreign
            }),
            keys: by_name(0..parts.len(), |part| part.folder.is_some() && part.role != Role::Corefile),
            config_maps,
        }
    }
}

/// How likely a ConfigMap is to be the one mounted at a folder, by their names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Unrelated,
    ForDns,
    NamedAlike,
}

impl Fit {
    fn of(config_map: &str, folder: &str) -> Self {
        if !folder.is_empty() && config_map.ends_with(folder) {
            Self::NamedAlike
        } else if config_map.contains("dns") {
            Self::ForDns
        } else {
            Self::Unrelated
        }
    }
}

/// The folder and the file name.
fn split(path: &str) -> (&str, &str) {
    path.rfind('/').map_or(("", path), |slash| (&path[..slash.max(1)], &path[slash + 1..]))
}

/// `path` without `.`, doubled slashes and the `..` that can be taken out.
pub(super) fn tidy(path: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != "..") => _ = kept.pop(),
            _ => kept.push(step),
        }
    }
    [if path.starts_with('/') { "/" } else { "" }, &kept.join("/")].concat()
}
