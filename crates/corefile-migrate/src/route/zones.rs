//! A list of zones as one release reads it.

use std::borrow::Cow;

use corefile_syntax::Order;

use super::budget::Budget;
use super::name::{is_inside, normal};
use crate::catalog::{Kind, facts, is_domain_name, is_variable};
use crate::model::{Network, ancestors};
use crate::release::Release;

/// What reading a block needs beside the block.
#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub release: Release,
    pub budget: &'r Budget,
}

#[derive(Default, Clone)]
pub struct Zones<'m> {
    /// Sorted.
    names: Vec<Cow<'m, str>>,
    /// One that comes from a variable, as written.
    pub unknown: Option<&'m str>,
}

pub enum Fit<'z> {
    /// In this zone, the longest of those that hold the name.
    Inside(&'z str),
    Outside,
    /// It depends on this variable.
    Unknown(&'z str),
}

impl<'m> Zones<'m> {
    pub fn one(zone: Cow<'m, str>) -> Self {
        Self { names: [zone].into(), unknown: None }
    }

    pub fn root() -> Self {
        Self::one("".into())
    }

    /// A malformed zone holds no name.
    pub fn read(texts: impl IntoIterator<Item = &'m str>, reader: Reader) -> Self {
        let mut zones = Self::default();
        for text in texts {
            if is_variable(text) {
                zones.unknown.get_or_insert(text);
            } else if let Some(network) = Network::parse(text) {
                zones.add_network(network, reader);
            } else if is_domain_name(Kind::bare_zone(text)) {
                zones.names.push(normal(Kind::bare_zone(text)));
            }
        }
        reader.budget.spend(zones.names.len());
        zones.names.order();
        zones.names.dedup();
        zones
    }

    /// For a plugin that takes one zone: of a network, only the first counts.
    pub fn read_one(text: &'m str, reader: Reader) -> Self {
        match Network::parse(text) {
            Some(network) if facts::EXPANDED_NETWORKS.releases.contains(reader.release) => {
                Self::one(network.first_zone().to_string().into())
            }
            _ => Self::read([text], reader),
        }
    }

    fn add_network(&mut self, network: Network, reader: Reader) {
        if !facts::EXPANDED_NETWORKS.releases.contains(reader.release) {
            self.names.push(network.older_zone().to_string().into());
        } else if reader.budget.spend(4 * network.zones().len()) {
            self.names.extend(network.zones().map(|zone| zone.to_string().into()));
        }
    }

    pub fn fit(&self, name: &str) -> Fit<'_> {
        let found = match &self.names[..] {
            [only] => is_inside(name, only).then_some(0),
            _ => ancestors(name).find_map(|zone| self.position(zone)),
        };
        match (found, self.unknown) {
            (Some(index), _) => Fit::Inside(&self.names[index]),
            (None, Some(variable)) => Fit::Unknown(variable),
            (None, None) => Fit::Outside,
        }
    }

    pub fn holds(&self, name: &str) -> bool {
        matches!(self.fit(name), Fit::Inside(_))
    }

    pub fn has(&self, zone: &str) -> bool {
        self.position(zone).is_some()
    }

    pub fn has_wildcard(&self) -> bool {
        let first = self.names.partition_point(|name| **name < *"*.");
        self.names.get(first).is_some_and(|name| name.starts_with("*."))
    }

    /// Whether `text` is one of them, starts like a wildcard, and is not covered by another.
    pub fn has_vain_wildcard(&self, text: &str) -> bool {
        text.strip_prefix("*.").is_some_and(|parent| self.has(&normal(text)) && !self.holds(&normal(parent)))
    }

    fn position(&self, zone: &str) -> Option<usize> {
        self.names.binary_search_by(|own| (**own).cmp(zone)).ok()
    }

    pub fn names(&self) -> &[Cow<'m, str>] {
        &self.names
    }
}
