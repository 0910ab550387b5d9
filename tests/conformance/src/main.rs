//! The conformance runner's commands. docs/conformance.md says how to use them.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use corefile_conformance::agreement::{Agreement, predict};
use corefile_conformance::answers::{self, Comparisons};
use corefile_conformance::case::{self, Case, Group};
use corefile_conformance::record::{in_parallel, next_release, record, run};
use corefile_conformance::results::{Results, Runs};
use corefile_conformance::routes::judge::Judgement;
use corefile_conformance::routes::recording;
use corefile_conformance::server::Binaries;
use corefile_conformance::{checkout, engine_tests, generate, migrations, rollouts, routes, sandbox, unjudged};
use corefile_migrate::{Release, Releases};

const USAGE: &str = "usage: corefile-conformance COMMAND, with COREDNS_BINARIES naming a folder of binaries
  record edges|main|all [GROUP...]  run the cases that have no result yet
  migrations [GROUP...]             start the output of migrations on their targets; a group goes to every binary
  answers                           compare replies before and after the migrations that have no current result
  rollouts [SEED COUNT]             start each stage of the sampled rollouts; with a seed, draw a new sample first
  routes record SEED COUNT          ask every binary who answers, on COUNT random files each
  routes report [SEED]              set `route` against the recorded answers, or those of one seed
  unjudged                          rewrite the list of recorded runs that cannot judge `check`
  live [GROUP...]                   run cases afresh on every binary, and record nothing
  report [GROUP...]                 set `check` against the recorded results
  checkout PATH                     list what a checkout of CoreDNS has and the catalog has not met";

/// They stand on both sides of the main breaks.
const MAIN_RELEASES: &str = "1.2.6 1.3.1 1.4.0 1.5.0 1.6.2 1.6.7 1.6.9 1.7.0 1.7.1 1.8.0 1.8.4 1.8.6 1.9.3 1.9.4 \
                             1.10.1 1.11.1 1.11.3 1.12.1 1.12.3 1.12.4 1.13.1 1.14.3 1.14.4 1.14.7";

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["record", "edges", names @ ..] => record_cases(Releases::NONE, names),
        ["record", "main", names @ ..] => record_cases(main_releases(), names),
        ["record", "all", names @ ..] => record_cases(Releases::ALL, names),
        ["migrations", names @ ..] => record_migrations(names),
        ["answers"] => compare_answers(),
        ["rollouts"] => record_rollouts(),
        ["rollouts", seed, count] => draw_rollouts(seed.parse().context(USAGE)?, count.parse().context(USAGE)?),
        ["checkout", path] => compare_checkout(Path::new(path)),
        ["routes", "record", seed, count] => record_routes(seed.parse().context(USAGE)?, count.parse().context(USAGE)?),
        ["routes", "report"] => report_routes(&[recording::GIVEN, recording::RANDOM], None),
        ["routes", "report", seed] => report_routes(&[recording::RANDOM], Some(seed.parse().context(USAGE)?)),
        ["unjudged"] => list_unjudged(),
        ["live", names @ ..] => live(names),
        ["report", names @ ..] => report_recorded(names),
        _ => bail!(USAGE),
    }
}

fn record_cases(wanted: Releases, names: &[&str]) -> Result<()> {
    sandbox::prepare()?;
    let binaries = binaries()?;
    for group in groups(names)? {
        let present = binaries.releases();
        let count = record(&binaries, &group, |case, runs| Ok(next_release(runs, predict(case)?, present, wanted)))?;
        println!("{}: {count} new runs", group.name);
    }
    Ok(())
}

fn record_migrations(names: &[&str]) -> Result<()> {
    sandbox::prepare()?;
    let binaries = binaries()?;
    let present = binaries.releases();
    let mut outputs = migrations::of_recorded_cases()?;
    let recorded = Results::load_merged()?;
    for migration in engine_tests::migrations()? {
        let Some(output) = migration.output else { continue };
        if recorded.outcome(&output, migration.target).is_some() {
            continue;
        }
        if !present.contains(migration.target) {
            println!("{} needs the binary of {}", migration.name, migration.target);
        }
        outputs.push((output, migration.target));
    }
    if !names.is_empty() {
        for group in groups(names)? {
            outputs.extend(migrations::of_group(&group.name, present)?);
        }
    }
    record_starts(&binaries, migrations::GROUP, outputs)
}

fn draw_rollouts(seed: u64, count: usize) -> Result<()> {
    rollouts::save(&rollouts::draw(seed, count, binaries()?.releases())?)?;
    record_rollouts()
}

fn record_rollouts() -> Result<()> {
    sandbox::prepare()?;
    let sample = rollouts::load()?;
    record_starts(&binaries()?, rollouts::GROUP, rollouts::stages(&sample)?)?;
    let faults = rollouts::faults(&sample, &Results::load(rollouts::GROUP)?)?;
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    println!("every stage of {} rollouts started", sample.len());
    Ok(())
}

/// Runs each file on its release, if the binary is there and the run is not yet recorded.
fn record_starts(binaries: &Binaries, name: &str, files: Vec<(Case, Release)>) -> Result<()> {
    let (files, present) = (migrations::merge(files), binaries.releases());
    let group = Group { name: name.into(), cases: files.keys().cloned().collect() };
    let count = record(binaries, &group, |case, runs| {
        Ok((files[case] & present).iter().find(|release| !runs.contains_key(release)))
    })?;
    println!("{name}: {count} new runs");
    Ok(())
}

fn compare_checkout(path: &Path) -> Result<()> {
    let unmet = checkout::unmet(path)?;
    ensure!(unmet.is_empty(), "the catalog has not met:\n{}", unmet.join("\n"));
    println!("the catalog has met every plugin, their order and every entry of the notes");
    Ok(())
}

fn compare_answers() -> Result<()> {
    sandbox::prepare()?;
    let (binaries, comparisons) = (binaries()?, Comparisons::load()?);
    let recorded = fs::read_to_string(corefile_conformance::path(answers::RESULTS))?;
    let lines = in_parallel(&comparisons.case, |case| {
        let same = case.result(&[])?;
        if recorded.lines().any(|line| line == same) {
            return Ok(same);
        }
        let differences = comparisons.differences(&binaries, case).unwrap_or_else(|error| vec![format!("{error:#}")]);
        case.result(&differences)
    })?;
    let lines = BTreeSet::from_iter(lines);
    write_lines(answers::RESULTS, &lines)?;
    let expected = comparisons.expected_results()?;
    let differing: Vec<_> = lines.difference(&expected).cloned().collect();
    ensure!(differing.is_empty(), "{}", differing.join("\n"));
    println!("the same answers in all {} comparisons", lines.len());
    Ok(())
}

fn record_routes(seed: u64, count: usize) -> Result<()> {
    sandbox::prepare()?;
    let binaries = binaries()?;
    for release in binaries.releases().iter() {
        println!("{release}: {} new files", routes::record::record(&binaries, release, seed, count)?);
    }
    Ok(())
}

fn report_routes(names: &[&str], seed: Option<u64>) -> Result<()> {
    let mut all_pass = true;
    for name in names {
        let mut runs = recording::load(name)?;
        runs.retain(|run| seed.is_none() || run.seed == seed);
        ensure!(!runs.is_empty(), "nothing to judge in {name}: run `routes record` first");
        let judgement = Judgement::of(&runs, routes::engine::outcomes);
        println!("{name}\n{judgement}\n");
        all_pass &= judgement.passes();
    }
    ensure!(all_pass, "`route` and CoreDNS disagree");
    Ok(())
}

fn list_unjudged() -> Result<()> {
    let lines = unjudged::lines(&Results::load_merged()?)?;
    write_lines(unjudged::LIST, &lines)?;
    println!("{} lines in {}", lines.len(), unjudged::LIST);
    Ok(())
}

fn write_lines(name: &str, lines: &BTreeSet<String>) -> Result<()> {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    Ok(fs::write(corefile_conformance::path(name), text)?)
}

fn live(names: &[&str]) -> Result<()> {
    if let Err(error) = sandbox::prepare() {
        println!("skipped the live run of CoreDNS: {error:#}");
        return Ok(());
    }
    let (binaries, mut agreement) = (binaries()?, Agreement::default());
    let cases: Vec<_> = groups(names)?.into_iter().flat_map(|group| group.cases).collect();
    let results = in_parallel(&cases, |case| {
        let run = |release| Ok((release, run(&binaries, release, case)?));
        Ok((case.clone(), binaries.releases().iter().map(run).collect::<Result<Runs>>()?))
    })?;
    results.iter().try_for_each(|(case, runs)| agreement.add(case, runs))?;
    report(&agreement)?;
    ensure!(agreement.agreed_fails > 0, "no run was seen to fail");
    Ok(())
}

fn report_recorded(names: &[&str]) -> Result<()> {
    let groups = Results::load_all()?;
    let wanted = groups.iter().filter(|(name, _)| names.is_empty() || names.contains(&name.as_str()));
    report(&Agreement::of(wanted.map(|(_, results)| results))?)?;
    if names.is_empty() {
        report_tested_migrations()?;
    }
    Ok(())
}

fn report_tested_migrations() -> Result<()> {
    let (migrations, excused) = (engine_tests::migrations()?, engine_tests::excused()?);
    let faults = engine_tests::faults(&migrations, &excused, &Results::load_merged()?);
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    let not_run = migrations.iter().filter(|migration| !migration.target.was_run()).count();
    let started = migrations.len() - not_run - excused.len();
    println!(
        "migrations in the engine's tests: {started} started, {} cannot be run, {not_run} to a release that was never run",
        excused.len()
    );
    Ok(())
}

fn report(agreement: &Agreement) -> Result<()> {
    println!("{agreement}");
    ensure!(agreement.disagreements.is_empty(), "`check` and CoreDNS disagree");
    ensure!(agreement.agreed_starts > 0, "too few runs could be judged");
    Ok(())
}

fn binaries() -> Result<Binaries> {
    let folder = env::var_os("COREDNS_BINARIES").context("set COREDNS_BINARIES to a folder of CoreDNS binaries")?;
    let binaries = Binaries { folder: fs::canonicalize(folder).context("COREDNS_BINARIES is not a folder")? };
    ensure!(!binaries.releases().is_empty(), "no file in COREDNS_BINARIES is named after a release, like `1.8.4`");
    Ok(binaries)
}

/// All of them, if none is named.
fn groups(names: &[&str]) -> Result<Vec<Group>> {
    let mut groups = case::written()?;
    groups.push(generate::generated()?);
    if let Some(name) = names.iter().find(|name| groups.iter().all(|group| group.name != **name)) {
        bail!("no group of cases is called `{name}`");
    }
    groups.retain(|group| names.is_empty() || names.contains(&group.name.as_str()));
    Ok(groups)
}

fn main_releases() -> Releases {
    MAIN_RELEASES.split_whitespace().filter_map(Release::named).fold(Releases::NONE, |all, one| all | one.into())
}
