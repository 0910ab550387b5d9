//! Colours text by the Corefile lexer's tokens. It needs no context, so any run of whole lines will do.

use std::ops::Range;

use corefile_syntax::{TokenKind, tokens};

/// The coloured parts of `text` in order, each with its CSS class.
pub fn highlight(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> + '_ {
    let mut opens_line = true;
    tokens(text).filter_map(move |token| {
        let written = &text[token.span.clone()];
        let class = match token.kind {
            TokenKind::Bom | TokenKind::Space => {
                opens_line |= written.contains('\n');
                return None;
            }
            TokenKind::Comment => Some("t-comment"),
            TokenKind::Quoted | TokenKind::OpenQuote => Some("t-string"),
            TokenKind::Word if matches!(written, "{" | "}" | "-" | "---") => Some("t-frame"),
            TokenKind::Word if written.contains("{$") || written.contains("{%") => Some("t-string"),
            TokenKind::Word if !opens_line => None,
            TokenKind::Word if written.ends_with(':') => Some("t-frame"),
            TokenKind::Word if written.contains(['.', ':', '(']) => Some("t-zone"),
            TokenKind::Word => Some("t-name"),
        };
        opens_line = written == "{";
        class.map(|class| (token.span, class))
    })
}
