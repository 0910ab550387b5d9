//! Says which releases have the plugin or option under the pointer.

use std::ops::Range;

use corefile_migrate::describe;
use corefile_syntax::{TokenKind, tokens};

/// The name at byte `offset`, and a sentence about it.
pub fn hover(text: &str, offset: usize) -> Option<(Range<usize>, String)> {
    // The first word of each line whose brace is still open.
    let mut blocks: Vec<&str> = Vec::new();
    let mut first = None;
    for token in tokens(text) {
        let written = &text[token.span.clone()];
        if token.span.end > offset {
            let is_name = token.kind == TokenKind::Word && first.is_none();
            return is_name.then(|| sentence(&blocks, written)).flatten().map(|sentence| (token.span, sentence));
        }
        match (token.kind, written) {
            (TokenKind::Word, "{") => blocks.push(first.take().unwrap_or_default()),
            (TokenKind::Word, "}") => drop(blocks.pop()),
            (TokenKind::Word | TokenKind::Quoted, _) => first = first.or(Some(written)),
            _ if written.contains('\n') => first = None,
            _ => {}
        }
    }
    None
}

fn sentence(blocks: &[&str], name: &str) -> Option<String> {
    match blocks.iter().take(2).rev().find_map(|plugin| Some((plugin, describe(plugin, Some(name))?))) {
        Some((plugin, releases)) => Some(format!("The `{name}` option of `{plugin}` is in {releases}.")),
        None if blocks.len() > 1 => None,
        None => Some(format!("The `{name}` plugin is in {}.", describe(name, None)?)),
    }
}
