//! Finds the line of the given files on which a word of a Corefile stands.

use std::cell::OnceCell;

use index_vec::IndexVec;

use crate::document::index::FileId;
use crate::document::read::Reading;
use crate::model::Place;

/// For each file, the offsets of its line ends. Made when they are first needed.
pub struct Lines(IndexVec<FileId, OnceCell<Vec<usize>>>);

impl Lines {
    pub fn new(reading: &Reading) -> Self {
        Self((0..=reading.consent.files.options.files.len()).map(|_| OnceCell::new()).collect())
    }

    /// The name of the file unless it is the document, and the line from 1.
    pub fn of<'a>(&self, place: &Place, reading: &Reading<'a>) -> (Option<&'a str>, u32) {
        let Reading { layers, parts, consent, .. } = reading;
        let layer = parts[place.source].layer;
        let (file, offset) = (layers.file(layer), layers.pasted(layer, place.span.clone()).start);
        let ends =
            self.0[file].get_or_init(|| consent.files.text(file).match_indices('\n').map(|(at, _)| at).collect());
        (consent.files.name(file), 1 + ends.partition_point(|&end| end < offset) as u32)
    }
}
