//! Checks and repairs bare Corefiles: parse, check, edit, and again until nothing is left to edit.

mod draft;
mod expand;
mod growth;
mod job;
mod ledger;
mod program;

use corefile_syntax::{Word, words};
pub use draft::Draft;
pub use job::*;
pub use ledger::{Ledger, place_of};
pub use program::{Line, Program, Server, Stanza, is_masked, is_variable};
use rustc_hash::FxHashSet;

use crate::catalog::PLUGINS;
use crate::check::{self, Checked, Effect, Key};
use crate::error::Error;
use crate::release::{Release, Releases};
use crate::report::{Compatibility, Finding, Order, Severity, Verdict};
use crate::rewrite::{Phase, Repairs};

/// Real files need fewer than ten. Fixes that undo each other must not go on for ever.
const MAX_ROUNDS: usize = 32;

/// An optional fix is left out if it would stop a file that starts without it.
pub fn run(job: &Job) -> Result<Outcome, Error> {
    let with_all = attempt(job, Vec::new())?;
    if with_all.suspects.is_empty() {
        return Ok(with_all.outcome);
    }
    let fails = |attempt: &Attempt| attempt.outcome.output.verdict(job.to) == Verdict::Fails;
    let mut held_back = with_all.suspects.clone();
    let mut best = attempt(job, held_back.clone())?;
    if fails(&best) {
        return Ok(with_all.outcome);
    }
    for code in with_all.suspects {
        let fewer: Vec<_> = held_back.iter().copied().filter(|&other| other != code).collect();
        if fewer.is_empty() {
            break;
        }
        let next = attempt(job, fewer.clone())?;
        if !fails(&next) {
            (best, held_back) = (next, fewer);
        }
    }
    Ok(best.outcome)
}

struct Attempt {
    outcome: Outcome,
    /// If the output fails only on lines that the target took before: the codes of the optional fixes applied unasked.
    suspects: Vec<&'static str>,
}

fn attempt(job: &Job, held_back: Vec<&'static str>) -> Result<Attempt, Error> {
    let from = job.migration.as_ref().map(|migration| migration.from);
    let mut drafts: Vec<Draft> = job.sources.iter().map(|source| Draft::new(source.text)).collect();
    let (mut ledger, mut outcome, mut phase) = (Ledger::default(), Outcome::default(), Phase::default());
    let (mut wrong_source, mut refused_at_first, mut suspects) = (None, FxHashSet::default(), Vec::new());
    ledger.held_back = held_back;
    for round in 0.. {
        let edits = {
            let sources: Vec<Vec<Word>> = (0..).zip(&drafts).map(|(file, draft)| words(&draft.text, file)).collect();
            let mut program = expand::expand(job, &sources)?;
            let checked = check::check(&mut program, &sources, job);
            if round == 0 {
                outcome.input = checked.compatibility();
                wrong_source = from.filter(|&from| from != job.to).and_then(|from| refused_by_source(&checked, from));
            }
            if round == 0 && job.migration.is_some() {
                refused_at_first.extend(refused_lines(&checked, job.to, &drafts));
            }
            if round == MAX_ROUNDS {
                phase = Phase::Notes;
                ledger.notes.push(unfinished());
            }
            let edits = Repairs::new(job, &drafts, &checked, &mut ledger).propose(&program, &mut phase);
            if ledger.is_overgrown() {
                let limit = ledger::MAX_WRITTEN_BYTES >> 20;
                return Err(Error::new(format!("The fixes would add more than the limit of {limit} MiB.")));
            }
            if edits.iter().all(Vec::is_empty) {
                let fails = checked.compatibility().verdict(job.to) == Verdict::Fails;
                if fails && !refused_lines(&checked, job.to, &drafts).any(|line| refused_at_first.contains(&line)) {
                    suspects = std::mem::take(&mut ledger.optional);
                }
                report_problems(job, &drafts, &checked, &mut ledger);
                describe_output(&program, &checked, &mut outcome);
                if round == MAX_ROUNDS {
                    outcome.output = Compatibility::new(outcome.output.fails(), Releases::ALL);
                }
                break;
            }
            edits
        };
        for (draft, edits) in drafts.iter_mut().zip(edits).filter(|(_, edits)| !edits.is_empty()) {
            draft.apply(edits)?;
        }
    }
    outcome.edits = drafts.iter().map(Draft::edits).collect();
    let fails = outcome.output.verdict(job.to) == Verdict::Fails;
    outcome.order = from.filter(|_| !fails).map(|from| order(&outcome, from, job.to, ledger.differs_on));
    outcome.notes = ledger.notes;
    // A file that no release starts has errors enough.
    outcome.notes.extend(wrong_source.filter(|_| !fails || outcome.input.fails() != Releases::ALL));
    outcome.notes.extend(from.and_then(|_| bad_target(job.to)));
    Ok(Attempt { outcome, suspects })
}

/// The source and the given offset of each line that `release` refuses.
fn refused_lines(checked: &Checked, release: Release, drafts: &[Draft]) -> impl Iterator<Item = (u32, usize)> {
    let refused = checked.worth_telling(release).filter(|problem| problem.effect == Effect::Refused);
    refused.map(|problem| (problem.head.file, drafts[problem.head.file as usize].origin(problem.head.span()).start))
}

fn unfinished() -> Note {
    let message =
        format!("The fixes did not settle in {MAX_ROUNDS} rounds, so some may be missing. Migrate the result again.");
    Note {
        finding: Finding::unplaced("fixes-unfinished", Severity::Warning, message),
        place: None,
        changes: Vec::new(),
    }
}

fn report_problems(job: &Job, drafts: &[Draft], checked: &Checked, ledger: &mut Ledger) {
    let from = job.migration.as_ref().map(|migration| migration.from);
    for problem in checked.worth_telling(job.to) {
        let place = place_of(drafts, problem.culprit(job.to));
        if !ledger.blame(&place_of(drafts, problem.head), problem.severity()) {
            let finding = problem.explain(job.to, from);
            if ledger.find(&place, finding.code).is_none() {
                ledger.record(place, finding, Vec::new());
            }
        }
    }
}

fn describe_output(program: &Program, checked: &Checked, outcome: &mut Outcome) {
    outcome.output = checked.compatibility();
    outcome.missing_imports = distinct_patterns(&program.missing);
    outcome.file_imports = distinct_patterns(&program.file_imports);
    let used = program.servers.iter().fold(0, |used, server| used | server.plugins);
    outcome.plugins = PLUGINS.iter().filter(|plugin| used & plugin.bit != 0).map(|plugin| plugin.name).collect();
    for (stanza, plugin) in program.servers.iter().flat_map(Server::stock) {
        if let Some(address) = plugin.address.map(|default| stanza.args().first().map_or(default, |word| &word.value)) {
            outcome.listeners.push((plugin.name, address.rsplit(':').next().and_then(|port| port.parse().ok())));
        }
    }
    outcome.lowest_port = program.servers.iter().flat_map(Key::all).filter_map(|key| key.port()).min();
}

fn distinct_patterns(patterns: &[&Word]) -> Vec<(usize, String)> {
    let mut seen = FxHashSet::default();
    let distinct = patterns.iter().filter(|word| seen.insert((word.file, &word.value)));
    distinct.map(|word| (word.file as usize, word.value.to_string())).collect()
}

fn refused_by_source(checked: &Checked, from: Release) -> Option<Note> {
    let problem = checked.worth_telling(from).find(|problem| problem.effect == Effect::Refused)?;
    let cause = problem.explain(from, None);
    let fitting = match !checked.compatibility().fails() {
        Releases::NONE => "No release starts with it as it is.".into(),
        fitting => format!("As it is, it fits {fitting}: is the source release right?"),
    };
    let message =
        format!("The file as given does not start on the source release, {from}. {} {fitting}", cause.message);
    let finding =
        Finding { code: "source-refuses-input", severity: Severity::Warning, message: message.into(), ..cause };
    let place = Place { source: problem.at.file as usize, span: problem.at.span() };
    Some(Note { finding, place: Some(place), changes: Vec::new() })
}

fn bad_target(to: Release) -> Option<Note> {
    let (why, instead) = to.avoid()?;
    let finding = Finding::unplaced(
        "release-to-avoid",
        Severity::Warning,
        format!("Avoid {to}. {why} Move to {instead} instead."),
    );
    Some(Note { finding: Finding { release: Some(to), ..finding }, place: None, changes: Vec::new() })
}

fn order(outcome: &Outcome, from: Release, to: Release, differs_on: Releases) -> Order {
    let changed = outcome.edits.iter().any(|edits| !edits.is_empty());
    match (outcome.output.fails() | differs_on).contains(from) {
        false if changed => Order::BeforeImage,
        false => Order::ImageOnly,
        true if outcome.input.fails().contains(to) => Order::WithImage,
        true => Order::AfterImage,
    }
}
