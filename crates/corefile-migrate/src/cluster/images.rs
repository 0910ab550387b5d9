//! The image that runs today, and the one to move to.

use super::distribution::Images;
use super::options::{PlanOptions, given};
use super::pasted::{ControlPlane, Pasted};
use crate::catalog::Code;
use crate::error::Error;
use crate::finding::Finding;
use crate::finding::Severity::{Info, Warning};
use crate::image::facts::after_flat_path;
use crate::image::registry::{FROZEN_REGISTRY, KUBERNETES_REGISTRY};
use crate::image::version::read_version;
use crate::image::{self, Image, Registry, is_reference};
use crate::release::Release;
use crate::report::image_in;

/// A well-formed reference: from the options, or else from the document.
pub fn running_image(text: &str, options: &PlanOptions, pasted: &Pasted) -> Result<Option<String>, Error> {
    if let Some(reference) = given(&options.image) {
        Image::read(reference)
            .map_err(|reason| Error::new(format!("image: this is not an image reference: {reason}.")))?;
        return Ok(Some(reference.into()));
    }
    let as_source = given(&options.migration.from).filter(|from| is_reference(from)).map(String::from);
    let found = as_source.or_else(|| image_in(text)).or_else(|| image_of(pasted.control_plane.as_ref()?));
    Ok(found.filter(|reference| Image::read(reference).is_ok()))
}

fn image_of(plane: &ControlPlane) -> Option<String> {
    let (repository, tag) = (plane.repository.as_deref().unwrap_or(KUBERNETES_REGISTRY), plane.tag.as_deref()?);
    let is_official = [KUBERNETES_REGISTRY, FROZEN_REGISTRY].contains(&repository);
    let is_nested = is_official && read_version(tag).is_ok_and(|read| after_flat_path(read.release));
    Some(format!("{repository}{}/coredns:{tag}", if is_nested { "/coredns" } else { "" }))
}

/// What the choice of the target image goes by, in this order.
pub struct ImageChoice<'a> {
    /// The target as it was given: a release, an image reference or nothing.
    pub asked: &'a str,
    pub running: Option<&'a str>,
    pub platform_images: Images,
    pub from: Release,
    pub to: Release,
}

impl ImageChoice<'_> {
    /// None where a finding says why no image can be named.
    pub fn target(&self, findings: &mut Vec<Finding>) -> Result<Option<String>, Error> {
        if is_reference(self.asked)
            && let Ok(asked) = Image::read(self.asked)
        {
            let report = image::inspect(self.asked, None)?;
            let target = (!report.has_errors()).then(|| asked.reference.pullable());
            findings.extend(report.findings);
            findings.extend(image::changes(self.from, self.to));
            return Ok(target);
        }
        if let Some(running) = self.running {
            let report = image::inspect(running, Some(self.to.version()))?;
            // The cluster has pulled this image, whatever the catalog says.
            let at_most_a_warning = |finding: Finding| Finding { severity: finding.severity.max(Warning), ..finding };
            findings.extend(report.findings.into_iter().map(at_most_a_warning));
            return Ok(report.target);
        }
        let registry = match self.platform_images {
            Images::Kubernetes => Registry::Kubernetes,
            Images::Hub => Registry::Hub,
            Images::Vendor | Images::NodeLocal => {
                let message =
                    "This platform has images of its own. Give the one that runs today for advice on the next.";
                findings.push(Finding::new(Code::TargetAskVendor, Info, message));
                return Ok(None);
            }
        };
        findings.extend(image::availability(self.to, registry));
        findings.extend(image::changes(self.from, self.to));
        Ok(image::best_official(self.to, registry).map(|official| official.reference()))
    }
}
