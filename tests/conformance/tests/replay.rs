//! Holds the engine to what real releases did, with no binary at hand.

use std::fs;

use corefile_conformance::agreement::Agreement;
use corefile_conformance::answers::{self, Comparisons};
use corefile_conformance::results::{KNOWN, Results};
use corefile_conformance::{case, generate, guard, migrations};
use corefile_migrate::Releases;

#[test]
fn check_agrees_with_every_recorded_run() {
    let groups = Results::load_all().unwrap();
    let agreement = Agreement::of(groups.iter().map(|(_, results)| results)).unwrap();
    assert!(agreement.disagreements.is_empty(), "{agreement}");

    // An engine that called everything unknown would disagree with nothing, and so would runs that all lacked something.
    let judged = agreement.agreed_starts + agreement.agreed_fails;
    assert!(judged > 50 * agreement.unknown.max(agreement.inconclusive), "{agreement}");
    // Outside the groups that hunt for corners, both together stay under that bound.
    let usual = groups.iter().filter(|(name, _)| !name.starts_with("held-out") && name != "kinds");
    let usual = Agreement::of(usual.map(|(_, results)| results)).unwrap();
    assert!(usual.agreed_starts + usual.agreed_fails > 50 * (usual.unknown + usual.inconclusive), "{usual}");

    let missing = Releases::ALL.iter().filter(|release| !agreement.runs.contains_key(release));
    unrecorded("releases", missing.map(|release| release.to_string()));
}

#[test]
fn the_known_disagreements_are_listed_and_still_disagree() {
    let listed = case::written().unwrap().into_iter().find(|group| group.name == KNOWN).unwrap().cases;
    for (case, runs) in &Results::load(KNOWN).unwrap().cases {
        let mut agreement = Agreement::default();
        agreement.add(case, runs).unwrap();
        assert!(listed.contains(case), "not in cases/{KNOWN}.txt, so delete its result too: {case}");
        assert!(!agreement.disagreements.is_empty(), "agrees now, so take it out of `{KNOWN}`: {case}");
    }
}

#[test]
fn every_case_is_safe_to_run() {
    for group in case::written().unwrap().into_iter().chain([generate::generated().unwrap()]) {
        for case in &group.cases {
            guard::admit(&case.corefile).unwrap_or_else(|error| panic!("{error}: {case}"));
        }
        let results = Results::load(&group.name).unwrap();
        let missing = group.cases.iter().filter(|case| !results.cases.contains_key(case));
        unrecorded(&format!("cases in {}", group.name), missing.map(ToString::to_string));
    }
}

#[test]
fn no_target_refused_a_migration_of_the_tests() {
    let results = Results::load(migrations::GROUP).unwrap();
    let mut missing = Vec::new();
    for (case, target) in migrations::of_tests().unwrap().outputs {
        match results.cases.get(&case).and_then(|runs| runs.get(&target)) {
            Some(outcome) => assert_ne!(outcome.starts(), Some(false), "{target}: {outcome}: {case}"),
            None => missing.push(format!("{target}: {case}")),
        }
    }
    unrecorded("migrations", missing.into_iter());
}

#[test]
fn migrations_kept_their_answers() {
    let recorded = fs::read_to_string(corefile_conformance::path(answers::RESULTS)).unwrap();
    for line in recorded.lines() {
        assert!(line.starts_with(answers::SAME), "{line}");
    }
    let cases = Comparisons::load().unwrap().case;
    for case in &cases {
        case.migrated().unwrap();
    }
    let missing = cases.iter().filter(|case| !recorded.lines().any(|line| line == case.result(&[])));
    unrecorded("comparisons of answers", missing.map(|case| case.name.clone()));
}

/// Recording needs the binaries, so what is new since then is reported but does not fail.
fn unrecorded(what: &str, items: impl Iterator<Item = String>) {
    use std::io::Write;
    let items: Vec<_> = items.collect();
    if let Some(first) = items.first() {
        // Written directly, since the harness hides what a passing test prints.
        let note = format!("not yet recorded: {} {what}, such as {first}\n", items.len());
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
}
