//! Gives findings their positions, their ids and their order, and reads the ids that the user chose.
//!
//! An id is `code:line:column`, or `code:file:line:column` in a further file. Where two findings
//! would share one, the later ones get `+2`, `+3` and so on.

use std::ops::Range;

use corefile_syntax::Locator;

use super::Encoding;
use super::text::{bom, next_line, sorted};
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
        let order = sorted(places.len(), &|a, b| places[a].cmp(&places[b]));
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
        let ids: Vec<&str> =
            self.findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| &*finding.id).collect();
        let order = sorted(ids.len(), &|a, b| ids[a].cmp(ids[b]));
        let unmatched: Vec<&str> = chosen
            .map(|id| id.trim())
            .filter(|id| order.binary_search_by(|&index| ids[index].cmp(id)).is_err())
            .collect();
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

/// What the user accepted and skipped, by file, offset and code. Skipping wins.
pub struct Choices<'a>(Vec<((usize, usize, &'a str), bool)>);

impl<'a> Choices<'a> {
    pub fn new(files: Files<'a>) -> Self {
        let Options { accept, skip, .. } = files.options;
        let ids = skip.iter().map(|id| (id, false)).chain(accept.iter().map(|id| (id, true)));
        let read: Vec<_> = ids.filter_map(|(id, accepted)| Some((read_id(id.trim(), files)?, accepted))).collect();
        // The walk through the text only goes forward: file, line, column and offset.
        let (mut choices, mut at) = (Vec::new(), (usize::MAX, 0, 0, 0));
        for index in sorted(read.len(), &|a, b| read[a].0.cmp(&read[b].0)) {
            let ((file, line, column, code), accepted) = read[index];
            let text = files.text(file);
            if at.0 != file {
                at = (file, 1, 1, bom(text));
            }
            while at.1 < line && at.3 < text.len() {
                at = (file, at.1 + 1, 1, next_line(text, at.3));
            }
            while let Some(c) = text[at.3..].chars().next().filter(|&c| at.2 < column && c != '\n') {
                at = (file, at.1, at.2 + 1, at.3 + c.len_utf8());
            }
            if (at.1, at.2) == (line, column) {
                choices.push(((file, at.3, code), accepted));
            }
        }
        Self(choices)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the finding with this code at this byte was accepted or skipped.
    pub fn of(&self, file: usize, offset: usize, code: &str) -> Option<bool> {
        let wanted = (file, offset, code);
        let (found, accepted) = self.0.get(self.0.partition_point(|(place, _)| *place < wanted))?;
        (*found == wanted).then_some(*accepted)
    }
}

fn read_id<'a>(id: &'a str, files: Files) -> Option<(usize, usize, usize, &'a str)> {
    let (rest, column) = id.rsplit_once(':')?;
    let (rest, line) = rest.rsplit_once(':')?;
    let (code, file) = match rest.split_once(':') {
        Some((code, name)) => (code, 1 + files.options.files.iter().position(|file| file.name == name)?),
        None => (rest, 0),
    };
    Some((file, line.parse().ok()?, column.split('+').next()?.parse().ok()?, code))
}
