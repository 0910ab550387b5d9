//! A seeded sample of rollouts. Each stage's file must start on the release that then runs.
//!
//! A line of the sample has, between tabs: the source, the target, whether new defaults are added, and the file.

use std::collections::BTreeSet;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use corefile_migrate::{Options, Release, Releases, Report, StageChange, Verdict, migrate};
use fastrand::Rng;

use crate::agreement::predict;
use crate::case::Case;
use crate::outcome::Kind;
use crate::results::Results;
use crate::{engine_tests, guard, paths};

pub const GROUP: &str = "rollouts";

const SAMPLE: &str = "rollouts.txt";
/// Most draws need no change to the file, and are passed over.
const DRAWS_PER_MOVE: usize = 200;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    input: Case,
    from: Release,
    to: Release,
    defaults: bool,
}

/// Up to `count` moves between `releases` that change the file. The files are the inputs of the engine's tests.
pub fn draw(seed: u64, count: usize, releases: Releases) -> Result<BTreeSet<Move>> {
    let (inputs, mut rng, mut sample) = (engine_tests::inputs()?, Rng::with_seed(seed), BTreeSet::new());
    for _ in 0..count * DRAWS_PER_MOVE {
        let input = rng.choice(&inputs).context("the engine's tests have no migration")?.clone();
        let sources = Vec::from_iter((predict(&input)?.starts & releases).iter());
        let (Some(from), Some(to)) = (rng.choice(sources), rng.choice(Vec::from_iter(releases.iter()))) else {
            continue;
        };
        let drawn = Move { input, from, to, defaults: rng.u8(..4) == 0 };
        let report = drawn.report()?;
        let can_run = report.rollout.iter().all(|stage| guard::admit(&stage.output).is_ok());
        if sample.len() < count
            && from != to
            && report.verdict == Verdict::Starts
            && !report.edits.is_empty()
            && can_run
        {
            sample.insert(drawn);
        }
    }
    Ok(sample)
}

pub fn save(sample: &BTreeSet<Move>) -> Result<()> {
    Ok(fs::write(paths::path(SAMPLE), sample.iter().map(|drawn| format!("{drawn}\n")).collect::<String>())?)
}

pub fn load() -> Result<Vec<Move>> {
    let text = fs::read_to_string(paths::path(SAMPLE))?;
    text.lines().map(|line| Move::parse(line).with_context(|| format!("in {SAMPLE}: {line}"))).collect()
}

/// The file after each stage, with the release that then runs.
pub fn stages(sample: &[Move]) -> Result<Vec<(Case, Release)>> {
    let mut stages = Vec::new();
    for drawn in sample {
        let (report, mut running) = (drawn.report()?, drawn.from);
        if report.rollout.is_empty() {
            bail!("it has no rollout any more: {drawn}");
        }
        for stage in report.rollout {
            if stage.change != StageChange::Corefile {
                running = drawn.to;
            }
            stages.push((Case::without_layout(&stage.output), running));
        }
    }
    Ok(stages)
}

/// A line for each stage that was not seen to start.
pub fn faults(sample: &[Move], recorded: &Results) -> Result<Vec<String>> {
    let fault = |(file, release): (Case, Release)| match recorded.outcome(&file, release) {
        Some(outcome) if outcome.kind == Kind::Started => None,
        Some(outcome) => Some(format!("did not start on {release} ({outcome}): {file}")),
        None => Some(format!("not recorded on {release}: {file}")),
    };
    Ok(stages(sample)?.into_iter().filter_map(fault).collect())
}

impl Move {
    fn parse(line: &str) -> Result<Self> {
        let [from, to, defaults, input] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("it needs four fields")
        };
        let release = |name| Release::named(name).with_context(|| format!("`{name}` is no release"));
        Ok(Self { input: Case::parse(input)?, from: release(from)?, to: release(to)?, defaults: defaults.parse()? })
    }

    fn report(&self) -> Result<Report> {
        let mut options = Options::new(self.from.version(), self.to.version());
        options.defaults = Some(self.defaults);
        Ok(migrate(&self.input.corefile, &options)?)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}\t{}\t{}", self.from, self.to, self.defaults, self.input)
    }
}
