//! Finds the Corefiles in what was pasted, hands them to the engine, and splices the result back.

mod encoding;

use corefile_syntax::{Locator, apply};
pub use encoding::{Encoding, decode};

use crate::engine::{self, Build, Job, Migration, Note, Place, Role, Source};
use crate::error::Error;
use crate::options::Options;
use crate::report::{Finding, MissingImport, Report, SCHEMA};
use crate::version::{ReadVersion, read_version};

/// Larger input is refused.
pub const MAX_INPUT_BYTES: usize = 10 << 20;

/// Repairs `text` for `options.to`, changing only the bytes that must change.
pub fn migrate(text: &str, options: &Options) -> Result<Report, Error> {
    let from =
        options.from.as_deref().ok_or_else(|| Error::new("from: give the release that runs this file today."))?;
    run(text, options, Some(read_version(from).map_err(|error| error.in_argument("from"))?))
}

/// Says whether `options.to` starts with `text` as it is.
pub fn check(text: &str, options: &Options) -> Result<Report, Error> {
    run(text, options, None)
}

fn run(text: &str, options: &Options, from: Option<ReadVersion>) -> Result<Report, Error> {
    if text.len() > MAX_INPUT_BYTES {
        return Err(Error::new("The input is larger than the limit of 10 MiB."));
    }
    let to = read_version(if options.to.is_empty() { "latest" } else { &options.to });
    let to = to.map_err(|error| error.in_argument("to"))?;
    let locator = std::cell::RefCell::new(Locator::new(text));
    let id = |code: &str, place: &Place| {
        let at = locator.borrow_mut().locate(place.span.start);
        (format!("{code}:{}:{}", at.line, at.column), at)
    };
    let choice = |code: &str, place: &Place| {
        let (id, _) = id(code, place);
        if options.skip.contains(&id) { Some(false) } else { options.accept.contains(&id).then_some(true) }
    };
    let migration = from.as_ref().map(|from| Migration {
        from: from.release,
        deprecations: options.deprecations,
        defaults: options.defaults,
        choice: &choice,
        probes_ready: false,
    });
    let sources = [Source { text, role: Role::Corefile, conditional: false }];
    let job = Job { sources: &sources, resolve: &|_, _| None, to: to.release, migration, build: Build::Unknown };
    let mut outcome = engine::run(&job)?;

    let mut findings: Vec<Finding> = from.iter().chain([&to]).filter_map(ReadVersion::remark).collect();
    for Note { mut finding, place, changes } in outcome.notes {
        finding.id = finding.code.into();
        if let Some(place) = place {
            let (id, at) = id(finding.code, &place);
            (finding.id, finding.line, finding.column, finding.span) = (id, at.line, at.column, Some(place.span));
        }
        if let Some(fix) = &mut finding.fix {
            fix.spans = changes.into_iter().map(|place| place.span).collect();
        }
        findings.push(finding);
    }
    findings.sort_by_key(|finding| (finding.severity, finding.line, finding.column));
    let edits = outcome.edits.swap_remove(0);
    let output = apply(text, &edits).map_err(|error| Error::new(error.to_string()))?;
    Ok(Report {
        schema: SCHEMA,
        from: from.as_ref().map(|from| from.release),
        to: to.release,
        verdict: outcome.output.verdict(to.release),
        output: from.is_some().then_some(output),
        findings,
        order: outcome.order,
        input_releases: outcome.input,
        output_releases: outcome.output,
        files: Vec::new(),
        missing_imports: outcome
            .missing_imports
            .into_iter()
            .map(|(_, pattern)| MissingImport { pattern, file: None })
            .collect(),
        edits,
    })
}
