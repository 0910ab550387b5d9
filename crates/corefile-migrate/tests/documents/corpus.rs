//! Real files from public repositories, read in place under `$COREFILE_SAMPLES/corpus`.

use std::fs;
use std::path::Path;

use corefile_migrate::{Form, Options, Release, Verdict, check, migrate};

/// Files that do not start on the release that they were published with, and the finding that says why.
const WRONG: &[(&str, &str)] = &[
    // An example from an old README. `rewrite` has needed a field, here `type`, since before 1.0.0.
    ("coredns-coredns-4.Corefile", "invalid-arguments:2:13"),
];

#[test]
fn every_file_is_read_keeps_its_comments_and_settles() {
    let Some(samples) = std::env::var_os("COREFILE_SAMPLES") else {
        return eprintln!("skipped: COREFILE_SAMPLES is not set");
    };
    let folder = Path::new(&samples).join("corpus");
    let index = fs::read_to_string(folder.join("index.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = index.lines().map(|line| line.split('\t').collect()).collect();
    let column = |name: &str| rows[0].iter().position(|heading| *heading == name).unwrap();
    let mut failures = Vec::new();
    for row in &rows[1..] {
        let (name, release) = (row[column("file")], Release::named(row[column("coredns_version")]));
        let text = fs::read_to_string(folder.join(name)).unwrap();
        let mut expect = |holds: bool, what: String| failures.extend((!holds).then(|| format!("{name}: {what}")));
        if row[column("kind")] == "plain" {
            expect(corefile_syntax::parse(&text).to_string() == text, "does not round-trip".into());
        }
        if let Some(release) = release {
            let report = check(&text, &Options::on(release.version())).unwrap();
            let error = (report.verdict == Verdict::Fails).then(|| &report.findings[0]);
            let known = WRONG.iter().find(|(file, _)| *file == name).map(|(_, id)| *id);
            expect(error.map(|error| &*error.id) == known, format!("on {release}: {error:?}"));
        }
        for (from, to) in [(release.map_or("1.2.6", Release::version), "latest"), ("latest", "1.3.1")] {
            let mut options = Options::new(from, to);
            (options.deprecations, options.defaults) = (true, Some(true));
            let report = migrate(&text, &options).unwrap_or_else(|error| panic!("{name} to {to}: {error}"));
            let unread = ["yaml-syntax", "template-unreadable", "not-a-corefile"];
            let is_read = report.form != Form::Other && !report.findings.iter().any(|it| unread.contains(&it.code));
            expect(is_read, "is not read".into());
            let output = report.output.unwrap();
            for kept in comments_and_tags(&text) {
                expect(output.matches(kept).count() >= text.matches(kept).count(), format!("to {to} loses {kept}"));
            }
            expect(migrate(&output, &options).unwrap().output.unwrap() == output, format!("to {to} changes again"));
        }
    }
    assert!(rows.len() > 1 && failures.is_empty(), "{}", failures.join("\n"));
}

/// Comments, and the lines that open or close a template's conditions.
fn comments_and_tags(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter_map(|line| match line {
        _ if line.starts_with('#') || line.starts_with("{%") || line.starts_with("{{-") => Some(line),
        _ => line.find(" #").map(|at| &line[at + 1..]),
    })
}
