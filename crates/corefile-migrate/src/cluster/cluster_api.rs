//! The plan for a cluster whose control plane is a KubeadmControlPlane of Cluster API.

use corefile_syntax::Locator;

use super::kubeadm_library::{Library, crash, outline, path, versions_up_to};
use super::pasted::{RetryJoin, placed};
use super::runbook::Runbook;
use super::situation::Situation;
use super::steps::{self, Placeholder};
use super::text::shown;
use super::types::{Fate, Plan, Preflight, Setting};
use super::versions::CLUSTER_API;
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Error, Info, Warning};
use crate::image::facts::{after_flat_path, version_of};
use crate::image::version_in_tag;
use crate::release::{Release, Releases};

const DNS_FIELDS: &str = "spec.kubeadmConfigSpec.clusterConfiguration.dns";
/// From this release, the annotation that skips CoreDNS also skips the webhook's check of the step.
const WEBHOOK_SKIPS_SINCE: [u8; 3] = [1, 8, 5];

pub fn plan(situation: &Situation, plan: &mut Plan, runbook: &mut Runbook) {
    let newest = newest_coredns(situation, plan);
    let versions = versions_up_to(newest);
    let skips = situation.before.control_plane.as_ref().is_some_and(|plane| plane.skips_coredns);
    let can_skip_webhook = situation.cluster_api.is_none_or(|version| version >= WEBHOOK_SKIPS_SINCE);
    let image = situation.running_image();
    // Both go by the tag, whatever the digest says.
    let from =
        image.as_ref().and_then(|image| image.by_tag.as_ref()).map_or(situation.from.to_string(), ToString::to_string);
    let moves = from != situation.to.version()
        || situation.running.as_ref().is_some_and(|running| Some(running) != situation.target.as_ref());

    let step = webhook_step(situation, versions, &from);
    let webhook = webhook_tag(situation).and(if skips && can_skip_webhook { Ok(()) } else { step.clone() });
    let controller = if skips || !moves { Ok(()) } else { controller(situation, versions, &from) };
    plan.corefile = match (&webhook, &controller) {
        (Err(_), _) | (_, Err(_)) => Fate::Blocked,
        _ if skips || from == situation.to.version() => Fate::Kept,
        _ => Fate::Migrated,
    };
    let controller_passes =
        if skips || !moves { "The controller leaves CoreDNS alone." } else { "The controller can migrate the file." };
    plan.preflight = vec![
        Preflight::new("KubeadmControlPlaneWebhook", "The webhook accepts the tag and the change of release.", webhook),
        Preflight::new("KubeadmControlPlaneController", controller_passes, controller),
    ];
    explain(situation, skips, moves, plan);

    let named = settings(situation, plan, runbook);
    name_control_plane(situation, runbook);
    runbook.add(&[&steps::LOOK, &steps::BACKUP, &steps::HOLD_CONTROLLER]);
    runbook.prepare();
    runbook.change();
    runbook.add(&[&steps::VERIFY]);
    if named && (step.is_ok() || can_skip_webhook) {
        runbook.add(&[&steps::CONTROL_PLANE]);
        if !skips {
            runbook.add(&[&steps::RELEASE_CONTROLLER]);
        }
    } else {
        plan.say(
            Code::ClusterApiStaysSkipped,
            Warning,
            "This image cannot be recorded in the KubeadmControlPlane, so the steps leave the skip annotation on.",
        );
    }
    runbook.set(
        Placeholder::BeforeRollback,
        "First set the skip annotation again, and keep it until the KubeadmControlPlane names the old image. ",
    );
    runbook.add(&[&steps::ROLLBACK]);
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

/// The newest release that this Cluster API can migrate to.
fn newest_coredns(situation: &Situation, plan: &mut Plan) -> Release {
    let limit = match situation.cluster_api {
        Some(version) => CLUSTER_API.iter().rfind(|row| row.since <= version).unwrap_or(&CLUSTER_API[0]),
        None => &CLUSTER_API[CLUSTER_API.len() - 1],
    };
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
    newest
}

/// The webhook's test of the tag that the pasted object has.
fn webhook_tag(situation: &Situation) -> Result<(), String> {
    let Some(tag) = situation.before.control_plane.as_ref().and_then(|plane| plane.tag.as_deref()) else {
        return Ok(());
    };
    if !tag.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-')) {
        return Err(format!("tag {} is invalid", shown(tag)));
    }
    version_in_tag(tag).map(drop).ok_or_else(|| format!("failed to parse CoreDNS version: {tag}"))
}

/// The webhook tests the step only if the object has a tag already, which is assumed when none was pasted.
fn webhook_step(situation: &Situation, versions: Releases, from: &str) -> Result<(), String> {
    let to = situation.to.version();
    if from == to || situation.before.control_plane.as_ref().is_some_and(|plane| plane.tag.is_none()) {
        return Ok(());
    }
    path(versions, from, to)
        .map(drop)
        .map_err(|error| format!("cannot migrate CoreDNS up to '{to}' from '{from}': {error}"))
}

fn controller(situation: &Situation, versions: Releases, from: &str) -> Result<(), String> {
    let to = situation.to.version();
    if let Some(image) = situation.running_image()
        && image.numbers.is_none()
    {
        return Err(format!("\"{}\" does not have a valid image tag", image.reference.name));
    } else if version_in_tag(from) > version_in_tag(to) {
        return Err(format!("toVersion \"{to}\" must be greater than or equal to fromVersion \"{from}\""));
    } else if path(versions, from, from).is_err() {
        return Err(format!("fromVersion \"{from}\" is not a compatible coredns version"));
    }
    let migration = path(versions, from, to).and_then(|path| {
        let servers = outline(situation.before.corefile.as_deref().unwrap_or_default()).ok_or_else(crash)?;
        Library::COREFILE_TOOL.try_migration(&servers, path)
    });
    migration.map_err(|error| format!("unable to migrate CoreDNS corefile: {error}"))
}

fn explain(situation: &Situation, skips: bool, moves: bool, plan: &mut Plan) {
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

/// False if the target cannot be put into the object's fields.
fn settings(situation: &Situation, plan: &mut Plan, runbook: &mut Runbook) -> bool {
    let Some(reference) = situation.target_image().map(|image| image.reference) else { return false };
    // The controller keeps the last part of the running image's name.
    let name = format!("{}/{}", reference.registry, reference.repository);
    let (repository, tag) = (name.rsplit_once('/').map_or("", |(before, _)| before), reference.tag.unwrap_or_default());
    let setting = |field: &str, value: &str| Setting { name: format!("{DNS_FIELDS}.{field}"), value: value.into() };
    plan.settings = vec![setting("imageRepository", repository), setting("imageTag", tag)];
    runbook.set(Placeholder::Repository, repository);
    runbook.set(Placeholder::Image, &format!("{name}:{tag}"));
    true
}

fn name_control_plane(situation: &Situation, runbook: &mut Runbook) {
    let plane = situation.before.control_plane.as_ref();
    let namespace = plane.map_or(r#""${NAMESPACE:?set it to that of the KubeadmControlPlane}""#, |plane| {
        plane.namespace.as_deref().unwrap_or("default")
    });
    let name = plane.and_then(|plane| plane.name.as_deref()).unwrap_or(r#""${CONTROL_PLANE:?set it to its name}""#);
    runbook.set(Placeholder::Management, &format!(r#"kubectl --context "${{MANAGEMENT:?}}" -n {namespace}"#));
    runbook.set(Placeholder::ControlPlane, &format!("kubeadmcontrolplane {name}"));
}
