//! Tells which build of CoreDNS runs each Corefile of a document.

use super::layers::Layers;
use super::read::{Part, Remark};
use super::text::contains_any;
use super::workload::NamedImage;
use crate::catalog::Code;
use crate::finding::Finding;
use crate::finding::Severity;
use crate::image::build_of;
use crate::image::facts::{node_local_build, node_local_releases};
use crate::model::Build;
use crate::model::Role;
use crate::options::Options;
use crate::release::Release;

/// The build for each part. The target is taken to be built like the image that was named for it, or else like today's.
pub fn of_parts(parts: &[Part], layers: &Layers, images: &[NamedImage], options: &Options) -> Vec<Build> {
    let for_node_local: Vec<bool> = parts.iter().map(|part| is_for_node_local(part, layers)).collect();
    let others = parts.iter().zip(&for_node_local).filter(|(part, is)| part.role == Role::Corefile && !**is).count();
    let named =
        [Some(&*options.to).filter(|to| is_reference(to)), options.image.as_deref()].into_iter().flatten().next();
    let mut references: Vec<&str> = images.iter().map(|image| &*image.reference).collect();
    if !for_node_local.contains(&true) {
        return vec![named.map_or_else(|| common_build(references, others, options), build_of); parts.len()];
    }
    let own_image = references.iter().copied().find(|reference| NamedImage::is_node_cache(reference));
    let named_for_it = named.filter(|reference| others == 0 || NamedImage::is_node_cache(reference));
    let node_local = named_for_it.or(own_image).map_or_else(|| node_local_build(None), build_of);
    references.retain(|reference| !NamedImage::is_node_cache(reference));
    let named_for_others = named.filter(|reference| !NamedImage::is_node_cache(reference));
    let other = named_for_others.map_or_else(|| common_build(references, others, options), build_of);
    for_node_local.into_iter().map(|is| if is { &node_local } else { &other }).cloned().collect()
}

/// node-local-dns embeds only some releases, so a migration to any other has no image to run in.
pub fn missing_node_local(parts: &[Part], builds: &[Build], to: Release) -> Option<Remark> {
    let held = node_local_releases();
    if held.contains(to) {
        return None;
    }
    let (part, _) = parts
        .iter()
        .zip(builds)
        .find(|(part, build)| part.role == Role::Corefile && matches!(build, Build::Subset(_)))?;
    let message = format!(
        "This Corefile is for node-local-dns, and no known tag of it holds CoreDNS {to}. Migrate it to one of {held}."
    );
    let finding = Finding::unplaced(Code::TargetAskVendor, Severity::Warning, message);
    Some(Remark { finding, layer: part.layer, span: 0..0 })
}

fn is_for_node_local(part: &Part, layers: &Layers) -> bool {
    let config_map = part.folder.as_ref().map_or("", |folder| &folder.name);
    let has_own_placeholder = || layers.unmasked(part.layer).contains("__PILLAR__LOCAL__DNS__");
    contains_any(config_map, &["node-local-dns", "nodelocaldns", "nodelocal-dns", "node-cache"])
        || part.template.is_some() && has_own_placeholder()
}

fn common_build<'a>(mut references: Vec<&'a str>, corefiles: usize, options: &'a Options) -> Build {
    // A Corefile whose container is not shown may run in another build.
    if references.len() < corefiles {
        references.clear();
    }
    references.extend(options.from.as_deref());
    references.retain(|reference| is_reference(reference));
    references.dedup();
    let mut builds = references.into_iter().map(build_of);
    let first = builds.next().unwrap_or(Build::Unknown);
    if builds.all(|build| build == first) { first } else { Build::Unknown }
}

fn is_reference(text: &str) -> bool {
    text.contains([':', '/', '@'])
}
