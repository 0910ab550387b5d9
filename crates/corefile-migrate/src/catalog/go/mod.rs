//! The checks of Go's regular expressions and templates that can be made without a false alarm.

mod regex;
mod template;

pub use regex::{MAX_REGEX_BYTES, placeholders, regex_groups};
pub use template::template_uses;

/// An integer as Go's source writes it, and whether only Go 1.13 and later read it.
pub fn integer(word: &str) -> Option<(i64, bool)> {
    let (radix, digits, new) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &word[2..], false),
        [b'0', b'b' | b'B', ..] => (2, &word[2..], true),
        [b'0', b'o' | b'O', ..] => (8, &word[2..], true),
        [b'0', ..] => (8, word, false),
        _ => (10, word, false),
    };
    let plain = !word.contains(['+', '-']) && !word.starts_with('_') && !word.ends_with('_') && !word.contains("__");
    let value = u64::from_str_radix(&digits.replace('_', ""), radix).ok().filter(|_| plain)?;
    Some((value.try_into().unwrap_or(i64::MAX), new || word.contains('_')))
}

/// What follows the first `end` in `text`.
fn past<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    text.split_once(end).map(|(_, rest)| rest)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
