//! Finds what looks like a secret, so that a link does not carry one by accident.

use std::ops::Range;

/// Valid base64, so that a blanked key is still read as a key.
const BLANK: &str = "REDACTED";
const NAMES: [&str; 8] = ["secret", "password", "passwd", "token", "credential", "access_key", "api_key", "apikey"];

/// The bytes of each likely secret, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut found = Vec::new();
    let mut in_private_key = false;
    // A Corefile inside a JSON or YAML string has its line ends escaped.
    for line in text.lines().flat_map(|line| line.split("\\n")) {
        let is_armour = line.contains("PRIVATE KEY-----");
        if is_armour {
            in_private_key = line.contains("BEGIN");
            continue;
        }
        let mut named = in_private_key;
        let words = line.split(|c: char| c.is_whitespace() || "\"'\\,".contains(c)).filter(|word| !word.is_empty());
        for (index, word) in words.enumerate() {
            named &= !word.starts_with('#');
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            let secret = match password_in_url(word) {
                _ if named => Some(word),
                None if names_secret(key) && !value.is_empty() => Some(value),
                None => Some(word).filter(|word| looks_random(word)),
                password => password,
            };
            found.extend(secret.filter(|secret| is_literal(secret)).map(span));
            named |= names_secret(word) && (index == 0 || word.ends_with(':'));
        }
    }
    found
}

pub fn blank(text: &str) -> String {
    let edits: Vec<_> = find(text).into_iter().map(|span| corefile_syntax::Edit::new(span, BLANK)).collect();
    corefile_syntax::apply(text, &edits).unwrap_or_default()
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
