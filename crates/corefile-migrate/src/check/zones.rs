//! Finds zones that are served twice on one port.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::bind::{binds_nothing, bound_addresses};
use super::{Checked, Effect, Key, Problem, older_reverse_zone, reverse_zones};
use crate::catalog::{SCHEMES, parse_cidr, spans};
use crate::engine::{Program, is_masked};
use crate::release::Releases;

pub fn check<'a>(program: &Program<'a>, checked: &mut Checked<'a>) {
    if program.servers.iter().map(|server| server.keys.len() + usize::from(server.has("bind"))).sum::<usize>() < 2 {
        return;
    }
    let mut claims: FxHashMap<Served, Claim> = FxHashMap::default();
    claims.reserve(program.servers.len());
    for server in program.servers.iter().filter(|server| !binds_nothing(server)) {
        let mut addresses = bound_addresses(server);
        addresses.sort_unstable();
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
            let mut bound = if addresses.is_empty() { Releases::NONE } else { spans::BOUND_DUPLICATES.releases };
            if index > 0 {
                bound = bound - spans::LATER_KEYS_UNBOUND.releases;
            }
            let (mut clashes, mut unseen) = (Releases::NONE, server.incomplete);
            for (nth, (served, releases)) in readings(&key, server.root).into_iter().enumerate() {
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
    zone: Cow<'a, str>,
    /// As written, where it is no number.
    port: Result<u16, &'a str>,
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
fn readings<'a>(key: &Key<'a>, root: usize) -> SmallVec<[(Served<'a>, Releases); 2]> {
    let known = key.scheme.releases;
    let served =
        |zone: Cow<'a, str>| Served { root, scheme: key.scheme.name, zone, port: key.port().ok_or(key.suffix) };
    let zone = key.zone.strip_suffix('.').unwrap_or(key.zone);
    let mut readings: SmallVec<_> = if let Some((ip, bits)) = parse_cidr(key.zone) {
        let expanding = spans::EXPANDED_NETWORKS.releases;
        let zones = reverse_zones(ip, bits).into_iter().map(|zone| (served(zone.into()), known & expanding));
        zones.chain([(served(older_reverse_zone(ip, bits).into()), known - expanding)]).collect()
    } else if zone.bytes().any(|byte| byte.is_ascii_uppercase()) && !zone.contains('{') {
        let lowering = spans::LOWERCASED_KEYS.releases;
        smallvec![(served(zone.to_ascii_lowercase().into()), known & lowering), (served(zone.into()), known - lowering)]
    } else {
        smallvec![(served(zone.into()), known)]
    };
    if known != Releases::ALL {
        let port = if key.suffix.is_empty() { Ok(SCHEMES[0].port) } else { key.port().ok_or(key.suffix) };
        readings.push((
            Served { root, scheme: SCHEMES[0].name, zone: format!("{}{zone}", key.prefix).into(), port },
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
