//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};

use corefile_migrate::{Finding, Severity};
use serde_json::{Value, json};

use crate::files::{Entry, Judged};

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    let (mut codes, mut results, mut failures) = (BTreeSet::new(), Vec::new(), Vec::new());
    for Entry { name, result } in entries {
        match result {
            Ok(judged) => {
                codes.extend(judged.report.findings.iter().map(|finding| finding.code));
                results.extend(judged.report.findings.iter().map(|finding| sarif_result(finding, judged)));
            }
            Err(why) => failures.push(json!({ "level": "error", "message": { "text": format!("{name}: {why}") } })),
        }
    }
    let rules: Vec<Value> = codes.into_iter().map(|code| json!({ "id": code })).collect();
    let mut run = json!({
        "tool": { "driver": { "name": "corefile", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": failures.is_empty(), "toolExecutionNotifications": failures }],
        "columnKind": "unicodeCodePoints",
    });
    // Moved in, since `json!` would copy them.
    run["results"] = results.into();
    let mut log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0" });
    log["runs"] = vec![run].into();
    super::json::line(&log, out)
}

fn sarif_result(finding: &Finding, judged: &Judged) -> Value {
    json!({
        "ruleId": finding.code,
        "level": if finding.severity == Severity::Info { "note" } else { super::severity(finding.severity) },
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
