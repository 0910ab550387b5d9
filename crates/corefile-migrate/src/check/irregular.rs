//! The few refusals that compare values with each other, which no pattern can express.

use corefile_syntax::Word;
use rustc_hash::FxHashSet;

use super::{Checked, Effect, Key, Problem};
use crate::catalog::{Plugin, parse_cidr, parse_duration};
use crate::engine::{Server, Stanza, is_variable};
use crate::release::Releases;

pub fn check<'a>(plugin: &'static Plugin, stanza: &Stanza<'a>, server: &Server<'a>, checked: &mut Checked<'a>) {
    let mut refuse = |at: Option<&'a Word<'a>>, code, message: &'static str| {
        if let Some(at) = at {
            checked.report(Problem::said(at, Effect::Conflict, code, message).in_plugin(plugin, Releases::ALL));
        }
    };
    match plugin.name {
        "kubernetes" => {
            let message = "`kubernetes` needs a zone that is not a reverse zone, such as `cluster.local`.";
            refuse(only_reverse_zones(stanza, server).then(|| stanza.name()), "only-reverse-zones", message);
            let message =
                "A `multicluster` zone must also be one of the plugin's own zones. Add it to the `kubernetes` line.";
            refuse(foreign_cluster_zone(stanza, server), "zone-not-served", message);
        }
        "forward" => {
            let message = "`max_age` must be zero, or at least as long as `expire`, which is 10s by default.";
            refuse(too_young(stanza), "combination-refused", message);
        }
        "route53" | "azure" | "clouddns" => {
            refuse(first_repeat(stanza.args().iter()), "argument-repeated", "This zone is listed twice. Delete one.");
        }
        "tsig" => {
            let names = stanza.lines("secret").filter_map(|line| line.get(1));
            refuse(first_repeat(names), "argument-repeated", "This key has two secrets. Delete one.");
        }
        "shed" => {
            let other = Key::all(server).any(|key| key.scheme.name != "dns");
            refuse(
                other.then(|| stanza.name()),
                "combination-refused",
                "`shed` works only in a server block for plain DNS.",
            );
        }
        _ => {}
    }
}

fn own_zones<'a>(stanza: &Stanza<'a>, server: &Server<'a>) -> impl Iterator<Item = &'a str> {
    let keys = Key::all(server).filter(|_| stanza.args().is_empty()).map(|key| key.zone);
    stanza.args().iter().map(|word| &*word.value).chain(keys)
}

fn only_reverse_zones(stanza: &Stanza, server: &Server) -> bool {
    // The bare `in-addr.arpa` does not count as one.
    let is_reverse = |zone: &str| {
        let name = zone.trim_end_matches('.');
        name.ends_with(".in-addr.arpa") || name.ends_with(".ip6.arpa") || parse_cidr(zone).is_some()
    };
    own_zones(stanza, server).next().is_some() && own_zones(stanza, server).all(is_reverse)
}

fn foreign_cluster_zone<'a>(stanza: &Stanza<'a>, server: &Server<'a>) -> Option<&'a Word<'a>> {
    let zones = &stanza.lines("multicluster").next_back()?[1..];
    let own: FxHashSet<String> = own_zones(stanza, server).map(normal).collect();
    let certain = !own.is_empty() && !own.iter().any(|zone| is_variable(zone));
    zones.iter().find(|zone| certain && !is_variable(&zone.value) && !own.contains(&normal(&zone.value)))
}

fn too_young<'a>(stanza: &Stanza<'a>) -> Option<&'a Word<'a>> {
    let value = |line: &[Word]| parse_duration(&line.get(1)?.value);
    let max_age = stanza.lines("max_age").next_back().filter(|_| !stanza.incomplete)?;
    let expire = stanza.lines("expire").next_back().map_or(parse_duration("10s"), value)?;
    (1..expire).contains(&value(max_age)?).then_some(&max_age[0])
}

fn first_repeat<'a>(mut words: impl Iterator<Item = &'a Word<'a>>) -> Option<&'a Word<'a>> {
    let mut seen = FxHashSet::default();
    words.find(|word| !seen.insert(&*word.value))
}

fn normal(zone: &str) -> String {
    zone.trim_end_matches('.').to_ascii_lowercase()
}
