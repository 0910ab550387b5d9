//! Warns of the values that the chart does not render as they seem to mean.

use super::render::brace_sticks;
use crate::catalog::Code;
use crate::document::fix::warning;
use crate::document::yaml::Node;
use crate::finding::Finding;

pub fn doubts(values: Node) -> Vec<Finding> {
    let mut found = Vec::new();
    for (_, config) in values.get("extraConfig").entries() {
        let block = config.get("configBlock");
        if block.is_scalar() {
            let message = "The chart ignores `configBlock` under `extraConfig`, and writes only the name and \
                           `parameters`. Move the block to `servers`.";
            found.push(warning(Code::HelmBlockIgnored, block.span(), message));
        }
        not_text(config, &["parameters"], &mut found);
    }
    for server in values.get("servers").items() {
        if server.is_mapping() && brace_sticks(server) {
            let message = "Without `port`, the chart writes the `{` right after the zone, and CoreDNS reads both as \
                           one name. Add `port: 53`.";
            found.push(warning(Code::HelmPortMissing, server.span(), message));
        }
        not_text(server, &["port"], &mut found);
        for zone in server.get("zones").items() {
            not_text(zone, &["scheme", "zone"], &mut found);
        }
        for plugin in server.get("plugins").items() {
            not_text(plugin, &["name", "parameters", "configBlock"], &mut found);
        }
    }
    // Aliases lead to one value many times.
    found.sort_by_key(|finding| (finding.span.as_ref().map(|span| span.start), finding.code));
    found.dedup();
    found
}

/// The chart leaves out a list or mapping that is empty. Any other it prints in Go's notation, or fails on.
fn not_text(mapping: Node, keys: &[&str], found: &mut Vec<Finding>) {
    for key in keys {
        let value = mapping.get(key);
        if value.items().next().is_some() || value.entries().next().is_some() {
            let message = "The chart needs text here, not a list or a mapping: it would fail, or write the value in \
                           Go's notation, such as `[30]`. The value was not checked. Write it as a string.";
            found.push(warning(Code::HelmValueNotText, value.span(), message));
        }
    }
}
