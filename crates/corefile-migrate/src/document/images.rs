//! Finds the images that a document names for CoreDNS.

use super::index::LayerId;
use super::layers::Layers;
use super::workload::{Container, containers};
use super::yaml::Node;
use crate::image::version::{ReadVersion, read_version};

/// An image reference, or the version of a managed add-on.
pub struct NamedImage<'t> {
    pub layer: LayerId,
    pub reference: String,
    /// The whole reference, or the tag.
    pub node: Node<'t>,
    /// Where Helm values keep the repository apart from the tag.
    pub repository: Option<Node<'t>>,
}

pub fn images<'t>(layers: &'t Layers) -> Vec<NamedImage<'t>> {
    let mut images = Vec::new();
    for (layer, tree, text) in layers.trees() {
        let mut add = |node: Node<'t>, repository: Option<Node<'t>>| {
            if node.text().is_empty() {
                return;
            }
            let reference = repository.map_or(node.text().into(), |name| [name.text(), ":", node.text()].concat());
            images.push(NamedImage { layer, reference, node, repository });
        };
        for Container { node, .. } in containers(tree, text) {
            let (image, repository) = (node.get("image"), node.at("image.repository"));
            add(
                if image.is_mapping() { image.get("tag") } else { image },
                Some(repository).filter(|node| node.is_scalar()),
            );
        }
        for mapping in tree.mappings(text) {
            for (key, value) in mapping.entries() {
                let is_addon =
                    || ["name", "addonName", "AddonName"].iter().any(|key| mapping.get(key).text() == "coredns");
                match key.text() {
                    "coreDNSImage" => add(value, None),
                    "version" | "addonVersion" | "AddonVersion" if value.text().contains("eksbuild") && is_addon() => {
                        add(value, None)
                    }
                    _ => {}
                }
            }
        }
    }
    images
}

impl NamedImage<'_> {
    /// The registry may be a template's placeholder while the tag is plain.
    pub fn version(&self) -> Option<ReadVersion> {
        if self.reference == "latest" {
            return None;
        }
        let name = self.reference.rsplit('/').next().unwrap_or_default();
        read_version(&self.reference).or_else(|_| read_version(name)).ok()
    }
}
