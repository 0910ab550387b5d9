//! Keeps proxy's choice of the longest zone, now that its lines are tried in a fixed order.

use corefile_syntax::{Edit, Word};
use rustc_hash::FxHashMap;

use super::routes::{Route, in_source_order};
use super::rules::SHARED;
use super::{MAX_COPIED_BYTES, Proposal, Repairs};
use crate::catalog::spans;
use crate::engine::{Line, Server, Stanza};
use crate::report::Grade;

/// Puts forward lines that were proxy lines into the order that gives the same answers.
/// Says whether it edited the block.
pub fn repair<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let Some(renamed) = server.named("forward").find(|stanza| repairs.replaced(stanza).is_some()) else { return false };
    let proposal = Proposal::of_span(&spans::UPSTREAMS_REORDERED, Grade::Safe).about("proxy", None);
    let Some(routes) = in_source_order(repairs, "forward", server) else {
        repairs.decline(
            renamed.name(),
            proposal,
            "Not every zone here can be told from the text: put the narrower zones first yourself.",
        );
        return false;
    };
    let written: FxHashMap<*const _, usize> =
        server.named("forward").enumerate().map(|(at, stanza)| (std::ptr::from_ref(stanza), at)).collect();
    let position = |route: &Route| written.get(&std::ptr::from_ref(route.stanza)).copied().unwrap_or(0);
    if !order_matters(&routes, position) {
        return false;
    }
    let (at, layout) = (renamed.name(), repairs.layout(renamed.name()));
    let import = |route: &Route<'_, 'a>| route.stanza.import.map(<[_]>::as_ptr);
    if routes.iter().any(|route| import(route) != import(&routes[0]) || route.stanza.name().file != at.file) {
        let local = server.named("forward").find(|stanza| stanza.import.is_none()).map_or(at, Stanza::name);
        return match around_imports(repairs, &routes, position) {
            Some(edits) => repairs.offer_moves(local, proposal, edits),
            None => {
                repairs.decline(local, proposal, SHARED);
                false
            }
        };
    }
    let lines = |words| layout.whole_lines(words);
    let slots: Option<Vec<_>> = server.named("forward").map(|stanza| lines(stanza.words)).collect();
    let Some(slots) = slots.filter(|slots| slots.is_sorted_by(|a, b| a.end <= b.start)) else {
        repairs.decline(at, proposal, "Give each a line of its own in one block, with the narrower zones first.");
        return false;
    };
    let mut edits = Vec::new();
    for (slot, route) in slots.iter().zip(&routes).filter(|(slot, route)| **slot != slots[position(route)]) {
        // The line end stays with the slot, since the last line may have none.
        let content = |range: &std::ops::Range<usize>| layout.0[range.clone()].trim_end_matches(['\r', '\n']);
        edits.push((
            Edit::new(slot.start..slot.start + content(slot).len(), content(&slots[position(route)])),
            route.stanza.name(),
        ));
    }
    repairs.offer_moves(at, proposal, edits)
}

/// Moves the block's own lines to their places among the imports, which stay where they are.
fn around_imports<'a>(
    repairs: &Repairs,
    routes: &[Route<'_, 'a>],
    position: impl Fn(&Route) -> usize,
) -> Option<Vec<(Edit, &'a Word<'a>)>> {
    let imported = routes.iter().filter(|route| route.stanza.import.is_some());
    if !imported.clone().is_sorted_by_key(position) {
        return None;
    }
    let (mut edits, mut waiting, mut last_import) = (Vec::new(), Vec::<&Stanza>::new(), None::<Line>);
    let mut place = |waiting: &mut Vec<&Stanza<'a>>, import: Line, before: bool| {
        let layout = repairs.layout(&import[0]);
        let line = layout.whole_lines(import).filter(|line| layout.0[..line.end].ends_with('\n'))?;
        for stanza in waiting.drain(..) {
            let own = layout.whole_lines(stanza.words).filter(|own| layout.0[..own.end].ends_with('\n'))?;
            edits.push((
                Edit::insert(if before { line.start } else { line.end }, &layout.0[own.clone()]),
                stanza.name(),
            ));
            edits.push((Edit::delete(own), stanza.name()));
        }
        Some(())
    };
    for route in routes {
        match route.stanza.import {
            None => waiting.push(route.stanza),
            // No line can go between two that one import brings.
            Some(import) if last_import.is_some_and(|last| std::ptr::eq(last, import)) => {
                waiting.is_empty().then_some(())?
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

/// Under template conditions it can't be told which lines appear together.
pub fn leave_templated<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) {
    let is_narrow = |stanza: &&Stanza| stanza.args().first().is_some_and(|zone| !zone.is("."));
    let narrow = server.named("forward").filter(|stanza| repairs.replaced(stanza).is_some()).find(is_narrow);
    if let Some(stanza) = narrow.filter(|_| server.named("forward").nth(1).is_some()) {
        let proposal = Proposal::of_span(&spans::UPSTREAMS_REORDERED, Grade::Safe).about("proxy", None);
        repairs.decline(
            stanza.name(),
            proposal,
            "Make sure that the template renders them so, and only one before 1.9.4.",
        );
    }
}

/// Whether some line is written before one that it overlaps and that should be tried first.
fn order_matters(routes: &[Route], position: impl Fn(&Route) -> usize) -> bool {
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
/// other proxy lines sent over gRPC. Says whether it edited the block.
pub fn let_grpc_through<'a>(repairs: &mut Repairs<'_, 'a>, server: &Server<'a>) -> bool {
    let renamed = |name| {
        server
            .named(name)
            .filter(|stanza| repairs.replaced(stanza).is_some())
            .filter_map(Route::new)
            .collect::<Vec<_>>()
    };
    let (forwards, grpcs) = (renamed("forward"), renamed("grpc"));
    let mut inside = FxHashMap::<&str, Vec<&Route>>::default();
    for grpc in &grpcs {
        grpc.zone.ancestors().skip(1).for_each(|around| inside.entry(around).or_default().push(grpc));
    }
    let (mut edited, mut copied) = (false, 0);
    for forward in &forwards {
        let (at, layout) = (forward.stanza.name(), repairs.layout(forward.stanza.name()));
        let proposal = Proposal::of_span(&spans::GRPC_ZONE_EXCEPTED, Grade::Safe).about("proxy", None);
        let Some(narrower) = inside.get(&*forward.zone.0) else { continue };
        if copied > MAX_COPIED_BYTES {
            repairs.decline(at, proposal, "There are too many such zones to list here. Add `except` by hand.");
            continue;
        }
        copied += narrower.iter().map(|grpc| grpc.zone.0.len()).sum::<usize>();
        let hidden = narrower.iter().filter(|grpc| forward.takes(&grpc.zone));
        let zones: String =
            hidden.flat_map(|grpc| [" ", repairs.layout(grpc.stanza.name()).written(&grpc.stanza.args()[0])]).collect();
        if zones.is_empty() {
            continue;
        }
        let edits = match forward.stanza.lines("except").next_back() {
            Some(line) => Some(vec![Edit::insert(line[line.len() - 1].span().end, zones)]),
            None => layout.add_options(forward.stanza, &[format!("except{zones}")]),
        };
        match edits.filter(|_| forward.stanza.import.is_none() && forward.stanza.expanded.is_empty()) {
            Some(edits) => edited |= repairs.offer(at, proposal, edits),
            None => repairs.decline(at, proposal, SHARED),
        }
    }
    edited
}
