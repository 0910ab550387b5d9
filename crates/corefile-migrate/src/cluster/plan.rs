//! The plan of a cluster's upgrade: its entry point and its types, whose JSON form is a stable interface.

use serde::Serialize;

use super::distribution::{NOTES, Route};
use super::runbook::Runbook;
use super::situation::Situation;
use super::{cluster_api, kubeadm, markdown};
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::Finding;
use crate::finding::SCHEMA;
use crate::finding::Severity;
use crate::image::Publisher;
use crate::options::Options;
use crate::release::Release;
use crate::verdict::Verdict;

/// What Linux allows, in bytes.
const LONGEST_ARGUMENT: usize = 128 << 10;

/// Says what the platform's own upgrade will do to the Corefile in `text`, and how to upgrade safely.
///
/// `text` is any document that [`crate::migrate`] takes. It may hold a KubeadmControlPlane, or be empty.
pub fn plan(text: &str, options: &PlanOptions) -> Result<Plan, Error> {
    let mut findings = Vec::new();
    let situation = Situation::new(text, options, &mut findings)?;
    let platform = situation.platform;
    let mut plan = Plan {
        schema: SCHEMA,
        platform: platform.name,
        from: situation.from,
        to: situation.to,
        verdict: situation.report.as_ref().map(|report| report.verdict),
        image: situation.target.clone(),
        preflight: Vec::new(),
        corefile: platform.corefile,
        settings: Vec::new(),
        steps: Vec::new(),
        findings,
        markdown: String::new(),
    };
    let mut runbook = Runbook::new(&situation);
    match platform.route {
        Route::Kubeadm => kubeadm::plan(&situation, &mut plan, &mut runbook),
        Route::ClusterApi => cluster_api::plan(&situation, &mut plan, &mut runbook),
        Route::ByHand => runbook.by_hand(),
        Route::Own => runbook.add(platform.steps),
    }
    // A distribution leaves the ConfigMap that it sets aside for the operator alone.
    if platform.custom.is_some() && situation.before.corefile.is_none() && situation.report.is_some() {
        plan.corefile = Fate::Kept;
    }
    plan.steps = runbook.finish();
    if plan.steps.iter().flat_map(|step| &step.commands).any(|command| command.len() > LONGEST_ARGUMENT) {
        let message = "The Corefile is too long for one argument of a command. Save the text after `-p` in a file, and pass that with `--patch-file`.";
        plan.say(Code::CommandTooLong, Severity::Warning, message);
    }
    if let Some(file) = situation.report.as_ref().and_then(|report| report.files.first()) {
        let message =
            format!("The imported `{}` must change too. Neither the platform nor these steps will do that.", file.name);
        plan.say(Code::ImportsChange, Severity::Warning, &message);
    }
    plan.findings.extend(cluster_api::retry_join(&situation));
    add_notes(&situation, &mut plan);
    plan.findings.sort_by_key(|finding| finding.severity);
    plan.markdown = markdown::markdown(&plan, platform.title);
    Ok(plan)
}

fn add_notes(situation: &Situation, plan: &mut Plan) {
    let platform = situation.platform;
    if let Some(message) = platform.hand_edit {
        plan.say(
            Code::HandEdit,
            if platform.corefile == Fate::Kept { Severity::Info } else { Severity::Warning },
            message,
        );
    }
    if let Some(message) = platform.belongs {
        plan.say(Code::WhereToChange, Severity::Info, message);
    }
    if situation.running_image().is_some_and(|image| matches!(image.publisher, Publisher::KubeDns)) {
        let message = "The steps upgrade CoreDNS, and do not install it. Replace kube-dns with CoreDNS first: kubeadm drops kube-dns in 1.21.";
        plan.say(Code::KubeDnsRunning, Severity::Error, message);
    }
    for note in NOTES {
        if note.releases.contains(situation.to) {
            plan.say(note.code, Severity::Warning, note.message);
        } else if note.releases.contains(situation.from) || note.passes.iter().any(|&minor| situation.passes(minor)) {
            plan.say(note.code, Severity::Info, note.message);
        }
    }
}

/// Start from `default()` and set fields: more may be added.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlanOptions {
    /// A name from [`super::platforms`]. Empty means the one that the image or the document shows, or else kubeadm.
    pub platform: String,
    pub from_kubernetes: Option<String>,
    pub to_kubernetes: Option<String>,
    /// The image that runs today. Without it, the one in the document.
    pub image: Option<String>,
    /// The release of Cluster API. Without it, the newest known.
    pub cluster_api: Option<String>,
    /// How to migrate the file. Its `from` and `to`, if set, outrank the image and the Kubernetes versions.
    pub migration: Options,
}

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
    /// The platform's fields that select the image.
    pub settings: Vec<Setting>,
    /// The runbook, in order.
    pub steps: Vec<Step>,
    /// Errors, then warnings, then notes. The errors and warnings of the migration are among them.
    pub findings: Vec<Finding>,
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
}

impl Fate {
    /// In one sentence.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Overwritten => "The platform's own upgrade would overwrite the Corefile.",
            Self::Migrated => "The platform's own upgrade would rewrite the Corefile, and drop its comments.",
            Self::Kept => "The platform's own upgrade would keep the Corefile as it is.",
            Self::Blocked => "The platform's own upgrade would stop at a failed check.",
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
