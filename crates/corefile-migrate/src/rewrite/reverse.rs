//! Replaces the reverse plugin with templates, for the IPv4 networks that end on an octet.

use std::net::IpAddr;

use corefile_syntax::Order;

use super::context::{Context, Site};
use super::layout::deeper;
use super::repair::{Reason, Repair};
use crate::catalog::{Grade, facts, parse_cidr};
use crate::model::{Directive, Key, Network, ServerBlock};

const MAX_NAME_BYTES: usize = 255;

/// What templates cannot express is left to be deleted by hand.
pub fn into_templates<'a>(
    cx: &Context<'_, 'a>,
    &Site { plugin, directive, server, .. }: &Site<'_, 'a>,
) -> Vec<Repair<'a>> {
    if cx.target_has(plugin) || plugin.name != "reverse" || directive.has_imports() {
        return Vec::new();
    }
    let (name, layout) = (directive.name(), cx.layout(directive.name()));
    let indent = layout.indent(name).unwrap_or("    ");
    let Some(lines) = templates(directive, server, &deeper(indent)[indent.len()..]) else { return Vec::new() };
    let mut edits = layout.delete(directive.words);
    edits.push(layout.insert_after(directive.last_word(), indent, &lines));
    vec![Repair::new(name, Reason::of(&facts::REVERSE_REMOVED).about(plugin.name, None), Grade::Review, edits)]
}

fn templates(directive: &Directive, server: &ServerBlock, step: &str) -> Option<Vec<String>> {
    let value = |name| directive.lines(name).next_back().and_then(|line| line.get(1)).map(|word| &*word.value);
    let mut hostname = value("hostname").unwrap_or("ip-{ip}.{zone[1]}").to_owned();
    if directive.import.is_none() {
        hostname = with_zones(&hostname, server)?;
    }
    let Hostname { before, after, zone } = Hostname::parse(&hostname)?;
    let ttl: u32 = value("ttl").unwrap_or("60").parse().ok()?;
    let mut prefixes = directive.args().iter().map(|word| Prefix::parse(&word.value)).collect::<Option<Vec<_>>>()?;
    if prefixes.is_empty() {
        return None;
    }
    prefixes.order_by_cached_key(|prefix| prefix.free().len());

    let mut lines = Vec::new();
    let mut template = |kind: &str, zone: &str, patterns: &[String], answer: &str| {
        lines.push(format!("template IN {kind} {zone} {{"));
        lines.extend(patterns.iter().map(|pattern| format!("{step}match {pattern}")));
        lines.push(format!("{step}answer \"{{{{ .Name }}}} {ttl} IN {kind} {answer}\""));
        // Without it a name that does not match would get SERVFAIL.
        lines.extend([format!("{step}fallthrough"), "}".into()]);
    };
    for prefix in &prefixes {
        let groups: String = prefix.free().iter().rev().map(|name| format!("(?P<{name}>[0-9]+)[.]")).collect();
        let address = prefix.octets(|name| format!("{{{{ .Group.{name} }}}}")).join(".");
        let pattern = format!("^{groups}{}[.]$", literal(&prefix.reverse_zone));
        template("PTR", &prefix.reverse_zone, &[pattern], &format!("{before}{address}{after}."));
    }
    let start = if directive.lines("wildcard").next().is_some() { "^.*" } else { "^" };
    let name_pattern = |prefix: &Prefix| {
        let address = prefix.octets(|_| "[0-9]+".into()).join("[.]");
        format!("{start}{before}(?P<ip>{address}){}[.]$", literal(after))
    };
    template("A", zone, &prefixes.iter().map(name_pattern).collect::<Vec<_>>(), "{{ .Group.ip }}");
    Some(lines)
}

/// The pattern of the names that `reverse` makes, split at its `{ip}`.
struct Hostname<'a> {
    before: &'a str,
    after: &'a str,
    zone: &'a str,
}

impl<'a> Hostname<'a> {
    fn parse(pattern: &'a str) -> Option<Self> {
        let (before, after) = pattern.trim_end_matches('.').split_once("{ip}")?;
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        if pattern.len() > MAX_NAME_BYTES || !is_plain(before) || !is_plain(after) || before.contains('.') {
            return None;
        }
        Some(Self { before, after, zone: after.split_once('.')?.1 })
    }
}

/// An IPv4 network that ends on an octet.
struct Prefix {
    fixed: Vec<u8>,
    reverse_zone: String,
}

impl Prefix {
    fn parse(word: &str) -> Option<Self> {
        let (IpAddr::V4(address), bits) = parse_cidr(word)? else { return None };
        if bits % 8 != 0 {
            return None;
        }
        let reverse_zone = Network::parse(word)?.first_zone().to_string();
        Some(Self { fixed: address.octets()[..bits as usize / 8].to_vec(), reverse_zone })
    }

    /// A name for each octet that varies.
    fn free(&self) -> &'static [&'static str] {
        &["a", "b", "c", "d"][self.fixed.len()..]
    }

    fn octets(&self, write_free: impl Fn(&str) -> String) -> Vec<String> {
        self.fixed.iter().map(u8::to_string).chain(self.free().iter().map(|name| write_free(name))).collect()
    }
}

/// A regular expression for just this name.
fn literal(name: &str) -> String {
    name.replace('.', "[.]")
}

/// Puts the block's Nth zone in the place of each `{zone[N]}`.
fn with_zones(hostname: &str, server: &ServerBlock) -> Option<String> {
    let mut parts = hostname.split("{zone[");
    let mut filled = parts.next()?.to_owned();
    for part in parts {
        let (number, rest) = part.split_once("]}")?;
        let key: Key = server.keys().nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        if filled.len() + key.zone.len() > MAX_NAME_BYTES {
            return None;
        }
        filled.extend([key.zone, rest]);
    }
    Some(filled)
}
