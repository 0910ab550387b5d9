//! Moves `transfer to` out of the zone plugins into the transfer plugin, and back.

use rustc_hash::FxHashMap;

use super::context::{Context, Site};
use super::layout::{Layout, deeper};
use super::nesting::serves_zones;
use super::repair::{IMPORTED, MAX_COPIED_BYTES, Reason, Repair};
use crate::catalog::{Grade, Transfers, facts};
use crate::model::{Directive, Line, ServerBlock, Zone, ZoneSet};

pub fn into_own_plugin<'a>(cx: &Context<'_, 'a>, site: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    let (statement, directive) = (&facts::TRANSFER_OPTION_REMOVED, site.directive);
    if !cx.holds_on_target(statement) || directive.options.is_empty() || !serves_zones(directive) {
        return Vec::new();
    }
    let lines: Vec<Line> =
        directive.lines("transfer").filter(|line| line.get(1).is_some_and(|word| word.is("to"))).collect();
    let Some(at) = lines.first().map(|line| &line[0]) else { return Vec::new() };
    let (mut reason, heads) =
        (Reason::of(statement).about(site.plugin.name, Some("transfer")), lines.iter().map(|line| &line[0]));
    if directive.has_imports() {
        return vec![Repair::by_hand(at, reason, IMPORTED).covering(heads)];
    }
    let (layout, mut grade) = (cx.layout(at), Grade::Safe);
    let mut edits = match directive.block() {
        Some(block) if lines.len() == directive.options.len() => layout.delete(block),
        _ => lines.iter().flat_map(|line| layout.delete(line)).collect(),
    };
    if let Some(new) = transfer_directive(layout, site, &lines) {
        edits.push(layout.insert_after(directive.last_word(), "", &new));
        if let Some(doubt) = doubt(cx, site) {
            (reason, grade) = (reason.adding(doubt), Grade::Manual);
        }
    }
    vec![Repair { differs_on: !statement.releases, ..Repair::new(at, reason, grade, edits).covering(heads) }]
}

/// The lines of the `transfer` that takes over. None if the old ones name no peer.
fn transfer_directive(layout: Layout, &Site { plugin, directive, .. }: &Site, lines: &[Line]) -> Option<Vec<String>> {
    let counted = if plugin.transfers == Transfers::LastLineForwardZones { &lines[lines.len() - 1..] } else { lines };
    let indent = layout.indent(directive.name()).unwrap_or("    ");
    let inner = layout.indent(&lines[0][0]).map_or_else(|| deeper(indent), Into::into);
    let with_peers = counted.iter().filter(|line| line.len() > 2);
    let options: Vec<String> = with_peers.map(|line| format!("{inner}{}", layout.joined(&line[1..]))).collect();
    if options.is_empty() {
        return None;
    }
    let zones: String = directive.zone_words().iter().flat_map(|word| [" ", layout.written(word)]).collect();
    Some([format!("{indent}transfer{zones} {{")].into_iter().chain(options).chain([format!("{indent}}}")]).collect())
}

/// Why a `transfer` for these zones would not hand out exactly what the old lines did.
fn doubt(cx: &Context, &Site { plugin, directive, server, nesting }: &Site) -> Option<&'static str> {
    if cx.holds_on_target(&facts::SECONDARY_HIDDEN_BY_FILE) && plugin.name == "secondary" && server.has("file") {
        return Some(facts::SECONDARY_HIDDEN_BY_FILE.says);
    }
    nesting.holds_other_rules(directive).then_some(
        "Another zone in this block lies inside these and has other rules, and the plugin would hand it out too. \
         Give that zone a server block of its own first.",
    )
}

pub fn into_plugins<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    let statement = &facts::TRANSFER_PLUGIN_UNAVAILABLE;
    if !cx.holds_on_target(statement) {
        return Vec::new();
    }
    let Some(first) = server.named("transfer").next() else { return Vec::new() };
    // Where the plugin exists but is inert, it is moved only if it worked on the source.
    if first.plugin.is_some_and(|plugin| cx.target_has(plugin)) && !cx.enters(statement) {
        return Vec::new();
    }
    let (at, layout) = (first.name(), cx.layout(first.name()));
    let (reason, heads) =
        (Reason::of(statement).about("transfer", None), server.named("transfer").map(Directive::name));
    let moves = match moves(cx, server) {
        Ok(moves) => moves,
        Err(why) => return vec![Repair::by_hand(at, reason, why).covering(heads)],
    };
    let mut edits: Vec<_> = server.named("transfer").flat_map(|directive| layout.delete(directive.words)).collect();
    edits.extend(moves.iter().filter_map(|(directive, line)| layout.add_options(directive, &[line])).flatten());
    let repair = match server.named("transfer").any(|directive| directive.lines("source").next().is_some()) {
        true => Repair::new(at, reason.adding("The `source` address is lost."), Grade::Review, edits),
        false => Repair::new(at, reason, Grade::Safe, edits),
    };
    vec![Repair { differs_on: !statement.releases, ..repair.covering(heads) }]
}

/// Each zone plugin that the `transfer` directives cover, with the line that it needs.
fn moves<'s, 'a>(cx: &Context, server: &'s ServerBlock<'a>) -> Result<Vec<(&'s Directive<'a>, String)>, &'static str> {
    if server.incomplete {
        return Err(BY_HAND);
    }
    let covers = Covers::new(server)?;
    let (mut moves, mut copied) = (Vec::new(), 0);
    // Many directives may inherit the block's zones, and the answer then hangs on their plugin alone.
    let mut inherited = FxHashMap::default();
    for (directive, plugin) in server.stock() {
        let Some(option) = plugin.option("transfer") else { continue };
        let transfer = match directive.zone_words() {
            [] => *inherited.entry(plugin.name).or_insert_with(|| covers.of(directive, server)),
            _ => covers.of(directive, server),
        };
        let Some(transfer) = transfer? else { continue };
        if !option.releases.contains(cx.goal.to) {
            return Err("A plugin that it covers cannot hand out zones in that release.");
        }
        let peers =
            transfer.lines("to").flat_map(|line| &line[1..]).flat_map(|word| [" ", cx.layout(word).written(word)]);
        let line: String = ["transfer to"].into_iter().chain(peers).collect();
        copied += line.len();
        if copied > MAX_COPIED_BYTES {
            return Err("There are too many addresses to copy into each plugin, so move them by hand.");
        }
        moves.push((directive, line));
    }
    let mut touched = moves.iter().map(|&(directive, _)| directive).chain(server.named("transfer"));
    if touched.any(|directive| directive.import.is_some()) { Err(IMPORTED) } else { Ok(moves) }
}

const BY_HAND: &str = "Which zones it covers cannot be told here, so move its addresses by hand.";

/// The zones of a block's `transfer` directives.
struct Covers<'s, 'a> {
    directives: FxHashMap<String, &'s Directive<'a>>,
    zones: ZoneSet,
}

impl<'s, 'a> Covers<'s, 'a> {
    fn new(server: &'s ServerBlock<'a>) -> Result<Self, &'static str> {
        const OVERLAP: &str = "Its zones overlap those of another `transfer`, and releases differ on which one counts. \
                               Move the addresses by hand.";
        let (mut directives, mut zones) = (FxHashMap::default(), Vec::new());
        for transfer in server.named("transfer") {
            for zone in server.zones_of(transfer).ok_or(BY_HAND)? {
                if directives.insert(zone.0.clone(), transfer).is_some_and(|other| !std::ptr::eq(other, transfer)) {
                    return Err(OVERLAP);
                }
                zones.push(zone);
            }
        }
        let is_nested = |zone: &Zone| {
            let mut around = zone.ancestors().filter_map(|name| directives.get(name));
            around.any(|&other| !std::ptr::eq(other, directives[&zone.0]))
        };
        if zones.iter().any(is_nested) {
            return Err(OVERLAP);
        }
        Ok(Self { directives, zones: ZoneSet::new(&zones) })
    }

    /// The `transfer` that covers all the zones of `directive`, or none if no `transfer` touches them.
    fn of(&self, directive: &Directive, server: &ServerBlock) -> Result<Option<&'s Directive<'a>>, &'static str> {
        let mut zones = server.zones_of(directive).ok_or(BY_HAND)?;
        if directive.plugin.is_some_and(|plugin| plugin.transfers == Transfers::LastLineForwardZones) {
            zones.retain(|zone| !zone.is_reverse());
        }
        let cover = |zone: &Zone| zone.ancestors().find_map(|name| self.directives.get(name).copied());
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
