//! Whether the pod's volumes put a file at the path that `-conf` names.

use super::situation::ImportedKeys;
use crate::catalog::Code;
use crate::document::finding::warning;
use crate::document::imports::tidy;
use crate::document::layers::Layers;
use crate::document::workload::{Container, is_node_cache};
use crate::document::yaml::Node;
use crate::finding::Finding;
use crate::image::build_of;
use crate::model::Build;

/// The keys of each ConfigMap that the documents show in full, by its name.
pub fn config_maps<'t>(layers: &'t Layers) -> ImportedKeys<'t> {
    let mut keys = ImportedKeys::default();
    for (_, tree, text) in layers.trees().filter(|(_, tree, _)| !tree.templated) {
        for config_map in tree.mappings(text).filter(|node| node.get("kind").text() == "ConfigMap") {
            let own = keys.entry(config_map.at("metadata.name").text()).or_default();
            for (key, _) in config_map.get("data").entries().chain(config_map.get("binaryData").entries()) {
                own.insert(key.text());
            }
        }
    }
    keys
}

/// It is quiet wherever the file may come from something unseen: a script, the image, or another kind of volume.
pub fn unmounted(container: &Container, config_maps: &ImportedKeys) -> Option<Finding> {
    let (&Container { node, pod }, (path, argument)) = (container, container.conf()?);
    let (path, image) = (tidy(path), node.get("image").text());
    let is_wrapped = node.get("command").items().next().is_some_and(|program| !program.text().ends_with("coredns"));
    // node-local-dns writes the file itself.
    if is_wrapped || is_node_cache(image) || !path.starts_with('/') || !is_plain(&path) {
        return None;
    }
    let mut innermost: Option<(Node, &str)> = None;
    for mount in node.get("volumeMounts").items() {
        let folder = tidy(mount.get("mountPath").text());
        if !folder.starts_with('/') || !is_plain(&folder) {
            return None;
        }
        let Some(rest) = inside(&path, &folder) else { continue };
        if innermost.is_none_or(|(_, known)| rest.len() < known.len()) {
            innermost = Some((mount, rest));
        }
    }
    let why = match innermost {
        Some((mount, rest)) => {
            let (name, file) =
                (mount.get("name").text(), tidy(&["./", mount.get("subPath").text(), "/", rest].concat()));
            let volume = pod.get("volumes").items().find(|volume| volume.get("name").text() == name)?;
            if !mount.get("subPathExpr").is_null() || !is_plain(&file) || may_hold(volume, &file, config_maps) {
                return None;
            }
            match file.is_empty() {
                true => format!("the volume `{name}` is a folder there. Name the file with `subPath`"),
                false => {
                    format!("the volume `{name}` has no file `{file}`. Correct its `items` or the ConfigMap's key")
                }
            }
        }
        // A patch shows only some mounts, so the Corefile's own volume must be in sight.
        None => {
            let has_corefile = |name| config_maps.get(name).is_some_and(|keys| keys.contains("Corefile"));
            if build_of(image) != Build::Stock || !container.config_maps().any(has_corefile) {
                return None;
            }
            "no entry of `volumeMounts` covers it. Mount the ConfigMap there".into()
        }
    };
    let message = format!(
        "The path given to `-conf`, `{path}`, is not mounted, so CoreDNS would exit: {why}, or change the path."
    );
    Some(warning(Code::ConfNotMounted, argument.span(), message))
}

fn may_hold(volume: Node, file: &str, config_maps: &ImportedKeys) -> bool {
    let sources = volume.at("projected.sources");
    if sources.is_sequence() {
        return sources.items().any(|source| source_may_hold(source, file, config_maps));
    }
    source_may_hold(volume, file, config_maps)
}

fn source_may_hold(source: Node, file: &str, config_maps: &ImportedKeys) -> bool {
    let config_map = source.get("configMap");
    let files = if config_map.is_mapping() { config_map } else { source.get("secret") };
    if !files.is_mapping() {
        return true;
    }
    let keys = if config_map.is_mapping() { config_maps.get(config_map.get("name").text()) } else { None };
    let has_key = |key: &str| !is_plain(key) || keys.is_none_or(|keys| keys.contains(key) || keys.contains("<<"));
    if files.get("items").items().next().is_none() {
        return !file.is_empty() && has_key(file);
    }
    files.get("items").items().any(|item| {
        let path = item.get("path").text();
        !is_plain(path) || tidy(path) == file && has_key(item.get("key").text())
    })
}

/// What is left of `path` below `folder`. Both are tidy.
fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// False for a placeholder, and for the kubelet's own folder `..data`.
fn is_plain(path: &str) -> bool {
    let is_usual = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte);
    path.bytes().all(is_usual) && !path.contains("..") && !path.contains("__")
}
