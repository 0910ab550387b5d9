//! `hosts`: inline entries, and a file that is not at hand.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::net::IpAddr;

use corefile_syntax::Word;
use rustc_hash::FxHashMap;

use crate::catalog::{facts, is_variable};
use crate::model::{Line, ancestors};
use crate::route::name::{address_of, joined, normal};
use crate::route::path::Reply;
use crate::route::stage::{Stage, option};
use crate::route::walk::{Flow, Walk};
use crate::route::zones::Reader;

pub struct Hosts<'m> {
    /// One for each name, in the order of the text.
    pub entries: Vec<Entry<'m>>,
    by_name: FxHashMap<Cow<'m, str>, usize>,
    by_address: OnceCell<FxHashMap<IpAddr, &'m Word<'m>>>,
    /// None for `/dev/null`.
    file: Option<&'m str>,
    has_unseen_entries: bool,
    makes_reverse: bool,
    passes_other_types: bool,
}

pub struct Entry<'m> {
    /// Where the name first stands.
    pub word: &'m Word<'m>,
    /// It follows another name on its line.
    pub is_alias: bool,
    /// That of its first line, unless a variable gives it.
    pub address: Option<IpAddr>,
    pub ipv4: Option<&'m Word<'m>>,
    pub ipv6: Option<&'m Word<'m>>,
}

impl<'m> Hosts<'m> {
    pub fn read(stage: &Stage<'m>, reader: Reader) -> Self {
        let has = |name| option(stage.directive, stage.plugin, name, reader).is_some();
        let file = stage.directive.args().first().map_or("/etc/hosts", |word| &word.value);
        let mut hosts = Self {
            entries: Vec::new(),
            by_name: FxHashMap::default(),
            by_address: OnceCell::new(),
            file: Some(file).filter(|file| *file != "/dev/null"),
            has_unseen_entries: stage.directive.incomplete,
            makes_reverse: !has("no_reverse"),
            passes_other_types: has("fallthrough_unsupported")
                || facts::HOSTS_PASSES_OTHER_TYPES.releases.contains(reader.release),
        };
        for (address, names) in stage.directive.options.iter().filter_map(|line| entry_line(line)) {
            names.iter().enumerate().for_each(|(nth, word)| hosts.add(word, nth > 0, address));
        }
        hosts
    }

    fn add(&mut self, word: &'m Word<'m>, is_alias: bool, address: Option<IpAddr>) {
        if is_variable(&word.value) {
            self.has_unseen_entries = true;
            return;
        }
        let index = *self.by_name.entry(normal(&word.value)).or_insert(self.entries.len());
        if index == self.entries.len() {
            self.entries.push(Entry { word, is_alias, address, ipv4: None, ipv6: None });
        }
        let entry = &mut self.entries[index];
        if address.is_some_and(|address| address.is_ipv6()) { &mut entry.ipv6 } else { &mut entry.ipv4 }
            .get_or_insert(word);
    }

    pub fn serve(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        let (at, record_type) = (stage.mark(), walk.question.record_type);
        let (is_address, falls_through) =
            (matches!(record_type, "A" | "AAAA"), stage.falls_through(&walk.question.name));
        walk.mark(at);
        if !is_address && falls_through && (self.passes_other_types || !walk.has(&facts::HOSTS_KEEPS_KNOWN_NAMES)) {
            return walk.pass(at, "It has no records of this type, and falls through.");
        }
        let mut entries = self.entries_for(walk);
        let of_type = |entry: &&Entry<'m>| if record_type == "A" { entry.ipv4 } else { entry.ipv6 };
        entries.iter().flatten().for_each(|entry| walk.mark(stage.mark_at(entry.word)));
        if walk.has(&facts::HOSTS_LOSES_IPV6_NAMES) && entries[0].take_if(|entry| entry.ipv4.is_none()).is_some() {
            walk.tell(at, "This release loses an inline name that has only IPv6 addresses, once it has read its file.");
            let reply = if record_type == "AAAA" { stage.records() } else { Reply::Empty };
            walk.may_reply(at, reply, &|| "the file of `hosts` does not exist".into());
        }
        if is_address && let Some(word) = entries.iter().flatten().find_map(of_type) {
            walk.tell(stage.mark_at(word), "This inline entry has the name.");
            return walk.reply(stage.mark_at(word), stage.records());
        }
        self.unseen(stage, if is_address { stage.records() } else { Reply::Empty }, "name", walk);
        match entries.iter().flatten().next() {
            Some(_) if falls_through && !walk.has(&facts::HOSTS_KEEPS_KNOWN_NAMES) => {
                walk.pass(at, "No inline entry has an address of this type for the name, and it falls through.")
            }
            Some(entry) => {
                walk.tell(stage.mark_at(entry.word), "This inline entry has the name, but no record of this type.");
                walk.reply(stage.mark_at(entry.word), Reply::Empty)
            }
            None if falls_through => walk.pass(at, "No inline entry has the name, and it falls through."),
            None => {
                walk.tell(at, "No inline entry has the name, and it does not fall through.");
                stage.miss(&facts::HOSTS_MISS_REPLIES, walk)
            }
        }
    }

    /// A reverse query need not lie in its zones, and always goes on after a miss.
    pub fn serve_reverse(&self, stage: &Stage<'m>, walk: &mut Walk<'_, 'm>) -> Flow {
        walk.mark(stage.mark());
        let address = if self.makes_reverse { address_of(&walk.question.name) } else { None };
        let Some(address) = address else { return walk.pass(stage.mark(), "It has no PTR record for such a name.") };
        if let Some(&word) = self.by_address.get_or_init(|| by_address(stage)).get(&address.to_canonical()) {
            walk.tell(stage.mark_at(word), "This inline entry has the address.");
            return walk.reply(stage.mark_at(word), stage.records());
        }
        self.unseen(stage, stage.records(), "address", walk);
        walk.pass(stage.mark(), "No inline entry has the address. A reverse query then always goes on.")
    }

    pub fn address_for(&self, name: &Word) -> Option<IpAddr> {
        self.entries[*self.by_name.get(&*normal(&name.value))?].address
    }

    /// The entry for the name itself, then that for a wildcard, which stands for one label.
    fn entries_for(&self, walk: &Walk) -> [Option<&Entry<'m>>; 2] {
        let (name, named) = (&walk.question.name, |name: &str| self.by_name.get(name).map(|&at| &self.entries[at]));
        let parent = if walk.has(&facts::HOSTS_WILDCARDS) { ancestors(name).nth(1) } else { None };
        [named(name), parent.and_then(|parent| named(&joined("*", parent)))]
    }

    fn unseen(&self, stage: &Stage<'m>, reply: Reply<'m>, what: &str, walk: &mut Walk<'_, 'm>) {
        if let Some(file) = self.file {
            walk.may_reply(stage.mark(), reply, &|| format!("{file} has the {what}"));
        }
        if self.has_unseen_entries {
            walk.may_reply(stage.mark(), reply, &|| {
                format!("an entry from a variable or an unseen line has the {what}")
            });
        }
    }
}

impl Entry<'_> {
    /// Whether it comes with the habit of /etc/hosts, and is not expected to be served: a short alias, or `localhost`.
    pub fn is_customary(&self) -> bool {
        let is_short = !self.word.value.trim_end_matches(".localdomain").contains('.');
        let is_special = |address: IpAddr| address.is_loopback() || address.is_multicast();
        is_short && (self.is_alias || self.address.is_some_and(is_special) || self.word.value.starts_with("ip6-"))
    }
}

/// The address, unless a variable gives it, and the names.
fn entry_line(line: Line<'_>) -> Option<(Option<IpAddr>, Line<'_>)> {
    let (first, names) = line.split_first()?;
    let address = first.value.split('%').next()?.parse::<IpAddr>().ok();
    (address.is_some() || is_variable(&first.value)).then(|| (address.map(|it| it.to_canonical()), names))
}

/// Entries outside the zones are dropped, and a wildcard gives no PTR record.
fn by_address<'m>(stage: &Stage<'m>) -> FxHashMap<IpAddr, &'m Word<'m>> {
    let is_kept = |word: &&Word| !word.value.starts_with("*.") && stage.zones.holds(&normal(&word.value));
    let lines = stage.directive.options.iter().rev().filter_map(|line| entry_line(line));
    lines.filter_map(|(address, names)| Some((address?, names.iter().find(is_kept)?))).collect()
}
