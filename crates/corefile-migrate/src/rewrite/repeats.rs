//! Keeps the meaning of what is written several times, where releases read repeats differently.

use corefile_syntax::{Edit, Word};

use super::rules::SHARED;
use super::{Proposal, Repairs};
use crate::catalog::{Plugin, Repeats, parse_duration, spans};
use crate::engine::{Line, Server, Stanza};
use crate::report::{Grade, Severity};

/// Merges the uses of a plugin that the source allowed several times and the target only once.
/// Says whether it edited the block.
pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let Some(from) = repairs.from.filter(|_| server.repeated != 0 && !server.conditional) else { return false };
    let mut done = 0;
    for plugin in server.stanzas.iter().filter_map(|stanza| stanza.plugin) {
        let strict = plugin.once.contains(repairs.to) && Some(from) < plugin.once.first();
        if server.repeated & plugin.bit & !done == 0 || !strict || plugin.repeats == Repeats::Unrepaired {
            continue;
        }
        done |= plugin.bit;
        if merge(repairs, plugin, &server.named(plugin.name).collect::<Vec<_>>()) {
            return true;
        }
    }
    false
}

fn merge(repairs: &mut Repairs, plugin: &'static Plugin, uses: &[&Stanza]) -> bool {
    let [first, later @ ..] = uses else { return false };
    let (at, layout) = (later[0].name(), repairs.layout(later[0].name()));
    let meaning = match plugin.repeats {
        Repeats::Pooled => {
            "Before, the last arguments counted together with the options of all, which one merged use keeps."
        }
        Repeats::PooledUpstreams => "Before, the upstreams of all served the last zone, which one merged use keeps.",
        _ => "Before, only the first had any effect, so the others can go.",
    };
    let message = format!("`{}` may be used only once in a server block on {}. {meaning}", plugin.name, repairs.to);
    let proposal = Proposal::new("plugin-repeated", Grade::Safe, message, (plugin.once, &plugin.evidence))
        .about(plugin.name, None);
    let touched = if plugin.repeats != Repeats::FirstWon { uses } else { later };
    let mut edits = Vec::new();
    if touched.iter().any(|stanza| stanza.import.is_some() || !stanza.expanded.is_empty()) {
        repairs.decline(at, proposal, SHARED);
    } else {
        let mut moved = Vec::new();
        if plugin.repeats != Repeats::FirstWon {
            edits = layout
                .replace(first.head, &pooled_head(plugin, uses).map(|word| layout.written(word)).collect::<Vec<_>>());
            let options = || later.iter().flat_map(|stanza| &stanza.options);
            let lines: Vec<String> = options().map(|line| layout.joined(line)).collect();
            if !lines.is_empty() {
                let Some(added) = layout.add_options(first, &lines) else { return false };
                edits.extend(added);
                // Each line keeps its own place, so that later repairs tell them apart.
                let pieces = edits.pop().map_or(Vec::new(), |edit| by_line(edit, &lines));
                moved.extend(pieces.into_iter().zip(options().map(|line| &line[0])));
            }
        }
        edits.extend(later.iter().flat_map(|stanza| layout.delete(stanza.words)));
        moved.extend(edits.into_iter().map(|edit| (edit, at)));
        if repairs.offer_moves(at, proposal, moved) {
            return true;
        }
    }
    repairs.cover(at, later.iter().map(|stanza| stanza.name()));
    repairs.edited_this_round(at)
}

/// Cuts an edit whose text holds `lines` into one edit for each.
fn by_line(mut edit: Edit, lines: &[String]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for line in lines[1..].iter().rev() {
        let start = edit.text.rfind(line.as_str()).unwrap_or(edit.text.len());
        edits.push(Edit::insert(edit.span.end, edit.text.split_off(start)));
    }
    edits.push(edit);
    edits.reverse();
    edits
}

fn pooled_head<'s, 'a>(plugin: &Plugin, uses: &'s [&Stanza<'a>]) -> impl Iterator<Item = &'a Word<'a>> + 's {
    let last = uses.iter().rev().find(|stanza| !stanza.args().is_empty()).unwrap_or(&uses[0]);
    let (kept, pooled) = if plugin.repeats == Repeats::PooledUpstreams { (2, uses) } else { (usize::MAX, &[][..]) };
    last.head.iter().take(kept).chain(pooled.iter().flat_map(|stanza| stanza.head.iter().skip(2)))
}

/// Several `except` lines add up in newer releases, while in older ones the last alone counted.
/// Says whether it edited the stanza.
pub fn exceptions(repairs: &mut Repairs, plugin: &'static Plugin, stanza: &Stanza) -> bool {
    let adding = spans::EXCEPT_LINES_DIFFER.releases;
    let (Some(from), "forward" | "grpc" | "proxy") = (repairs.from, plugin.name) else { return false };
    if adding.contains(from) == adding.contains(repairs.to) || !stanza.expanded.is_empty() {
        return false;
    }
    let lines: Vec<Line> = stanza.lines("except").collect();
    let [earlier @ .., last] = &lines[..] else { return false };
    let Some(at) = earlier.first().map(|line| &line[0]) else { return false };
    let layout = repairs.layout(at);
    let mut edits: Vec<_> = earlier.iter().flat_map(|line| layout.delete(line)).collect();
    let remedy = if adding.contains(from) {
        let zones = lines.iter().flat_map(|line| &line[1..]).map(|word| layout.written(word));
        edits.extend(layout.replace(last, &["except"].into_iter().chain(zones).collect::<Vec<_>>()));
        "One line with all the zones keeps the meaning."
    } else {
        "Keeping only the last line keeps the meaning."
    };
    let proposal = Proposal::of_span(&spans::EXCEPT_LINES_DIFFER, Grade::Safe).about(plugin.name, Some("except"));
    repairs.offer(at, proposal.adding(remedy), edits) || repairs.edited_this_round(at)
}

/// Each `file` line once had its own `reload`. Now one passes to later lines, and on some releases to all.
/// Says whether it edited the block.
pub fn reloads<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let (inherited, shared) = (&spans::RELOAD_INHERITED, &spans::RELOAD_SHARED);
    let was_own = repairs.from.is_some_and(|from| !(inherited.releases | shared.releases).contains(from));
    if !was_own || server.named("file").nth(1).is_none() {
        return false;
    }
    let default = parse_duration("1m");
    let own = |stanza: &Stanza| {
        let line = stanza.options.iter().rfind(|line| line[0].is("reload") || line[0].is("no_reload"))?;
        Some(line.get(1).map_or(Some(0), |word| parse_duration(&word.value)))
    };
    let (mut passed_on, mut edited) = (default, false);
    let last = server.named("file").filter_map(own).last().unwrap_or(default);
    for stanza in server.named("file") {
        let (at, interval) = (stanza.name(), own(stanza).unwrap_or(default));
        if shared.releases.contains(repairs.to) && interval != last {
            repairs.tell(
                at,
                Proposal::of_span(shared, Grade::Optional).about("file", Some("reload")),
                Severity::Warning,
            );
        } else if inherited.releases.contains(repairs.to) && own(stanza).is_none() && passed_on != default {
            let proposal = Proposal::of_span(inherited, Grade::Safe).about("file", Some("reload"));
            match repairs.layout(at).add_options(stanza, &["reload 1m"]).filter(|_| stanza.import.is_none()) {
                Some(edits) => edited |= repairs.offer(at, proposal, edits),
                None => repairs.decline(at, proposal, SHARED),
            }
        }
        passed_on = interval;
    }
    edited
}
