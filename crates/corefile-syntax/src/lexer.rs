//! Cuts text into tokens that together cover every byte.

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while1};
use nom::character::complete::{anychar, char};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::{IResult, Parser};

const BOM: &str = "\u{feff}";

/// The tokens of `text`, in order and without gaps.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> + '_ {
    let (mut offset, mut previous) = (0, None);
    std::iter::from_fn(move || {
        let input = &text[offset..];
        let (_, (kind, written)) = match previous {
            None if input.starts_with(BOM) => bom(input),
            Some(TokenKind::Word) if input.starts_with('#') => glued_comment(input),
            _ => token(input),
        }
        .ok()?;
        let span = offset..offset + written.len();
        (offset, previous) = (span.end, Some(kind));
        Some(Token { kind, span })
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

/// A token's kind and its text. Every parser fails at the end of the input, and `token` only there.
type Lexed<'a> = IResult<&'a str, (TokenKind, &'a str), ()>;

#[inline]
fn token(input: &str) -> Lexed<'_> {
    match input.chars().next() {
        Some('#') => comment(input),
        Some('"') => quoted(input),
        Some(first) if first.is_whitespace() => space(input),
        _ => word(input),
    }
}

fn bom(input: &str) -> Lexed<'_> {
    tag(BOM).map(|written| (TokenKind::Bom, written)).parse(input)
}

#[inline]
fn space(input: &str) -> Lexed<'_> {
    let (rest, written) = run_of(char::is_whitespace, input)?;
    Ok((rest, (TokenKind::Space, written)))
}

#[inline]
fn word(input: &str) -> Lexed<'_> {
    let (rest, written) = run_of(|c| matches!(c, '$'..='~') || c != '#' && !ends_word(c), input)?;
    // The `\r` of a line end is not the word's.
    if written.ends_with('\r') && !rest.starts_with('#') {
        let written = written.trim_end_matches('\r');
        return Ok((&input[written.len()..], (TokenKind::Word, written)));
    }
    Ok((rest, (TokenKind::Word, written)))
}

fn comment(input: &str) -> Lexed<'_> {
    let (_, line) = recognize((char('#'), take_till(|c| c == '\n'))).parse(input)?;
    let written = line.trim_end_matches('\r');
    Ok((&input[written.len()..], (TokenKind::Comment, written)))
}

/// CoreDNS ends a comment that is glued to a word at the next space, not at the line's end.
fn glued_comment(input: &str) -> Lexed<'_> {
    recognize((char('#'), take_till(ends_word))).map(|written| (TokenKind::Comment, written)).parse(input)
}

fn quoted(input: &str) -> Lexed<'_> {
    let escape = recognize((char('\\'), opt(anychar)));
    let inside = many0_count(alt((take_till1(|c| c == '"' || c == '\\'), escape)));
    let (rest, (_, _, close)) = (char('"'), inside, opt(char('"'))).parse(input)?;
    let kind = if close.is_some() { TokenKind::Quoted } else { TokenKind::OpenQuote };
    Ok((rest, (kind, &input[..input.len() - rest.len()])))
}

/// As `take_while1`, but it reads ASCII by bytes: decoding each character makes lexing a quarter slower.
#[inline]
fn run_of(belongs: impl Fn(char) -> bool, input: &str) -> IResult<&str, &str, ()> {
    match input.bytes().position(|byte| !byte.is_ascii() || !belongs(byte.into())) {
        Some(0) if input.as_bytes()[0].is_ascii() => Err(nom::Err::Error(())),
        Some(end) if input.as_bytes()[end].is_ascii() => Ok((&input[end..], &input[..end])),
        _ => take_while1(belongs)(input),
    }
}

/// A carriage return separates nothing: CoreDNS deletes it, even inside a word.
fn ends_word(c: char) -> bool {
    c.is_whitespace() && c != '\r'
}
