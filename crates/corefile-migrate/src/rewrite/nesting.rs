//! Tells whether the zones of a block that lie inside each other are handed out to the same peers.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::model::{Directive, ServerBlock, Zone};

/// Which `transfer to` rules apply inside each zone of a block. It is worked out once, when first asked.
pub struct Nesting<'s, 'a> {
    server: &'s ServerBlock<'a>,
    rules: OnceCell<RulesInside<'a>>,
}

#[derive(Default)]
struct RulesInside<'a> {
    /// A number for each distinct list of peers.
    numbers: FxHashMap<Vec<&'a str>, usize>,
    by_zone: FxHashMap<String, Shared<usize>>,
    /// The same for the block's own zones together, which many directives may inherit.
    of_block: Shared<usize>,
}

/// What several values have in common.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shared<T> {
    #[default]
    Nothing,
    Same(T),
    Differing,
}

impl<T: PartialEq> Shared<T> {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (first, second) if first == second => first,
            _ => Self::Differing,
        }
    }
}

impl<'s, 'a> Nesting<'s, 'a> {
    pub fn new(server: &'s ServerBlock<'a>) -> Self {
        Self { server, rules: OnceCell::new() }
    }

    /// Whether a zone at or inside those of `directive` is handed out to other peers than they are.
    pub fn holds_other_rules(&self, directive: &Directive) -> bool {
        let rules = self.rules.get_or_init(|| RulesInside::new(self.server));
        let inside = match directive.zone_words().is_empty() {
            true => rules.of_block,
            false => rules.inside(&self.server.zones_of(directive).unwrap_or_default()),
        };
        inside == Shared::Differing
    }
}

impl<'a> RulesInside<'a> {
    fn new(server: &ServerBlock<'a>) -> Self {
        let (mut rules, mut inherited) = (Self::default(), Shared::Nothing);
        for directive in server.directives.iter().filter(|directive| serves_zones(directive)) {
            let lines = directive.lines("transfer").filter(|line| line.len() > 2 && line[1].is("to"));
            let peers = lines.flat_map(|line| &line[2..]).map(|word| &*word.value).collect();
            let next_number = rules.numbers.len();
            let rule = Shared::Same(*rules.numbers.entry(peers).or_insert(next_number));
            match directive.zone_words().is_empty() {
                true => inherited = inherited.and(rule),
                false => rules.add(&server.zones_of(directive).unwrap_or_default(), rule),
            }
        }
        let own_zones = server.zones().unwrap_or_default();
        rules.add(&own_zones, inherited);
        rules.of_block = rules.inside(&own_zones);
        rules
    }

    fn add(&mut self, zones: &[Zone], rule: Shared<usize>) {
        for around in zones.iter().flat_map(Zone::ancestors) {
            let known = self.by_zone.entry(around.into()).or_default();
            *known = known.and(rule);
        }
    }

    fn inside(&self, zones: &[Zone]) -> Shared<usize> {
        zones.iter().filter_map(|zone| self.by_zone.get(&zone.0).copied()).fold(Shared::Nothing, Shared::and)
    }
}

/// Whether it is a plugin that has, or once had, `transfer to`.
pub fn serves_zones(directive: &Directive) -> bool {
    directive.plugin.is_some_and(|plugin| plugin.option("transfer").is_some())
}
