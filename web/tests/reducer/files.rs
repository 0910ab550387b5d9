//! Further files: which is the main one, and where imports find the others.

use corefile_migrate::Verdict;
use corefile_web::action::{Action, Change, Side};
use corefile_web::export;
use corefile_web::state::State;

use crate::support::*;

const GLOB: &str = "import conf.d/*.conf\n";

fn zone(name: &str) -> String {
    format!("{name}.example {{\n    proxy . 192.0.2.1\n}}\n")
}

fn opened(files: &[(&str, &str)]) -> State {
    state("", "1.3.1", "1.11.3").apply(open(files))
}

/// The main file's name, the paths in the patch, and the verdict.
fn seen(state: &State) -> (&str, Vec<String>, Verdict) {
    let patch = export::patch(state.analysis().unwrap());
    let paths = patch.lines().filter_map(|line| line.strip_prefix("--- a/")).map(String::from).collect();
    (state.work.name.as_deref().unwrap(), paths, state.report().unwrap().verdict)
}

#[test]
fn files_that_a_glob_matches_join_one_by_one_and_the_patch_has_their_paths() {
    let state =
        opened(&[("Corefile", GLOB)]).apply(open(&[("a.conf", &zone("a"))])).apply(open(&[("b.conf", &zone("b"))]));
    assert_eq!(seen(&state), ("Corefile", vec!["conf.d/a.conf".into(), "conf.d/b.conf".into()], Verdict::Starts));
}

#[test]
fn of_files_opened_together_the_corefile_is_the_main_one_until_the_user_picks_another() {
    let state = opened(&[("corp.conf", &zone("corp")), ("prod.Corefile", GLOB)]);
    assert_eq!(seen(&state), ("prod.Corefile", vec!["conf.d/corp.conf".into()], Verdict::Starts));
    let changed = state.apply(Change::MakeMain(0));
    assert_eq!((seen(&changed).0, &*changed.work.files[0].text), ("corp.conf", GLOB));
}

#[test]
fn a_file_that_nothing_imports_replaces_the_document() {
    let state = opened(&[("Corefile", "import extra.server\n")]).apply(open(&[("other.conf", PROXY)]));
    assert_eq!((&*state.work.text, state.work.files.len()), (PROXY, 0));
}

#[test]
fn a_file_that_is_imported_by_name_is_not_taken_for_a_glob_too() {
    let main = "import conf.d/*.conf\nimport common.conf\n";
    let state = opened(&[("Corefile", main), ("common.conf", &zone("common")), ("a.conf", &zone("a"))]);
    assert_eq!(seen(&state), ("Corefile", vec!["common.conf".into(), "conf.d/a.conf".into()], Verdict::Starts));
}

#[test]
fn a_folder_keeps_its_paths_and_a_path_can_be_set() {
    let main = "import internal/zones.conf\nimport external/zones.conf\n";
    let expected = ("Corefile", vec!["internal/zones.conf".into(), "external/zones.conf".into()], Verdict::Starts);
    let (inner, outer) = (zone("in"), zone("out"));
    let folder =
        opened(&[("dns/Corefile", main), ("dns/internal/zones.conf", &inner), ("dns/external/zones.conf", &outer)]);
    assert_eq!(seen(&folder), expected);

    let one = opened(&[("Corefile", main), ("zones.conf", &inner)]);
    assert_eq!(seen(&one).2, Verdict::Unknown);
    let both =
        one.apply(Change::RenameFile(Some(0), "internal/zones.conf".into())).apply(open(&[("zones.conf", &outer)]));
    assert_eq!(seen(&both), expected);
    assert!(
        both.apply(Change::RenameFile(Some(1), "internal/zones.conf".into())).notice.unwrap().contains("Another file")
    );
}

#[test]
fn a_further_file_is_added_edited_and_renamed_with_its_choices_and_removed() {
    let added = opened(&[("Corefile", GLOB)]).apply(Change::NewFile).apply(typed(&zone("a")));
    assert_eq!((&*added.work.text, seen(&added).1), (GLOB, vec!["conf.d/new.conf".into()]));
    let renamed = choose(added, "`proxy`", false).apply(Change::RenameFile(Some(0), "b.conf".into()));
    assert_eq!(seen(&renamed), ("Corefile", vec![], Verdict::Fails));
    let removed = renamed.apply(Change::RemoveFile(0));
    assert_eq!((removed.shown_file, removed.work.choices.len(), seen(&removed).2), (None, 0, Verdict::Unknown));
    assert_eq!(removed.apply(Action::Undo).work.files[0].text, zone("a"));
}

#[test]
fn an_imported_file_joins_whatever_its_name_and_the_releases_and_a_newer_main_file_keeps_it() {
    let main = "import zones/*.corefile\n";
    let refused = opened(&[("Corefile", main)]).apply(Change::Pick(Side::To, "1.30.5".into()));
    let joined = refused.apply(open(&[("corp.corefile", &zone("corp"))]));
    assert_eq!((&*joined.work.text, joined.work.files.len()), (main, 1));
    let newer = joined.apply(open(&[("Corefile", GLOB)]));
    assert_eq!((&*newer.work.text, newer.work.files.len()), (GLOB, 1));
}

#[test]
fn undo_shows_the_file_that_it_changes() {
    let edited = opened(&[("Corefile", GLOB), ("a.conf", "")]).apply(Action::ShowFile(Some(0))).apply(typed("# a"));
    assert_eq!(edited.apply(Action::ShowFile(None)).apply(Action::Undo).shown_file, Some(0));
}
