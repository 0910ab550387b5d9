//! Checks and repairs bare Corefiles: build the model, check it, apply fixes, and again until nothing is left to fix.

mod applier;
mod attempt;
mod blame;
mod draft;
mod job;
mod ledger;
mod moves;
mod round;
mod route_changes;

use attempt::{Attempt, attempt};
use job::Tactic;
pub use job::{Job, Outcome};

use crate::catalog::Code;
use crate::error::Error;
use crate::verdict::Verdict;

/// Real files need fewer than ten. Fixes that undo each other must not go on for ever.
const MAX_ROUNDS: usize = 32;

pub fn run(job: &Job) -> Result<Outcome, Error> {
    let (Attempt { mut outcome, has_offers, moves, .. }, held_back) = best_attempt(job)?;
    moves.tell_applied(&mut outcome.findings);
    // The user should know what an offered fix does before accepting it. If a trial passes a limit, nothing is added.
    if has_offers && let Ok(trial) = attempt(job, Tactic { held_back: &held_back, is_trial: true }, MAX_ROUNDS) {
        trial.moves.tell_offered(&mut outcome.findings);
    }
    Ok(outcome)
}

/// An optional fix is left out if it would stop a file that starts without it. Gives the codes of those too.
fn best_attempt(job: &Job) -> Result<(Attempt, Vec<Code>), Error> {
    let without = |held_back: &[Code]| attempt(job, Tactic { held_back, is_trial: false }, MAX_ROUNDS);
    let with_all = without(&[])?;
    if with_all.suspects.is_empty() {
        return Ok((with_all, Vec::new()));
    }
    let fails = |attempt: &Attempt| attempt.outcome.output.verdict(job.goal.to) == Verdict::Fails;
    let mut held_back = with_all.suspects.clone();
    let mut best = without(&held_back)?;
    if fails(&best) {
        return Ok((with_all, Vec::new()));
    }
    // Let back in each kind of fix that does no harm.
    for code in with_all.suspects {
        let fewer: Vec<_> = held_back.iter().copied().filter(|&other| other != code).collect();
        if fewer.is_empty() {
            break;
        }
        let next = without(&fewer)?;
        if !fails(&next) {
            (best, held_back) = (next, fewer);
        }
    }
    Ok((best, held_back))
}
