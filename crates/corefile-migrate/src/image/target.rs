//! The reference to use for a target release.

use super::facts::*;
use super::identity::{Image, Publisher};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::model::Build;
use crate::release::Release;

/// A place where the project publishes a release.
#[derive(Clone, Copy)]
pub(crate) enum Official {
    Nested(Release),
    Flat(Release),
    Hub(Release),
}

impl Official {
    pub fn on_kubernetes_registry(release: Release) -> Option<Self> {
        [Self::Nested(release), Self::Flat(release)].into_iter().find(|place| place.exists())
    }

    pub fn exists(self) -> bool {
        match self {
            Self::Nested(release) => ON_NESTED_PATH.contains(release),
            Self::Flat(release) => ON_FLAT_PATH.contains(release),
            Self::Hub(release) => ON_HUB.contains(release),
        }
    }

    pub fn registry(self) -> &'static str {
        if matches!(self, Self::Hub(_)) { DOCKER_HUB } else { KUBERNETES_REGISTRY }
    }

    pub fn reference(self) -> String {
        let (path, v, release) = match self {
            Self::Nested(release) => (NESTED_PATH, "v", release),
            Self::Flat(release) => (FLAT_PATH, "", release),
            Self::Hub(release) => (NESTED_PATH, "", release),
        };
        format!("{}/{path}:{v}{release}", self.registry())
    }

    /// `reference` with this place's verified digest, if there is one.
    pub fn pin(self, reference: &str) -> Option<String> {
        let digest = DIGESTS.iter().find(|digest| match self {
            Self::Nested(release) => digest.release == release && digest.pin_on_kubernetes,
            Self::Hub(release) => digest.release == release && digest.pin_on_hub,
            Self::Flat(_) => false,
        })?;
        Some(reference.chars().chain("@sha256:".chars()).chain(digest.hex()).collect())
    }
}

pub(crate) fn best_official(release: Release, prefer_hub: bool) -> Option<Official> {
    let hub = Some(Official::Hub(release)).filter(|hub| hub.exists());
    Official::on_kubernetes_registry(release).filter(|_| !prefer_hub).or(hub)
}

/// Why `release` is a poor target, or is not on registry.k8s.io.
pub(crate) fn availability(release: Release, wants_kubernetes_registry: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some((why, instead)) = release.avoid() {
        let message = format!("Move to CoreDNS {instead} rather than {release}. {why}");
        findings.push(Finding::new(Code::TargetReleaseToAvoid, Warning, message));
    }
    if wants_kubernetes_registry && Official::on_kubernetes_registry(release).is_none() && ON_HUB.contains(release) {
        let known = if after_flat_path(release) { "was never published" } else { "is not known to be" };
        let hub = if release.avoid().is_some() {
            "Whether Docker Hub has it is unverified"
        } else {
            "Use Docker Hub, whose tags have no `v`"
        };
        let message = format!("CoreDNS {release} {known} on `registry.k8s.io`. {hub}.");
        findings.push(Finding::new(Code::TargetNotPublished, Warning, message));
    }
    findings
}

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
            Publisher::Hub => target.official(image, to, true),
            Publisher::Kubernetes | Publisher::Staging | Publisher::KubeDns | Publisher::Nobody => {
                target.official(image, to, false);
            }
            Publisher::NodeLocal => target.node_local(image, to),
            Publisher::Vendor(vendor) => target.of_vendor(image, vendor, to),
            Publisher::Other => target.mirrored(image, to),
        }
        if let Some(from) = image.release().filter(|_| !matches!(image.build(), Build::Subset(_))) {
            target.findings.extend(changes(from, to));
        }
        target
    }

    fn official(&mut self, image: &Image, to: Release, on_hub: bool) {
        self.findings = availability(to, !on_hub);
        let Some(official) = best_official(to, on_hub) else { return };
        let keeps_name = on_hub && image.reference.repository == NESTED_PATH;
        let reference = if keeps_name { format!("{}:{to}", image.reference.name) } else { official.reference() };
        self.pinned = official.pin(&reference);
        self.reference = Some(reference);
    }

    fn node_local(&mut self, image: &Image, to: Release) {
        let tag = NODE_LOCAL_TAGS.iter().rfind(|row| row.coredns == to).map(|row| version_of(row.last));
        let message = match tag {
            _ if image.release() == Some(to) => return self.keep(image),
            Some(tag) if image.suffix().is_some() => {
                format!(
                    "node-local-dns {tag} holds CoreDNS {to}. Its build suffix is the vendor's to give, so look the tag up."
                )
            }
            Some(tag) => {
                let upstream = [KUBERNETES_REGISTRY, FROZEN_REGISTRY].contains(&image.reference.registry);
                let name = if upstream { "registry.k8s.io/dns/k8s-dns-node-cache" } else { image.reference.name };
                self.reference = Some(format!("{name}:{tag}"));
                let message =
                    format!("node-local-dns {tag} holds CoreDNS {to}. That this tag has an image is unverified.");
                return self.findings.push(Finding::new(Code::TargetUnverified, Info, message));
            }
            None => {
                let held = node_local_releases();
                format!("No known node-local-dns holds CoreDNS {to}. Its tags hold {held}.")
            }
        };
        self.findings.push(Finding::new(Code::TargetAskVendor, Warning, message));
    }

    fn of_vendor(&mut self, image: &Image, vendor: &Vendor, to: Release) {
        match vendor.builds {
            _ if image.release() == Some(to) && vendor.builds.is_some() => self.keep(image),
            Some(lookup) => {
                let message = format!(
                    "Only {} can say whether it has a build of CoreDNS {to}, and under which tag. {lookup}",
                    vendor.name
                );
                self.findings.push(Finding::new(Code::TargetAskVendor, Warning, message));
            }
            None => {
                let v = if vendor.v.is_some_and(|v| v.contains(to)) { "v" } else { "" };
                self.reference = ON_HUB.contains(to).then(|| format!("{}:{v}{to}", image.reference.name));
                self.findings = availability(to, false);
                if image.release() != Some(to) {
                    let message = format!("{} copies only some releases. That it has {to} is unverified.", vendor.name);
                    self.findings.push(Finding::new(Code::TargetUnverified, Info, message));
                }
            }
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
        self.findings = availability(to, false);
        let moved = image.release().is_some_and(|from| after_flat_path(from) != after_flat_path(to))
            && !reference.path_ends_with(NESTED_PATH);
        let official = best_official(to, !has_v && !moved);
        // A copy keeps the official digest only if it was copied whole, as this one was.
        self.pinned = official.filter(|_| image.by_digest.is_some()).and_then(|official| official.pin(&name));
        self.reference = Some(name);

        let source =
            official.map_or_else(String::new, |official| format!(" Upstream it is `{}`.", official.reference()));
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
