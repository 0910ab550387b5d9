//! Tests the parts of the routes runner that need neither a binary nor the engine.

use corefile_conformance::guard;
use corefile_conformance::routes::generate::samples;
use corefile_conformance::routes::judge::{Judgement, Outcome};
use corefile_conformance::routes::recording::{self, Run};
use corefile_migrate::Release;
use serde_json::{Value, json};

#[test]
fn an_id_always_gives_the_same_files_and_queries() {
    let first = |id| samples(id, Release::LATEST).next().map(|sample| (sample.corefile, sample.queries));
    assert_eq!(first("one"), first("one"));
    assert_ne!(first("one"), first("two"));
}

#[test]
fn random_files_are_safe_to_run() {
    for release in [Release::OLDEST, Release::LATEST] {
        for sample in samples("safe", release).take(300) {
            guard::admit(&sample.corefile).unwrap_or_else(|error| panic!("{error}:\n{}", sample.corefile));
        }
    }
}

#[test]
fn an_outcome_must_agree_with_all_that_the_answer_tells() {
    let answer = json!({ "plugin": "forward", "line": 2, "upstream": "a", "seen": "x.", "rcode": "NXDOMAIN" });
    let right = json!({ "plugin": "forward", "line": 2, "upstreams": ["b", "a"], "name": "x." });
    assert!(judge(&answer, &[&right]).passes());

    let faults = json!({
        "plugin": "proxy", "line": 3, "upstreams": ["b"], "name": "y.", "rcode": "SERVFAIL", "dropped": true
    });
    for (field, value) in faults.as_object().unwrap() {
        let mut wrong = right.clone();
        wrong[field] = value.clone();
        assert_eq!(judge(&answer, &[&wrong]).among_outcomes, 0, "{field}");
    }
}

#[test]
fn a_bare_error_needs_an_outcome_with_its_code() {
    let (hosts, refusal) =
        (json!({ "plugin": "hosts", "upstreams": [] }), json!({ "rcode": "REFUSED", "upstreams": [] }));
    assert!(judge(&json!({ "rcode": "REFUSED" }), &[&refusal]).passes());
    assert!(!judge(&json!({ "rcode": "SERVFAIL" }), &[&refusal]).passes());
    assert!(!judge(&json!({ "rcode": "REFUSED" }), &[&hosts]).passes());
    assert!(!judge(&json!({ "rcode": "NXDOMAIN" }), &[&hosts]).passes());
}

#[test]
fn only_unseen_data_excuses_a_later_outcome() {
    let outcomes = [&json!({ "plugin": "whoami", "upstreams": [] }), &json!({ "plugin": "file", "upstreams": [] })];
    assert!(!judge(&json!({ "plugin": "file" }), &outcomes).passes());
    assert!(judge(&json!({ "plugin": "file", "unseen": true }), &outcomes).passes());
}

#[test]
fn the_given_answers_are_read_in_full() {
    let runs = recording::load(recording::GIVEN).unwrap();
    assert!(!runs.is_empty());
    for exchange in runs.iter().flat_map(|run| &run.queries) {
        assert!(exchange.answer.plugin.is_some() || exchange.answer.telling_rcode().is_some(), "{exchange:?}");
    }
}

fn judge(answer: &Value, outcomes: &[&Value]) -> Judgement {
    let mut exchange = json!({ "name": "x", "type": "A", "port": 53, "client": "127.0.0.1" });
    exchange.as_object_mut().unwrap().extend(answer.as_object().unwrap().clone());
    let run = json!({ "id": "test", "release": "1.14.7", "corefile": "", "queries": [exchange] });
    let run: Run = serde_json::from_value(run).unwrap();
    Judgement::of(&[run], |_, _| Ok(serde_json::from_value::<Vec<Outcome>>(json!(outcomes))?))
}
