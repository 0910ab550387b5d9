//! What must hold for any Corefile, tried on generated ones.

use corefile_migrate::{Code, Options, Report, Severity, Verdict, check, compare_routes, migrate};
use corefile_syntax::{TokenKind, apply, parse, tokens};
use fastrand::Rng;

use crate::generated::{corefile, options, seeds, stanzas};

#[test]
fn migrations_keep_their_promises() {
    let seeds = seeds();
    let (stanzas, mut edited, mut started) = (stanzas(), 0, 0);
    let mut faults = Vec::new();
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let (input, mut options) = (corefile(rng, &stanzas), options(rng));
        let run = |options: &Options| {
            migrate(&input, options).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{input}"))
        };
        let mut report = run(&options);
        let context = |report: &Report| {
            format!(
                "seed {seed}, {:?} to {}:\n{input}\n=>\n{}",
                report.from,
                report.to,
                report.output.as_ref().unwrap()
            )
        };
        if rng.bool() {
            // Accept whatever is offered, and whatever that brings to light.
            while let Some(offer) = report.findings.iter().find(|f| f.fix.as_ref().is_some_and(|fix| !fix.applied)) {
                assert!(!options.accept.contains(&offer.id), "{} is not applied; {}", offer.id, context(&report));
                options.accept.push(offer.id.clone());
                report = run(&options);
            }
            // One fix can do away with another's finding, and `route` refuses an id that names none.
            options.accept.retain(|id| report.findings.iter().any(|finding| finding.id == *id));
        }
        if let Err(fault) = promises(&input, &options, &report) {
            faults.push(format!("{fault}; {}", context(&report)));
        }
        edited += u64::from(!report.edits.is_empty());
        started += u64::from(report.verdict == Verdict::Starts);
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults, the shortest:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n\n")
    );
    assert!(
        edited > seeds / 4 && started > seeds / 10,
        "the generator is too tame: {edited} edited, {started} started"
    );
}

fn promises(input: &str, options: &Options, report: &Report) -> Result<(), String> {
    let ensure = |holds: bool, promise: &str| holds.then_some(()).ok_or_else(|| format!("broken: {promise}"));
    let output = report.output.as_deref().unwrap();
    ensure(apply(input, &report.edits).as_deref() == Ok(output), "bytes outside the edits are unchanged")?;

    let applied = report.findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.applied);
    let spans: Vec<_> = applied.flat_map(|fix| &fix.spans).collect();
    let explained = |edit: &corefile_migrate::Edit| {
        spans.iter().any(|span| span.start <= edit.span.end && edit.span.start <= span.end)
    };
    ensure(report.edits.iter().all(explained), "every edit has a finding")?;

    let kept = comments(output);
    ensure(comments(input).iter().all(|comment| kept.contains(comment)), "every comment survives")?;
    ensure(!input.contains("\r\n") || !output.replace("\r\n", "").contains('\n'), "line ends survive")?;
    ensure(parse(input).error.is_some() || parse(output).error.is_none(), "the output parses")?;

    let mut again = options.clone();
    again.accept.clear();
    let second = migrate(output, &again).unwrap().output.unwrap();
    ensure(second == output, &format!("a second migration changes nothing, but gave\n{second}\n"))?;

    // The query that a finding gives does show it.
    for finding in report.findings.iter().filter(|finding| finding.kind == Code::RouteChanged) {
        let routes = compare_routes(input, options, finding.query.as_ref().unwrap());
        ensure(routes.is_ok_and(|routes| !routes.same), &format!("`route` agrees with {}", finding.id))?;
    }

    let checked = check(output, &Options::on(&options.to)).unwrap();
    ensure(checked.verdict == report.verdict, "the verdict is that of a check of the output")?;
    ensure(checked.input_releases == report.output_releases, "all releases at once agree with a check")?;
    for report in [report, &checked] {
        let errors = report.findings.iter().any(|finding| finding.severity == Severity::Error);
        ensure(errors == (report.verdict == Verdict::Fails), "there is an error exactly when it fails")?;
        let unique = |(at, finding): (usize, &corefile_migrate::Finding)| {
            report.findings[..at].iter().all(|other| other.id != finding.id)
        };
        ensure(report.findings.iter().enumerate().all(unique), "ids are unique")?;
    }
    Ok(())
}

fn comments(text: &str) -> Vec<&str> {
    tokens(text).filter(|token| token.kind == TokenKind::Comment).map(|token| &text[token.span]).collect()
}
