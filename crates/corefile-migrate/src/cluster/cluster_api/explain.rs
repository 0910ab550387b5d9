//! Tells the operator what Cluster API will do to CoreDNS, and what to do about it.

use corefile_syntax::Locator;

use super::preview::Preview;
use crate::catalog::Code;
use crate::cluster::kubeadm_library::versions_up_to;
use crate::cluster::pasted::{RetryJoin, placed};
use crate::cluster::situation::Situation;
use crate::cluster::types::{Fate, Plan};
use crate::cluster::versions::{CLUSTER_API, ClusterApiLimit};
use crate::finding::Finding;
use crate::finding::Severity::{Error, Info, Warning};
use crate::image::facts::{after_flat_path, version_of};

pub fn explain(situation: &Situation, preview: &Preview, plan: &mut Plan) {
    let Preview { limit, skips, moves, .. } = *preview;
    if preview.fate == Fate::Unknown {
        let message = "Your Cluster API release is newer than this tool, so how far it can migrate CoreDNS is not known. The steps do not rely on that.";
        plan.say(Code::ClusterApiLimit, Info, message);
    } else {
        explain_limit(situation, limit, plan);
    }
    let annotation = if skips { "This object has it." } else { "The steps set it while they move CoreDNS by hand." };
    let message = format!(
        "With the annotation `controlplane.cluster.x-k8s.io/skip-coredns`, Cluster API leaves CoreDNS alone, and from 1.8.5 its webhook accepts any change of CoreDNS release. {annotation}"
    );
    plan.say(Code::ClusterApiSkip, Info, &message);
    plan.say(Code::ClusterApiNeedsTag, Info, "A Kubernetes upgrade alone never moves CoreDNS: Cluster API acts only when `dns.imageTag` or the repository changes. It adds no `v`, takes no digest, and does not check that the image exists.");
    if moves && !skips {
        let message = "On any change of image, Cluster API drops the ConfigMap's other keys and a pinned digest. Its migration also drops comments, and leaves the old file under `Corefile-backup` only until the next one. Move CoreDNS by hand, as the steps do, to keep them.";
        plan.say(Code::ClusterApiMigrates, Warning, message);
    }
    if !after_flat_path(situation.from) && after_flat_path(situation.to) {
        let message = "At 1.8.0 the repository switches to `coredns/coredns`, with a `v` in the tag. Cluster API makes that switch only if the repository is exactly `registry.k8s.io` or `k8s.gcr.io`; a mirror's path must be given in full.";
        plan.say(Code::ClusterApiRepositorySwitch, Info, message);
    }
    if situation.running_image().is_some_and(|image| !image.reference.names_its_registry()) {
        let message = "The running image names no registry, which Cluster API is expected to refuse (unverified). Write it with `docker.io/` in front.";
        plan.say(Code::ClusterApiNeedsRegistry, Warning, message);
    }
}

/// Flags each `useExperimentalRetryJoin` in the pasted objects.
pub fn retry_join(situation: &Situation) -> Vec<Finding> {
    let reaches_1_31 = situation.to_kubernetes.or(situation.from_kubernetes).is_some_and(|version| version.minor >= 31);
    let broken = reaches_1_31 && situation.cluster_api.is_some_and(|version| version < [1, 8, 0]);
    let message = "Remove `useExperimentalRetryJoin`. It is deprecated since Cluster API 1.2, keeps nodes of Kubernetes 1.31 and later from joining before Cluster API 1.8.0, and was removed in 1.11.";
    let mut locator = Locator::new(situation.text);
    let flag = |RetryJoin { span, is_on }: &RetryJoin| {
        let severity = if !is_on {
            Info
        } else if broken {
            Error
        } else {
            Warning
        };
        placed(Finding::new(Code::ExperimentalRetryJoin, severity, message), span.clone(), &mut locator)
    };
    situation.before.retry_joins.iter().map(flag).collect()
}

/// The newest release that this Cluster API can migrate to, and which ones reach the target.
fn explain_limit(situation: &Situation, limit: &ClusterApiLimit, plan: &mut Plan) {
    let (since, newest) = (version_of(limit.since), limit.newest);
    let subject = match situation.cluster_api {
        Some(version) if version[..2] == limit.since[..2] => "Your Cluster API".into(),
        Some(_) => format!("This tool does not know your Cluster API release, so this previews {since}, which"),
        None => format!("No Cluster API release was given, so this previews {since}, which"),
    };
    // The first row of each minor version that reaches the target.
    let mut able: Vec<_> = CLUSTER_API.iter().filter(|row| versions_up_to(row.newest).contains(situation.to)).collect();
    able.dedup_by(|row, earlier| row.since[..2] == earlier.since[..2]);
    let able: Vec<String> = able.iter().take(3).map(|row| version_of(row.since).to_string()).collect();
    let first = match able.as_slice() {
        [] => format!("No known Cluster API release can migrate to {}.", situation.to),
        _ => format!(
            "Migrating to {} is possible from these Cluster API releases on, each in its own minor version: {}.",
            situation.to,
            able.join(", ")
        ),
    };
    let severity = if versions_up_to(newest).contains(situation.to) { Info } else { Warning };
    plan.say(Code::ClusterApiLimit, severity, &format!("{subject} migrates CoreDNS up to {newest}. {first}"));
}
