//! Tells whose image a reference names, and which CoreDNS is inside.

use semver::Version;

use super::facts::*;
use super::reference::Reference;
use crate::image::version::version_in_tag;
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
    /// A digest alone.
    Nobody,
}

pub(crate) struct Image<'a> {
    pub reference: Reference<'a>,
    pub publisher: Publisher,
    /// The three numbers that open the tag, whatever they are the version of.
    pub numbers: Option<Version>,
    pub by_tag: Option<Version>,
    pub by_digest: Option<&'static Digest>,
}

impl<'a> Image<'a> {
    pub fn read(text: &'a str) -> Result<Self, String> {
        let reference = Reference::parse(text)?;
        let publisher = publisher(&reference);
        let numbers = reference.tag.and_then(version_in_tag);
        let by_tag = numbers.clone().and_then(|numbers| match publisher {
            Publisher::NodeLocal => semantic(node_local_release(&numbers)?),
            Publisher::KubeDns | Publisher::Vendor(Vendor { v: None, .. }) => None,
            // Any other numbers may well be a product's own.
            _ if !reference.repository.contains("coredns") => semantic(named(&numbers)?),
            _ => (numbers.major <= 1).then_some(numbers),
        });
        let by_digest = reference.digest.and_then(|digest| Digest::with_hex(digest.strip_prefix("sha256:")?));
        Ok(Self { reference, publisher, numbers, by_tag, by_digest })
    }

    /// A runtime pulls by the digest and ignores the tag.
    pub fn version(&self) -> Option<Version> {
        self.by_digest.map_or_else(|| self.by_tag.clone(), |digest| semantic(digest.release))
    }

    pub fn release(&self) -> Option<Release> {
        named(&self.version()?)
    }

    /// What follows the three numbers in the tag.
    pub fn suffix(&self) -> Option<&'a str> {
        let tag = self.reference.tag.filter(|_| self.numbers.is_some())?;
        Some(&tag[tag.find(['-', '_'])?..])
    }

    pub fn vendor(&self) -> Option<&'static Vendor> {
        if let Publisher::Vendor(vendor) = self.publisher { Some(vendor) } else { None }
    }

    pub fn build(&self) -> Build {
        match self.publisher {
            Publisher::NodeLocal => node_local_build(self.release().zip(self.numbers.as_ref())),
            Publisher::Kubernetes | Publisher::Hub | Publisher::Staging => Build::Stock,
            Publisher::Vendor(Vendor { v: Some(_), .. }) => Build::Stock,
            _ if self.by_digest.is_some() => Build::Stock,
            _ => Build::Unknown,
        }
    }
}

fn publisher(reference: &Reference) -> Publisher {
    let name = reference.last_component();
    let upstream = reference.repository.split('/').all(|component| component == FLAT_PATH);
    match reference.registry {
        "" => Publisher::Nobody,
        _ if name.contains("dns-node-cache") || name == "node-local-dns" => Publisher::NodeLocal,
        _ if name.contains("k8s-dns-") || name.contains("kube-dns") => Publisher::KubeDns,
        KUBERNETES_REGISTRY | FROZEN_REGISTRY if upstream => Publisher::Kubernetes,
        DOCKER_HUB | "mirror.gcr.io" if upstream => Publisher::Hub,
        "gcr.io" if reference.repository == "k8s-staging-coredns/coredns" => Publisher::Staging,
        _ => Vendor::of(reference).map_or(Publisher::Other, Publisher::Vendor),
    }
}

pub(super) fn named(version: &Version) -> Option<Release> {
    Release::named(&version.to_string())
}

fn semantic(release: Release) -> Option<Version> {
    version_in_tag(release.version())
}
