//! Which CoreDNS release goes with which version of Kubernetes.

use serde::Serialize;

use super::text::shown;
use crate::error::Error;
use crate::release::{Release, Releases};

crate::catalog::platforms::kubernetes_tables!();

/// Kubernetes versions whose kubeadm ships one CoreDNS release: a minor, or some of its patches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct KubernetesVersion {
    /// A spelling that [`read_kubernetes`] reads as this entry.
    pub version: &'static str,
    /// For people: `1.29`, or `1.30.0 to 1.30.4`.
    pub label: &'static str,
    pub coredns: Release,
    /// What is unverified about it.
    pub note: Option<&'static str>,
    /// False for a version after the last that the catalog has. The other fields are then those of that last one.
    #[serde(skip)]
    pub known: bool,
    #[serde(skip)]
    pub(crate) minor: u8,
    #[serde(skip)]
    pub(crate) patch: u8,
    /// The release of the Go library in its kubeadm.
    #[serde(skip)]
    pub(crate) library: Option<u8>,
}

impl KubernetesVersion {
    /// Before 1.30, kubeadm takes an image's digest for its version.
    pub(super) fn understands_digests(self) -> bool {
        self.minor >= 30
    }

    /// For a sentence.
    pub(super) fn name(self) -> String {
        if self.known { self.label.into() } else { format!("1.{}", self.minor) }
    }

    /// A patch of 255 stands for the newest.
    pub(super) fn of(minor: u8, patch: u8) -> Option<Self> {
        let row = KUBERNETES.iter().rfind(|row| (row.minor, row.patch) <= (minor, patch))?;
        Some(Self { known: row.minor == minor, minor, patch, ..*row })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReleaseInfo {
    pub version: Release,
    /// Of its tag, as `YYYY-MM-DD`.
    pub date: &'static str,
    /// The labels of the Kubernetes versions whose kubeadm ships it.
    pub kubernetes: Vec<&'static str>,
    /// Why nobody should move to it.
    pub avoid: Option<&'static str>,
    /// The nearest good release, for one to avoid.
    pub instead: Option<Release>,
}

/// The newest CoreDNS release that Cluster API can migrate to, from its release `since` on.
pub(crate) struct ClusterApiLimit {
    pub since: [u8; 3],
    pub newest: Release,
}

/// Every CoreDNS release, oldest first.
pub fn releases() -> Vec<ReleaseInfo> {
    let info = |version: Release| {
        let kubernetes = KUBERNETES.iter().filter(|row| row.coredns == version).map(|row| row.label).collect();
        let (avoid, instead) = version.avoid().unzip();
        ReleaseInfo { version, date: version.date(), kubernetes, avoid, instead }
    };
    Releases::ALL.iter().map(info).collect()
}

/// Every Kubernetes version whose kubeadm installs CoreDNS, oldest first.
pub fn kubernetes_versions() -> Vec<KubernetesVersion> {
    KUBERNETES.to_vec()
}

/// Reads `1.30`, `v1.30.2` or `v1.30.2+k3s1`. A bare minor stands for its newest patches.
///
/// A version that is newer than the catalog is read too, and is not [`KubernetesVersion::known`].
pub fn read_kubernetes(text: &str) -> Result<KubernetesVersion, Error> {
    let found = match loose_version(text) {
        Some([1, minor, patch]) => KubernetesVersion::of(minor, patch),
        _ => None,
    };
    found.ok_or_else(|| {
        let (text, first) = (shown(text), KUBERNETES[0].version);
        Error::new(format!("`{text}` is not a Kubernetes version from {first} on. Give one such as 1.30 or 1.30.5."))
    })
}

/// Two or three numbers, with any `v` and suffix. A missing patch is the highest.
pub(super) fn loose_version(text: &str) -> Option<[u8; 3]> {
    let mut parts = text.trim().trim_start_matches(['v', 'V']).split(['-', '+']).next()?.split('.');
    let (major, minor) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let patch = match parts.next() {
        None | Some("x") => u8::MAX,
        Some(patch) => patch.parse().ok()?,
    };
    if parts.next().is_some() {
        return None;
    }
    Some([major, minor, patch])
}
