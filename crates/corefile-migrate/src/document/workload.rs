//! Finds the containers that run CoreDNS in a document.

use rustc_hash::FxHashSet;

use super::helm;
use super::yaml::{Node, Tree};

pub struct Container<'t> {
    pub node: Node<'t>,
    /// The pod's `spec`. For Helm values, both are the mapping of values.
    pub pod: Node<'t>,
}

impl<'t> Container<'t> {
    pub fn is_helm_values(&self) -> bool {
        self.node.id == self.pod.id
    }

    /// The pod's security context, which the container's own overrides.
    pub fn pod_context(&self) -> Node<'t> {
        self.pod.get(if self.is_helm_values() { "podSecurityContext" } else { "securityContext" })
    }

    /// The ConfigMaps that its pod mounts, by name.
    pub fn config_maps(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.pod.get("volumes").items().map(|volume| volume.at("configMap.name").text()).filter(|name| !name.is_empty())
    }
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

/// Whether the image is node-local-dns, which embeds CoreDNS.
pub fn is_node_cache(reference: &str) -> bool {
    reference.contains("node-cache") || reference.contains("node-local-dns")
}

fn runs_coredns(container: Node) -> bool {
    let image = container.get("image").text().rsplit('/').next().unwrap_or_default();
    let name = image.split([':', '@']).next().unwrap_or_default();
    matches!(container.get("name").text(), "coredns" | "node-cache") || name.ends_with("coredns") || is_node_cache(name)
}
