//! Runs what has not been run yet, the most telling releases first.

use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result};
use corefile_migrate::{Compatibility, Release, Releases};

use crate::agreement::predict;
use crate::case::{Case, Group};
use crate::outcome::{Kind, Outcome};
use crate::results::{Results, Runs};
use crate::server::Binaries;

/// A run mostly waits, so there are more of them at once than there are cores.
const RUNS_PER_CORE: usize = 6;
const SAVE_EVERY: usize = 40;
/// CoreDNS starts some files only now and then, by the order of a Go map. `fails` is right for those.
const RETRIES: usize = 30;

/// Runs each case on the releases that `next` picks from its runs so far. Returns the number of new runs.
pub fn record(
    binaries: &Binaries,
    group: &Group,
    next: impl Fn(&Case, &Runs) -> Result<Option<Release>> + Sync,
) -> Result<usize> {
    let results = Mutex::new((Results::load(&group.name)?, 0));
    let lock = || results.lock().expect("no recorder panics");
    let counts = in_parallel(&group.cases, |case| {
        let mut runs = lock().0.cases.get(case).cloned().unwrap_or_default();
        let before = runs.len();
        while let Some(release) = next(case, &runs)? {
            runs.insert(release, run(binaries, release, case).with_context(|| case.to_string())?);
        }
        let count = runs.len() - before;
        if count > 0 {
            let (results, changed) = &mut *lock();
            results.cases.insert(case.clone(), runs);
            *changed += 1;
            if *changed % SAVE_EVERY == 0 {
                results.save(&group.name)?;
            }
        }
        Ok(count)
    });
    lock().0.save(&group.name)?;
    Ok(counts?.into_iter().sum())
}

/// One run. A start against the verdict is tried again, and counts only if it never fails.
pub fn run(binaries: &Binaries, release: Release, case: &Case) -> Result<Outcome> {
    let retries = if predict(case)?.fails().contains(release) { RETRIES } else { 0 };
    let mut outcome = binaries.try_start(release, &case.corefile)?;
    for _ in 0..retries {
        if outcome.kind == Kind::Started {
            outcome = binaries.try_start(release, &case.corefile)?;
        }
    }
    Ok(outcome)
}

/// `work` on each item, in no particular order.
pub fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    let queue = Mutex::new(items.iter());
    let next = || queue.lock().expect("taking an item cannot panic").next();
    let workers = thread::available_parallelism()?.get() * RUNS_PER_CORE;
    thread::scope(|scope| {
        let drain = || std::iter::from_fn(next).map(&work).collect::<Vec<_>>();
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(drain)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("no worker panics")).collect()
    })
}

/// The release to run a case on next, of those that are `present`: around each change first, then those `wanted`.
pub fn next_release(runs: &Runs, predicted: Compatibility, present: Releases, wanted: Releases) -> Option<Release> {
    let all: Vec<_> = present.iter().collect();
    let open: Vec<_> = present.iter().filter(|release| !runs.contains_key(release)).collect();
    let neighbours = |release| Some((runs.range(..release).next_back()?.1, runs.range(release..).next()?.1));

    // The oldest, the newest, and both sides of each change that `check` predicts.
    let changes = all.windows(2).filter(|pair| predicted.verdict(pair[0]) != predicted.verdict(pair[1])).flatten();
    let edge = all.last().into_iter().chain(all.first()).chain(changes).find(|release| open.contains(release));

    // Halfway between two runs that went differently, until the release that changed is known.
    let halfway = || {
        let differs = |release: &&Release| neighbours(**release).is_some_and(|(old, new)| old.starts() != new.starts());
        let between: Vec<_> = open.iter().filter(differs).collect();
        between.get(between.len() / 2).copied()
    };

    // Between two releases that lack a plugin, `check` and the edges above are enough.
    let has_plugin = |release| !neighbours(release).is_some_and(|(old, new)| old.lacks_plugin() && new.lacks_plugin());
    let further = || open.iter().find(|&&release| wanted.contains(release) && has_plugin(release));

    edge.or_else(halfway).or_else(further).copied()
}
