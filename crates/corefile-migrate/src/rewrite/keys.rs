//! Repairs a server block's keys and braces.

use std::fmt::Display;

use corefile_syntax::Edit;

use super::context::Context;
use super::repair::{Reason, Repair, within_limit};
use crate::catalog::{Grade, facts, is_domain_name, is_variable};
use crate::model::{Key, Network, ServerBlock};

pub fn respell<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    within_limit(server.keys().filter(|key| !is_variable(key.zone)).filter_map(|key| one_key(cx, server, &key)))
}

fn one_key<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>, key: &Key<'a>) -> Option<Repair<'a>> {
    let word = key.word;
    let unglued = cx.layout(word).written(word).strip_suffix('{');
    if server.open.is_none() && unglued.is_some_and(|zone| !zone.ends_with('{')) {
        let grade = if cx.refusal(word).is_some() { Grade::Review } else { Grade::Manual };
        return Some(Repair::new(
            word,
            Reason::of(&facts::BRACE_GLUED),
            grade,
            vec![Edit::insert(word.span().end - 1, " ")],
        ));
    }
    if let Some(zone) = key.zone.strip_prefix('.')
        && zone.starts_with(char::is_alphanumeric)
        && is_domain_name(zone)
        && cx.holds_on_target(&facts::LEADING_DOT_REFUSED)
    {
        return Some(with_zones(key, [zone], Reason::of(&facts::LEADING_DOT_REFUSED), Grade::Manual));
    }
    if let Some(network) = Network::parse(key.zone) {
        let is_refused =
            network.is_ipv6() && key.zone.starts_with([':', '0']) && cx.holds_on_target(&facts::NETWORK_KEY_REFUSED);
        let statement = if is_refused {
            &facts::NETWORK_KEY_REFUSED
        } else if network.zones().len() > 1 && cx.leaves(&facts::EXPANDED_NETWORKS) {
            &facts::NETWORK_KEY_SPELLED_OUT
        } else {
            return None;
        };
        return Some(with_zones(key, network.zones(), Reason::of(statement), Grade::Safe));
    }
    if cx.leaves(&facts::LOWERCASED_KEYS) && key.has_capitals() {
        return Some(with_zones(
            key,
            [key.zone.to_ascii_lowercase()],
            Reason::of(&facts::ZONE_LOWERCASED),
            Grade::Safe,
        ));
    }
    None
}

/// Puts a key for each of `zones`, with the same scheme and port, in the place of `key`.
fn with_zones<'a>(
    key: &Key<'a>,
    zones: impl IntoIterator<Item = impl Display>,
    reason: Reason,
    grade: Grade,
) -> Repair<'a> {
    let keys: Vec<String> = zones.into_iter().map(|zone| format!("{}{zone}{}", key.prefix, key.suffix)).collect();
    let comma = if key.word.value.ends_with(',') { "," } else { "" };
    Repair::new(key.word, reason, grade, vec![Edit::new(key.word.span(), keys.join(" ") + comma)])
}

/// A block that borrows its last plugin's `}` needs its own before that plugin can be edited.
pub fn missing_brace<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Option<Repair<'a>> {
    let (Some(open), None, Some(last)) = (server.open, server.close, server.directives.last()) else { return None };
    let layout = cx.layout(open);
    let indent = server.key_words.first().and_then(|key| layout.indent(key)).unwrap_or("");
    let edit = layout.insert_after(last.last_word(), indent, &["}"]);
    Some(Repair::new(open, Reason::of(&facts::FINAL_BRACE_MISSING), Grade::Safe, vec![edit]))
}
