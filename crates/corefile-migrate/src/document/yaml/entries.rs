//! Adds and removes the entries of a mapping or sequence, in the collection's own style.

use std::ops::Range;

use corefile_syntax::Edit;

use super::{Node, scalar};
use crate::document::text::{indentation, is_blank, line_start, lines, newline, next_line};

pub enum Value {
    Text(String),
    Number(String),
    List(Vec<Value>),
    Fields(Fields),
}

pub type Fields = Vec<(&'static str, Value)>;

/// One entry of the collection as it is to be.
pub enum Entry {
    /// The entry that has this index now. Kept entries stay in their order.
    Keep(usize),
    /// An item, or for a mapping the fields to add.
    New(Value),
}

/// Adds the edits that leave `collection` with just the entries of `plan`. Comments stay.
pub fn rewrite(collection: Node, plan: &[Entry], edits: &mut Vec<Edit>) {
    let spans = collection.entry_spans();
    let mut change =
        Change { collection, kept: vec![false; spans.len()], added: vec![Vec::new(); spans.len() + 1], spans };
    let mut gap = 0;
    for entry in plan {
        match entry {
            &Entry::Keep(index) if index < change.kept.len() => (change.kept[index], gap) = (true, index + 1),
            Entry::Keep(_) => {}
            Entry::New(value) => change.added[gap].push(value),
        }
    }
    if collection.kind().is_flow() { change.in_flow(edits) } else { change.in_block(edits) }
}

struct Change<'a> {
    collection: Node<'a>,
    spans: Vec<Range<usize>>,
    kept: Vec<bool>,
    /// The new entries before the first old one, then those after each.
    added: Vec<Vec<&'a Value>>,
}

impl Change<'_> {
    fn in_flow(&self, edits: &mut Vec<Edit>) {
        let Self { collection, spans, kept, added } = self;
        let written = |gap: usize| commas(&mut added[gap].iter().map(|value| value.flow(collection.is_mapping())));
        let Some(last) = kept.iter().rposition(|&kept| kept) else {
            let Range { start, end } = collection.span();
            return edits.push(Edit::new(start + 1..end.max(start + 2) - 1, written(0)));
        };
        if !added[0].is_empty() {
            edits.push(Edit::insert(spans[0].start, written(0) + ", "));
        }
        for (index, span) in spans.iter().enumerate() {
            match kept[index] {
                true if added[index + 1].is_empty() => {}
                true => edits.push(Edit::insert(span.end, format!(", {}", written(index + 1)))),
                false if index < last => edits.push(Edit::delete(span.start..spans[index + 1].start)),
                false => edits.push(Edit::delete(spans[index - 1].end..span.end)),
            }
        }
    }

    fn in_block(&self, edits: &mut Vec<Edit>) {
        let Self { collection, spans, kept, added } = self;
        let (Some(first), Some(last), source) = (spans.first(), spans.last(), collection.source) else { return };
        let before_first = &source[line_start(source, first.start)..first.start];
        let margin: String = before_first.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let written = |gap: usize| {
            let mut text = String::new();
            added[gap].iter().for_each(|value| value.block(&margin, collection.is_sequence(), &mut text));
            text
        };
        let mut edit =
            |span: Range<usize>, text: &str| edits.push(Edit::new(span, text.replace('\n', newline(source))));
        // The first key of an item shares its line with the dash, which must stay.
        let mut whole_lines = 0;
        if !is_blank(before_first) {
            let Some(first_kept) = kept.iter().position(|&kept| kept) else {
                return edit(first.start..last.end, written(0).trim_ascii());
            };
            whole_lines = first_kept;
            if first_kept > 0 {
                edit(first.start..spans[first_kept].start, "");
            }
        }
        for gap in (0..added.len()).filter(|&gap| !added[gap].is_empty()) {
            let at = if gap == 0 { first.start - before_first.len() } else { next_line(source, spans[gap - 1].end) };
            match source[..at].ends_with('\n') {
                true => edit(at..at, &written(gap)),
                false => edit(at..at, &["\n", written(gap).trim_ascii_end()].concat()),
            }
        }
        for index in (whole_lines..spans.len()).filter(|&index| !kept[index]) {
            let span = line_start(source, spans[index].start)..next_line(source, spans[index].end);
            edit(span.clone(), &comments(&source[span], &margin));
        }
    }
}

fn commas(items: &mut dyn Iterator<Item = String>) -> String {
    let first = items.next().unwrap_or_default();
    items.fold(first, |joined, item| joined + ", " + &item)
}

/// The comments in `text`, each on a line of its own.
fn comments(text: &str, margin: &str) -> String {
    let mut comments = String::new();
    for (_, line) in lines(text) {
        let line = &line[indentation(line)..];
        if let Some(start) = if line.starts_with('#') { Some(0) } else { line.find(" #").map(|space| space + 1) } {
            comments.extend([margin, line[start..].trim_ascii_end(), "\n"]);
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
                format!("[{}]", commas(&mut items.iter().map(|item| item.flow(false))))
            }
            Self::Fields(fields) => {
                let fields = commas(&mut fields.iter().map(|(key, value)| format!("\"{key}\": {}", value.flow(false))));
                if bare { fields } else { format!("{{{fields}}}") }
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
