//! The parts of the runner that need no CoreDNS.

use corefile_conformance::agreement::Agreement;
use corefile_conformance::case::Case;
use corefile_conformance::engine_tests::{self, Migration};
use corefile_conformance::guard::admit;
use corefile_conformance::outcome::{Kind, Outcome};
use corefile_conformance::record::next_release;
use corefile_conformance::results::{Results, Runs};
use corefile_conformance::unjudged;
use corefile_migrate::{Compatibility, Release, Releases};

#[test]
fn the_guard_admits_only_loopback() {
    for (directives, admitted) in [
        ("forward . 127.0.0.1:53 [::1]:53 tls://127.0.0.2%dns.example.org", true),
        ("forward 2.0.0.127.in-addr.arpa {$UPSTREAM}", true),
        ("forward . 192.0.2.1", false),
        ("forward . tls://192.0.2.1:853", false),
        ("forward . 192.000.2.1", false),
        ("forward . 192.0.{$UNSET}2.1", false),
        ("forward . 192.0.\r2.1", false),
        ("forward . [2001:db8::1]:53", false),
        ("forward . ::ffff:192.0.2.1", false),
        ("bind 0.0.0.0", false),
        ("route53 example.org:Z1", false),
        ("dnssec { ; key aws_secretsmanager a ; }", false),
        ("tls { ; acme example.org ; }", false),
        ("autopath @kubernetes", true),
        ("kubernetes ; etcd { ; endpoint http://127.0.0.1:2379 ; }", false),
        ("kubernetes { ; kubeconfig kubeconfig ; }", true),
        ("trace", false),
        ("trace 127.0.0.1:9411", true),
    ] {
        assert_eq!(admit(&Case::of_directives(directives).corefile).is_ok(), admitted, "{directives}");
    }
}

#[test]
fn exits_are_told_apart() {
    for (output, after_banner, expected) in [
        ("plugin/cache: Corefile:3 - Error during parsing: bad\n", false, "refused: bad"),
        ("[INFO] a\n2019/01/02 03:04:05 plugin/log: bad\n", false, "refused: bad"),
        ("plugin/tls: open a.pem: no such file or directory\n", false, "lacked: open a.pem: no such file or directory"),
        ("or interface name: \"eth0\"\n", false, "lacked: or interface name: \"eth0\""),
        ("or interface name: \"127.0.0.1,\"\n", false, "refused: or interface name: \"127.0.0.1,\""),
        ("panic: oops\n\ngoroutine 1 [running]:\n", false, "crashed: oops"),
        ("CoreDNS-1.8.4\n[FATAL] Loop detected\n", true, "crashed: [FATAL] Loop detected"),
    ] {
        let outcome = Outcome::of_exit(output, after_banner);
        assert_eq!(outcome.to_string(), expected);
        assert_eq!(Outcome::parse(expected).unwrap(), outcome);
    }
}

#[test]
fn results_read_back_as_written() {
    let runs =
        Runs::from([(Release::OLDEST, Outcome::of_exit("bad", false)), (Release::LATEST, Outcome::new(Kind::Started))]);
    let files = [". {\n\twhoami\r\n}", ". {\nnsid a ; b\n}\n", "", ". {\n}\n"].map(Case::new);
    let cases = files.into_iter().chain(["whoami", "\"whoami\"", "> a"].map(Case::of_directives));
    let results = Results { cases: cases.map(|case| (case, runs.clone())).collect() };
    assert_eq!(Results::parse(&results.text().unwrap()).unwrap(), results);
}

#[test]
fn the_recorder_finds_a_change_that_was_not_predicted() {
    let [before, after] = ["1.6.9", "1.7.0"].map(|version| Release::named(version).unwrap());
    let mut runs = Runs::new();
    while let Some(release) = next_release(&runs, Compatibility::default(), Releases::ALL, Releases::NONE) {
        runs.insert(release, Outcome::new(if release <= before { Kind::Started } else { Kind::Refused }));
    }
    assert!(runs.contains_key(&before) && runs.contains_key(&after) && runs.len() < 12, "{runs:?}");
}

#[test]
fn both_kinds_of_disagreement_are_counted() {
    let mut agreement = Agreement::default();
    for (directives, kind) in [("whoami", Kind::Crashed), ("whoami 1", Kind::Started), ("whoami", Kind::Lacked)] {
        agreement.add(&Case::of_directives(directives), &Runs::from([(Release::LATEST, Outcome::new(kind))])).unwrap();
    }
    assert_eq!((agreement.wrong_starts, agreement.false_alarms, agreement.inconclusive), (1, 1, 1));
}

#[test]
fn a_migration_passes_only_if_it_started_or_needs_its_excuse() {
    let newest = Releases::ALL.iter().rfind(|release| release.was_run()).unwrap();
    let started = Case::of_directives("whoami");
    let lacked = Case::of_directives("file db");
    let run = |case: &Case, kind| (case.clone(), Runs::from([(newest, Outcome::new(kind))]));
    let recorded = Results { cases: [run(&started, Kind::Started), run(&lacked, Kind::Lacked)].into() };
    let migration = |name: &str, target, output| Migration { name: name.into(), target, output };
    let migrations = [
        migration("started", newest, Some(started.clone())),
        migration("excused", newest, None),
        migration("other-output", newest, Some(Case::of_directives("log"))),
        migration("other-target", Release::OLDEST, Some(started.clone())),
        migration("inconclusive", newest, Some(lacked)),
        migration("not-excused", newest, None),
        migration("runs-after-all", newest, Some(started)),
    ];
    let excused = ["excused", "runs-after-all", "deleted"].map(String::from);

    let faults = engine_tests::faults(&migrations, &excused, &recorded);
    let blamed: Vec<_> = faults.iter().filter_map(|fault| fault.split(' ').next()).collect();
    assert_eq!(blamed, ["other-output", "other-target", "inconclusive", "not-excused", "runs-after-all", "deleted"]);
}

#[test]
fn a_target_that_was_never_run_needs_no_recording_and_takes_no_excuse() {
    for target in Releases::ALL.iter() {
        let migrations = [Migration { name: "case".into(), target, output: Some(Case::of_directives("whoami")) }];
        let faults = |excused: &[String]| engine_tests::faults(&migrations, excused, &Results::default());
        assert_eq!(faults(&[]).is_empty(), !target.was_run(), "{target}");
        assert!(!faults(&["case".into()]).is_empty(), "{target}");
    }
}

#[test]
fn unjudged_runs_are_listed_by_cause_case_and_release() {
    let runs =
        Runs::from([(Release::OLDEST, Outcome::new(Kind::Slow)), (Release::LATEST, Outcome::new(Kind::Started))]);
    let cases = ["whoami", "import other"].map(|directives| (Case::of_directives(directives), runs.clone()));
    let lines = unjudged::lines(&Results { cases: cases.into() }).unwrap();
    let expected = [
        format!("inconclusive\timport other\t{}", Release::OLDEST),
        format!("inconclusive\twhoami\t{}", Release::OLDEST),
        format!("unknown\timport other\t{}", Release::LATEST),
    ];
    assert_eq!(lines, expected.into());
}
