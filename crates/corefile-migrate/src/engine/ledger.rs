//! The findings of a run, each recorded once for its place in the given text.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::catalog::Code;
use crate::finding::{Finding, Located};
use crate::model::{Place, SourceId};

#[derive(Default)]
pub struct Ledger {
    pub findings: Vec<Located<SourceId>>,
    /// The bytes that applied fixes have written.
    pub written: usize,
    /// The codes of optional fixes that were applied unasked.
    pub optional: Vec<Code>,
    /// Some manual fix waits for the user's word.
    pub has_offers: bool,
    /// The indexes of the findings at each place.
    at: FxHashMap<(SourceId, usize), SmallVec<[u32; 4]>>,
    /// For each line, the repair that was due but not made. It speaks for that line's problems.
    unrepaired: FxHashMap<(SourceId, usize), usize>,
}

impl Ledger {
    /// The index of the finding with this code at this place.
    pub fn find(&self, place: &Place, code: Code) -> Option<usize> {
        let mut indexes = self.at.get(&place.start())?.iter().map(|&index| index as usize);
        indexes.find(|&index| self.findings[index].finding.kind == code)
    }

    /// Gives its index.
    pub fn record(&mut self, place: Place, mut finding: Finding) -> usize {
        let index = self.findings.len();
        self.at.entry(place.start()).or_default().push(index as u32);
        finding.span = Some(place.span);
        self.findings.push(Located { at: place.source, finding });
        index
    }

    pub fn record_once(&mut self, place: Place, finding: Finding) {
        if self.find(&place, finding.kind).is_none() {
            self.record(place, finding);
        }
    }

    /// Lets the finding at `index` speak for the line that starts at `place`.
    pub fn leave_unrepaired(&mut self, place: &Place, index: usize) {
        self.unrepaired.insert(place.start(), index);
    }

    /// Lets the finding that speaks for the line at `place`, if any does, speak for `other` too.
    pub fn share_unrepaired(&mut self, place: &Place, other: &Place) {
        if let Some(&index) = self.unrepaired.get(&place.start()) {
            self.unrepaired.entry(other.start()).or_insert(index);
        }
    }

    pub fn unrepaired(&mut self, place: &Place) -> Option<&mut Finding> {
        Some(&mut self.findings[*self.unrepaired.get(&place.start())?].finding)
    }
}
