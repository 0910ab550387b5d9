//! Ways of looking at text that know nothing of the page.

pub mod diff;
pub mod highlight;
pub mod hover;
pub mod offsets;
pub mod rows;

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

/// A message's first sentence, and the rest.
pub fn first_sentence(message: &str) -> (&str, &str) {
    let mut in_code = false;
    for (index, byte) in message.bytes().enumerate() {
        in_code ^= byte == b'`';
        if !in_code && byte == b'.' && message[index + 1..].starts_with(' ') {
            return (&message[..=index], &message[index + 2..]);
        }
    }
    (message, "")
}
