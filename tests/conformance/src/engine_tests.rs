//! The migrations among the engine's test cases. Each must have started on its target, or be named in `cannot-run.toml`.

use std::fs;

use anyhow::{Context, Result, ensure};
use corefile_migrate::{Options, Release, Verdict, migrate};
use serde::Deserialize;

use crate::agreement::predict;
use crate::case::Case;
use crate::local::localise;
use crate::outcome::Kind;
use crate::results::Results;
use crate::{guard, paths};

pub const CANNOT_RUN: &str = "cannot-run.toml";

const CASES: &str = "../../crates/corefile-migrate/tests/cases";

/// A test case that edits its input, or says that the target starts it as it is.
pub struct Migration {
    /// The file and the case, as in `rewrites/networks-down`.
    pub name: String,
    pub target: Release,
    /// The output, moved into the sandbox. None if it cannot be started there.
    pub output: Option<Case>,
}

pub fn migrations() -> Result<Vec<Migration>> {
    let mut migrations = Vec::new();
    for (name, test) in tests()? {
        migrations.extend(test.migration(&name).context(name)?);
    }
    Ok(migrations)
}

/// The inputs of the migrations that can be moved into the sandbox.
pub fn inputs() -> Result<Vec<Case>> {
    let migrations = tests()?.into_iter().filter(|(_, test)| test.from.is_some());
    let inputs = migrations.map(|(_, test)| localise(&test.input));
    Ok(inputs.filter(|input| guard::admit(&input.corefile).is_ok()).collect())
}

fn tests() -> Result<Vec<(String, Test)>> {
    let mut tests = Vec::new();
    for (file, path) in paths::files(&paths::path(CASES), "toml")? {
        let cases = toml::from_str::<TestFile>(&fs::read_to_string(path)?)?.case;
        tests.extend(cases.into_iter().map(|test| (format!("{file}/{}", test.name), test)));
    }
    Ok(tests)
}

/// The names in `cannot-run.toml`.
pub fn excused() -> Result<Vec<String>> {
    let list: CannotRun = toml::from_str(&fs::read_to_string(paths::path(CANNOT_RUN))?)?;
    let mut names = Vec::new();
    for group in list.group {
        ensure!(!group.reason.trim().is_empty(), "{CANNOT_RUN} gives no reason for {:?}", group.cases);
        names.extend(group.cases);
    }
    Ok(names)
}

/// A line for each migration that is neither seen to start nor excused, and for each excuse that is not needed.
/// A target that `releases.toml` marks as never run can have neither a recording nor an excuse.
pub fn faults(migrations: &[Migration], excused: &[String], recorded: &Results) -> Vec<String> {
    let mut faults = Vec::new();
    let migrations: Vec<_> = migrations.iter().filter(|migration| migration.target.was_run()).collect();
    for Migration { name, target, output } in &migrations {
        let Some(output) = output else {
            if !excused.contains(name) {
                faults.push(format!("{name} cannot be run: change the case, or give the reason in {CANNOT_RUN}"));
            }
            continue;
        };
        match recorded.outcome(output, *target) {
            Some(outcome) if outcome.kind == Kind::Started => {}
            Some(outcome) => faults.push(format!("{name} did not start on {target} ({outcome}): {output}")),
            None => faults.push(format!("{name} is not recorded on {target}: {output}")),
        }
    }
    for name in excused {
        if !migrations.iter().any(|migration| migration.name == *name && migration.output.is_none()) {
            faults.push(format!("{name} needs no excuse: take it out of {CANNOT_RUN}"));
        }
    }
    faults
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CannotRun {
    group: Vec<Excuse>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Excuse {
    reason: String,
    cases: Vec<String>,
}

#[derive(Deserialize)]
struct TestFile {
    case: Vec<Test>,
}

/// The keys of a test case that decide its output. The engine's own harness reads the rest.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Test {
    name: String,
    from: Option<String>,
    to: String,
    deprecations: bool,
    defaults: Option<bool>,
    accept: Vec<String>,
    skip: Vec<String>,
    input: String,
    error: Option<String>,
}

impl Test {
    fn migration(self, name: &str) -> Result<Option<Migration>> {
        if self.from.is_none() || self.error.is_some() {
            return Ok(None);
        }
        let mut options = Options::on(&self.to);
        options.from = self.from;
        options.deprecations = self.deprecations;
        options.defaults = self.defaults;
        options.accept = self.accept;
        options.skip = self.skip;
        let report = migrate(&self.input, &options)?;
        let output = match report.verdict {
            Verdict::Starts => in_sandbox(&report.output.context("the migration has no output")?, report.to)?,
            _ if report.edits.is_empty() => return Ok(None),
            _ => None,
        };
        Ok(Some(Migration { name: name.into(), target: report.to, output }))
    }
}

/// None if the guard refuses the file, or if moving its addresses to loopback stops it from starting.
fn in_sandbox(corefile: &str, target: Release) -> Result<Option<Case>> {
    let case = localise(corefile);
    if guard::admit(&case.corefile).is_err() || !predict(&case)?.starts.contains(target) {
        return Ok(None);
    }
    Ok(Some(case))
}
