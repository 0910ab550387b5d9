//! The engine's report on the user's work, laid out for display.

use corefile_migrate::{Edit, Finding, Form, Grade, Report, Severity, migrate};
use corefile_syntax::Order;

use crate::text::diff::Diff;
use crate::work::Work;

#[derive(Default)]
pub enum Outcome {
    /// There is no text yet.
    #[default]
    Empty,
    /// The engine would not take the call: an unknown release, or input past a limit.
    Refused(String),
    Done(Box<Analysis>),
}

pub struct Analysis {
    pub report: Report,
    /// The document, then each further file that changed.
    pub documents: Vec<Document>,
}

pub struct Document {
    /// The name under which it is saved.
    pub name: String,
    /// The further file's name; none for the text in the editor.
    pub file: Option<String>,
    pub diff: Diff,
    /// Pairs of a change and a finding that made it, as indexes, in the order of the changes.
    pub reasons: Vec<(usize, usize)>,
}

/// The headings under which findings are listed, most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Attention,
    Changes,
    Optional,
    Notes,
    Folded,
}

impl Outcome {
    pub fn of(work: &mut Work) -> Self {
        if work.text.trim().is_empty() {
            return Self::Empty;
        }
        let mut result = migrate(&work.text, &work.options());
        if result.as_ref().is_ok_and(|report| work.follow(report)) {
            result = migrate(&work.text, &work.options());
        }
        match result {
            Ok(report) => Self::Done(Box::new(Analysis::new(work, report))),
            Err(error) => Self::Refused(error.to_string()),
        }
    }

    pub fn analysis(&self) -> Option<&Analysis> {
        match self {
            Self::Done(analysis) => Some(analysis),
            _ => None,
        }
    }
}

impl Analysis {
    fn new(work: &Work, report: Report) -> Self {
        let output = report.output.as_deref().unwrap_or(&work.text);
        let mut documents =
            vec![Document::new(work, None, Diff::new(work.text.clone(), output.into(), &report.edits), &report)];
        for changed in &report.files {
            let Some(given) = work.files.iter().find(|file| file.name == changed.name) else { continue };
            let whole = [Edit::new(0..given.text.len(), &*changed.output)];
            let diff = Diff::new(given.text.as_str().into(), changed.output.as_str().into(), &whole);
            documents.push(Document::new(work, Some(changed.name.clone()), diff, &report));
        }
        Self { report, documents }
    }

    pub fn finding(&self, id: &str) -> Option<&Finding> {
        self.report.findings.iter().find(|finding| finding.id == id)
    }

    /// The findings of one group. Those named in `pinned` count as of the group given there.
    pub fn group(&self, group: Group, pinned: &[(String, Group)]) -> Vec<&Finding> {
        let of =
            |finding: &Finding| pinned.iter().find(|pin| pin.0 == finding.id).map_or(Group::of(finding), |pin| pin.1);
        let mut findings: Vec<_> = self.report.findings.iter().filter(|finding| of(finding) == group).collect();
        findings.order_by_key(|finding| {
            let grade = finding.fix.as_ref().map(|fix| fix.grade);
            let blocks = grade.map_or(finding.severity == Severity::Error, |grade| grade != Grade::Optional);
            (!blocks, !is_doubt(finding), finding.file.as_deref(), finding.line, finding.column, finding.kind)
        });
        findings
    }
}

impl Document {
    fn new(work: &Work, file: Option<String>, diff: Diff, report: &Report) -> Self {
        let mut reasons = Vec::new();
        for (index, finding) in report.findings.iter().enumerate().filter(|(_, finding)| finding.file == file) {
            let spans = finding.fix.iter().filter(|fix| fix.applied).flat_map(|fix| &fix.spans);
            reasons.extend(spans.filter_map(|span| diff.change_at(span)).map(|change| (change, index)));
        }
        reasons.order();
        reasons.dedup();
        let name = file.as_deref().or(work.name.as_deref()).unwrap_or(match report.form {
            Form::Corefile | Form::Other => "Corefile",
            Form::KubectlDescribe => "coredns.txt",
            _ if work.text.trim_start().starts_with('{') => "coredns.json",
            _ => "coredns.yaml",
        });
        Self { name: name.into(), file, diff, reasons }
    }
}

impl Group {
    pub const ALL: [Self; 5] = [Self::Attention, Self::Changes, Self::Optional, Self::Notes, Self::Folded];

    pub fn of(finding: &Finding) -> Self {
        match finding.fix.as_ref().map(|fix| fix.grade) {
            Some(Grade::Safe | Grade::Review) => Self::Changes,
            Some(Grade::Optional) if finding.severity == Severity::Info || is_applied(finding) => Self::Optional,
            None if finding.folded => Self::Folded,
            None if finding.severity == Severity::Info => Self::Notes,
            _ => Self::Attention,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Attention => "Needs your attention",
            Self::Changes => "Changes",
            Self::Optional => "Optional",
            Self::Notes => "Notes",
            Self::Folded => "Smaller changes",
        }
    }
}

/// Whether it is about something that could not be checked, and so makes the verdict `unknown`.
pub fn is_doubt(finding: &Finding) -> bool {
    finding.causes_verdict && finding.severity != Severity::Error
}

pub fn is_applied(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.applied)
}
