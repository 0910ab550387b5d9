//! Whether a pod gives CoreDNS the rights and the files that it needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::situation::Situation;
use crate::catalog::{Code, facts};
use crate::document::finding::warning;
use crate::document::workload::{Container, is_node_cache};
use crate::document::yaml::Node;
use crate::finding::Finding;

pub fn capability(&Container { node, pod }: &Container, situation: &Situation) -> Option<Finding> {
    const NAMES: &[&str] = &["NET_BIND_SERVICE", "CAP_NET_BIND_SERVICE", "ALL"];
    let (own, shared) = (node.get("securityContext"), pod.get("securityContext"));
    // The Helm chart adds the capability unless the values replace its list.
    let chart_default = node.id == pod.id && own.at("capabilities.add").is_null();
    let templated = own.is_scalar() || own.at("capabilities.add").is_scalar();
    if chart_default || templated || own.at("capabilities.add").lists(NAMES) || own.get("privileged").text() == "true" {
        return None;
    }
    let dropped = node.id == pod.id || own.at("capabilities.drop").lists(NAMES);
    let non_root_image = situation.target_has(&facts::IMAGE_NON_ROOT) && !is_node_cache(node.get("image").text());
    let non_root = |context: Node| {
        context.get("runAsNonRoot").text() == "true" || !matches!(context.get("runAsUser").text(), "" | "0")
    };
    let opened =
        shared.get("sysctls").items().any(|sysctl| sysctl.get("name").text() == "net.ipv4.ip_unprivileged_port_start");
    let low_port = situation.lowest_port.filter(|port| (1..1024).contains(port) && !opened);
    let why = match low_port {
        _ if dropped && non_root_image => format!(
            "On {} the official image's binary needs that capability, so a container that drops it cannot start, on any port.",
            facts::IMAGE_NON_ROOT.releases
        ),
        Some(port) if dropped || non_root_image || non_root(own) || non_root(shared) => format!(
            "CoreDNS serves on port {port} and does not have root's rights here, so it may be refused that port."
        ),
        _ => return None,
    };
    let message =
        format!("This container does not add `NET_BIND_SERVICE`. {why} Add it to `securityContext.capabilities.add`.");
    let place = [own.get("capabilities"), node.get("image"), node].into_iter().find(|place| !place.is_null())?;
    let release = if non_root_image { facts::IMAGE_NON_ROOT.releases.first() } else { None };
    Some(Finding { release, ..warning(Code::NeedsNetBindService, place.span(), message) })
}

/// A volume with `items` mounts those keys only, as kubeadm's does.
pub fn unmounted(pod: Node, situation: &Situation) -> Option<Finding> {
    // The first list of items of each ConfigMap with all the keys that are mounted, or none if it is mounted whole.
    let mut mounts: FxHashMap<&str, Option<(Node, FxHashSet<&str>)>> = FxHashMap::default();
    for volume in pod.get("volumes").items().map(|volume| volume.get("configMap")) {
        let items = volume.get("items");
        let mount = mounts.entry(volume.get("name").text()).or_insert_with(|| Some((items, FxHashSet::default())));
        match mount {
            Some((_, keys)) if items.is_sequence() => keys.extend(items.items().map(|item| item.get("key").text())),
            _ => *mount = None,
        }
    }
    let missing = mounts.into_iter().filter_map(|(config_map, mount)| {
        let (items, mounted) = mount?;
        let key = situation.imported.get(config_map)?.difference(&mounted).min()?;
        Some((config_map, *key, items))
    });
    let (config_map, key, items) = missing.min_by_key(|&(config_map, ..)| config_map)?;
    let message = format!(
        "The Corefile imports the key `{key}` of `{config_map}`, but this volume mounts only the keys that it lists, \
         so CoreDNS will not find the file. Add the key to `items`."
    );
    Some(warning(Code::ImportNotMounted, items.span(), message))
}
