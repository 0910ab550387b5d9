//! Moves `transfer to` out of the zone plugins into the transfer plugin, and back.

use std::cell::OnceCell;

use corefile_syntax::Word;
use rustc_hash::FxHashMap;

use super::layout::deeper;
use super::routes::{Zone, ZoneSet, block_zones, zones_of};
use super::rules::SHARED;
use super::{MAX_COPIED_BYTES, Proposal, Repairs};
use crate::catalog::{Plugin, Split, spans};
use crate::engine::{Line, Server, Stanza};
use crate::report::Grade;

/// Says whether it edited the stanza.
pub fn up<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    stanza: &Stanza<'a>,
    server: &Server<'a>,
    nesting: &Nesting,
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
            if let Some(doubt) = doubt(repairs, stanza, server, nesting) {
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
fn doubt(repairs: &Repairs, stanza: &Stanza, server: &Server, nesting: &Nesting) -> Option<&'static str> {
    if spans::SECONDARY_HIDDEN_BY_FILE.releases.contains(repairs.to)
        && stanza.name().is("secondary")
        && server.has("file")
    {
        return Some(spans::SECONDARY_HIDDEN_BY_FILE.says);
    }
    nesting.holds_other_rules(stanza).then_some(
        "Another zone in this block lies inside these and has other rules, and the plugin would hand it out too. \
         Give that zone a server block of its own first.",
    )
}

/// Which `transfer to` rules apply inside each zone of a block. It is worked out once, when first asked.
pub struct Nesting<'s, 'a> {
    server: &'s Server<'a>,
    rules: OnceCell<RulesInside<'a>>,
}

#[derive(Default)]
struct RulesInside<'a> {
    /// A number for each distinct list of peers.
    numbers: FxHashMap<Vec<&'a str>, usize>,
    by_zone: FxHashMap<String, Shared<usize>>,
    /// The same for the block's own zones together, which many stanzas may inherit.
    of_block: Shared<usize>,
}

/// What several values have in common.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shared<T> {
    #[default]
    Nothing,
    Same(T),
    Differing,
}

impl<T: PartialEq> Shared<T> {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (first, second) if first == second => first,
            _ => Self::Differing,
        }
    }
}

impl<'s, 'a> Nesting<'s, 'a> {
    pub fn new(server: &'s Server<'a>) -> Self {
        Self { server, rules: OnceCell::new() }
    }

    /// Whether a zone at or inside those of `stanza` is handed out to other peers than they are.
    fn holds_other_rules(&self, stanza: &Stanza) -> bool {
        let rules = self.rules.get_or_init(|| RulesInside::new(self.server));
        let inside = match inherits_zones(stanza) {
            true => rules.of_block,
            false => rules.inside(&zones_of(stanza, self.server).unwrap_or_default()),
        };
        inside == Shared::Differing
    }
}

impl<'a> RulesInside<'a> {
    fn new(server: &Server<'a>) -> Self {
        let (mut rules, mut inherited) = (Self::default(), Shared::Nothing);
        for stanza in server.stanzas.iter().filter(|stanza| serves_zones(stanza)) {
            let lines = stanza.lines("transfer").filter(|line| line.len() > 2 && line[1].is("to"));
            let peers = lines.flat_map(|line| &line[2..]).map(|word| &*word.value).collect();
            let next_number = rules.numbers.len();
            let rule = Shared::Same(*rules.numbers.entry(peers).or_insert(next_number));
            match inherits_zones(stanza) {
                true => inherited = inherited.and(rule),
                false => rules.add(&zones_of(stanza, server).unwrap_or_default(), rule),
            }
        }
        let own_zones = block_zones(server).unwrap_or_default();
        rules.add(&own_zones, inherited);
        rules.of_block = rules.inside(&own_zones);
        rules
    }

    fn add(&mut self, zones: &[Zone], rule: Shared<usize>) {
        for around in zones.iter().flat_map(Zone::ancestors) {
            let known = self.by_zone.entry(around.into()).or_default();
            *known = known.and(rule);
        }
    }

    fn inside(&self, zones: &[Zone]) -> Shared<usize> {
        zones.iter().filter_map(|zone| self.by_zone.get(&zone.0).copied()).fold(Shared::Nothing, Shared::and)
    }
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
    if server.incomplete {
        return Err(BY_HAND);
    }
    let covers = Covers::new(server)?;
    let (mut moves, mut copied) = (Vec::new(), 0);
    // Many stanzas may inherit the block's zones, and the answer then hangs on their plugin alone.
    let mut inherited = FxHashMap::default();
    for stanza in server.stanzas.iter().filter(|stanza| serves_zones(stanza)) {
        let transfer = match inherits_zones(stanza) {
            true => *inherited.entry(&stanza.name().value).or_insert_with(|| covers.of(stanza, server)),
            false => covers.of(stanza, server),
        };
        let Some(transfer) = transfer? else { continue };
        if !stanza
            .plugin
            .and_then(|plugin| plugin.option("transfer"))
            .is_some_and(|option| option.releases.contains(repairs.to))
        {
            return Err("A plugin that it covers cannot hand out zones in that release.");
        }
        let peers =
            transfer.lines("to").flat_map(|line| &line[1..]).flat_map(|word| [" ", repairs.layout(word).written(word)]);
        let line: String = ["transfer to"].into_iter().chain(peers).collect();
        copied += line.len();
        if copied > MAX_COPIED_BYTES {
            return Err("There are too many addresses to copy into each plugin, so move them by hand.");
        }
        moves.push((stanza, line));
    }
    let shared =
        moves.iter().map(|moved| moved.0).chain(server.named("transfer")).any(|stanza| stanza.import.is_some());
    if shared { Err(SHARED) } else { Ok(moves) }
}

const BY_HAND: &str = "Which zones it covers cannot be told here, so move its addresses by hand.";

/// The zones of a block's `transfer` stanzas.
struct Covers<'s, 'a> {
    stanzas: FxHashMap<String, &'s Stanza<'a>>,
    zones: ZoneSet,
}

impl<'s, 'a> Covers<'s, 'a> {
    fn new(server: &'s Server<'a>) -> Result<Self, &'static str> {
        const OVERLAP: &str = "Its zones overlap those of another `transfer`, and releases differ on which one counts. \
                               Move the addresses by hand.";
        let (mut stanzas, mut zones) = (FxHashMap::default(), Vec::new());
        for transfer in server.named("transfer") {
            for zone in zones_of(transfer, server).ok_or(BY_HAND)? {
                if stanzas.insert(zone.0.clone(), transfer).is_some_and(|other| !std::ptr::eq(other, transfer)) {
                    return Err(OVERLAP);
                }
                zones.push(zone);
            }
        }
        let is_nested = |zone: &Zone| {
            let mut around = zone.ancestors().filter_map(|name| stanzas.get(name));
            around.any(|&other| !std::ptr::eq(other, stanzas[&zone.0]))
        };
        if zones.iter().any(is_nested) {
            return Err(OVERLAP);
        }
        Ok(Self { stanzas, zones: ZoneSet::new(&zones) })
    }

    /// The `transfer` that covers all the zones of `stanza`, or none if no `transfer` touches them.
    fn of(&self, stanza: &Stanza, server: &Server) -> Result<Option<&'s Stanza<'a>>, &'static str> {
        let mut zones = zones_of(stanza, server).ok_or(BY_HAND)?;
        // kubernetes hands out only its forward zones.
        zones.retain(|zone| !stanza.name().is("kubernetes") || !zone.is_reverse());
        let cover = |zone: &Zone| zone.ancestors().find_map(|name| self.stanzas.get(name).copied());
        let transfer = zones.first().and_then(cover);
        let is_partial = match transfer {
            Some(transfer) => !zones.iter().all(|zone| cover(zone).is_some_and(|other| std::ptr::eq(other, transfer))),
            None => zones.iter().any(|zone| self.zones.overlaps(zone)),
        };
        if is_partial {
            return Err(
                "It covers only some zones of a plugin, which `transfer to` cannot express. Split that plugin first.",
            );
        }
        Ok(transfer)
    }
}

fn inherits_zones(stanza: &Stanza) -> bool {
    stanza.plugin.is_some_and(|plugin| zone_words(plugin, stanza).is_empty())
}

fn serves_zones(stanza: &Stanza) -> bool {
    stanza.plugin.is_some_and(|plugin| plugin.option("transfer").is_some())
}

fn zone_words<'a>(plugin: &Plugin, stanza: &Stanza<'a>) -> &'a [Word<'a>] {
    stanza.args().get(usize::from(plugin.split == Split::ZonesAfterFile)..).unwrap_or_default()
}
