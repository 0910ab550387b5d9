//! The queries that a block's lines suggest: those that each is meant for, and those at its edges.

use std::net::IpAddr;
use std::rc::Rc;

use corefile_syntax::Word;

use super::budget::Budget;
use super::chain::{Chain, Link};
use super::handlers::{Acl, Handler, Hosts, Names, Rewrite, Template};
use super::name::{Question, dotted, is_reverse, joined, names_in, normal};
use super::path::Mark;
use super::samples::{MAX_ZONES_TRIED, candidates, examples};
use super::subnet::Subnet;
use crate::catalog::{Acts, ZoneArguments, is_domain_name};
use crate::query::reverse_name;

/// Types that files seldom name. One of them stands for all that a block does not.
const RARE_TYPES: [&str; 4] = ["TXT", "MX", "NAPTR", "SSHFP"];

/// Queries that are alike. If one of them reaches the word, the line does its job.
pub struct Aim<'c, 'm> {
    pub link: &'c Link<'m>,
    pub word: &'m Word<'m>,
    pub target: Target<'c>,
    pub worth: Worth,
    record_type: &'static str,
    /// None means any.
    clients: Option<Subnet>,
}

#[derive(Clone)]
pub enum Target<'c> {
    Zone(&'c str),
    Names(Vec<String>),
    /// That of an entry, or for a wildcard one that it stands for.
    Entry(&'c Word<'c>),
    /// The reverse name of an entry.
    Address(IpAddr),
}

/// What the queries of an aim can show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Worth {
    /// They stand for all that the line is meant for. If none arrives, the line is unreached.
    Typical,
    /// They are only some of the names that an expression matches, so few obstacles prove anything.
    Sample,
    /// The line is not meant for them, as with the zones after `except`. They may show that another line is reached.
    Edge,
    /// They serve only to compare two files, as the reverse name of an entry does.
    ComparedOnly,
}

impl Target<'_> {
    fn only_name(&self) -> Option<String> {
        match self {
            Self::Entry(word) => {
                let name = normal(&word.value);
                let name = name.strip_prefix("*.").map_or_else(|| name.to_string(), |parent| joined("other", parent));
                is_domain_name(&name).then_some(name)
            }
            Self::Address(address) => Some(reverse_name(*address)),
            _ => None,
        }
    }
}

impl<'m> Aim<'_, 'm> {
    pub fn at(&self) -> Mark<'m> {
        self.link.stage.mark_at(self.word)
    }

    /// Whether its queries are those of one of the block's own zones, with one of these types.
    pub fn is_whole_block(&self, chain: &Chain, types: &[&str]) -> bool {
        let is_usual = self.clients.is_none() && types.contains(&self.record_type);
        is_usual && matches!(self.target, Target::Zone(zone) if chain.zones.has(zone))
    }

    /// The likeliest first.
    pub fn questions(&self) -> impl Iterator<Item = Question> {
        let (zone, listed) = match &self.target {
            Target::Zone(zone) => (Some(*zone), &[][..]),
            Target::Names(names) => (None, &names[..]),
            _ => (None, &[][..]),
        };
        let names =
            move || zone.into_iter().flat_map(names_in).chain(listed.iter().cloned()).chain(self.target.only_name());
        let any = self.clients.is_none().then_some(None);
        let clients = self.clients.into_iter().flat_map(Subnet::samples).map(Some).chain(any);
        let ask = |name, client| Question { client, ..Question::new(name, self.record_type) };
        clients.flat_map(move |client| names().map(move |name| ask(name, client)))
    }
}

pub fn aims<'c, 'm>(chain: &'c Chain<'m>, budget: &Budget) -> Vec<Aim<'c, 'm>> {
    let mut aims = Aims { chain, types: record_types(chain), budget, found: Vec::new() };
    for link in chain.links.iter().take_while(|_| budget.spend(1)) {
        aims.of_link(link);
    }
    aims.found
}

/// The types that the block may tell apart, and one for all others.
pub fn record_types(chain: &Chain) -> Vec<&'static str> {
    let mut named = Vec::new();
    let mut add = |record_type| {
        if record_type != "ANY" && !named.contains(&record_type) {
            named.push(record_type);
        }
    };
    for link in &chain.links {
        match &link.handler {
            Handler::Template(template) => add(template.record_type),
            Handler::Acl(acl) => acl.policies.iter().flat_map(|policy| &policy.types).copied().for_each(&mut add),
            Handler::Rewrite(rewrite) => rewrite.record_type().into_iter().for_each(&mut add),
            _ => {}
        }
    }
    let other = RARE_TYPES.into_iter().find(|other| !named.is_empty() && !named.contains(other));
    named.retain(|record_type| *record_type != "A");
    ["A"].into_iter().chain(named).chain(other).collect()
}

/// The type that is asked of a zone in the place of A.
pub fn usual_type(zone: &str, record_type: &'static str) -> &'static str {
    if record_type == "A" && is_reverse(zone) { "PTR" } else { record_type }
}

struct Aims<'c, 'm, 'b> {
    chain: &'c Chain<'m>,
    types: Vec<&'static str>,
    budget: &'b Budget,
    found: Vec<Aim<'c, 'm>>,
}

impl<'c, 'm> Aims<'c, 'm, '_> {
    fn of_link(&mut self, link: &'c Link<'m>) {
        let (stage, role) = (&link.stage, link.stage.role);
        match &link.handler {
            Handler::Passes | Handler::Unread | Handler::Pooled => return,
            Handler::Records => {
                let is_special =
                    !role.types.is_empty() || role.zones == ZoneArguments::None && !role.own_zones.is_empty();
                let worth = if role.acts == Acts::Answers && !is_special { Worth::Typical } else { Worth::Edge };
                self.own_zones(link, role.types.first().copied(), worth);
            }
            Handler::Upstream(upstream) => {
                self.own_zones(link, None, Worth::Typical);
                for zone in upstream.except.names() {
                    self.add(link, stage.directive.name(), Target::Zone(zone), None, Worth::Edge);
                }
            }
            Handler::Hosts(hosts) => {
                self.own_zones(link, None, Worth::Typical);
                self.entries(link, hosts);
            }
            Handler::Template(template) => self.template(link, template),
            Handler::Acl(acl) => self.policies(link, acl),
            Handler::Rewrite(rewrite) => self.rule(link, rewrite),
        }
        for zone in stage.fallthrough.iter().filter(|zones| !zones.holds("")).flat_map(|zones| zones.names()) {
            // To fall through for reverse names alone, or for one zone of all, still keeps nearly everything back.
            let worth = if is_reverse(zone) || stage.zones.has("") { Worth::ComparedOnly } else { Worth::Edge };
            self.add(link, stage.directive.name(), Target::Zone(zone), None, worth);
        }
    }

    fn template(&mut self, link: &'c Link<'m>, template: &Template<'m>) {
        let (stage, record_type) = (&link.stage, Some(template.record_type).filter(|own| *own != "ANY"));
        if !template.takes_class("IN") {
            return;
        }
        // A name that it matches comes first, as the best one to show.
        for pattern in &template.patterns {
            let is_served = |name: &String| stage.zones.holds(name) && self.chain.zones.holds(name);
            let mut names = candidates(&pattern.sample, &stage.zones).filter(is_served);
            let name = names.find(|name| pattern.matches(&dotted(name), self.budget) == Some(true));
            self.add(link, stage.directive.name(), Target::Names(Vec::from_iter(name)), record_type, Worth::Typical);
        }
        self.own_zones(link, record_type, Worth::Typical);
    }

    fn own_zones(&mut self, link: &'c Link<'m>, record_type: Option<&'static str>, worth: Worth) {
        for zone in self.meeting_zones(link) {
            self.add(link, link.stage.directive.name(), Target::Zone(zone), record_type, worth);
        }
    }

    /// Where the line's zones and the block's meet. If they do not, one of the line's own.
    fn meeting_zones(&self, link: &'c Link<'m>) -> Vec<&'c str> {
        let (own, block) = (&link.stage.zones, &self.chain.zones);
        if own.unknown.is_some() || !self.budget.spend(own.names().len() + block.names().len()) {
            return Vec::new();
        }
        let mut zones: Vec<&str> = block.names().iter().map(|zone| &**zone).filter(|zone| own.holds(zone)).collect();
        if !Rc::ptr_eq(own, block) {
            let is_new = |zone: &&str| block.holds(zone) && !block.has(zone);
            zones.extend(own.names().iter().map(|zone| &**zone).filter(is_new));
        }
        if block.unknown.is_some() {
            zones = own.names().iter().map(|zone| &**zone).collect();
        } else if zones.is_empty() {
            zones.extend(own.names().first().map(|zone| &**zone));
        }
        zones
    }

    fn entries(&mut self, link: &'c Link<'m>, hosts: &Hosts<'m>) {
        for (nth, entry) in hosts.entries.iter().enumerate() {
            let worth = if entry.is_customary() { Worth::ComparedOnly } else { Worth::Typical };
            let mut ask =
                |record_type, worth| self.add(link, entry.word, Target::Entry(entry.word), Some(record_type), worth);
            for (record_type, word) in [("A", entry.ipv4), ("AAAA", entry.ipv6), ("MX", None)] {
                // The types that an entry lacks are treated alike for all of them.
                match word {
                    Some(_) => ask(record_type, worth),
                    None if nth == 0 => ask(record_type, Worth::ComparedOnly),
                    None => {}
                }
            }
            if let (Some(address), false) = (entry.address, entry.is_alias) {
                self.add(link, entry.word, Target::Address(address), Some("PTR"), Worth::ComparedOnly);
            }
        }
    }

    fn policies(&mut self, link: &'c Link<'m>, acl: &Acl<'m>) {
        let zones = self.meeting_zones(link);
        for policy in &acl.policies {
            let networks: Option<Vec<_>> = policy.networks.iter().map(|(_, subnet)| subnet.map(Some)).collect();
            // A list for all of IPv4 leaves the clients of IPv6 to a later policy.
            let clients = networks.filter(|it| !it.is_empty()).unwrap_or_else(|| vec![None, Subnet::parse("::1")]);
            let types = if policy.types.is_empty() { self.types.clone() } else { policy.types.clone() };
            if !self.budget.spend(zones.len() * types.len() * clients.len()) {
                return;
            }
            for (&zone, &record_type) in zones.iter().flat_map(|zone| types.iter().map(move |of_type| (zone, of_type)))
            {
                let aim = |clients| Aim {
                    link,
                    word: policy.word,
                    target: Target::Zone(zone),
                    worth: Worth::Typical,
                    record_type,
                    clients,
                };
                self.found.extend(clients.iter().copied().map(aim));
            }
        }
    }

    fn rule(&mut self, link: &'c Link<'m>, rewrite: &Rewrite<'m>) {
        let word = link.stage.directive.name();
        let Some(names) = rewrite.names() else {
            let worth = if rewrite.is_for_plain_queries() { Worth::Typical } else { Worth::Edge };
            return self.own_zones(link, rewrite.record_type(), worth);
        };
        let worth = match names {
            Names::Exact(_) => Worth::Typical,
            _ if self.chain.zones.names().len() > MAX_ZONES_TRIED => Worth::Edge,
            Names::Regex(pattern) if pattern.text.contains('|') => Worth::Edge,
            Names::Suffix(_) => Worth::Typical,
            _ => Worth::Sample,
        };
        let target = Target::Names(examples(rewrite, self.chain, self.budget).to_vec());
        self.add(link, word, target, None, worth);
    }

    /// Without a type, once for each that the block tells apart.
    fn add(
        &mut self,
        link: &'c Link<'m>,
        word: &'m Word<'m>,
        target: Target<'c>,
        own: Option<&'static str>,
        worth: Worth,
    ) {
        let aim = |target, record_type| Aim { link, word, target, worth, record_type, clients: None };
        if !self.budget.spend(if own.is_some() { 1 } else { self.types.len() }) {
            return;
        }
        match own {
            Some(record_type) => self.found.push(aim(target, record_type)),
            None => self.found.extend(self.types.iter().map(|&record_type| match target {
                Target::Zone(zone) => aim(Target::Zone(zone), usual_type(zone, record_type)),
                _ => aim(target.clone(), record_type),
            })),
        }
    }
}
