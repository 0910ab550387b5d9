//! YAML and JSON as a tree of byte ranges. The only module that knows the parser.
//!
//! Aliases are links and are never expanded. Following them is charged to a budget, so no
//! document takes more than linear time.

pub mod entries;
pub mod scalar;
mod shadow;

use std::cell::Cell;
use std::ops::Range;

use corefile_syntax::MAX_NESTING;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StructureStyle};

use super::text::{bom, next_line};
use crate::error::Error;

/// How many visits the budget allows for each node.
const VISITS: usize = 200;

pub struct Tree {
    /// In the order of the text: a collection, then all that it holds. The first holds the documents.
    slots: Vec<Slot>,
    budget: Cell<usize>,
    /// The documents that do not parse, each as a place and a cause. They are left out of the tree.
    pub broken: Vec<(usize, String)>,
    pub templated: bool,
}

struct Slot {
    kind: Kind,
    /// Where its entry starts: the dash of an item in a block, or else the node itself.
    lead: u32,
    span: Range<u32>,
    /// The first slot that it does not hold.
    after: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Mapping {
        flow: bool,
    },
    Sequence {
        flow: bool,
    },
    Alias(u32),
    Null,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// Its span runs from the header to the next token. An empty one has no indentation.
    Block {
        folded: bool,
        indent: Option<u32>,
    },
}

/// A node that is not there is null, so that look-ups can be chained.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    pub source: &'t str,
    pub id: usize,
}

impl Tree {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (shadow, templated) = shadow::shadow(text);
        let stream = Slot { kind: Kind::Sequence { flow: false }, lead: 0, span: 0..0, after: 0 };
        let mut tree = Self { slots: vec![stream], budget: Cell::new(0), broken: Vec::new(), templated };
        let mut start = bom(text);
        while let Err(error) = tree.read(&shadow, start) {
            if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
                return Err(Error::new(format!("The document nests deeper than the limit of {MAX_NESTING}.")));
            }
            let offset = (start + error.marker().byte_offset().unwrap_or_default()).min(text.len());
            // kubectl reads JSON objects one after another, and jq prints them so.
            if matches!(error.kind(), ErrorKind::ExpectedDocumentStart)
                && offset > start
                && text.as_bytes().get(offset) == Some(&b'{')
            {
                start = offset;
                continue;
            }
            tree.broken.push((offset, error.info()));
            // One part of a template may be unreadable until it is rendered, while the others are plain.
            match shadow.get(offset..).and_then(|rest| rest.find("\n---")) {
                Some(next) if templated && tree.broken.len() < 20 => start = offset + next + 1,
                _ => break,
            }
        }
        tree.slots[0].after = tree.slots.len() as u32;
        tree.budget.set(VISITS * (tree.slots.len() + 1000));
        Ok(tree)
    }

    /// The node with this id. The children of node 0 are the documents.
    pub fn node<'t>(&'t self, source: &'t str, id: usize) -> Node<'t> {
        let id = match self.slots.get(id) {
            Some(Slot { kind: Kind::Alias(target), .. }) => *target as usize,
            _ => id,
        };
        Node { tree: self, source, id }
    }

    /// Every mapping, once, in the order of the text.
    pub fn mappings<'t>(&'t self, source: &'t str) -> impl Iterator<Item = Node<'t>> {
        (0..self.slots.len()).map(move |id| Node { tree: self, source, id }).filter(|node| node.is_mapping())
    }

    /// The lines of each scalar that has several, with the indentation that is the document's and not the value's.
    pub fn multiline_values<'t>(&'t self, source: &'t str) -> impl Iterator<Item = (Range<usize>, usize)> {
        let nodes = (0..self.slots.len()).map(move |id| Node { tree: self, source, id });
        nodes.filter_map(move |node| match node.kind() {
            Kind::Block { indent, .. } => Some((scalar::content(node), indent? as usize)),
            _ if node.is_scalar() && source[node.span()].contains('\n') => Some((node.span(), 1)),
            _ => None,
        })
    }

    /// Fails if look-ups came back empty because the budget was spent.
    pub fn within_budget(&self) -> Result<(), Error> {
        let message = format!("The document's YAML aliases expand past the limit of {VISITS} times its size.");
        if self.budget.get() == 0 { Err(Error::new(message)) } else { Ok(()) }
    }

    fn read(&mut self, text: &str, start: usize) -> Result<(), ScanError> {
        let options = granit_parser::options! { flow_nesting_limit: MAX_NESTING, block_nesting_limit: MAX_NESTING };
        let (mut open, mut anchors) = (Vec::<usize>::new(), Vec::new());
        // The end of the last token, from where dashes and headers are looked for: they have no spans.
        let mut cursor = start;
        let mut complete = self.slots.len();
        for event in Parser::new_from_str_with_options(&text[start..], options) {
            let (event, marks) = event.inspect_err(|_| self.slots.truncate(complete))?;
            let span = marks.byte_range().unwrap_or_default();
            let mut span = start + span.start..start + span.end;
            let indent = marks.indent.map(|indent| indent as u32);
            let (kind, anchor) = match event {
                Event::MappingStart { style, anchor_id, .. } => {
                    (Kind::Mapping { flow: style == StructureStyle::Flow }, anchor_id)
                }
                Event::SequenceStart { style, anchor_id, .. } => {
                    (Kind::Sequence { flow: style == StructureStyle::Flow }, anchor_id)
                }
                Event::Alias { anchor_id, .. } => (anchors.get(anchor_id).map_or(Kind::Null, |&id| Kind::Alias(id)), 0),
                Event::Scalar { style, value, anchor_id, .. } => (scalar_kind(style, &value, indent), anchor_id),
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    let after = self.slots.len() as u32;
                    let slot = &mut self.slots[open.pop().unwrap_or_default()];
                    if slot.kind.is_flow() && text.get(span.start..).is_some_and(|rest| rest.starts_with([']', '}'])) {
                        cursor = span.start + 1;
                    }
                    (slot.after, slot.span.end) = (after, slot.span.start.max(cursor as u32));
                    continue;
                }
                Event::DocumentEnd { .. } => {
                    complete = self.slots.len();
                    continue;
                }
                Event::DocumentStart { explicit: true, .. } => {
                    cursor = span.end;
                    continue;
                }
                _ => continue,
            };
            let in_list = open.last().is_some_and(|&id| self.slots[id].kind == Kind::Sequence { flow: false });
            let dash = in_list.then(|| indicator(text, cursor, b"-"));
            cursor = dash.map_or(cursor, |dash| text.len().min(dash + 1));
            match kind {
                Kind::Null if !matches!(text.get(span.clone()), Some("~" | "null")) => span = cursor..cursor,
                Kind::Sequence { flow: false } => span.start = indicator(text, cursor, b"-").min(span.start),
                Kind::Block { .. } => span.start = indicator(text, cursor, b"|>").min(span.start),
                _ => {}
            }
            let id = self.slots.len();
            if anchor > 0 {
                anchors.resize(anchors.len().max(anchor + 1), 0);
                anchors[anchor] = id as u32;
            }
            match kind {
                Kind::Mapping { .. } | Kind::Sequence { .. } => open.push(id),
                _ => cursor = span.end,
            }
            let lead = dash.unwrap_or(span.start) as u32;
            self.slots.push(Slot { kind, lead, span: span.start as u32..span.end as u32, after: id as u32 + 1 });
        }
        Ok(())
    }
}

fn scalar_kind(style: ScalarStyle, value: &str, indent: Option<u32>) -> Kind {
    match style {
        ScalarStyle::SingleQuoted { .. } => Kind::SingleQuoted,
        ScalarStyle::DoubleQuoted { .. } => Kind::DoubleQuoted,
        ScalarStyle::Literal { .. } => Kind::Block { folded: false, indent },
        ScalarStyle::Folded { .. } => Kind::Block { folded: true, indent },
        _ if matches!(value, "" | "~" | "null") => Kind::Null,
        _ => Kind::Plain,
    }
}

/// The next word from `offset` on that starts with one of `wanted`, outside comments.
fn indicator(text: &str, mut offset: usize, wanted: &[u8]) -> usize {
    let mut starts_word = true;
    while let Some(byte) = text.as_bytes().get(offset).filter(|byte| !(starts_word && wanted.contains(byte))) {
        let comment = starts_word && *byte == b'#';
        offset = if comment { next_line(text, offset) } else { offset + 1 };
        starts_word = comment || byte.is_ascii_whitespace();
    }
    offset
}

impl Kind {
    pub fn is_flow(self) -> bool {
        matches!(self, Self::Mapping { flow: true } | Self::Sequence { flow: true })
    }
}

impl<'t> Node<'t> {
    pub fn kind(self) -> Kind {
        self.tree.slots.get(self.id).map_or(Kind::Null, |slot| slot.kind)
    }

    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    pub fn is_mapping(self) -> bool {
        matches!(self.kind(), Kind::Mapping { .. })
    }

    pub fn is_sequence(self) -> bool {
        matches!(self.kind(), Kind::Sequence { .. })
    }

    pub fn is_scalar(self) -> bool {
        matches!(self.kind(), Kind::Plain | Kind::SingleQuoted | Kind::DoubleQuoted | Kind::Block { .. })
    }

    /// The bytes as written, with quotes or header.
    pub fn span(self) -> Range<usize> {
        self.tree.slots.get(self.id).map_or(0..0, |slot| slot.span.start as usize..slot.span.end as usize)
    }

    /// A short scalar, such as a name, without its quotes; empty for any other node.
    /// Escapes are left as they are: [`scalar::read`] gives the exact value.
    pub fn text(self) -> &'t str {
        let Range { start, end } = self.span();
        let span = match self.kind() {
            _ if end - start > 1000 => 0..0,
            Kind::Plain => start..end,
            Kind::SingleQuoted | Kind::DoubleQuoted => start + 1..end - 1,
            Kind::Block { .. } => next_line(self.source, start)..end,
            _ => 0..0,
        };
        self.source.get(span).unwrap_or_default().trim_ascii()
    }

    /// The value of `key`, here or in a mapping that is merged in.
    #[inline(never)]
    pub fn get(self, key: &str) -> Self {
        let mut merged = Vec::new();
        let mut mapping = Some(self);
        while let Some(node) = mapping {
            for (name, value) in node.entries() {
                match name.text() {
                    name if name == key => return value,
                    "<<" => merged.extend(value.items().chain([value])),
                    _ => {}
                }
            }
            mapping = merged.pop();
        }
        Self { id: usize::MAX, ..self }
    }

    /// The value at a path of keys with dots between them.
    pub fn at(self, path: &str) -> Self {
        path.split('.').fold(self, Self::get)
    }

    /// The items of a sequence; none for any other node.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(self.is_sequence()).map(move |id| self.tree.node(self.source, id))
    }

    /// Whether it is a sequence that holds one of `values`, in any case.
    pub fn lists(self, values: &[&str]) -> bool {
        self.items().any(|item| values.iter().any(|value| item.text().eq_ignore_ascii_case(value)))
    }

    /// The keys and values of a mapping; none for any other node.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children(self.is_mapping()).map(move |id| self.tree.node(self.source, id));
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The YAML comments in `span`, which must not start inside a scalar.
    pub fn comments(self, span: Range<usize>) -> impl Iterator<Item = &'t str> {
        let Self { tree, source, .. } = self;
        let first = tree.slots.partition_point(|slot| (slot.span.start as usize) < span.start);
        let nodes =
            (first..tree.slots.len()).map(|id| Node { id, ..self }).take_while(|node| node.span().start < span.end);
        let (mut gaps, mut start) = (Vec::new(), span.start);
        for node in nodes.filter(|node| node.is_scalar()) {
            let value = if matches!(node.kind(), Kind::Block { .. }) { scalar::content(node) } else { node.span() };
            gaps.push(start..value.start);
            start = value.end;
        }
        gaps.push(start..span.end);
        let lines = gaps.into_iter().flat_map(|gap| source.get(gap).unwrap_or_default().lines());
        lines.filter_map(|line| Some(line[line.find('#')?..].trim_ascii_end()))
    }

    /// The bytes of each entry or item, from its key or dash to the end of its value.
    fn entry_spans(self) -> Vec<Range<usize>> {
        let slots: Vec<_> = self.children(true).map(|id| &self.tree.slots[id]).collect();
        let entries = slots.chunks(if self.is_mapping() { 2 } else { 1 });
        let span = |entry: &[&Slot]| {
            let (start, end) = (entry[0].lead as usize, entry[entry.len() - 1].span.end as usize);
            start..start + self.source.get(start..end).unwrap_or_default().trim_ascii_end().len()
        };
        entries.map(span).collect()
    }

    fn children(self, wanted: bool) -> impl Iterator<Item = usize> + 't {
        let Tree { slots, budget, .. } = self.tree;
        let after = slots.get(self.id).filter(|_| wanted).map_or(0, |slot| slot.after as usize);
        let mut next = self.id.saturating_add(1);
        std::iter::from_fn(move || {
            let id = (next < after).then_some(next)?;
            budget.set(budget.get().checked_sub(1)?);
            next = slots[id].after as usize;
            Some(id)
        })
    }
}
