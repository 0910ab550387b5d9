//! Tells whose image a reference names, and which CoreDNS is inside.

use semver::Version;

use super::facts::{Digest, NodeLocalImage, Vendor, node_local_build, node_local_release};
use super::reference::{Reference, version_in_tag};
use super::registry::{DOCKER_HUB, FLAT_PATH, FROZEN_REGISTRY, KUBERNETES_REGISTRY};
use crate::model::Build;
use crate::release::Release;

#[derive(Clone, Copy)]
pub(crate) enum Publisher {
    /// registry.k8s.io, or its frozen forerunner.
    Kubernetes,
    /// Docker Hub, or Google's cache of it.
    Hub,
    /// Where images wait to be promoted to registry.k8s.io.
    Staging,
    Vendor(&'static Vendor),
    NodeLocal,
    KubeDns,
    /// A mirror or a custom build.
    Other,
    DigestAlone,
}

pub(crate) struct Image<'a> {
    pub reference: Reference<'a>,
    pub publisher: Publisher,
    /// The three numbers that open the tag, whatever they are the version of.
    pub numbers: Option<Version>,
    /// The CoreDNS version that the tag stands for.
    pub by_tag: Option<Version>,
    /// Set where the digest is a known official one.
    pub by_digest: Option<&'static Digest>,
}

impl<'a> Image<'a> {
    pub fn read(text: &'a str) -> Result<Self, String> {
        let reference = Reference::parse(text)?;
        let publisher = publisher(&reference);
        let numbers = reference.tag.and_then(version_in_tag);
        let by_tag = numbers.clone().and_then(|numbers| match publisher {
            Publisher::NodeLocal => as_version(node_local_release(&numbers)?),
            Publisher::KubeDns | Publisher::Vendor(Vendor { v_prefix: None, .. }) => None,
            // Any other numbers may well be a product's own.
            _ if !reference.repository.contains("coredns") => as_version(as_release(&numbers)?),
            _ => (numbers.major <= 1).then_some(numbers),
        });
        let by_digest = reference.digest.and_then(|digest| Digest::with_hex(digest.strip_prefix("sha256:")?));
        Ok(Self { reference, publisher, numbers, by_tag, by_digest })
    }

    /// A runtime pulls by the digest and ignores the tag.
    pub fn version(&self) -> Option<Version> {
        self.by_digest.map_or_else(|| self.by_tag.clone(), |digest| as_version(digest.release))
    }

    pub fn release(&self) -> Option<Release> {
        as_release(&self.version()?)
    }

    /// The tag, if it starts with three numbers.
    pub fn numbered_tag(&self) -> Option<&'a str> {
        if self.numbers.is_some() { self.reference.tag } else { None }
    }

    /// What follows the three numbers in the tag.
    pub fn suffix(&self) -> Option<&'a str> {
        let tag = self.numbered_tag()?;
        Some(&tag[tag.find(['-', '_'])?..])
    }

    pub fn vendor(&self) -> Option<&'static Vendor> {
        if let Publisher::Vendor(vendor) = self.publisher { Some(vendor) } else { None }
    }

    pub fn build(&self) -> Build {
        match self.publisher {
            Publisher::NodeLocal => {
                let running = self.numbers.as_ref().zip(self.release());
                node_local_build(running.map(|(tag, coredns)| NodeLocalImage { tag, coredns }))
            }
            Publisher::Kubernetes | Publisher::Hub | Publisher::Staging => Build::Stock,
            Publisher::Vendor(Vendor { v_prefix: Some(_), .. }) => Build::Stock,
            _ if self.by_digest.is_some() => Build::Stock,
            _ => Build::Unknown,
        }
    }
}

/// What is known of the plugins in an image.
pub(crate) fn build_of(reference: &str) -> Build {
    Image::read(reference).map_or(Build::Unknown, |image| image.build())
}

fn publisher(reference: &Reference) -> Publisher {
    let name = reference.last_component();
    let upstream = reference.repository.split('/').all(|component| component == FLAT_PATH);
    match reference.registry {
        "" => Publisher::DigestAlone,
        _ if name.contains("dns-node-cache") || name == "node-local-dns" => Publisher::NodeLocal,
        _ if name.contains("k8s-dns-") || name.contains("kube-dns") => Publisher::KubeDns,
        KUBERNETES_REGISTRY | FROZEN_REGISTRY if upstream => Publisher::Kubernetes,
        DOCKER_HUB | "mirror.gcr.io" if upstream => Publisher::Hub,
        "gcr.io" if reference.repository == "k8s-staging-coredns/coredns" => Publisher::Staging,
        _ => Vendor::of(reference).map_or(Publisher::Other, Publisher::Vendor),
    }
}

pub(super) fn as_release(version: &Version) -> Option<Release> {
    Release::named(&version.to_string())
}

fn as_version(release: Release) -> Option<Version> {
    version_in_tag(release.version())
}
