//! A report for a terminal: its sections worst first, with the small things left for `--all`.

use std::borrow::Cow;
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

/// What a report and a plan both hold.
pub struct Content<'a> {
    pub findings: &'a [Finding],
    pub advisories: &'a [Advisory],
    pub security: Option<&'a Security>,
    /// The lines that end the last section.
    pub rollout: Vec<String>,
    pub is_migration: bool,
}

/// Where a finding stands, as a file's name and text, and what to say of its fix.
pub struct Setting<'a> {
    pub source: Option<(Cow<'a, str>, &'a str)>,
    pub help: Option<String>,
}

impl<W: Write> Sections<'_, W> {
    pub fn report(&mut self, judged: &Judged) -> io::Result<()> {
        let report = &judged.report;
        let mut rollout = Vec::from_iter(judged.image_advice().map(|image| format!("Image: {image}")));
        rollout.extend((1..).zip(report.steps()).map(|(number, step)| format!("{number}. {step}")));
        rollout.extend(assumptions(&report.assumes));
        let content = Content {
            findings: &report.findings,
            advisories: &report.advisories,
            security: Some(&report.security),
            rollout,
            is_migration: report.output.is_some(),
        };
        self.write(content, |finding| Setting {
            source: Some((judged.source_name(finding).into(), &judged.source(finding).text)),
            help: wording::fix(finding, report.output.is_some()),
        })
    }

    pub fn write<'c>(&mut self, content: Content<'c>, setting: impl Fn(&'c Finding) -> Setting<'c>) -> io::Result<()> {
        let Content { findings, advisories, security, mut rollout, is_migration } = content;
        // A check runs over many files, so it says only what is wrong with each.
        let is_full = is_migration || self.all;
        for &section in Section::ALL {
            let shown: Vec<&Finding> = section.findings(findings).filter(|it| self.shows(it.folded)).collect();
            let lines = match (section, security) {
                (Section::Security, Some(security)) if is_full || advisories.iter().any(|it| !it.folded) => {
                    self.advisories(advisories, security)
                }
                (Section::Rollout, _) if is_full => std::mem::take(&mut rollout),
                _ => Vec::new(),
            };
            if is_full && !(shown.is_empty() && lines.is_empty()) {
                self.heading(section.title(is_migration))?;
            }
            for finding in shown {
                let Setting { source, help } = setting(finding);
                self.pen.draw(finding, source.as_ref().map(|(name, text)| (&**name, *text)), help, self.err)?;
            }
            self.paragraph(&lines)?;
        }
        if is_full { self.count_folded(findings, advisories) } else { Ok(()) }
    }

    fn shows(&self, folded: bool) -> bool {
        self.all || !folded
    }

    fn heading(&mut self, title: &str) -> io::Result<()> {
        writeln!(self.err, "{title}\n{}", "-".repeat(title.len()))
    }

    fn advisories(&self, advisories: &[Advisory], security: &Security) -> Vec<String> {
        let line =
            |it: &Advisory| format!("- {} ({}): {} {}", it.id, it.label().to_lowercase(), it.description(), it.link);
        let shown = advisories.iter().filter(|it| self.shows(it.folded)).map(line);
        advisories.first().map(|_| security.summary(advisories)).into_iter().chain(shown).collect()
    }

    fn paragraph(&mut self, lines: &[String]) -> io::Result<()> {
        lines.iter().try_for_each(|line| writeln!(self.err, "{}", printable(line)))?;
        if lines.is_empty() { Ok(()) } else { writeln!(self.err) }
    }

    fn count_folded(&mut self, findings: &[Finding], advisories: &[Advisory]) -> io::Result<()> {
        let notes = findings.iter().filter(|it| it.folded).count();
        let advisories = advisories.iter().filter(|it| it.folded).count();
        if self.all || notes + advisories == 0 {
            return Ok(());
        }
        writeln!(
            self.err,
            "Folded: smaller changes ({notes}) and other advisories ({advisories}). Add --all to see them."
        )
    }
}

pub fn assumptions(assumes: &[String]) -> Vec<String> {
    let opening = assumes.first().map(|_| "The verdict takes this on trust:".to_owned());
    opening.into_iter().chain(assumes.iter().map(|sentence| format!("- {sentence}"))).collect()
}
