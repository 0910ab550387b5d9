//! Domain names, and how they lie inside each other.

use rustc_hash::FxHashSet;

use super::network::Network;
use crate::catalog::{is_domain_name, is_variable};

/// A domain name in lower case without its final dot. The root is empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Zone(pub String);

impl Zone {
    /// None for a variable, a malformed name, or a network that is more than one zone.
    pub fn new(text: &str) -> Option<Self> {
        if let Some(network) = Network::parse(text) {
            return (network.zones().len() == 1).then(|| Self(network.first_zone().to_string()));
        }
        let name = text.split(':').next()?;
        if is_variable(name) || !is_domain_name(name) {
            return None;
        }
        Some(Self(name.trim_end_matches('.').to_ascii_lowercase()))
    }

    /// Whether `other` is this zone or lies inside it.
    pub fn holds(&self, other: &Self) -> bool {
        other.ancestors().any(|ancestor| ancestor == self.0)
    }

    /// The zone itself, then each that holds it, up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        ancestors(&self.0)
    }

    pub fn depth(&self) -> usize {
        self.ancestors().count()
    }

    pub fn is_reverse(&self) -> bool {
        self.ancestors().any(|name| name == "in-addr.arpa" || name == "ip6.arpa")
    }
}

/// A name without its final dot, then each zone that holds it, up to the root.
pub fn ancestors(name: &str) -> impl Iterator<Item = &str> + Clone {
    let after_dot = |name: &str| name.bytes().position(|byte| byte == b'.').map_or(name.len(), |dot| dot + 1);
    std::iter::successors(Some(name), move |name| (!name.is_empty()).then(|| &name[after_dot(name)..]))
}

/// Tells how a zone lies to some others, however many they are.
#[derive(Default)]
pub struct ZoneSet {
    members: FxHashSet<String>,
    /// The members and every zone around them.
    ancestors: FxHashSet<String>,
}

impl ZoneSet {
    pub fn new<'z>(zones: impl IntoIterator<Item = &'z Zone>) -> Self {
        let mut set = Self::default();
        for zone in zones {
            set.members.insert(zone.0.clone());
            set.ancestors.extend(zone.ancestors().map(String::from));
        }
        set
    }

    /// Whether `zone` is a member or lies inside one.
    pub fn holds(&self, zone: &Zone) -> bool {
        zone.ancestors().any(|ancestor| self.members.contains(ancestor))
    }

    /// Whether `zone` has any name in common with a member.
    pub fn overlaps(&self, zone: &Zone) -> bool {
        self.holds(zone) || self.ancestors.contains(&zone.0)
    }
}
