//! Refuses to change a file that several documents use, unless all of them need the same change.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::Path;

use corefile_migrate::Verdict;

use crate::entry::Entry;
use crate::input::{self, Input};

/// What one document needs a file to hold.
struct Need<'a> {
    entry: usize,
    /// None if the file must stay as it is.
    change: Option<Change<'a>>,
}

struct Change<'a> {
    file: &'a Input,
    bytes: Cow<'a, [u8]>,
}

/// A document that cannot have its change to a file, and the document that is in its way.
struct Conflict<'a> {
    entry: usize,
    file: &'a Input,
    other: usize,
}

/// Turns each document into an error whose change to a file would undo or break what another needs of it.
pub fn refuse(entries: &mut [Entry]) {
    for (entry, why) in refusals(entries) {
        entries[entry].fail(why);
    }
}

/// Settles each file once, so a long chain of shared files takes linear time.
fn refusals(entries: &[Entry]) -> BTreeMap<usize, String> {
    let needs = needs_by_file(entries);
    let mut conflicts: VecDeque<Conflict> = needs.values().flat_map(|needs| disagreements(needs)).collect();
    let mut kept_files = HashSet::new();
    let mut refused = BTreeMap::new();
    while let Some(conflict) = conflicts.pop_front() {
        if refused.contains_key(&conflict.entry) {
            continue;
        }
        refused.insert(conflict.entry, conflict.message(entries));
        // A refused document needs its files as they are, which refuses all others that would change them.
        for (file, _) in changes(&entries[conflict.entry]) {
            if kept_files.insert(&file.real_path) {
                conflicts.extend(needs[&*file.real_path].iter().filter_map(|need| need.against(conflict.entry)));
            }
        }
    }
    refused
}

/// The conflicts among the users of one file.
fn disagreements<'a>(needs: &[Need<'a>]) -> Vec<Conflict<'a>> {
    let first = &needs[0];
    let Some(differing) = needs.iter().find(|need| need.bytes() != first.bytes()) else { return Vec::new() };
    let opponent = |need: &Need| if need.bytes() == differing.bytes() { first.entry } else { differing.entry };
    needs.iter().filter_map(|need| need.against(opponent(need))).collect()
}

fn needs_by_file(entries: &[Entry]) -> BTreeMap<&Path, Vec<Need<'_>>> {
    let mut needs = BTreeMap::<&Path, Vec<Need>>::new();
    for (index, entry) in entries.iter().enumerate() {
        let used = entry.imports().into_iter().chain([&*entry.named.real_path]);
        let mut by_file: BTreeMap<&Path, Option<Change>> = used.map(|path| (path, None)).collect();
        for (file, text) in changes(entry) {
            by_file.insert(&file.real_path, Some(Change { file, bytes: file.encoding.encode(text) }));
        }
        for (path, change) in by_file {
            needs.entry(path).or_default().push(Need { entry: index, change });
        }
    }
    needs
}

/// A document that ended in an error, or would not start, changes nothing.
fn changes(entry: &Entry) -> Vec<(&Input, &str)> {
    match &entry.result {
        Ok(judged) if judged.report.verdict != Verdict::Fails => judged.changes().collect(),
        _ => Vec::new(),
    }
}

impl<'a> Need<'a> {
    fn bytes(&self) -> Option<&[u8]> {
        self.change.as_ref().map(|change| &*change.bytes)
    }

    /// Only a need for a change can be refused.
    fn against(&self, other: usize) -> Option<Conflict<'a>> {
        self.change.as_ref().map(|change| Conflict { entry: self.entry, file: change.file, other })
    }
}

impl Conflict<'_> {
    fn message(&self, entries: &[Entry]) -> String {
        format!(
            "It needs {} changed, but {} uses that file too and is not migrated alike. Neither was changed. \
             Resolve the findings of each, or give each its own copy.",
            input::name(&self.file.path),
            entries[self.other].named.name
        )
    }
}
