//! Tells the operator what kubeadm will do to the Corefile and the Deployment, and what to do about it.

use corefile_syntax::{Locator, TokenKind, tokens};

use super::preview::UNSUPPORTED;
use super::reset::overlooked_edits;
use super::upgrade::Upgrade;
use crate::catalog::Code;
use crate::cluster::pasted::placed;
use crate::cluster::situation::Situation;
use crate::cluster::types::{Fate, Plan};
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::verdict::Verdict;

/// From this Kubernetes minor, kubeadm's readiness probe asks `ready`.
const PROBES_READY_SINCE: u8 = 16;

pub fn explain(upgrade: &Upgrade, plan: &mut Plan) {
    unknown_version(upgrade, plan);
    unsupported_plugins(upgrade, plan);
    if upgrade.kubeadm.library.is_none() {
        plan.say(Code::KubeadmNoChecks, Info, "Before 1.16, kubeadm neither checks nor migrates the Corefile.");
    }
    if !upgrade.kubeadm.known {
        let message = format!(
            "kubeadm {} is newer than this tool, so its checks and what it does to the Corefile are not known. `kubeadm upgrade plan` runs the checks, and names its CoreDNS.",
            upgrade.kubeadm.name()
        );
        plan.say(Code::KubernetesUnverified, Warning, &message);
    }
    fate(upgrade, plan);
    deployment(upgrade, plan);
}

fn unknown_version(Upgrade { situation, kubeadm, today }: &Upgrade, plan: &mut Plan) {
    let Some(error) = &today.version_error else { return };
    let why = match situation.running_image() {
        Some(image) if image.reference.digest.is_some() && !kubeadm.understands_digests() => {
            "Before 1.30 it takes an image's digest for the version."
        }
        Some(image) if image.by_tag.is_none() => {
            "It reads the version from the tag alone, and this image has none there."
        }
        Some(image) if image.suffix().is_some() => "It takes the tag's suffix for part of the version.",
        _ if situation.from > kubeadm.coredns => "The running CoreDNS is newer than any that this kubeadm knows.",
        _ => "Its migration library does not list that version.",
    };
    let stuck = today.fate == Fate::Blocked || today.migration_error.is_some();
    let ignoring =
        if stuck { " Ignoring the checks does not help: the CoreDNS step fails in the same way." } else { "" };
    let message = format!(
        "kubeadm stops with `{error}`. {why} The Corefile is not the cause.{ignoring} Move CoreDNS by hand, as the steps do."
    );
    plan.say(Code::KubeadmUnknownVersion, Warning, &message);
}

fn unsupported_plugins(Upgrade { situation, today, .. }: &Upgrade, plan: &mut Plan) {
    let Some(report) = &situation.report else { return };
    if today.unsupported.is_empty() {
        return;
    }
    let (names, to) = (today.unsupported.join(", "), situation.to);
    let ignore = format!("pass `--ignore-preflight-errors={UNSUPPORTED}`");
    let (code, judgement) = match (report.input_releases.verdict(to), report.verdict) {
        (Verdict::Starts, _) => (
            Code::KubeadmFalseAlarm,
            format!("That is a false alarm: CoreDNS {to} starts with this file. It is safe to {ignore}."),
        ),
        (_, Verdict::Starts) => (
            Code::KubeadmUnsupported,
            format!(
                "The file as it is may not start on CoreDNS {to}, but the migrated one starts. Apply that first, and only then {ignore}."
            ),
        ),
        (_, Verdict::Unknown) => (
            Code::KubeadmUnsupported,
            format!(
                "Whether the file starts on CoreDNS {to} depends on something that this tool cannot see. Check what the other warnings name, and only then {ignore}."
            ),
        ),
        (_, Verdict::Fails) => {
            (Code::KubeadmUnsupported, format!("Do not ignore the check: CoreDNS {to} refuses this file."))
        }
    };
    plan.say(
        code,
        Warning,
        &format!("kubeadm's migration library does not know {names}, so the preflight check fails. {judgement}"),
    );
}

fn fate(Upgrade { situation, today, .. }: &Upgrade, plan: &mut Plan) {
    let Some(corefile) = situation.before.corefile.as_deref() else { return };
    let is_refused =
        situation.report.as_ref().is_some_and(|report| report.input_releases.verdict(report.to) == Verdict::Fails);
    match (today.fate, &today.migration_error) {
        (Fate::Overwritten, _) => overwritten(situation, corefile, plan),
        (Fate::Migrated, _) => {
            let message = "kubeadm's own migration rewrites the file: it drops comments, deeply nested blocks and every other key of the ConfigMap. It leaves the old file under `Corefile-backup`, until a later upgrade overwrites or drops that. Keep a backup of your own, as the steps do.";
            plan.say(Code::KubeadmMigrates, Warning, message);
        }
        (_, Some(error)) => {
            let error = error.to_string().replace('`', "");
            let message = format!(
                "kubeadm tries to migrate the file and fails with `{error}`. It then only warns, and keeps both the Corefile and the old image. Move CoreDNS by hand, as the steps do."
            );
            plan.say(Code::KubeadmMigrationFails, Warning, &message);
        }
        (Fate::Kept, None) if is_refused => {
            let message = format!(
                "kubeadm would keep this Corefile, but CoreDNS {} refuses it, so the new pods would crash. Change the file before kubeadm runs.",
                situation.to
            );
            plan.say(Code::KubeadmKeepsBroken, Warning, &message);
        }
        _ => {}
    }
}

/// What is lost when kubeadm takes the file for its default.
fn overwritten(situation: &Situation, corefile: &str, plan: &mut Plan) {
    let edits = overlooked_edits(corefile);
    if let Some(first) = edits.first() {
        let message = format!(
            "kubeadm will reset this Corefile without a backup, and `{}` will be lost. It takes the file for its default, since it does not compare a single upstream or the cluster's zones. Writing `reload` as `reload 30s` prevents that, as the steps do.",
            edits.join("` and `")
        );
        let mut finding = Finding::new(Code::KubeadmResetsEdit, Warning, message);
        if let Some(start) = situation.text.find(first.as_str()) {
            finding = placed(finding, start..start + first.len(), &mut Locator::new(situation.text));
        }
        return plan.findings.insert(0, finding);
    }
    let mut entries = situation.before.config_map.iter().flat_map(|map| &map.data);
    let has_other_keys = entries.any(|entry| entry.key != "Corefile" && entry.key != "Corefile-backup");
    if has_other_keys || tokens(corefile).any(|token| token.kind == TokenKind::Comment) {
        let message = "kubeadm takes this Corefile for its default, and overwrites the whole ConfigMap with no backup. Your comments and any other keys are lost: put them back from the backup that the steps make.";
        plan.say(Code::KubeadmOverwrites, Warning, message);
    } else {
        let message = "This is kubeadm's default Corefile, so it is replaced by the new default. Any other key of the ConfigMap is dropped.";
        plan.say(Code::KubeadmOverwrites, Info, message);
    }
}

fn deployment(Upgrade { situation, kubeadm, .. }: &Upgrade, plan: &mut Plan) {
    let message = "kubeadm replaces the Deployment and the ClusterRole with its own, which mount only the `Corefile` key. Changes of yours to resources, volumes or scheduling must be made again; from 1.31 a `corednsdeployment` patch keeps them.";
    plan.say(Code::KubeadmReplacesDeployment, Info, message);
    let Some(plugins) = &situation.new_plugins else { return };
    let mut missing = Vec::new();
    if plugins.health.is_none() {
        missing.push("health");
    }
    if plugins.ready.is_none() && kubeadm.minor >= PROBES_READY_SINCE {
        missing.push("ready");
    }
    if !missing.is_empty() {
        let message = format!(
            "kubeadm's Deployment probes `{}`, which this Corefile lacks{}. Add that before you upgrade, or the pods will fail their probes.",
            missing.join("` and `"),
            if plugins.has_unseen_import { ", unless an import that was not supplied has it" } else { "" }
        );
        plan.say(Code::KubeadmProbeNeedsPlugin, Warning, &message);
    }
}
