//! Keeps proxy's choice of the longest zone, now that its lines are tried in a fixed order.

use std::ops::Range;

use corefile_syntax::{Edit, Word};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::repair::{IMPORTED, MAX_COPIED_BYTES, Reason, Repair};
use super::routes::{Route, in_source_order};
use crate::catalog::{Grade, facts};
use crate::model::{Directive, Line, ServerBlock};

/// Puts forward lines that were proxy lines into the order that gives the same answers.
pub fn narrowest_first<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    if server.repeated == 0 || server.named("forward").nth(1).is_none() {
        return Vec::new();
    }
    let mut renamed = server.named("forward").filter(|directive| cx.replaced(directive).is_some());
    if server.conditional {
        // Under template conditions it can't be told which lines appear together.
        let narrow = renamed.find(|directive| directive.args().first().is_some_and(|zone| !zone.is(".")));
        let why = "Make sure that the template renders them in that order, and only one of them before 1.9.4.";
        return Vec::from_iter(narrow.map(|directive| Repair::by_hand(directive.name(), reordered(), why)));
    }
    // Lines that stay together, even for want of a split, must at least stand in the right order.
    let repair = renamed.next().and_then(|first| reorder(cx, server, first.name()));
    Vec::from_iter(repair.map(|repair| Repair { is_independent: true, ..repair }))
}

fn reordered() -> Reason {
    Reason::of(&facts::UPSTREAMS_REORDERED).about("proxy", None)
}

fn reorder<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>, at: &'a Word<'a>) -> Option<Repair<'a>> {
    let Some(routes) = in_source_order(cx, "forward", server) else {
        let why = "Not every zone here can be told from the text: put the narrower zones first yourself.";
        return Some(Repair::by_hand(at, reordered(), why));
    };
    let written: FxHashMap<_, usize> = server.named("forward").map(std::ptr::from_ref).zip(0..).collect();
    let position = |route: &Route<'_, 'a>| written[&std::ptr::from_ref(route.directive)];
    if !order_matters(&routes, position) {
        return None;
    }
    let import = |route: &Route<'_, 'a>| route.directive.import.map(<[_]>::as_ptr);
    if routes.iter().any(|route| import(route) != import(&routes[0]) || route.directive.name().file != at.file) {
        let local = server.named("forward").find(|directive| directive.import.is_none()).map_or(at, Directive::name);
        return Some(match around_imports(cx, &routes, position) {
            Some(edits) => Repair::moving(local, reordered(), Grade::Safe, edits),
            None => Repair::by_hand(local, reordered(), IMPORTED),
        });
    }
    let layout = cx.layout(at);
    let slots: Option<Vec<_>> = server.named("forward").map(|directive| layout.whole_lines(directive.words)).collect();
    let Some(slots) = slots.filter(|slots| slots.is_sorted_by(|a, b| a.end <= b.start)) else {
        let why = "Give each a line of its own in one block, with the narrower zones first.";
        return Some(Repair::by_hand(at, reordered(), why));
    };
    // The line end stays with the slot, since the last line may have none.
    let content = |slot: &Range<usize>| layout.text[slot.clone()].trim_end_matches(['\r', '\n']);
    let moved = slots.iter().zip(&routes).filter(|(slot, route)| **slot != slots[position(route)]);
    let edits = moved.map(|(slot, route)| {
        (
            Edit::new(slot.start..slot.start + content(slot).len(), content(&slots[position(route)])),
            route.directive.name(),
        )
    });
    Some(Repair::moving(at, reordered(), Grade::Safe, edits.collect()))
}

/// Moves the block's own lines to their places among the imports, which stay where they are.
fn around_imports<'a>(
    cx: &Context,
    routes: &[Route<'_, 'a>],
    position: impl Fn(&Route<'_, 'a>) -> usize,
) -> Option<Vec<(Edit, &'a Word<'a>)>> {
    let imported = routes.iter().filter(|route| route.directive.import.is_some());
    if !imported.clone().is_sorted_by_key(position) {
        return None;
    }
    let (mut edits, mut waiting, mut last_import) = (Vec::new(), Vec::<&Directive>::new(), None::<Line>);
    let mut place = |waiting: &mut Vec<&Directive<'a>>, import: Line, before: bool| {
        let layout = cx.layout(&import[0]);
        let line = layout.whole_lines(import).filter(|line| layout.text[..line.end].ends_with('\n'))?;
        for directive in waiting.drain(..) {
            let own = layout.whole_lines(directive.words).filter(|own| layout.text[..own.end].ends_with('\n'))?;
            edits.push((
                Edit::insert(if before { line.start } else { line.end }, &layout.text[own.clone()]),
                directive.name(),
            ));
            edits.push((Edit::delete(own), directive.name()));
        }
        Some(())
    };
    for route in routes {
        match route.directive.import {
            None => waiting.push(route.directive),
            // No line can go between two that one import brings.
            Some(import) if last_import.is_some_and(|last| std::ptr::eq(last, import)) => {
                if !waiting.is_empty() {
                    return None;
                }
            }
            Some(import) => {
                place(&mut waiting, import, true)?;
                last_import = Some(import);
            }
        }
    }
    place(&mut waiting, last_import?, false)?;
    Some(edits)
}

/// Whether some line is written before one that it overlaps and that should be tried first.
fn order_matters<'a>(routes: &[Route<'_, 'a>], position: impl Fn(&Route<'_, 'a>) -> usize) -> bool {
    // For each zone, the latest written position among the lines so far: those at it, and those inside it.
    let (mut at, mut inside) = (FxHashMap::<&str, usize>::default(), FxHashMap::<&str, usize>::default());
    routes.iter().any(|route| {
        let own = position(route);
        let overlapping = route.zone.ancestors().filter_map(|zone| at.get(zone)).chain(inside.get(&*route.zone.0));
        let late = overlapping.into_iter().any(|&other| other > own);
        let raise = |latest: &mut usize| *latest = own.max(*latest);
        raise(at.entry(&route.zone.0).or_default());
        route.zone.ancestors().for_each(|zone| raise(inside.entry(zone).or_default()));
        late
    })
}

/// forward runs before grpc, so a forward that was a proxy line must pass on the narrower zones that
/// other proxy lines sent over gRPC.
pub fn let_grpc_through<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    if server.conditional || !server.has("grpc") {
        return Vec::new();
    }
    let renamed = |name| server.named(name).filter(|directive| cx.replaced(directive).is_some()).filter_map(Route::new);
    let grpcs: Vec<Route> = renamed("grpc").collect();
    let mut inside = FxHashMap::<&str, Vec<&Route>>::default();
    for grpc in &grpcs {
        grpc.zone.ancestors().skip(1).for_each(|around| inside.entry(around).or_default().push(grpc));
    }
    let (mut repairs, mut copied) = (Vec::new(), 0);
    for forward in renamed("forward") {
        let Some(narrower) = inside.get(&*forward.zone.0) else { continue };
        if copied > MAX_COPIED_BYTES {
            let why = "There are too many such zones to list here. Add `except` by hand.";
            repairs.push(Repair::by_hand(forward.directive.name(), grpc_hidden(), why));
            continue;
        }
        copied += narrower.iter().map(|grpc| grpc.zone.0.len()).sum::<usize>();
        let hidden = narrower.iter().filter(|grpc| forward.takes(&grpc.zone)).map(|grpc| &grpc.directive.args()[0]);
        let zones: String = hidden.flat_map(|zone| [" ", cx.layout(zone).written(zone)]).collect();
        if !zones.is_empty() {
            repairs.push(except(cx, forward.directive, &zones));
        }
    }
    repairs
}

fn grpc_hidden() -> Reason {
    Reason::of(&facts::GRPC_ZONE_EXCEPTED).about("proxy", None)
}

/// Each of `zones` has a space before it.
fn except<'a>(cx: &Context<'_, 'a>, forward: &Directive<'a>, zones: &str) -> Repair<'a> {
    let edits = match forward.lines("except").next_back() {
        _ if forward.import.is_some() || forward.has_imports() => None,
        Some(line) => Some(vec![Edit::insert(line[line.len() - 1].span().end, zones)]),
        None => cx.layout(forward.name()).add_options(forward, &[format!("except{zones}")]),
    };
    match edits {
        Some(edits) => Repair::new(forward.name(), grpc_hidden(), Grade::Safe, edits),
        None => Repair::by_hand(forward.name(), grpc_hidden(), IMPORTED),
    }
}
