//! The platforms that run CoreDNS, and what each does to it.

use serde::Serialize;

use super::steps::{self, Template};
use super::text::shown;
use super::types::Fate;
use crate::catalog::Code;
use crate::document::Form;
use crate::error::Error;
use crate::release::{Release, Releases};

crate::catalog::platforms::distribution_tables!();

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Platform {
    /// What `PlanOptions::platform` takes.
    pub name: &'static str,
    pub title: &'static str,
}

/// The platforms that `cluster::plan` knows, kubeadm first.
pub fn platforms() -> Vec<Platform> {
    PLATFORMS.iter().map(|&Distribution { name, title, .. }| Platform { name, title }).collect()
}

/// The fields are described in catalog/platforms/distributions.toml.
pub(crate) struct Distribution {
    pub name: &'static str,
    pub title: &'static str,
    aliases: &'static [&'static str],
    pub route: Route,
    pub corefile: Fate,
    pub images: Images,
    pub form: Option<Form>,
    pub belongs: Option<&'static str>,
    pub hand_edit: Option<&'static str>,
    pub probes_ready: Releases,
    pub without_ready: &'static str,
    pub namespace: &'static str,
    pub configmap: &'static str,
    pub custom: Option<&'static str>,
    pub workload: &'static str,
    pub container: &'static str,
    pub steps: &'static [&'static Template],
    ships: &'static [Shipped],
}

/// The CoreDNS release that a platform runs from this Kubernetes minor on.
struct Shipped {
    minor: u8,
    coredns: Release,
}

/// Who puts its runbook together. `Own` follows the platform's `steps`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Kubeadm,
    ClusterApi,
    ByHand,
    Own,
}

/// Where its image comes from, if nobody has chosen another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Images {
    Kubernetes,
    Hub,
    Vendor,
    NodeLocal,
}

/// Kubernetes minors or CoreDNS releases at which something changes for the operator.
pub(crate) struct Milestone {
    pub code: Code,
    pub passes: &'static [u8],
    pub releases: Releases,
    pub message: &'static str,
}

impl Distribution {
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let wanted = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        let found = PLATFORMS.iter().find(|row| row.name == wanted || row.aliases.contains(&wanted.as_str()));
        found.ok_or_else(|| {
            let names: Vec<&str> = PLATFORMS.iter().map(|row| row.name).collect();
            Error::new(format!("platform: `{}` is not one of {}.", shown(name), names.join(", ")))
        })
    }

    pub fn has_releases(&self) -> bool {
        !self.ships.is_empty()
    }

    /// Its own choice of CoreDNS for a Kubernetes minor, where that is known.
    pub fn ships(&self, minor: u8) -> Option<Release> {
        if minor > self.ships.last()?.minor {
            return None;
        }
        self.ships.iter().rfind(|row| row.minor <= minor).map(|row| row.coredns)
    }
}
