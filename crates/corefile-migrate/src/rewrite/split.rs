//! Gives each upstream line a server block of its own, for releases that allow only one in a block.

use corefile_syntax::{Edit, Word};

use super::routes::{Route, Zone, in_source_order, zones_of};
use super::rules::SHARED;
use super::served::Served;
use super::{Layout, MAX_COPIED_BYTES, Proposal, Repairs};
use crate::catalog::{Plugin, Split};
use crate::check::{Key, bound_addresses};
use crate::engine::{Server, Stanza};
use crate::report::Grade;

/// Past this the lines are left for the user: the work and the output grow with their product.
const MAX_ZONES: usize = 256;

/// Says whether it edited the block.
pub fn repair<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    server: &Server<'a>,
    served: &Served,
) -> bool {
    let Some(at) = server.named(plugin.name).nth(1).map(Stanza::name).filter(|at| !repairs.is_left(at)) else {
        return false;
    };
    let message = format!("On {} a server block may have only one `{}`.", repairs.to, plugin.name);
    let proposal = |grade| {
        Proposal::new("upstreams-split", grade, message.clone(), (plugin.once, &plugin.evidence))
            .about(plugin.name, None)
    };
    match in_source_order(repairs, plugin.name, server)
        .ok_or(UNKNOWN_ZONE)
        .and_then(|routes| plan(repairs, plugin, server, &routes, served))
    {
        Ok(Plan { edits, grade, says }) => {
            if repairs.offer_moves(at, proposal(grade).adding(&says), edits) {
                return true;
            }
        }
        Err(reason) => repairs.decline(at, proposal(Grade::Manual), reason),
    }
    repairs.cover(at, server.named(plugin.name).map(Stanza::name));
    repairs.edited_this_round(at)
}

const UNKNOWN_ZONE: &str =
    "Not every zone here can be told from the text, so give each line its own server block by hand.";

const SHARED_ZONE: &str =
    "Another block takes some of the queries for one of these zones, so give each line its own server block by hand.";

struct Plan<'a> {
    edits: Vec<(Edit, &'a Word<'a>)>,
    grade: Grade,
    says: String,
}

fn plan<'a>(
    repairs: &Repairs,
    plugin: &Plugin,
    server: &Server<'a>,
    routes: &[Route<'_, 'a>],
    served: &Served,
) -> Result<Plan<'a>, &'static str> {
    let keys: Vec<(Key, Zone)> = Key::all(server)
        .map(|key| Zone::new(key.zone).map(|zone| (key, zone)))
        .collect::<Option<_>>()
        .ok_or(UNKNOWN_ZONE)?;
    let (Some(close), Some(_), [first_key, ..]) = (server.close, server.open, &keys[..]) else {
        return Err("Put braces around the block, or give each line its own server block by hand.");
    };
    let mut zones: Vec<&Zone> = routes.iter().flat_map(|route| route.except.iter().chain([&route.zone])).collect();
    if zones.len() + keys.len() > MAX_ZONES {
        return Err("There are too many zones here to move safely. Give each line its own server block.");
    } else if routes.iter().any(Route::passes_on) {
        return Err("Handing replies to the next line has no equivalent there.");
    } else if server.incomplete {
        return Err("Some lines of this block are not at hand, so give each line its own server block by hand.");
    }
    let handler = |zone: &Zone| routes.iter().position(|route| route.takes(zone));
    // An imported line cannot move, so it stays if the block's own zone leaves the choice open.
    let kept = handler(&first_key.1)
        .or_else(|| routes.iter().position(|route| route.stanza.import.is_some()))
        .or_else(|| routes.iter().rposition(|route| handler(&route.zone).is_some()))
        .unwrap_or(0);
    if keys.iter().any(|key| handler(&key.1) != routes[kept].takes(&key.1).then_some(kept)) {
        return Err("The block's zones use different lines. Give each zone a server block of its own.");
    }

    // A zone needs a block when the nearest block around it would send it somewhere else.
    zones.sort_by_key(|zone| zone.depth());
    let mut blocks: Vec<(&Zone, usize, Vec<&Key>)> = Vec::new();
    let addresses = bound_addresses(server);
    for zone in zones {
        let around = blocks.iter().rev().find(|block| block.0.holds(zone)).map_or(kept, |block| block.1);
        let mut reaching = Vec::new();
        for (key, own) in &keys {
            let reaches = served.reaches(zone, own, key, server.root, &addresses).ok_or(SHARED_ZONE)?;
            reaching.extend(reaches.then_some(key));
        }
        match handler(zone) {
            Some(route) if (route != around || !routes[around].takes(zone)) && !reaching.is_empty() => {
                blocks.push((zone, route, reaching))
            }
            _ => {}
        }
    }

    let layout = repairs.layout(close);
    let newline = layout.newline(close);
    let mut writer =
        Writer { layout, server, newline, pieces: Vec::new(), bytes: 0, copied: Vec::new(), doubts: Vec::new() };
    for (zone, route, keys) in &blocks {
        writer.block(zone, keys, routes[*route].stanza)?;
    }
    let end = layout.next_line(close).ok_or("Put the block's `}` on a line of its own first.")?;
    let mut pieces = std::mem::take(&mut writer.pieces);
    if let ([(first, _), .., (last, _)], false) = (&mut pieces[..], layout.0[..end].ends_with('\n')) {
        first.insert_str(0, newline);
        last.truncate(last.len() - newline.len());
    }
    let mut edits: Vec<_> = pieces.into_iter().map(|(text, word)| (Edit::insert(end, text), word)).collect();
    let mut dead = Vec::new();
    for (index, route) in routes.iter().enumerate().filter(|&(index, _)| index != kept) {
        if route.stanza.import.is_some() {
            return Err(SHARED);
        } else if blocks.iter().any(|block| block.1 == index) {
            edits.push((Edit::delete(layout.whole_lines(route.stanza.words).ok_or(ONE_LINE_EACH)?), close));
        } else {
            edits.extend(layout.delete(route.stanza.words).into_iter().map(|edit| (edit, close)));
            dead.push(&*route.stanza.args()[0].value);
        }
    }
    // If the source refused these lines too, nothing shows that a line without queries is unwanted.
    let ran_before = repairs.from.is_some_and(|from| {
        routes.iter().any(|route| repairs.replaced(route.stanza).is_some()) || !plugin.once.contains(from)
    });
    let grade = match (writer.doubts.is_empty(), dead.is_empty()) {
        (true, true) => Grade::Safe,
        (true, false) if ran_before => Grade::Review,
        _ => Grade::Manual,
    };
    let moved: Vec<&str> = blocks.iter().map(|block| &*block.0.0).collect();
    Ok(Plan { edits, grade, says: writer.summary(&moved, &dead) })
}

const ONE_LINE_EACH: &str = "Put each plugin of the block on a line of its own first.";

/// Writes the new blocks, each with the plugins that saw its queries before.
struct Writer<'s, 'a> {
    layout: Layout<'s>,
    server: &'s Server<'a>,
    newline: &'static str,
    /// The new text, each piece with the word that it stands for.
    pieces: Vec<(String, &'a Word<'a>)>,
    bytes: usize,
    copied: Vec<&'a str>,
    /// Plugins that may answer differently once the block is chosen by the zone.
    doubts: Vec<&'a str>,
}

impl<'a> Writer<'_, 'a> {
    fn block(&mut self, zone: &Zone, keys: &[&Key], route: &Stanza<'a>) -> Result<(), &'static str> {
        let (layout, newline) = (self.layout, self.newline);
        let indent = layout.indent(&self.server.keys[0]).unwrap_or("");
        let keys: String = keys.iter().flat_map(|key| [key.prefix, &zone.0, key.suffix, " "]).collect();
        self.pieces.push(([newline, indent, &keys, "{", newline].concat(), route.name()));
        let import = |stanza: &Stanza<'a>| stanza.import.map(<[_]>::as_ptr);
        for group in self.server.stanzas.chunk_by(|a, b| a.import.is_some() && import(a) == import(b)) {
            let wanted =
                group.iter().filter(|stanza| std::ptr::eq(*stanza, route) || self.copies(stanza, zone, route)).count();
            if wanted == 0 {
                continue;
            } else if wanted < group.len() {
                return Err(SHARED);
            }
            let words = group[0].import.unwrap_or(group[0].words);
            let mut lines = layout.whole_lines(words).ok_or(ONE_LINE_EACH)?;
            // The comments above a line go with it when it moves, but are not copied.
            if !std::ptr::eq(&group[0], route) {
                lines.start = words[0].span().start - layout.indent(&words[0]).map_or(0, str::len);
            }
            self.bytes += lines.len();
            if self.bytes > MAX_COPIED_BYTES {
                return Err(
                    "This block is too large to copy for each zone. Give each line its own server block by hand.",
                );
            }
            self.pieces.push((layout.0[lines].into(), &words[0]));
        }
        self.pieces.push(([indent, "}", newline].concat(), route.name()));
        Ok(())
    }

    fn copies(&mut self, stanza: &Stanza<'a>, zone: &Zone, route: &Stanza) -> bool {
        let name = &*stanza.name().value;
        let overlaps = |other: &Zone| other.holds(zone) || zone.holds(other);
        let (copies, doubtful) = match stanza.plugin.map(|plugin| plugin.split) {
            _ if name == route.name().value => (false, false),
            None | Some(Split::Elsewhere) => (true, true),
            Some(Split::Left) => (false, false),
            Some(Split::Copied) => (true, name == "rewrite" && may_move_names(stanza, overlaps)),
            Some(Split::ZonesFirst | Split::ZonesAfterFile) => {
                let overlap = zones_of(stanza, self.server).is_none_or(|zones| zones.iter().any(overlaps));
                (overlap, overlap)
            }
        };
        for (list, belongs) in [(&mut self.copied, copies), (&mut self.doubts, doubtful)] {
            if belongs && list.len() < 32 && !list.contains(&name) {
                list.push(name);
            }
        }
        copies
    }

    fn summary(&self, moved: &[&str], dead: &[&str]) -> String {
        let list = |names: &[&str]| format!("`{}`", names.join("`, `"));
        let sentences = [
            (moved, "A server block of its own keeps the route for ", "."),
            (&self.copied, "Copied into it: ", "."),
            (dead, "No query ever reached the line for ", ", so it can go."),
            (
                &self.doubts,
                "The block is then chosen before any plugin runs, which may change what ",
                " does. Check that before you accept.",
            ),
        ];
        let said = sentences.iter().filter(|sentence| !sentence.0.is_empty());
        said.map(|(names, before, after)| [before, &*list(names), after].concat()).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a rewrite may turn a name outside the zone into one inside it, or the reverse.
fn may_move_names(stanza: &Stanza, overlaps: impl Fn(&Zone) -> bool) -> bool {
    let words = stanza.words[1..].iter().map(|word| word.value.to_ascii_lowercase());
    let words: Vec<String> = words.filter(|word| !["{", "stop", "continue"].contains(&word.as_str())).take(4).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["name", "prefix" | "substring" | "regex", ..] => true,
        ["name", "exact" | "suffix", from, to] | ["name", from, to, ..] => {
            [from, to].iter().any(|name| Zone::new(name.trim_start_matches('.')).is_none_or(|zone| overlaps(&zone)))
        }
        _ => false,
    }
}
