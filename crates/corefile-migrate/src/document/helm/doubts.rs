//! Warns of the values that the chart does not render as they seem to mean.

use std::ops::Range;

use corefile_syntax::Order;

use super::render::brace_sticks;
use crate::catalog::Code;
use crate::document::finding::warning;
use crate::document::joined::lines_joined;
use crate::document::yaml::{Node, NodeId};
use crate::finding::Finding;

pub fn doubts(values: Node) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut collections = Vec::new();
    for (_, config) in values.get("extraConfig").entries() {
        let block = config.get("configBlock");
        if block.is_scalar() {
            let message = "The chart ignores `configBlock` under `extraConfig`, and writes only the name and \
                           `parameters`. Move the block to `servers`.";
            found.push(warning(Code::HelmBlockIgnored, block.span(), message));
        }
        collections.extend(not_text(config, &["parameters"]));
    }
    for server in values.get("servers").items() {
        if server.is_mapping() && brace_sticks(server) {
            let message = "Without `port`, the chart writes the `{` right after the zone, and CoreDNS reads both as \
                           one name. Add `port: 53`.";
            found.push(warning(Code::HelmPortMissing, server.span(), message));
        }
        collections.extend(not_text(server, &["port"]));
        for zone in server.get("zones").items() {
            collections.extend(not_text(zone, &["scheme", "zone"]));
        }
        for plugin in server.get("plugins").items() {
            collections.extend(not_text(plugin, &["name", "parameters", "configBlock"]));
            found.extend(lines_joined(plugin.get("configBlock")));
        }
    }
    // Aliases lead to one value many times.
    collections.order_by_key(|(node, _)| node.index());
    collections.dedup();
    let message = "The chart needs text here, not a list or a mapping: it would fail, or write the value in Go's \
                   notation, such as `[30]`. The value was not checked. Write it as a string.";
    found.extend(collections.into_iter().map(|(_, span)| warning(Code::HelmValueNotText, span, message)));
    found
}

/// The chart leaves out a list or mapping that is empty. Any other it prints in Go's notation, or fails on.
fn not_text<'a>(mapping: Node<'a>, keys: &'a [&str]) -> impl Iterator<Item = (NodeId, Range<usize>)> {
    let is_filled = |value: &Node| value.items().next().is_some() || value.entries().next().is_some();
    keys.iter().map(move |key| mapping.get(key)).filter(is_filled).map(|value| (value.id, value.span()))
}
