//! Diffs, colours, hover text, offsets and secrets.

use corefile_migrate::Release;
use corefile_syntax::{Edit, apply};
use corefile_web::text::diff::Diff;
use corefile_web::text::highlight::highlight;
use corefile_web::text::hover::hover;
use corefile_web::text::offsets::{Utf16, byte_at};
use corefile_web::text::rows::{Layout, Row, rows};
use corefile_web::text::{code_spans, first_sentence};

fn diff(old: &str, edits: &[Edit]) -> Diff {
    Diff::new(old.into(), apply(old, edits).unwrap().into(), edits)
}

#[test]
fn the_rows_of_any_edits_spell_out_both_texts() {
    let mut random = fastrand::Rng::with_seed(1);
    let text = |random: &mut fastrand::Rng, longest| -> String {
        (0..random.usize(0..longest)).map(|_| ['a', 'b', '\n', '\n'][random.usize(..4)]).collect()
    };
    for _ in 0..20_000 {
        let old = text(&mut random, 24);
        let mut cuts: Vec<_> = (0..2 * random.usize(..4)).map(|_| random.usize(..=old.len())).collect();
        cuts.sort_unstable();
        let edits: Vec<_> = cuts.chunks(2).map(|cut| Edit::new(cut[0]..cut[1], text(&mut random, 4))).collect();
        let diff = diff(&old, &edits);
        let (mut before, mut after) = (String::new(), String::new());
        for row in rows(&diff, &[], if random.bool() { Layout::Unified } else { Layout::SideBySide }) {
            let (old, new) = match row {
                Row::Same { old, new } => {
                    assert_eq!(diff.old.line(old), diff.new.line(new), "{:?} {edits:?}", diff.old.text);
                    (Some(old), Some(new))
                }
                Row::Changed { old, new, .. } => (old, new),
                Row::Folded { lines } => {
                    let (old, new) = (before.matches('\n').count(), after.matches('\n').count());
                    before.extend((old..old + lines).map(|index| diff.old.line(index)));
                    after.extend((old..old + lines).map(|index| diff.old.line(index)));
                    assert_eq!(diff.old.line(old), diff.new.line(new));
                    (None, None)
                }
                Row::Reason { .. } => unreachable!(),
            };
            before.extend(old.map(|index| diff.old.line(index)));
            after.extend(new.map(|index| diff.new.line(index)));
        }
        assert_eq!((&*before, &*after), (&*old, &*diff.new.text), "{edits:?}");
    }
}

#[test]
fn a_patch_has_context_and_marks_a_missing_newline() {
    let old = "1\n2\n3\n4\n5\n6\n7\n8\n9\nlast";
    let patch = diff(old, &[Edit::insert(0, "0\n"), Edit::new(18..22, "end\n")]).patch("Corefile");
    let expected = "--- a/Corefile\n+++ b/Corefile\n@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n\
                    @@ -7,4 +8,4 @@\n 7\n 8\n 9\n-last\n\\ No newline at end of file\n+end\n";
    assert_eq!(patch, expected);
}

#[test]
fn only_the_changed_words_are_marked() {
    let diff = diff("a {\n  proxy . 192.0.2.1\n}\n", &[Edit::new(6..11, "forward")]);
    let [old, new] = diff.changed_words(&diff.changes[0]).map(|marks| marks.into_iter().map(|m| (m.start, m.end)));
    assert_eq!((old.collect(), new.collect()), (vec![(6, 11)], vec![(6, 13)]));
}

#[test]
fn a_long_file_is_folded_around_its_changes() {
    let rows = rows(&diff(&"a\n".repeat(200), &[Edit::new(200..201, "b")]), &[], Layout::Unified);
    assert_eq!((rows.len(), rows[0], rows[9]), (10, Row::Folded { lines: 97 }, Row::Folded { lines: 96 }));
}

#[test]
fn colours_follow_the_lexer() {
    let text = ".:53 {\n  log \"a # b\" x # note\n}";
    let painted: Vec<_> = highlight(text).map(|(span, class)| format!("{class} {}", &text[span])).collect();
    let expected = ["t-zone .:53", "t-frame {", "t-name log", "t-string \"a # b\"", "t-comment # note", "t-frame }"];
    assert_eq!(painted, expected);
}

#[test]
fn hovering_names_the_releases_of_plugins_and_options_only() {
    let text = ". {\n  proxy . cache\n  forward . 192.0.2.1 {\n    max_concurrent 9\n    errors\n  }\n}\n";
    let at = |word: &str| hover(text, text.find(word).unwrap() + 1).map(|found| found.sentence(Release::LATEST));
    assert_eq!(at("proxy").unwrap(), "The `proxy` plugin is in 1.0.0 to 1.4.0. The target, 1.15.0, lacks it.");
    assert_eq!(at("max_concurrent").unwrap(), "The `max_concurrent` option of `forward` is in 1.6.8 and later.");
    assert_eq!((at("cache"), at("errors")), (None, None));
    let after_spare_brace = ". {\n  log\n}\n}\na.example {\n  whoami\n}\n";
    assert!(hover(after_spare_brace, after_spare_brace.find("whoami").unwrap()).is_some());
}

#[test]
fn hovering_works_wherever_a_plugin_is_written() {
    let texts = [
        ". {\n  forward . 192.0.2.1 {\n    expire 9s\n  }\n}\n",
        "kind: ConfigMap\ndata:\n  Corefile: |\n    . {\n      forward . 192.0.2.1 {\n        expire 9s\n      }\n    }\n",
        r#"{"kind": "ConfigMap", "data": {"Corefile": ". {\n  forward . 192.0.2.1 {\n    expire 9s\n  }\n}\n"}}"#,
        "(unused) {\n  forward . 192.0.2.1 {\n    expire 9s\n  }\n}\n. {\n  whoami\n}\n",
        "(options) {\n  expire 9s\n}\n. {\n  forward . 192.0.2.1 {\n    import options\n  }\n}\n",
        ". {\n  forward . 192.0.2.1 {\n    expire 9s\n",
        "(unclosed) {\n  forward . 192.0.2.1 {\n    expire 9s\n",
        ". {\n  forward . 192.0.2.1 {\n    expire 9s\n  }\n  log \"open\n}\n",
        ". {\n  forward . 192.0.2.1 {\n    expire 9s\n  cache\n}\na.example {\n  whoami\n}\n",
        "kind: ConfigMap\ndata:\n  Corefile: |\n    . {\n      forward . 192.0.2.1 {\n        expire 9s",
        "forward . 192.0.2.1 {\n  expire 9s\n}\n",
    ];
    for text in texts {
        for (name, opening) in [("forward", "The `forward` plugin"), ("expire", "The `expire` option of `forward`")] {
            let found = hover(text, text.find(name).unwrap()).unwrap_or_else(|| panic!("{name} in {text}"));
            assert_eq!(
                (&text[found.span.clone()], found.sentence(Release::LATEST).starts_with(opening)),
                (name, true),
                "{text}"
            );
        }
    }
}

#[test]
fn offsets_convert_both_ways_in_any_order() {
    let text = "a🏢é\r\n€b";
    let mut utf16 = Utf16::new(text);
    for (byte, unit) in [(12, 7), (1, 1), (7, 4), (5, 3), (13, 8), (0, 0)] {
        assert_eq!((utf16.at(byte), byte_at(text, unit)), (unit, byte));
    }
}

#[test]
fn an_unpaired_backtick_is_plain_text() {
    let parts: Vec<_> = code_spans("a `b` c `d").collect();
    assert_eq!(parts, [(false, "a "), (true, "b"), (false, " c "), (false, "`d")]);
}

#[test]
fn a_first_sentence_ends_outside_code() {
    assert_eq!(
        first_sentence("In 1.2 `forward . a` moved. So do this."),
        ("In 1.2 `forward . a` moved.", "So do this.")
    );
    assert_eq!(first_sentence("One."), ("One.", ""));
}
