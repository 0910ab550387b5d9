//! The reducer, without a browser.

use corefile_migrate::Verdict;
use corefile_web::analysis::{Group, Outcome};
use corefile_web::examples::EXAMPLES;
use corefile_web::state::{Action, Side, State};
use corefile_web::work::{Choice, Work};
use corefile_web::{export, summary};

const PROXY: &str = ". {\n    proxy . 192.0.2.1\n}\n";

fn state(text: &str, from: &str, to: &str) -> State {
    State::new(Work { text: text.into(), from: from.into(), to: to.into(), ..Work::default() })
}

fn output(state: &State) -> &str {
    state.report().unwrap().output.as_deref().unwrap()
}

fn open(files: &[(&str, &[u8])]) -> Action {
    Action::Open(files.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect())
}

#[test]
fn every_example_starts_after_changes_that_each_have_a_reason() {
    for example in &EXAMPLES {
        let state = State::new(example.work());
        let analysis = state.analysis().expect(example.title);
        assert_eq!(analysis.report.verdict, Verdict::Starts, "{}", example.title);
        let document = &analysis.documents[0];
        assert!(!document.diff.changes.is_empty(), "{}", example.title);
        for change in 0..document.diff.changes.len() {
            assert!(document.reasons.iter().any(|reason| reason.0 == change), "{}: {change}", example.title);
        }
        assert!(state.plan().is_ok(), "{}", example.title);
    }
}

#[test]
fn undoing_an_example_brings_back_the_releases_and_redoing_it_its_own() {
    let own = state(PROXY, "1.3.1", "1.9.3").apply(Action::Deprecations(true));
    let undone = own.clone().apply(Action::Load(&EXAMPLES[1])).apply(Action::Edit(PROXY.into()));
    assert_eq!(undone.work, own.work);
    assert!(!undone.has_examples_release());
    let redone = undone.apply(Action::Edit(EXAMPLES[1].text.into()));
    assert_eq!(redone.work, State::default().apply(Action::Load(&EXAMPLES[1])).work);
}

#[test]
fn no_official_image_is_named_for_an_external_plugin() {
    let state = state(". {\n    redisc 60\n}\n", "1.9.3", "1.11.3");
    assert_eq!((state.target_image(), state.external_plugin()), (None, Some("redisc")));
    let own = state.apply(Action::Image("corp.example/dns/coredns:1.9.3".into()));
    assert_eq!(own.target_image().as_deref(), Some("corp.example/dns/coredns:1.11.3"));
}

#[test]
fn a_wrong_release_is_explained_and_keeps_the_text() {
    let state = state(PROXY, "1.2.6", "1.14.7").apply(Action::Pick(Side::To, "banana".into()));
    assert!(matches!(&*state.outcome, Outcome::Refused(why) if why.contains("banana")));
    assert_eq!(&*state.work.text, PROXY);
    assert!(matches!(*state.apply(Action::Clear).outcome, Outcome::Empty));
}

#[test]
fn a_choice_stays_with_its_finding_while_lines_are_typed_above() {
    let text = "a {\n    proxy . 192.0.2.1\n}\nb {\n    proxy . 192.0.2.2\n}\n";
    let mut state = state(text, "1.2.6", "1.14.7");
    let second = state.report().unwrap().findings.iter().find(|finding| finding.line == 5 && finding.fix.is_some());
    let id = second.unwrap().id.clone();
    state = state.apply(Action::Choose(id, false));
    // The second step is a syntax error, and the third puts the first finding on the second one's old line.
    for above in ["\n", "\n\"\n", "\n\n\n"] {
        state = state.apply(Action::Edit(format!("{above}{text}").into()));
    }
    assert!(output(&state).contains("forward . 192.0.2.1") && output(&state).contains("proxy . 192.0.2.2"));
}

#[test]
fn the_defaults_switch_shows_and_sets_what_the_engine_does() {
    let state = State::new(EXAMPLES[0].work());
    assert!(state.adds_defaults() && output(&state).contains("ready"));
    let state = state.apply(Action::Defaults(false));
    assert!(!state.adds_defaults() && !output(&state).contains("ready"));
}

#[test]
fn an_opened_file_answers_an_import_or_else_replaces_the_document() {
    let importing = state("import extra.server\n", "1.2.6", "1.14.7");
    let joined = importing.clone().apply(open(&[("extra.server", PROXY.as_bytes())]));
    assert_eq!(joined.work.text, importing.work.text);
    let patch = export::patch(joined.analysis().unwrap());
    assert!(patch.starts_with("--- a/extra.server\n") && patch.contains("+    forward . 192.0.2.1"), "{patch}");

    let replaced = importing.apply(open(&[("other.conf", PROXY.as_bytes())]));
    assert_eq!((&*replaced.work.text, replaced.work.files.len()), (PROXY, 0));
}

#[test]
fn a_file_or_link_that_cannot_be_read_changes_nothing() {
    let before = state(PROXY, "1.2.6", "1.14.7");
    for action in [open(&[("picture.png", b"\x89PNG\0\0\xff")]), Action::Follow("v=1".into())] {
        let after = before.clone().apply(action);
        assert!(after.notice.is_some());
        assert_eq!(after.work, before.work);
    }
}

#[test]
fn a_pasted_image_outranks_an_examples_release_but_not_the_users() {
    let manifest = Action::Edit(include_str!("../../tests/browser/fixtures/manifest.yaml").into());
    let example = State::default().apply(Action::Load(&EXAMPLES[0]));
    let from = |state: State| state.release(Side::From).unwrap().version();
    assert_eq!(from(example.clone().apply(manifest.clone())), "1.6.2");
    assert_eq!(from(example.clone().apply(manifest.clone()).apply(Action::Edit(PROXY.into()))), "1.2.6");
    assert_eq!(from(example.apply(Action::Pick(Side::From, "1.5.0".into())).apply(manifest)), "1.5.0");
}

#[test]
fn markup_in_a_name_stays_text_in_the_markdown_report() {
    let state = state(". {\n    `<img/src=x>\n    proxy . 192.0.2.1 # ```\n}\n", "1.2.6", "1.14.7");
    let report = export::markdown(state.analysis().unwrap(), None);
    let (findings, diff) = report.split_once("## Diff").unwrap();
    let outside_code: String = findings.replace("\\`", "").split('`').step_by(2).collect();
    assert!(findings.contains("img/src") && !outside_code.replace("\\<", "").contains('<'), "{findings}");
    assert!(diff.starts_with("\n\n````diff\n"), "{diff}");
}

#[test]
fn an_unknown_verdict_points_at_what_could_not_be_checked() {
    for (line, doubt) in
        [("homegrown", "homegrown"), ("import elsewhere", "elsewhere"), ("cache {{ ttl }}", "template")]
    {
        let state = state(&format!(".:53 {{\n    health\n    {line}\n}}\n"), "1.2.6", "1.14.7");
        let message = &summary::obstacle(state.report().unwrap()).unwrap().message;
        assert!(message.contains(doubt), "{message}");
    }
}

#[test]
fn a_finding_keeps_its_group_while_its_fix_is_switched() {
    let before = state(PROXY, "1.2.6", "1.4.0");
    let id = before.report().unwrap().findings.iter().find(|finding| finding.fix.is_some()).unwrap().id.clone();
    let group = |state: &State| {
        let holds = |&group: &Group| state.analysis().unwrap().group(group, &state.pinned).iter().any(|f| f.id == id);
        Group::ALL.into_iter().find(holds)
    };
    let after = before.clone().apply(Action::Choose(id.clone(), true));
    assert!(output(&after).contains("forward"));
    assert_eq!(group(&after), group(&before));
}

#[test]
fn a_choice_whose_finding_is_gone_raises_no_warning() {
    let state = State::new(Work { choices: vec![Choice::new("gone:1:1", true)], ..EXAMPLES[0].work() });
    assert_eq!(state.report(), State::new(EXAMPLES[0].work()).report());
}
