//! Finds zones that are served twice on one port.

use std::borrow::Cow;

use corefile_syntax::Order;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{Code, facts, is_masked, plain_dns};
use crate::model::{Addresses, Key, Model, Network, ReverseZone, ServerBlock, SourceId};
use crate::release::Releases;

pub fn check<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let mut claims = Claims { of: FxHashMap::default(), meeting_points: meeting_points(model) };
    claims.of.reserve(model.servers.len());
    for server in model.servers.iter().filter(|server| !server.binds_nothing()) {
        let mut addresses = server.addresses();
        repeated_address(server, &addresses, checked);
        addresses.dedup();
        for (index, key) in server.keys().enumerate().filter(|(_, key)| !is_masked(&key.word.value)) {
            claims.add(server, &key, index == 0, &addresses, checked);
        }
    }
}

fn repeated_address<'a>(server: &ServerBlock<'a>, addresses: &Addresses, checked: &mut Checked<'a>) {
    let Some(pair) = addresses.windows(2).find(|pair| pair[0] == pair[1] && !is_masked(pair[0])) else { return };
    let Some(bind) = server.named("bind").last() else { return };
    if !server.has("view") {
        let message = format!("This block binds `{}` twice. Delete one.", pair[0]);
        let effect = if server.conditional { Effect::Unknown } else { Effect::Conflict };
        checked.report(
            Problem::new(bind.name(), effect, Code::AddressRepeated, message).where_holds(&facts::BOUND_DUPLICATES),
        );
    }
}

/// What the blocks so far serve.
struct Claims<'a> {
    of: FxHashMap<Served<'a>, Claim<'a>>,
    meeting_points: MeetingPoints<'a>,
}

impl<'a> Claims<'a> {
    fn add(
        &mut self,
        server: &ServerBlock<'a>,
        key: &Key<'a>,
        is_first: bool,
        addresses: &[&'a str],
        checked: &mut Checked<'a>,
    ) {
        let readings = readings(key, server.root, &self.meeting_points);
        if !addresses.is_empty() && !checked.may_compare(readings.len() * addresses.len(), key.word) {
            return;
        }
        // The releases that tell this key from others by its addresses.
        let mut bound = if addresses.is_empty() { Releases::NONE } else { facts::BOUND_DUPLICATES.releases };
        let (mut clashes, mut unseen, has_view) = (Releases::NONE, server.incomplete, server.has("view"));
        for (nth, (served, releases)) in readings.into_iter().enumerate() {
            // The further zones of a network are later keys too.
            if !is_first || nth > 0 && key.zone.contains('/') {
                bound = bound - facts::LATER_KEYS_UNBOUND.releases;
            }
            let claim = self.of.entry(served).or_default();
            clashes |= claim.add(releases & bound, releases - bound, addresses, has_view);
            unseen |= claim.incomplete;
            claim.incomplete |= server.incomplete;
        }
        if !clashes.is_empty() {
            let effect = if unseen { Effect::Unknown } else { Effect::Conflict };
            checked.report(duplicate(key, clashes, effect, has_view));
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Served<'a> {
    root: SourceId,
    scheme: &'static str,
    zone: Zone<'a>,
    port: Port<'a>,
}

/// As written, where it is no number.
type Port<'a> = Result<u16, &'a str>;

#[derive(PartialEq, Eq, Hash)]
enum Zone<'a> {
    Named(Cow<'a, str>),
    Reverse(ReverseZone),
}

impl<'a> Zone<'a> {
    fn new(name: Cow<'a, str>) -> Self {
        ReverseZone::parse(&name).map_or(Self::Named(name), Self::Reverse)
    }
}

/// Reverse zones, each with its root and port, in order.
type MeetingPoints<'a> = Vec<(SourceId, Port<'a>, ReverseZone)>;

/// A network can be 128 zones. Two keys that share any zone share one where a key starts, so only those are claimed.
/// The second zone counts as a start too, since some releases bind the first differently.
fn meeting_points<'a>(model: &Model<'a>) -> MeetingPoints<'a> {
    let mut points = MeetingPoints::new();
    let keys = model.servers.iter().flat_map(|server| server.keys().map(|key| (server.root, key)));
    if !keys.clone().any(|(_, key)| key.zone.contains('/')) {
        return points;
    }
    for (root, key) in keys {
        let point = |zone| (root, key.port().ok_or(key.suffix), zone);
        match Network::parse(key.zone) {
            Some(network) => points.extend(network.zones().take(2).map(point)),
            None => points.extend(ReverseZone::parse(&key.zone.trim_end_matches('.').to_ascii_lowercase()).map(point)),
        }
    }
    points.order();
    points.dedup();
    points
}

/// The releases on which earlier blocks without a view serve a zone.
#[derive(Default)]
struct Claim<'a> {
    unbound: Releases,
    bound: Releases,
    at: FxHashMap<&'a str, Releases>,
    /// One of those blocks may get a `bind` or a `view` from something unseen.
    incomplete: bool,
}

impl<'a> Claim<'a> {
    /// Adds a block, and gives the releases on which it clashes with an earlier one.
    fn add(&mut self, bound: Releases, unbound: Releases, addresses: &[&'a str], view: bool) -> Releases {
        let overlaps = (unbound & self.bound) | (bound & self.unbound);
        let mut repeats = unbound & self.unbound;
        for address in addresses {
            let taken = self.at.entry(address).or_default();
            repeats |= *taken & bound;
            *taken |= if view { Releases::NONE } else { bound };
        }
        if view {
            return overlaps | (repeats - facts::VIEW_AFTER_UNFILTERED.releases);
        }
        self.bound |= bound;
        self.unbound |= unbound;
        overlaps | repeats
    }
}

/// What a key serves, with the releases that read it so.
fn readings<'a>(key: &Key<'a>, root: SourceId, points: &MeetingPoints<'a>) -> SmallVec<[(Served<'a>, Releases); 2]> {
    let (known, port) = (key.scheme.releases, key.port().ok_or(key.suffix));
    let served = |zone| Served { root, scheme: key.scheme.name, zone, port };
    let zone = key.zone.strip_suffix('.').unwrap_or(key.zone);
    let mut readings: SmallVec<_> = if let Some(network) = Network::parse(key.zone) {
        let expanding = facts::EXPANDED_NETWORKS.releases;
        let (first, last) = network.zone_range().into_inner();
        let from_first = &points[points.partition_point(|point| *point < (root, port, first))..];
        let zones = from_first.iter().take_while(|point| **point <= (root, port, last));
        let newer = zones.map(|&(.., zone)| (served(Zone::Reverse(zone)), known & expanding));
        newer.chain([(served(Zone::Reverse(network.older_zone())), known - expanding)]).collect()
    } else if key.has_capitals() && !zone.contains('{') {
        let lowering = facts::LOWERCASED_KEYS.releases;
        smallvec![
            (served(Zone::new(zone.to_ascii_lowercase().into())), known & lowering),
            (served(Zone::Named(zone.into())), known - lowering)
        ]
    } else {
        smallvec![(served(Zone::new(zone.into())), known)]
    };
    if known != Releases::ALL {
        let port = if key.suffix.is_empty() { Ok(plain_dns().port) } else { key.port().ok_or(key.suffix) };
        readings.push((
            Served { root, scheme: plain_dns().name, zone: Zone::Named(format!("{}{zone}", key.prefix).into()), port },
            !known,
        ));
    }
    readings
}

fn duplicate<'a>(key: &Key<'a>, releases: Releases, effect: Effect, view: bool) -> Problem<'a> {
    let when = if releases == Releases::ALL { String::new() } else { format!(" as read by {releases}") };
    let remedy = match view {
        true => "Put the blocks with a `view` before the one without, and bind them all alike.",
        false => "Merge the blocks, or give each its own port or `bind` address.",
    };
    let message = format!("`{}` is already served on this port{when}. {remedy}", key.zone);
    let reasons =
        [&facts::LOWERCASED_KEYS, &facts::LATER_KEYS_UNBOUND, &facts::VIEW_AFTER_UNFILTERED, &facts::EXPANDED_NETWORKS];
    let reason = reasons.into_iter().find(|fact| !(fact.releases.changes() & releases.changes()).is_empty());
    Problem::new(key.word, effect, Code::DuplicateZone, message)
        .on(releases, &reason.unwrap_or(&facts::BOUND_DUPLICATES).evidence)
}
