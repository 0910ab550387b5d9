//! The releases and the image of a move, worked out once from all that the user gave.

use super::options::{PlanOptions, given};
use super::pasted::Pasted;
use super::situation::{Situation, drop_stock_target};
use super::types::ReleaseOrigin;
use super::versions::{loose_version, read_kubernetes};
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::Finding;
use crate::image::{self, Image, is_container_change};
use crate::options::Options;
use crate::release::Release;
use crate::report::Report;

/// What [`super::plan`] starts from too, so that a report and a runbook never differ on it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// None if nothing tells it.
    pub from: Option<Release>,
    pub from_origin: ReleaseOrigin,
    pub to: Release,
    /// The image that runs today, as the user or else the document gives it.
    pub running: Option<String>,
    /// The image to move to. None where a finding says why it cannot be named.
    pub image: Option<String>,
    /// About the releases and the images.
    pub findings: Vec<Finding>,
    /// For [`crate::migrate`].
    pub options: Options,
}

/// Unlike a plan, it takes a malformed image, and refuses a minor version past the latest, such as one of Kubernetes.
///
/// ```
/// let mut options = corefile_migrate::cluster::PlanOptions::default();
/// options.image = Some("mirror.example/dns/coredns:v1.8.4".into());
/// options.to_kubernetes = Some("1.30.5".into());
/// let settled = corefile_migrate::cluster::settle("", &options)?;
/// assert_eq!(settled.image.as_deref(), Some("mirror.example/dns/coredns:v1.11.3"));
/// # Ok::<(), corefile_migrate::Error>(())
/// ```
pub fn settle(text: &str, options: &PlanOptions) -> Result<Move, Error> {
    if let Some(malformed) = given(&options.image).filter(|image| Image::read(image).is_err()) {
        let mut settled = settle(text, &PlanOptions { image: None, ..options.clone() })?;
        settled.options.image = Some(malformed.into());
        return Ok(Move { running: None, image: None, findings: image::inspect(malformed, None)?.findings, ..settled });
    }
    let asked = &options.migration;
    refuse_newer(given(&asked.from).unwrap_or_default(), "from")?;
    refuse_newer(&asked.to, "to")?;
    let mut findings = Vec::new();
    let Situation { from, from_origin, to, running, target, .. } =
        Situation::settle(text, Pasted::glance(text), options, &mut findings)?;
    let migration = Options {
        from: match from_origin {
            // A migration reads these itself, and says what is wrong with them.
            ReleaseOrigin::Given | ReleaseOrigin::Document | ReleaseOrigin::Unknown => asked.from.clone(),
            _ => Some(from.version().into()),
        },
        to: if asked.to.trim().is_empty() { to.version().into() } else { asked.to.clone() },
        image: asked.image.clone().or_else(|| options.image.clone()),
        ..asked.clone()
    };
    let from = (from_origin != ReleaseOrigin::Unknown).then_some(from);
    Ok(Move { from, from_origin, to, running, image: target, findings, options: migration })
}

impl Move {
    /// Takes in the report that its options gave: an external plugin rules out a stock image, and nothing is said twice.
    pub fn learn_from(&mut self, report: &Report) {
        // The report says both of these under codes of its own.
        drop_stock_target(&mut self.image, report);
        self.findings.retain(|own| own.kind != Code::TargetReleaseToAvoid);
        let is_told = |own: &Finding| is_container_change(own) || report.findings.iter().any(|it| it.kind == own.kind);
        self.findings.retain(|own| !is_told(own));
    }
}

/// Elsewhere the latest release stands in for a newer one. Beside Kubernetes versions that would mislead.
fn refuse_newer(text: &str, argument: &str) -> Result<(), Error> {
    let minor = |version: &str| loose_version(version).map(|[major, minor, _]| (major, minor));
    if minor(text) <= minor(Release::LATEST.version()) {
        return Ok(());
    }
    let (text, latest) = (text.trim(), Release::LATEST);
    let mut message = format!("`{text}` is not a CoreDNS release: the latest is {latest}.");
    if let Ok(kubernetes) = read_kubernetes(text)
        && kubernetes.known
    {
        message += &format!(" Kubernetes {text} comes with CoreDNS {} on kubeadm.", kubernetes.coredns);
    }
    Err(Error::new(message).in_argument(argument))
}
