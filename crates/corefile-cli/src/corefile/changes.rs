//! Works out what becomes of each file, where several documents may import the same one.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use corefile_migrate::Verdict;

use crate::entry::{Entry, Judged};
use crate::input::{self, Input};
use crate::replace::{Change, replace_all};

/// What one document needs a file to hold.
struct Need<'a> {
    entry: usize,
    file: &'a Input,
    bytes: Cow<'a, [u8]>,
}

/// Turns each document into an error whose change to a file would undo or break what another needs of it.
pub fn refuse_conflicts(entries: &mut [Entry]) {
    // A refused document needs its files as they are, which may in turn refuse another.
    let mut refused = BTreeMap::new();
    loop {
        let found = conflicts(entries, &refused);
        if found.is_empty() {
            break;
        }
        refused.extend(found);
    }
    for (entry, why) in refused {
        entries[entry].result = Err(why);
    }
}

/// Writes the changes of all documents that would start, or none. A failure becomes the result of each of them.
pub fn write(entries: &mut [Entry]) {
    let is_written = |judged: &Judged| judged.report.verdict != Verdict::Fails && judged.changes().next().is_some();
    let written = || entries.iter().filter_map(|entry| entry.result.as_ref().ok()).filter(|judged| is_written(judged));
    let mut seen = HashSet::new();
    let distinct = written().flat_map(Judged::changes).filter(|(file, _)| seen.insert(&file.real_path));
    let encoded: Vec<_> = distinct.map(|(file, text)| (file, file.encoding.encode(text))).collect();
    let changes: Vec<Change> = encoded.iter().map(|(file, bytes)| Change { file, bytes }).collect();
    let Err(why) = replace_all(&changes, written().flat_map(Judged::inputs)) else { return };
    for entry in entries.iter_mut().filter(|entry| entry.result.as_ref().is_ok_and(is_written)) {
        entry.result = Err(why.clone());
    }
}

fn conflicts(entries: &[Entry], refused: &BTreeMap<usize, String>) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    for needs in needs_by_file(entries, refused).values() {
        let Some(differing) = needs.iter().find(|need| need.bytes != needs[0].bytes) else { continue };
        for need in needs.iter().filter(|need| need.bytes != need.file.bytes) {
            let other = if need.bytes == differing.bytes { &needs[0] } else { differing };
            let why = format!(
                "It needs {} changed, but {} uses that file too and is not migrated alike. Neither was changed. \
                 Resolve the findings of each, or give each its own copy.",
                input::name(&need.file.path),
                entries[other.entry].name
            );
            found.push((need.entry, why));
        }
    }
    found
}

fn needs_by_file<'a>(entries: &'a [Entry], refused: &BTreeMap<usize, String>) -> BTreeMap<&'a Path, Vec<Need<'a>>> {
    let judged = || entries.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.result.as_ref().ok()?)));
    let imported: HashSet<&Path> =
        judged().flat_map(|(_, it)| it.imports.values()).map(|file| &*file.real_path).collect();
    let mut needs = BTreeMap::<&Path, Vec<Need>>::new();
    for (entry, judged) in judged() {
        let goes_ahead = judged.report.verdict != Verdict::Fails && !refused.contains_key(&entry);
        let outputs: BTreeMap<&Path, &str> =
            judged.changes().filter(|_| goes_ahead).map(|(file, text)| (&*file.real_path, text)).collect();
        // A fragment that is named beside its importer means nothing on its own.
        if outputs.is_empty() && imported.contains(&*judged.input.real_path) {
            continue;
        }
        for file in judged.inputs() {
            let bytes = outputs.get(&*file.real_path).map_or((&file.bytes).into(), |text| file.encoding.encode(text));
            needs.entry(&file.real_path).or_default().push(Need { entry, file, bytes });
        }
    }
    needs
}
