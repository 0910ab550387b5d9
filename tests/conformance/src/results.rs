//! Recorded outcomes, as kept under `results/`.
//!
//! The first line of a file lists releases. Each further line has, between tabs: a mark for each of those releases,
//! the case, and the outcomes that the marks `a`, `b` and so on stand for. `+` is a start and `.` was not run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use corefile_migrate::{Release, Releases};

use crate::case::Case;
use crate::outcome::{Kind, Outcome};
use crate::paths;

/// The group of cases on which `check` is known to be wrong.
pub const KNOWN: &str = "known";

pub type Runs = BTreeMap<Release, Outcome>;

#[derive(Debug, Default, PartialEq)]
pub struct Results {
    pub cases: BTreeMap<Case, Runs>,
}

impl Results {
    /// Every group that has results, with its name, less the known disagreements.
    pub fn load_all() -> Result<Vec<(String, Self)>> {
        let known = Self::load(KNOWN)?.cases;
        let load = |(name, _): (String, _)| {
            let mut results = Self::load(&name)?;
            results.cases.retain(|case, _| !known.contains_key(case));
            Ok((name, results))
        };
        paths::files(&paths::path("results"), "tsv")?.into_iter().map(load).collect()
    }

    /// The runs of all groups together, less the known disagreements.
    pub fn load_merged() -> Result<Self> {
        let mut merged = Self::default();
        for (_, results) in Self::load_all()? {
            for (case, runs) in results.cases {
                merged.cases.entry(case).or_default().extend(runs);
            }
        }
        Ok(merged)
    }

    pub fn outcome(&self, case: &Case, release: Release) -> Option<&Outcome> {
        self.cases.get(case)?.get(&release)
    }

    /// Empty for a group that has not been recorded.
    pub fn load(group: &str) -> Result<Self> {
        let path = file(group);
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&fs::read_to_string(&path)?).with_context(|| format!("in {}", path.display()))
    }

    /// Replaces the file in one step, so that an interrupted recording loses nothing.
    pub fn save(&self, group: &str) -> Result<()> {
        let partial = file(group).with_extension("partial");
        fs::write(&partial, self.text()?)?;
        Ok(fs::rename(partial, file(group))?)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = text.lines();
        let releases = lines.next().unwrap_or_default().split(' ');
        let releases = releases.map(|name| Release::named(name).with_context(|| format!("`{name}` is no release")));
        let releases = releases.collect::<Result<Vec<_>>>()?;
        let cases = lines.map(|line| parse_line(line, &releases).with_context(|| line.to_owned()));
        Ok(Self { cases: cases.collect::<Result<_>>()? })
    }

    pub fn text(&self) -> Result<String> {
        let mut text = Releases::ALL.iter().map(Release::version).collect::<Vec<_>>().join(" ");
        for (case, runs) in &self.cases {
            let mut distinct = Vec::new();
            text.push('\n');
            for release in Releases::ALL.iter() {
                text.push(match runs.get(&release) {
                    None => '.',
                    Some(outcome) if outcome.kind == Kind::Started => '+',
                    Some(outcome) => {
                        if !distinct.contains(&outcome) {
                            distinct.push(outcome);
                        }
                        let letter = ('a'..='z').zip(&distinct).find(|(_, known)| **known == outcome);
                        letter.with_context(|| format!("too many different outcomes for: {case}"))?.0
                    }
                });
            }
            write!(text, "\t{case}")?;
            distinct.iter().try_for_each(|outcome| write!(text, "\t{outcome}"))?;
        }
        Ok(text + "\n")
    }
}

fn file(group: &str) -> PathBuf {
    paths::path(&format!("results/{group}.tsv"))
}

fn parse_line(line: &str, releases: &[Release]) -> Result<(Case, Runs)> {
    let mut fields = line.split('\t');
    let marks = fields.next().unwrap_or_default();
    ensure!(marks.len() == releases.len(), "there must be one mark for each release");
    let case = Case::parse(fields.next().context("the case is missing")?)?;
    let mut outcomes = BTreeMap::from([('+', Outcome::new(Kind::Started))]);
    for (letter, field) in ('a'..='z').zip(fields) {
        outcomes.insert(letter, Outcome::parse(field)?);
    }
    let runs = releases.iter().zip(marks.chars()).filter(|(_, mark)| *mark != '.');
    let runs =
        runs.map(|(&release, mark)| Ok((release, outcomes.get(&mark).context("a mark has no outcome")?.clone())));
    Ok((case, runs.collect::<Result<_>>()?))
}
