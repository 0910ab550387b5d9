//! Adds and removes the entries of a mapping or sequence, in the collection's own style.

use std::ops::Range;

use corefile_syntax::Edit;

use super::{Node, scalar};
use crate::document::text::{indentation, is_blank, line_start, lines, newline, next_line};

pub enum Value {
    Text(String),
    Number(String),
    List(Vec<Value>),
    Fields(Vec<(&'static str, Value)>),
}

/// One entry of the collection as it is to be.
pub enum Entry {
    /// The entry that has this index now. Kept entries stay in their order.
    Keep(usize),
    /// An item, or for a mapping the fields to add.
    New(Value),
}

/// Adds the edits that leave `collection` with just the entries of `plan`. Comments stay.
pub fn rewrite(collection: Node, plan: &[Entry], edits: &mut Vec<Edit>) {
    let (source, spans, flow) = (collection.source, collection.entry_spans(), collection.kind().is_flow());
    let mut kept = vec![false; spans.len()];
    // The new entries before the first old one, then those after each.
    let mut added: Vec<Vec<&Value>> = vec![Vec::new(); spans.len() + 1];
    let mut gap = 0;
    for entry in plan {
        match entry {
            &Entry::Keep(index) if index < kept.len() => (kept[index], gap) = (true, index + 1),
            Entry::Keep(_) => {}
            Entry::New(value) => added[gap].push(value),
        }
    }
    let as_flow = |values: &[&Value]| {
        let written = values.iter().map(|value| value.flow(collection.is_mapping()));
        written.collect::<Vec<_>>().join(", ")
    };
    if flow {
        let Some(last) = kept.iter().rposition(|&kept| kept) else {
            let Range { start, end } = collection.span();
            return edits.push(Edit::new(start + 1..end.max(start + 2) - 1, as_flow(&added[0])));
        };
        for (index, span) in spans.iter().enumerate() {
            if index == 0 && !added[0].is_empty() {
                edits.push(Edit::insert(span.start, as_flow(&added[0]) + ", "));
            }
            if !kept[index] {
                edits.push(Edit::delete(if index < last {
                    span.start..spans[index + 1].start
                } else {
                    spans[index - 1].end..span.end
                }));
            } else if !added[index + 1].is_empty() {
                edits.push(Edit::insert(span.end, format!(", {}", as_flow(&added[index + 1]))));
            }
        }
        return;
    }
    let Some(first) = spans.first() else { return };
    let (newline, before_first) = (newline(source), &source[line_start(source, first.start)..first.start]);
    let margin = before_first.replace(|c| c != '\t', " ");
    for (gap, values) in added.iter().enumerate().filter(|(_, values)| !values.is_empty()) {
        let mut text = String::new();
        values.iter().for_each(|value| value.block(&margin, collection.is_sequence(), &mut text));
        let at = if gap == 0 { first.start - before_first.len() } else { next_line(source, spans[gap - 1].end) };
        if !source[..at].ends_with('\n') {
            text = format!("\n{}", text.trim_end_matches('\n'));
        }
        edits.push(Edit::insert(at, text.replace('\n', newline)));
    }
    for (index, span) in spans.iter().enumerate().filter(|(index, _)| !kept[*index]) {
        let start = line_start(source, span.start);
        edits.push(match spans.get(index + 1) {
            // The first key of an item shares its line with the dash.
            Some(next) if !is_blank(&source[start..span.start]) => Edit::delete(span.start..next.start),
            _ => {
                let span = start..next_line(source, span.end);
                Edit::new(span.clone(), comments(&source[span], &margin))
            }
        });
    }
}

/// The comments in `text`, each on a line of its own.
fn comments(text: &str, margin: &str) -> String {
    let mut comments = String::new();
    for (_, line) in lines(text) {
        let line = &line[indentation(line)..];
        if let Some(start) = if line.starts_with('#') { Some(0) } else { line.find(" #").map(|space| space + 1) } {
            comments.extend([margin, &line[start..]]);
        }
    }
    comments
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// As JSON, which is YAML too. `bare` fields go into a mapping that exists.
    fn flow(&self, bare: bool) -> String {
        match self {
            Self::Text(text) => scalar::quoted(text),
            Self::Number(number) => number.clone(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(|item| item.flow(false)).collect::<Vec<_>>().join(", "))
            }
            Self::Fields(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(key, value)| format!("\"{key}\": {}", value.flow(false))).collect();
                if bare { fields.join(", ") } else { format!("{{{}}}", fields.join(", ")) }
            }
        }
    }

    /// Writes whole lines: an item with its dash, or else fields.
    fn block(&self, margin: &str, item: bool, out: &mut String) {
        let Self::Fields(fields) = self else {
            return out.extend([margin, "- ", &self.inline(), "\n"]);
        };
        let inner = format!("{margin}{}", if item { "  " } else { "" });
        for (index, (key, value)) in fields.iter().enumerate() {
            out.extend(if item && index == 0 { [margin, "- ", key, ":"] } else { [&inner, "", key, ":"] });
            match value {
                Self::List(items) if !items.is_empty() => {
                    out.push('\n');
                    items.iter().for_each(|item| item.block(&inner, true, out));
                }
                Self::Text(text) if text.ends_with('\n') && indentation(text.trim_start_matches('\n')) == 0 => {
                    out.extend([" |-\n", &scalar::block(text, &format!("{inner}  "), "\n", false)]);
                }
                _ => out.extend([" ", &value.inline(), "\n"]),
            }
        }
    }

    fn inline(&self) -> String {
        if let Self::Text(text) = self { scalar::inline(text) } else { self.flow(false) }
    }
}
