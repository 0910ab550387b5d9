//! Holds `route` to who answered on real releases, with no binary at hand.

use corefile_conformance::routes::judge::Judgement;
use corefile_conformance::routes::recording::Query;
use corefile_conformance::routes::{engine, recording};
use corefile_migrate::{Code, Options, check};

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
            // Reverse queries get past `hosts`, and often past `kubernetes`, while all others are kept from the line.
            let is_about_reverse = finding.query.as_ref().unwrap().name().ends_with(".arpa.");
            let is_reverse = |query: &Query| query.kind == "PTR" || query.name.ends_with(".arpa");
            let answered = run.queries.iter().filter(|it| it.answer.line == Some(finding.line as usize));
            for exchange in answered.filter(|it| is_about_reverse || !is_reverse(&it.query)) {
                faults.push(format!("{}: {} answered {}\n{}", run.id, finding.id, exchange.query, run.corefile));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(warnings > 100, "only {warnings} warnings were tried");
}

fn assert_predicts(name: &str) {
    let judgement = Judgement::of(&recording::load(name).unwrap(), engine::outcomes);
    assert!(judgement.passes(), "{judgement}");
}
