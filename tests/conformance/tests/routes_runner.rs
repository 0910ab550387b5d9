//! Tests the parts of the routes runner that need neither a binary nor the engine.

use corefile_conformance::guard;
use corefile_conformance::routes::generate::samples;
use corefile_migrate::Release;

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
