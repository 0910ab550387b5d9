//! Where the CoreDNS project publishes each release.

use serde::Serialize;

use super::facts::{DIGESTS, ON_FLAT_PATH, ON_HUB, ON_NESTED_PATH, UNVERIFIED_ON_NESTED_PATH, after_flat_path};
use super::registry::{DOCKER_HUB, FLAT_PATH, KUBERNETES_REGISTRY, NESTED_PATH};
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::release::Release;

/// Where the CoreDNS project publishes `release`.
pub fn official(release: Release) -> OfficialImages {
    let places = [Official::on_kubernetes_registry(release), Official::on_hub(release)];
    let image = |place: Official| {
        let reference = place.reference();
        OfficialImage { registry: place.registry(), pinned: place.pin(&reference), reference }
    };
    let images = places.into_iter().flatten().map(image).collect();
    OfficialImages { release, images, findings: availability(release, Registry::Kubernetes) }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OfficialImages {
    pub release: Release,
    /// registry.k8s.io, then Docker Hub. A registry that lacks the release is left out, and a finding says so.
    pub images: Vec<OfficialImage>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OfficialImage {
    pub registry: &'static str,
    pub reference: String,
    /// The same with its digest, where a verified one is known.
    pub pinned: Option<String>,
}

/// The official registry that an image should come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registry {
    Kubernetes,
    Hub,
}

/// A place where the project publishes a release.
#[derive(Clone, Copy)]
pub(crate) enum Official {
    Nested(Release),
    Flat(Release),
    Hub(Release),
}

impl Official {
    fn on_kubernetes_registry(release: Release) -> Option<Self> {
        [Self::Nested(release), Self::Flat(release)].into_iter().find(|place| place.exists())
    }

    fn on_hub(release: Release) -> Option<Self> {
        ON_HUB.contains(release).then_some(Self::Hub(release))
    }

    pub fn exists(self) -> bool {
        match self {
            Self::Nested(release) => ON_NESTED_PATH.contains(release),
            Self::Flat(release) => ON_FLAT_PATH.contains(release),
            Self::Hub(release) => ON_HUB.contains(release),
        }
    }

    fn registry(self) -> &'static str {
        if matches!(self, Self::Hub(_)) { DOCKER_HUB } else { KUBERNETES_REGISTRY }
    }

    pub fn reference(self) -> String {
        match self {
            Self::Nested(release) => format!("{KUBERNETES_REGISTRY}/{NESTED_PATH}:v{release}"),
            Self::Flat(release) => format!("{KUBERNETES_REGISTRY}/{FLAT_PATH}:{release}"),
            Self::Hub(release) => format!("{DOCKER_HUB}/{NESTED_PATH}:{release}"),
        }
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

/// The image of `release` on `registry`. Docker Hub stands in for a release that registry.k8s.io lacks.
pub(crate) fn best_official(release: Release, registry: Registry) -> Option<Official> {
    match registry {
        Registry::Kubernetes => Official::on_kubernetes_registry(release).or(Official::on_hub(release)),
        Registry::Hub => Official::on_hub(release),
    }
}

/// Why `release` is a poor target, or may not be on `registry`.
pub(crate) fn availability(release: Release, registry: Registry) -> Vec<Finding> {
    let mut findings = Vec::from_iter(release_to_avoid(release));
    let only_on_hub = Official::on_kubernetes_registry(release).is_none() && ON_HUB.contains(release);
    if registry == Registry::Kubernetes && only_on_hub {
        let known = if after_flat_path(release) { "was never published" } else { "is not known to be" };
        let hub = if release.avoid().is_some() {
            "Whether Docker Hub has it is unverified"
        } else {
            "Use Docker Hub, whose tags have no `v`"
        };
        let message = format!("CoreDNS {release} {known} on `registry.k8s.io`. {hub}.");
        findings.push(Finding::new(Code::TargetNotPublished, Warning, message));
    }
    if registry == Registry::Kubernetes && UNVERIFIED_ON_NESTED_PATH.contains(release) {
        let message = format!(
            "Whether `registry.k8s.io` has CoreDNS {release} is unverified. Pull the image before you roll it out."
        );
        findings.push(Finding::new(Code::TargetUnverified, Info, message));
    }
    findings
}

/// Why nobody should move to `release`, if that is so.
pub(super) fn release_to_avoid(release: Release) -> Option<Finding> {
    let (why, instead) = release.avoid()?;
    let message = format!("Move to CoreDNS {instead} rather than {release}. {why}");
    Some(Finding::new(Code::TargetReleaseToAvoid, Warning, message))
}
