//! Finds the server blocks that miss the queries which they are meant for.

use corefile_syntax::Order;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::aims::usual_type;
use super::audience::Audience;
use super::listeners::{BlockId, Claim, Listener, Socket};
use super::name::{Question, names_in};
use super::probe::Probe;
use super::router::{Router, Turn};
use crate::catalog::Acts;

/// A block that no query enters.
pub struct HiddenBlock<'m> {
    pub block: BlockId,
    /// The earlier block for the same zone that takes its queries. None if its own view accepts none.
    pub taker: Option<Claim<'m>>,
    /// The taker accepts more than this block, so it could stand behind it.
    pub is_narrower: bool,
    /// A query that shows it.
    pub probe: Probe<'m>,
}

/// A block without `bind`, whose names go to another block when they are sent to an address which that one binds.
pub struct UnboundBlock<'m> {
    pub block: BlockId,
    pub taker: Claim<'m>,
    pub probe: Probe<'m>,
    /// Every address on which that happens.
    pub addresses: Vec<&'m str>,
}

/// In the order of the blocks.
pub fn hidden_blocks<'m>(router: &Router<'m>) -> Vec<HiddenBlock<'m>> {
    if !router.model.has("view") {
        return Vec::new();
    }
    let audience = |block| {
        let server = router.server(block);
        let view = server.named("view").next();
        let is_whole = !server.incomplete && view.is_none_or(|view| !view.incomplete);
        is_whole.then(|| view.map_or(Audience::Everyone, Audience::of))
    };
    let audiences: Audiences = router.blocks().map(audience).collect();
    router.blocks().filter_map(|block| hidden(router, block, &audiences)).collect()
}

/// None for a block that has unseen lines.
type Audiences = IndexVec<BlockId, Option<Audience>>;

fn hidden<'m>(router: &Router<'m>, block: BlockId, audiences: &Audiences) -> Option<HiddenBlock<'m>> {
    let (own, zones, mut first) = (audiences[block].as_ref()?, &router.chain(block).zones, None);
    if zones.unknown.is_some() {
        return None;
    }
    let hides = |claim: &Claim| audiences[claim.block].as_ref().is_some_and(|earlier| earlier.covers(own));
    for listener in router.listeners_of(block) {
        for zone in zones.names() {
            let claims = listener.claims_to(zone).iter().take_while(|claim| claim.block < block);
            let taker = match own.is_no_one() {
                true => None,
                false => Some(
                    *claims.take_while(|_| router.budget.spend(1 + own.networks().len() / 2)).find(|it| hides(it))?,
                ),
            };
            let is_narrower =
                taker.is_some_and(|it| audiences[it.block].as_ref().is_some_and(|wide| !own.covers(wide)));
            let mut probe = probe(listener, zone);
            probe.question.client = own.networks().first().map(|network| network.samples()[0]);
            first.get_or_insert(HiddenBlock { block, taker, is_narrower, probe });
            if !router.budget.spend(2) {
                return None;
            }
        }
    }
    first
}

pub fn unbound_blocks<'m>(router: &Router<'m>) -> Vec<UnboundBlock<'m>> {
    let mut bound = FxHashMap::<Socket, Vec<&Listener>>::default();
    for listener in router.listeners.all.iter().filter(|listener| listener.socket.address.is_some()) {
        bound.entry(Socket { address: None, ..listener.socket }).or_default().push(listener);
    }
    let is_unbound = |block: &BlockId| !router.server(*block).has("bind") && !router.server(*block).incomplete;
    let unbound = |block: BlockId| {
        let beside = router.listeners_of(block).filter_map(|listener| bound.get(&listener.socket)).flatten();
        let mut missed = beside.take_while(|_| router.budget.spend(4)).filter_map(|it| missed_on(router, block, it));
        let (taker, probe) = missed.next()?;
        let sockets = [probe.socket].into_iter().chain(missed.map(|(_, probe)| probe.socket));
        let mut addresses: Vec<&str> = sockets.filter_map(|socket| socket.address).collect();
        addresses.order();
        addresses.dedup();
        Some(UnboundBlock { block, taker, probe, addresses })
    };
    router.blocks().filter(|block| !bound.is_empty() && is_unbound(block)).filter_map(unbound).collect()
}

fn missed_on<'m>(router: &Router<'m>, block: BlockId, listener: &Listener<'m>) -> Option<(Claim<'m>, Probe<'m>)> {
    let chain = router.chain(block);
    // It is usual to serve zones to all and to resolve for the host alone.
    let is_local = listener.socket.ip().is_some_and(|address| address.is_loopback());
    if is_local && chain.links.iter().all(|link| link.stage.role.acts != Acts::Forwards) {
        return None;
    }
    chain.zones.names().iter().take_while(|_| router.budget.spend(1)).find_map(|zone| {
        let probe = probe(listener, zone);
        let Turn::Taken(taker) = router.turn_of(block, listener, &probe.question) else { return None };
        (!router.chain(taker.block).zones.has(zone)).then_some((taker, probe))
    })
}

fn probe<'m>(listener: &Listener<'m>, zone: &str) -> Probe<'m> {
    let question = Question::new(names_in(zone).next().unwrap_or_default(), usual_type(zone, "A"));
    Probe { socket: listener.socket, question }
}
