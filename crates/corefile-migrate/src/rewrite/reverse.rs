//! Replaces the reverse plugin with templates, for the IPv4 networks that end on an octet.

use std::net::IpAddr;

use corefile_syntax::Edit;

use super::layout::deeper;
use super::{Proposal, Repairs};
use crate::catalog::{parse_cidr, spans};
use crate::check::{Key, Network};
use crate::engine::{Server, Stanza};
use crate::report::Grade;

const MAX_NAME_BYTES: usize = 255;

/// Says whether it dealt with the stanza. What it cannot express is left to be dropped by hand.
pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, stanza: &Stanza<'a>, server: &Server<'a>) -> bool {
    let span = &spans::REVERSE_REMOVED;
    if !stanza.name().is("reverse") || !span.releases.contains(repairs.to) || !stanza.expanded.is_empty() {
        return false;
    }
    let (layout, last) = (repairs.layout(stanza.name()), &stanza.words[stanza.words.len() - 1]);
    let indent = layout.indent(stanza.name()).unwrap_or("    ");
    let Some(lines) = templates(stanza, server, &deeper(indent)[indent.len()..]) else { return false };
    let mut edits: Vec<Edit> = layout.delete(stanza.words);
    edits.push(layout.insert_after(last, indent, &lines));
    repairs.offer(stanza.name(), Proposal::of_span(span, Grade::Review).about("reverse", None), edits);
    true
}

fn templates(stanza: &Stanza, server: &Server, step: &str) -> Option<Vec<String>> {
    let value = |name| stanza.lines(name).next_back().and_then(|line| line.get(1)).map(|word| &*word.value);
    let mut hostname = value("hostname").unwrap_or("ip-{ip}.{zone[1]}").to_owned();
    if stanza.import.is_none() {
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
    let start = if stanza.lines("wildcard").next().is_some() { "^.*" } else { "^" };
    let literal = |text: &str| text.replace('.', "[.]");

    let mut networks = stanza
        .args()
        .iter()
        .map(|word| parse_cidr(&word.value).zip(Network::parse(&word.value)))
        .collect::<Option<Vec<_>>>()?;
    networks.sort_by_key(|&((_, bits), _)| std::cmp::Reverse(bits));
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
fn with_zones(hostname: &str, server: &Server) -> Option<String> {
    let mut parts = hostname.split("{zone[");
    let mut filled = parts.next()?.to_owned();
    for part in parts {
        let (number, rest) = part.split_once("]}")?;
        let key: Key = Key::all(server).nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        if filled.len() + key.zone.len() > MAX_NAME_BYTES {
            return None;
        }
        filled.extend([key.zone, rest]);
    }
    Some(filled)
}
