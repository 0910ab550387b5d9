//! Image references as people type them (image/references.tsv), and the targets that they lead to (image/targets.toml).

use corefile_migrate::image::{ImageReport, inspect, official};
use corefile_migrate::{Release, Releases, Severity, read_version};
use serde::Deserialize;

/// The codes of the findings, an error's with `!` before it.
fn codes(report: &ImageReport) -> String {
    let mark = |severity| if severity == Severity::Error { "!" } else { "" };
    let codes: Vec<_> = report.findings.iter().map(|finding| [mark(finding.severity), finding.code].concat()).collect();
    codes.join(" ")
}

fn messages(report: &ImageReport) -> String {
    report.findings.iter().map(|finding| &*finding.message).collect::<Vec<_>>().join("\n")
}

/// The rows of references.tsv, whose first line names the columns.
fn references() -> impl Iterator<Item = [&'static str; 8]> {
    include_str!("image/references.tsv").lines().skip(1).map(|row| {
        let columns: Vec<&str> = row.split('\t').collect();
        columns.try_into().unwrap_or_else(|_| panic!("not eight columns: {row}"))
    })
}

#[test]
fn references_are_read() {
    for [reference, release, registry, repository, tag, digest, findings, says] in references() {
        let report = inspect(reference, None).unwrap();
        let parts = [&report.release, &report.registry, &report.repository, &report.tag, &report.digest];
        let parts = parts.map(|part| part.as_deref().unwrap_or_default());
        assert_eq!(parts, [release, registry, repository, tag, digest], "{reference}");
        assert_eq!(codes(&report), findings, "{reference}");
        assert!(messages(&report).contains(says), "{reference}: {}", messages(&report));
        if let Some(release) = Release::named(release).filter(|_| reference.contains([':', '/'])) {
            assert_eq!(read_version(reference).unwrap().release, release, "{reference}");
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Targets {
    case: Vec<Target>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Target {
    name: String,
    reference: String,
    to: String,
    release: Option<String>,
    target: Option<String>,
    pinned: bool,
    findings: String,
    #[serde(default)]
    says: String,
}

fn targets() -> Vec<Target> {
    toml::from_str::<Targets>(include_str!("image/targets.toml")).unwrap().case
}

#[test]
fn targets_keep_the_registry_and_style() {
    for case in targets() {
        let report = inspect(&case.reference, Some(&case.to)).unwrap();
        let got = (&report.release, &report.target, report.pinned.is_some(), codes(&report));
        assert_eq!(got, (&case.release, &case.target, case.pinned, case.findings), "{}", case.name);
        assert!(messages(&report).contains(&case.says), "{}: {}", case.name, messages(&report));
    }
}

#[test]
fn every_recommended_image_passes_its_own_inspection() {
    for release in Releases::ALL.iter() {
        let images = official(release);
        // No source confirms that registry.k8s.io has this one.
        let is_confirmed = release.version() != "1.15.0";
        let is_plain = images.images.len() == 2 && release.avoid().is_none() && is_confirmed;
        assert_eq!(is_plain, images.findings.is_empty(), "{release}");
        for reference in images.images.iter().flat_map(|image| image.pinned.iter().chain([&image.reference])) {
            let report = inspect(reference, None).unwrap();
            assert_eq!(report.release.as_deref(), Some(release.version()), "{reference}");
            let is_calm = report.findings.iter().all(|finding| finding.severity == Severity::Info);
            assert_eq!(is_calm, release.avoid().is_none(), "{reference}: {}", messages(&report));
        }
    }
}

#[test]
fn an_unreadable_target_is_a_wrong_call() {
    let error = inspect("coredns/coredns:1.11.1", Some("one")).unwrap_err();
    assert!(error.to_string().starts_with("to: `one`"), "{error}");
}

/// Plans put a target between single quotes, and into JSON, with no further escaping.
#[test]
fn no_text_panics_or_yields_a_target_that_needs_quoting() {
    let pieces = [
        "coredns",
        "registry.k8s.io",
        "/",
        "/",
        ":",
        "@",
        "v",
        "1.8.4",
        "-",
        "_",
        ".",
        "sha256:",
        "[::1]",
        "5000",
        "é",
        "'",
        "\"",
        " ",
        "$(",
        "`",
        "://",
        "image: ",
        "\n",
        "\\",
        "eks",
        "k8s-dns-node-cache",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut targets = 0;
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Some(target) = inspect(&text, Some("1.13.2")).unwrap().target {
            assert!(target.chars().all(|c| c.is_ascii_alphanumeric() || "./:@_-[]".contains(c)), "{text:?}");
            targets += 1;
        }
    }
    assert!(targets > 100, "only {targets} references were well formed");
}
