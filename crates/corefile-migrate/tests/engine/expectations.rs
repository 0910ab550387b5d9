//! Runs each case and compares what it expects.

use corefile_migrate::{Finding, Release, Severity, Verdict, changes, check, describe, migrate};
use serde::Serialize;

use crate::cases::{self, Case};

#[test]
fn every_case_gives_its_expected_values() {
    let cases = cases::all();
    let faults: Vec<String> =
        cases.iter().flat_map(|case| faults(case).into_iter().map(|f| format!("{}: {f}", case.name))).collect();
    assert!(faults.is_empty(), "{} faults in {} cases:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

#[test]
fn changes_between_releases_are_net_changes() {
    let between = |from, to| changes(Release::named(from).unwrap(), Release::named(to).unwrap());
    let has = |from, to, plugin, text| between(from, to).iter().any(|c| c.plugin == plugin && c.message.contains(text));
    assert!(has("1.4.0", "1.5.0", "proxy", "is gone"));
    assert!(has("1.5.0", "1.4.0", "ready", "is gone"));
    assert!(has("1.14.2", "1.14.6", "acl", "`cache` runs before `acl`"));
    assert!(!has("1.14.2", "1.14.7", "acl", "`cache` runs before `acl`"));
    assert!(has("1.8.4", "1.10.1", "cache", "`serve_stale` now accepts `immediate` or `verify`."));
    assert!(has("1.10.1", "1.8.4", "cache", "`serve_stale` no longer accepts `immediate` or `verify`."));
    assert!(has("1.14.6", "1.14.7", "forward", "two failed attempts"));
    assert!(!has("1.9.3", "1.11.3", "forward", "oversize UDP reply gives SERVFAIL"));
    assert!(between("1.8.4", "1.8.4").is_empty());
    assert!(between("1.0.0", "1.14.7").iter().all(|change| change.link.is_some()));
    assert_eq!(describe("forward", Some("max_concurrent")).unwrap().to_string(), "1.6.8 and later");
}

fn faults(case: &Case) -> Vec<String> {
    let run = if case.from.is_some() { migrate } else { check };
    let report = match (run(&case.input, &case.options()), &case.error) {
        (Ok(report), None) => report,
        (Err(error), Some(expected)) if error.to_string().contains(expected) => return Vec::new(),
        (result, _) => return vec![format!("expected the error {:?}, got {:?}", case.error, result.err())],
    };
    let mut faults = Vec::new();
    let mut compare = |what: &str, expected: Option<String>, actual: String| {
        if expected.as_ref().is_some_and(|expected| *expected != actual) {
            faults.push(format!("{what} should be\n{}\nbut is\n{actual}", expected.unwrap()));
        }
    };
    compare("verdict", case.verdict.clone(), name(report.verdict));
    compare("order", case.order.clone(), name(report.order));
    compare("output", case.output.clone().or(Some(case.input.clone())), report.output.unwrap_or(case.input.clone()));
    let listed = report.findings.iter().filter(|finding| finding.severity != Severity::Info || finding.fix.is_some());
    compare(
        "findings",
        case.findings.as_ref().map(|list| list.join("\n")),
        listed.map(summary).collect::<Vec<_>>().join("\n"),
    );
    for (what, expected, folded) in [("notes", &case.notes, false), ("folded", &case.folded, true)] {
        let notes =
            report.findings.iter().filter(|finding| finding.severity == Severity::Info && finding.fix.is_none());
        let ids: Vec<&str> = notes.filter(|note| note.folded == folded).map(|note| note.id.as_str()).collect();
        compare(what, expected.as_ref().map(|list| list.join("\n")), ids.join("\n"));
    }
    let stages: Vec<String> = report.rollout.iter().map(|stage| name(stage.change)).collect();
    compare("rollout", case.rollout.as_ref().map(|list| list.join("\n")), stages.join("\n"));
    compare("first stage", case.first_stage.clone(), report.rollout.first().map_or("none", |it| &it.output).into());
    compare("assumes", case.assumes.as_ref().map(|list| list.join("\n")), report.assumes.join("\n"));
    let advisories = report.advisories.iter().filter(|advisory| !advisory.folded);
    let advisories: Vec<String> =
        advisories.map(|it| format!("{} {} {}", it.id, name(it.status), name(it.exposed))).collect();
    compare("advisories", case.advisories.as_ref().map(|list| list.join("\n")), advisories.join("\n"));
    compare("closed_in", case.closed_in.clone(), name(report.security.closed_in));
    let causes = report.findings.iter().filter(|finding| finding.causes_verdict);
    let causes: Vec<&str> = causes.map(|finding| finding.id.as_str()).collect();
    compare("causes", case.causes.as_ref().map(|list| list.join("\n")), causes.join("\n"));
    compare(
        "whether it has no cause",
        Some((report.verdict == Verdict::Starts).to_string()),
        causes.is_empty().to_string(),
    );
    for finding in report.findings.iter().filter(|finding| finding.fix.is_some()) {
        compare(
            &format!("`fix` in the declaration of {}", finding.code),
            Some("true".into()),
            finding.kind.has_fix().to_string(),
        );
    }
    for (phrases, wanted) in [(&case.says, true), (&case.never_says, false)] {
        for phrase in phrases {
            let said = report.findings.iter().any(|finding| finding.message.contains(phrase));
            compare(&format!("whether it says {phrase:?}"), Some(wanted.to_string()), said.to_string());
        }
    }
    for (releases, verdict) in
        [(&case.starts_on, Verdict::Starts), (&case.unknown_on, Verdict::Unknown), (&case.fails_on, Verdict::Fails)]
    {
        for release in releases {
            let on = check(&case.input, &corefile_migrate::Options::on(release)).unwrap();
            compare(release, Some(name(verdict)), name(on.verdict));
            compare(
                &format!("{release} among all releases"),
                Some(name(verdict)),
                name(report.input_releases.verdict(on.to)),
            );
        }
    }
    faults
}

fn summary(finding: &Finding) -> String {
    let fix = finding
        .fix
        .as_ref()
        .map(|fix| format!(" {} {}", name(fix.grade), if fix.applied { "applied" } else { "offered" }));
    format!("{} {}{}", finding.id, name(finding.severity), fix.unwrap_or_default())
}

fn name(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap().trim_matches('"').into()
}
