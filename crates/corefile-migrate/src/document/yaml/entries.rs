//! Adds and removes the entries of a mapping or sequence, in the collection's own style.

use std::ops::Range;

use corefile_syntax::{Edit, apply};

use super::scalar;
use super::tree::Node;
use crate::document::text::{in_order, indentation, is_blank, line_start, lines, newline, next_line};

#[derive(Clone)]
pub enum Value {
    Text(String),
    Number(String),
    List(Vec<Value>),
    Fields(Fields),
    /// A line of its own among the items of a list in block style.
    Comment(String),
    /// An item that [`lift`] took from a list.
    Lifted(Lifted),
}

#[derive(Clone)]
pub struct Lifted {
    /// The comments above it, and in flow style the one after it.
    comments: Vec<String>,
    /// In block style its lines from the dash on, without the list's margin.
    text: String,
    is_flow: bool,
}

pub type Fields = Vec<(&'static str, Value)>;

/// One entry of the collection as it is to be.
pub enum Entry {
    /// The entry that has this index now. Kept entries stay in their order.
    Keep(usize),
    /// An item, or for a mapping the fields to add.
    New(Value),
    /// The item that has this index now goes elsewhere, and takes its comments along.
    Lifted(usize),
}

/// Adds the edits that leave `collection` with just the entries of `plan`. Comments stay.
pub fn rewrite(collection: Node, plan: &[Entry], edits: &mut Vec<Edit>) {
    let spans = collection.entry_spans();
    let (kept, lifted) = (vec![false; spans.len()], vec![false; spans.len()]);
    let mut change = Change { collection, kept, lifted, added: vec![Vec::new(); spans.len() + 1], spans };
    let mut gap = 0;
    for entry in plan {
        match entry {
            &Entry::Keep(index) if index < change.kept.len() => (change.kept[index], gap) = (true, index + 1),
            Entry::Keep(_) => {}
            &Entry::Lifted(index) => change.lifted[index] = true,
            Entry::New(value) => change.added[gap].push(value),
        }
    }
    if collection.kind().is_flow() { change.in_flow(edits) } else { change.in_block(edits) }
}

/// Copies out the items of `list` with these indexes, each with its edits made. Edits that fall elsewhere,
/// as they do for an alias, are added to `elsewhere`.
pub fn lift(list: Node, items: Vec<(usize, Vec<Edit>)>, elsewhere: &mut Vec<Edit>) -> Option<Vec<(usize, Value)>> {
    let (source, spans, is_flow) = (list.source, list.entry_spans(), list.kind().is_flow());
    let mut lifted = Vec::new();
    for (index, edits) in items {
        let (span, whole) = (&spans[index], with_comments(list, &spans, index));
        let body = if is_flow { span.clone() } else { line_start(source, span.start)..whole.end };
        let (inside, outside): (Vec<Edit>, _) =
            edits.into_iter().partition(|edit| body.start <= edit.span.start && edit.span.end <= body.end);
        elsewhere.extend(outside);
        let shift = |edit: Edit| Edit::new(edit.span.start - body.start..edit.span.end - body.start, edit.text);
        let edited = apply(&source[body.clone()], &in_order(inside.into_iter().map(shift).collect())).ok()?;
        let margin = span.start - body.start;
        let text = lines(&edited).map(|(_, line)| &line[indentation(line).min(margin)..]).collect::<String>();
        let around = [whole.start..body.start, body.end..whole.end];
        let comments = around.into_iter().flat_map(|span| list.comments(span)).map(String::from).collect();
        lifted.push((index, Value::Lifted(Lifted { comments, text: text.replace("\r\n", "\n"), is_flow })));
    }
    Some(lifted)
}

/// An item's bytes, with the lines of comment just above it and the comment at its end.
fn with_comments(list: Node, spans: &[Range<usize>], index: usize) -> Range<usize> {
    let (source, Range { mut start, end }) = (list.source, spans[index].clone());
    let before = source[..start].trim_end_matches([' ', '\t']);
    if before.ends_with('\n') {
        start = before.len();
        let floor = index.checked_sub(1).map_or(0, |previous| item_end(list, spans, previous));
        while start > floor {
            let above = line_start(source, start - 1);
            if above < floor || !source[above..start].trim_ascii_start().starts_with('#') {
                break;
            }
            start = above;
        }
    }
    if !list.kind().is_flow() {
        return start..item_end(list, spans, index);
    }
    let after = source[end..].trim_start_matches([' ', '\t', ',']);
    start..if after.starts_with('#') { end + source[end..next_line(source, end)].trim_ascii_end().len() } else { end }
}

/// Where an entry ends. In a block that is after its last line, and after the comments that are indented inside an item.
fn item_end(collection: Node, spans: &[Range<usize>], index: usize) -> usize {
    let (source, span) = (collection.source, &spans[index]);
    if collection.kind().is_flow() {
        return span.end;
    }
    let below = next_line(source, span.end);
    if collection.is_mapping() {
        return below;
    }
    let dash = span.start - line_start(source, span.start);
    let is_inside = |line: &str| indentation(line) > dash && line.trim_ascii_start().starts_with('#');
    let filled = lines(&source[below..]).filter(|(_, line)| !is_blank(line));
    filled.take_while(|(_, line)| is_inside(line)).last().map_or(below, |(offset, line)| below + offset + line.len())
}

struct Change<'a> {
    collection: Node<'a>,
    spans: Vec<Range<usize>>,
    kept: Vec<bool>,
    lifted: Vec<bool>,
    /// The new entries before the first old one, then those after each.
    added: Vec<Vec<&'a Value>>,
}

impl Change<'_> {
    /// Rewrites what stands between two entries that stay, wherever an entry comes or goes there.
    fn in_flow(&self, edits: &mut Vec<Edit>) {
        let Self { collection, spans, kept, lifted, added } = self;
        let (source, whole) = (collection.source, collection.span());
        let kept: Vec<usize> = (0..spans.len()).filter(|&index| kept[index]).collect();
        let befores = [None].into_iter().chain(kept.iter().copied().map(Some));
        for (before, after) in befores.zip(kept.iter().copied().map(Some).chain([None])) {
            let gone = before.map_or(0, |index| index + 1)..after.unwrap_or(spans.len());
            let new = &added[gone.start];
            if gone.is_empty() && new.is_empty() {
                continue;
            }
            let start = before.map_or(whole.start + 1, |index| spans[index].end);
            let end = after.map_or(whole.end.max(start + 1) - 1, |index| spans[index].start);
            let inside = &source[start..end];
            let line_break =
                inside.rfind('\n').map(|_| self.line_break(gone.clone().chain(after).chain(before).next()));
            let space = line_break.as_deref().unwrap_or(" ");

            // The comment at the end of the entry before stays on that entry's line.
            let mut from = before.map_or(start, |index| with_comments(*collection, spans, index).end);
            let mut text =
                String::from(if before.is_some() && (after.is_some() || !new.is_empty()) { "," } else { "" });
            text.extend(collection.comments(start..from).flat_map(|comment| [" ", comment]));
            let mut staying = Vec::new();
            for taken in gone.filter(|&index| lifted[index]).map(|index| with_comments(*collection, spans, index)) {
                staying.extend(collection.comments(from..taken.start.max(from)));
                from = taken.end;
            }
            staying.extend(collection.comments(from..end.max(from)));

            let opens_line = before.is_some() || line_break.is_some();
            for (index, value) in new.iter().enumerate() {
                let comma = if index + 1 < new.len() || after.is_some() { "," } else { "" };
                let mut value = value.flow(collection.is_mapping());
                if value.contains('\n') {
                    value = value.replace('\n', &self.line_break(after.or(before)));
                }
                text.extend([if opens_line || index > 0 { space } else { "" }, &value, comma]);
            }
            text.extend(staying.into_iter().flat_map(|comment| [space, comment]));
            text += match after {
                Some(_) if opens_line || !new.is_empty() => space,
                _ => inside[inside.trim_ascii_end().len()..].trim_start_matches(|c| after.is_some() && c == ' '),
            };
            edits.push(Edit::new(start..end, text));
        }
    }

    /// A line end, and the margin of an entry in flow style.
    fn line_break(&self, entry: Option<usize>) -> String {
        let source = self.collection.source;
        let start = self.spans.get(entry.unwrap_or(0)).map_or(self.collection.span().start, |span| span.start);
        let line = &source[line_start(source, start)..start];
        let margin = if is_blank(line) { line.into() } else { " ".repeat(indentation(line) + 2) };
        [newline(source), &margin].concat()
    }

    fn in_block(&self, edits: &mut Vec<Edit>) {
        let Self { collection, spans, kept, lifted, added } = self;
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
            let salvaged = |span| comments(*collection, span, &margin).trim_ascii_start().to_owned();
            let Some(first_kept) = kept.iter().position(|&kept| kept) else {
                let whole = first.start..last.end;
                return edit(whole.clone(), (salvaged(whole) + &written(0)).trim_ascii());
            };
            whole_lines = first_kept;
            if first_kept > 0 {
                let gone = first.start..spans[first_kept].start;
                let comments = salvaged(gone.clone());
                edit(gone, &if comments.is_empty() { comments } else { comments + &margin });
            }
        }
        for gap in (0..added.len()).filter(|&gap| !added[gap].is_empty()) {
            let at = match gap {
                0 if lifted[0] || added[0].iter().any(|value| matches!(value, Value::Lifted(_))) => {
                    with_comments(*collection, spans, 0).start
                }
                0 => first.start - before_first.len(),
                _ => item_end(*collection, spans, gap - 1),
            };
            match source[..at].ends_with('\n') {
                true => edit(at..at, &written(gap)),
                false => edit(at..at, &["\n", written(gap).trim_ascii_end()].concat()),
            }
        }
        for index in (whole_lines..spans.len()).filter(|&index| !kept[index]) {
            let span = line_start(source, spans[index].start)..next_line(source, spans[index].end);
            match lifted[index] {
                true => edit(with_comments(*collection, spans, index), ""),
                false => edit(span.clone(), &comments(*collection, span, &margin)),
            }
        }
    }
}

fn commas(items: &mut dyn Iterator<Item = String>) -> String {
    let first = items.next().unwrap_or_default();
    items.fold(first, |joined, item| joined + ", " + &item)
}

/// The comments in `span`, each on a line of its own.
fn comments(node: Node, span: Range<usize>, margin: &str) -> String {
    node.comments(span).flat_map(|comment| [margin, comment, "\n"]).collect()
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
            Self::Comment(comment) => format!("{comment}\n"),
            Self::Lifted(Lifted { comments, text, .. }) => {
                comments.iter().flat_map(|comment| [comment, "\n"]).chain([text.as_str()]).collect()
            }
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
        let fields = match self {
            Self::Fields(fields) => fields,
            Self::Comment(comment) => return out.extend([margin, comment, "\n"]),
            Self::Lifted(Lifted { comments, text, is_flow }) => {
                out.extend(comments.iter().flat_map(|comment| [margin, comment, "\n"]));
                let text = if *is_flow { format!("- {}", text.replace('\n', "\n  ")) } else { text.clone() };
                return out.push_str(&scalar::block(
                    &[text.trim_end_matches('\n'), "\n"].concat(),
                    margin,
                    "\n",
                    false,
                ));
            }
            _ => return out.extend([margin, "- ", &self.inline(), "\n"]),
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
