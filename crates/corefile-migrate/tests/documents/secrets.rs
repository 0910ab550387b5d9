//! Blanking secrets: the cases of secrets.toml, and planted ones in every form of document.

use corefile_migrate::outline::Outline;
use corefile_migrate::{MAX_INPUT_BYTES, Options, check, secrets};
use serde::Deserialize;

use crate::wrapped::WRAPPERS;

#[derive(Deserialize)]
struct Cases {
    cases: Vec<String>,
}

fn assert_same_verdicts(text: &str, blanked: &str) {
    let verdicts = |text| check(text, &Options::default()).map(|report| report.input_releases).ok();
    assert_eq!(verdicts(text), verdicts(blanked), "{text}\n{blanked}");
}

#[test]
fn secrets_are_blanked_and_nothing_else() {
    let Cases { cases } = toml::from_str(include_str!("secrets.toml")).unwrap();
    for case in cases {
        let text = case.replace(['‹', '›'], "");
        let expected = case.split(['‹', '›']).step_by(2).collect::<Vec<_>>().join(secrets::BLANK);
        assert_eq!(secrets::blank(&text), expected);
        assert_same_verdicts(&text, &expected);
    }
}

#[test]
fn a_file_whose_name_says_so_is_a_secret_if_it_is_one_word() {
    let blanked = |text, name| secrets::edits(text, name).len();
    assert_eq!(
        [blanked("hunter2\n", "etcd-password"), blanked("errors\n", "common"), blanked("log\nerrors\n", "token")],
        [1, 0, 0]
    );
}

#[test]
fn a_text_that_has_no_model_is_still_searched_for_secrets() {
    let text = format!("password hunter2\n{}", "#".repeat(MAX_INPUT_BYTES));
    assert!(Outline::new(&text, &Options::default()).is_err());
    assert!(secrets::blank(&text).starts_with("password REDACTED\n"));
}

/// Each has `QZ` twice, so that a part that is left shows.
const SPELLINGS: &[&str] = &[
    "QZ2024QZ.",
    "$QZecretQZ",
    "/QZk3j2QZ",
    "\"#QZ1 QZ\"",
    "QZ'it'sQZ",
    "QZ\\nQZ",
    "\"QZ\\\"QZ\"",
    "QZü🔑QZ",
    "QZ:-,[QZ==",
];
const PLACES: &[&str] = &[
    "etcd {\n        credentials root @\n    }",
    "tsig {\n        secret a.example. @\n        secret b.example. @\n    }",
    "route53 a.example.:Z1 {\n        aws_access_key @ @\n    }",
    "nomad {\n        address http://127.0.0.1:4646\n        token @\n    }",
    "azure g:a.example {\n        secret @\n    }",
    "cache {\n        # credentials root @\n        success 100\n    }",
    "redis {\n        password @\n    }",
];

#[test]
fn no_planted_secret_is_left_in_any_form() {
    let mut random = fastrand::Rng::with_seed(17);
    for _ in 0..100 {
        let mut corefile = String::from(".:53 {\n    errors\n");
        for place in random.choose_multiple(PLACES.iter(), 2) {
            corefile += &format!("    {}\n", place.replace('@', random.choice(SPELLINGS).unwrap()));
        }
        corefile += "}\n";
        for wrapper in WRAPPERS {
            let text = (wrapper.wrap)(&corefile);
            let blanked = secrets::blank(&text);
            assert!(!blanked.contains("QZ") && blanked.contains("errors"), "{text}\n{blanked}");
            assert_same_verdicts(&text, &blanked);
        }
    }
}
