//! What compiling one catalog file needs, and the lint that every change in it has evidence.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::codes::Codes;
use crate::releases::Releases;

/// Commits or pull requests (`#8474`) by `"RELEASE"`, or by `"RELEASE OPTION"` where one release changed several things.
pub type Evidence = BTreeMap<String, String>;

/// words.toml
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shared {
    pub forms: BTreeMap<String, String>,
    pub lists: BTreeMap<String, List>,
    pub evidence: Evidence,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    pub name: String,
    pub words: String,
}

pub struct Context<'a> {
    pub releases: &'a Releases,
    pub shared: &'a Shared,
    pub codes: &'a Codes,
    /// The names in `PLUGINS` and in `SCHEMES`, for the tables that point into those.
    pub plugins: Vec<String>,
    pub schemes: Vec<String>,
    /// Each distinct pattern, word and set of releases in a pattern is emitted once.
    pub patterns: Vec<String>,
    pub words: Vec<String>,
    pub gates: Vec<String>,
    /// The releases at which something in the current file begins or ends.
    changes: BTreeSet<usize>,
}

impl<'a> Context<'a> {
    pub fn new(releases: &'a Releases, shared: &'a Shared, codes: &'a Codes) -> Self {
        Self {
            releases,
            shared,
            codes,
            plugins: Vec::new(),
            schemes: Vec::new(),
            patterns: Vec::new(),
            words: Vec::new(),
            gates: Vec::new(),
            changes: BTreeSet::new(),
        }
    }

    pub fn set(&mut self, ranges: &str) -> Result<u128, String> {
        let set = self.releases.set(ranges)?;
        let changes = (set ^ (set << 1)) & self.releases.set("..")?;
        self.changes.extend((1..128).filter(|index| changes >> index & 1 == 1));
        Ok(set)
    }

    /// The expression for a set that is empty when left out.
    pub fn set_code(&mut self, ranges: &Option<String>) -> Result<String, String> {
        Ok(set_code(ranges.as_deref().map_or(Ok(0), |ranges| self.set(ranges))?))
    }

    pub fn gate(&mut self, set: u128) -> String {
        format!("Gate({})", index_in(&mut self.gates, set_code(set)))
    }

    /// Ends a file: checks that `evidence` covers its changes, and gives the expression for that table.
    pub fn evidence<'e>(
        &mut self,
        evidence: impl IntoIterator<Item = (&'e String, &'e String)>,
    ) -> Result<String, String> {
        let mut rows = BTreeMap::new();
        for (key, commit) in evidence {
            let (release, option) = key.split_once(' ').unwrap_or((key, ""));
            rows.insert((self.releases.index(release)?, option), link(key, commit)?);
        }
        for change in std::mem::take(&mut self.changes) {
            if !rows.keys().any(|row| row.0 == change) {
                let release = self.releases.version(change);
                let commit = self.shared.evidence.get(release);
                let commit = commit.ok_or_else(|| format!("the change in {release} has no evidence"))?;
                rows.insert((change, ""), link(release, commit)?);
            }
        }
        let row = |((release, option), link)| {
            format!("Commit{{release:Release::at({release}),about:{option:?},link:{link:?}}},")
        };
        Ok(format!("Evidence(&[{}])", rows.into_iter().map(row).collect::<String>()))
    }
}

/// The address of a commit, or of a pull request written as `#8474`.
pub fn link(key: &str, evidence: &str) -> Result<String, String> {
    let page = match evidence.strip_prefix('#').map(str::parse::<u32>) {
        Some(Ok(number)) => format!("pull/{number}"),
        None if evidence.len() >= 7 && evidence.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            format!("commit/{evidence}")
        }
        _ => return Err(format!("the evidence for {key} is neither a commit nor a pull request")),
    };
    Ok(format!("https://github.com/coredns/coredns/{page}"))
}

/// Where `item` stands in `list`, to which it is added if it is new.
pub fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

pub fn set_code(set: u128) -> String {
    format!("Releases::from_bits({set:#x})")
}

/// A slice expression with one element for each item.
pub fn slice<T>(
    items: impl IntoIterator<Item = T>,
    code: impl FnMut(T) -> Result<String, String>,
) -> Result<String, String> {
    Ok(format!("&[{}]", items.into_iter().map(code).collect::<Result<Vec<_>, _>>()?.join(",")))
}
