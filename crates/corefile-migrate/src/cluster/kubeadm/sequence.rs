//! The order of the steps around kubeadm's own upgrade.
//!
//! CoreDNS is moved by hand first, so that kubeadm finds nothing to migrate. Where kubeadm would refuse the result, or
//! several upgrades follow each other, kubeadm goes first.

use super::preview::{Preview, installed_version, stock_tag};
use super::reset::protected;
use super::upgrade::Upgrade;
use crate::catalog::Code;
use crate::cluster::runbook::Runbook;
use crate::cluster::stages::{Stage, StageFile};
use crate::cluster::steps::{self, Placeholder};
use crate::cluster::text::patch;
use crate::cluster::types::{Fate, Plan};
use crate::finding::Severity::{Info, Warning};
use crate::report::Report;
use crate::verdict::Verdict;

/// From this Kubernetes minor, `kubeadm upgrade apply` takes `--skip-phases`.
const SKIPS_PHASES_SINCE: u8 = 32;
/// From this one, `kubeadm upgrade node` upgrades a control-plane node without being told so.
const PLAIN_NODE_SINCE: u8 = 15;

pub fn add_steps<'a>(upgrade: &Upgrade<'a>, needs_settings: bool, plan: &mut Plan, runbook: &mut Runbook<'a>) {
    let Upgrade { situation, kubeadm, today } = upgrade;
    let minors = upgrade.minors();
    explain_skew(minors, plan);
    protect_last_file(upgrade, runbook);
    let tag =
        situation.target_image().map_or_else(|| stock_tag(situation.to), |image| installed_version(&image, *kubeadm));
    let afterwards = Preview::new(*kubeadm, &tag, runbook.corefile().unwrap_or_default());
    let upgrades = minors >= 0 && situation.to_kubernetes.is_some();
    let kubeadm_first = upgrades && (minors > 1 || (afterwards.fate == Fate::Blocked && can_go_first(upgrade)));

    let preview = if kubeadm_first { today } else { &afterwards };
    let migrates_again = !kubeadm_first && situation.to != kubeadm.coredns && preview.fate == Fate::Migrated;
    let interferes = migrates_again || preview.fate == Fate::Blocked;
    let skips = interferes && upgrades && kubeadm.minor >= SKIPS_PHASES_SINCE;
    if interferes && !skips && minors >= 0 {
        explain_refusal(upgrade, plan);
    }
    let failed = preview.failed_checks().join(",");
    let ignore = if failed.is_empty() { failed } else { format!(" --ignore-preflight-errors={failed}") };
    runbook.set(Placeholder::IgnoreChecks, &ignore);
    runbook.set(Placeholder::SkipAddon, if skips { " --skip-phases=addon/coredns" } else { "" });
    runbook
        .set(Placeholder::NodePhase, if kubeadm.minor < PLAIN_NODE_SINCE { " experimental-control-plane" } else { "" });

    runbook.add(&[&steps::LOOK, &steps::BACKUP]);
    runbook.prepare();
    if kubeadm_first {
        upgrade_first(upgrade, runbook);
    }
    runbook.change();
    if needs_settings {
        runbook.add(&[&steps::KUBEADM_CONFIG]);
        runbook.set(Placeholder::BeforeRollback, "Undo your change to `kubeadm-config` too.");
    }
    if upgrades && !kubeadm_first {
        runbook.add(&[&steps::KUBEADM_UPGRADE]);
    }
    runbook.add(&[&steps::VERIFY, &steps::ROLLBACK]);
}

fn explain_refusal(Upgrade { situation, kubeadm, .. }: &Upgrade, plan: &mut Plan) {
    let (severity, remedy) = match situation.to_kubernetes {
        Some(_) => (
            Warning,
            format!(
                "Run CoreDNS {}, with no suffix or digest in its image, until kubeadm has finished.",
                kubeadm.coredns
            ),
        ),
        None => (Info, "Make another plan before you upgrade Kubernetes.".into()),
    };
    let message = format!(
        "Even after these steps, kubeadm {} will stop at CoreDNS {} or rewrite its Corefile. {remedy}",
        kubeadm.label, situation.to
    );
    plan.say(Code::KubeadmRefusesTarget, severity, &message);
}

fn explain_skew(minors: i16, plan: &mut Plan) {
    let message = match minors {
        ..0 => "kubeadm cannot downgrade Kubernetes, so the steps move only CoreDNS.",
        0 | 1 => return,
        2.. => {
            "kubeadm upgrades one minor version at a time; for kubeadm's own checks, this preview skips the ones between. Make a plan for each of those upgrades."
        }
    };
    plan.say(Code::KubernetesSkew, Warning, message);
}

/// Whether kubeadm gets through with today's cluster, and the release that it deploys starts with today's file.
fn can_go_first(Upgrade { situation, kubeadm, today }: &Upgrade) -> bool {
    let survives = |report: &Report| report.input_releases.verdict(kubeadm.coredns) != Verdict::Fails;
    today.fate != Fate::Blocked && situation.report.as_ref().is_none_or(survives)
}

fn protect_last_file<'a>(Upgrade { situation, kubeadm, .. }: &Upgrade<'a>, runbook: &mut Runbook<'a>) {
    let Some(corefile) = runbook.corefile().and_then(|corefile| protected(*kubeadm, corefile)) else { return };
    if runbook.stages.iter().all(|stage| stage.file.is_none()) {
        runbook
            .stages
            .insert(0, Stage { file: Some(StageFile::new(situation.text)), moves_image: false, reason: None });
    }
    if let Some(Stage { file: Some(file), reason, .. }) = runbook.stages.iter_mut().rfind(|stage| stage.file.is_some())
    {
        file.objects.corefile = Some(corefile);
        *reason = Some("It has `reload 30s`, which means the same as `reload`, so that kubeadm does not reset it.");
    }
}

fn upgrade_first(upgrade: &Upgrade, runbook: &mut Runbook) {
    let todays_file = upgrade.situation.before.corefile.as_deref();
    if let Some(corefile) = todays_file.and_then(|corefile| protected(upgrade.kubeadm, corefile)) {
        runbook.set(Placeholder::ProtectedPatch, &patch([("Corefile", corefile.as_str())]));
        runbook.add(&[&steps::PROTECT]);
    }
    runbook.add(&[if upgrade.minors() > 1 { &steps::KUBEADM_UPGRADES } else { &steps::KUBEADM_UPGRADE }]);
    // Which release and file kubeadm has left behind is not certain, and a single stage needs neither.
    let moves_image = runbook.stages.iter().any(|stage| stage.moves_image);
    if let Some(file) = runbook.stages.iter_mut().rev().find_map(|stage| stage.file.take()) {
        let reason = Some("This is safe whichever release kubeadm has left running.");
        runbook.stages = vec![Stage { file: Some(file), moves_image, reason }];
    }
}
