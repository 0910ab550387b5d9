//! Container image references: which release one holds, and which to use for a target.
//!
//! No registry is contacted: everything comes from the catalog.
//!
//! ```
//! let report = corefile_migrate::image::inspect("k8s.gcr.io/coredns:1.7.0", Some("1.8.0"))?;
//! assert_eq!(report.release.as_deref(), Some("1.7.0"));
//! assert_eq!(report.target.as_deref(), Some("registry.k8s.io/coredns/coredns:v1.8.0"));
//! # Ok::<(), corefile_migrate::Error>(())
//! ```

pub(crate) mod facts;
mod faults;
mod identity;
mod reference;
mod target;
pub(crate) mod version;

pub(crate) use identity::{Image, Publisher};
use semver::Version;
use serde::Serialize;
use target::{Official, Target};
pub(crate) use target::{availability, best_official, changes};

use crate::catalog::Code;
use crate::error::Error;
use crate::finding::Finding;
use crate::finding::SCHEMA;
use crate::finding::Severity;
use crate::image::version::read_version;
use crate::model::Build;
use crate::release::Release;

/// Reads `reference`, and with `to` names the image of that release in the same registry and style.
///
/// A malformed reference is a report with an error. Only an unreadable `to` is an [`Error`].
pub fn inspect(reference: &str, to: Option<&str>) -> Result<ImageReport, Error> {
    let to = to.map(read_version).transpose().map_err(|error| error.in_argument("to"))?;
    let mut report = ImageReport { schema: SCHEMA, ..ImageReport::default() };
    let image = match Image::read(reference) {
        Ok(image) => image,
        Err(fault) => {
            let message = format!("This is not an image reference: {fault}.");
            report.findings.push(Finding::new(Code::ImageMalformed, Severity::Error, message));
            return Ok(report);
        }
    };
    let part = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    report.release = image.version().map(|version| version.to_string());
    (report.registry, report.repository) = (part(image.reference.registry), part(image.reference.repository));
    (report.tag, report.digest) = (image.reference.tag.and_then(part), image.reference.digest.and_then(part));
    report.official_digest = image.reference.digest.map(|_| image.by_digest.is_some());
    report.vendor = image.vendor().map(|vendor| vendor.name);
    if let Publisher::NodeLocal = image.publisher {
        report.plugins = Some(facts::node_local_plugins(image.numbers.as_ref()).to_vec());
    }
    report.findings = faults::findings(&image);
    if let Some(to) = to {
        let Target { reference, pinned, findings } = Target::new(&image, to.release);
        report.target = pinned.clone().filter(|_| report.digest.is_some()).or(reference);
        report.pinned = pinned;
        report.findings.extend(to.remark().into_iter().chain(findings));
    }
    report.findings.sort_by_key(|finding| finding.severity);
    Ok(report)
}

/// Where the CoreDNS project publishes `release`.
pub fn official(release: Release) -> OfficialImages {
    let places = [Official::on_kubernetes_registry(release), target::best_official(release, true)];
    let image = |place: Official| {
        let reference = place.reference();
        OfficialImage { registry: place.registry(), pinned: place.pin(&reference), reference }
    };
    let images = places.into_iter().flatten().map(image).collect();
    OfficialImages { release, images, findings: target::availability(release, true) }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ImageReport {
    pub schema: u32,
    /// The CoreDNS version inside: by the digest if that is known, else by the tag. The catalog may lack it.
    pub release: Option<String>,
    /// `docker.io` where none is written.
    pub registry: Option<String>,
    pub repository: Option<String>,
    pub tag: Option<String>,
    pub digest: Option<String>,
    /// Whether the digest is a known official one. Null without a digest.
    pub official_digest: Option<bool>,
    pub vendor: Option<&'static str>,
    /// All its plugins, where it has fewer than a stock build.
    pub plugins: Option<Vec<&'static str>>,
    /// The reference to use for the target, pinned if the given one is. Null where a finding says why there is none.
    pub target: Option<String>,
    /// The target with its digest, where a verified one is known.
    pub pinned: Option<String>,
    /// Errors, then warnings, then notes.
    pub findings: Vec<Finding>,
}

impl ImageReport {
    /// Whether the reference is malformed or cannot be pulled.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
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

/// The CoreDNS version that a reference holds, if it can be told.
pub(crate) fn version_inside(reference: &str) -> Option<Version> {
    Image::read(reference).ok()?.version()
}

/// What is known of the plugins in an image.
pub(crate) fn build_of(reference: &str) -> Build {
    Image::read(reference).map_or(Build::Unknown, |image| image.build())
}
