//! A summary for a pull request or a job: the verdict, a table of findings and the diff.

use std::io::{self, Write};

use super::diff::Diffs;
use super::wording;
use crate::entry::{Entry, Failure, Judged, Named};
use crate::output::printable;

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    let mut diffs = Diffs::default();
    for Entry { named: Named { name, .. }, result, .. } in entries {
        match result {
            Ok(judged) => section(name, judged, &diffs.for_reading(judged), out)?,
            Err(Failure { why, .. }) => writeln!(out, "## {}: error\n\n{}\n", escape(name), inline(why))?,
        }
    }
    Ok(())
}

fn section(name: &str, judged: &Judged, diff: &str, out: &mut impl Write) -> io::Result<()> {
    let report = &judged.report;
    writeln!(out, "## {}: {}\n", escape(name), wording::verdict(report))?;
    if let Some(order) = report.order {
        writeln!(out, "{}\n", order.advice())?;
    }
    if !report.findings.is_empty() {
        writeln!(out, "| Severity | Line | Finding | Fix |\n|---|---|---|---|")?;
        for finding in &report.findings {
            let file = finding.file.as_deref().map(|file| escape(file) + ":").unwrap_or_default();
            let fix = wording::fix(finding, report).unwrap_or_default();
            let (severity, message) = (wording::severity(finding.severity), inline(&finding.message));
            writeln!(out, "| {severity} | {file}{} | {message} | {} |", finding.line, inline(&fix))?;
        }
        writeln!(out)?;
    }
    if !diff.is_empty() {
        writeln!(out, "{}\n", fenced("diff", diff))?;
    }
    Ok(())
}

/// A block of code, whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.strip_suffix('\n').unwrap_or(code))
}

/// A message, whose backticks mark code. One whose code holds a backtick, or what would end a table cell, is escaped whole.
pub fn inline(message: &str) -> String {
    let parts: Vec<&str> = message.split('`').collect();
    if parts.len().is_multiple_of(2) || message.contains("``") || message.contains('|') {
        return escape(message);
    }
    let part =
        |(index, part): (usize, &&str)| if index % 2 == 0 { escape(part) } else { format!("`{}`", printable(part)) };
    parts.iter().enumerate().map(part).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in printable(text).chars() {
        if "\\`*_[]<>|&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
