//! The checks of Go's regular expressions and templates that can be made without a false alarm.

mod regex;
mod template;

pub use regex::{MAX_REGEX_BYTES, placeholders, regex_groups};
pub use template::is_template;

/// What follows the first `end` in `text`.
fn past<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    text.split_once(end).map(|(_, rest)| rest)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
