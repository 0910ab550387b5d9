//! Undo and a reload bring back all of the work.

use corefile_migrate::Encoding;
use corefile_web::action::{Action, Change, Edit, Side};
use corefile_web::controls::Control;
use corefile_web::examples::EXAMPLES;

use crate::support::*;

#[test]
fn undoing_two_examples_brings_back_the_users_releases_and_redoing_theirs() {
    let own = state(PROXY, "1.3.1", "1.9.3").apply(Change::Deprecations(true));
    let loaded = own.clone().apply(Change::Load(&EXAMPLES[1])).apply(Change::Load(&EXAMPLES[2]));
    let undone = loaded.clone().apply(Action::Undo).apply(Action::Undo);
    assert_eq!(undone.work, own.work);
    assert_eq!(undone.apply(Action::Redo).apply(Action::Redo).work, loaded.work);
}

#[test]
fn a_run_of_typing_is_one_step_and_clearing_another() {
    let own = state(PROXY, "1.3.1", "1.9.3");
    let longer =
        own.clone().apply(typed(&format!("{PROXY}#"))).apply(Change::Edit(format!("{PROXY}#a").into(), Edit::Further));
    let undone = longer.clone().apply(Change::Clear).apply(Action::Undo);
    assert_eq!(undone.work, longer.work);
    assert_eq!(undone.apply(Action::Undo).work, own.work);
}

#[test]
fn a_reload_keeps_the_encodings() {
    let utf16 = "\u{feff}import a.conf\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = b"# b\xfcro\n. {\n    proxy . 192.0.2.1\n}\n".to_vec();
    let state =
        state("", "1.3.1", "1.9.3").apply(Change::Open(vec![("Corefile".into(), utf16), ("a.conf".into(), latin1)]));
    let again = reloaded(&state);
    assert_eq!((again.work.encoding, again.work.files[0].encoding), (Encoding::Utf16Le, Encoding::Latin1));
    assert_eq!(again.report(), state.report());
}

#[test]
fn a_pasted_image_outranks_an_examples_release_after_a_reload_too_but_not_the_users() {
    let example = reloaded(&whole(EXAMPLES[0].work()).apply(pasted(PROXY)));
    let with_image = example.clone().apply(pasted(MANIFEST));
    assert_eq!(release(&with_image, Side::From), "1.6.2");
    assert_eq!(release(&with_image.apply(pasted(PROXY)), Side::From), "1.11.3");
    let picked = example.apply(Change::Pick(Side::From, "1.5.0".into()));
    assert_eq!(release(&picked.apply(pasted(MANIFEST)), Side::From), "1.5.0");
}

#[test]
fn a_file_or_link_that_cannot_be_read_changes_nothing() {
    let before = state(PROXY, "1.2.6", "1.14.7");
    for change in [Change::Open(vec![("picture.png".into(), b"\x89PNG\0\0\xff".into())]), Change::Follow("v=1".into())]
    {
        let after = before.clone().apply(change);
        assert!(after.notice.is_some());
        assert_eq!(after.work, before.work);
    }
}

#[test]
fn blanking_comes_back_on_with_another_document() {
    let sharing = state(PROXY, "1.3.1", "1.9.3").apply(Action::Set(Control::Share, 1));
    let state = sharing.apply(Action::Set(Control::KeepsSecrets, 1)).apply(pasted("credentials root hunter2"));
    assert_eq!(&*state.shared().unwrap().text, "credentials root REDACTED");
}
