//! Help while typing: the cases of complete.toml, and that the catalog has a sentence for every word.

use std::collections::BTreeSet;

use corefile_migrate::{Release, Releases, complete};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Case {
    text: String,
    release: String,
    typed: String,
    has: Vec<String>,
    lacks: Vec<String>,
}

fn offered(text: &str, release: Release) -> Option<(String, Vec<&'static str>)> {
    let (offset, text) = (text.find('‸').unwrap(), text.replace('‸', ""));
    complete(&text, offset, release).map(|found| (text[found.span].into(), found.words))
}

#[test]
fn the_words_are_those_that_the_release_takes_there() {
    for Case { text, release, typed, has, lacks } in
        toml::from_str::<Cases>(include_str!("complete.toml")).unwrap().case
    {
        let Some((start, words)) = offered(&text, Release::named(&release).unwrap()) else {
            assert!(has.is_empty(), "{text}");
            continue;
        };
        let is_offered = |word: &String| words.contains(&word.as_str());
        assert!(!has.is_empty() && has.iter().all(is_offered) && !lacks.iter().any(is_offered), "{text}: {words:?}");
        assert_eq!(start, typed, "{text}");
    }
}

#[test]
fn the_help_has_every_plugin_and_option_and_no_other() {
    let ever = |text: &str| -> BTreeSet<&str> {
        Releases::ALL.iter().filter_map(|release| offered(text, release)).flat_map(|(_, words)| words).collect()
    };
    let help: toml::Table = toml::from_str(include_str!("../catalog/help.toml")).unwrap();
    assert_eq!(ever(". {\n‸\n}"), help.keys().map(String::as_str).collect());
    for (plugin, entry) in &help {
        let options = entry.get("options").and_then(toml::Value::as_table);
        let described: BTreeSet<&str> = options.iter().flat_map(|it| it.keys()).map(String::as_str).collect();
        if plugin != "import" {
            assert_eq!(ever(&format!(". {{\n{plugin} {{\n‸\n}}\n}}")), described, "{plugin}");
        }
    }
}
