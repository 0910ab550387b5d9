//! A report for a terminal: its sections worst first, with the small things left for `--all`.

use std::io::{self, Write};

use corefile_migrate::markup::printable;
use corefile_migrate::{Advisory, Finding, Section, Security};

use super::text::Pen;
use super::wording;
use crate::entry::Judged;

pub struct Sections<'a, W> {
    pub pen: Pen,
    /// Show what is folded too.
    pub all: bool,
    pub err: &'a mut W,
}

impl<W: Write> Sections<'_, W> {
    pub fn report(&mut self, judged: &Judged) -> io::Result<()> {
        let report = &judged.report;
        // A check runs over many files, so it says only what is wrong with each.
        let is_full = report.output.is_some() || self.all;
        for &section in Section::ALL {
            let findings: Vec<&Finding> = section.findings(&report.findings).filter(|it| self.shows(it.folded)).collect();
            let lines = match section {
                Section::Security if is_full || report.advisories.iter().any(|it| !it.folded) => {
                    self.advisories(&report.advisories, &report.security)
                }
                Section::Rollout if is_full => rollout(judged),
                _ => Vec::new(),
            };
            if is_full && !(findings.is_empty() && lines.is_empty()) {
                self.heading(section.title(report.output.is_some()))?;
            }
            for finding in findings {
                let source = (&*judged.source_name(finding), &*judged.source(finding).text);
                self.pen.draw(finding, Some(source), wording::fix(finding, report), self.err)?;
            }
            self.paragraph(&lines)?;
        }
        if is_full { self.count_folded(&report.findings, &report.advisories) } else { Ok(()) }
    }

    pub fn shows(&self, folded: bool) -> bool {
        self.all || !folded
    }

    pub fn heading(&mut self, title: &str) -> io::Result<()> {
        writeln!(self.err, "{title}\n{}", "-".repeat(title.len()))
    }

    pub fn advisories(&self, advisories: &[Advisory], security: &Security) -> Vec<String> {
        let line = |it: &Advisory| format!("- {} ({}): {} {}", it.id, it.label().to_lowercase(), it.description(), it.link);
        let shown = advisories.iter().filter(|it| self.shows(it.folded)).map(line);
        advisories.first().map(|_| security.summary(advisories)).into_iter().chain(shown).collect()
    }

    pub fn paragraph(&mut self, lines: &[String]) -> io::Result<()> {
        lines.iter().try_for_each(|line| writeln!(self.err, "{}", printable(line)))?;
        if lines.is_empty() { Ok(()) } else { writeln!(self.err) }
    }

    pub fn count_folded(&mut self, findings: &[Finding], advisories: &[Advisory]) -> io::Result<()> {
        let notes = findings.iter().filter(|it| it.folded).count();
        let advisories = advisories.iter().filter(|it| it.folded).count();
        if self.all || notes + advisories == 0 {
            return Ok(());
        }
        writeln!(self.err, "Folded: smaller changes ({notes}) and other advisories ({advisories}). Add --all to see them.")
    }
}

fn rollout(judged: &Judged) -> Vec<String> {
    let report = &judged.report;
    let mut lines = Vec::from_iter(judged.image_advice().map(|image| format!("Image: {image}")));
    lines.extend((1..).zip(report.steps()).map(|(number, step)| format!("{number}. {step}")));
    if !report.assumes.is_empty() {
        lines.push("The verdict takes this on trust:".into());
        lines.extend(report.assumes.iter().map(|sentence| format!("- {sentence}")));
    }
    lines
}
