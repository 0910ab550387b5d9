//! Finds the server blocks that miss the queries which they are meant for.

use rustc_hash::FxHashMap;

use super::aims::usual_type;
use super::listeners::{Claim, Listener, Socket};
use super::name::{Question, names_in};
use super::router::{BlockId, Probe, Router, Turn};
use crate::catalog::Acts;

pub struct MissedBlock<'m> {
    pub block: BlockId,
    /// The block that takes its queries.
    pub taker: Claim<'m>,
    /// A query that shows it.
    pub probe: Probe<'m>,
}

/// The blocks with a view that stand behind a block without one, for each of their zones.
pub fn hidden_blocks<'m>(router: &Router<'m>) -> Vec<MissedBlock<'m>> {
    let with_view = router.blocks().filter(|&block| router.server(block).has("view"));
    with_view.filter_map(|block| hidden(router, block)).collect()
}

fn hidden<'m>(router: &Router<'m>, block: BlockId) -> Option<MissedBlock<'m>> {
    let (zones, mut first) = (&router.chain(block).zones, None);
    if zones.unknown.is_some() {
        return None;
    }
    for listener in router.listeners.of_block[block].iter().map(|&id| &router.listeners.all[id]) {
        for zone in zones.names() {
            let question = Question::new(zone.to_string(), usual_type(zone, "A"));
            match router.turn_of(block, listener, &question) {
                Turn::Taken(taker) if router.budget.spend(1) => {
                    first.get_or_insert_with(|| MissedBlock { block, taker, probe: probe(listener, zone) });
                }
                _ => return None,
            }
        }
    }
    first
}

/// The blocks without `bind` whose names go to another block when they are sent to an address that this one binds.
pub fn unbound_blocks<'m>(router: &Router<'m>) -> Vec<MissedBlock<'m>> {
    let mut bound = FxHashMap::<Socket, Vec<&Listener>>::default();
    for listener in router.listeners.all.iter().filter(|listener| listener.socket.address.is_some()) {
        bound.entry(Socket { address: None, ..listener.socket }).or_default().push(listener);
    }
    if bound.is_empty() {
        return Vec::new();
    }
    let unbound =
        router.blocks().filter(|&block| !router.server(block).has("bind") && !router.server(block).incomplete);
    let missed = |block: BlockId| {
        let sockets = router.listeners.of_block[block].iter().map(|&id| router.listeners.all[id].socket);
        let listeners = sockets.filter_map(|socket| bound.get(&socket)).flatten();
        listeners.take_while(|_| router.budget.spend(1)).find_map(|listener| missed_on(router, block, listener))
    };
    unbound.filter_map(missed).collect()
}

fn missed_on<'m>(router: &Router<'m>, block: BlockId, listener: &Listener<'m>) -> Option<MissedBlock<'m>> {
    let chain = router.chain(block);
    // It is usual to serve zones to all and to resolve for the host alone.
    let is_local = matches!(listener.socket.address, Some("127.0.0.1" | "::1"));
    if is_local && chain.links.iter().all(|link| link.stage.role.acts != Acts::Forwards) {
        return None;
    }
    chain.zones.names().iter().take_while(|_| router.budget.spend(1)).find_map(|zone| {
        let probe = probe(listener, zone);
        let Turn::Taken(taker) = router.turn_of(block, listener, &probe.question) else { return None };
        let is_same_zone = router.chain(taker.block).zones.has(zone);
        (!is_same_zone).then_some(MissedBlock { block, taker, probe })
    })
}

fn probe<'m>(listener: &Listener<'m>, zone: &str) -> Probe<'m> {
    let question = Question::new(names_in(zone).next().unwrap_or_default(), usual_type(zone, "A"));
    Probe { socket: listener.socket, question }
}
