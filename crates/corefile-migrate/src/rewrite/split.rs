//! Gives each upstream line a server block of its own, for releases that allow only one in a block.

use corefile_syntax::{Edit, Order, Word};

use super::context::Context;
use super::keys::missing_brace;
use super::new_blocks::NewBlocks;
use super::repair::{IMPORTED, Reason, Repair};
use super::routes::{Route, in_source_order};
use crate::catalog::{self, Code, Grade, Plugin};
use crate::model::{Directive, Key, ServerBlock, Zone};

/// Past this the lines are left for the user: the work and the output grow with their product.
const MAX_ZONES: usize = 256;

const UNKNOWN_ZONE: &str =
    "Not every zone here can be told from the text, so give each line its own server block by hand.";
const SHARED_ZONE: &str =
    "Another block takes some of the queries for one of these zones, so give each line its own server block by hand.";

pub fn forwards<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    Vec::from_iter(split(cx, server, "forward"))
}

pub fn grpcs<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    Vec::from_iter(split(cx, server, "grpc"))
}

/// The new blocks go after the old one's `}`, so it needs one.
pub fn close_first<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    if !["forward", "grpc"].iter().any(|name| needs_split(cx, server, name).is_some()) {
        return Vec::new();
    }
    Vec::from_iter(missing_brace(cx, server))
}

/// The plugin, if the block repeats it and the target allows it once.
fn needs_split(cx: &Context, server: &ServerBlock, name: &str) -> Option<&'static Plugin> {
    if server.repeated == 0 || server.conditional {
        return None;
    }
    catalog::plugin(name)
        .filter(|plugin| server.repeats(plugin) && cx.target_has(plugin) && plugin.once.contains(cx.goal.to))
}

fn split<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>, name: &'static str) -> Option<Repair<'a>> {
    let plugin = needs_split(cx, server, name)?;
    let at = server.named(name).nth(1)?.name();
    let message = format!("On {} a server block may have only one `{name}`.", cx.goal.to);
    let reason = Reason::in_plugin(plugin, plugin.once, Code::UpstreamsSplit, message);
    let routes = in_source_order(cx, name, server).ok_or(UNKNOWN_ZONE);
    let repair = match routes.and_then(|routes| plan(cx, plugin, server, &routes)) {
        Ok(Plan { edits, grade, says }) => Repair::moving(at, reason.adding(&says), grade, edits),
        Err(why) => Repair::by_hand(at, reason, why),
    };
    Some(repair.covering(server.named(name).map(Directive::name)))
}

struct Plan<'a> {
    edits: Vec<(Edit, &'a Word<'a>)>,
    grade: Grade,
    says: String,
}

/// A zone that gets a block of its own.
struct Move<'r, 'a> {
    zone: &'r Zone,
    /// The index of the route that answers it.
    route: usize,
    /// The old block's keys through which its queries came.
    keys: Vec<Key<'a>>,
}

fn plan<'a>(
    cx: &Context<'_, 'a>,
    plugin: &Plugin,
    server: &ServerBlock<'a>,
    routes: &[Route<'_, 'a>],
) -> Result<Plan<'a>, &'static str> {
    let own_zones = server.zones().ok_or(UNKNOWN_ZONE)?;
    let (Some(close), Some(_), false) = (server.close, server.open, own_zones.is_empty()) else {
        return Err("Put braces around the block, or give each line its own server block by hand.");
    };
    if routes.iter().map(|route| 1 + route.except.len()).sum::<usize>() + own_zones.len() > MAX_ZONES {
        return Err("There are too many zones here to move safely. Give each line its own server block.");
    } else if routes.iter().any(Route::passes_on) {
        return Err("That release cannot hand a reply on to the next line, so choose the line to keep.");
    } else if server.incomplete {
        return Err("Some lines of this block are not at hand, so give each line its own server block by hand.");
    }
    let kept = route_that_stays(routes, &own_zones)?;
    let moves = moves(cx, server, routes, &own_zones, kept)?;

    let layout = cx.layout(close);
    let mut blocks = NewBlocks::new(layout, server, close, cx.goal.to);
    for Move { zone, route, keys } in &moves {
        blocks.add(zone, keys, routes[*route].directive)?;
    }
    let (mut edits, mut unreached) = (blocks.insertions()?, Vec::new());
    for (index, Route { directive, .. }) in routes.iter().enumerate().filter(|&(index, _)| index != kept) {
        if directive.import.is_some() {
            return Err(IMPORTED);
        } else if moves.iter().any(|moved| moved.route == index) {
            edits.push((Edit::delete(blocks.own_lines(directive.words)?), close));
        } else {
            edits.extend(layout.delete(directive.words).into_iter().map(|edit| (edit, close)));
            unreached.push(&*directive.args()[0].value);
        }
    }
    // If the source refused these lines too, nothing shows that a line without queries is unwanted.
    let were_proxies = routes.iter().any(|route| cx.replaced(route.directive).is_some());
    let ran_before = cx.goal.from.is_some_and(|from| were_proxies || !plugin.once.contains(from));
    let grade = match (blocks.doubtful.is_empty(), unreached.is_empty()) {
        (true, true) => Grade::Safe,
        (true, false) if ran_before => Grade::Review,
        _ => Grade::Manual,
    };
    let moved: Vec<&str> = moves.iter().map(|moved| &*moved.zone.0).collect();
    Ok(Plan { edits, grade, says: summary(&moved, &blocks, &unreached) })
}

/// The index of the route that answers `zone`.
fn handler(routes: &[Route], zone: &Zone) -> Option<usize> {
    routes.iter().position(|route| route.takes(zone))
}

fn route_that_stays(routes: &[Route], own_zones: &[Zone]) -> Result<usize, &'static str> {
    // An imported line cannot move, so it stays if the block's own zone leaves the choice open.
    let kept = handler(routes, &own_zones[0])
        .or_else(|| routes.iter().position(|route| route.directive.import.is_some()))
        .or_else(|| routes.iter().rposition(|route| handler(routes, &route.zone).is_some()))
        .unwrap_or(0);
    let is_served_alike = |zone: &Zone| handler(routes, zone).is_none_or(|route| route == kept);
    if !own_zones.iter().all(is_served_alike) {
        return Err("The block's zones use different lines. Give each zone a server block of its own.");
    }
    Ok(kept)
}

/// A zone needs a block when the nearest block around it would send it somewhere else.
fn moves<'r, 'a>(
    cx: &Context<'_, 'a>,
    server: &ServerBlock<'a>,
    routes: &'r [Route<'_, 'a>],
    own_zones: &[Zone],
    kept: usize,
) -> Result<Vec<Move<'r, 'a>>, &'static str> {
    let mut zones: Vec<&Zone> = routes.iter().flat_map(|route| route.except.iter().chain([&route.zone])).collect();
    zones.order_by_cached_key(|zone| zone.depth());
    let (mut moves, addresses) = (Vec::<Move>::new(), server.addresses());
    for zone in zones {
        let mut keys = Vec::new();
        for (key, own) in server.keys().zip(own_zones) {
            if cx.served().reaches(zone, own, &key, server.root, &addresses).ok_or(SHARED_ZONE)? {
                keys.push(key);
            }
        }
        let Some(route) = handler(routes, zone) else { continue };
        let around = moves.iter().rfind(|moved| moved.zone.holds(zone)).map_or(kept, |moved| moved.route);
        if route != around && !keys.is_empty() {
            moves.push(Move { zone, route, keys });
        }
    }
    Ok(moves)
}

fn summary(moved: &[&str], blocks: &NewBlocks, unreached: &[&str]) -> String {
    let list = |names: &[&str]| format!("`{}`", names.join("`, `"));
    let mut sentences = Vec::new();
    if !moved.is_empty() {
        sentences.push(format!("A server block of its own keeps the route for {}.", list(moved)));
    }
    if !blocks.copied.is_empty() {
        sentences.push(format!("Copied into it: {}.", list(&blocks.copied)));
    }
    if !unreached.is_empty() {
        sentences.push(format!(
            "An earlier line takes all the names of the line for {}, and hands none on, so that line can go.",
            list(unreached)
        ));
    }
    if !blocks.doubtful.is_empty() {
        sentences.push(format!(
            "The block is then chosen before any plugin runs, which may change what {} does. Check that before you accept.",
            list(&blocks.doubtful)
        ));
    }
    sentences.join(" ")
}
