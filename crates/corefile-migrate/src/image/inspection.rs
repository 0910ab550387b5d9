//! The report on one image reference.

use corefile_syntax::Order;
use serde::Serialize;

use super::facts::node_local_plugins;
use super::identity::{Image, Publisher};
use super::review::review;
use super::target::Target;
use super::version::read_target;
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::{Finding, SCHEMA, Severity};

/// Reads `reference`, and with `to` names the image of that release in the same registry and style.
///
/// A malformed reference is a report with an error. Only an unreadable `to` is an [`Error`].
pub fn inspect(reference: &str, to: Option<&str>) -> Result<ImageReport, Error> {
    let to = to.map(read_target).transpose().map_err(|error| error.in_argument("to"))?;
    let mut report = ImageReport { schema: SCHEMA, ..ImageReport::default() };
    let image = match Image::read(reference) {
        Ok(image) => image,
        Err(reason) => {
            let message = format!("This is not an image reference: {reason}.");
            report.findings.push(Finding::new(Code::ImageMalformed, Severity::Error, message));
            return Ok(report);
        }
    };
    let part = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    report.release = image.version().map(|version| version.to_string());
    report.registry = part(image.reference.registry);
    report.repository = part(image.reference.repository);
    report.tag = image.reference.tag.and_then(part);
    report.digest = image.reference.digest.and_then(part);
    report.official_digest = image.reference.digest.map(|_| image.by_digest.is_some());
    report.vendor = image.vendor().map(|vendor| vendor.name);
    if let Publisher::NodeLocal = image.publisher {
        report.plugins = Some(node_local_plugins(image.numbers.as_ref()).to_vec());
    }
    report.findings = review(&image);
    if let Some(to) = to {
        let Target { reference, pinned, findings } = Target::new(&image, to.release);
        report.target = if report.digest.is_some() { pinned.clone().or(reference) } else { reference };
        report.pinned = pinned;
        report.findings.extend(to.remark().into_iter().chain(findings));
    }
    report.findings.order_by_key(|finding| finding.severity);
    Ok(report)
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
