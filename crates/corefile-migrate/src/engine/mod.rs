//! Checks and repairs bare Corefiles: parse, check, edit, and again until nothing is left to edit.

mod draft;
mod expand;
mod job;
mod ledger;
mod program;

use corefile_syntax::{Word, words};
pub use draft::Draft;
pub use job::*;
pub use ledger::{Ledger, place_of};
pub use program::{Line, Program, Server, Stanza, is_masked, is_variable};

use crate::catalog::PLUGINS;
use crate::check::{self, Checked, Effect, Key};
use crate::error::Error;
use crate::release::{Release, Releases};
use crate::report::{Finding, Order, Severity, Verdict};
use crate::rewrite::{Phase, Repairs};

pub fn run(job: &Job) -> Result<Outcome, Error> {
    let from = job.migration.as_ref().map(|migration| migration.from);
    let mut drafts: Vec<Draft> = job.sources.iter().map(|source| Draft::new(source.text)).collect();
    let (mut ledger, mut outcome, mut phase) = (Ledger::default(), Outcome::default(), Phase::default());
    let mut wrong_source = None;
    for round in 0.. {
        let edits = {
            let sources: Vec<Vec<Word>> = (0..).zip(&drafts).map(|(file, draft)| words(&draft.text, file)).collect();
            let mut program = expand::expand(job, &sources)?;
            let checked = check::check(&mut program, &sources, job);
            if round == 0 {
                outcome.input = checked.compatibility();
                wrong_source = from.filter(|&from| from != job.to).and_then(|from| refused_by_source(&checked, from));
            }
            let edits = Repairs::new(job, &drafts, &checked, &mut ledger).propose(&program, &mut phase);
            if edits.iter().all(Vec::is_empty) {
                report_problems(job, &drafts, &checked, &mut ledger);
                describe_output(&program, &checked, &mut outcome);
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
    Ok(outcome)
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
    outcome.missing_imports = program.missing.iter().map(|word| (word.file as usize, word.value.to_string())).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    outcome.missing_imports.retain(|import| seen.insert(import.clone()));
    let used = program.servers.iter().fold(0, |used, server| used | server.plugins);
    outcome.plugins = PLUGINS.iter().filter(|plugin| used & plugin.bit != 0).map(|plugin| plugin.name).collect();
    for (stanza, plugin) in program.servers.iter().flat_map(Server::stock) {
        if let Some(address) = plugin.address.map(|default| stanza.args().first().map_or(default, |word| &word.value)) {
            outcome.listeners.push((plugin.name, address.rsplit(':').next().and_then(|port| port.parse().ok())));
        }
    }
    outcome.lowest_port = program.servers.iter().flat_map(Key::all).filter_map(|key| key.port()).min();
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
