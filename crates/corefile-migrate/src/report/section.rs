//! The parts of a report as it is shown, the worst first.

use crate::catalog::Topic;
use crate::finding::{Finding, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Section {
    Blocks,
    FileChanges,
    Behaviour,
    Security,
    Dashboards,
    Rollout,
}

impl Section {
    pub const ALL: &[Self] =
        &[Self::Blocks, Self::FileChanges, Self::Behaviour, Self::Security, Self::Dashboards, Self::Rollout];

    pub fn of(finding: &Finding) -> Self {
        if finding.severity == Severity::Error || finding.causes_verdict {
            return Self::Blocks;
        }
        match (finding.topic, &finding.fix) {
            (_, Some(fix)) if fix.applied => Self::FileChanges,
            (Topic::Default | Topic::Deprecation | Topic::Input, _) | (Topic::Start, Some(_)) => Self::FileChanges,
            (Topic::Route | Topic::Behaviour, _) => Self::Behaviour,
            (Topic::Security, _) => Self::Security,
            (Topic::Metrics, _) => Self::Dashboards,
            (Topic::Start | Topic::Image | Topic::Platform, _) => Self::Rollout,
        }
    }

    /// A check has no upgrade to speak of, so some of its titles differ.
    pub fn title(self, is_migration: bool) -> &'static str {
        match (self, is_migration) {
            (Self::Blocks, true) => "Blocks the upgrade",
            (Self::Blocks, false) => "Blocks the start",
            (Self::FileChanges, true) => "Changes to your file",
            (Self::FileChanges, false) => "Your file",
            (Self::Behaviour, true) => "Will behave differently",
            (Self::Behaviour, false) => "Behaviour",
            (Self::Security, _) => "Security",
            (Self::Dashboards, _) => "Dashboards and alerts",
            (Self::Rollout, _) => "Roll out",
        }
    }

    pub fn findings(self, all: &[Finding]) -> impl Iterator<Item = &Finding> {
        all.iter().filter(move |finding| Self::of(finding) == self)
    }
}
