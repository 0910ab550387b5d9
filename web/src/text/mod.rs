//! Ways of looking at text that know nothing of the page.

pub mod diff;
pub mod highlight;
pub mod hover;
pub mod offsets;
pub mod rows;
pub mod secrets;

/// Cuts a message at its backticks, and says of each part whether it stood between two.
pub fn code_spans(message: &str) -> impl Iterator<Item = (bool, &str)> {
    let mut rest = message;
    std::iter::from_fn(move || {
        let code = rest.strip_prefix('`').and_then(|after| after.split_once('`'));
        if let Some((code, after)) = code.filter(|(code, _)| !code.is_empty()) {
            rest = after;
            return Some((true, code));
        }
        let first = rest.chars().next()?.len_utf8();
        let (plain, after) = rest.split_at(rest[first..].find('`').map_or(rest.len(), |index| first + index));
        rest = after;
        Some((false, plain))
    })
}

/// At most the first `bytes` of `text`.
pub fn clip(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
