//! Knows where YAML and JSON documents keep a Corefile.

use super::form::Form;
use super::helm;
use super::text::contains_any;
use super::workload::ConfFiles;
use super::yaml::{Node, Tree, scalar};
use crate::model::Role;

/// For the message about a document that has none of them.
pub const LOOKED_FOR: &str = "a ConfigMap with a `Corefile`, `Corefile.base`, `*.server` or `*.override` key, \
    the `servers` values of the coredns Helm chart, the `corefile` value of the EKS add-on and kops's `externalCoreFile`";

/// Keys that hold a Corefile wherever they stand, in any case.
const COREFILE_KEYS: &[(&str, Form)] =
    &[("Corefile", Form::ConfigMap), ("Corefile.base", Form::ConfigMap), ("externalCoreFile", Form::Kops)];

/// Keys whose text is a document of its own: RKE2 and k3s, Argo CD, Flux, and the EKS add-on.
const DOCUMENT_KEYS: &[&str] =
    &["valuesContent", "values", "values.yaml", "configurationValues", "ConfigurationValues"];

pub struct Holder<'t> {
    /// A scalar, or for [`Held::Servers`] the mapping of Helm values.
    pub node: Node<'t>,
    pub held: Held,
    pub form: Form,
    /// The name of the file that it becomes in the pod.
    pub key: &'t str,
    /// The id of the node that holds the files beside it, and the name of that ConfigMap.
    pub folder: (usize, &'t str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Held {
    Text(Role),
    Servers,
    Document,
}

/// How a ConfigMap's key is read when nothing imports it.
pub fn role_of(key: &str, config_map: &str) -> Role {
    // `kafka.server` in some other ConfigMap is not for CoreDNS.
    let for_dns = config_map.is_empty() || contains_any(config_map, &["dns", "custom", "{"]);
    match key.rsplit_once('.').unwrap_or_default().1 {
        _ if COREFILE_KEYS.iter().any(|(known, _)| known.eq_ignore_ascii_case(key)) => Role::Corefile,
        "server" if for_dns => Role::Servers,
        "override" if for_dns => Role::Directives,
        _ => Role::Other,
    }
}

/// Each holder once, however many aliases lead to it. `conf` names the files that containers pass to `-conf`.
pub fn holders<'t>(tree: &'t Tree, text: &'t str, conf: &ConfFiles) -> Vec<Holder<'t>> {
    let (mut holders, mut seen) = (Vec::new(), Vec::new());
    let mut add = |node: Node<'t>, held, form, key, folder| {
        seen.resize(seen.len().max(node.id + 1), false);
        if !std::mem::replace(&mut seen[node.id], true) {
            holders.push(Holder { node, held, form, key, folder });
        }
    };
    let has_blocks = |node: Node| text[node.span()].contains(['{', '\n']) || node.text().contains("\\n");
    for string in tree.node(text, 0).items().filter(|node| node.is_scalar() && text[node.span()].starts_with('"')) {
        add(string, Held::Text(Role::Corefile), Form::Corefile, "", (0, ""));
    }
    for mapping in tree.mappings(text) {
        for (key, value) in mapping.entries() {
            let key = key.text();
            if matches!(key, "data" | "stringData") && (key == "stringData" || mapping.get("kind").text() != "Secret") {
                let name = mapping.at("metadata.name").text();
                for (key, file) in
                    value.entries().filter(|(key, file)| file.is_scalar() && !DOCUMENT_KEYS.contains(&key.text()))
                {
                    let passed = conf.contains(key.text());
                    let role = if passed { Role::Corefile } else { role_of(key.text(), name) };
                    add(file, Held::Text(role), Form::ConfigMap, key.text(), (value.id, name));
                }
            } else if key == "servers" && helm::is_values(mapping) {
                add(mapping, Held::Servers, Form::HelmValues, "Corefile", (mapping.id, ""));
                for file in mapping.get("zoneFiles").items().filter(|file| file.get("contents").is_scalar()) {
                    add(
                        file.get("contents"),
                        Held::Text(Role::Other),
                        Form::HelmValues,
                        file.get("filename").text(),
                        (mapping.id, ""),
                    );
                }
            } else if !value.is_scalar() {
            } else if DOCUMENT_KEYS.contains(&key) && contains_any(&scalar::read(value).text, &["servers", "orefile"]) {
                add(value, Held::Document, Form::Other, "", (0, ""));
            } else if let Some(&(_, form)) = COREFILE_KEYS.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)) {
                // A single word is a path or base64.
                if has_blocks(value) {
                    add(
                        value,
                        Held::Text(Role::Corefile),
                        if key == "corefile" { Form::EksAddon } else { form },
                        key,
                        (mapping.id, ""),
                    );
                }
            } else if let role @ (Role::Servers | Role::Directives) = role_of(key, "") {
                // Keys that were pasted without their ConfigMap.
                if text[value.span()].starts_with('|') || text[value.span()].ends_with("\\n\"") {
                    add(value, Held::Text(role), Form::ConfigMap, key, (mapping.id, ""));
                }
            }
        }
    }
    holders
}
