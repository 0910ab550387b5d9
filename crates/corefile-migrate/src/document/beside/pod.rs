//! Whether a pod gives CoreDNS the rights and the files that it needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::situation::Situation;
use crate::catalog::{Code, facts};
use crate::document::finding::warning;
use crate::document::workload::{Container, is_node_cache};
use crate::document::yaml::Node;
use crate::finding::Finding;

pub fn capability(container: &Container, situation: &Situation) -> Option<Finding> {
    const NAMES: &[&str] = &["NET_BIND_SERVICE", "CAP_NET_BIND_SERVICE", "ALL"];
    let node = container.node;
    let (own, shared) = (node.get("securityContext"), container.pod_context());
    // The Helm chart adds the capability unless the values replace its list.
    let chart_default = container.is_helm_values() && own.at("capabilities.add").is_null();
    let templated = own.is_scalar() || own.at("capabilities.add").is_scalar();
    if chart_default || templated || own.at("capabilities.add").lists(NAMES) || own.get("privileged").text() == "true" {
        return None;
    }
    let dropped = container.is_helm_values() || own.at("capabilities.drop").lists(NAMES);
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
    let files = if non_root_image { " The image's user must also be able to read any zone file or key." } else { "" };
    let message = format!(
        "This container does not add `NET_BIND_SERVICE`. {why} Add it to `securityContext.capabilities.add`.{files}"
    );
    let place = [own.get("capabilities"), node.get("image"), node].into_iter().find(|place| !place.is_null())?;
    let release = if non_root_image { facts::IMAGE_NON_ROOT.releases.first() } else { None };
    Some(Finding { release, ..warning(Code::NeedsNetBindService, place.span(), message) })
}

/// For `runAsNonRoot` the kubelet wants a user number other than 0, from the manifest or else from the image.
pub fn non_root(container: &Container, situation: &Situation) -> Option<Finding> {
    let (own, shared) = (container.node.get("securityContext"), container.pod_context());
    let setting = |key| if own.get(key).is_null() { shared.get(key) } else { own.get(key) };
    let (switch, user) = (setting("runAsNonRoot"), setting("runAsUser").text());
    let is_templated = own.is_scalar() || shared.is_scalar();
    if !switch.is_true() || is_templated {
        return None;
    }
    let (to, mut further) = (situation.to, "");
    let why = if !user.is_empty() {
        if user != "0" && !user.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        format!("`runAsUser` is `{user}`")
    } else if is_node_cache(container.node.get("image").text()) {
        return None;
    } else if situation.target_has(&facts::IMAGE_USER_NAMED) {
        format!("the official images of {} give their user as a name", facts::IMAGE_USER_NAMED.releases)
    } else if !situation.target_has(&facts::IMAGE_NON_ROOT) {
        further = " A port below 1024 may then need the `net.ipv4.ip_unprivileged_port_start` sysctl.";
        format!("the official image of {to} runs as root")
    } else {
        return None;
    };
    let message = format!(
        "`runAsNonRoot` needs a user number other than 0, but {why}, so Kubernetes does not start the container. \
         Set `runAsUser: 65532`.{further}"
    );
    Some(warning(Code::RunAsNonRoot, switch.span(), message))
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
