//! What a plugin does with a query, and in which order a release runs its plugins.

use crate::release::Releases;

pub struct Role {
    pub acts: Acts,
    pub zones: ZoneArguments,
    /// Zones that it serves whatever its arguments are.
    pub own_zones: &'static [&'static str],
    /// The query types that it takes. None means all.
    pub types: &'static [&'static str],
    /// It takes a zone's own name, and none under it.
    pub only_apex: bool,
    pub prefix: Option<Prefix>,
    /// Without this option it only passes queries on.
    pub only_with: Option<&'static str>,
    pub repeats: Choice,
    /// Where its records come from, such as "the cluster". Two answers from one source are the same route.
    pub source: &'static str,
    /// When it acts, if it only may. For one that answers: when it passes the query on instead.
    pub when: &'static str,
    /// Its step in a trace, if it does more than pass the query on.
    pub says: Option<&'static str>,
    /// The releases on which it passes on a name in its zones if `when` holds. The others then reply SERVFAIL.
    pub passes_on: Releases,
    /// As the last plugin it refuses a name outside its zones, where the server would reply SERVFAIL.
    pub refuses_other_zones: Releases,
    /// The same, for a name in its zones that it passes on.
    pub refuses_after_passing: Releases,
    /// It refuses AXFR and IXFR, which are left to `transfer`.
    pub refuses_transfers: Releases,
    /// It may hand the plugins after it another name than the client asked for.
    pub renames: bool,
    /// The plugin whose data it reads, which is therefore needed even if no query reaches it.
    pub uses: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Acts {
    /// It adds no handler to the chain.
    Never,
    Passes,
    /// It answers every query that it takes, unless it falls through for a name that it lacks.
    Answers,
    MayAnswer,
    MayRefuse,
    Forwards,
    /// It answers the names of its entries, as `hosts` does.
    Lists,
    /// It answers the names that match its expressions, as `template` does.
    Generates,
    /// The same, but the names are not worked out.
    GeneratesUnseen,
    Filters,
    Rewrites,
}

/// Which arguments are a plugin's zones. Where it is given none, it serves those of its block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ZoneArguments {
    /// It takes every name.
    None,
    All,
    First,
    AfterFile,
    /// Those after a class and a type.
    AfterType,
    /// The part of each that stands before a colon.
    BeforeColon,
    AfterColon,
}

/// Which of a plugin's lines in one block gets a query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    InOrder,
    /// That with the longest zone, and of equals the first.
    Longest,
    /// That with the longest zone, and of equals the last. They share one `fallthrough`.
    Merged,
    First,
    Last,
}

/// Beside its zones a plugin may take every name that starts with `text`, unless `option` is `off`.
pub struct Prefix {
    pub text: &'static str,
    pub option: &'static str,
}

pub struct PluginOrder {
    pub releases: Releases,
    /// Each plugin's place in the chain. One that these releases lack comes last.
    pub ranks: &'static [u8],
}
