//! Gives findings their positions, their ids and their order, and reads the ids that the user chose.
//!
//! An id is `code:line:column`, or `code:file:line:column` in a further file. Where two findings
//! would share one, the later ones get `+2`, `+3` and so on.

use std::ops::Range;

use corefile_syntax::Locator;
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{bom, next_line};
use super::{Encoding, Task};
use crate::options::Options;
use crate::report::{Finding, Severity};

/// The texts as pasted: the document, then the further files.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub document: &'a str,
    pub options: &'a Options,
}

impl<'a> Files<'a> {
    pub fn text(self, file: usize) -> &'a str {
        file.checked_sub(1).map_or(self.document, |index| &self.options.files[index].text)
    }

    pub fn encoding(self, file: usize) -> Encoding {
        file.checked_sub(1).map_or(self.options.encoding, |index| self.options.files[index].encoding)
    }

    /// None for the document.
    pub fn name(self, file: usize) -> Option<&'a str> {
        file.checked_sub(1).map(|index| &*self.options.files[index].name)
    }
}

/// The findings so far, each with its file.
pub struct Findings {
    findings: Vec<Finding>,
    files: Vec<usize>,
}

impl Findings {
    /// Takes over findings that have their spans, without copying them.
    pub fn new(findings: Vec<Finding>, files: Vec<usize>) -> Self {
        Self { findings, files }
    }

    pub fn add(&mut self, file: usize, span: Option<Range<usize>>, finding: Finding) {
        self.findings.push(Finding { span, ..finding });
        self.files.push(file);
    }

    /// Errors, then warnings, then notes; each group in the order of the files.
    pub fn finish(mut self, files: Files) -> Vec<Finding> {
        let places: Vec<(usize, Option<usize>)> = self
            .files
            .iter()
            .zip(&self.findings)
            .map(|(&file, finding)| (file, finding.span.as_ref().map(|span| span.start)))
            .collect();
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_key(|&index| places[index]);
        let (mut locator, mut previous) = (Locator::new(files.document), (0, None));
        let mut codes_here: Vec<(&str, u32)> = Vec::new();
        for &index in &order {
            let (finding, (file, offset)) = (&mut self.findings[index], places[index]);
            if file != previous.0 {
                locator = Locator::new(files.text(file));
            }
            let position = offset.map(|offset| locator.locate(offset));
            if std::mem::replace(&mut previous, (file, position)) != (file, position) {
                codes_here.clear();
            }
            finding.file = files.name(file).map(String::from);
            finding.id = String::with_capacity(finding.code.len() + 12);
            finding.id.push_str(finding.code);
            if let Some(name) = &finding.file {
                finding.id.extend([":", name]);
            }
            if let Some(position) = position {
                (finding.line, finding.column) = (position.line, position.column);
                push_number(&mut finding.id, ':', position.line);
                push_number(&mut finding.id, ':', position.column);
            }
            match codes_here.iter_mut().find(|(code, _)| *code == finding.code) {
                Some((_, count)) => {
                    *count += 1;
                    push_number(&mut finding.id, '+', *count);
                }
                None => codes_here.push((finding.code, 1)),
            }
        }
        let unmatched = self.unmatched(files.options);
        let (mut ranks, mut rank) = (vec![0; order.len()], 0);
        let severities: Vec<Severity> = self.findings.iter().map(|finding| finding.severity).collect();
        for severity in [Severity::Error, Severity::Warning, Severity::Info] {
            for &index in order.iter().filter(|&&index| severities[index] == severity) {
                (ranks[index], rank) = (rank, rank + 1);
            }
        }
        // In place, since findings are large and can be many.
        for index in 0..ranks.len() {
            while ranks[index] != index {
                let rank = ranks[index];
                self.findings.swap(index, rank);
                ranks.swap(index, rank);
            }
        }
        if let Some(unmatched) = unmatched {
            self.findings
                .insert(self.findings.partition_point(|finding| finding.severity == Severity::Error), unmatched);
        }
        self.findings
    }

    fn unmatched(&self, options: &Options) -> Option<Finding> {
        let mut chosen = options.accept.iter().chain(&options.skip).peekable();
        chosen.peek()?;
        let ids: FxHashSet<&str> =
            self.findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| &*finding.id).collect();
        let unmatched: Vec<&str> = chosen.map(|id| id.trim()).filter(|id| !ids.contains(id)).collect();
        let message = format!(
            "No finding with a fix has the id `{}`, so accepting or skipping it changed nothing. An id holds a line and \
             a column, which move when the text is edited: copy it from the findings of this text.",
            unmatched.join("`, `")
        );
        (!unmatched.is_empty()).then(|| Finding::new("unknown-id", Severity::Warning, message))
    }
}

/// Several times faster than `write!`, which shows with 40,000 findings.
fn push_number(id: &mut String, separator: char, number: u32) {
    id.push(separator);
    let digits = (0..=number.checked_ilog10().unwrap_or(0)).rev().map(|place| number / 10_u32.pow(place) % 10);
    id.extend(digits.map(|digit| char::from(b'0' + digit as u8)));
}

/// Which fixes the user accepted and skipped. Skipping wins.
pub struct Consent<'a> {
    pub files: Files<'a>,
    task: Task,
    /// By file, offset and code.
    choices: FxHashMap<(usize, usize, &'a str), bool>,
}

/// An id taken apart. Ids sort in the order of the text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Id<'a> {
    file: usize,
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
        ids.sort_unstable();
        let mut choices = FxHashMap::default();
        for in_file in ids.chunk_by(|(a, _), (b, _)| a.file == b.file) {
            let mut cursor = Cursor::new(files.text(in_file[0].0.file));
            for (id, accepted) in in_file {
                if let Some(offset) = cursor.advance_to(id.line, id.column) {
                    choices.entry((id.file, offset, id.code)).or_insert(*accepted);
                }
            }
        }
        Self { files, task, choices }
    }

    pub fn has_choices(&self) -> bool {
        !self.choices.is_empty()
    }

    /// Whether the finding with this code at this byte was accepted or skipped.
    pub fn choice(&self, file: usize, offset: usize, code: &str) -> Option<bool> {
        self.choices.get(&(file, offset, code)).copied()
    }

    pub fn applies(&self, file: usize, offset: usize, code: &str, by_default: bool) -> bool {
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
            Some((code, name)) => (code, 1 + files.options.files.iter().position(|file| file.name == name)?),
            None => (rest, 0),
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
        (self.line == line && self.column == column).then_some(self.offset)
    }
}
