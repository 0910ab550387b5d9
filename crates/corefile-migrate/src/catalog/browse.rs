//! The catalog without a Corefile: which releases have what, and what changed between two of them.

use std::borrow::Cow;

use corefile_syntax::Order;
use serde::Serialize;

use super::behaviour::Behaviour;
use super::kind::Kind;
use super::needs::subject;
use super::pattern::Pattern;
use super::plugin::Plugin;
use super::tables::{BEHAVIOURS, PLUGINS, plugin};
use crate::release::{Release, Releases};

/// The releases that have a plugin, or one of its options.
pub fn describe(name: &str, option: Option<&str>) -> Option<Releases> {
    let plugin = plugin(name)?;
    option.map_or(Some(plugin.releases), |option| Some(plugin.option(option)?.releases))
}

/// The net changes on the way from one release to another, up or down, by plugin and release.
pub fn changes(from: Release, to: Release) -> Vec<Change> {
    let mut changes = Vec::new();
    for plugin in PLUGINS {
        let mut list = List { plugin, from, to, changes: &mut changes };
        list.presence(None, plugin.releases, plugin.note);
        if plugin.releases.contains(from) && plugin.releases.contains(to) {
            list.details();
        }
    }
    changes.extend(BEHAVIOURS.iter().filter_map(|behaviour| Change::of_behaviour(behaviour, from, to)));
    changes.order_by_key(|change| (change.plugin, change.release));
    changes.dedup_by(|a, b| a.plugin == b.plugin && a.message == b.message);
    changes
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Change {
    /// `server` for a change that is no one plugin's.
    pub plugin: &'static str,
    pub option: Option<&'static str>,
    /// The release that brought the change.
    pub release: Release,
    pub message: Cow<'static, str>,
    pub link: Option<&'static str>,
}

impl Change {
    fn of_behaviour(behaviour: &Behaviour, from: Release, to: Release) -> Option<Self> {
        let releases = behaviour.releases();
        if releases.contains(from) == releases.contains(to) {
            return None;
        }
        Some(Self {
            plugin: subject(behaviour.needs).map_or("server", |plugin| plugin.name),
            option: None,
            release: releases.change_near(to, Some(from))?,
            message: behaviour.message(to).into(),
            link: Some(behaviour.link),
        })
    }
}

struct List<'a> {
    plugin: &'static Plugin,
    from: Release,
    to: Release,
    changes: &'a mut Vec<Change>,
}

impl List<'_> {
    fn details(&mut self) {
        let (plugin, from, to) = (self.plugin, self.from, self.to);
        self.arguments(None, plugin.args);
        for option in plugin.options {
            self.presence(Some(option.name), option.releases, option.note);
            if option.releases.contains(from) && option.releases.contains(to) {
                self.arguments(Some(option.name), option.args);
            }
        }
        for (releases, gained, lost) in [
            (
                plugin.once,
                "It may be used only once in a server block.",
                "It may be used several times in a server block.",
            ),
            (plugin.unknown_ignored, "Unknown options are ignored.", "Unknown options stop the server."),
        ] {
            self.push(None, releases, if releases.contains(to) { gained } else { lost }.into());
        }
        for refusal in plugin.refusals.iter().filter(|refusal| refusal.releases.contains(to)) {
            self.push(refusal.condition.line.option, refusal.releases, refusal.says.into());
        }
        for rule in
            plugin.rules.iter().filter(|rule| rule.on.contains(to) && rule.from.is_none_or(|set| set.contains(from)))
        {
            self.push(rule.condition.line.option, rule.on, rule.says.into());
        }
    }

    fn presence(&mut self, option: Option<&'static str>, releases: Releases, note: &str) {
        let name = option.unwrap_or(self.plugin.name);
        let message = match releases.contains(self.to) {
            true => format!("`{name}` becomes available."),
            false => format!("`{name}` is gone. {note}"),
        };
        self.push(option, releases, message.into());
    }

    /// The kinds of word that come or go. A finer change is told only of a line that it stops.
    fn arguments(&mut self, option: Option<&'static str>, pattern: &Pattern) {
        let (name, from, to) = (option.unwrap_or(self.plugin.name), self.from, self.to);
        let differs = |releases: Releases| releases.contains(from) != releases.contains(to);
        let mut changed = words_by_releases(pattern);
        changed.retain(|&(releases, _)| differs(releases));
        for (releases, kinds) in &changed {
            let verb = if releases.contains(to) { "now accepts" } else { "no longer accepts" };
            self.push(option, *releases, format!("`{name}` {verb} {}.", Kind::alternatives(kinds)).into());
        }
    }

    fn push(&mut self, option: Option<&'static str>, releases: Releases, message: Cow<'static, str>) {
        if releases.contains(self.from) != releases.contains(self.to)
            && let Some(release) = releases.change_near(self.to, Some(self.from))
        {
            let (option, link) = (option.filter(|&name| name != "*"), self.plugin.evidence.link(Some(release), option));
            self.changes.push(Change { plugin: self.plugin.name, option, release, message, link });
        }
    }
}

/// The kinds of word that a pattern takes, grouped by the releases that take them at any place.
fn words_by_releases(pattern: &Pattern) -> Vec<(Releases, Vec<&'static Kind>)> {
    let mut words = pattern.words();
    words.order_by_cached_key(|(kind, _)| kind.describe());
    let mut groups: Vec<(Releases, Vec<&Kind>)> = Vec::new();
    for alike in words.chunk_by(|(one, _), (other, _)| one.describe() == other.describe()) {
        let (kind, _) = alike[0];
        let releases = alike.iter().fold(Releases::NONE, |all, &(_, releases)| all | releases);
        match groups.iter_mut().find(|(known, _)| *known == releases) {
            Some((_, kinds)) => kinds.push(kind),
            None => groups.push((releases, vec![kind])),
        }
    }
    groups
}
