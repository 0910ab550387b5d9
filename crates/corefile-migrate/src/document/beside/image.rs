//! Holds the images that a document names against the source and the target.

use corefile_syntax::Edit;

use crate::catalog::Code;
use crate::document::finding::{finding_at, warning};
use crate::document::fix::TextFix;
use crate::document::images::NamedImage;
use crate::document::index::LayerId;
use crate::document::map::difference;
use crate::document::workload::is_node_cache;
use crate::document::yaml::{Node, scalar};
use crate::finding::{Finding, Located, Severity};
use crate::image::inspect;
use crate::release::Release;

/// `release` is the one that the image holds.
pub fn differs(image: &NamedImage, release: Release, from: Release) -> Option<Located<LayerId>> {
    if release == from || is_node_cache(&image.reference) {
        return None;
    }
    let message = format!(
        "This image is CoreDNS {release}, but the source release was given as {from}. Check which of them runs."
    );
    Some(Located { at: image.layer, finding: warning(Code::ImageDiffers, image.node.span(), message) })
}

pub fn update(image: &NamedImage, release: Release, to: Release) -> TextFix {
    let (remedy, edits) = match target(&image.reference, to) {
        Some(target) => (format!("For {to}, change the image to `{target}`."), point_at(image, &target)),
        None => (format!("Change it to a build of {to} from the same publisher."), Vec::new()),
    };
    let message = format!("This is CoreDNS {release}. {remedy}");
    let finding = finding_at(Code::ImageUpdate, Severity::Info, image.node.span(), message);
    TextFix::offer(image.layer, Finding { release: Some(to), ..finding }, edits)
}

/// The publisher's image of `to`. A bare version or a template names no publisher.
fn target(reference: &str, to: Release) -> Option<String> {
    if !reference.contains(':') || reference.contains(['{', '$', '%', '<']) {
        return None;
    }
    inspect(reference, Some(to.version())).ok()?.target
}

fn point_at(image: &NamedImage, target: &str) -> Vec<Edit> {
    let Some(repository) = image.repository else { return set(image.node, target) };
    let name = target.split('@').next().unwrap_or_default();
    let (name, tag) = name.rfind(':').map_or(("", target), |colon| (&target[..colon], &target[colon + 1..]));
    [set(repository, name), set(image.node, tag)].concat()
}

fn set(node: Node, text: &str) -> Vec<Edit> {
    let old = scalar::read(node);
    if old.text == text {
        return Vec::new();
    }
    scalar::write(node, &old, &[difference(&old.text, text)]).unwrap_or_default()
}
