//! Reads a scalar with the origin of each byte, and writes edits back in the scalar's own style.

use std::fmt::Write;
use std::ops::Range;

use corefile_syntax::{Edit, apply};

use super::tree::{Kind, Node};
use crate::document::map::{Derived, difference};
use crate::document::text::{indentation, is_blank, line_start, lines, newline, next_line};

/// The value of a scalar. A block ends with its last line's end, whatever its chomping.
pub fn read(node: Node) -> Derived {
    decode(node.source, node.content(), node.kind())
}

/// The edits to the document that make `edits` to `value`, which was read from `node`.
///
/// Each is made in place. Where the result would read differently, the value is written afresh.
pub fn write(node: Node, value: &Derived, edits: &[Edit]) -> Option<Vec<Edit>> {
    let (source, kind, content) = (node.source, node.kind(), node.content());
    let intended = apply(&value.text, edits).ok()?;
    let reads_right = |edits: &[Edit]| {
        let shift = |edit: &Edit| {
            Some(Edit::new(edit.span.start.checked_sub(content.start)?..edit.span.end - content.start, &edit.text))
        };
        let edits: Option<Vec<Edit>> = edits.iter().map(shift).collect();
        let written = edits.and_then(|edits| apply(&source[content.clone()], &edits).ok());
        written.is_some_and(|written| decode(&written, 0..written.len(), kind).text.trim_end() == intended.trim_end())
    };
    let Kind::Block { folded, indent } = kind else {
        let in_place = |edit: &Edit| {
            let text = match kind {
                Kind::DoubleQuoted => escape(&edit.text),
                Kind::SingleQuoted => edit.text.replace('\'', "''"),
                _ => edit.text.clone(),
            };
            Edit::new(value.map.span(edit.span.clone()), text)
        };
        let edits: Vec<Edit> = edits.iter().map(in_place).collect();
        let fits = (kind != Kind::Plain || is_plain(&intended)) && reads_right(&edits);
        return Some(if fits { edits } else { vec![Edit::new(node.span(), quoted(&intended))] });
    };
    // The first line sets the indentation of a block, unless its header does.
    let first_indentation = |text| lines(text).find(|(_, line)| !is_blank(line)).map(|(_, line)| indentation(line));
    let header = node.span().start..node.span().start + header(node).len();
    let keeps_indentation = first_indentation(&intended).is_none_or(|spaces| spaces == 0)
        || source[header.clone()].contains(|c: char| c.is_ascii_digit());
    if let (Some(indent), true) = (indent, keeps_indentation) {
        let first =
            lines(&source[content.clone()]).map(|(_, line)| line).find(|line| indentation(line) >= indent as usize);
        let margin = first.map_or_else(|| " ".repeat(indent as usize), |line| line[..indent as usize].into());
        let rewrite = |mut edit: Edit| {
            // The last line's end also parts the block from what follows.
            if value.text[..edit.span.end].ends_with('\n') && !edit.text.is_empty() && !edit.text.ends_with('\n') {
                edit.text.push('\n');
            }
            let span = value.map.end(edit.span.start)..value.map.end(edit.span.end);
            let mut edit = difference(&source[span.clone()], &block(&edit.text, &margin, newline(source), folded));
            edit.span = span.start + edit.span.start..span.start + edit.span.end;
            edit
        };
        for attempt in [whole_lines(&value.text, edits), vec![Edit::new(0..value.text.len(), &intended)]] {
            let edits: Vec<Edit> = attempt.into_iter().map(rewrite).collect();
            if reads_right(&edits) {
                return Some(edits);
            }
        }
    }
    Some(vec![Edit::new(header, quoted(&intended)), Edit::delete(content)])
}

/// `value` on one line, in quotes only where it needs them.
pub fn inline(value: &str) -> String {
    if is_plain(value) { value.into() } else { quoted(value) }
}

/// `value` as a string of both YAML and JSON.
pub fn quoted(value: &str) -> String {
    format!("\"{}\"", escape(value))
}

/// The lines of a block scalar that holds `value`.
pub fn block(value: &str, margin: &str, newline: &str, folded: bool) -> String {
    let mut block = String::new();
    let mut after_flush_line = false;
    for (_, line) in lines(value) {
        let text = line.strip_suffix('\n').unwrap_or(line);
        if !text.is_empty() {
            let flush = indentation(text) == 0;
            block.extend([if folded && flush && after_flush_line { newline } else { "" }, margin, text]);
            after_flush_line = flush;
        }
        block.push_str(if text.len() < line.len() { newline } else { "" });
    }
    block
}

fn is_plain(value: &str) -> bool {
    let harmless = |c: char| c.is_ascii_alphanumeric() || " ./:-_@*=+".contains(c);
    value.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.' || c == '/')
        && value.chars().all(harmless)
        && !value.ends_with([' ', ':'])
        && !value.contains(": ")
        // Helm takes these for a truth value or for nothing.
        && !["0", "on", "off", "yes", "no", "y", "n", "true", "false", "null"].contains(&&*value.to_ascii_lowercase())
}

fn escape(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    for c in value.chars() {
        match c {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            '"' | '\\' => escaped.extend(['\\', c]),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
                _ = write!(escaped, "\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// `edits`, widened to whole lines and joined where they share one.
fn whole_lines(text: &str, edits: &[Edit]) -> Vec<Edit> {
    let mut widened: Vec<Edit> = Vec::new();
    let mut edits = edits.iter().peekable();
    while let Some(first) = edits.peek() {
        let start = line_start(text, first.span.start);
        let (mut new, mut copied, mut end) = (String::new(), start, first.span.start + 1);
        while let Some(edit) = edits.next_if(|edit| edit.span.start < end || end == text.len()) {
            new.extend([&text[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
            let between_lines =
                (copied == 0 || text[..copied].ends_with('\n')) && (new.is_empty() || new.ends_with('\n'));
            if between_lines {
                end = copied;
            } else if end <= copied + 1 {
                end = next_line(text, copied);
            }
        }
        widened.push(Edit::new(start..end, new + &text[copied..end]));
    }
    widened
}

fn header(node: Node<'_>) -> &str {
    node.source[node.span().start..].split_ascii_whitespace().next().unwrap_or_default()
}

fn decode(source: &str, span: Range<usize>, kind: Kind) -> Derived {
    match kind {
        Kind::Block { folded, indent } => decode_block(source, span, indent.unwrap_or_default() as usize, folded),
        _ => decode_flow(source, span, kind),
    }
}

fn decode_block(source: &str, span: Range<usize>, indent: usize, folded: bool) -> Derived {
    let mut value = Derived::at(span.start);
    // The line ends since the last line with text, and whether that line started at the margin.
    let (mut breaks, mut after_flush_line) = (Vec::<Range<usize>>::new(), false);
    for (offset, line) in lines(&source[span.clone()]) {
        let start = span.start + offset;
        let text = start + indentation(line).min(indent)..start + line.trim_end_matches(['\r', '\n']).len();
        if !text.is_empty() {
            let flush = indentation(&source[text.clone()]) == 0;
            if folded && flush && after_flush_line {
                fold(&mut value, &mut breaks);
            }
            breaks.drain(..).for_each(|end| value.put("\n", end));
            value.copy(source, text.clone());
            after_flush_line = flush;
        }
        if line.ends_with('\n') {
            breaks.push(text.end..start + line.len());
        }
    }
    breaks.drain(..).for_each(|end| value.put("\n", end));
    value
}

/// One line end reads as a space, and of several the first is dropped.
fn fold(value: &mut Derived, breaks: &mut Vec<Range<usize>>) {
    let first = breaks.remove(0);
    match breaks.first_mut() {
        Some(second) => second.start = first.start,
        None => value.put(" ", first),
    }
}

fn decode_flow(source: &str, span: Range<usize>, kind: Kind) -> Derived {
    let source = &source[..span.end];
    let (mut value, mut at) = (Derived::at(span.start), span.start);
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at..];
        let space = |text: &str| text.len() - text.trim_ascii_start().len();
        let length = match c {
            ' ' | '\t' | '\r' | '\n' => space(rest),
            '\\' if kind == Kind::DoubleQuoted && rest[1..].starts_with(['\r', '\n']) => 1 + space(&rest[1..]),
            '\\' if kind == Kind::DoubleQuoted => {
                let (c, length) = unescape(rest).unwrap_or(('\\', 1));
                value.put(c.encode_utf8(&mut [0; 4]), at..at + length);
                at += length;
                continue;
            }
            '\'' if kind == Kind::SingleQuoted && rest.starts_with("''") => {
                value.put("'", at..at + 2);
                at += 2;
                continue;
            }
            _ => c.len_utf8(),
        };
        match rest[..length].bytes().filter(|&byte| byte == b'\n').count() {
            0 => value.copy(source, at..at + length),
            1 if c != '\\' => value.put(" ", at..at + length),
            breaks => value.put(&"\n".repeat(breaks - 1), at..at + length),
        }
        at += length;
    }
    value
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let hex = |span: Range<usize>| u32::from_str_radix(text.get(span)?, 16).ok();
    let letter = text[1..].chars().next()?;
    let length = match letter {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        _ => {
            let named = "0abtnvfreN_LP".find(letter);
            let meaning =
                named.and_then(|index| "\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}".chars().nth(index));
            return Some((meaning.unwrap_or(letter), 1 + letter.len_utf8()));
        }
    };
    match hex(2..length)? {
        high @ 0xd800..0xdc00 => Some((char::from_u32(0x10000 + ((high & 0x3ff) << 10) + (hex(8..12)? & 0x3ff))?, 12)),
        code => Some((char::from_u32(code)?, length)),
    }
}
