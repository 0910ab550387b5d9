//! A report in plain words, for the page and for the Markdown report.

use corefile_migrate::{Finding, Grade, Report, Severity, Verdict};

use crate::analysis::{is_applied, is_doubt};

pub fn headline(report: &Report) -> String {
    let to = report.to;
    match (report.verdict, report.findings.iter().filter(|finding| is_applied(finding)).count()) {
        (Verdict::Fails, _) => format!("Will not start on CoreDNS {to}"),
        (Verdict::Unknown, _) => format!("Cannot tell whether it starts on CoreDNS {to}"),
        (Verdict::Starts, 0) => format!("Starts on CoreDNS {to} as it is"),
        (Verdict::Starts, changes) => format!("Starts on CoreDNS {to} with {}", count(changes, "change")),
    }
}

/// What the headline leaves out, and what to do next.
pub fn advice(report: &Report) -> String {
    let mut sentences = Vec::new();
    let open = |severity| report.findings.iter().filter(move |f| f.severity == severity && !is_applied(f)).count();
    if report.verdict == Verdict::Fails {
        sentences.push(format!("{} to resolve before you deploy.", count(open(Severity::Error), "problem")));
    } else {
        if report.input_releases.verdict(report.to) == Verdict::Fails {
            sentences.push("Without the changes it would not start.".into());
        }
        if let warnings @ 1.. = open(Severity::Warning) {
            sentences.push(format!("{} to read.", count(warnings, "warning")));
        }
    }
    sentences.extend(report.advice().map(String::from));
    sentences.join(" ")
}

/// The finding to read first when the verdict is not `starts`.
pub fn obstacle(report: &Report) -> Option<&Finding> {
    report.findings.iter().find(|finding| match report.verdict {
        Verdict::Starts => false,
        Verdict::Unknown => is_doubt(finding),
        Verdict::Fails => finding.severity == Severity::Error,
    })
}

/// One or two words on how much a finding matters.
pub fn label(finding: &Finding) -> &'static str {
    match (finding.severity, finding.fix.as_ref().map(|fix| (fix.grade, fix.applied))) {
        (Severity::Error, _) => "Error",
        (_, Some((Grade::Safe, true))) => "Safe",
        (_, Some((Grade::Review, true))) => "Review",
        (_, Some((Grade::Manual, true))) => "Accepted",
        (_, Some((Grade::Optional, true))) => "Applied",
        (Severity::Warning, _) => "Warning",
        (Severity::Info, Some(_)) => "Offered",
        (Severity::Info, None) => "Note",
    }
}

/// Where a finding stands, unless it is about the whole document.
pub fn place(finding: &Finding) -> Option<String> {
    match &finding.file {
        Some(file) => Some(format!("{file}, line {}", finding.line)),
        None => finding.span.as_ref().map(|_| format!("Line {}", finding.line)),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
