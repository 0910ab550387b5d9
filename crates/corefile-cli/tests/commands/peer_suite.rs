//! The Go tool's own test cases, put to `corefile-tool`. They are read in place, under `$COREFILE_SAMPLES`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Ran, command, put, run};

#[derive(Deserialize)]
struct Case {
    id: String,
    op: String,
    from: Option<String>,
    to: Option<String>,
    deprecations: Option<bool>,
    k8s: Option<String>,
    input: Option<String>,
    expected: Value,
}

/// How our answer departs from the Go tool's: how many lines it lacks, and those that it adds.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Difference {
    status: i32,
    lacks: usize,
    adds: Vec<String>,
}

#[test]
fn differs_from_the_go_tool_only_as_documented() {
    let Some(samples) = std::env::var_os("COREFILE_SAMPLES") else {
        return eprintln!("skipped the Go tool's cases: COREFILE_SAMPLES is not set");
    };
    let suite = std::fs::read_to_string(Path::new(&samples).join("cases/peer-suite.jsonl")).unwrap();
    let cases = suite.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let found: BTreeMap<String, Difference> =
        cases.filter_map(|case| Some((case.id.clone(), difference(&case)?))).collect();
    let known: BTreeMap<String, Difference> = toml::from_str(include_str!("../cases/peer-differences.toml")).unwrap();
    assert!(found == known, "the differences are now {found:#?}");

    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/corefile-tool.md")).unwrap();
    for id in known.keys() {
        assert!(manual.contains(&format!("`{id}`")), "{id} is not in the table of differences");
    }
}

fn difference(case: &Case) -> Option<Difference> {
    let Ran { status, stdout, .. } = call(case);
    let expected = match &case.expected {
        Value::Object(_) => return (status != 1).then(|| Difference { status, ..Difference::default() }),
        Value::Bool(valid) if case.op == "released" => {
            format!("The docker image SHA is {}", if *valid { "valid" } else { "invalid" })
        }
        Value::Array(notices) => notices.iter().map(|notice| format!("{}\n", notice.as_str().unwrap())).collect(),
        Value::String(corefile) => corefile.clone(),
        other => other.to_string(),
    };
    if status != 0 {
        return Some(Difference { status, ..Difference::default() });
    }
    let (ours, theirs) = (lines(&stdout), lines(&expected));
    (ours != theirs).then(|| Difference { status, lacks: without(&theirs, &ours).len(), adds: without(&ours, &theirs) })
}

fn call(case: &Case) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command(env!("CARGO_BIN_EXE_corefile-tool"), folder.path());
    command.arg(&case.op);
    let deprecations = case.deprecations.map(|value| value.to_string());
    let flags = [("from", &case.from), ("to", &case.to), ("deprecations", &deprecations), ("k8sversion", &case.k8s)];
    command.args(flags.iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?))));
    match &case.input {
        Some(digest) if case.op == "released" => _ = command.args(["--dockerImageSHA", digest]),
        Some(corefile) => {
            put(folder.path(), "Corefile", corefile);
            command.args(["--corefile", "Corefile"]);
        }
        None => {}
    }
    run(&mut command)
}

/// Layout aside: each line after the lines that open its blocks, without spacing and comments.
fn lines(text: &str) -> Vec<String> {
    let (mut open, mut lines) = (Vec::<String>::new(), Vec::new());
    for line in text.lines() {
        let line = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>().join(" ");
        match line.as_str() {
            "" => {}
            "}" => _ = open.pop(),
            _ => {
                let path = [&open[..], &[line.trim_end_matches(" {").into()]].concat();
                lines.push(path.join(" > "));
                open = if line.ends_with('{') { path } else { open };
            }
        }
    }
    lines
}

fn without(lines: &[String], others: &[String]) -> Vec<String> {
    let mut others = others.to_vec();
    let is_unmatched =
        |line: &&String| others.iter().position(|other| other == *line).map(|at| others.remove(at)).is_none();
    let mut unmatched: Vec<String> = lines.iter().filter(is_unmatched).cloned().collect();
    unmatched.sort();
    unmatched
}
