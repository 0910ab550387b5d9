//! The sockets that a release opens for a model, and the blocks that serve each zone on them.

use std::borrow::Cow;
use std::net::IpAddr;

use corefile_syntax::{Order, Word};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::name::{Question, address_of};
use super::subnet::Subnet;
use super::zones::{Reader, Zones};
use crate::catalog::{Fact, facts, plain_dns};
use crate::model::{Key, Model, ServerBlock, SourceId, ancestors};

index_vec::define_index_type! {
    pub struct BlockId = u32;
}

index_vec::define_index_type! {
    pub struct ListenerId = u32;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Socket<'m> {
    pub root: SourceId,
    pub scheme: &'static str,
    /// None if it comes from a variable.
    pub port: Option<u16>,
    /// None means every address that no other socket on the port has.
    pub address: Option<&'m str>,
}

const EVERY_ADDRESS: [&str; 2] = ["0.0.0.0", "::"];

impl Socket<'_> {
    /// None for every address, an interface or a variable.
    pub fn ip(&self) -> Option<IpAddr> {
        self.address?.parse().ok().filter(|address: &IpAddr| !address.is_unspecified())
    }

    pub fn is_on_every_address(&self) -> bool {
        self.address.is_none_or(|address| EVERY_ADDRESS.contains(&address))
    }
}

pub struct Listener<'m> {
    pub socket: Socket<'m>,
    /// In the order of the text.
    claims: FxHashMap<Cow<'m, str>, Vec<Claim<'m>>>,
    /// Those whose zone comes from a variable.
    pub unknown: Vec<Claim<'m>>,
}

/// A block's claim to a zone.
#[derive(Clone, Copy)]
pub struct Claim<'m> {
    pub block: BlockId,
    /// For lines that are meant for a block which is not at hand, their first word.
    pub key: &'m Word<'m>,
    /// The key is a network that is only a part of the zone, so other addresses pass the block by.
    network: Option<&'m str>,
}

#[derive(Default)]
pub struct Listeners<'m> {
    pub all: IndexVec<ListenerId, Listener<'m>>,
    pub of_block: IndexVec<BlockId, Vec<ListenerId>>,
    by_socket: FxHashMap<Socket<'m>, ListenerId>,
}

impl<'m> Listeners<'m> {
    pub fn new(model: &'m Model<'m>, reader: Reader) -> Self {
        let mut listeners = Self::default();
        for server in &model.servers {
            let block = listeners.of_block.push(Vec::new());
            if let (true, Some(first)) = (server.keys.is_empty() && server.incomplete, server.directives.first()) {
                let socket = Socket { root: server.root, scheme: plain_dns().name, port: Some(53), address: None };
                listeners.add(socket, &Zones::root(), Claim { block, key: first.name(), network: None });
            }
            if !server.binds_nothing() {
                listeners.add_block(block, server, reader);
            }
            listeners.of_block[block].order();
            listeners.of_block[block].dedup();
        }
        listeners
    }

    /// The listener that gets what is sent to `socket`.
    pub fn at(&self, socket: Socket<'m>) -> Option<&Listener<'m>> {
        let mut addresses = [socket.address, None].into_iter().chain(EVERY_ADDRESS.map(Some));
        let id = addresses.find_map(|address| self.by_socket.get(&Socket { address, ..socket }));
        id.map(|&id| &self.all[id])
    }

    fn add_block(&mut self, block: BlockId, server: &'m ServerBlock<'m>, reader: Reader) {
        let (addresses, has) = (server.addresses(), |fact: &Fact| fact.releases.contains(reader.release));
        for (nth, key) in server.keys().enumerate().filter(|(_, key)| key.scheme.releases.contains(reader.release)) {
            let zones = if is_ever_matched(&key, reader) { Zones::read([key.zone], reader) } else { Zones::default() };
            let network = Some(key.zone).filter(|zone| zone.contains('/') && !has(&facts::EXPANDED_NETWORKS));
            let socket = Socket { root: server.root, scheme: key.scheme.name, port: key.port(), address: None };
            let claim = Claim { block, key: key.word, network };
            if addresses.is_empty() || nth > 0 && has(&facts::LATER_KEYS_UNBOUND) {
                self.add(socket, &zones, claim);
            } else if reader.budget.spend(2 * addresses.len() * zones.names().len().max(1)) {
                addresses
                    .iter()
                    .for_each(|&address| self.add(Socket { address: Some(address), ..socket }, &zones, claim));
            }
        }
    }

    fn add(&mut self, socket: Socket<'m>, zones: &Zones<'m>, claim: Claim<'m>) {
        let new = || self.all.push(Listener { socket, claims: FxHashMap::default(), unknown: Vec::new() });
        let id = *self.by_socket.entry(socket).or_insert_with(new);
        self.of_block[claim.block].push(id);
        let listener = &mut self.all[id];
        listener.unknown.extend(zones.unknown.map(|_| claim));
        for zone in zones.names() {
            listener.claims.entry(zone.clone()).or_default().push(claim);
        }
    }
}

/// Older releases keep the capitals of a zone, but not those of a query.
fn is_ever_matched(key: &Key, reader: Reader) -> bool {
    !key.has_capitals() || key.zone.contains(['{', '/']) || facts::LOWERCASED_KEYS.releases.contains(reader.release)
}

impl<'m> Listener<'m> {
    pub fn claims_to(&self, zone: &str) -> &[Claim<'m>] {
        self.claims.get(zone).map_or(&[], |claims| claims)
    }

    /// The claims on a query in the order in which they are tried, each with its zone.
    ///
    /// A DS record lives in the parent zone, so that query goes to the shortest zone but the root, and there to the
    /// last block.
    pub fn claims_on<'q>(&self, question: &'q Question) -> impl Iterator<Item = (&'q str, Claim<'m>)> {
        let is_ds = question.record_type == "DS";
        let mut zones: Vec<&str> = ancestors(&question.name).collect();
        if let (true, Some((_, below_root))) = (is_ds, zones.split_last_mut()) {
            below_root.reverse();
        }
        let of_zone = move |zone: &'q str| {
            let claims = self.claims_to(zone);
            let is_reversed = is_ds && (!zone.is_empty() || question.name.is_empty());
            (0..claims.len()).map(move |nth| (zone, claims[if is_reversed { claims.len() - 1 - nth } else { nth }]))
        };
        zones.into_iter().flat_map(of_zone)
    }
}

impl Claim<'_> {
    pub fn is_passed_by(&self, question: &Question) -> bool {
        let Some(network) = self.network.and_then(Subnet::parse) else { return false };
        question.record_type != "DS" && address_of(&question.name).is_some_and(|address| !network.holds(address))
    }
}
