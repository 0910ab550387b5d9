//! Whether CoreDNS's ClusterRole allows what the target asks of the API.

use super::situation::Situation;
use crate::catalog::{Code, facts};
use crate::document::finding::warning;
use crate::document::fix::TextFix;
use crate::document::index::LayerId;
use crate::document::layers::Layers;
use crate::document::yaml::Node;
use crate::document::yaml::entries::{Entry, Value, rewrite};
use crate::finding::Finding;

/// Offers the rule to each role of CoreDNS, unless any role has it.
pub fn endpoint_slices(layers: &Layers, situation: &Situation) -> Vec<TextFix> {
    if !situation.plugins.contains(&"kubernetes") || !situation.target_has(&facts::ENDPOINT_SLICES) {
        return Vec::new();
    }
    let mut roles = Vec::new();
    for (layer, tree, text) in layers.trees() {
        for role in tree.mappings(text).filter(|node| node.get("kind").text() == "ClusterRole") {
            if grants(role, "endpointslices", "discovery.k8s.io") {
                return Vec::new();
            }
            if is_for_dns(role) {
                roles.push((layer, role));
            }
        }
    }
    roles.into_iter().map(|(layer, role)| add_rule(layer, role.get("rules"))).collect()
}

pub fn is_for_dns(node: Node) -> bool {
    node.get("kind").text() == "ClusterRole"
        && node.at("metadata.name").text().contains("dns")
        && grants(node, "services", "")
        && grants(node, "namespaces", "")
}

fn grants(role: Node, resource: &str, group: &str) -> bool {
    let allows = |verb: &str| {
        let applies =
            |rule: &Node| rule.get("resources").lists(&[resource, "*"]) && rule.get("apiGroups").lists(&[group, "*"]);
        role.get("rules").items().filter(applies).any(|rule| rule.get("verbs").lists(&[verb, "*"]))
    };
    allows("list") && allows("watch")
}

fn add_rule(layer: LayerId, rules: Node) -> TextFix {
    let list = |items: &[&str]| Value::List(items.iter().copied().map(Value::text).collect());
    let rule = vec![
        ("apiGroups", list(&["discovery.k8s.io"])),
        ("resources", list(&["endpointslices"])),
        ("verbs", list(&["list", "watch"])),
    ];
    let plan: Vec<Entry> =
        (0..rules.items().count()).map(Entry::Keep).chain([Entry::New(Value::Fields(rule))]).collect();
    let mut edits = Vec::new();
    rewrite(rules, &plan, &mut edits);
    let message = format!(
        "This ClusterRole does not allow `list` and `watch` on `endpointslices` of `discovery.k8s.io`. On {} \
         `kubernetes` watches them, so CoreDNS would start but never become ready. Add that rule before changing the image.",
        facts::ENDPOINT_SLICES.releases
    );
    let finding = Finding {
        plugin: Some("kubernetes".into()),
        release: facts::ENDPOINT_SLICES.releases.first(),
        ..warning(Code::RbacEndpointslices, rules.span(), message)
    };
    TextFix::offer(layer, finding, edits)
}
