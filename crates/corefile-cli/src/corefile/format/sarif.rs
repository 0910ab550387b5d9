//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};

use corefile_migrate::{Code, Finding, Severity};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::wording;
use crate::entry::{Entry, Judged};

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    let codes: BTreeSet<Code> = findings(entries).map(|(finding, _)| finding.kind).collect();
    let rules: Vec<Value> = codes.into_iter().map(rule).collect();
    let failure = |entry: &Entry| Some(format!("{}: {}", entry.named.name, entry.result.as_ref().err()?.why));
    let failures =
        entries.iter().filter_map(failure).map(|text| json!({ "level": "error", "message": { "text": text } }));
    let failures: Vec<Value> = failures.collect();
    let run = Run {
        tool: json!({ "driver": { "name": "corefile", "version": env!("CARGO_PKG_VERSION"), "rules": rules } }),
        invocations: json!([{ "executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures }]),
        column_kind: "unicodeCodePoints",
        results: entries,
    };
    super::json::line(
        &Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
        out,
    )
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    invocations: Value,
    column_kind: &'static str,
    #[serde(serialize_with = "results")]
    results: &'a [Entry],
}

/// One at a time: all of them as `Value`s would take several times the memory of the report.
fn results<S: Serializer>(entries: &[Entry], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings(entries).map(|(finding, judged)| sarif_result(finding, judged)))
}

fn findings(entries: &[Entry]) -> impl Iterator<Item = (&Finding, &Judged)> {
    let judged = entries.iter().filter_map(|entry| entry.result.as_ref().ok());
    judged.flat_map(|judged| judged.report.findings.iter().map(move |finding| (finding, judged)))
}

fn rule(code: Code) -> Value {
    let description = code.explanation().unwrap_or(code.summary());
    let example = code.example().map(|example| format!("\n\nExample:\n\n{example}")).unwrap_or_default();
    json!({
        "id": code.name(),
        "shortDescription": { "text": code.summary() },
        "fullDescription": { "text": description },
        "help": { "text": format!("{description}{example}") },
        "properties": { "tags": [code.topic()] },
    })
}

fn sarif_result(finding: &Finding, judged: &Judged) -> Value {
    json!({
        "ruleId": finding.code,
        "level": if finding.severity == Severity::Info { "note" } else { wording::severity(finding.severity) },
        "message": { "text": finding.message },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri(&judged.source_name(finding)) },
            "region": { "startLine": finding.line, "startColumn": finding.column },
        } }],
    })
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.trim_start_matches("./").replace(std::path::MAIN_SEPARATOR, "/").bytes() {
        match byte {
            b'/' | b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => uri.push(byte.into()),
            _ => uri.push_str(&format!("%{byte:02X}")),
        }
    }
    uri
}
