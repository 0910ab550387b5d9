//! The reference to use for a target release.

use super::facts::{CHANGES, NODE_LOCAL_TAGS, ON_HUB, Vendor, after_flat_path, node_local_releases, version_of};
use super::identity::{Image, Publisher};
use super::official::{Registry, availability, best_official, release_to_avoid};
use super::registry::{FROZEN_REGISTRY, KUBERNETES_REGISTRY, NESTED_PATH};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::model::Build;
use crate::release::Release;

#[derive(Default)]
pub(super) struct Target {
    pub reference: Option<String>,
    pub pinned: Option<String>,
    pub findings: Vec<Finding>,
}

impl Target {
    /// The image of `to` in the registry and style of `image`.
    pub fn new(image: &Image, to: Release) -> Self {
        let mut target = Self::default();
        match image.publisher {
            Publisher::Hub => target.official(image, to, Registry::Hub),
            Publisher::Kubernetes | Publisher::Staging | Publisher::KubeDns | Publisher::DigestAlone => {
                target.official(image, to, Registry::Kubernetes);
            }
            Publisher::NodeLocal => target.node_local(image, to),
            Publisher::Vendor(vendor) => target.of_vendor(image, vendor, to),
            Publisher::Other => target.mirrored(image, to),
        }
        // node-local-dns has a Dockerfile of its own.
        if let Some(from) = image.release()
            && !matches!(image.publisher, Publisher::NodeLocal)
        {
            target.findings.extend(changes(from, to));
        }
        target
    }

    fn official(&mut self, image: &Image, to: Release, registry: Registry) {
        self.findings = availability(to, registry);
        let Some(official) = best_official(to, registry) else { return };
        let keeps_name = registry == Registry::Hub && image.reference.repository == NESTED_PATH;
        let reference = if keeps_name { format!("{}:{to}", image.reference.name) } else { official.reference() };
        self.pinned = official.pin(&reference);
        self.reference = Some(reference);
    }

    fn node_local(&mut self, image: &Image, to: Release) {
        if image.release() == Some(to) {
            return self.keep(image);
        }
        let Some(row) = NODE_LOCAL_TAGS.iter().rfind(|row| row.coredns == to) else {
            let held = node_local_releases();
            let message =
                format!("No known node-local-dns image holds CoreDNS {to}. Choose one of these releases: {held}.");
            return self.findings.push(Finding::new(Code::TargetAskVendor, Warning, message));
        };
        let tag = version_of(row.last);
        if image.suffix().is_some() {
            let message = format!(
                "node-local-dns {tag} holds CoreDNS {to}. Look up the full tag with your vendor, who adds a build suffix."
            );
            return self.findings.push(Finding::new(Code::TargetAskVendor, Warning, message));
        }
        let is_upstream = [KUBERNETES_REGISTRY, FROZEN_REGISTRY].contains(&image.reference.registry);
        let name = if is_upstream { "registry.k8s.io/dns/k8s-dns-node-cache" } else { image.reference.name };
        self.reference = Some(format!("{name}:{tag}"));
        let message = format!(
            "node-local-dns {tag} holds CoreDNS {to}. Check that the registry has this tag before you roll it out."
        );
        self.findings.push(Finding::new(Code::TargetUnverified, Info, message));
    }

    fn of_vendor(&mut self, image: &Image, vendor: &Vendor, to: Release) {
        let (name, holds_target) = (vendor.name, image.release() == Some(to));
        if let Some(lookup) = vendor.builds {
            if holds_target {
                return self.keep(image);
            }
            let message =
                format!("Only {name} can say whether it has a build of CoreDNS {to}, and under which tag. {lookup}");
            return self.findings.push(Finding::new(Code::TargetAskVendor, Warning, message));
        }
        let v = if vendor.v_prefix.is_some_and(|releases| releases.contains(to)) { "v" } else { "" };
        self.reference = ON_HUB.contains(to).then(|| format!("{}:{v}{to}", image.reference.name));
        self.findings.extend(release_to_avoid(to));
        if !holds_target {
            let message = format!("{name} copies only some releases. Check that it has {to} before you roll it out.");
            self.findings.push(Finding::new(Code::TargetUnverified, Info, message));
        }
    }

    fn mirrored(&mut self, image: &Image, to: Release) {
        let (reference, tag) = (image.reference, image.reference.tag.unwrap_or_default());
        if image.by_tag == image.version() && image.release() == Some(to) {
            return self.keep(image);
        }
        // A proxy cache spells its upstream in the path, and has that registry's tags.
        let proxied = ["registry.k8s.io/coredns/coredns", "k8s.gcr.io/coredns/coredns"];
        let has_v = tag.starts_with(['v', 'V']) || proxied.iter().any(|end| reference.path_ends_with(end));
        let name = format!("{}:{}{to}", reference.name, if has_v { "v" } else { "" });
        self.findings.extend(release_to_avoid(to));
        let moved = image.release().is_some_and(|from| after_flat_path(from) != after_flat_path(to))
            && !reference.path_ends_with(NESTED_PATH);
        let official = best_official(to, if has_v || moved { Registry::Kubernetes } else { Registry::Hub });
        // A copy keeps the official digest only if it was copied whole, as this one was.
        if image.by_digest.is_some() {
            self.pinned = official.and_then(|official| official.pin(&name));
        }
        self.reference = Some(name);

        let source = official
            .map_or_else(String::new, |official| format!(" The official image to copy is `{}`.", official.reference()));
        let suffix = if image.suffix().is_some() { " Add your own build suffix." } else { "" };
        let message = format!("Check that your registry has this tag before you roll it out.{source}{suffix}");
        self.findings.push(Finding::new(Code::TargetUnverified, Info, message));
        if moved {
            let message = "After 1.7.0 the Kubernetes registry moved from `coredns:X.Y.Z` to `coredns/coredns:vX.Y.Z`. Check which path and tag your mirror uses: kubeadm asks a mirror for the flat path, with the `v`.";
            self.findings.push(Finding::new(Code::TargetPathMoved, Warning, message));
        }
        if image.build() == Build::Unknown {
            let message = "If this is a custom build, build the target too: a stock image will not start with an external plugin.";
            self.findings.push(Finding::new(Code::TargetExternalPlugins, Info, message));
        }
    }

    /// The image already holds the target, under a tag that its registry has.
    fn keep(&mut self, image: &Image) {
        self.reference = image.reference.tag.map(|tag| format!("{}:{tag}", image.reference.name));
        self.pinned =
            self.reference.as_ref().zip(image.reference.digest).map(|(name, digest)| format!("{name}@{digest}"));
    }
}

/// Whether it says what a move means for the container. A migration's report tells those that concern its file.
pub fn is_container_change(finding: &Finding) -> bool {
    CHANGES.iter().any(|change| change.code == finding.kind)
}

/// What the move means for the container.
pub(crate) fn changes(from: Release, to: Release) -> impl Iterator<Item = Finding> {
    CHANGES.iter().filter_map(move |change| {
        let message = match (change.releases.contains(from), change.releases.contains(to)) {
            (false, true) => change.entering,
            (true, false) => change.leaving?,
            _ => return None,
        };
        Some(Finding { release: change.releases.first(), ..Finding::new(change.code, Warning, message) })
    })
}
