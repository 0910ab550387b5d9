//! Finds what looks like a secret, so that a link does not carry one by accident.
//!
//! The model's lines decide for the words of a Corefile. A general scan covers the text beside them, such as comments
//! and other YAML values, and all of a text that has no model.

use std::ops::Range;

use corefile_migrate::Options;
use corefile_migrate::outline::{Line, Outline};
use corefile_syntax::Order;

/// Valid base64, so that a blanked key is still read as a key.
const BLANK: &str = "REDACTED";
const NAMES: [&str; 8] = ["secret", "password", "passwd", "token", "credential", "access_key", "api_key", "apikey"];

/// The bytes of each likely secret, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let options = Options::default();
    let outline = Outline::new(text, &options);
    let plugins = outline.as_ref().map(Outline::plugins).unwrap_or_default();
    let lines = || plugins.iter().flat_map(|plugin| [&plugin.line].into_iter().chain(&plugin.options));

    let words = merged(lines().flat_map(|line| &line.words).map(|word| word.span.clone()).collect());
    let is_in_word = |piece: &str| covers(&words, &span_in(text, piece));
    let secrets = lines().flat_map(|line| in_line(text, line)).chain(scan(text, is_in_word));
    merged(secrets.map(|secret| span_in(text, secret)).collect())
}

pub fn blank(text: &str) -> String {
    let edits: Vec<_> = find(text).into_iter().map(|span| corefile_syntax::Edit::new(span, BLANK)).collect();
    corefile_syntax::apply(text, &edits).unwrap_or_default()
}

/// Every argument of a line such as `credentials USER PASSWORD`, and any word that gives itself away.
fn in_line<'t>(text: &'t str, line: &Line) -> Vec<&'t str> {
    let mut found = Vec::new();
    let takes_secrets = names_secret(line.name().value);
    for (index, word) in line.words.iter().enumerate() {
        let written = text.get(word.span.clone()).unwrap_or_default();
        if takes_secrets && index > 0 {
            found.extend(rows(written).flat_map(pieces).filter(|piece| is_literal(piece)));
        }
        // A quoted word can hold any text.
        found.extend(scan(written, |_| false));
    }
    found
}

/// The secrets in text of any kind. A piece that `is_judged` elsewhere counts only after a label, such as `password:`
/// or the first line of a private key, since a label reaches further than a Corefile's line does.
fn scan(text: &str, is_judged: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut found = Vec::new();
    let mut in_private_key = false;
    for row in rows(text) {
        if row.contains("PRIVATE KEY-----") {
            in_private_key = row.contains("BEGIN");
            continue;
        }
        let mut is_labelled = in_private_key;
        for (index, piece) in pieces(row).enumerate() {
            is_labelled &= !piece.starts_with('#');
            if is_labelled {
                found.push(piece);
            } else if !is_judged(piece) {
                found.extend(secret_by_shape(piece));
            }
            is_labelled |= names_secret(piece) && (index == 0 || piece.ends_with(':'));
        }
    }
    found.retain(|secret| is_literal(secret));
    found
}

/// The lines of a text. Inside a JSON or YAML string their ends are escaped.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split("\\n"))
}

/// What stands between spaces, quotes, escapes and commas. Blanking a piece leaves those as they are.
fn pieces(row: &str) -> impl Iterator<Item = &str> {
    row.split(|c: char| c.is_whitespace() || "\"'\\,".contains(c)).filter(|piece| !piece.is_empty())
}

fn secret_by_shape(piece: &str) -> Option<&str> {
    if let Some(password) = password_in_url(piece) {
        return Some(password);
    }
    match piece.split_once('=') {
        Some((key, value)) if names_secret(key) && !value.is_empty() => Some(value),
        _ if looks_random(piece) => Some(piece),
        _ => None,
    }
}

fn names_secret(word: &str) -> bool {
    let name = word.trim_end_matches(':').to_ascii_lowercase().replace('-', "_");
    !name.contains(['.', '/']) && NAMES.iter().any(|known| name.trim_end_matches('s').ends_with(known))
}

fn password_in_url(word: &str) -> Option<&str> {
    Some(word.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0.split_once(':')?.1)
}

/// Base64, hexadecimal, or a cloud's access key.
fn looks_random(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let is_base64 = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte));
    let is_hex = word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mixed = has(u8::is_ascii_uppercase) && (has(u8::is_ascii_digit) || word.ends_with('='));
    is_hex || word.len() >= 20 && is_base64 && is_mixed
}

/// Not punctuation, a placeholder, a path, a key's name, or already blank.
fn is_literal(word: &str) -> bool {
    let is_path = word.starts_with('/') && !word.ends_with('=') && !word.contains(char::is_uppercase);
    word != BLANK
        && !word.starts_with(['{', '$'])
        && !is_path
        && !word.ends_with('.')
        && word.contains(char::is_alphanumeric)
}

/// Where `part`, a slice of `text`, stands in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// In order, with those that overlap joined.
fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.order_by_key(|span| span.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start < last.end => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

/// Whether one of the merged `spans` holds all of `part`.
fn covers(spans: &[Range<usize>], part: &Range<usize>) -> bool {
    let next = spans.partition_point(|span| span.end < part.end);
    spans.get(next).is_some_and(|span| span.start <= part.start)
}
