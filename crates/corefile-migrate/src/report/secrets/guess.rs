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
/// A variable such as `PASSWORD_FILE` says where a secret is, and holds none.
const ABOUT_SECRET: &[&str] = &["name", "namespace", "ref", "file", "path", "dir", "url", "ttl"];

pub fn names_secret(name: &str) -> bool {
    if name.len() > 100 || name.contains('/') {
        return false;
    }
    let lower = name.to_ascii_lowercase();
    let words = || lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words().collect();
    let joined = joined.trim_end_matches(|c: char| c.is_ascii_digit());
    let last = words().next_back().unwrap_or_default();
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase());
    ENDINGS.iter().any(|ending| joined.ends_with(ending))
        || LAST_WORDS.contains(&last)
        || is_variable && words().any(|word| ENDINGS.contains(&word)) && !ABOUT_SECRET.contains(&last)
}

/// Whether a template, a shell or CoreDNS fills it in.
pub fn is_placeholder(value: &str) -> bool {
    ["{{", "{$", "{%", "${", "$("].iter().any(|opening| value.starts_with(opening)) && value.contains(['}', ')'])
}

/// The default of the placeholder at `span`, as in `${PASSWORD:-hunter2}` or `{{ .password | default "hunter2" }}`.
pub fn in_placeholder(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let written = &text[span.clone()];
    let (start, closing) = match written.find("default") {
        Some(at) => written[at..].match_indices(['"', '\'']).next().map(|(quote, mark)| (at + quote + 1, mark))?,
        None if written.starts_with("{{") => return None,
        None => (written.len() - written.split_once(':')?.1.trim_start_matches(['-', '=']).len(), "}"),
    };
    let value = written[start..].split(closing).next()?.trim_end_matches('\\');
    Some(span.start + start..span.start + start + value.len())
}

/// In `scheme://user:password@host`, or in a database's `user:password@tcp(host)`.
pub fn password_in_address(word: &str) -> Option<Range<usize>> {
    let start = match word.find("://") {
        Some(scheme_end) => scheme_end + 3,
        None if ["@tcp(", "@unix(", "@(", "@/"].iter().any(|host| word.contains(host)) => 0,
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
    let is_hex = word.len() >= 32 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mixed = has(u8::is_ascii_uppercase) && (has(u8::is_ascii_digit) || word.ends_with('='));
    is_hex || word.len() >= 20 && is_base64(word) && is_mixed && !word.starts_with("__")
}

pub fn is_base64(word: &str) -> bool {
    word.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte))
}
