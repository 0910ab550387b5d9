//! Which lines and words differ between a document and its migration.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use corefile_migrate::Edit;
use similar::DiffTag;
use similar::algorithms::{Capture, Replace, myers};

/// Unchanged lines shown on each side of a change.
pub const CONTEXT: usize = 3;
/// Comparing is quadratic at worst, so longer runs count as replaced whole.
const MAX_COMPARED: usize = 2000;

pub struct Diff {
    pub old: Lines,
    pub new: Lines,
    /// In order, and never adjacent.
    pub changes: Vec<Change>,
}

/// The items `old` became the items `new`. Either may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct Lines {
    pub text: Rc<str>,
    /// Where each line starts, and then where the text ends.
    bounds: Vec<usize>,
}

impl Diff {
    /// `edits` turn `old` into `new`. Only the lines that they touch are compared, which keeps this linear.
    pub fn new(old: Rc<str>, new: Rc<str>, edits: &[Edit]) -> Self {
        let (old, new) = (Lines::new(old), Lines::new(new));
        let mut changes: Vec<Change> = Vec::new();
        for region in touched(&old, &new, edits) {
            let before: Vec<_> = region.old.clone().map(|index| old.line(index)).collect();
            let after: Vec<_> = region.new.clone().map(|index| new.line(index)).collect();
            for change in compare(&before, &after) {
                let change =
                    Change { old: shift(change.old, region.old.start), new: shift(change.new, region.new.start) };
                match changes.last_mut().filter(|last| last.old.end == change.old.start) {
                    Some(last) => (last.old.end, last.new.end) = (change.old.end, change.new.end),
                    None => changes.push(change),
                }
            }
        }
        Self { old, new, changes }
    }

    /// The index of the change that an edit of these bytes of the old text belongs to.
    pub fn change_at(&self, span: &Range<usize>) -> Option<usize> {
        // Lines inserted after a changed line are part of its change.
        let line = self.old.index_at(span.start.saturating_sub(usize::from(span.is_empty())));
        let index = self.changes.partition_point(|change| change.old.end.max(change.old.start + 1) <= line);
        Some(index.min(self.changes.len().checked_sub(1)?))
    }

    /// The bytes of the words that differ within a change, in the old text and in the new.
    pub fn changed_words(&self, change: &Change) -> [Vec<Range<usize>>; 2] {
        let (before, after) = (self.old.words(&change.old), self.new.words(&change.new));
        let mut marks = [Vec::new(), Vec::new()];
        if !before.is_empty() && !after.is_empty() {
            for words in compare(&before, &after) {
                marks[0].extend(before[words.old].iter().map(|word| self.old.span_of(word)));
                marks[1].extend(after[words.new].iter().map(|word| self.new.span_of(word)));
            }
        }
        marks
    }

    /// A unified diff, empty when nothing changed.
    pub fn patch(&self, name: &str) -> String {
        let mut patch = String::new();
        if !self.changes.is_empty() {
            let name = name.replace(char::is_control, "_");
            let end = if name.contains(' ') { "\t" } else { "" };
            _ = writeln!(patch, "--- a/{name}{end}\n+++ b/{name}{end}");
        }
        for hunk in self.changes.chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
            let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
            let (lead, trail) = (first.old.start.min(CONTEXT), (self.old.count() - last.old.end).min(CONTEXT));
            let range = |start: usize, end: usize| {
                let length = end + trail - (start - lead);
                format!("{},{length}", start - lead + usize::from(length > 0))
            };
            _ = writeln!(
                patch,
                "@@ -{} +{} @@",
                range(first.old.start, last.old.end),
                range(first.new.start, last.new.end)
            );
            let mut next = first.old.start - lead;
            for change in hunk {
                self.old.write(&mut patch, ' ', next..change.old.start);
                self.old.write(&mut patch, '-', change.old.clone());
                self.new.write(&mut patch, '+', change.new.clone());
                next = change.old.end;
            }
            self.old.write(&mut patch, ' ', next..next + trail);
        }
        patch
    }
}

impl Lines {
    fn new(text: Rc<str>) -> Self {
        let mut bounds = vec![0];
        bounds.extend(text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        }));
        Self { text, bounds }
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn start(&self, index: usize) -> usize {
        self.bounds[index]
    }

    /// With its line end.
    pub fn line(&self, index: usize) -> &str {
        &self.text[self.bounds[index]..self.bounds[index + 1]]
    }

    /// The line that holds this byte; the last one for the end of the text.
    fn index_at(&self, offset: usize) -> usize {
        self.bounds[..self.count()].partition_point(|&start| start <= offset).saturating_sub(1)
    }

    fn words(&self, lines: &Range<usize>) -> Vec<&str> {
        let text = &self.text[self.bounds[lines.start]..self.bounds[lines.end]];
        text.split(|c: char| c.is_whitespace() || c == '\\').filter(|word| !word.is_empty()).collect()
    }

    fn span_of(&self, part: &str) -> Range<usize> {
        shift(0..part.len(), part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn write(&self, patch: &mut String, sign: char, lines: Range<usize>) {
        for line in lines.map(|index| self.line(index)) {
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            _ = write!(patch, "{sign}{line}{end}");
        }
    }
}

/// The runs of lines that the edits touch. Between two runs, both texts have the same lines.
fn touched(old: &Lines, new: &Lines, edits: &[Edit]) -> Vec<Change> {
    let mut regions: Vec<Change> = Vec::new();
    let (mut removed, mut added) = (0, 0);
    let lines = |text: &Lines, start, end| text.index_at(start)..(text.index_at(end) + 1).min(text.count());
    for edit in edits {
        let start = edit.span.start + added - removed;
        let (mut before, mut after) =
            (lines(old, edit.span.start, edit.span.end), lines(new, start, start + edit.text.len()));
        // At the very end one text may have no line to stand on: step back to a line that both share.
        let shared = regions.last().map_or((0, 0), |last| (last.old.end, last.new.end));
        let gap = before.start.saturating_sub(shared.0).min(after.start.saturating_sub(shared.1));
        (before.start, after.start) = (shared.0 + gap, shared.1 + gap);
        match regions.last_mut() {
            Some(last) if old.index_at(edit.span.start) < last.old.end || new.index_at(start) < last.new.end => {
                (last.old.end, last.new.end) = (before.end, after.end);
            }
            _ => regions.push(Change { old: before, new: after }),
        }
        removed += edit.span.len();
        added += edit.text.len();
    }
    regions
}

fn compare(old: &[&str], new: &[&str]) -> Vec<Change> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = Change { old: head..old.len() - tail, new: head..new.len() - tail };
    if middle.old.len() + middle.new.len() > MAX_COMPARED {
        return vec![middle];
    }
    // The plain `diff` would add 5 kB of shortcuts for inputs longer than these.
    let mut hook = Replace::new(Capture::new());
    let Ok(()) = myers::diff_deadline_raw(&mut hook, old, middle.old, new, middle.new, None);
    let (mut changes, mut at) = (Vec::new(), (head, head));
    for (tag, old, new) in hook.into_inner().ops().iter().map(|op| op.as_tag_tuple()) {
        let end = (at.0 + old.len(), at.1 + new.len());
        if tag != DiffTag::Equal {
            changes.push(Change { old: at.0..end.0, new: at.1..end.1 });
        }
        at = end;
    }
    changes
}

fn shift(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
