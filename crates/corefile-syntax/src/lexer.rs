//! Cuts text into tokens that together cover every byte.

use std::ops::Range;

use nom::bytes::complete::{take_till, take_while1};
use nom::{IResult, Parser};

/// The tokens of `text`, in order and without gaps.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> + '_ {
    let mut offset = 0;
    let mut previous = TokenKind::Space;
    std::iter::from_fn(move || {
        let rest = &text[offset..];
        let (kind, length) = match rest.as_bytes().first()? {
            _ if offset == 0 && rest.starts_with('\u{feff}') => (TokenKind::Bom, 3),
            // CoreDNS ends a comment that is glued to a word at the next space, not at the line's end.
            b'#' if previous == TokenKind::Word => (TokenKind::Comment, length_of(take_till(ends_word), rest)),
            b'#' => (TokenKind::Comment, comment(rest)),
            b'"' => quoted(rest),
            _ => match space(rest) {
                0 => (TokenKind::Word, word(rest)),
                length => (TokenKind::Space, length),
            },
        };
        previous = kind;
        offset += length;
        Some(Token { kind, span: offset - length..offset })
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Bytes of the text.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Bom,
    /// Any white space, line ends included.
    Space,
    Comment,
    /// An unquoted word. Braces are words too, and only when they stand alone.
    Word,
    Quoted,
    /// A quote that is never closed, and so runs to the end of the text.
    OpenQuote,
}

fn length_of<'a>(mut parser: impl Parser<&'a str, Output = &'a str, Error = ()>, input: &'a str) -> usize {
    let parsed: IResult<&str, &str, ()> = parser.parse(input);
    parsed.map_or(0, |(_, taken)| taken.len())
}

/// A carriage return separates nothing: CoreDNS deletes it, even inside a word.
fn ends_word(c: char) -> bool {
    c.is_whitespace() && c != '\r'
}

/// Both of these run over plain ASCII by bytes, and decode characters only from where that ends.
fn space(input: &str) -> usize {
    let ascii = input.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
    match input.as_bytes().get(ascii) {
        Some(0x80..) => ascii + length_of(take_while1(char::is_whitespace), &input[ascii..]),
        _ => ascii,
    }
}

fn word(input: &str) -> usize {
    let ascii = input.bytes().take_while(|byte| matches!(byte, b'!' | b'"' | b'$'..=b'~')).count();
    if matches!(input.as_bytes().get(ascii), Some(b' ' | b'\n') | None) {
        return ascii;
    }
    let length = ascii + length_of(take_till(|c| ends_word(c) || c == '#'), &input[ascii..]);
    if input[length..].starts_with('#') { length } else { input[..length].trim_end_matches('\r').len() }
}

fn comment(input: &str) -> usize {
    input[..length_of(take_till(|c| c == '\n'), input)].trim_end_matches('\r').len()
}

fn quoted(input: &str) -> (TokenKind, usize) {
    let mut bytes = input.bytes().enumerate().skip(1);
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => return (TokenKind::Quoted, index + 1),
            _ => {}
        }
    }
    (TokenKind::OpenQuote, input.len())
}
