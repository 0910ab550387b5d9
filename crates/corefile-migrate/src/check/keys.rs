//! Checks a server block's keys, one at a time, and its braces.

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{Code, Fact, Kind, Scheme, facts, is_domain_name, is_variable, parse_cidr, plugin};
use crate::model::{Key, ServerBlock};
use crate::release::Releases;

pub fn check<'a>(server: &ServerBlock<'a>, checked: &mut Checked<'a>) {
    if let (Some(open), None) = (server.open, server.close) {
        let message =
            "This `{` is never closed. CoreDNS starts only because it takes the last plugin's `}` for it. Add a `}`.";
        checked.report(Problem::new(open, Effect::Misread, Code::FinalBraceMissing, message));
    }
    match (server.open, server.key_words.first()) {
        (Some(open), None) => {
            let message =
                "This block has no zone, so CoreDNS passes over it. Put a zone such as `.:53` before the `{`.";
            checked.report(Problem::new(open, Effect::Misread, Code::ZoneMissing, message));
        }
        (None, Some(name)) if plugin(&name.value).is_some() => {
            let message = format!(
                "`{}` stands outside any server block, so CoreDNS takes this line for a list of zones. \
                 Move it between a block's braces.",
                name.value
            );
            checked.report(Problem::new(name, Effect::Misread, Code::PluginOutsideBlock, message));
        }
        _ => {}
    }
    if let [name] = server.key_words
        && name.value.starts_with('(')
        && name.value.ends_with(')')
        && (server.close.is_some() || server.incomplete || !server.directives.is_empty())
    {
        let message = "A snippet needs a block. Put `{` after its name and `}` after its last line.";
        checked.report(Problem::new(name, Effect::Conflict, Code::SyntaxError, message).unless(&facts::NO_SNIPPETS));
    }
    for key in server.keys() {
        scheme(&key, server, checked);
        if !is_variable(key.zone) {
            zone(&key, checked);
        }
        if !key.suffix.is_empty() && key.port().is_none() && !is_variable(key.suffix) {
            checked.report(Problem::new(
                key.word,
                Effect::Refused,
                Code::InvalidPort,
                "A port is a number from 0 to 65535.",
            ));
        }
    }
}

fn scheme<'a>(key: &Key<'a>, server: &ServerBlock<'a>, checked: &mut Checked<'a>) {
    let Scheme { name, releases, needs_tls, evidence, .. } = key.scheme;
    if !(!*releases & checked.watched).is_empty() {
        let message = format!(
            "`{name}://` exists in {releases}. Older releases start, but take it for part of a zone's name and serve plain DNS."
        );
        checked
            .report(Problem::new(key.word, Effect::Misread, Code::SchemeUnavailable, message).on(!*releases, evidence));
    }
    if !needs_tls.is_empty() && !server.has("tls") && !server.incomplete {
        let message =
            format!("On {needs_tls} a `{name}://` block needs the `tls` plugin, with a certificate and a key.");
        checked.report(Problem::new(key.word, Effect::Refused, Code::TlsMissing, message).on(*needs_tls, evidence));
    }
}

fn zone<'a>(key: &Key<'a>, checked: &mut Checked<'a>) {
    let (word, zone) = (key.word, key.zone);
    if parse_cidr(zone).is_some() {
        if zone.contains(':') && zone.starts_with([':', '0']) {
            checked.report(Problem::stated(word, Effect::Refused, &facts::NETWORK_KEY_REFUSED));
        }
        return;
    }
    let slip = match zone {
        "}" => Some((Code::SpareBrace, "This `}` closes nothing: delete it.")),
        _ if zone.starts_with('{') => Some((Code::BraceGlued, "Put a line end after the `{`.")),
        _ if zone.ends_with('{') => Some((Code::BraceGlued, "Put a space before the `{`.")),
        _ if zone.contains('/') && zone.contains("://") => {
            Some((Code::SchemeUnknown, "No release has this scheme; schemes are in lower case."))
        }
        _ if zone.contains(',') => Some((Code::ZonesGlued, "Put a space after each comma.")),
        _ if zone.contains(':') => Some((Code::PortMisread, "What follows the colon is not a port number.")),
        _ => None,
    };
    if let Some((code, advice)) = slip {
        let message = format!("CoreDNS takes `{zone}` for the name of a zone. {advice}");
        checked.report(Problem::new(word, Effect::Misread, code, message));
    } else if key.has_capitals() {
        let message = "Before 1.14.7 a zone with capitals never gets a query. Write it in lower case.";
        checked.report(Problem::new(word, Effect::Misread, Code::ZoneCase, message).unless(&facts::LOWERCASED_KEYS));
    }

    let Some(invalid) = invalidity(key) else { return };
    let (code, advice) = match slip {
        Some(slip) if !zone.ends_with(':') => slip,
        _ => (Code::InvalidZone, "Write it like `example.org:53`, or `.:53` for all names."),
    };
    let refusal = |when: &str| {
        let message =
            format!("`{}` is not a zone with an optional port, and stops the server{when}. {advice}", word.value);
        Problem::new(word, Effect::Refused, code, message)
    };
    checked.report(match invalid {
        Invalid::Always => refusal(""),
        Invalid::Where(fact) => refusal(&format!(" on {}", fact.releases)).where_holds(fact),
    });
}

enum Invalid {
    Always,
    Where(&'static Fact),
}

/// None for a zone that every release takes.
fn invalidity(key: &Key) -> Option<Invalid> {
    let zone = key.zone;
    let undotted = zone.strip_prefix('.').filter(|rest| !rest.is_empty() && *rest != ".");
    if zone.is_empty() && !key.suffix.is_empty() {
        Some(Invalid::Where(&facts::EMPTY_ZONE_REFUSED))
    } else if zone.ends_with(':') || !is_domain_name(undotted.unwrap_or(zone)) {
        Some(Invalid::Always)
    } else if undotted.is_some() {
        Some(Invalid::Where(&facts::LEADING_DOT_REFUSED))
    } else if zone.ends_with('\\') && !zone.ends_with("\\\\") {
        Some(Invalid::Where(&facts::FINAL_BACKSLASH_REFUSED))
    } else {
        None
    }
}

/// The releases that drop `zone` from a plugin's list of zones, as not valid.
pub fn dropping(zone: &str) -> Releases {
    match zone.strip_prefix('.') {
        _ if Kind::Zone.accepts(zone, "") || is_variable(zone) => Releases::NONE,
        Some(rest) if rest != "." && Kind::Zone.accepts(rest, "") => facts::LEADING_DOT_REFUSED.releases,
        _ => facts::INVALID_ZONES_DROPPED.releases,
    }
}
