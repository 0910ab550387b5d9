//! The findings of a run, each recorded once for its place in the given text.

use corefile_syntax::Word;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Draft, Note, Place};
use crate::release::Releases;
use crate::report::{Finding, Severity};

/// A network can be written out as 128 zones, and a split copies lines.
pub const MAX_WRITTEN_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Ledger {
    pub notes: Vec<Note>,
    /// Releases that start with the edits so far, but answer differently.
    pub differs_on: Releases,
    /// The bytes that applied fixes have written.
    pub written: usize,
    /// The codes of optional fixes that are not to be applied unasked, since the target would then not start.
    pub held_back: Vec<&'static str>,
    /// The codes of optional fixes that were applied unasked.
    pub optional: Vec<&'static str>,
    /// The notes at each source and offset.
    at: FxHashMap<(usize, usize), SmallVec<[u32; 4]>>,
    /// The repair that was due at each line but not made. It speaks for that line's problems.
    unrepaired: FxHashMap<(usize, usize), usize>,
}

impl Ledger {
    /// Whether the fixes have written too much for the run to go on.
    pub fn is_overgrown(&self) -> bool {
        self.written > MAX_WRITTEN_BYTES
    }

    /// The index of the note with this code at this place.
    pub fn find(&self, place: &Place, code: &str) -> Option<usize> {
        self.at.get(&key(place))?.iter().map(|&note| note as usize).find(|&note| self.notes[note].finding.code == code)
    }

    pub fn record(&mut self, place: Place, finding: Finding, changes: Vec<Place>) {
        self.at.entry(key(&place)).or_default().push(self.notes.len() as u32);
        self.notes.push(Note { finding, place: Some(place), changes });
    }

    /// Lets the note recorded last speak for the line that starts at `place`.
    pub fn leave_unrepaired(&mut self, place: &Place) {
        self.unrepaired.insert(key(place), self.notes.len() - 1);
    }

    pub fn share_unrepaired(&mut self, place: &Place, other: &Place) {
        if let Some(&note) = self.unrepaired.get(&key(place)) {
            self.unrepaired.entry(key(other)).or_insert(note);
        }
    }

    pub fn any_unrepaired(&self) -> bool {
        !self.unrepaired.is_empty()
    }

    pub fn is_unrepaired(&self, place: &Place) -> bool {
        self.unrepaired.contains_key(&key(place))
    }

    /// If a repair speaks for the line at `place`, raises it to `severity` and answers true.
    pub fn blame(&mut self, place: &Place, severity: Severity) -> bool {
        let Some(&note) = self.unrepaired.get(&key(place)) else { return false };
        let finding = &mut self.notes[note].finding;
        finding.severity = finding.severity.min(severity);
        true
    }
}

/// Where a word of the drafts stood in the given text.
pub fn place_of(drafts: &[Draft], word: &Word) -> Place {
    Place { source: word.file as usize, span: drafts[word.file as usize].word_origin(word.span()) }
}

fn key(place: &Place) -> (usize, usize) {
    (place.source, place.span.start)
}
