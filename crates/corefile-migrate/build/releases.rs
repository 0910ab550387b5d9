//! Reads the list of releases, and the ranges of it that the other files name.

use std::fmt::Write;
use std::path::Path;

use serde::Deserialize;

use crate::files::read_toml;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Releases {
    release: Vec<Release>,
    withdrawn: Vec<Withdrawn>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Release {
    version: String,
    date: String,
    avoid: Option<String>,
    instead: Option<String>,
    run: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Withdrawn {
    version: String,
    read_as: String,
}

impl Releases {
    pub fn read(catalog: &Path) -> Result<Self, String> {
        let releases: Self = read_toml(&catalog.join("releases.toml"))?;
        if releases.release.len() >= 128 {
            return Err("a set of releases is a u128: widen it before adding a 128th release".into());
        }
        for pair in releases.release.windows(2) {
            if numbers(&pair[0].version)? >= numbers(&pair[1].version)? || pair[0].date > pair[1].date {
                return Err(format!("release {} is out of order", pair[1].version));
            }
        }
        Ok(releases)
    }

    /// The place of a release in the list: the argument of `Release::at`.
    pub fn index(&self, version: &str) -> Result<usize, String> {
        let index = self.release.iter().position(|release| release.version == version);
        index.ok_or_else(|| format!("`{version}` is not a release"))
    }

    pub fn version(&self, index: usize) -> &str {
        &self.release[index].version
    }

    /// Reads `1.4.0`, `1.4.0..`, `..1.4.0`, `1.4.0..1.5.2` or `..`, or several of them joined by
    /// commas, as the argument of `Releases::from_bits`. A range includes both its ends.
    pub fn set(&self, ranges: &str) -> Result<u128, String> {
        let mut bits = 0u128;
        for range in ranges.split(',').map(str::trim) {
            let (first, last) = range.split_once("..").unwrap_or((range, range));
            let first = if first.is_empty() { 0 } else { self.index(first)? };
            let last = if last.is_empty() { self.release.len() - 1 } else { self.index(last)? };
            if range.is_empty() || first > last || bits >> first != 0 {
                return Err(format!("the ranges `{ranges}` are empty, overlap or are out of order"));
            }
            bits |= (first..=last).fold(0, |bits, index| bits | 1 << index);
        }
        Ok(bits)
    }

    pub fn code(&self) -> Result<String, String> {
        let mut code = format!("const COUNT: usize = {};\nstatic RELEASES: [Row; COUNT] = [\n", self.release.len());
        for Release { version, date, avoid, instead, .. } in &self.release {
            let avoid = match (avoid, instead) {
                (Some(why), Some(instead)) => format!("Some(({why:?}, Release::at({})))", self.index(instead)?),
                (None, None) => "None".into(),
                _ => return Err(format!("release {version}: `avoid` and `instead` go together")),
            };
            let _ = writeln!(code, "Row {{ version: {version:?}, date: {date:?}, avoid: {avoid} }},");
        }
        code += "];\npub(crate) static WITHDRAWN: &[(&str, Release)] = &[\n";
        for Withdrawn { version, read_as } in &self.withdrawn {
            let _ = writeln!(code, "({version:?}, Release::at({})),", self.index(read_as)?);
        }
        let not_run = self.release.iter().enumerate().filter(|(_, release)| release.run == Some(false));
        let not_run = not_run.fold(0u128, |bits, (index, _)| bits | 1 << index);
        Ok(format!("{code}];\nconst NOT_RUN: Releases = Releases::from_bits({not_run:#x});\n"))
    }
}

fn numbers(version: &str) -> Result<Vec<u32>, String> {
    let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
    numbers.ok().filter(|numbers| numbers.len() == 3).ok_or_else(|| format!("`{version}` is not three numbers"))
}
