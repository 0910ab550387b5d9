//! What the catalog knows of one plugin: its grammar, and what a migration does with it.

use serde::Serialize;

use super::code::Code;
use super::fact::Evidence;
use super::pattern::Pattern;
use crate::release::Releases;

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
    pub skips_stray_words: bool,
    pub first_use_needs_option: bool,
    pub intercepts: bool,
    pub search_path: Option<bool>,
    pub networks: Networks,
    pub checks: &'static [Check],
    pub transfers: Transfers,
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
    pub needs_arguments: bool,
    pub default: Option<&'static str>,
    pub drop: Grade,
    pub note: &'static str,
}

/// An option whose arguments are secrets, but for the first few.
pub struct SecretOption {
    pub plugin: &'static str,
    pub option: &'static str,
    pub public_arguments: usize,
}

/// How much a plugin passes over when it ignores an unknown option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Word,
    /// The word and one more, which must be there.
    Pair,
    Line,
}

/// What a network such as `10.0.0.0/8` means among a plugin's arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Networks {
    /// Its reverse zones.
    Zones,
    /// The plugin takes one zone and then upstreams, so a network counts as its first reverse zone.
    FirstZone,
    Addresses,
}

/// A refusal that compares values or spans words, and so is code: see `check/irregular.rs`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    ClusterZones,
    DistinctArguments,
    DistinctSecrets,
    Expressions,
    ForwardZone,
    MaxAge,
    OneZoneForEachFile,
    OptionsFitArguments,
    PlainDnsOnly,
    SearchPathSource,
    Selectors,
    TemplateExpressions,
    TemplateSyntax,
    UpdatedZone,
}

impl Check {
    /// Whether its result depends on the keys of the server block.
    pub fn reads_keys(self) -> bool {
        matches!(
            self,
            Self::ClusterZones | Self::ForwardZone | Self::OneZoneForEachFile | Self::PlainDnsOnly | Self::UpdatedZone
        )
    }
}

/// What the plugin's own `transfer to` lines handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfers {
    AllLinesAllZones,
    LastLineForwardZones,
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
    pub code: Code,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The same answers as before. Applied.
    Safe,
    /// Needed to start; tuning or diagnostics differ. Applied.
    Review,
    /// Would lose names, routes, access control or transport security. Applied only when accepted.
    Manual,
    /// Not needed to start: a new default, or a deprecation that still works.
    Optional,
}
