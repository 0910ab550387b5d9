//! Keeps the meaning of a network such as `172.16.0.0/12` that stands for reverse zones, where its
//! mask is off a label: older releases cut it to one zone, and newer ones expand it.

use corefile_syntax::{Edit, Word};

use super::{Proposal, Repairs};
use crate::catalog::{Plugin, spans};
use crate::check::Network;
use crate::engine::Stanza;
use crate::report::{Grade, Severity};

/// Says whether it edited the stanza.
pub fn repair(repairs: &mut Repairs, plugin: &'static Plugin, stanza: &Stanza) -> bool {
    let routes = matches!(plugin.name, "forward" | "grpc" | "proxy");
    let own = match plugin.name {
        _ if routes => &stanza.head[1..stanza.head.len().min(2)],
        "bind" | "dns64" | "log" | "reverse" | "rewrite" => return false,
        _ => stanza.args(),
    };
    let lists = stanza.options.iter().filter(|line| line[0].is("except") || line[0].is("fallthrough"));
    let mut edited = false;
    for (word, alone) in
        own.iter().map(|word| (word, routes)).chain(lists.flat_map(|line| &line[1..]).map(|word| (word, false)))
    {
        if word.value.bytes().any(|byte| byte == b'/') {
            edited |= network(repairs, plugin, word, alone) || repairs.edited_this_round(word);
        }
    }
    edited
}

/// `alone` means that the plugin takes one zone there, and of several uses the first.
fn network(repairs: &mut Repairs, plugin: &'static Plugin, word: &Word, alone: bool) -> bool {
    let Some(network) = Network::parse(&word.value) else { return false };
    if network.zones().len() == 1 || repairs.ledger.is_overgrown() {
        return false;
    }
    let span = &spans::NETWORK_READ_DIFFERENTLY;
    let expands = span.releases.contains(repairs.to);
    if repairs.from.is_none_or(|from| span.releases.contains(from) == expands) {
        if alone && expands {
            let proposal = Proposal::of_span(&spans::NETWORK_CUT_SHORT, Grade::Optional).about(plugin.name, None);
            repairs.tell(word, proposal.adding(&format!("That is `{}`.", network.first_zone())), Severity::Warning);
        }
        return false;
    }
    // In a list, the newer reading is the network as written, which is most likely what was meant.
    let grade = if expands && !alone { Grade::Optional } else { Grade::Safe };
    let zones = match (expands, alone) {
        (true, _) => network.older_zone().to_string(),
        (false, true) => network.first_zone().to_string(),
        (false, false) => network.zones().map(|zone| zone.to_string()).collect::<Vec<_>>().join(" "),
    };
    let first = zones.split(' ').next().unwrap_or_default();
    let remedy =
        format!("Its zones as the source reads them, starting with `{first}`, mean the same in every release.");
    let proposal = Proposal::of_span(span, grade).about(plugin.name, None).adding(&remedy);
    repairs.offer(word, proposal, vec![Edit::new(word.span(), zones)])
}
