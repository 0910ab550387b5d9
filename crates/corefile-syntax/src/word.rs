//! The tokens that CoreDNS sees: values without their quotes, and the lines that they stand on.

use std::borrow::Cow;
use std::ops::Range;

use crate::lexer::{TokenKind, tokens};

/// The words of `text`. `file` tells them apart from those of other texts once imports mix them.
pub fn words(text: &str, file: u32) -> Vec<Word<'_>> {
    let mut words = Vec::with_capacity(text.len() / 8);
    let (mut line, has_returns) = (1, text.contains('\r'));
    for token in tokens(text) {
        if token.kind == TokenKind::Space {
            line += line_ends(&text.as_bytes()[token.span]);
            continue;
        }
        let written = &text[token.span.clone()];
        let first_line = line;
        let value = match token.kind {
            TokenKind::Bom | TokenKind::Comment | TokenKind::Space => continue,
            TokenKind::Word if has_returns && written.contains('\r') => written.replace('\r', "").into(),
            TokenKind::Word => written.into(),
            TokenKind::OpenQuote if written.len() == 1 => continue,
            TokenKind::Quoted | TokenKind::OpenQuote => {
                line += line_ends(written.as_bytes());
                unescape(&written[1..written.len() - usize::from(token.kind == TokenKind::Quoted)])
            }
        };
        let (start, end) = (token.span.start as u32, token.span.end as u32);
        words.push(Word { value, file, start, end, line: first_line, last_line: line, kind: token.kind });
    }
    words
}

/// `value` as it must be written for CoreDNS to read it as one word.
pub fn quote(value: &str) -> Cow<'_, str> {
    if value.is_empty() || value.starts_with('"') || value.contains(|c: char| c.is_whitespace() || c == '#') {
        format!("\"{}\"", value.replace('"', "\\\"")).into()
    } else {
        value.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word<'a> {
    /// What CoreDNS reads. Quoting is forgotten, so a quoted brace is still a brace.
    pub value: Cow<'a, str>,
    pub file: u32,
    pub kind: TokenKind,
    start: u32,
    end: u32,
    line: u32,
    last_line: u32,
}

impl Word<'_> {
    /// The bytes as written, quotes included.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is(&self, value: &str) -> bool {
        self.value == value
    }

    /// Whether CoreDNS takes this word as a further argument after `previous`.
    pub fn continues(&self, previous: &Word) -> bool {
        self.file == previous.file && self.line == previous.last_line
    }
}

fn line_ends(text: &[u8]) -> u32 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u32
}

/// Only `\"` is an escape; every other backslash pair is kept whole.
fn unescape(inner: &str) -> Cow<'_, str> {
    if !inner.contains('\\') {
        return inner.into();
    }
    let mut value = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some('"')) => value.push('"'),
            (_, Some(escaped)) => value.extend([c, escaped]),
            ('\\', None) => {}
            (_, None) => value.push(c),
        }
    }
    value.into()
}
