//! An integer without a sign, as Go's source writes it.

pub struct Integer {
    pub value: i64,
    /// It has a `0b`, a `0o` or a `_`, which only Go 1.13 and later read.
    pub is_new_syntax: bool,
}

impl Integer {
    pub fn parse(word: &str) -> Option<Self> {
        if word.contains(['+', '-']) || word.starts_with('_') || word.ends_with('_') || word.contains("__") {
            return None;
        }
        let (radix, digits, has_new_prefix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &word[2..], false),
            [b'0', b'b' | b'B', ..] => (2, &word[2..], true),
            [b'0', b'o' | b'O', ..] => (8, &word[2..], true),
            [b'0', ..] => (8, word, false),
            _ => (10, word, false),
        };
        let value = u64::from_str_radix(&digits.replace('_', ""), radix).ok()?;
        Some(Self { value: value.try_into().unwrap_or(i64::MAX), is_new_syntax: has_new_prefix || word.contains('_') })
    }
}
