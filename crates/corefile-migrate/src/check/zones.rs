//! Finds zones that are served twice on one port.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bind::{binds_nothing, bound_addresses};
use super::{Checked, Effect, Key, Network, Problem, ReverseZone};
use crate::catalog::{SCHEMES, spans};
use crate::engine::{Program, is_masked};
use crate::release::Releases;

pub fn check<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    if program.servers.iter().map(|server| server.keys.len() + usize::from(server.has("bind"))).sum::<usize>() < 2 {
        return;
    }
    let mut claims: FxHashMap<Served, Claim> = FxHashMap::default();
    claims.reserve(program.servers.len());
    let meeting_points = meeting_points(program);
    for server in program.servers.iter().filter(|server| !binds_nothing(server)) {
        let mut addresses = bound_addresses(server);
        let twice = addresses.windows(2).find(|pair| pair[0] == pair[1] && !is_masked(pair[0]));
        if let Some((pair, bind)) = twice.zip(server.named("bind").last()).filter(|_| !server.has("view")) {
            let (span, message) =
                (&spans::BOUND_DUPLICATES, format!("This block binds `{}` twice. Delete one.", pair[0]));
            let effect = if server.conditional { Effect::Unknown } else { Effect::Conflict };
            checked.report(
                Problem::said(bind.name(), effect, "address-repeated", message).on(span.releases, &span.evidence),
            );
        }
        addresses.dedup();
        for (index, key) in Key::all(server).enumerate().filter(|(_, key)| !is_masked(&key.word.value)) {
            if !addresses.is_empty() && !checked.may_compare(addresses.len(), key.word) {
                break;
            }
            let mut bound = if addresses.is_empty() { Releases::NONE } else { spans::BOUND_DUPLICATES.releases };
            if index > 0 {
                bound = bound - spans::LATER_KEYS_UNBOUND.releases;
            }
            let (mut clashes, mut unseen) = (Releases::NONE, server.incomplete);
            for (nth, (served, releases)) in readings(&key, server.root, &meeting_points).into_iter().enumerate() {
                if nth > 1 && !addresses.is_empty() && !checked.may_compare(addresses.len(), key.word) {
                    break;
                }
                // The further zones of a network are later keys too.
                if nth > 0 && key.zone.contains('/') {
                    bound = bound - spans::LATER_KEYS_UNBOUND.releases;
                }
                let claim = claims.entry(served).or_default();
                clashes |= claim.add(releases & bound, releases - bound, &addresses, server.has("view"));
                unseen |= claim.incomplete;
                claim.incomplete |= server.incomplete;
            }
            if !clashes.is_empty() {
                let effect = if unseen { Effect::Unknown } else { Effect::Conflict };
                checked.report(duplicate(&key, clashes, effect, server.has("view")));
            }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Served<'a> {
    root: usize,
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

/// Reverse zones, each with its root and port.
type MeetingPoints<'a> = BTreeSet<(usize, Port<'a>, ReverseZone)>;

/// A network can be 128 zones. Two keys that share any zone share one where a key starts, so only those are claimed.
/// The second zone counts as a start too, since some releases bind the first differently.
fn meeting_points<'a>(program: &Program<'a>) -> MeetingPoints<'a> {
    let mut points = MeetingPoints::new();
    let keys = program.servers.iter().flat_map(|server| Key::all(server).map(|key| (server.root, key)));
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
            return overlaps | (repeats - spans::VIEW_AFTER_UNFILTERED.releases);
        }
        self.bound |= bound;
        self.unbound |= unbound;
        overlaps | repeats
    }
}

/// What a key serves, with the releases that read it so.
fn readings<'a>(key: &Key<'a>, root: usize, points: &MeetingPoints<'a>) -> SmallVec<[(Served<'a>, Releases); 2]> {
    let (known, port) = (key.scheme.releases, key.port().ok_or(key.suffix));
    let served = |zone| Served { root, scheme: key.scheme.name, zone, port };
    let zone = key.zone.strip_suffix('.').unwrap_or(key.zone);
    let mut readings: SmallVec<_> = if let Some(network) = Network::parse(key.zone) {
        let expanding = spans::EXPANDED_NETWORKS.releases;
        let (first, last) = network.zone_range().into_inner();
        let zones = points.range((root, port, first)..=(root, port, last));
        let newer = zones.map(|&(.., zone)| (served(Zone::Reverse(zone)), known & expanding));
        newer.chain([(served(Zone::Reverse(network.older_zone())), known - expanding)]).collect()
    } else if zone.bytes().any(|byte| byte.is_ascii_uppercase()) && !zone.contains('{') {
        let lowering = spans::LOWERCASED_KEYS.releases;
        smallvec![
            (served(Zone::new(zone.to_ascii_lowercase().into())), known & lowering),
            (served(Zone::Named(zone.into())), known - lowering)
        ]
    } else {
        smallvec![(served(Zone::new(zone.into())), known)]
    };
    if known != Releases::ALL {
        let port = if key.suffix.is_empty() { Ok(SCHEMES[0].port) } else { key.port().ok_or(key.suffix) };
        readings.push((
            Served { root, scheme: SCHEMES[0].name, zone: Zone::Named(format!("{}{zone}", key.prefix).into()), port },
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
        [&spans::LOWERCASED_KEYS, &spans::LATER_KEYS_UNBOUND, &spans::VIEW_AFTER_UNFILTERED, &spans::EXPANDED_NETWORKS];
    let reason = reasons.into_iter().find(|span| !(span.releases.changes() & releases.changes()).is_empty());
    Problem::said(key.word, effect, "duplicate-zone", message)
        .on(releases, &reason.unwrap_or(&spans::BOUND_DUPLICATES).evidence)
}
