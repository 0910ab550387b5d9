//! The outputs of migrations whose verdict is `starts`, each with the target that must start it.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use corefile_migrate::{Options, Release, Releases, Verdict, migrate};

use crate::agreement::predict;
use crate::case::Case;
use crate::results::{Results, Runs};
use crate::{fixtures, guard, rollouts};

pub const GROUP: &str = "migrations";

/// Each recorded case, taken across each change that stops it: to the first release beyond, and to the last.
pub fn of_recorded_cases() -> Result<Vec<(Case, Release)>> {
    let mut outputs = Vec::new();
    for (_, results) in Results::load_all()?.iter().filter(|(name, _)| name != GROUP && name != rollouts::GROUP) {
        for (case, _) in conclusive(results) {
            for (from, to) in crossings(predict(case)?.starts) {
                outputs.extend(output(case, from, to)?.map(|output| (output, to)));
            }
        }
    }
    Ok(outputs)
}

/// Each case of a group, taken from the oldest and the newest release that started it to each of `targets`.
pub fn of_group(name: &str, targets: Releases) -> Result<Vec<(Case, Release)>> {
    let mut outputs = Vec::new();
    for (case, runs) in conclusive(&Results::load(name)?) {
        let started = runs.iter().filter(|(_, run)| run.starts() == Some(true)).map(|(&release, _)| release);
        let unchanged = Case::without_layout(&case.corefile);
        for from in started.clone().min().into_iter().chain(started.max()) {
            for to in targets.iter() {
                outputs
                    .extend(output(case, from, to)?.filter(|output| *output != unchanged).map(|output| (output, to)));
            }
        }
    }
    Ok(outputs)
}

pub fn merge(outputs: Vec<(Case, Release)>) -> BTreeMap<Case, Releases> {
    let mut targets = BTreeMap::<_, Releases>::new();
    for (case, target) in outputs {
        *targets.entry(case).or_default() |= target.into();
    }
    targets
}

/// A case that lacks a file would lack it after a migration too.
fn conclusive(results: &Results) -> impl Iterator<Item = (&Case, &Runs)> {
    results.cases.iter().filter(|(_, runs)| runs.values().all(|run| run.starts().is_some()))
}

fn output(case: &Case, from: Release, to: Release) -> Result<Option<Case>> {
    let options = fixtures::with_imports(&case.corefile, Options::new(from.version(), to.version()));
    let report = migrate(&case.corefile, &options).map_err(|error| anyhow!("{error}: {case}"))?;
    let output = report.output.filter(|_| report.verdict == Verdict::Starts && report.files.is_empty());
    Ok(output.map(|output| Case::without_layout(&output)).filter(|case| guard::admit(&case.corefile).is_ok()))
}

fn crossings(starts: Releases) -> impl Iterator<Item = (Release, Release)> {
    (!starts).runs().flat_map(move |(first, last)| {
        let older = (starts - Releases::since(first)).last();
        let newer = (starts & Releases::since(last)).first();
        [older.map(|from| (from, first)), older.map(|from| (from, last)), newer.map(|from| (from, last))]
            .into_iter()
            .flatten()
    })
}
