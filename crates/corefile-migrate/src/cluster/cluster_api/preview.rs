//! What Cluster API's webhook and controller do when the KubeadmControlPlane names the target.

use crate::cluster::kubeadm_library::{Library, crash, outline, path, versions_up_to};
use crate::cluster::situation::Situation;
use crate::cluster::text::shown;
use crate::cluster::types::{Fate, Preflight};
use crate::cluster::versions::{CLUSTER_API, ClusterApiLimit};
use crate::image::version_in_tag;
use crate::release::Releases;

/// From this release, the annotation that skips CoreDNS also skips the webhook's check of the step.
const WEBHOOK_SKIPS_SINCE: [u8; 3] = [1, 8, 5];

pub struct Preview {
    pub limit: &'static ClusterApiLimit,
    /// Empty if the given release is too new for the catalog to tell.
    pub checks: Vec<Preflight>,
    pub fate: Fate,
    /// The pasted object has the annotation that skips CoreDNS.
    pub skips: bool,
    /// The image changes.
    pub moves: bool,
    /// The webhook accepts the target, at least while that annotation is on.
    pub can_record_target: bool,
}

impl Preview {
    pub fn new(situation: &Situation) -> Self {
        let limit = match situation.cluster_api {
            Some(version) => CLUSTER_API.iter().rfind(|row| row.since <= version).unwrap_or(&CLUSTER_API[0]),
            None => &CLUSTER_API[CLUSTER_API.len() - 1],
        };
        let versions = versions_up_to(limit.newest);
        let skips = situation.before.control_plane.as_ref().is_some_and(|plane| plane.skips_coredns);
        let can_skip_webhook = situation.cluster_api.is_none_or(|version| version >= WEBHOOK_SKIPS_SINCE);
        let image = situation.running_image();
        // The webhook and the controller go by the tag, whatever the digest says.
        let from = image
            .as_ref()
            .and_then(|image| image.by_tag.as_ref())
            .map_or(situation.from.to_string(), ToString::to_string);
        let moves = from != situation.to.version()
            || situation.running.as_ref().is_some_and(|running| Some(running) != situation.target.as_ref());

        let step = webhook_step(situation, versions, &from);
        let webhook = webhook_tag(situation).and(if skips && can_skip_webhook { Ok(()) } else { step.clone() });
        let controller = if skips || !moves { Ok(()) } else { controller(situation, versions, &from) };
        let fate = match (&webhook, &controller) {
            (Err(_), _) | (_, Err(_)) => Fate::Blocked,
            _ if skips || from == situation.to.version() => Fate::Kept,
            _ => Fate::Migrated,
        };
        let controller_passes = if skips || !moves {
            "The controller leaves CoreDNS alone."
        } else {
            "The controller can migrate the file."
        };
        let checks = vec![
            Preflight::new(
                "KubeadmControlPlaneWebhook",
                "The webhook accepts the tag and the change of release.",
                webhook,
            ),
            Preflight::new("KubeadmControlPlaneController", controller_passes, controller),
        ];
        let (checks, fate) = if is_past_table(situation) { (Vec::new(), Fate::Unknown) } else { (checks, fate) };
        Self { limit, checks, fate, skips, moves, can_record_target: step.is_ok() || can_skip_webhook }
    }
}

/// A later minor version may do anything, and a later patch may reach further than the last row says.
fn is_past_table(situation: &Situation) -> bool {
    let last = &CLUSTER_API[CLUSTER_API.len() - 1];
    let is_past = |given: [u8; 3]| given > last.since && (given[..2] != last.since[..2] || situation.to > last.newest);
    situation.cluster_api.is_some_and(is_past)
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
