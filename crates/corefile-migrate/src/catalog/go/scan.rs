//! Small steps through a text, shared by the readers of Go's syntax.

/// What follows the first `end` in `text`.
pub fn past<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    text.split_once(end).map(|(_, rest)| rest)
}

/// The first character, and what follows it.
pub fn next(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
