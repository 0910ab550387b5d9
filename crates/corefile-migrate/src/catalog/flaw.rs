//! A published security flaw.

use serde::Serialize;

use super::needs::Needs;
use crate::release::Releases;

pub struct Flaw {
    pub id: &'static str,
    /// Joined by spaces.
    pub aliases: &'static str,
    pub origin: Origin,
    pub severity: Option<AdvisorySeverity>,
    pub releases: Releases,
    pub needs: Needs,
    pub says: &'static str,
    /// Only where the id is no CVE.
    pub link: Option<&'static str>,
}

/// Whose code has a flaw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    Coredns,
    Go,
    Dependency,
}

/// As the advisory rates the flaw. The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum AdvisorySeverity {
    Critical,
    High,
    Medium,
    Low,
}
