//! The fixes that the user has switched on or off. A choice follows the text that it was made for, and ends with it.

use std::ops::Range;

use corefile_migrate::Finding;
use corefile_syntax::{Locator, Position};

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// The finding's id, with its file under the name that the user gave it.
    pub id: String,
    pub apply: bool,
}

/// An id taken apart: `code:file:line:column+2`, where the file and the count may be missing.
struct Id<'a> {
    code: &'a str,
    file: Option<&'a str>,
    position: Position,
    count: &'a str,
}

impl Choice {
    pub fn new(id: impl Into<String>, apply: bool) -> Self {
        Self { id: id.into(), apply }
    }

    pub fn code(&self) -> &str {
        self.id.split(':').next().unwrap_or_default()
    }

    pub(crate) fn is_in(&self, file: Option<&str>) -> bool {
        Id::read(&self.id).is_some_and(|id| id.file == file)
    }

    /// Moves it to where `follow` says that its byte of `old` stands in `new`. False if that byte is gone.
    pub(crate) fn carry(&mut self, old: &str, new: &str, follow: impl FnOnce(usize) -> Option<usize>) -> bool {
        let Some(id) = Id::read(&self.id) else { return false };
        let Some(offset) = offset_of(old, id.position).and_then(follow) else { return false };
        self.id = Id { position: Locator::new(new).locate(offset), ..id }.write();
        true
    }
}

/// `id` with its file under another name, if that is `old`.
pub(crate) fn renamed(id: &str, old: &str, new: &str) -> Option<String> {
    let id = Id::read(id).filter(|id| id.file == Some(old))?;
    Some(Id { file: Some(new), ..id }.write())
}

/// What two versions of a text share at their start and at their end. The two may overlap.
pub(crate) struct Change<'a> {
    old: &'a str,
    new: &'a str,
    head: usize,
    tail: usize,
}

impl<'a> Change<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Self {
        let head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let tail = old.bytes().rev().zip(new.bytes().rev()).take_while(|(a, b)| a == b).count();
        Self { old, new, head, tail }
    }

    pub fn is_mostly_new(&self) -> bool {
        (self.head + self.tail) * 2 < self.new.len().min(self.old.len())
    }

    /// Where a choice at `offset` now stands, if all that its finding is about is untouched.
    ///
    /// Consent also ends with a change to a line above that opens a block, which may give the fix another zone.
    pub fn follow(&self, offset: usize, finding: Option<&Finding>, is_consent: bool) -> Option<usize> {
        // While the finding is gone, there is no telling how far it reaches.
        let Range { start, end } = finding.map_or(offset..self.old.len(), |finding| self.extent(offset, finding));
        if end <= self.head && end < self.old.len() {
            return Some(offset);
        }
        if start + self.tail < self.old.len() {
            return None;
        }
        let moved = offset + self.new.len() - self.old.len();
        let openings = |above: &'a str| above.lines().filter(|line| line.contains('{'));
        let is_same_place = openings(self.old.get(..offset)?).eq(openings(self.new.get(..moved)?));
        (is_same_place || !is_consent).then_some(moved)
    }

    /// From the first byte that the finding or its fix names, to past the end of the last line.
    fn extent(&self, offset: usize, finding: &Finding) -> Range<usize> {
        let spans = finding.span.iter().chain(finding.fix.iter().flat_map(|fix| &fix.spans));
        let last = spans.map(|span| span.end.saturating_sub(1)).fold(offset, usize::max);
        let rest = self.old.as_bytes().get(last..).unwrap_or_default();
        offset..rest.iter().position(|&byte| byte == b'\n').map_or(self.old.len(), |length| last + length + 1)
    }
}

impl<'a> Id<'a> {
    fn read(id: &'a str) -> Option<Self> {
        let (rest, last) = id.rsplit_once(':')?;
        let (rest, line) = rest.rsplit_once(':')?;
        let (column, count) = last.split_at(last.find('+').unwrap_or(last.len()));
        let (code, file) = rest.split_once(':').map_or((rest, None), |(code, file)| (code, Some(file)));
        Some(Self { code, file, position: Position { line: line.parse().ok()?, column: column.parse().ok()? }, count })
    }

    fn write(&self) -> String {
        let Self { code, file, position: Position { line, column }, count } = self;
        let (colon, file) = (if file.is_some() { ":" } else { "" }, file.unwrap_or_default());
        format!("{code}{colon}{file}:{line}:{column}{count}")
    }
}

pub fn offset_of(text: &str, Position { line, column }: Position) -> Option<usize> {
    let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    for _ in 1..line {
        rest = rest.split_once('\n')?.1;
    }
    let before: usize = rest.chars().take(column.checked_sub(1)? as usize).map(char::len_utf8).sum();
    Some(text.len() - rest.len() + before)
}
