//! Gives findings their positions, their ids and their order.
//!
//! An id is `code:line:column`, or `code:file:line:column` in a further file. Where two findings
//! would share one, the later ones get `+2`, `+3` and so on.

use corefile_syntax::{Locator, Order};
use rustc_hash::FxHashSet;

use crate::catalog::Code;
use crate::document::consent::Files;
use crate::document::index::FileId;
use crate::finding::{Finding, Located, Severity};
use crate::options::Options;

/// Errors, then warnings, notes and folded notes; each group in the order of the files.
pub fn finish(mut located: Vec<Located<FileId>>, files: Files) -> Vec<Finding> {
    let mut in_text_order: Vec<&mut Located<FileId>> = located.iter_mut().collect();
    in_text_order.order_by_key(|located| place(located));
    for in_file in in_text_order.chunk_by_mut(|a, b| a.at == b.at) {
        identify(in_file, files);
    }
    located.order_by_key(|located| (located.finding.severity, located.finding.folded, place(located)));
    let mut findings: Vec<Finding> = located.into_iter().map(|located| located.finding).collect();
    if let Some(unmatched) = unmatched(&findings, files.options) {
        findings.insert(findings.partition_point(|finding| finding.severity == Severity::Error), unmatched);
    }
    findings
}

/// The file, and the offset in it. A finding about the whole document comes first.
fn place(located: &Located<FileId>) -> (FileId, Option<usize>) {
    (located.at, located.finding.span.as_ref().map(|span| span.start))
}

fn identify(in_file: &mut [&mut Located<FileId>], files: Files) {
    let (name, mut locator) = (files.name(in_file[0].at), Locator::new(files.text(in_file[0].at)));
    let (mut previous, mut counts) = (None, Vec::<(Code, u32)>::new());
    for Located { finding, .. } in in_file {
        let position = finding.span.as_ref().map(|span| locator.locate(span.start));
        if std::mem::replace(&mut previous, position) != position {
            counts.clear();
        }
        let mut id = String::with_capacity(finding.code.len() + 12);
        id.push_str(finding.code);
        if let Some(name) = name {
            id.extend([":", name]);
            finding.file = Some(name.into());
        }
        if let Some(position) = position {
            (finding.line, finding.column) = (position.line, position.column);
            push_number(&mut id, ':', position.line);
            push_number(&mut id, ':', position.column);
        }
        match counts.iter_mut().find(|(code, _)| *code == finding.kind) {
            Some((_, count)) => {
                *count += 1;
                push_number(&mut id, '+', *count);
            }
            None => counts.push((finding.kind, 1)),
        }
        finding.id = id;
    }
}

fn push_number(id: &mut String, separator: char, number: u32) {
    id.push(separator);
    id.push_str(itoa::Buffer::new().format(number));
}

/// The warning about ids to accept or skip that no fix has.
fn unmatched(findings: &[Finding], options: &Options) -> Option<Finding> {
    if options.accept.is_empty() && options.skip.is_empty() {
        return None;
    }
    let ids: FxHashSet<&str> =
        findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| &*finding.id).collect();
    let chosen = options.accept.iter().chain(&options.skip).map(|id| id.trim());
    let unmatched: Vec<&str> = chosen.filter(|id| !ids.contains(id)).collect();
    if unmatched.is_empty() {
        return None;
    }
    let message = format!(
        "No finding with a fix has the id `{}`, so accepting or skipping it changed nothing. An id holds a line and \
         a column, which move when the text is edited: copy it from the findings of this text.",
        unmatched.join("`, `")
    );
    Some(Finding::new(Code::UnknownId, Severity::Warning, message))
}
