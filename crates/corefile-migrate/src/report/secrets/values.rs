//! The secrets among the values of a YAML or JSON document.

use std::ops::Range;

use super::guess::{in_placeholder, is_placeholder, looks_random, names_secret};
use super::lines;
use crate::document::role_of;
use crate::document::yaml::{Node, Tree, scalar};
use crate::model::Role;

pub struct Value<'t> {
    pub node: Node<'t>,
    /// That of its list, for an item.
    pub key: Range<usize>,
    pub is_named_secret: bool,
}

/// Each scalar that stands in a mapping, or in a list there.
pub fn of<'t>(tree: &'t Tree, source: &'t str) -> Vec<Value<'t>> {
    let mut values = Vec::new();
    for mapping in tree.mappings(source) {
        let (is_secret_object, variable) = (mapping.get("kind").text() == "Secret", mapping.get("name").text());
        for (key, node) in mapping.entries() {
            let name = if key.text() == "value" { variable } else { key.text() };
            let is_named_secret = names_secret(name);
            values.push(Value { node, key: key.span(), is_named_secret });

            let mut add = |node, is_named_secret| values.push(Value { node, key: key.span(), is_named_secret });
            let mut follows_flag = false;
            for item in node.items() {
                add(item, is_named_secret || follows_flag);
                follows_flag = item.text().starts_with('-') && !item.text().contains('=') && names_secret(item.text());
            }
            if is_secret_object && matches!(name, "data" | "stringData") {
                node.entries().for_each(|(key, inner)| add(inner, role_of(key.text(), "") == Role::Other));
            }
        }
    }
    values.retain(|value| value.node.is_scalar() || value.node.is_null());
    values
}

impl Value<'_> {
    /// Their bytes in the YAML. `in_document` reads a value that is a file of its own.
    pub fn secrets(&self, in_document: impl Fn(&str) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
        let value = scalar::read(self.node);
        let text = value.text.trim_ascii();
        let found = match text {
            "true" | "false" | "yes" | "no" | "null" | "~" => Vec::new(),
            _ if is_placeholder(text) && self.is_named_secret => {
                Vec::from_iter(in_placeholder(&value.text, 0..value.text.len()))
            }
            _ if self.is_named_secret || looks_random(text) => lines::each_line(&value.text).collect(),
            _ if text.contains('\n') || text.starts_with('{') => in_document(&value.text),
            _ => lines::secrets(&value.text, &|_| None),
        };
        found.into_iter().map(|span| value.map.span(span)).collect()
    }
}
