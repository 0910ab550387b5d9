//! Finds the named files that another named document imports. Alone they mean nothing, so their importer speaks for them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::entry::Entry;

/// Replaces the entry of each such file by a mention in that of its first importer.
pub fn leave_to_importers(entries: Vec<Entry>) -> Vec<Entry> {
    let importers = outermost_importers(&entries);
    let (fragments, mut documents): (Vec<Entry>, Vec<Entry>) =
        entries.into_iter().partition(|entry| importers.contains_key(&entry.named.real_path));
    for Entry { named, .. } in fragments {
        let importer = importers[&named.real_path];
        let index = documents.partition_point(|document| document.named.position < importer);
        documents[index].fragments.push(named);
    }
    documents
}

/// For each imported file, the position of the first document that imports it and is not imported itself.
/// Files that only import each other have none, so they keep their own entries.
fn outermost_importers(entries: &[Entry]) -> HashMap<PathBuf, usize> {
    let imported: HashSet<&Path> = entries.iter().flat_map(Entry::imports).collect();
    let mut importers = HashMap::new();
    for entry in entries.iter().filter(|entry| !imported.contains(&*entry.named.real_path)) {
        for path in entry.imports() {
            importers.entry(path.into()).or_insert(entry.named.position);
        }
    }
    importers
}
