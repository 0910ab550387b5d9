//! Every declared code is expected by some case, and every fix by a case with its exact output.
//!
//! The documents' cases say what they found by running. Those of the other harnesses are only read here: each harness
//! checks that its cases give what they expect.

use std::collections::BTreeSet;
use std::fs;

use corefile_migrate::Code;
use toml::{Table, Value};

use crate::cases;

/// No file of a sensible size gives these, so tests in code do: src/engine/attempt.rs and tests/engine/limits.rs.
const TESTED_IN_CODE: [Code; 3] = [Code::FixesUnfinished, Code::RoutesIncomplete, Code::TooManyFileImports];

#[test]
fn the_cases_hold_and_cover_every_code_and_every_fix() {
    let documents = cases::coverage();
    let mut expected: BTreeSet<String> = documents.named.into_iter().map(String::from).collect();
    let mut fixed: BTreeSet<String> = documents.fixed.into_iter().map(String::from).collect();
    for file in fs::read_dir("tests/cases").unwrap() {
        for case in cases_in(file.unwrap().path().to_str().unwrap()) {
            for finding in ["findings", "notes", "folded"].into_iter().flat_map(|key| texts(&case, key)) {
                let code = finding.split([':', ' ']).next().unwrap();
                expected.insert(code.into());
                if finding.ends_with(" applied") && case.contains_key("output") {
                    fixed.insert(code.into());
                }
            }
        }
    }
    // tests/engine/changes.rs migrates the example of each.
    for file in fs::read_dir("catalog/changes").unwrap() {
        let file: Table = fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        let changes = file.get("change").and_then(Value::as_array).into_iter().flatten();
        expected.extend(changes.map(|change| change["code"].as_str().unwrap().to_owned()));
    }
    for case in cases_in("tests/cluster/plans.toml") {
        expected.extend(texts(&case, "finds").map(String::from));
    }
    let targets = cases_in("tests/image/targets.toml");
    let of_references = include_str!("../image/references.tsv").lines().filter_map(|row| row.split('\t').nth(6));
    for codes in of_references.chain(targets.iter().filter_map(|case| case["findings"].as_str())) {
        expected.extend(codes.split([' ', '!']).map(String::from));
    }

    let lacking = |have: &BTreeSet<String>, needs: fn(Code) -> bool| -> Vec<&str> {
        Code::ALL
            .iter()
            .filter(|&&code| needs(code))
            .map(|code| code.name())
            .filter(|&name| !have.contains(name))
            .collect()
    };
    assert_eq!(lacking(&expected, |code| !TESTED_IN_CODE.contains(&code)), [""; 0], "no case expects these codes");
    assert_eq!(lacking(&fixed, Code::has_fix), [""; 0], "no case applies these fixes and gives its output");
}

fn cases_in(path: &str) -> Vec<Table> {
    let mut file: Table = fs::read_to_string(path).unwrap().parse().unwrap();
    file.remove("case").unwrap().try_into().unwrap()
}

fn texts<'a>(case: &'a Table, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    case.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}
