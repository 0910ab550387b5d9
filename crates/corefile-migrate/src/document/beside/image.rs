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
use crate::image::{Image, inspect, is_reference};
use crate::options::Options;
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

/// An image that the user named apart from the document.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Target(&'a str),
    Running(&'a str),
}

pub fn given<'a>(options: &'a Options, images: &[NamedImage]) -> Option<Given<'a>> {
    if is_reference(&options.to) {
        return Some(Given::Target(options.to.trim()));
    }
    let running = options.image.as_deref().or(options.from.as_deref())?.trim();
    // One of the document's own says nothing of its others.
    (is_reference(running) && images.iter().all(|image| image.reference != running)).then_some(Given::Running(running))
}

pub fn update(image: &NamedImage, given: Option<Given>, release: Release, to: Release) -> TextFix {
    let (remedy, edits) = match target(&image.reference, given, to) {
        Some(target) => (format!("For {to}, change the image to `{target}`."), point_at(image, &target)),
        None => (format!("Change it to a build of {to} from the same publisher."), Vec::new()),
    };
    let message = format!("This is CoreDNS {release}. {remedy}");
    let finding = finding_at(Code::ImageUpdate, Severity::Info, image.node.span(), message);
    TextFix::offer(image.layer, Finding { release: Some(to), ..finding }, edits)
}

/// The image of `to`, from where the user has theirs or else from the document's publisher.
fn target(reference: &str, given: Option<Given>, to: Release) -> Option<String> {
    // A bare version or a template is not replaced by a reference.
    if !reference.contains(':') || reference.contains(['{', '$', '%', '<']) {
        return None;
    }
    let is_alike =
        |(Given::Target(given) | Given::Running(given)): &Given| is_node_cache(given) == is_node_cache(reference);
    match given.filter(is_alike) {
        Some(Given::Target(target)) if inspect(target, None).ok()?.has_errors() => None,
        Some(Given::Target(target)) => Some(Image::read(target).ok()?.reference.pullable()),
        Some(Given::Running(running)) => inspect(running, Some(to.version())).ok()?.target,
        None => inspect(reference, Some(to.version())).ok()?.target,
    }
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
