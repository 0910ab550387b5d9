//! What the catalog knows of images: who publishes which release, under which name and digest.

use std::ops::RangeInclusive;

use semver::Version;

use super::reference::Reference;
use crate::catalog::Code;
use crate::model::Build;
use crate::release::{Release, Releases};

crate::catalog::platforms::image_tables!();

pub(crate) struct Digest {
    pub release: Release,
    sha256: [u8; 32],
    pub pin_on_kubernetes: bool,
    pub pin_on_hub: bool,
    /// The releases of the Go library that call it released, if they know its version.
    pub libraries: RangeInclusive<u8>,
}

/// What a move into or out of some releases means for the container.
pub(crate) struct Change {
    pub code: Code,
    pub releases: Releases,
    pub entering: &'static str,
    pub leaving: Option<&'static str>,
}

/// The fields are described in catalog/platforms/images.toml.
pub(crate) struct Vendor {
    pub name: &'static str,
    pub platform: &'static str,
    host: &'static str,
    repositories: &'static [&'static str],
    mark: Option<&'static str>,
    pub v_prefix: Option<Releases>,
    pub builds: Option<&'static str>,
}

/// The tags of node-local-dns that hold one CoreDNS release.
pub(crate) struct NodeLocalTags {
    first: [u8; 3],
    pub last: [u8; 3],
    pub coredns: Release,
}

/// From this tag on, node-local-dns has the first `count` of `NODE_LOCAL_PLUGINS`.
pub(crate) struct NodeLocalCount {
    since: [u8; 3],
    count: usize,
}

/// A tag of node-local-dns, and the CoreDNS release inside.
#[derive(Clone, Copy)]
pub(crate) struct NodeLocalImage<'a> {
    pub tag: &'a Version,
    pub coredns: Release,
}

impl Digest {
    pub fn with_hex(hex: &str) -> Option<&'static Self> {
        DIGESTS.iter().find(|digest| digest.hex().eq(hex.chars()))
    }

    pub fn hex(&self) -> impl Iterator<Item = char> {
        let nibbles = self.sha256.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16))
    }
}

impl Vendor {
    pub fn of(reference: &Reference) -> Option<&'static Self> {
        let marked = |vendor: &Self| vendor.mark.zip(reference.tag).is_some_and(|(mark, tag)| tag.contains(mark));
        VENDORS
            .iter()
            .find(|vendor| marked(vendor) || vendor.repositories.iter().any(|end| reference.path_ends_with(end)))
    }

    /// Whether the reference is on the vendor's own registry, and not a copy.
    pub fn hosts(&self, reference: &Reference) -> bool {
        reference.registry.ends_with(self.host) && self.repositories.contains(&reference.repository)
    }

    /// The build suffix that all the vendor's tags have, if `tag` lacks it.
    pub fn missing_mark(&self, tag: &str) -> Option<&'static str> {
        self.mark.filter(|mark| !tag.contains(mark))
    }
}

pub(crate) fn version_of([major, minor, patch]: [u8; 3]) -> Version {
    Version::new(major.into(), minor.into(), patch.into())
}

/// The CoreDNS release inside a tag of node-local-dns.
pub(crate) fn node_local_release(tag: &Version) -> Option<Release> {
    let holds = |row: &&NodeLocalTags| (version_of(row.first)..=version_of(row.last)).contains(tag);
    NODE_LOCAL_TAGS.iter().find(holds).map(|row| row.coredns)
}

/// The plugins in a tag of node-local-dns; those of the newest when the tag is not known.
pub(crate) fn node_local_plugins(tag: Option<&Version>) -> &'static [&'static str] {
    let Some(tag) = tag else { return NODE_LOCAL_PLUGINS };
    let row = NODE_LOCAL_COUNTS.iter().rfind(|row| version_of(row.since) <= *tag);
    row.map_or(NODE_LOCAL_PLUGINS, |row| &NODE_LOCAL_PLUGINS[..row.count])
}

/// node-local-dns on each release: the newest tag that holds it or an older one, or else the tag that is `running`.
pub(crate) fn node_local_build(running: Option<NodeLocalImage>) -> Build {
    let plugins_on = |release: Release| {
        let newest = NODE_LOCAL_TAGS.iter().filter(|row| row.coredns <= release).max_by_key(|row| row.coredns);
        match running {
            Some(image) if image.coredns == release => node_local_plugins(Some(image.tag)),
            _ => node_local_plugins(Some(&version_of(newest.unwrap_or(&NODE_LOCAL_TAGS[0]).last))),
        }
    };
    let mut builds: Vec<(Releases, &[&str])> = Vec::new();
    for release in Releases::ALL.iter() {
        match builds.last_mut() {
            Some((releases, plugins)) if *plugins == plugins_on(release) => *releases |= release.into(),
            _ => builds.push((release.into(), plugins_on(release))),
        }
    }
    Build::Subset(builds.into())
}

/// The releases that some tag of node-local-dns holds.
pub(crate) fn node_local_releases() -> Releases {
    NODE_LOCAL_TAGS.iter().fold(Releases::NONE, |held, row| held | row.coredns.into())
}

/// Whether `release` is after the last one on the flat path, so that kubeadm names it `coredns/coredns:vX.Y.Z`.
pub(crate) fn after_flat_path(release: Release) -> bool {
    Some(release) > ON_FLAT_PATH.last()
}
