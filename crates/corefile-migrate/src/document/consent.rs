//! What was given: the texts, and the fixes that the user accepted and skipped by their ids.

use corefile_syntax::Order;
use rustc_hash::FxHashMap;

use super::index::FileId;
use super::text::{bom, next_line};
use crate::catalog::Code;
use crate::encoding::Encoding;
use crate::options::Options;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Migrate,
    Check,
}

/// The texts as pasted: the document, then the further files.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub document: &'a str,
    pub options: &'a Options,
}

impl<'a> Files<'a> {
    pub fn text(self, file: FileId) -> &'a str {
        file.further_index().map_or(self.document, |index| &self.options.files[index].text)
    }

    pub fn encoding(self, file: FileId) -> Encoding {
        file.further_index().map_or(self.options.encoding, |index| self.options.files[index].encoding)
    }

    /// None for the document.
    pub fn name(self, file: FileId) -> Option<&'a str> {
        file.further_index().map(|index| &*self.options.files[index].name)
    }
}

/// Which fixes the user accepted and skipped. Skipping wins.
pub struct Consent<'a> {
    pub files: Files<'a>,
    pub task: Task,
    /// By file, offset and code.
    choices: FxHashMap<(FileId, usize, &'a str), bool>,
    withheld: Withheld<'a>,
}

/// The fixes that are left out whatever the user chose, for an early stage of a rollout.
#[derive(Clone, Copy)]
pub enum Withheld<'a> {
    These(&'a [Code]),
    AllBut(&'a [Code]),
}

impl Withheld<'_> {
    pub const NONE: Self = Self::These(&[]);

    pub fn contains(self, code: Code) -> bool {
        match self {
            Self::These(codes) => codes.contains(&code),
            Self::AllBut(codes) => !codes.contains(&code),
        }
    }
}

/// An id taken apart. Ids sort in the order of the text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Id<'a> {
    file: FileId,
    line: usize,
    column: usize,
    code: &'a str,
}

impl<'a> Consent<'a> {
    pub fn new(files: Files<'a>, task: Task) -> Self {
        let Options { accept, skip, .. } = files.options;
        let chosen = skip.iter().map(|id| (id, false)).chain(accept.iter().map(|id| (id, true)));
        let mut ids: Vec<_> =
            chosen.filter_map(|(id, accepted)| Some((Id::read(id.trim(), files)?, accepted))).collect();
        ids.order();
        let mut choices = FxHashMap::default();
        for in_file in ids.chunk_by(|(a, _), (b, _)| a.file == b.file) {
            let mut cursor = Cursor::new(files.text(in_file[0].0.file));
            for (id, accepted) in in_file {
                if let Some(offset) = cursor.advance_to(id.line, id.column) {
                    choices.entry((id.file, offset, id.code)).or_insert(*accepted);
                }
            }
        }
        Self { files, task, choices, withheld: Withheld::NONE }
    }

    pub fn withholding(self, withheld: Withheld<'a>) -> Self {
        Self { withheld, ..self }
    }

    pub fn has_choices(&self) -> bool {
        !self.choices.is_empty() || !matches!(self.withheld, Withheld::These([]))
    }

    /// Whether the finding with this code at this byte was accepted or skipped.
    pub fn choice(&self, file: FileId, offset: usize, code: Code) -> Option<bool> {
        if self.withheld.contains(code) {
            return Some(false);
        }
        self.choices.get(&(file, offset, code.name())).copied()
    }

    pub fn applies(&self, file: FileId, offset: usize, code: Code, by_default: bool) -> bool {
        self.task == Task::Migrate && self.choice(file, offset, code).unwrap_or(by_default)
    }

    pub fn in_place(&self) -> bool {
        self.files.options.in_place
    }
}

impl<'a> Id<'a> {
    fn read(id: &'a str, files: Files) -> Option<Self> {
        let (rest, column) = id.rsplit_once(':')?;
        let (rest, line) = rest.rsplit_once(':')?;
        let (code, file) = match rest.split_once(':') {
            Some((code, name)) => {
                (code, FileId::further(files.options.files.iter().position(|file| file.name == name)?))
            }
            None => (rest, FileId::DOCUMENT),
        };
        Some(Self { file, line: line.parse().ok()?, column: column.split('+').next()?.parse().ok()?, code })
    }
}

/// Walks forward through a text, from one position to the next.
struct Cursor<'a> {
    text: &'a str,
    line: usize,
    column: usize,
    offset: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, line: 1, column: 1, offset: bom(text) }
    }

    /// The offset of that position, if the text has it.
    fn advance_to(&mut self, line: usize, column: usize) -> Option<usize> {
        while self.line < line && self.offset < self.text.len() {
            (self.line, self.column, self.offset) = (self.line + 1, 1, next_line(self.text, self.offset));
        }
        let rest_of_line = self.text[self.offset..].chars().take_while(|&c| c != '\n');
        for c in rest_of_line.take(column.saturating_sub(self.column)) {
            (self.column, self.offset) = (self.column + 1, self.offset + c.len_utf8());
        }
        if self.line == line && self.column == column { Some(self.offset) } else { None }
    }
}
