//! The plan for a cluster that kubeadm upgrades.

mod preview;
mod reset;

use corefile_syntax::{Locator, TokenKind, tokens};
use preview::{Preview, UNSUPPORTED, installed_version};

use super::plan::{Fate, Plan, Setting};
use super::runbook::{Runbook, has_plugin, patch, steps};
use super::situation::Situation;
use super::versions::{KUBERNETES, KubernetesVersion};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::image::facts::{KUBERNETES_REGISTRY, after_flat_path};
use crate::release::Release;
use crate::report::Report;
use crate::verdict::Order;
use crate::verdict::Verdict;

pub fn plan(situation: &Situation, plan: &mut Plan, runbook: &mut Runbook) {
    let kubeadm = situation.to_kubernetes.unwrap_or_else(|| assumed_kubeadm(situation.to, plan));
    let corefile = situation.before.corefile.as_deref().unwrap_or_default();
    let tag =
        situation.running_image().map_or_else(|| stock_tag(situation.from), |image| installed_version(&image, kubeadm));
    let today = Preview::new(kubeadm, &tag, corefile);
    plan.preflight = today.checks.clone();
    plan.corefile = if today.failed_checks().is_empty() { today.fate } else { Fate::Blocked };

    explain_checks(situation, kubeadm, &today, plan);
    explain_fate(situation, &today, plan);
    explain_deployment(kubeadm, runbook.corefile.as_deref(), plan);
    let needs_settings = settings(situation, kubeadm, plan, runbook);
    write_runbook(situation, kubeadm, &today, needs_settings, plan, runbook);
}

/// The newest kubeadm that ships `to`, or else the first that ships something later.
fn assumed_kubeadm(to: Release, plan: &mut Plan) -> KubernetesVersion {
    let exact = KUBERNETES.iter().rfind(|row| row.coredns == to);
    let row =
        exact.or_else(|| KUBERNETES.iter().find(|row| row.coredns > to)).unwrap_or(&KUBERNETES[KUBERNETES.len() - 1]);
    plan.say(
        Code::KubernetesAssumed,
        Info,
        &format!("No target Kubernetes version was given, so this previews kubeadm {}.", row.label),
    );
    *row
}

fn stock_tag(release: Release) -> String {
    [if after_flat_path(release) { "v" } else { "" }, release.version()].concat()
}

fn explain_checks(situation: &Situation, kubeadm: KubernetesVersion, today: &Preview, plan: &mut Plan) {
    if let Some(error) = &today.version_error {
        let why = match situation.running_image() {
            Some(image) if image.reference.digest.is_some() && kubeadm.minor < 30 => {
                "Before 1.30 it takes an image's digest for the version."
            }
            Some(image) if image.by_tag.is_none() => {
                "It reads the version from the tag alone, and this image has none there."
            }
            Some(image) if image.suffix().is_some() => "It takes the tag's suffix for part of the version.",
            _ if situation.from > kubeadm.coredns => "Its library knows no release after the one that it ships.",
            _ => "Its library does not list that version.",
        };
        let stuck = today.fate == Fate::Blocked || today.migration_error.is_some();
        let ignoring =
            if stuck { " Ignoring the checks does not help: the CoreDNS step fails in the same way." } else { "" };
        let message = format!(
            "kubeadm stops with `{error}`. {why} That says nothing against the Corefile.{ignoring} Move CoreDNS by hand, as the steps do."
        );
        plan.say(Code::KubeadmUnknownVersion, Warning, &message);
    }
    if let Some(report) = situation.report.as_ref().filter(|_| !today.unsupported.is_empty()) {
        let (names, to) = (today.unsupported.join(", "), situation.to);
        let ignore = format!("pass `--ignore-preflight-errors={UNSUPPORTED}`");
        let (code, judgement) = match (report.input_releases.verdict(to), report.verdict) {
            (Verdict::Starts, _) => (
                Code::KubeadmFalseAlarm,
                format!(
                    "That is only its own ignorance: the file is in fact fine on CoreDNS {to}. It is safe to {ignore}."
                ),
            ),
            (_, Verdict::Starts) => (
                Code::KubeadmUnsupported,
                format!(
                    "The file as it is will not do for CoreDNS {to}, but the migrated one starts. Apply that first, and only then {ignore}."
                ),
            ),
            (_, Verdict::Unknown) => (
                Code::KubeadmUnsupported,
                format!(
                    "Whether the file starts on CoreDNS {to} depends on something unseen. Settle that, and only then {ignore}."
                ),
            ),
            (_, Verdict::Fails) => {
                (Code::KubeadmUnsupported, format!("Do not ignore the check: CoreDNS {to} refuses this file."))
            }
        };
        plan.say(code, Warning, &format!("kubeadm's migration library does not know {names}. {judgement}"));
    }
    if kubeadm.library.is_none() {
        plan.say(Code::KubeadmNoChecks, Info, "Before 1.16, kubeadm neither checks nor migrates the Corefile.");
    }
}

fn explain_fate(situation: &Situation, today: &Preview, plan: &mut Plan) {
    let Some(corefile) = situation.before.corefile.as_deref() else { return };
    let keys = situation.before.config_map.iter().flat_map(|map| &map.data);
    let has_other_keys = keys.into_iter().any(|(key, _)| key != "Corefile" && key != "Corefile-backup");
    match (today.fate, &today.migration_error) {
        (Fate::Overwritten, _) => match reset::overlooked_edits(corefile).as_slice() {
            [] if has_other_keys || tokens(corefile).any(|token| token.kind == TokenKind::Comment) => {
                let message = "kubeadm takes this Corefile for its default, and overwrites the whole ConfigMap with no backup. Your comments and any other keys are lost.";
                plan.say(Code::KubeadmOverwrites, Warning, message);
            }
            [] => plan.say(Code::KubeadmOverwrites, Info, "This is kubeadm's default Corefile, so it is replaced by the new default. Any other key of the ConfigMap is dropped."),
            edits => {
                let message = format!("kubeadm will reset this Corefile without a backup, and `{}` will be lost. It takes the file for its default, since it does not compare a single upstream or the cluster's zones. Writing `reload` as `reload 30s` prevents that, as the steps do.", edits.join("` and `"));
                let finding = Finding::new(Code::KubeadmResetsEdit, Warning, message);
                let span = situation.text.find(edits[0].as_str()).map(|start| start..start + edits[0].len());
                let placed = span.map(|span| Situation::place(&mut Locator::new(situation.text), finding.clone(), span));
                plan.findings.insert(0, placed.unwrap_or(finding));
            }
        },
        (Fate::Migrated, _) => {
            let message = "kubeadm's own migration reprints the file: it drops comments, deeply nested blocks and every other key of the ConfigMap. It leaves the old file under `Corefile-backup`, until a later upgrade overwrites or drops that.";
            plan.say(Code::KubeadmMigrates, Warning, message);
        }
        (_, Some(error)) => {
            let message = format!("kubeadm tries to migrate the file and fails with `{error}`. It then only warns, and keeps both the Corefile and the old image.");
            plan.say(Code::KubeadmMigrationFails, Warning, &message);
        }
        (Fate::Kept, None) if situation.report.as_ref().is_some_and(|report| report.input_releases.verdict(report.to) == Verdict::Fails) => {
            let message = format!("kubeadm sees nothing to migrate, but CoreDNS {} refuses the file as it is. Left to kubeadm, the new pods would crash.", situation.to);
            plan.say(Code::KubeadmKeepsBroken, Warning, &message);
        }
        _ => {}
    }
}

fn explain_deployment(kubeadm: KubernetesVersion, corefile: Option<&str>, plan: &mut Plan) {
    let message = "kubeadm replaces the Deployment and the ClusterRole with its own, which mount only the `Corefile` key. Changes of yours to resources, volumes or scheduling must be made again; from 1.31 a `corednsdeployment` patch keeps them.";
    plan.say(Code::KubeadmReplacesDeployment, Info, message);
    let probed = if kubeadm.minor >= 16 { &["health", "ready"][..] } else { &["health"] };
    let missing: Vec<&str> =
        probed.iter().copied().filter(|plugin| corefile.is_some_and(|file| !has_plugin(file, plugin))).collect();
    if !missing.is_empty() {
        let message = format!(
            "kubeadm's Deployment probes `{}`, which this Corefile lacks. Add that before you upgrade, or the pods will fail their probes.",
            missing.join("` and `")
        );
        plan.say(Code::KubeadmProbeNeedsPlugin, Warning, &message);
    }
}

/// Names the settings that select the target image. True if they differ from kubeadm's own choice.
fn settings(situation: &Situation, kubeadm: KubernetesVersion, plan: &mut Plan, runbook: &mut Runbook) -> bool {
    let Some(reference) = situation.target_image().map(|image| image.reference) else { return true };
    let always_nests = kubeadm.minor == 21 && kubeadm.patch < 2;
    let name = format!("{}/{}", reference.registry, reference.repository);
    let Some(repository) = name.strip_suffix(if always_nests { "/coredns/coredns" } else { "/coredns" }) else {
        let message = format!(
            "kubeadm adds `{}coredns` to `dns.imageRepository`, so it cannot name `{name}`. Copy the image to such a path.",
            if always_nests { "coredns/" } else { "" }
        );
        plan.say(Code::ImageNameUnusable, Warning, &message);
        return false;
    };
    let tag = [reference.tag, reference.digest].into_iter().flatten().collect::<Vec<_>>().join("@");
    let own_tag = tag != stock_tag(kubeadm.coredns);
    runbook.set("repository", repository);
    if own_tag {
        runbook.set("custom_tag", &tag);
    }
    let setting = |name: &str, value: &str| Setting { name: name.into(), value: value.into() };
    plan.settings = vec![setting("dns.imageRepository", repository), setting("dns.imageTag", &tag)];
    let differs = own_tag || reference.registry != KUBERNETES_REGISTRY;
    if !differs {
        let message = format!(
            "kubeadm {} chooses CoreDNS {tag} itself. Leave `dns.imageRepository` and `dns.imageTag` unset, and remove an old `dns.imageTag`, which would hold the old release.",
            kubeadm.label
        );
        plan.say(Code::KubeadmDefaultImage, Info, &message);
    }
    differs
}

/// CoreDNS is moved by hand first, so that kubeadm finds nothing to migrate. Where kubeadm would refuse the
/// result, or several upgrades follow each other, kubeadm goes first.
fn write_runbook(
    situation: &Situation,
    kubeadm: KubernetesVersion,
    today: &Preview,
    needs_settings: bool,
    plan: &mut Plan,
    runbook: &mut Runbook,
) {
    let minors = situation.from_kubernetes.map_or(1, |from| i16::from(kubeadm.minor) - i16::from(from.minor));
    if !(0..=1).contains(&minors) {
        let message = "kubeadm moves up one minor version at a time, and never down. The preview shows the target's kubeadm meeting today's cluster.";
        plan.say(Code::KubernetesSkew, Warning, message);
    }
    let tag =
        situation.target_image().map_or_else(|| stock_tag(situation.to), |image| installed_version(&image, kubeadm));
    let preview = |corefile: &Option<String>| Preview::new(kubeadm, &tag, corefile.as_deref().unwrap_or_default());
    let at_risk = |corefile: &&str| {
        Preview::new(kubeadm, &stock_tag(kubeadm.coredns), corefile).fate == Fate::Overwritten
            && !reset::overlooked_edits(corefile).is_empty()
    };
    if let Some(protected) = runbook.corefile.as_deref().filter(at_risk).and_then(reset::protected) {
        runbook.corefile = Some(protected);
        runbook.set(
            "file_reason",
            "It has `reload 30s`, which means the same as `reload`, so that kubeadm does not reset it.",
        );
    }
    let afterwards = preview(&runbook.corefile);
    let survives = |report: &Report| report.input_releases.verdict(kubeadm.coredns) != Verdict::Fails;
    let can_go_first = today.fate != Fate::Blocked && situation.report.as_ref().is_none_or(survives);
    let kubeadm_first = minors > 1 || (afterwards.fate == Fate::Blocked && can_go_first);
    let met = if kubeadm_first { today } else { &afterwards };
    let mut flags = String::new();
    if !met.failed_checks().is_empty() {
        flags += &format!(" --ignore-preflight-errors={}", met.failed_checks().join(","));
    }
    let interferes =
        !kubeadm_first && situation.to != kubeadm.coredns && met.fate == Fate::Migrated || met.fate == Fate::Blocked;
    if interferes && kubeadm.minor >= 32 {
        flags += " --skip-phases=addon/coredns";
    } else if interferes && minors >= 0 {
        let message = format!(
            "kubeadm {} will not leave CoreDNS {} alone even after these steps. Prefer {}, with a plain tag, until it has run.",
            kubeadm.label, situation.to, kubeadm.coredns
        );
        plan.say(Code::KubeadmRefusesTarget, Warning, &message);
    }
    runbook.set("kubeadm_flags", &flags);
    runbook.set("kubernetes", kubeadm.label);

    let config = if needs_settings { const { &[&steps::KUBEADM_CONFIG] as &[_] } } else { &[] };
    runbook.add(&[&steps::LOOK, &steps::BACKUP]);
    runbook.prepare();
    if kubeadm_first && minors >= 0 {
        if let Some(protected) = situation.before.corefile.as_deref().filter(at_risk).and_then(reset::protected) {
            runbook.set("protected_patch", &patch(&[("Corefile", &protected)]));
            runbook.add(&[&steps::PROTECT]);
        }
        runbook.add(&[if minors > 1 { &steps::KUBEADM_UPGRADES } else { &steps::KUBEADM_UPGRADE }]);
        // Which release and file kubeadm has left behind is not certain, and this order needs neither.
        runbook.order = Order::WithImage;
        runbook.set("file_reason", "This is safe whichever release kubeadm has left running.");
        runbook.change();
        runbook.add(config);
    } else {
        runbook.change();
        runbook.add(config);
        if minors >= 0 && situation.to_kubernetes.is_some() {
            runbook.add(&[&steps::KUBEADM_UPGRADE]);
        }
    }
    if needs_settings {
        runbook.set("before_rollback", "Undo your change to `kubeadm-config` too. ");
    }
    runbook.add(&[&steps::VERIFY, &steps::ROLLBACK]);
}
