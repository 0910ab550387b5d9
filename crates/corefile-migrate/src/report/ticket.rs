//! A report as Markdown that is fit to be a change ticket: its sections worst first, with the small things folded.

use super::advisories::{Advisory, Security};
use super::section::Section;
use super::types::Report;
use crate::finding::{Finding, Severity};
use crate::markup::{escape, fenced, inline};

/// What a front end adds to the report.
pub struct Ticket<'a> {
    /// The marks that open a section's heading, such as `##`.
    pub heading: &'a str,
    /// Which image to move to, as [`Report::image_advice`] gives it.
    pub image: Option<&'a str>,
    /// The changes to the files, as a unified diff.
    pub diff: &'a str,
    /// The state of a finding's fix, and how to change that.
    pub describe_fix: &'a dyn Fn(&Finding) -> Option<String>,
}

impl Ticket<'_> {
    /// The sections that are not empty. The title and the verdict are the caller's to write.
    pub fn sections(&self, report: &Report) -> String {
        let mut page = String::new();
        for &section in Section::ALL {
            let mut body = findings(section, &report.findings, self.describe_fix);
            match section {
                Section::FileChanges if !self.diff.is_empty() => {
                    body += &format!("{}# Diff\n\n{}\n\n", self.heading, fenced("diff", self.diff));
                }
                Section::Security => body += &advisories(&report.advisories, &report.security),
                Section::Rollout => body += &self.rollout(report),
                _ => {}
            }
            body += &folded_findings(section, &report.findings);
            if !body.is_empty() {
                page += &format!("{} {}\n\n{body}", self.heading, section.title(report.output.is_some()));
            }
        }
        page
    }

    fn rollout(&self, report: &Report) -> String {
        let mut body = String::new();
        if let Some(image) = self.image {
            body += &format!("Image: {}\n\n", inline(image));
        }
        body + &list(&report.steps(), "- [ ]") + &assumptions(&report.assumes)
    }
}

/// A table of the section's findings that are not folded.
pub fn findings(section: Section, all: &[Finding], describe_fix: &dyn Fn(&Finding) -> Option<String>) -> String {
    let has_fixes = section.findings(all).any(|finding| describe_fix(finding).is_some());
    let mut rows = String::new();
    for finding in section.findings(all).filter(|finding| !finding.folded) {
        let severity = match finding.severity {
            Severity::Error => "**error**",
            Severity::Warning => "**warning**",
            Severity::Info => "note",
        };
        let file = finding.file.as_deref().map(|file| escape(file) + ":").unwrap_or_default();
        let line = finding.span.as_ref().map(|_| finding.line.to_string()).unwrap_or_default();
        rows += &format!("| {severity} | {file}{line} | {} |", message(finding));
        if has_fixes {
            rows += &format!(" {} |", inline(&describe_fix(finding).unwrap_or_default()));
        }
        rows.push('\n');
    }
    match (rows.is_empty(), has_fixes) {
        (true, _) => String::new(),
        (_, true) => format!("| Severity | Line | Finding | Fix |\n|---|---|---|---|\n{rows}\n"),
        (_, false) => format!("| Severity | Line | Finding |\n|---|---|---|\n{rows}\n"),
    }
}

pub fn folded_findings(section: Section, all: &[Finding]) -> String {
    let folded: Vec<String> = section.findings(all).filter(|finding| finding.folded).map(message).collect();
    fold("Smaller changes", &folded)
}

pub fn advisories(all: &[Advisory], security: &Security) -> String {
    if all.is_empty() {
        return String::new();
    }
    let (mut shown, mut folded) = (String::new(), Vec::new());
    for advisory @ Advisory { id, link, .. } in all {
        let line = format!("**{}**: [{id}]({link}). {}", advisory.label(), inline(&advisory.description()));
        if advisory.folded {
            folded.push(line);
        } else {
            shown += &format!("- {line}\n");
        }
    }
    let gap = if shown.is_empty() { "" } else { "\n" };
    let others =
        fold("Advisories of features that this file does not use, of Go and libraries, or with no fix", &folded);
    format!("{}\n\n{shown}{gap}{others}", security.summary(all))
}

pub fn assumptions(assumes: &[String]) -> String {
    match assumes {
        [] => String::new(),
        _ => format!("The verdict takes this on trust:\n\n{}", list(assumes, "-")),
    }
}

fn message(finding: &Finding) -> String {
    inline(&finding.message) + &finding.link.map(|link| format!(" [Source]({link})")).unwrap_or_default()
}

fn fold(title: &str, lines: &[String]) -> String {
    match lines.len() {
        0 => String::new(),
        count => format!("<details><summary>{title} ({count})</summary>\n\n- {}\n\n</details>\n\n", lines.join("\n- ")),
    }
}

fn list(sentences: &[String], marker: &str) -> String {
    let lines: String = sentences.iter().map(|sentence| format!("{marker} {}\n", inline(sentence))).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}
