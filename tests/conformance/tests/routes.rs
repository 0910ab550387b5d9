//! Holds `route` to who answered on real releases, with no binary at hand.

use corefile_conformance::routes::judge::Judgement;
use corefile_conformance::routes::{engine, recording};

#[test]
fn route_predicts_the_given_answers() {
    assert_predicts(recording::GIVEN);
}

#[test]
fn route_predicts_the_answers_on_random_files() {
    assert_predicts(recording::RANDOM);
}

fn assert_predicts(name: &str) {
    let judgement = Judgement::of(&recording::load(name).unwrap(), engine::outcomes);
    assert!(judgement.passes(), "{judgement}");
}
