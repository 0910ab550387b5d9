//! One key of a server block: `[SCHEME://]ZONE[:PORT]`.

use corefile_syntax::Word;

use crate::catalog::{SCHEMES, Scheme, is_variable, plain_dns};

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub word: &'a Word<'a>,
    pub scheme: &'static Scheme,
    /// The three parts as written: `tls://`, `example.org` and `:853`. The first and last may be empty.
    pub prefix: &'a str,
    pub zone: &'a str,
    pub suffix: &'a str,
}

impl<'a> Key<'a> {
    pub fn new(word: &'a Word<'a>) -> Self {
        let text = word.value.strip_suffix(',').unwrap_or(&word.value);
        let is_named = |scheme: &&Scheme| text.strip_prefix(scheme.name).is_some_and(|rest| rest.starts_with("://"));
        let scheme = SCHEMES.iter().find(is_named);
        let (prefix, rest) = text.split_at(scheme.map_or(0, |scheme| scheme.name.len() + "://".len()));
        let (zone, suffix) = match rest.rsplit_once(':') {
            Some((zone, port)) if port.parse::<i64>().is_ok() || is_variable(port) => rest.split_at(zone.len()),
            _ => (rest, ""),
        };
        Self { word, scheme: scheme.unwrap_or(plain_dns()), prefix, zone, suffix }
    }

    /// None if it is out of range, or comes from a variable.
    pub fn port(&self) -> Option<u16> {
        match self.suffix.strip_prefix(':') {
            Some(port) => port.parse().ok(),
            None if is_variable(self.zone) => None,
            None => Some(self.scheme.port),
        }
    }

    pub fn has_capitals(&self) -> bool {
        self.zone.bytes().any(|byte| byte.is_ascii_uppercase())
    }

    pub fn is_plain_dns(&self) -> bool {
        std::ptr::eq(self.scheme, plain_dns())
    }
}
