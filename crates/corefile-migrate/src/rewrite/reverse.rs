//! Replaces the reverse plugin with templates, for the IPv4 networks that end on an octet.

use std::cmp::Reverse;
use std::net::IpAddr;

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
    if hostname.len() > MAX_NAME_BYTES {
        return None;
    }
    let (before, after) = hostname.trim_end_matches('.').split_once("{ip}")?;
    let zone = after.split_once('.')?.1;
    let plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
    if !plain(before) || !plain(after) || before.contains('.') {
        return None;
    }
    let ttl: u32 = value("ttl").unwrap_or("60").parse().ok()?;
    let start = if directive.lines("wildcard").next().is_some() { "^.*" } else { "^" };
    let literal = |text: &str| text.replace('.', "[.]");

    let mut networks = directive
        .args()
        .iter()
        .map(|word| parse_cidr(&word.value).zip(Network::parse(&word.value)))
        .collect::<Option<Vec<_>>>()?;
    networks.sort_by_key(|&((_, bits), _)| Reverse(bits));
    let (mut lines, mut forward) = (Vec::new(), Vec::new());
    let mut template = |kind: &str, zone: &str, patterns: &[String], answer: &str| {
        lines.push(format!("template IN {kind} {zone} {{"));
        lines.extend(patterns.iter().map(|pattern| format!("{step}match {pattern}")));
        lines.push(format!("{step}answer \"{{{{ .Name }}}} {ttl} IN {kind} {answer}\""));
        // Without it a name that does not match would get SERVFAIL.
        lines.extend([format!("{step}fallthrough"), "}".into()]);
    };
    for ((ip, bits), network) in networks {
        let (IpAddr::V4(address), 0) = (ip, bits % 8) else { return None };
        let fixed: Vec<String> = address.octets()[..bits as usize / 8].iter().map(u8::to_string).collect();
        let free = &["a", "b", "c", "d"][fixed.len()..];
        let arpa = network.first_zone().to_string();
        let groups: String = free.iter().rev().map(|name| format!("(?P<{name}>[0-9]+)[.]")).collect();
        let octets: Vec<String> =
            fixed.iter().cloned().chain(free.iter().map(|name| format!("{{{{ .Group.{name} }}}}"))).collect();
        template(
            "PTR",
            &arpa,
            &[format!("^{groups}{}[.]$", literal(&arpa))],
            &format!("{before}{}{after}.", octets.join(".")),
        );
        let octets: Vec<&str> = fixed.iter().map(String::as_str).chain(free.iter().map(|_| "[0-9]+")).collect();
        forward.push(format!("{start}{before}(?P<ip>{}){}[.]$", octets.join("[.]"), literal(after)));
    }
    template("A", zone, &forward, "{{ .Group.ip }}");
    (!forward.is_empty()).then_some(lines)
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
