//! The facts about CoreDNS, as the build step compiled them. docs/catalog.md explains each field.

mod browse;
mod condition;
mod go;
mod kind;
mod pattern;

pub use browse::{Change, changes, describe};
pub use kind::{Kind, is_domain_name, parse_cidr, parse_duration, split_host_port};
pub use pattern::Pattern;
use pattern::{Edge, Gate, State};

use crate::release::{Release, Releases};
use crate::report::Grade;

include!(concat!(env!("OUT_DIR"), "/plugins.rs"));

/// The stock directive of this name, in any release.
pub fn plugin(name: &str) -> Option<&'static Plugin> {
    plugin_index(name).map(|index| &PLUGINS[index])
}

pub struct Plugin {
    pub name: &'static str,
    /// Its member in a set of plugins.
    pub bit: u128,
    pub releases: Releases,
    /// How much it matters to delete it for a release that lacks it; `note` says how.
    pub drop: Grade,
    pub note: &'static str,
    pub args: &'static Pattern,
    pub once: Releases,
    pub first_only: Releases,
    pub once_per_file: Releases,
    pub once_per_address: Releases,
    pub address: Option<&'static str>,
    pub block_refused: Releases,
    pub block_unread: Option<&'static Pattern>,
    pub block_joined: Releases,
    pub unknown_ignored: Releases,
    pub skips: Skip,
    pub entry: Option<&'static Pattern>,
    pub entries_end_at: Option<&'static str>,
    pub any_case: bool,
    pub options: &'static [PluginOption],
    pub refusals: &'static [Refusal],
    pub rules: &'static [Rule],
    pub split: Split,
    pub repeats: Repeats,
    pub evidence: Evidence,
}

impl Plugin {
    pub fn option(&self, name: &str) -> Option<&'static PluginOption> {
        self.options.iter().find(|option| self.same_word(option.name, name))
    }

    /// The set, with the plugin's own arrival no longer counting as one of its changes.
    pub fn since_arrival(&self, set: Releases) -> Releases {
        let Some(first) = self.releases.first() else { return set };
        if set.contains(first) { set | !Releases::since(first) } else { set & Releases::since(first) }
    }

    pub fn same_word(&self, known: &str, written: &str) -> bool {
        known == written || self.any_case && known.eq_ignore_ascii_case(written)
    }
}

pub struct PluginOption {
    pub name: &'static str,
    pub releases: Releases,
    pub args: &'static Pattern,
    pub once: bool,
    pub drop: Grade,
    pub note: &'static str,
}

/// How much a plugin passes over when it ignores an unknown option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Word,
    /// The word and one more, which must be there.
    Pair,
    Line,
}

/// What becomes of a plugin when a zone moves out into a server block of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Copied,
    Left,
    /// It serves the zones in its arguments, and matters only if they overlap the one that moves.
    ZonesFirst,
    ZonesAfterFile,
    /// It serves or looks up zones that the Corefile does not spell out.
    Elsewhere,
}

/// What several uses in one block meant before they were refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Unrepaired,
    FirstWon,
    /// The last arguments counted, with the options of all.
    Pooled,
    /// The last zone counted, with the upstreams and the options of all.
    PooledUpstreams,
}

/// A combination that is refused although each of its lines is well formed.
pub struct Refusal {
    pub releases: Releases,
    pub condition: Condition,
    pub says: &'static str,
}

pub struct Condition {
    pub line: LinePattern,
    pub with: &'static [LinePattern],
    pub without: &'static [LinePattern],
    pub beside: Option<&'static str>,
    pub not_beside: Option<&'static str>,
}

pub struct LinePattern {
    /// None for the plugin's own line, `*` for any line of its block.
    pub option: Option<&'static str>,
    pub args: &'static Pattern,
}

/// Something to say or to change when a migration ends on one of the releases `on`.
pub struct Rule {
    pub code: &'static str,
    pub purpose: Purpose,
    pub on: Releases,
    /// The sources that it holds for. A rule that has none holds in a check too.
    pub from: Option<Releases>,
    pub condition: Condition,
    /// Only for a plugin that this migration put in the place of another.
    pub renamed: bool,
    /// Only for a line that the target refuses.
    pub refused: bool,
    pub write: Option<&'static str>,
    pub swap: Option<Swap>,
    pub add: Option<&'static str>,
    pub add_plugin: Option<&'static str>,
    pub grade: Grade,
    /// A default that can stop a working server, and so is never added unasked.
    pub risky: bool,
    /// Sources that start with the edit but answer differently.
    pub differs_on: Releases,
    pub says: &'static str,
}

/// Replaces `old` inside each argument that fits `within`.
pub struct Swap {
    pub within: &'static Pattern,
    pub old: &'static str,
    pub new: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Note,
    Warning,
    Repair,
    Deprecation,
    Default,
    /// An edit that keeps an old default, made only when accepted.
    Offer,
}

/// A fact that code asks for by name.
pub struct Span {
    pub code: &'static str,
    pub releases: Releases,
    pub says: &'static str,
    pub evidence: Evidence,
}

pub struct Scheme {
    pub name: &'static str,
    pub releases: Releases,
    pub port: u16,
    pub needs_tls: Releases,
    pub evidence: Evidence,
}

/// Upstream commits, each with its release and the option that it is about, if any.
pub struct Evidence(&'static [(Release, &'static str, &'static str)]);

impl Evidence {
    /// A rule may have a commit of its own, under its code.
    pub fn link_of_rule(&self, release: Option<Release>, code: &str, option: Option<&str>) -> Option<&'static str> {
        let own = self.0.iter().find(|row| Some(row.0) == release && row.1 == code);
        own.map(|row| row.2).or_else(|| self.link(release, option))
    }

    pub fn link(&self, release: Option<Release>, option: Option<&str>) -> Option<&'static str> {
        let mut rows = self.0.iter().filter(|row| Some(row.0) == release);
        rows.clone().find(|row| Some(row.1) == option).or_else(|| rows.next()).map(|row| row.2)
    }
}
