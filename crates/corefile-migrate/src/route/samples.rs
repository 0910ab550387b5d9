//! Makes up names that a rule or an expression matches.

use super::budget::Budget;
use super::chain::Chain;
use super::handlers::{Names, Rewrite};
use super::name::{ODD_LABELS, dotted, is_plain, joined};
use super::pattern::ANY_TEXT;
use super::zones::Zones;
use crate::catalog::is_domain_name;

/// A rule's names are sought in no more of its block's zones than this.
pub const MAX_ZONES_TRIED: usize = 8;

/// Some names that a rule of `rewrite` matches, inside its block's zones if there are such.
pub fn examples<'r>(rewrite: &'r Rewrite, chain: &Chain, budget: &Budget) -> &'r [String] {
    rewrite.examples.get_or_init(|| rewrite.names().map(|names| matching(names, chain, budget)).unwrap_or_default())
}

fn matching(names: &Names, chain: &Chain, budget: &Budget) -> Vec<String> {
    if let Names::Exact(_) = names {
        return Vec::from_iter(Some(names.sample().to_owned()).filter(|name| is_domain_name(name)));
    }
    let mut candidates: Vec<String> = candidates(names.sample(), &chain.zones).collect();
    candidates.dedup();
    let (inside, outside): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|name| chain.zones.holds(name));
    // One sample of an expression shows as much as several, and each costs a run.
    let count = if matches!(names, Names::Regex(_)) { 1 } else { usize::MAX };
    let matching = |candidates: Vec<String>| -> Vec<String> {
        candidates.into_iter().filter(|name| names.matches(&dotted(name), budget) == Some(true)).take(count).collect()
    };
    let found = matching(inside);
    if found.is_empty() { matching(outside) } else { found }
}

/// Names that are made of `sample` and the zones.
pub fn candidates<'a>(sample: &'a str, zones: &'a Zones) -> impl Iterator<Item = String> + 'a {
    let zones = zones.names().iter().take(MAX_ZONES_TRIED).filter(|zone| !zone.is_empty());
    let in_zones = zones.flat_map(move |zone| [joined(sample, zone), joined("other", zone)]);
    // A wildcard before a label's text may stand for whole labels too.
    let alone =
        [sample.into(), sample.replace(ANY_TEXT, "other."), joined("other", sample), joined(ODD_LABELS, sample)];
    alone.into_iter().chain(in_zones).filter(move |name| is_domain_name(name) && is_plain(name))
}
