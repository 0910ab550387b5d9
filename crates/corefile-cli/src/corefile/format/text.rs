//! Findings drawn under their source lines.

use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use anstream::{AutoStream, ColorChoice};
use corefile_migrate::markup::printable;
use corefile_migrate::{Finding, Report, Severity};

use super::wording;

/// A longer line is not drawn: many findings on one huge line would take quadratic time.
const MAX_LINE_BYTES: usize = 1000;

/// Draws on standard error, in colour if that is a terminal and the environment allows.
pub struct Pen(Renderer);

impl Pen {
    pub fn new() -> Self {
        let plain = AutoStream::choice(&io::stderr()) == ColorChoice::Never;
        Self(if plain { Renderer::plain() } else { Renderer::styled() })
    }

    /// `source` is the name and the text of the file that the finding is about.
    pub fn draw(
        &self,
        finding: &Finding,
        source: Option<(&str, &str)>,
        help: Option<String>,
        err: &mut impl Write,
    ) -> io::Result<()> {
        let group = heading(finding).elements(source.map(|(name, text)| place(finding, name, text)));
        let help = help.as_deref().map(|help| Level::HELP.message(printable(help)));
        let link = finding.link.map(|link| Level::NOTE.message(link));
        writeln!(err, "{}\n", self.0.render(&[group.elements(help.into_iter().chain(link))]))
    }
}

pub fn verdict(name: &str, report: &Report, err: &mut impl Write) -> io::Result<()> {
    writeln!(err, "{}: {}.", printable(name), wording::verdict(report))
}

fn place<'a>(finding: &Finding, name: &'a str, text: &'a str) -> Element<'a> {
    let (name, line) = (printable(name), finding.line as usize);
    // A plain note is about what a plugin does, so the words of its line would add nothing.
    let is_plain_note = finding.severity == Severity::Info && finding.fix.is_none();
    match finding.span.as_ref().map(|span| line_around(text, span).filter(|_| !is_plain_note)) {
        Some(Some((text, span))) => {
            // What replaces a control character may be longer than it, which moves the span.
            let moved = |offset: usize| wording::quoted_line(&text[..offset]).len();
            let (text, span) = (wording::quoted_line(text), moved(span.start)..moved(span.end));
            Snippet::source(text).line_start(line).path(name).annotation(AnnotationKind::Primary.span(span)).into()
        }
        Some(None) => Origin::path(name).line(line).char_column(finding.column as usize).into(),
        None => Origin::path(name).into(),
    }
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
