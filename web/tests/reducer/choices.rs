//! A choice belongs to its text, and a switch changes only its own fixes.

use corefile_migrate::{Section, Verdict};
use corefile_web::action::Change;
use corefile_web::blanking::blank;
use corefile_web::change::adds_defaults;
use corefile_web::choices::Choice;
use corefile_web::sections;
use corefile_web::state::State;
use corefile_web::work::Work;

use crate::support::*;

const VIEW: &str = ". {\n    view internal {\n        expr incidr(client_ip(), '10.0.0.0/8')\n    }\n    whoami\n}\n";

#[test]
fn a_choice_stays_with_its_finding_while_lines_are_typed_above() {
    let text = "a {\n    proxy . 192.0.2.1\n}\nb {\n    proxy . 192.0.2.2\n}\n";
    let mut state = choose(state(text, "1.2.6", "1.14.7"), "`proxy`", false);
    // The second step is a syntax error, and the third puts the first finding on the second one's old line.
    for above in ["\n", "\n\"\n", "\n\n\n"] {
        state = state.apply(typed(&format!("{above}{text}")));
    }
    state = state.apply(typed(&format!("\n\n\n{}", text.replace("b {\n", "b {\n    prometheus\n"))));
    assert!(output(&state).contains("forward . 192.0.2.1") && output(&state).contains("proxy . 192.0.2.2"));
}

#[test]
fn consent_ends_with_the_text_that_it_was_given_for() {
    let accepted = choose(state(VIEW, "1.11.3", "1.9.3"), "`view`", true);
    assert_eq!(accepted.report().unwrap().verdict, Verdict::Starts);
    let elsewhere = VIEW.replace("whoami", "whoami\n    log");
    for change in [
        pasted(&VIEW.replace("internal", "admins")),
        typed(&VIEW.replace("internal", "admins")),
        typed(&VIEW.replace("10.0", "11.0")),
        pasted(&elsewhere),
        typed(&VIEW.replacen(". {", "payroll.example {", 1)),
    ] {
        let after = accepted.clone().apply(change);
        assert_eq!((after.report().unwrap().verdict, output(&after)), (Verdict::Fails, &*after.work.text));
    }
    assert!(!output(&accepted.apply(typed(&elsewhere))).contains("view"));
}

#[test]
fn consent_ends_if_its_text_changes_while_its_finding_is_gone() {
    let (broken, other) = (format!("\"\n{VIEW}"), VIEW.replace("10.0", "11.0"));
    let accepted = choose(state(VIEW, "1.11.3", "1.9.3"), "`view`", true);
    let after = accepted.apply(typed(&broken)).apply(typed(&format!("\"\n{other}"))).apply(typed(&other));
    assert_eq!(output(&after), other);
}

#[test]
fn a_switch_leaves_the_fixes_of_the_other_alone() {
    let state = choose(whole(example("Old kubeadm").work()), "max_concurrent", false);
    assert!(!output(&state).contains("max_concurrent"));
    for on in [true, false] {
        assert_eq!(
            output(&state.clone().apply(Change::Deprecations(true)).apply(Change::Deprecations(on))),
            output(&state)
        );
    }
}

#[test]
fn the_defaults_switch_shows_what_the_engine_does_and_off_and_on_gives_the_same_file() {
    let before =
        state(".:53 {\n    kubernetes cluster.local\n    health\n    proxy . 192.0.2.1\n}\n", "1.1.3", "1.11.3");
    assert!(adds_defaults(&before.work, &before.outcome) && output(&before).contains("ready"));
    let off = before.clone().apply(Change::Defaults(false));
    assert!(!adds_defaults(&off.work, &off.outcome) && !output(&off).contains("ready"));
    assert_eq!(output(&off.apply(Change::Defaults(true))), output(&before));
}

#[test]
fn a_finding_keeps_its_section_while_its_fix_is_switched() {
    let before = state(VIEW, "1.11.3", "1.9.3");
    let section =
        |state: &State| sections::all(state).iter().find(|(_, it)| it.fix.is_some()).map(|(section, _)| *section);
    let after = choose(before.clone(), "`view`", true);
    assert_eq!([section(&before), section(&after)], [Some(Section::Blocks); 2]);
    assert_eq!(section(&reloaded(&after)), Some(Section::FileChanges));
}

#[test]
fn a_choice_whose_finding_is_gone_raises_no_warning() {
    let work = example("Old kubeadm").work();
    let state = whole(Work { choices: vec![Choice::new("gone:1:1", true)], ..work.clone() });
    assert_eq!(state.report(), whole(work).report());
}

#[test]
fn a_choice_outlasts_the_blanking_of_a_secret_before_it_on_its_line() {
    let text = r#"{"data": {"Corefile": ". {\n etcd {\n credentials a b\n }\n proxy . 192.0.2.1\n}\n"}}"#;
    let blanked = blank(&choose(state(text, "1.4.0", "1.11.3"), "`proxy`", false).work);
    assert_eq!(output(&whole(Work::clone(&blanked.work))), text.replace("a b", "a REDACTED"));
}
