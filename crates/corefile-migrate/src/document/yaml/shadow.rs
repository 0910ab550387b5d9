//! Makes a templated or indented document fit to parse, without moving any byte.
//!
//! The parser is asked only where things are. Values are read from the text as it was pasted.

use std::borrow::Cow;

use crate::document::tags::{Tags, may_be_templated};
use crate::document::text::{bom, indentation, is_blank, lines};

/// The text to parse, and whether template tags were hidden in it.
pub fn shadow(text: &str) -> (Cow<'_, str>, bool) {
    let margin = margin(text);
    let mut shadow = Vec::new();
    let mut fill = |start: usize, end: usize, byte: u8| {
        if shadow.is_empty() {
            shadow.extend_from_slice(text.as_bytes());
        }
        shadow[start..end].fill(byte);
    };
    if !margin.is_empty() {
        for (start, line) in lines(&text[bom(text)..]).filter(|(_, line)| line.starts_with(margin)) {
            // A document marker counts only at the start of a line.
            let marker = line[margin.len()..].starts_with("---");
            fill(bom(text) + start, bom(text) + start + margin.len(), if marker { b'\n' } else { b' ' });
        }
    }
    let (mut tags, mut templated) = (Tags::new(text), false);
    let mut at = if may_be_templated(text) { bom(text) } else { text.len() };
    let mut starts_line = true;
    while let Some(&byte) = text.as_bytes().get(at) {
        if let Some(line) = starts_line.then(|| tags.line(at)).flatten() {
            // Empty lines fit anywhere, while lines of spaces can break a block scalar.
            fill(at, line.end, b'\n');
            (at, templated) = (line.end, true);
        } else if let Some(tag) = tags.at(at) {
            let written = &text[at..tag.end];
            let ends_line = text[tag.end..].trim_start_matches(' ').starts_with(['\r', '\n']);
            let vanishes = ends_line && (tag.control.is_some() || written.contains("nindent"));
            fill(at, tag.end, if vanishes { b' ' } else { b'x' });
            // The `template` plugin's own braces do not make the document a template.
            (at, templated) = (tag.end, templated || !tag.may_be_record);
        } else {
            at += 1;
        }
        starts_line = byte == b'\n';
    }
    (String::from_utf8(shadow).ok().filter(|shadow| !shadow.is_empty()).map_or(text.into(), Cow::Owned), templated)
}

/// The indentation of the first line that holds YAML.
fn margin(text: &str) -> &str {
    let holds_yaml = |line: &&str| !is_blank(line) && !line.trim_ascii_start().starts_with('#');
    lines(&text[bom(text)..]).map(|(_, line)| line).find(holds_yaml).map_or("", |line| &line[..indentation(line)])
}
