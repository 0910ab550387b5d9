//! What gives a secret away where the catalog does not know it: its name, or its shape.

use std::ops::Range;

/// How such names end, without their separators and in lower case.
const ENDINGS: &[&str] = &[
    "secret",
    "password",
    "passwd",
    "passphrase",
    "token",
    "credential",
    "credentials",
    "accesskey",
    "apikey",
    "authkey",
    "privatekey",
    "secretkey",
    "tsigkey",
];
/// These end other words too, so they count only as a word of their own.
const LAST_WORDS: &[&str] = &["pass", "pwd", "pw"];

pub fn names_secret(name: &str) -> bool {
    if name.len() > 100 || name.contains('/') {
        return false;
    }
    let lower = name.to_ascii_lowercase();
    let words = || lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words().collect();
    ENDINGS.iter().any(|ending| joined.ends_with(ending))
        || words().next_back().is_some_and(|last| LAST_WORDS.contains(&last))
}

/// Whether a template, a shell or CoreDNS fills it in.
pub fn is_placeholder(value: &str) -> bool {
    ["{{", "{$", "{%", "${", "$("].iter().any(|opening| value.starts_with(opening)) && value.contains(['}', ')'])
}

/// In `scheme://user:password@host`, or in a database's `user:password@tcp(host)`.
pub fn password_in_address(word: &str) -> Option<Range<usize>> {
    let start = match word.find("://") {
        Some(scheme_end) => scheme_end + 3,
        None if word.contains("@tcp(") || word.contains("@unix(") => 0,
        None => return None,
    };
    let end = start + word[start..].rfind('@')?;
    let colon = start + word[start..end].find(':')?;
    // Otherwise the colon is that of an image's tag or digest.
    let is_user = !word[start..colon].contains('/');
    is_user.then_some(colon + 1..end)
}

/// Base64, hexadecimal, or a cloud's access key.
pub fn looks_random(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let is_base64 =
        word.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte));
    let is_hex = word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mixed = has(u8::is_ascii_uppercase) && (has(u8::is_ascii_digit) || word.ends_with('='));
    is_hex || word.len() >= 20 && is_base64 && is_mixed && !word.starts_with("__")
}
