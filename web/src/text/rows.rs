//! Lays a diff out as the rows of a table.

use super::diff::{CONTEXT, Diff};

/// A file of up to this many lines is shown whole. Of a longer one, the changes must not hide behind scrolling.
const SHORT_FILE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Unified,
    SideBySide,
}

/// Lines, changes and findings are given by their indexes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Same { old: usize, new: usize },
    Folded { lines: usize },
    Reason { change: usize, finding: usize },
    Changed { change: usize, old: Option<usize>, new: Option<usize> },
}

/// `reasons` pairs changes with findings, in the order of the changes.
pub fn rows(diff: &Diff, reasons: &[(usize, usize)], layout: Layout) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut reasons = reasons.iter().peekable();
    let (mut old, mut new) = (0, 0);
    for index in 0..=diff.changes.len() {
        let change = diff.changes.get(index);
        let same = change.map_or(diff.old.count(), |change| change.old.start) - old;
        let (after, before) = (if index == 0 { 0 } else { CONTEXT }, change.map_or(0, |_| CONTEXT));
        let row = |offset| Row::Same { old: old + offset, new: new + offset };
        if diff.old.count() <= SHORT_FILE || same <= after + before + 1 {
            rows.extend((0..same).map(row));
        } else {
            rows.extend((0..after).map(row));
            rows.push(Row::Folded { lines: same - after - before });
            rows.extend((same - before..same).map(row));
        }

        let Some(change) = change else { break };
        let (mut removed, mut added) = (change.old.clone(), change.new.clone());
        while !removed.is_empty() || !added.is_empty() {
            let old = removed.next();
            let new = if old.is_none() || layout == Layout::SideBySide { added.next() } else { None };
            rows.push(Row::Changed { change: index, old, new });
        }
        while let Some(&(change, finding)) = reasons.next_if(|reason| reason.0 == index) {
            rows.push(Row::Reason { change, finding });
        }
        (old, new) = (change.old.end, change.new.end);
    }
    rows
}
