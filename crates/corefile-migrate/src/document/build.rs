//! Tells which build of CoreDNS runs each Corefile of a document.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::finding::warning;
use super::images::NamedImage;
use super::index::LayerId;
use super::layers::Layers;
use super::part::{Part, Parts};
use super::text::contains_any;
use super::workload::{containers, is_node_cache};
use crate::catalog::Code;
use crate::finding::Located;
use crate::image::build_of;
use crate::image::facts::{node_local_build, node_local_releases};
use crate::model::{Build, Role, SourceId};
use crate::options::Options;
use crate::release::Release;

pub type Builds = IndexVec<SourceId, Build>;

/// Which ConfigMaps the pods mount, in a document that has node-local-dns's image.
#[derive(Default)]
pub struct Mounts<'t> {
    by_node_local: FxHashSet<&'t str>,
    by_coredns: FxHashSet<&'t str>,
    /// Some node-local-dns pod does not show its volumes.
    are_hidden: bool,
}

impl<'t> Mounts<'t> {
    pub fn new(layers: &'t Layers, images: &[NamedImage]) -> Self {
        let mut mounts = Self::default();
        if !images.iter().any(|image| is_node_cache(&image.reference)) {
            return mounts;
        }
        // node-local-dns may mount this one too, to read its stub domains.
        mounts.by_coredns.insert("coredns");
        for container in layers.trees().flat_map(|(_, tree, text)| containers(tree, text)) {
            if is_node_cache(container.node.get("image").text()) {
                mounts.are_hidden |= container.config_maps().next().is_none();
                mounts.by_node_local.extend(container.config_maps());
            } else {
                mounts.by_coredns.extend(container.config_maps());
            }
        }
        mounts
    }
}

/// The build for each part. The target is taken to be built like the image that was named for it, or else like today's.
pub fn of_parts(parts: &Parts, layers: &Layers, images: &[NamedImage], mounts: &Mounts, options: &Options) -> Builds {
    let for_node_local: Vec<bool> = parts.iter().map(|part| is_for_node_local(part, layers, mounts)).collect();
    let others = parts.iter().zip(&for_node_local).filter(|(part, is)| part.role == Role::Corefile && !**is).count();
    let named =
        [Some(&*options.to).filter(|to| is_reference(to)), options.image.as_deref()].into_iter().flatten().next();
    let mut references: Vec<&str> = images.iter().map(|image| &*image.reference).collect();
    if !for_node_local.contains(&true) {
        return index_vec![named.map_or_else(|| common_build(references, others, options), build_of); parts.len()];
    }
    let own_image = references.iter().copied().find(|reference| is_node_cache(reference));
    let named_for_it = named.filter(|reference| others == 0 || is_node_cache(reference));
    let node_local = named_for_it.or(own_image).map_or_else(|| node_local_build(None), build_of);
    references.retain(|reference| !is_node_cache(reference));
    let named_for_others = named.filter(|reference| !is_node_cache(reference));
    let other = named_for_others.map_or_else(|| common_build(references, others, options), build_of);
    for_node_local.into_iter().map(|is| if is { &node_local } else { &other }).cloned().collect()
}

/// node-local-dns embeds only some releases, so a migration to any other has no image to run in.
pub fn missing_node_local(parts: &Parts, builds: &Builds, to: Release) -> Option<Located<LayerId>> {
    let held = node_local_releases();
    if held.contains(to) {
        return None;
    }
    let part = node_local_corefile(parts, builds)?;
    let message = format!(
        "This Corefile is for node-local-dns, and no known tag of it holds CoreDNS {to}. Migrate it to one of {held}."
    );
    Some(Located { at: part.layer, finding: warning(Code::TargetAskVendor, 0..0, message) })
}

/// Warns of each Corefile that a node-local-dns container may run, where none is known to be its own.
pub fn unassigned(parts: &Parts, builds: &Builds, mounts: &Mounts) -> Vec<Located<LayerId>> {
    if !mounts.are_hidden || node_local_corefile(parts, builds).is_some() {
        return Vec::new();
    }
    let message = "This Corefile may be for the document's node-local-dns container, which has fewer plugins than \
                   CoreDNS. It was not checked for that. Give the pod with its `volumes`, or this ConfigMap and its \
                   pod on their own.";
    let open =
        parts.iter().filter(|part| part.role == Role::Corefile && !mounts.by_coredns.contains(part.config_map()));
    open.map(|part| Located { at: part.layer, finding: warning(Code::CheckIncomplete, 0..0, message) }).collect()
}

fn node_local_corefile<'a>(parts: &'a Parts, builds: &Builds) -> Option<&'a Part> {
    let mut built = parts.iter().zip(builds);
    built.find(|(part, build)| part.role == Role::Corefile && matches!(build, Build::Subset(_))).map(|(part, _)| part)
}

fn is_for_node_local(part: &Part, layers: &Layers, mounts: &Mounts) -> bool {
    let config_map = part.config_map();
    let is_mounted = mounts.by_node_local.contains(config_map) && !mounts.by_coredns.contains(config_map);
    let has_own_placeholder = || layers.unmasked(part.layer).contains("__PILLAR__LOCAL__DNS__");
    is_mounted && part.role == Role::Corefile
        || contains_any(config_map, &["node-local-dns", "nodelocaldns", "nodelocal-dns", "node-cache"])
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
