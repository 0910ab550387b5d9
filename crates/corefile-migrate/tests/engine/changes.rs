//! Each change and each advisory in the catalog holds an example, which must be told of it.

use std::fs;

use corefile_migrate::{AdvisoryStatus, Options, Release, Releases, Report, Severity, Verdict, check, migrate};
use serde::Deserialize;

#[derive(Deserialize)]
struct ChangesFile {
    #[serde(default)]
    change: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    code: String,
    is: String,
    releases: String,
    impact: String,
    example: String,
}

#[derive(Deserialize)]
struct AdvisoriesFile {
    advisory: Vec<Advisory>,
}

#[derive(Deserialize)]
struct Advisory {
    id: String,
    releases: String,
    example: Option<String>,
}

/// No change needs this file's one plugin, and so it meets only those that concern every file.
const BYSTANDER: &str = ". {\n whoami\n}";

#[test]
fn every_change_is_told_to_its_example() {
    let mut faults = Vec::new();
    for file in fs::read_dir("catalog/changes").unwrap() {
        let file: ChangesFile = toml::from_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        for change in file.change {
            faults.extend(change_is_told(&change).err().map(|fault| format!("{}: {fault}", change.code)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn change_is_told(change: &Change) -> Result<(), String> {
    let (first, last) = ends(&change.releases);
    let before = Releases::ALL.iter().take_while(|&release| release < first).last();
    // The example may be younger than the change, so it crosses whichever edge it starts on.
    let starts = |release: Release| check(&change.example, &Options::on(release.version())).unwrap().verdict;
    let edges = [before.map(|before| (before, first)), after(last).map(|after| (after, last))];
    let (outside, inside) = edges
        .into_iter()
        .flatten()
        .find(|&(_, inside)| starts(inside) != Verdict::Fails)
        .ok_or("the example starts on neither end of the range")?;

    let report = moved(&change.example, outside, inside);
    let told = report.findings.iter().find(|finding| finding.code == change.code).ok_or("the example is not told")?;
    let expected = (change.impact == "high", change.impact == "low");
    if (told.severity == Severity::Warning, told.folded) != expected {
        return Err(format!("it is told as {:?}, folded: {}", told.severity, told.folded));
    }
    let is_told = |report: Report| report.findings.iter().any(|finding| finding.code == change.code);
    if is_told(moved(&change.example, outside, outside)) {
        return Err("it is told on a release that does not have it".into());
    }
    if change.is != "regression" && is_told(moved(&change.example, inside, inside)) {
        return Err("it is told although nothing changes".into());
    }
    Ok(())
}

#[test]
fn every_advisory_exposes_its_example_until_its_fix() {
    let file: AdvisoriesFile = toml::from_str(include_str!("../../catalog/advisories.toml")).unwrap();
    let mut spared = 0;
    for Advisory { id, releases, example } in &file.advisory {
        let (_, last) = ends(releases);
        let told = |text, from, to| moved(text, from, to).advisories.into_iter().find(|advisory| advisory.id == id);
        let text = example.as_deref().unwrap_or(BYSTANDER);
        let open = told(text, last, last).unwrap_or_else(|| panic!("{id} is not told on {last}"));
        assert_eq!((open.status, open.fixed_in), (AdvisoryStatus::Open, after(last)), "{id}");
        assert_eq!((open.exposed, open.folded), (example.as_ref().map(|_| true), example.is_none()), "{id}");
        spared += usize::from(told(BYSTANDER, last, last).unwrap().exposed == Some(false));
        let Some(fixed) = after(last) else { continue };
        assert_eq!(told(text, last, fixed).map(|it| it.status), Some(AdvisoryStatus::Fixed), "{id}");
        assert_eq!(told(text, fixed, last).map(|it| it.status), Some(AdvisoryStatus::Introduced), "{id}");
        assert_eq!(told(text, fixed, fixed), None, "{id}");
    }
    assert!(spared > 0, "every advisory exposes a file that uses nothing");
}

fn moved(text: &str, from: Release, to: Release) -> Report {
    migrate(text, &Options::new(from.version(), to.version())).unwrap()
}

/// Of a range as the catalog writes it.
fn ends(range: &str) -> (Release, Release) {
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    let oldest = Releases::ALL.first().unwrap();
    (Release::named(first).unwrap_or(oldest), Release::named(last).unwrap_or(Release::LATEST))
}

fn after(release: Release) -> Option<Release> {
    Releases::ALL.iter().find(|&other| other > release)
}
