//! The queries that a block's lines suggest: those that each is meant for, and those at its edges.

use std::net::IpAddr;
use std::rc::Rc;

use corefile_syntax::Word;

use super::budget::Budget;
use super::chain::{Chain, Link};
use super::handlers::{Acl, Handler, Hosts, Names, Rewrite};
use super::name::{Question, dotted, is_plain, is_reverse, joined, names_in, normal};
use super::path::Mark;
use super::pattern::ANY_TEXT;
use super::zones::Zones;
use crate::catalog::{Acts, ZoneArguments, is_domain_name};

/// A rule's names are sought in no more of its block's zones than this.
const MAX_ZONES_TRIED: usize = 8;
/// Types that files seldom name. One of them stands for all that a block does not.
const RARE_TYPES: [&str; 4] = ["TXT", "MX", "NAPTR", "SSHFP"];

/// Queries that are alike. If one of them reaches the word, the line does its job.
pub struct Aim<'c, 'm> {
    pub link: &'c Link<'m>,
    pub word: &'m Word<'m>,
    pub target: Target<'c>,
    pub claim: Claim,
    record_type: &'static str,
    client: Option<IpAddr>,
}

#[derive(Clone)]
pub enum Target<'c> {
    Zone(&'c str),
    Names(Vec<String>),
}

/// What follows if none of the queries arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// They stand for all that the line is meant for.
    Typical,
    /// They are only some of the names that an expression matches.
    Sample,
    /// Nothing: they are worth asking, but the line is not meant for them.
    Edge,
}

impl<'m> Aim<'_, 'm> {
    pub fn at(&self) -> Mark<'m> {
        self.link.stage.mark_at(self.word)
    }

    /// Whether its queries are those of one of the block's own zones, with one of these types.
    pub fn is_whole_block(&self, chain: &Chain, types: &[&str]) -> bool {
        let is_usual = self.client.is_none() && types.contains(&self.record_type);
        is_usual && matches!(self.target, Target::Zone(zone) if chain.zones.has(zone))
    }

    /// The likeliest first.
    pub fn questions(&self) -> impl Iterator<Item = Question> {
        let (zone, listed) = match &self.target {
            Target::Zone(zone) => (Some(*zone), &[][..]),
            Target::Names(names) => (None, &names[..]),
        };
        let names = zone.into_iter().flat_map(names_in).chain(listed.iter().cloned());
        names.map(|name| Question { client: self.client, ..Question::new(name, self.record_type) })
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
                let claim = if role.acts == Acts::Answers && !is_special { Claim::Typical } else { Claim::Edge };
                self.own_zones(link, role.types.first().copied(), claim);
            }
            Handler::Upstream(upstream) => {
                self.own_zones(link, None, Claim::Typical);
                self.edges(link, upstream.except.names());
            }
            Handler::Hosts(hosts) => {
                self.own_zones(link, None, Claim::Typical);
                self.entries(link, hosts);
            }
            Handler::Template(template) => {
                let record_type = Some(template.record_type).filter(|own| *own != "ANY");
                self.own_zones(link, record_type, Claim::Typical);
                for pattern in &template.patterns {
                    let matches = |name: &str| pattern.matches(&dotted(name), self.budget) == Some(true);
                    let names = candidates(&pattern.sample, &stage.zones).find(|name| matches(name));
                    self.add(
                        link,
                        stage.directive.name(),
                        Target::Names(Vec::from_iter(names)),
                        record_type,
                        Claim::Edge,
                    );
                }
            }
            Handler::Acl(acl) => self.policies(link, acl),
            Handler::Rewrite(rewrite) => self.rule(link, rewrite),
        }
        if let Some(fallthrough) = stage.fallthrough.as_ref().filter(|zones| !zones.holds("")) {
            self.edges(link, fallthrough.names());
        }
    }

    fn own_zones(&mut self, link: &'c Link<'m>, record_type: Option<&'static str>, claim: Claim) {
        for zone in self.meeting_zones(link) {
            self.add(link, link.stage.directive.name(), Target::Zone(zone), record_type, claim);
        }
    }

    fn edges(&mut self, link: &'c Link<'m>, zones: &'c [std::borrow::Cow<'m, str>]) {
        for zone in zones {
            self.add(link, link.stage.directive.name(), Target::Zone(zone), None, Claim::Edge);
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
        if zones.is_empty() {
            zones.extend(own.names().first().map(|zone| &**zone));
        }
        zones
    }

    fn entries(&mut self, link: &'c Link<'m>, hosts: &Hosts<'m>) {
        for entry in &hosts.entries {
            let name = normal(&entry.word.value);
            // A short alias comes with the habit of /etc/hosts, and is not expected to be served.
            let claim = if entry.is_alias && !name.contains('.') { Claim::Edge } else { Claim::Typical };
            let wildcard = name.strip_prefix("*.").map(|parent| joined("other", parent));
            let names: Vec<String> =
                wildcard.into_iter().chain([name.into()]).filter(|it| is_domain_name(it)).collect();
            if entry.ipv4.is_some() && entry.ipv6.is_some() {
                self.add(link, entry.word, Target::Names(names.clone()), Some("AAAA"), claim);
            }
            let record_type = if entry.ipv4.is_some() { "A" } else { "AAAA" };
            self.add(link, entry.word, Target::Names(names), Some(record_type), claim);
        }
    }

    fn policies(&mut self, link: &'c Link<'m>, acl: &Acl<'m>) {
        let zones = self.meeting_zones(link);
        for policy in &acl.policies {
            let subnets: Option<Vec<_>> = policy.networks.iter().map(|(_, subnet)| *subnet).collect();
            let clients: Vec<Option<IpAddr>> = match subnets {
                Some(subnets) if !subnets.is_empty() => subnets.iter().flat_map(|it| it.samples()).map(Some).collect(),
                _ => vec![None, Some(std::net::Ipv6Addr::LOCALHOST.into())],
            };
            let types = if policy.types.is_empty() { self.types.clone() } else { policy.types.clone() };
            if !self.budget.spend(zones.len() * types.len() * clients.len()) {
                return;
            }
            for (&zone, &record_type) in zones.iter().flat_map(|zone| types.iter().map(move |of_type| (zone, of_type)))
            {
                let aim = |client| Aim {
                    link,
                    word: policy.word,
                    target: Target::Zone(zone),
                    claim: Claim::Typical,
                    record_type,
                    client,
                };
                self.found.extend(clients.iter().copied().map(aim));
            }
        }
    }

    fn rule(&mut self, link: &'c Link<'m>, rewrite: &Rewrite<'m>) {
        let word = link.stage.directive.name();
        let Some(names) = rewrite.names() else {
            let claim = if rewrite.is_for_plain_queries() { Claim::Typical } else { Claim::Edge };
            return self.own_zones(link, rewrite.record_type(), claim);
        };
        let claim = match names {
            Names::Exact(_) => Claim::Typical,
            _ if self.chain.zones.names().len() > MAX_ZONES_TRIED => Claim::Edge,
            Names::Regex(pattern) if pattern.text.contains('|') => Claim::Edge,
            Names::Suffix(_) => Claim::Typical,
            _ => Claim::Sample,
        };
        let target = Target::Names(examples(rewrite, self.chain, self.budget).to_vec());
        self.add(link, word, target, None, claim);
    }

    /// Without a type, once for each that the block tells apart.
    fn add(
        &mut self,
        link: &'c Link<'m>,
        word: &'m Word<'m>,
        target: Target<'c>,
        own: Option<&'static str>,
        claim: Claim,
    ) {
        let aim = |target, record_type| Aim { link, word, target, claim, record_type, client: None };
        match own {
            _ if !self.budget.spend(if own.is_some() { 1 } else { self.types.len() }) => {}
            Some(record_type) => self.found.push(aim(target, record_type)),
            None => self.found.extend(self.types.iter().map(|&record_type| match target {
                Target::Zone(zone) => aim(Target::Zone(zone), usual_type(zone, record_type)),
                Target::Names(_) => aim(target.clone(), record_type),
            })),
        }
    }
}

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
fn candidates<'a>(sample: &'a str, zones: &'a Zones) -> impl Iterator<Item = String> + 'a {
    let zones = zones.names().iter().take(MAX_ZONES_TRIED).filter(|zone| !zone.is_empty());
    let in_zones = zones.flat_map(move |zone| [joined(sample, zone), joined("other", zone)]);
    // A wildcard before a label's text may stand for whole labels too.
    let alone =
        [sample.into(), sample.replace(ANY_TEXT, "other."), joined("other", sample), joined("_x1-y.z9.q", sample)];
    alone.into_iter().chain(in_zones).filter(move |name| is_domain_name(name) && is_plain(name))
}
