//! Checks and repairs bare Corefiles: build the model, check it, apply fixes, and again until nothing is left to fix.

mod applier;
mod attempt;
mod draft;
mod job;
mod ledger;
mod round;

use attempt::{Attempt, attempt};
pub use job::{Job, Outcome};

use crate::error::Error;
use crate::verdict::Verdict;

/// Real files need fewer than ten. Fixes that undo each other must not go on for ever.
const MAX_ROUNDS: usize = 32;

/// An optional fix is left out if it would stop a file that starts without it.
pub fn run(job: &Job) -> Result<Outcome, Error> {
    let with_all = attempt(job, &[], MAX_ROUNDS)?;
    if with_all.suspects.is_empty() {
        return Ok(with_all.outcome);
    }
    let fails = |attempt: &Attempt| attempt.outcome.output.verdict(job.goal.to) == Verdict::Fails;
    let mut held_back = with_all.suspects.clone();
    let mut best = attempt(job, &held_back, MAX_ROUNDS)?;
    if fails(&best) {
        return Ok(with_all.outcome);
    }
    // Let back in each kind of fix that does no harm.
    for code in with_all.suspects {
        let fewer: Vec<_> = held_back.iter().copied().filter(|&other| other != code).collect();
        if fewer.is_empty() {
            break;
        }
        let next = attempt(job, &fewer, MAX_ROUNDS)?;
        if !fails(&next) {
            (best, held_back) = (next, fewer);
        }
    }
    Ok(best.outcome)
}
