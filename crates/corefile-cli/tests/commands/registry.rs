//! What `corefile explain` says of each code is true, and docs/findings.md says the same.

use std::path::Path;

use corefile_migrate::{Code, Options, Releases, check};

use crate::support::{COREFILE, command, run};

#[test]
fn the_reference_page_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let generated = run(command(COREFILE, &root).args(["explain", "--format", "markdown"])).stdout;
    assert!(
        std::fs::read_to_string(root.join("docs/findings.md")).unwrap() == generated,
        "docs/findings.md is stale. To regenerate it, run:\n\
         cargo run -q -p corefile-cli -- explain --format markdown > docs/findings.md"
    );
}

#[test]
fn each_example_gives_its_code_on_some_release() {
    let examples: Vec<(Code, &str)> = Code::ALL.iter().filter_map(|&code| Some((code, code.example()?))).collect();
    assert!(!examples.is_empty());
    let wrong: Vec<_> = examples.iter().filter(|(code, example)| !gives(example, *code)).collect();
    assert!(wrong.is_empty(), "on no release does `check` give these codes for their examples: {wrong:#?}");
}

#[test]
fn a_topic_has_the_same_name_in_text_and_in_json() {
    for topic in Code::ALL.iter().map(|code| code.topic()) {
        assert_eq!(serde_json::to_value(topic).unwrap(), topic.name());
    }
}

fn gives(example: &str, code: Code) -> bool {
    Releases::ALL.iter().any(|release| {
        let report = check(example, &Options::on(release.version())).unwrap();
        report.findings.iter().any(|finding| finding.kind == code)
    })
}
