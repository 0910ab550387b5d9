//! The answers of one release of the Go library.

use std::fmt;

use super::outline::{Line, crash, outline};
use super::tables::{
    ADDED, Belief, DEFAULTS, DefaultCorefile, DefaultPlugin, KNOWN, LACKS, LIBRARIES, NEEDS_ARGUMENT, REMOVED, SPLITS,
};
use crate::error::Error;
use crate::image::facts::Digest;
use crate::release::{Release, Releases};

/// From this release on, the library looks at a plugin's options too.
const CHECKS_OPTIONS_SINCE: u8 = 6;

/// One release of the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Library(pub(crate) u8);

/// A plugin or option that the library calls unsupported. It displays as the library's own sentence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    pub plugin: String,
    pub option: Option<String>,
    pub release: Release,
}

impl Library {
    /// v1.0.31, whose answers the `corefile-tool` command gives.
    pub const COREFILE_TOOL: Self = Self(31);

    /// A release that some kubeadm was built with, such as `v1.0.21`.
    pub fn named(version: &str) -> Option<Self> {
        let patch = version.trim_start_matches('v').strip_prefix("1.0.")?.parse().ok()?;
        LIBRARIES.iter().find(|row| row.patch == patch).map(|row| Self(row.patch))
    }

    /// The CoreDNS versions that it calls valid.
    pub fn versions(self) -> Releases {
        LIBRARIES.iter().find(|row| row.patch == self.0).map_or(Releases::NONE, |row| versions_up_to(row.newest))
    }

    /// Whether it has `sha256`, given as 64 hex digits, for the image of a release.
    pub fn is_released(self, sha256: &str) -> bool {
        let listed = |digest: &Digest| digest.libraries.contains(&self.0) && self.versions().contains(digest.release);
        Digest::with_hex(sha256).is_some_and(listed)
    }

    /// Whether it migrates up from one version to another, which it takes exactly as they are written.
    pub fn check_upgrade(self, from: &str, to: &str) -> Result<(), Error> {
        path(self.versions(), from, to).map(drop)
    }

    /// What it does not know in `corefile`, once for every release after `from` up to `to`.
    pub fn unsupported(self, from: &str, to: &str, corefile: &str) -> Result<impl Iterator<Item = Notice>, Error> {
        let (mut releases, mut unknown) = (Releases::NONE, Vec::new());
        if from != to {
            releases = path(self.versions(), from, to)?;
            unknown = self.unknown(&outline(corefile).ok_or_else(crash)?, releases);
        }
        Ok(notices(unknown, releases))
    }

    /// Whether it takes `corefile` for a default of some Kubernetes version.
    pub fn is_default(self, corefile: &str) -> bool {
        outline(corefile).is_some_and(|servers| self.takes_for_default(&servers))
    }

    /// It compares counts and looks each line up, so a repeated line can stand in for a missing one.
    pub(crate) fn takes_for_default(self, servers: &[Line]) -> bool {
        // A file with no server matches the releases for which it has no default.
        let [server] = servers else { return servers.is_empty() };
        let fits = |plugin: &Line, default: &DefaultPlugin| {
            let listed = |option: &Line| default.options.iter().any(|pattern| option.matches(pattern));
            plugin.matches(default.line)
                && plugin.children.len() == default.options.len()
                && plugin.children.iter().all(listed)
        };
        let is = |corefile: &DefaultCorefile| {
            let listed = |plugin: &Line| corefile.plugins.iter().any(|default| fits(plugin, default));
            server.children.len() == corefile.plugins.len() && server.children.iter().all(listed)
        };
        server.matches(".:53") && DEFAULTS.iter().any(|corefile| corefile.libraries.contains(&self.0) && is(corefile))
    }

    /// Each plugin and option that it does not know in some of `releases`, in the order of the file.
    pub(crate) fn unknown(self, servers: &[Line], releases: Releases) -> Vec<Unknown> {
        let mut unknown = Vec::new();
        let mut add = |plugin: &Line, option: Option<&Line>, releases: Releases| {
            if !releases.is_empty() {
                let option = option.map(|option| option.name.to_string());
                unknown.push(Unknown { plugin: plugin.name.to_string(), option, releases });
            }
        };
        for plugin in plugins(servers) {
            let known = self.believes(KNOWN, &plugin.name, None) & releases;
            add(plugin, None, releases - known);
            if self.0 < CHECKS_OPTIONS_SINCE {
                continue;
            }
            for option in &plugin.children {
                if plugin.name != "hosts" || !holds_address(&option.name) {
                    add(plugin, Some(option), known - self.believes(KNOWN, &plugin.name, Some(&option.name)));
                }
            }
        }
        unknown
    }

    /// Whether entering `releases` removes something from the file, or brings a default that it lacks.
    pub(crate) fn wants_to_migrate(self, servers: &[Line], releases: Releases) -> bool {
        let in_reach =
            |belief: &&Belief| belief.libraries.contains(&self.0) && !(belief.releases & releases).is_empty();
        let named = |belief: &'static Belief| plugins(servers).filter(|plugin| plugin.name == belief.plugin);
        let has_option =
            |plugin: &Line, belief: &Belief| belief.options.iter().any(|name| plugin.child(name).is_some());
        let removes = |belief: &'static Belief| {
            named(belief).any(|plugin| belief.options.is_empty() || has_option(plugin, belief))
        };
        let adds = |belief: &'static Belief| match belief.options {
            [] => servers.iter().any(|server| server.child(belief.plugin).is_none()),
            _ => named(belief).any(|plugin| !has_option(plugin, belief)),
        };
        REMOVED.iter().filter(in_reach).any(removes) || ADDED.iter().filter(in_reach).any(adds)
    }

    /// The error with which its migration through `releases` ends, if it does.
    pub(crate) fn try_migration(self, servers: &[Line], releases: Releases) -> Result<(), Error> {
        let reaches =
            |beliefs, plugin: &Line, releases| !(self.believes(beliefs, &plugin.name, None) & releases).is_empty();
        for release in releases.iter().map(Releases::from) {
            for server in servers {
                for plugin in server.children.iter().filter(|plugin| reaches(SPLITS, plugin, release)) {
                    return Err(Error::new(match plugin.arguments.first() {
                        None => "found invalid forward plugin declaration",
                        Some(zone) if zone == "." => continue,
                        _ if !server.arguments.is_empty() => "unhandled migration of multi-domain/port server block",
                        _ if server.name == "." || server.name == ".:53" => continue,
                        _ => "unhandled migration of non-default domain/port server block",
                    }));
                }
            }
        }
        let crashes = |plugin: &Line| plugin.arguments.is_empty() && reaches(NEEDS_ARGUMENT, plugin, releases);
        if plugins(servers).any(crashes) {
            Err(Error::new("the library crashes on a `kubernetes` without zones"))
        } else {
            Ok(())
        }
    }

    fn believes(self, beliefs: &[Belief], plugin: &str, option: Option<&str>) -> Releases {
        let applies = |belief: &&Belief| {
            belief.plugin == plugin
                && belief.libraries.contains(&self.0)
                && option.map_or(belief.options.is_empty(), |option| belief.options.contains(&option))
        };
        beliefs.iter().filter(applies).fold(Releases::NONE, |all, belief| all | belief.releases)
    }
}

/// A plugin or option, with the releases in which the library does not know it.
pub(crate) struct Unknown {
    pub plugin: String,
    pub option: Option<String>,
    pub releases: Releases,
}

/// Made one at a time, since there can be fifty for each line.
fn notices(unknown: Vec<Unknown>, releases: Releases) -> impl Iterator<Item = Notice> {
    let count = unknown.len();
    let pairs = releases.iter().flat_map(move |release| (0..count).map(move |index| (release, index)));
    pairs.filter_map(move |(release, index)| {
        let Unknown { plugin, option, releases } = &unknown[index];
        releases.contains(release).then(|| Notice { plugin: plugin.clone(), option: option.clone(), release })
    })
}

pub(crate) fn versions_up_to(newest: Release) -> Releases {
    (!Releases::since(newest) | newest.into()) - LACKS
}

/// The releases that a library which knows `versions` steps into on its way up.
pub(crate) fn path(versions: Releases, from: &str, to: &str) -> Result<Releases, Error> {
    let known = |version| Release::named(version).filter(|&release| versions.contains(release));
    let start = known(from).ok_or_else(|| Error::new(format!("start version '{from}' not supported")))?;
    let end = known(to).filter(|&end| end >= start);
    let end = end.ok_or_else(|| Error::new(format!("cannot migrate up to '{to}' from '{from}'")))?;
    Ok(versions_up_to(end) - versions_up_to(start))
}

fn plugins<'a>(servers: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    servers.iter().flat_map(|server| &server.children)
}

/// The library's loose test for an entry of `hosts`: something like an address, anywhere in the word. `::1` fails it.
fn holds_address(word: &str) -> bool {
    let parts: Vec<&str> = word.split('.').collect();
    let digit = |c: char| c.is_ascii_digit();
    let number = |part: &str| (1..=3).contains(&part.len()) && part.chars().all(digit);
    let four =
        |part: &[&str]| part[0].ends_with(digit) && number(part[1]) && number(part[2]) && part[3].starts_with(digit);
    // A hex digit and a colon; then, in the same run of both, anything and another colon before a hex digit.
    let six = |run: &str| {
        let inner = run.trim_matches(':');
        inner.find(':').zip(inner.rfind(':')).is_some_and(|(first, last)| last >= first + 2)
    };
    parts.windows(4).any(four) || word.split(|c: char| !c.is_ascii_hexdigit() && c != ':').any(six)
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v1.0.{}", self.0)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.option.as_deref() {
            None | Some("") => write!(f, "Plugin \"{}\"", self.plugin)?,
            Some(option) => write!(f, "Option \"{option}\" in plugin \"{}\"", self.plugin)?,
        }
        write!(f, " is unsupported by this migration tool in {}.", self.release)
    }
}
