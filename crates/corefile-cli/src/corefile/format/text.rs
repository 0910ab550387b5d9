//! Findings drawn under their source lines.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use corefile_migrate::{Finding, Report, Severity};

use crate::files::Judged;
use crate::output::printable;

/// A longer line is not drawn: many findings on one huge line would take quadratic time.
const MAX_LINE_BYTES: usize = 1000;

pub fn findings(judged: &Judged, err: &mut impl Write) -> io::Result<()> {
    let renderer = renderer(AutoStream::choice(&io::stderr()));
    for finding in &judged.report.findings {
        let (name, mut group) = (judged.source_name(finding), heading(finding));
        let (name, line) = (printable(&name), finding.line as usize);
        let drawn = finding.span.as_ref().map(|span| line_around(&judged.source(finding).text, span));
        group = match drawn {
            Some(Some((text, span))) => group.element(
                Snippet::source(text).line_start(line).path(name).annotation(AnnotationKind::Primary.span(span)),
            ),
            Some(None) => group.element(Origin::path(name).line(line).char_column(finding.column as usize)),
            None => group.element(Origin::path(name)),
        };
        let fix = super::fix(finding, &judged.report).map(|fix| Level::HELP.message(printable(&fix).into_owned()));
        let link = finding.link.map(|link| Level::NOTE.message(link));
        writeln!(err, "{}\n", renderer.render(&[group.elements(fix.into_iter().chain(link))]))?;
    }
    Ok(())
}

pub fn verdict(name: &str, report: &Report, err: &mut impl Write) -> io::Result<()> {
    writeln!(err, "{}: {}.", printable(name), super::verdict(report))
}

fn renderer(colour: ColorChoice) -> Renderer {
    if colour == ColorChoice::Never { Renderer::plain() } else { Renderer::styled() }
}

fn heading(finding: &Finding) -> Group<'_> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    };
    Group::with_title(level.primary_title(printable(&finding.message)).id(finding.code))
}

/// The line on which `span` starts, and the part of the span in it.
fn line_around<'a>(text: &'a str, span: &Range<usize>) -> Option<(&'a str, Range<usize>)> {
    let (before, after) = text.split_at_checked(span.start)?;
    let before = &before[before.len() - to_line_end(before.bytes().rev())?..];
    let before = before.trim_start_matches('\u{feff}');
    let after = after[..to_line_end(after.bytes())?].trim_end_matches('\r');
    let line = &text[span.start - before.len()..span.start + after.len()];
    let end = before.len() + span.len().min(after.len());
    (!line.is_empty() && line.is_char_boundary(end)).then_some((line, before.len()..end))
}

fn to_line_end(bytes: impl Iterator<Item = u8>) -> Option<usize> {
    let length = bytes.take(MAX_LINE_BYTES).take_while(|&byte| byte != b'\n').count();
    (length < MAX_LINE_BYTES).then_some(length)
}
