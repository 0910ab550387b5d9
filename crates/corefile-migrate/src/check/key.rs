//! Reads and checks a server block's keys, `[SCHEME://]ZONE[:PORT]`, one at a time.

use std::iter::Copied;
use std::slice::Iter;

use corefile_syntax::Word;

use super::{Checked, Effect, Problem};
use crate::catalog::{Kind, SCHEMES, Scheme, is_domain_name, parse_cidr, plugin, spans};
use crate::engine::{Server, is_variable};
use crate::release::Releases;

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
    pub fn all<'s>(server: &'s Server<'a>) -> Copied<Iter<'s, Key<'a>>> {
        server.read_keys.iter().copied()
    }

    pub fn new(word: &'a Word<'a>) -> Self {
        let text = word.value.strip_suffix(',').unwrap_or(&word.value);
        let named =
            SCHEMES.iter().find(|scheme| text.strip_prefix(scheme.name).is_some_and(|rest| rest.starts_with("://")));
        let (prefix, rest) = text.split_at(named.map_or(0, |scheme| scheme.name.len() + 3));
        let is_port = |port: &str| port.parse::<i64>().is_ok() || is_variable(port);
        let (zone, suffix) =
            rest.split_at(rest.rfind(':').filter(|&at| is_port(&rest[at + 1..])).unwrap_or(rest.len()));
        // The schemes are in the order of their names, and `dns` comes first.
        Self { word, scheme: named.unwrap_or(&SCHEMES[0]), prefix, zone, suffix }
    }

    /// None if it is out of range, or comes from a variable.
    pub fn port(&self) -> Option<u16> {
        if self.suffix.is_empty() {
            Some(self.scheme.port).filter(|_| !is_variable(self.zone))
        } else {
            self.suffix[1..].parse().ok()
        }
    }
}

pub fn check<'a>(server: &Server<'a>, checked: &mut Checked<'a>) {
    if let (Some(open), None) = (server.open, server.close) {
        let message =
            "This `{` is never closed. CoreDNS starts only because it takes the last plugin's `}` for it. Add a `}`.";
        checked.report(Problem::said(open, Effect::Misread, "final-brace-missing", message));
    }
    if let Some(open) = server.open.filter(|_| server.keys.is_empty()) {
        let message = "This block has no zone, so CoreDNS passes over it. Put a zone such as `.:53` before the `{`.";
        checked.report(Problem::said(open, Effect::Misread, "zone-missing", message));
    }
    if let Some(name) = server.keys.first().filter(|key| server.open.is_none() && plugin(&key.value).is_some()) {
        let message = format!(
            "`{}` stands outside any server block, so CoreDNS takes this line for a list of zones. Move it between a block's braces.",
            name.value
        );
        checked.report(Problem::said(name, Effect::Misread, "plugin-outside-block", message));
    }
    if let [name] = server.keys
        && name.value.starts_with('(')
        && name.value.ends_with(')')
        && (server.close.is_some() || server.incomplete || !server.stanzas.is_empty())
    {
        let (span, message) =
            (&spans::NO_SNIPPETS, "A snippet needs a block. Put `{` after its name and `}` after its last line.");
        checked
            .report(Problem::said(name, Effect::Conflict, "syntax-error", message).on(!span.releases, &span.evidence));
    }
    for key in Key::all(server) {
        scheme(&key, server, checked);
        if !is_variable(key.zone) {
            zone(&key, checked);
        }
        if !key.suffix.is_empty() && key.port().is_none() && !is_variable(key.suffix) {
            checked.report(Problem::said(
                key.word,
                Effect::Refused,
                "invalid-port",
                "A port is a number from 0 to 65535.",
            ));
        }
    }
}

fn scheme<'a>(key: &Key<'a>, server: &Server<'a>, checked: &mut Checked<'a>) {
    let Scheme { name, releases, needs_tls, evidence, .. } = key.scheme;
    if !(!*releases & checked.watched).is_empty() {
        let message = format!(
            "`{name}://` exists in {releases}. Older releases start, but take it for part of a zone's name and serve plain DNS."
        );
        checked
            .report(Problem::said(key.word, Effect::Misread, "scheme-unavailable", message).on(!*releases, evidence));
    }
    if !needs_tls.is_empty() && !server.has("tls") && !server.incomplete {
        let message =
            format!("On {needs_tls} a `{name}://` block needs the `tls` plugin, with a certificate and a key.");
        checked.report(Problem::said(key.word, Effect::Refused, "tls-missing", message).on(*needs_tls, evidence));
    }
}

fn zone<'a>(key: &Key<'a>, checked: &mut Checked<'a>) {
    let (word, zone) = (key.word, key.zone);
    if parse_cidr(zone).is_some() {
        if zone.contains(':') && zone.starts_with([':', '0']) {
            checked.report(Problem::in_span(word, Effect::Refused, &spans::NETWORK_KEY_REFUSED));
        }
        return;
    }
    let slip = match zone {
        "}" => Some(("spare-brace", "This `}` closes nothing: delete it.")),
        _ if zone.starts_with('{') => Some(("brace-glued", "Put a line end after the `{`.")),
        _ if zone.ends_with('{') => Some(("brace-glued", "Put a space before the `{`.")),
        _ if zone.contains("://") => Some(("scheme-unknown", "No release has this scheme; schemes are in lower case.")),
        _ if zone.contains(',') => Some(("zones-glued", "Put a space after each comma.")),
        _ if zone.contains(':') => Some(("port-misread", "What follows the colon is not a port number.")),
        _ => None,
    };
    if let Some((code, advice)) = slip {
        let message = format!("CoreDNS takes `{zone}` for the name of a zone. {advice}");
        checked.report(Problem::said(word, Effect::Misread, code, message));
    } else if zone.bytes().any(|byte| byte.is_ascii_uppercase()) {
        let (span, message) =
            (&spans::LOWERCASED_KEYS, "Before 1.14.7 a zone with capitals never gets a query. Write it in lower case.");
        checked.report(Problem::said(word, Effect::Misread, "zone-case", message).on(!span.releases, &span.evidence));
    }

    let undotted = zone.strip_prefix('.').filter(|rest| !rest.is_empty() && *rest != ".");
    let span = match undotted {
        _ if zone.is_empty() && !key.suffix.is_empty() => Some(&spans::EMPTY_ZONE_REFUSED),
        _ if zone.ends_with(':') || !is_domain_name(undotted.unwrap_or(zone)) => None,
        Some(_) => Some(&spans::LEADING_DOT_REFUSED),
        None if zone.ends_with('\\') && !zone.ends_with("\\\\") => Some(&spans::FINAL_BACKSLASH_REFUSED),
        None => return,
    };
    let usual = ("invalid-zone", "Write it like `example.org:53`, or `.:53` for all names.");
    let (code, advice) = slip.filter(|_| !zone.ends_with(':')).unwrap_or(usual);
    let when = span.map_or(String::new(), |span| format!(" on {}", span.releases));
    let message = format!("`{}` is not a zone with an optional port, and stops the server{when}. {advice}", word.value);
    let problem = Problem::said(word, Effect::Refused, code, message);
    checked.report(match span {
        Some(span) => problem.on(span.releases, &span.evidence),
        None => problem,
    });
}

/// The releases that drop `zone` from a plugin's list of zones, as not valid.
pub fn dropping(zone: &str) -> Releases {
    match zone.strip_prefix('.') {
        _ if Kind::Zone.accepts(zone, "") || is_variable(zone) => Releases::NONE,
        Some(rest) if rest != "." && Kind::Zone.accepts(rest, "") => spans::LEADING_DOT_REFUSED.releases,
        _ => spans::INVALID_ZONES_DROPPED.releases,
    }
}
