//! The zones and names that random Corefiles are made of. They are few, so that they often overlap.

use fastrand::Rng;

use super::marks::{self, HOSTS_NETWORK};
use super::recording::Query;

pub const ROOT: Zone = Zone::plain(".");
pub const CLUSTER: Zone = Zone::plain("cluster.local");

pub const DOMAINS: [Zone; 6] = [
    Zone::plain("example.org"),
    Zone::plain("lab.example.org"),
    Zone::plain("example.net"),
    Zone::plain("corp.example"),
    Zone::plain("eu.corp.example"),
    CLUSTER,
];

pub const REVERSE_ZONES: [Zone; 5] = [
    Zone::plain("in-addr.arpa"),
    Zone::plain("127.in-addr.arpa"),
    Zone { written: "127.1.0.0/16", name: "1.127.in-addr.arpa" },
    Zone { written: "127.1.0.0/24", name: "0.1.127.in-addr.arpa" },
    Zone { written: "127.1.0.0/23", name: "1.127.in-addr.arpa" },
];

pub const TYPES: [&str; 6] = ["A", "AAAA", "MX", "TXT", "PTR", "DS"];

const LABELS: [&str; 5] = ["www", "www", "api", "old", "db.old"];
const REVERSE_NAMES: [&str; 3] = ["7.0.1.127.in-addr.arpa", "7.1.1.127.in-addr.arpa", "7.2.1.127.in-addr.arpa"];
/// The second only looks as if it were under `example.org`.
const OUTSIDE: [&str; 4] = ["www.example.com", "notexample.org", "example", "7.2.0.192.in-addr.arpa"];
const CLIENTS: [&str; 2] = ["127.0.0.1", "127.0.0.9"];
const QUERIES_PER_FILE: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Zone {
    pub written: &'static str,
    /// The nearest name that holds all of it.
    pub name: &'static str,
}

/// What a Corefile speaks of, and so what is worth asking it.
#[derive(Default)]
pub struct Mentions {
    pub zones: Vec<Zone>,
    pub names: Vec<String>,
    /// Each block's zones, with its port.
    pub keys: Vec<(Zone, u16)>,
}

impl Zone {
    const fn plain(name: &'static str) -> Self {
        Self { written: name, name }
    }

    pub fn holds(self, name: &str) -> bool {
        self == ROOT || name == self.name || name.ends_with(&format!(".{}", self.name))
    }

    pub fn name_under(self, rng: &mut Rng) -> String {
        if self == ROOT {
            pick(rng, &DOMAINS).name_under(rng)
        } else if REVERSE_ZONES.contains(&self) {
            pick(rng, &REVERSE_NAMES).into()
        } else if self == CLUSTER && rng.bool() {
            "web.shop.svc.cluster.local".into()
        } else {
            format!("{}.{}", pick(rng, &LABELS), self.name)
        }
    }
}

impl Mentions {
    /// Distinct queries for names in, under and outside the zones of `corefile`.
    pub fn queries(mut self, rng: &mut Rng, corefile: &str) -> Vec<Query> {
        let reversed_network: Vec<_> = HOSTS_NETWORK.rsplit('.').collect();
        for (line, _) in marks::directives(corefile, &["hosts"]) {
            self.names.push(format!("{line}{}.in-addr.arpa", reversed_network.join(".")));
        }
        let has_any = !marks::directives(corefile, &["any"]).is_empty();
        let mut queries = Vec::new();
        while queries.len() < QUERIES_PER_FILE {
            let name = self.name(rng);
            let (_, port) = pick(rng, &self.keys);
            // A query that no block takes is only ever refused, so a few of those are enough.
            let has_block = self.keys.iter().any(|(zone, its_port)| *its_port == port && zone.holds(&name));
            if !has_block && chance(rng, 85) {
                continue;
            }
            let kind = match rng.u8(..100) {
                0..15 if has_any => "ANY",
                0..80 if name.ends_with(".arpa") => "PTR",
                // A zone's DS record belongs to its parent, so CoreDNS picks the block differently.
                0..40 if self.zones.iter().any(|zone| zone.name == name) => "DS",
                0..60 => "A",
                _ => pick(rng, &TYPES),
            };
            let query = Query { name, kind: kind.into(), port, client: pick(rng, &CLIENTS).into() };
            if !queries.contains(&query) {
                queries.push(query);
            }
        }
        queries
    }

    fn name(&self, rng: &mut Rng) -> String {
        match rng.u8(..100) {
            0..8 => pick(rng, &OUTSIDE).into(),
            8..23 => pick(rng, &self.zones).name.into(),
            23..60 if !self.names.is_empty() => pick(rng, &self.names),
            _ => pick(rng, &self.zones).name_under(rng),
        }
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

pub fn chance(rng: &mut Rng, percent: u8) -> bool {
    rng.u8(..100) < percent
}
