//! Finds server blocks that share an encrypted listener, but differ in a setting of which a listener has only one.

use corefile_syntax::{Order, Word};

use super::checked::Checked;
use super::problem::{Effect, Problem};
use crate::catalog::{SHARED_SETTINGS, Setting, SharedSettings, is_masked, is_variable};
use crate::model::{Directive, Key, Model, ServerBlock, SourceId};

pub fn check<'a>(model: &Model<'a>, checked: &mut Checked<'a>) {
    let mut members = members(model, checked);
    members.order_by(|one, other| one.listener.cmp(&other.listener));
    for group in members.chunk_by(|one, other| one.listener == other.listener) {
        for shared in SHARED_SETTINGS.iter().filter(|shared| shared.schemes.contains(&group[0].key.scheme.name)) {
            compare(group, shared, checked);
        }
    }
}

/// One key of a server block, on one of the block's addresses.
struct Member<'m, 'a> {
    listener: Listener<'a>,
    server: &'m ServerBlock<'a>,
    key: Key<'a>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Listener<'a> {
    root: SourceId,
    scheme: &'static str,
    /// Empty for every address.
    host: &'a str,
    /// As written, where it is no number.
    port: Result<u16, &'a str>,
}

fn members<'m, 'a>(model: &'m Model<'a>, checked: &mut Checked<'a>) -> Vec<Member<'m, 'a>> {
    let mut members = Vec::new();
    for server in &model.servers {
        if server.keys().all(|key| key.is_plain_dns()) || server.binds_nothing() {
            continue;
        }
        let bound = server.addresses();
        let hosts = if bound.is_empty() { &[""] } else { &bound[..] };
        let words: usize = server.directives.iter().map(|it| it.words.len() + it.expanded.len()).sum();
        for key in server.keys().filter(|key| !key.is_plain_dns()) {
            if !checked.may_compare(hosts.len() * (1 + words), key.word) {
                return members;
            }
            let port = if key.suffix.is_empty() { Ok(key.scheme.port) } else { key.port().ok_or(key.suffix) };
            for &host in hosts {
                let listener = Listener { root: server.root, scheme: key.scheme.name, host, port };
                members.push(Member { listener, server, key });
            }
        }
    }
    members
}

/// Holds each member of one listener to the first that has the settings.
fn compare<'a>(group: &[Member<'_, 'a>], shared: &'static SharedSettings, checked: &mut Checked<'a>) {
    let mut first: Option<Values> = None;
    for member in group {
        let Some(values) = Values::of(member, shared) else { continue };
        let Some(first) = &first else {
            first = Some(values);
            continue;
        };
        if values.count != first.count || values.words != first.words {
            let is_certain = !shared.by_name && values.is_certain && first.is_certain;
            let effect = if is_certain { Effect::Conflict } else { Effect::Unknown };
            checked.report(Problem::stated(member.key.word, effect, &shared.statement));
        }
    }
}

/// What one block has for the settings.
struct Values<'a> {
    /// The words on the plugin's line, if they are compared.
    count: usize,
    words: Vec<Result<i64, &'a str>>,
    /// No variable or unseen line has a say in them, or in the block's listener.
    is_certain: bool,
}

impl<'a> Values<'a> {
    /// None if the block leaves out a setting that has no default.
    fn of(&Member { server, key, .. }: &Member<'_, 'a>, shared: &SharedSettings) -> Option<Self> {
        let directive = used(server, shared.plugin);
        let is_unseen = server.incomplete || directive.is_some_and(|directive| directive.incomplete);
        let may_hide_port = key.suffix.is_empty() && is_variable(key.zone);
        let mut values = Self { count: 0, words: Vec::new(), is_certain: !is_unseen && !may_hide_port };
        let head = directive.map_or(&[][..], |directive| directive.head);
        let mut is_relative = false;
        for setting in shared.compares {
            let written = match *setting {
                Setting::ArgumentCount => {
                    values.count = head.len();
                    values.is_certain &= !head.iter().any(|word| is_masked(&word.value));
                    continue;
                }
                Setting::Argument(place) => head.get(place..=place),
                Setting::Option(name) => directive.and_then(|it| it.lines(name).next_back()).map(|line| &line[1..]),
            };
            match written {
                Some(words) => values.add(words),
                None => values.words.push(Err(shared.default?)),
            }
            is_relative |= written.is_some_and(|words| words.iter().any(|word| !word.value.starts_with('/')));
        }
        if shared.by_name && is_relative {
            values.add(used(server, "root").map_or(&[], Directive::args));
        }
        Some(values)
    }

    fn add(&mut self, words: &'a [Word<'a>]) {
        for word in words {
            self.is_certain &= !is_variable(&word.value);
            self.words.push(word.value.parse().or(Err(&*word.value)));
        }
    }
}

/// The use of a plugin that counts, if the block has several.
fn used<'m, 'a>(server: &'m ServerBlock<'a>, plugin: &'m str) -> Option<&'m Directive<'a>> {
    let first = server.named(plugin).next()?;
    if first.plugin?.first_only.is_empty() { server.named(plugin).last() } else { Some(first) }
}
