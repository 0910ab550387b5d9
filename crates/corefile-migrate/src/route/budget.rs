//! Keeps the work on routes linear, although names and lines can meet in pairs.

use std::cell::Cell;

/// A unit is about the work of showing one query to one line.
const BASE_UNITS: usize = 100_000;
const UNITS_PER_WORD: usize = 24;

/// None once it has run out. Whatever was worked out after that is not to be trusted.
pub struct Budget(Cell<Option<usize>>);

impl Budget {
    pub fn for_words(words: usize) -> Self {
        Self(Cell::new(Some(BASE_UNITS + UNITS_PER_WORD * words)))
    }

    /// For one query that the user asks about, which is worth more waiting than a key press.
    pub fn for_one_query(words: usize) -> Self {
        Self(Cell::new(Some(20 * BASE_UNITS + 5 * UNITS_PER_WORD * words)))
    }

    /// Whether the work may be done.
    pub fn spend(&self, units: usize) -> bool {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(units)));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }
}
