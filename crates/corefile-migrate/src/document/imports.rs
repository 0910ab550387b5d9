//! Matches import patterns with the keys of pasted ConfigMaps and with further files.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::read::Part;
use super::text::sorted;
use crate::engine::Role;
use crate::error::Error;

/// Where every known distribution mounts the Corefile's own ConfigMap.
const OWN_FOLDERS: &[&str] = &["", "/etc/coredns"];

/// Each glob is compared with each name, so their product needs a limit.
const MAX_STEPS: usize = 50_000_000;

pub struct Resolver<'a> {
    parts: &'a [Part],
    /// The path of the file that each part is or stands in.
    paths: Vec<String>,
    exact_paths: bool,
    /// The parts by file name.
    by_name: Vec<usize>,
    /// For each part, the parts of its ConfigMap.
    folders: Vec<Range<usize>>,
    /// The last answers of [`Self::anywhere`], since many Corefiles of one document import alike.
    remembered: RefCell<Vec<(String, Vec<usize>)>>,
    steps: Cell<usize>,
    imported: Vec<Cell<bool>>,
}

impl<'a> Resolver<'a> {
    pub fn new(parts: &'a [Part], paths: Vec<String>, exact_paths: bool) -> Self {
        let mut folders: Vec<Range<usize>> = Vec::with_capacity(parts.len());
        for run in parts.chunk_by(|a, b| a.folder.is_some() && a.folder == b.folder) {
            folders.resize(folders.len() + run.len(), folders.len()..folders.len() + run.len());
        }
        let by_name = sorted(parts.len(), &|a, b| name(&parts[a]).cmp(name(&parts[b])));
        let (remembered, steps) = Default::default();
        Self {
            parts,
            paths,
            exact_paths,
            by_name,
            folders,
            remembered,
            steps,
            imported: vec![Cell::new(false); parts.len()],
        }
    }

    /// The parts that `pattern` names in the part `importer`, in the order that CoreDNS reads them.
    pub fn resolve(&self, importer: usize, pattern: &str) -> Option<Vec<usize>> {
        let pattern = tidy(pattern);
        let (folder, glob) = split(&pattern);
        let own = self.parts[importer].folder.is_some();
        let beside = || self.matching(glob, self.folders[importer].clone());
        let mut found = if own && OWN_FOLDERS.contains(&folder) { beside() } else { Vec::new() };
        if found.is_empty() {
            found = self.anywhere(importer, &pattern);
        }
        if found.is_empty() && own && glob != "*" {
            found = beside();
            found.retain(|&part| self.parts[part].role != Role::Corefile);
        }
        found.iter().for_each(|&part| self.imported[part].set(true));
        // A glob may match nothing in a ConfigMap that is at hand.
        let at_hand = || glob.contains('*') && !self.anywhere(importer, &[folder, "/*"].concat()).is_empty();
        (!found.is_empty() || own && folder.ends_with("custom") && at_hand()).then_some(found)
    }

    /// For each part, whether it was imported.
    pub fn imported(self) -> Result<Vec<bool>, Error> {
        if self.steps.get() > MAX_STEPS {
            return Err(Error::new(
                "Matching the imports with the files takes more than the limit of 50 million steps.",
            ));
        }
        Ok(self.imported.iter().map(Cell::get).collect())
    }

    /// Files at that path, or else the keys of one ConfigMap, or else files of that name.
    fn anywhere(&self, importer: usize, pattern: &str) -> Vec<usize> {
        let (folder, glob) = split(pattern);
        let mut remembered = self.remembered.borrow_mut();
        let index = remembered.iter().position(|(known, _)| known == pattern).unwrap_or_else(|| {
            remembered.truncate(15);
            remembered.insert(0, (pattern.into(), self.candidates(folder, glob)));
            0
        });
        let candidates = &remembered[index].1;
        let (files, keys) = candidates.split_at(candidates.partition_point(|&part| self.parts[part].folder.is_none()));
        let base = split(&self.paths[importer]).0;
        let wanted = tidy(&if folder.starts_with('/') || base.is_empty() {
            folder.into()
        } else {
            [base, "/", folder].concat()
        });
        let mut found: Vec<usize> =
            files.iter().copied().filter(|&part| self.matches(&wanted, split(&self.paths[part]).0)).collect();
        // One folder is one ConfigMap: the next in the document that has such a key, or else the last.
        let next = keys.partition_point(|&part| part < importer);
        if let Some(&key) = keys.get(next).or(keys.last()).filter(|_| found.is_empty()) {
            found = self.matching(glob, self.folders[key].clone());
            found.retain(|&part| self.parts[part].role != Role::Corefile);
        }
        if found.is_empty() && !self.exact_paths {
            found.extend(
                files
                    .iter()
                    .filter(|&&part| self.parts[part].role == Role::Other && (part != importer || !is_glob(glob))),
            );
        }
        found
    }

    /// The files that `glob` matches by name, then in document order the keys that could be mounted in `folder`.
    fn candidates(&self, folder: &str, glob: &str) -> Vec<usize> {
        let (mut files, mut keys) = (Vec::new(), Vec::new());
        let hint = split(folder).1;
        let mut best = if glob == "*" { 2 } else { 0 };
        for part in self.matching(glob, 0..self.parts.len()) {
            let Some(config_map) = &self.parts[part].folder else {
                files.push(part);
                continue;
            };
            let named_alike = !hint.is_empty() && config_map.name.ends_with(hint);
            let fit = if named_alike { 2 } else { usize::from(config_map.name.contains("dns")) };
            if self.parts[part].role != Role::Corefile && fit >= best {
                keys.truncate(if fit > best { 0 } else { keys.len() });
                keys.push(part);
                best = fit;
            }
        }
        files.extend(sorted(keys.len(), &|a, b| keys[a].cmp(&keys[b])).into_iter().map(|index| keys[index]));
        files
    }

    /// The parts among `within` whose names match, by name.
    fn matching(&self, glob: &str, within: Range<usize>) -> Vec<usize> {
        let name = |part: usize| name(&self.parts[part]);
        let prefix = &glob[..glob.find(['*', '?', '[', '\\']).unwrap_or(glob.len())];
        let named = &self.by_name[self.by_name.partition_point(|&part| name(part) < prefix)..];
        let named = &named[..named.partition_point(|&part| name(part).starts_with(prefix))];
        if self.steps.get() > MAX_STEPS {
            return Vec::new();
        }
        let mut found = named.get(..within.len()).map_or_else(
            || named.to_vec(),
            |_| {
                sorted(within.len(), &|a, b| name(within.start + a).cmp(name(within.start + b)))
                    .iter()
                    .map(|index| within.start + index)
                    .collect()
            },
        );
        found.retain(|&part| self.matches(glob, name(part)) && within.contains(&part) && !name(part).is_empty());
        found
    }

    /// As Go's `filepath.Match`.
    fn matches(&self, glob: &str, name: &str) -> bool {
        let (mut glob, mut name, mut star) = (glob, name, None);
        loop {
            self.steps.set(self.steps.get().saturating_add(1));
            if let Some(rest) = glob.strip_prefix('*') {
                (glob, star) = (rest, Some((rest, name)));
                continue;
            }
            let Some(c) = name.chars().next().filter(|_| self.steps.get() <= MAX_STEPS) else { return glob.is_empty() };
            match (after_match(glob, c), star) {
                (Some(rest), _) => (glob, name) = (rest, &name[c.len_utf8()..]),
                (None, Some((rest, from))) if !from.starts_with('/') => {
                    (glob, name) = (rest, &from[from.chars().next().map_or(0, char::len_utf8)..]);
                    star = Some((glob, name));
                }
                _ => return false,
            }
        }
    }
}

/// The rest of `glob`, if its first element matches `c`.
fn after_match(glob: &str, c: char) -> Option<&str> {
    let mut elements = glob.chars();
    let matched = match elements.next()? {
        '?' => c != '/',
        '\\' => elements.next()? == c,
        '[' => {
            let (class, rest) = elements.as_str().split_once(']')?;
            let members: Vec<char> = class.trim_start_matches('^').chars().collect();
            let in_range = members.windows(3).any(|range| range[1] == '-' && (range[0]..=range[2]).contains(&c));
            elements = rest.chars();
            (in_range || c != '-' && members.contains(&c)) != class.starts_with('^')
        }
        literal => literal == c,
    };
    matched.then_some(elements.as_str())
}

fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

fn name(part: &Part) -> &str {
    split(&part.name).1
}

/// The folder and the file name.
fn split(path: &str) -> (&str, &str) {
    path.rfind('/').map_or(("", path), |slash| (&path[..slash.max(1)], &path[slash + 1..]))
}

/// `path` without `.`, doubled slashes and the `..` that can be taken out.
pub fn tidy(path: &str) -> String {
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
