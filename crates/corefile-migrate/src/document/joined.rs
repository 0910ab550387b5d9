//! Finds the keys whose lines lack the `|` that keeps them apart in YAML.

use super::finding::warning;
use super::text::{indentation, is_blank, line_start, next_line};
use super::yaml::{Kind, Node};
use crate::catalog::Code;
use crate::finding::Finding;

pub fn lines_joined(value: Node) -> Option<Finding> {
    let written = &value.source[value.span()];
    if value.kind() != Kind::Plain || !written.contains('\n') {
        return None;
    }
    // YAML writers wrap one long line too, but start it beside the key.
    let start = value.span().start;
    if !written.contains('{') && !is_blank(&value.source[line_start(value.source, start)..start]) {
        return None;
    }
    let message = "YAML joins these lines into one. Add `|` after the key to keep them apart.";
    Some(warning(Code::LinesJoined, value.span(), message))
}

/// In YAML that does not parse: the key that the line at `offset` stands under, if bare lines of text follow it.
pub fn key_without_bar(text: &str, offset: usize) -> Option<&str> {
    let upward = text[..next_line(text, offset)].lines().rev();
    let mut upward = upward.filter(|line| !is_blank(line) && !line.trim_ascii_start().starts_with('#'));
    let mut below = upward.next()?;
    let mut depth = indentation(below);
    for line in upward {
        if indentation(line) < depth
            && let Some(key) = line.trim_ascii().strip_suffix(':')
        {
            let first = below.trim_ascii();
            let is_yaml = first.starts_with(['-', '|', '>', '"', '\'']) || first.ends_with(':') || first.contains(": ");
            return if is_yaml { None } else { Some(key) };
        }
        (below, depth) = (line, depth.min(indentation(line)));
    }
    None
}
