//! Queries and their names. A name here is in lower case and has no final dot, so the root is empty.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::model::ancestors;

/// Labels that no file means, and that few expressions match by chance.
pub const ODD_LABELS: &str = "x9-y.z";

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub name: String,
    pub record_type: &'static str,
    pub class: &'static str,
    /// None stands for any client: what depends on the address becomes a condition.
    pub client: Option<IpAddr>,
}

impl Question {
    pub fn new(name: String, record_type: &'static str) -> Self {
        Self { name, record_type, class: "IN", client: None }
    }

    pub fn is_transfer(&self) -> bool {
        matches!(self.record_type, "AXFR" | "IXFR")
    }
}

pub fn normal(text: &str) -> Cow<'_, str> {
    let name = text.strip_suffix('.').unwrap_or(text);
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}

/// As CoreDNS has it.
pub fn dotted(name: &str) -> String {
    [name, "."].concat()
}

/// For a sentence.
pub fn shown(name: &str) -> &str {
    if name.is_empty() { "." } else { name }
}

pub fn joined(labels: &str, zone: &str) -> String {
    if labels.is_empty() || zone.is_empty() { [labels, zone].concat() } else { [labels, ".", zone].concat() }
}

pub fn is_inside(name: &str, zone: &str) -> bool {
    zone.is_empty() || name.strip_suffix(zone).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// Whether a client would ever ask for it.
pub fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'))
}

pub fn is_reverse(name: &str) -> bool {
    is_inside(name, "in-addr.arpa") || is_inside(name, "ip6.arpa")
}

/// Names in a zone that a file is unlikely to treat specially. They differ in shape, so that a line which takes them
/// all can be held to take the whole zone.
pub fn names_in(zone: &str) -> impl Iterator<Item = String> {
    (0..3).map(move |nth| match (nth, address_labels(zone)) {
        (0, _) if zone.is_empty() => "example.com".into(),
        (0, None) => joined("other", zone),
        (0, Some(missing)) => "1.".repeat(missing) + zone,
        (1, _) if zone.is_empty() => "example.net".into(),
        _ if zone.is_empty() => joined(ODD_LABELS, "test"),
        (1, _) => zone.into(),
        (_, None) => joined(ODD_LABELS, zone),
        (_, Some(missing)) => "9.".repeat(missing) + zone,
    })
}

/// For a reverse zone, how many more labels make a whole address.
fn address_labels(zone: &str) -> Option<usize> {
    let (domain, whole) = [("in-addr.arpa", 4_usize), ("ip6.arpa", 32)].into_iter().find(|it| is_inside(zone, it.0))?;
    whole.checked_sub(ancestors(zone).take_while(|name| *name != domain).count())
}

/// The address whose reverse name this is.
pub fn address_of(name: &str) -> Option<IpAddr> {
    if let Some(labels) = name.strip_suffix(".in-addr.arpa") {
        let backwards: Ipv4Addr = labels.parse().ok()?;
        return Some(Ipv4Addr::from_bits(backwards.to_bits().swap_bytes()).into());
    }
    let labels = name.strip_suffix(".ip6.arpa")?;
    let digits: String = labels.rsplit('.').collect();
    if digits.len() != 32 || labels.len() != 63 {
        return None;
    }
    Some(Ipv6Addr::from_bits(u128::from_str_radix(&digits, 16).ok()?).into())
}
