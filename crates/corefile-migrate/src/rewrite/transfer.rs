//! Moves `transfer to` out of the zone plugins into the transfer plugin, and back.

use corefile_syntax::Word;

use super::layout::deeper;
use super::routes::{Zone, zones_of};
use super::rules::SHARED;
use super::{Proposal, Repairs};
use crate::catalog::{Plugin, Split, spans};
use crate::engine::{Line, Server, Stanza};
use crate::report::Grade;

/// Past this many stanzas in a block, zones are not compared with each other.
const MAX_COMPARED: usize = 500;

/// Says whether it edited the stanza.
pub fn up<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    stanza: &Stanza<'a>,
    server: &Server<'a>,
) -> bool {
    let span = &spans::TRANSFER_OPTION_REMOVED;
    if !span.releases.contains(repairs.to) || plugin.option("transfer").is_none() {
        return false;
    }
    let lines: Vec<Line> =
        stanza.lines("transfer").filter(|line| line.get(1).is_some_and(|word| word.is("to"))).collect();
    let Some(at) = lines.first().map(|line| &line[0]).filter(|at| !repairs.is_left(at)) else { return false };
    let mut proposal = Proposal::of_span(span, Grade::Safe).about(plugin.name, Some("transfer"));
    proposal.differs_on = !span.releases;
    if !stanza.expanded.is_empty() {
        repairs.decline(at, proposal, SHARED);
    } else {
        let layout = repairs.layout(at);
        let whole_block = stanza.block().filter(|_| lines.len() == stanza.options.len());
        let mut edits: Vec<_> = whole_block
            .map_or(lines.clone(), |block| vec![block])
            .iter()
            .flat_map(|words| layout.delete(words))
            .collect();
        // kubernetes kept only its last line, while the others pooled theirs.
        let counted = if plugin.name == "kubernetes" { &lines[lines.len() - 1..] } else { &lines[..] };
        let indent = layout.indent(stanza.name()).unwrap_or("    ");
        let inner = layout.indent(at).map_or_else(|| deeper(indent), Into::into);
        let mut new: Vec<String> = counted
            .iter()
            .filter(|line| line.len() > 2)
            .map(|line| [&inner, &*layout.joined(&line[1..])].concat())
            .collect();
        if !new.is_empty() {
            let zones: String =
                zone_words(plugin, stanza).iter().flat_map(|word| [" ", layout.written(word)]).collect();
            new.insert(0, format!("{indent}transfer{zones} {{"));
            new.push([indent, "}"].concat());
            edits.push(layout.insert_after(&stanza.words[stanza.words.len() - 1], "", &new));
            if let Some(doubt) = doubt(repairs, stanza, server) {
                proposal = Proposal { grade: Grade::Manual, wanted: false, ..proposal.adding(doubt) };
            }
        }
        if repairs.offer(at, proposal, edits) {
            return true;
        }
    }
    repairs.cover(at, lines.iter().map(|line| &line[0]));
    repairs.edited_this_round(at)
}

/// Why a transfer stanza for these zones would not hand out exactly what the old lines did.
fn doubt(repairs: &Repairs, stanza: &Stanza, server: &Server) -> Option<&'static str> {
    if spans::SECONDARY_HIDDEN_BY_FILE.releases.contains(repairs.to)
        && stanza.name().is("secondary")
        && server.has("file")
    {
        return Some(spans::SECONDARY_HIDDEN_BY_FILE.says);
    }
    if server.stanzas.len() > MAX_COMPARED {
        return Some("This block is too large to compare its zones: check that none lies inside another.");
    }
    let own = zones_of(stanza, server)?;
    let peers = |stanza: &Stanza| {
        stanza
            .lines("transfer")
            .filter(|line| line.len() > 2 && line[1].is("to"))
            .flat_map(|line| &line[2..])
            .map(|word| word.value.to_string())
            .collect::<Vec<_>>()
    };
    let inside = |other: &&Stanza| {
        zones_of(other, server).is_some_and(|zones| zones.iter().any(|zone| own.iter().any(|own| own.holds(zone))))
    };
    let mut others = server.stanzas.iter().filter(|other| serves_zones(other) && !std::ptr::eq(*other, stanza));
    others.any(|other| inside(&other) && peers(other) != peers(stanza)).then_some(
        "Another zone in this block lies inside these and has other rules, and the plugin would hand it out too. \
         Give that zone a server block of its own first.",
    )
}

/// Says whether it edited the block.
pub fn down<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let span = &spans::TRANSFER_PLUGIN_UNAVAILABLE;
    // Where the plugin exists but is inert, it is moved only if it worked on the source.
    let inert_before = repairs.from.is_none_or(|from| span.releases.contains(from));
    let Some(first) = server.named("transfer").next().filter(|_| span.releases.contains(repairs.to)) else {
        return false;
    };
    if inert_before && first.plugin.is_some_and(|plugin| plugin.releases.contains(repairs.to))
        || repairs.is_left(first.name())
    {
        return false;
    }
    let (at, layout) = (first.name(), repairs.layout(first.name()));
    let mut proposal = Proposal::of_span(span, Grade::Safe).about("transfer", None);
    proposal.differs_on = !span.releases;
    match moves(repairs, server) {
        Err(reason) => repairs.decline(at, proposal, reason),
        Ok(moves) => {
            let mut edits: Vec<_> = server.named("transfer").flat_map(|stanza| layout.delete(stanza.words)).collect();
            edits.extend(moves.iter().filter_map(|(stanza, line)| layout.add_options(stanza, &[line])).flatten());
            if server.named("transfer").any(|stanza| stanza.lines("source").next().is_some()) {
                proposal = Proposal { grade: Grade::Review, ..proposal.adding("The `source` address is lost.") };
            }
            if repairs.offer(at, proposal, edits) {
                return true;
            }
        }
    }
    repairs.cover(at, server.named("transfer").map(Stanza::name));
    repairs.edited_this_round(at)
}

/// Each zone plugin that the transfer stanzas cover, with the line that it needs.
fn moves<'s, 'a>(repairs: &Repairs, server: &'s Server<'a>) -> Result<Vec<(&'s Stanza<'a>, String)>, &'static str> {
    const BY_HAND: &str = "Which zones it covers cannot be told here, so move its addresses by hand.";
    if server.stanzas.len() > MAX_COMPARED || server.incomplete {
        return Err(BY_HAND);
    }
    let mut covers: Vec<(Zone, &Stanza)> = Vec::new();
    for transfer in server.named("transfer") {
        covers.extend(zones_of(transfer, server).ok_or(BY_HAND)?.into_iter().map(|zone| (zone, transfer)));
    }
    let nested = |(outer, one): &(Zone, &Stanza)| {
        covers.iter().any(|(inner, other)| !std::ptr::eq(*one, *other) && outer.holds(inner))
    };
    if covers.len() > MAX_COMPARED || covers.iter().any(nested) {
        return Err(
            "Its zones overlap those of another `transfer`, and releases differ on which one counts. Move the addresses by hand.",
        );
    }
    let mut moves = Vec::new();
    for stanza in server.stanzas.iter().filter(|stanza| serves_zones(stanza)) {
        let mut zones = zones_of(stanza, server).ok_or(BY_HAND)?;
        // kubernetes hands out only its forward zones.
        zones.retain(|zone| !stanza.name().is("kubernetes") || !zone.is_reverse());
        let nearest = |zone: &Zone| covers.iter().find(|(cover, _)| cover.holds(zone)).map(|cover| cover.1);
        let transfer = zones.first().and_then(nearest);
        let partly = zones.iter().any(|zone| nearest(zone).map(|stanza| stanza.name()) != transfer.map(Stanza::name));
        if partly || transfer.is_none() && covers.iter().any(|(cover, _)| zones.iter().any(|zone| zone.holds(cover))) {
            return Err(
                "It covers only some zones of a plugin, which `transfer to` cannot express. Split that plugin first.",
            );
        }
        let Some(transfer) = transfer else { continue };
        if !stanza
            .plugin
            .and_then(|plugin| plugin.option("transfer"))
            .is_some_and(|option| option.releases.contains(repairs.to))
        {
            return Err("A plugin that it covers cannot hand out zones in that release.");
        }
        let peers =
            transfer.lines("to").flat_map(|line| &line[1..]).flat_map(|word| [" ", repairs.layout(word).written(word)]);
        moves.push((stanza, ["transfer to"].into_iter().chain(peers).collect()));
    }
    let shared =
        moves.iter().map(|moved| moved.0).chain(server.named("transfer")).any(|stanza| stanza.import.is_some());
    if shared { Err(SHARED) } else { Ok(moves) }
}

fn serves_zones(stanza: &Stanza) -> bool {
    stanza.plugin.is_some_and(|plugin| plugin.option("transfer").is_some())
}

fn zone_words<'a>(plugin: &Plugin, stanza: &Stanza<'a>) -> &'a [Word<'a>] {
    stanza.args().get(usize::from(plugin.split == Split::ZonesAfterFile)..).unwrap_or_default()
}
