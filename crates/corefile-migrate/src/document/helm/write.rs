//! Turns edits to the rendered Corefile into edits to the values.
//!
//! Each server and plugin of the edited text is traced back to the item that it came from. Such an
//! item is changed field by field, an item that nothing leads back to is removed, and the rest is new.

use std::ops::Range;

use corefile_syntax::Edit;

use super::model::{Plugin, Server, servers};
use super::render;
use crate::document::map::{Derived, Map, difference};
use crate::document::yaml::entries::{Entry, Fields, Value, rewrite};
use crate::document::yaml::{Node, scalar};

/// None if the values cannot say what the edited Corefile says.
pub fn write(values: Node, edits: &[Edit]) -> Option<Vec<Edit>> {
    let rendered = render(values);
    let edited = Derived::edited(&rendered.corefile.text, edits);
    let (old, new) = (servers(&rendered.corefile.text)?, servers(&edited.text)?);
    let list = values.get("servers");
    let nodes: Vec<Node> = list.items().collect();
    let spans: Vec<Range<usize>> = rendered.servers.iter().map(|(span, _)| span.clone()).collect();
    let mut tracer = Tracer { map: &edited.map, spans: &spans, next: 0 };
    let (mut plan, mut out) = (Vec::new(), Vec::new());
    for server in &new {
        match tracer.trace(server.start) {
            Origin::Item(index) => {
                let old = old.get(old.partition_point(|old| old.start < spans[index].start))?;
                let mut fields = change_keys(nodes[index], old, server, &mut out);
                let tracer = Tracer { map: &edited.map, spans: &rendered.servers[index].1, next: 0 };
                fields.extend(change_plugins(nodes[index], old, server, tracer, &mut out)?);
                set(nodes[index], fields, &mut out)?;
                plan.push(Entry::Keep(index));
            }
            Origin::Covered => {}
            Origin::New => plan.push(Entry::New(server_value(server))),
        }
    }
    rewrite(list, &plan, &mut out);
    Some(out)
}

enum Origin {
    Item(usize),
    /// It stands unchanged in text that is accounted for, such as `extraConfig`.
    Covered,
    New,
}

/// Traces offsets of the edited text, in order, to the rendered items `spans`.
struct Tracer<'a> {
    map: &'a Map,
    spans: &'a [Range<usize>],
    next: usize,
}

impl Tracer<'_> {
    fn trace(&mut self, offset: usize) -> Origin {
        let (replaced, copied) = (self.map.replaced(offset), self.map.start(offset));
        let origin = replaced.clone().unwrap_or(copied..copied + 1);
        let index = self.next + self.spans[self.next..].partition_point(|span| span.end <= origin.start);
        // New text takes over an item only if it replaced the item's first word.
        let takes_over = |span: &Range<usize>| match replaced {
            Some(_) => origin.contains(&span.start),
            None => span.contains(&origin.start),
        };
        match (index..self.spans.len()).take(2).find(|&index| takes_over(&self.spans[index])) {
            Some(index) => {
                self.next = index + 1;
                Origin::Item(index)
            }
            None if replaced.is_none() && (index == 0 || copied < self.spans[index - 1].end) => Origin::Covered,
            None => Origin::New,
        }
    }
}

/// Edits the list of zones, and gives the fields that must be set whole.
fn change_keys(node: Node, old: &Server, new: &Server, out: &mut Vec<Edit>) -> Fields {
    let mut fields = Vec::new();
    if old.zones != new.zones {
        let mut remaining = old.zones.iter().enumerate();
        let entry =
            |zone: &&str| match remaining.clone().position(|(_, old)| old == zone).and_then(|skip| remaining.nth(skip))
            {
                Some((index, _)) => Entry::Keep(index),
                None => Entry::New(zone_value(zone)),
            };
        match node.get("zones").items().count() == old.zones.len() {
            true => rewrite(node.get("zones"), &new.zones.iter().map(entry).collect::<Vec<_>>(), out),
            false => fields.push(("zones", Value::List(new.zones.iter().copied().map(zone_value).collect()))),
        }
    }
    if old.port != new.port {
        fields.push(("port", Value::Number(new.port.into())));
    }
    fields
}

/// The same for the list of plugins.
fn change_plugins(node: Node, old: &Server, new: &Server, mut tracer: Tracer, out: &mut Vec<Edit>) -> Option<Fields> {
    let list = node.get("plugins");
    let nodes: Vec<Node> = list.items().collect();
    let (mut plan, mut changes) = (Vec::new(), Vec::new());
    for plugin in &new.plugins {
        match tracer.trace(plugin.start) {
            Origin::Item(index) => {
                let old = old.plugins.get(old.plugins.partition_point(|old| old.start < tracer.spans[index].start))?;
                change_plugin(nodes[index], old, plugin, &mut changes)?;
                plan.push(Entry::Keep(index));
            }
            Origin::Covered => {}
            Origin::New => plan.push(Entry::New(plugin_value(plugin))),
        }
    }
    if nodes.is_empty() == plan.is_empty() {
        out.append(&mut changes);
        rewrite(list, &plan, out);
        return Some(Vec::new());
    }
    // A list in block style cannot be empty.
    Some(vec![("plugins", Value::List(new.plugins.iter().map(plugin_value).collect()))])
}

fn change_plugin(node: Node, old: &Plugin, new: &Plugin, out: &mut Vec<Edit>) -> Option<()> {
    // A name may hold the parameters too, and the parameters a block. Then all fields are written.
    let as_rendered =
        node.get("name").text() == old.name && node.get("configBlock").text().is_empty() == old.block.is_empty();
    let (old, new) = (fields(old), fields(new));
    let changed = new.iter().zip(old).filter(|&(&field, before)| field != before || !as_rendered && old != new);
    set(node, changed.map(|(&(key, text), _)| (key, Value::text(text))).collect(), out)
}

/// Gives each key its value. Empty text removes the key.
fn set(mapping: Node, mut fields: Fields, out: &mut Vec<Edit>) -> Option<()> {
    if fields.is_empty() {
        return Some(());
    }
    let mut plan = Vec::new();
    for (index, (key, node)) in mapping.entries().enumerate() {
        let Some(field) = fields.iter().position(|(name, _)| *name == key.text()) else {
            plan.push(Entry::Keep(index));
            continue;
        };
        match &fields[field].1 {
            Value::Text(text) | Value::Number(text) if node.is_scalar() && !text.is_empty() => {
                let old = scalar::read(node);
                let line_end = &old.text[old.text.trim_end().len()..];
                out.extend(scalar::write(node, &old, &[difference(&old.text, &[text.trim_end(), line_end].concat())])?);
                fields.remove(field);
                plan.push(Entry::Keep(index));
            }
            _ => {}
        }
    }
    fields.retain(|(_, value)| !matches!(value, Value::Text(text) if text.is_empty()));
    if !fields.is_empty() {
        plan.push(Entry::New(Value::Fields(fields)));
    }
    rewrite(mapping, &plan, out);
    Some(())
}

fn fields<'a>(plugin: &'a Plugin) -> [(&'static str, &'a str); 3] {
    [("name", plugin.name), ("parameters", plugin.parameters), ("configBlock", &plugin.block)]
}

fn text_fields(fields: &[(&'static str, &str)]) -> Value {
    Value::Fields(
        fields.iter().filter(|(_, text)| !text.is_empty()).map(|&(key, text)| (key, Value::text(text))).collect(),
    )
}

fn plugin_value(plugin: &Plugin) -> Value {
    text_fields(&fields(plugin))
}

fn zone_value(key: &str) -> Value {
    let (scheme, zone) = key.split_at(key.find("://").map_or(0, |at| at + 3));
    text_fields(&[("zone", zone), ("scheme", scheme)])
}

fn server_value(server: &Server) -> Value {
    Value::Fields(vec![
        ("zones", Value::List(server.zones.iter().copied().map(zone_value).collect())),
        ("port", Value::Number(server.port.into())),
        ("plugins", Value::List(server.plugins.iter().map(plugin_value).collect())),
    ])
}
