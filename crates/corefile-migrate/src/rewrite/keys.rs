//! Repairs a server block's keys and braces.

use corefile_syntax::Edit;

use super::{Proposal, Repairs};
use crate::catalog::{is_domain_name, spans};
use crate::check::{Effect, Key, Network};
use crate::engine::{Program, Server, Stanza, is_variable};
use crate::report::{Grade, Severity};

pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) {
    for key in Key::all(server).filter(|key| !is_variable(key.zone)) {
        if repairs.ledger.is_overgrown() {
            return;
        }
        let word = key.word;
        let written = repairs.layout(word).written(word);
        let comma = if word.value.ends_with(',') { "," } else { "" };
        let respell = |zones: &[String]| {
            let keys: Vec<String> = zones.iter().map(|zone| [key.prefix, zone, key.suffix].concat()).collect();
            vec![Edit::new(word.span(), keys.join(" ") + comma)]
        };
        let crosses = |releases: crate::Releases| {
            repairs.from.is_some_and(|from| releases.contains(from) != releases.contains(repairs.to))
        };
        let refused = repairs.checked.on_line(word, repairs.to).any(|problem| problem.effect == Effect::Refused);

        if written.ends_with('{') && server.open.is_none() {
            let edit = Edit::insert(word.span().end - 1, " ");
            repairs.offer(
                word,
                Proposal::of_span(&spans::BRACE_GLUED, if refused { Grade::Review } else { Grade::Manual }),
                vec![edit],
            );
        } else if let Some(zone) = key.zone.strip_prefix('.').filter(|zone| refused && is_plain_zone(zone)) {
            if spans::LEADING_DOT_REFUSED.releases.contains(repairs.to) {
                let proposal = Proposal::of_span(&spans::LEADING_DOT_REFUSED, Grade::Manual);
                repairs.offer(word, proposal, respell(&[zone.into()]));
            }
        } else if let Some(network) = Network::parse(key.zone) {
            let expanding = spans::EXPANDED_NETWORKS.releases;
            let zones = || network.zones().map(|zone| zone.to_string()).collect::<Vec<_>>();
            let unwritable = key.zone.starts_with([':', '0'])
                && network.is_ipv6()
                && spans::NETWORK_KEY_REFUSED.releases.contains(repairs.to);
            if unwritable {
                repairs.offer(word, Proposal::of_span(&spans::NETWORK_KEY_REFUSED, Grade::Safe), respell(&zones()));
            } else if network.zones().len() > 1 && crosses(expanding) && !expanding.contains(repairs.to) {
                repairs.offer(word, Proposal::of_span(&spans::NETWORK_KEY_SPELLED_OUT, Grade::Safe), respell(&zones()));
            }
        } else if key.zone.bytes().any(|byte| byte.is_ascii_uppercase()) && crosses(spans::LOWERCASED_KEYS.releases) {
            if !spans::LOWERCASED_KEYS.releases.contains(repairs.to) {
                repairs.offer(
                    word,
                    Proposal::of_span(&spans::ZONE_LOWERCASED, Grade::Safe),
                    respell(&[key.zone.to_ascii_lowercase()]),
                );
            } else if !refused {
                repairs.tell(word, Proposal::of_span(&spans::ZONE_COMES_ALIVE, Grade::Optional), Severity::Warning);
            }
        }
    }
}

fn is_plain_zone(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && is_domain_name(text)
}

/// A block that borrows its last plugin's `}` needs its own before that plugin can be edited.
pub fn close_edited_blocks<'a>(repairs: &mut Repairs<'_, 'a>, program: &Program<'a>) {
    for server in program.servers.iter().filter(|server| server.open.is_some() && server.close.is_none()) {
        let Some(last) = server.stanzas.last().map(Stanza::name) else { continue };
        if repairs.edits[last.file as usize].iter().any(|(edit, _)| edit.span.end >= last.span().start) {
            close(repairs, server);
        }
    }
}

/// Says whether it added the `}` that the block lacked.
pub fn close<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let (Some(open), None, Some(last)) = (server.open, server.close, server.stanzas.last()) else { return false };
    let layout = repairs.layout(open);
    let indent = server.keys.first().and_then(|key| layout.indent(key)).unwrap_or("");
    let edit = layout.insert_after(&last.words[last.words.len() - 1], indent, &["}"]);
    repairs.offer(open, Proposal::of_span(&spans::FINAL_BRACE_MISSING, Grade::Safe), vec![edit])
}
