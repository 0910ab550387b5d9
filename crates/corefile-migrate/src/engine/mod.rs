//! Checks and repairs bare Corefiles.

mod job;

pub use job::*;

use crate::error::Error;
use crate::release::Releases;
use crate::report::{Compatibility, Finding, Severity};

pub fn run(job: &Job) -> Result<Outcome, Error> {
    let mut outcome = Outcome { edits: vec![Vec::new(); job.sources.len()], ..Outcome::default() };
    let mut fails = Releases::NONE;
    for (source, given) in job.sources.iter().enumerate().filter(|(_, source)| source.role == Role::Corefile) {
        let (finding, span) = match corefile_syntax::parse(given.text).error {
            Some(error) => {
                fails = Releases::ALL;
                (Finding::unplaced("syntax-error", Severity::Error, error.to_string()), error.span)
            }
            None => (Finding::unplaced("not-catalogued", Severity::Warning, "The plugins were not checked."), 0..0),
        };
        outcome.notes.push(Note { finding, place: Some(Place { source, span }), changes: Vec::new() });
    }
    outcome.input = Compatibility::new(fails, Releases::ALL);
    outcome.output = outcome.input;
    Ok(outcome)
}
