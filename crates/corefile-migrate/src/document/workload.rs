//! Finds the containers that run CoreDNS in a document, and the images that it names for them.

use rustc_hash::FxHashSet;

use super::helm;
use super::layers::Layers;
use super::yaml::{Node, Tree};
use crate::image::version::{ReadVersion, read_version};

pub struct Container<'t> {
    pub node: Node<'t>,
    /// The pod's `spec`. For Helm values, both are the mapping of values.
    pub pod: Node<'t>,
}

/// An image reference, or the version of a managed add-on.
pub struct NamedImage<'t> {
    pub layer: usize,
    pub reference: String,
    /// The whole reference, or the tag.
    pub node: Node<'t>,
    /// Where Helm values keep the repository apart from the tag.
    pub repository: Option<Node<'t>>,
}

pub fn containers<'t>(tree: &'t Tree, text: &'t str) -> Vec<Container<'t>> {
    let mut containers = Vec::new();
    for pod in tree.mappings(text) {
        containers.extend(
            pod.get("containers").items().filter(|&node| runs_coredns(node)).map(|node| Container { node, pod }),
        );
        if helm::is_values(pod) {
            containers.push(Container { node: pod, pod });
        }
    }
    containers
}

/// The names of the files that CoreDNS containers pass to `-conf`.
pub type ConfFiles = FxHashSet<String>;

pub fn conf_files(tree: &Tree, text: &str, names: &mut ConfFiles) {
    for Container { node, .. } in containers(tree, text) {
        let mut words =
            node.get("command").items().chain(node.get("args").items()).flat_map(|word| word.text().split('='));
        let path = words.by_ref().find(|word| word.trim_start_matches('-') == "conf").and(words.next());
        names.extend(path.and_then(|path| path.rsplit('/').next()).map(String::from));
    }
}

pub fn images<'t>(layers: &'t Layers) -> Vec<NamedImage<'t>> {
    let mut images = Vec::new();
    for (layer, tree, text) in layers.trees() {
        let mut add = |node: Node<'t>, repository: Option<Node<'t>>| {
            let reference = repository.map_or(node.text().into(), |name| [name.text(), ":", node.text()].concat());
            images.extend((!node.text().is_empty()).then_some(NamedImage { layer, reference, node, repository }));
        };
        for Container { node, .. } in containers(tree, text) {
            let (image, repository) = (node.get("image"), node.at("image.repository"));
            add(
                if image.is_mapping() { image.get("tag") } else { image },
                repository.is_scalar().then_some(repository),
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
        let name = self.reference.rsplit('/').next().unwrap_or_default();
        read_version(&self.reference).or_else(|_| read_version(name)).ok().filter(|_| self.reference != "latest")
    }

    /// node-local-dns, which embeds CoreDNS.
    pub fn is_node_cache(reference: &str) -> bool {
        reference.contains("node-cache") || reference.contains("node-local-dns")
    }
}

fn runs_coredns(container: Node) -> bool {
    let image = container.get("image").text().rsplit('/').next().unwrap_or_default();
    let name = image.split([':', '@']).next().unwrap_or_default();
    matches!(container.get("name").text(), "coredns" | "node-cache")
        || name.ends_with("coredns")
        || NamedImage::is_node_cache(name)
}
