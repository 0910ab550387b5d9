//! Holds `route` to who answered on real releases, with no binary at hand.

use corefile_conformance::routes::judge::Judgement;
use corefile_conformance::routes::recording::Query;
use corefile_conformance::routes::{engine, recording};
use corefile_migrate::{Code, Options, Verdict, check, compare_routes, migrate};

#[test]
fn route_predicts_the_given_answers() {
    assert_predicts(recording::GIVEN);
}

#[test]
fn route_predicts_the_answers_on_random_files() {
    assert_predicts(recording::RANDOM);
}

#[test]
fn no_plugin_that_answered_is_called_unreached() {
    let (mut warnings, mut faults) = (0, Vec::new());
    for run in recording::load(recording::RANDOM).unwrap() {
        let report = check(&run.corefile, &Options::on(&run.release)).unwrap();
        for finding in
            report.findings.iter().filter(|it| matches!(it.kind, Code::PluginUnreached | Code::UpstreamShadowed))
        {
            warnings += 1;
            // Reverse queries get past `hosts` and often `kubernetes`, and DS queries go to the parent, while all others
            // are kept from the line.
            let is_about_reverse = finding.query.as_ref().unwrap().name().ends_with(".arpa.");
            let is_special = |query: &Query| matches!(&*query.kind, "PTR" | "DS") || query.name.ends_with(".arpa");
            let answered = run.queries.iter().filter(|it| it.answer.line == Some(finding.line as usize));
            for exchange in answered.filter(|it| is_about_reverse || !is_special(&it.query)) {
                faults.push(format!("{}: {} answered {}\n{}", run.id, finding.id, exchange.query, run.corefile));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(warnings > 100, "only {warnings} warnings were tried");
}

#[test]
fn every_offered_fix_can_be_accepted_at_once() {
    let mut applied = 0;
    for run in recording::load(recording::RANDOM).unwrap() {
        let mut options = Options::new(&run.release, &run.release);
        let offered = migrate(&run.corefile, &options).unwrap().findings.into_iter().filter(|it| it.fix.is_some());
        options.accept = offered.map(|finding| finding.id).collect();
        let report = migrate(&run.corefile, &options).unwrap_or_else(|error| panic!("{}: {error}", run.id));
        let output = report.output.unwrap();
        assert_eq!(report.verdict, Verdict::Starts, "{}\n{}\n{output}", run.id, run.corefile);
        let lost = run.corefile.split_whitespace().find(|word| !output.contains(word) && *word != "stop");
        assert_eq!(lost, None, "{}\n{output}", run.id);
        applied += report.findings.iter().filter(|it| it.fix.as_ref().is_some_and(|fix| fix.applied)).count();
    }
    assert!(applied > 100, "only {applied} fixes were tried");
}

/// The recorded queries were chosen without the engine, so they show whether the names that it compares are enough.
#[test]
fn a_migration_that_changes_a_recorded_route_says_so() {
    // In two, a view admits only names that the file does not otherwise suggest. In one, only the root's own name differs.
    const KNOWN: [&str; 3] = ["1/1.12.1/003", "2/1.3.1/011", "2/1.14.6/018"];
    let (mut changed, mut untold) = (0, Vec::new());
    for (run, to) in recording::load(recording::RANDOM).unwrap().iter().zip(["1.14.7", "1.8.4"].iter().cycle()) {
        let options = Options::new(&run.release, to);
        let report = migrate(&run.corefile, &options).unwrap();
        if report.verdict != Verdict::Starts {
            continue;
        }
        let differs =
            |query: &&Query| !compare_routes(&run.corefile, &options, &engine::query(query).unwrap()).unwrap().same;
        if let Some(query) = run.queries.iter().map(|exchange| &exchange.query).find(differs) {
            changed += 1;
            if report.findings.iter().all(|finding| finding.kind != Code::RouteChanged) {
                untold.push((run.id.clone(), format!("to {to}: {query}\n{}", run.corefile)));
            }
        }
    }
    assert!(untold.iter().map(|(id, _)| id).eq(KNOWN), "of {changed}: {untold:#?}");
    assert!(changed > 20, "only {changed} migrations changed a route");
}

fn assert_predicts(name: &str) {
    let judgement = Judgement::of(&recording::load(name).unwrap(), engine::outcomes);
    assert!(judgement.passes(), "{judgement}");
}
