//! A plan and its parts. Their JSON form is a stable interface.

use serde::Serialize;

use crate::catalog::Code;
use crate::finding::{Finding, Severity};
use crate::release::Release;
use crate::report::{Advisory, Security, Stage};
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Plan {
    pub schema: u32,
    pub platform: &'static str,
    pub from: Release,
    pub to: Release,
    /// About the file that the steps apply, on the target. Null if no Corefile was given.
    pub verdict: Option<Verdict>,
    /// The image to move to. Null where a finding says why it cannot be named.
    pub image: Option<String>,
    /// The platform's own checks, on the cluster as it is today.
    pub preflight: Vec<Preflight>,
    /// What the platform's own upgrade would do to the file, if none of the steps were taken.
    pub corefile: Fate,
    /// The platform's fields to set, so that it selects the image. Empty where it chooses that image itself.
    pub settings: Vec<Setting>,
    /// Each Kubernetes minor on the way, where there are several and each brings its own CoreDNS.
    pub hops: Vec<Hop>,
    /// The runbook, in order.
    pub steps: Vec<Step>,
    /// Errors, then warnings, notes and folded notes. All those of the migration are among them.
    pub findings: Vec<Finding>,
    /// The migration's own: see [`crate::Report`]. These four are empty or null if no Corefile was given.
    pub rollout: Vec<Stage>,
    pub assumes: Vec<String>,
    pub advisories: Vec<Advisory>,
    pub security: Option<Security>,
    /// All of the above as one document.
    pub markdown: String,
}

impl Plan {
    /// Whether something must be put right before the steps can be followed.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    pub(super) fn say(&mut self, code: Code, severity: Severity, message: &str) {
        self.findings.push(Finding::new(code, severity, message.to_owned()));
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hop {
    /// A minor version, such as `1.33`.
    pub kubernetes: String,
    /// The release that it lands on. Null where that is not known.
    pub coredns: Option<Release>,
    /// About the file as it was given, on that release.
    pub verdict: Option<Verdict>,
    /// The errors and warnings of migrating to that release, except those that the hop before met too.
    /// Empty for the plan's own target, whose findings are the plan's.
    pub findings: Vec<Finding>,
}

impl Hop {
    /// In one sentence.
    pub fn summary(&self) -> String {
        let verdict = if self.verdict == Some(Verdict::Fails) { ", which refuses today's Corefile" } else { "" };
        match self.coredns {
            Some(release) => format!("Kubernetes {} brings CoreDNS {release}{verdict}.", self.kubernetes),
            None => format!("Which CoreDNS Kubernetes {} brings is not known.", self.kubernetes),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Preflight {
    pub name: &'static str,
    pub passes: bool,
    /// For a failure, the platform's own words.
    pub message: String,
}

impl Preflight {
    pub(super) fn new(name: &'static str, passed: &str, result: Result<(), String>) -> Self {
        Self { name, passes: result.is_ok(), message: result.err().unwrap_or_else(|| passed.into()) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    Overwritten,
    Migrated,
    Kept,
    Blocked,
    /// The platform's version is newer than the catalog.
    Unknown,
}

impl Fate {
    /// In one sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Overwritten => "The platform's own upgrade would overwrite the Corefile.",
            Self::Migrated => "The platform's own upgrade would rewrite the Corefile, and drop its comments.",
            Self::Kept => "The platform's own upgrade would keep the Corefile as it is.",
            Self::Blocked => "The platform's own upgrade would stop at a failed check.",
            Self::Unknown => "What the platform's own upgrade would do to the Corefile is not known.",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Setting {
    /// A path of keys, such as `dns.imageTag`.
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Step {
    /// Such as `backup`, `verify` or `rollback`. The rollback is to be run only if something went wrong.
    pub id: &'static str,
    pub title: String,
    /// Plain text, with names between backticks.
    pub text: String,
    /// Settings to merge into the platform's configuration.
    pub yaml: Option<String>,
    /// For a POSIX shell. Each may span lines, and is safe to run again.
    pub commands: Vec<String>,
}

/// What told the source release. Each outranks those after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReleaseOrigin {
    Given,
    Image,
    Document,
    Kubernetes,
    Assumed,
    Unknown,
}
