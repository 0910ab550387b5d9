//! Makes cases from the catalog: each form of each plugin and option, and the near misses of each.

mod forms;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::forms::{Form, forms};
use crate::case::{Case, Group};
use crate::{guard, paths};

const CATALOG: &str = "../../crates/corefile-migrate/catalog";

/// Cases that the guard refuses, such as those of the cloud plugins, are left out.
pub fn generated() -> Result<Group> {
    let catalog = paths::path(CATALOG);
    let (shared, samples) = (read(&catalog.join("words.toml"))?, read(&paths::path("samples.toml"))?);
    let mut cases = BTreeSet::new();
    for (name, path) in paths::files(&catalog.join("plugins"), "toml")? {
        let generator = Generator { name: &name, plugin: read(&path)?, shared: &shared, samples: &samples };
        cases.extend(generator.directives().iter().map(|directives| Case::of_directives(directives)));
    }
    cases.retain(|case| guard::admit(&case.corefile).is_ok());
    Ok(Group { name: "generated".into(), cases: cases.into_iter().collect() })
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    toml::from_str(&fs::read_to_string(path)?).with_context(|| format!("in {}", path.display()))
}

#[derive(Deserialize)]
struct Plugin {
    args: String,
    #[serde(default)]
    options: BTreeMap<String, PluginOption>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum PluginOption {
    Short(String),
    Long { args: String },
}

#[derive(Deserialize)]
struct Shared {
    forms: BTreeMap<String, String>,
    lists: BTreeMap<String, List>,
}

#[derive(Deserialize)]
struct List {
    words: String,
}

#[derive(Deserialize)]
struct Samples {
    kinds: BTreeMap<String, Vec<String>>,
    plugins: BTreeMap<String, Needs>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default, deny_unknown_fields)]
struct Needs {
    args: Option<String>,
    with: Option<String>,
    beside: Option<String>,
    words: BTreeMap<String, String>,
}

struct Generator<'a> {
    name: &'a str,
    plugin: Plugin,
    shared: &'a Shared,
    samples: &'a Samples,
}

impl Generator<'_> {
    fn directives(&self) -> Vec<String> {
        let needs = self.samples.plugins.get(self.name).cloned().unwrap_or_default();
        let words = |line: &str| needs.words.get(line).map_or("", String::as_str);
        let stanza = |line: &str, options: &[&str]| {
            let options: Vec<_> = needs.with.as_deref().into_iter().chain(options.iter().copied()).collect();
            if options.is_empty() { line.into() } else { format!("{line} {{ ; {} ; }}", options.join(" ; ")) }
        };

        let lines = self.lines(self.name, &self.plugin.args, words("args"));
        let head = &needs.args.as_ref().map_or(lines[0].clone(), |args| format!("{} {args}", self.name));
        let (plain, unknown) = (stanza(head, &[]), stanza(head, &["bogus"]));
        let mut stanzas: Vec<_> = lines.iter().map(|line| stanza(line, &[])).collect();
        stanzas.extend([format!("{plain} ; {plain}"), format!("{plain} ; {unknown}"), unknown]);
        stanzas.extend([head.clone(), format!("{head} {{ ; }}"), stanza(head, &["bogus 1 2"])]);

        for (name, PluginOption::Short(args) | PluginOption::Long { args }) in &self.plugin.options {
            let lines = self.lines(name, args, words(name));
            stanzas.extend(lines.iter().map(|line| stanza(head, &[line])));
            stanzas.push(stanza(head, &[&lines[0], &lines[0]]));
            // With the brace on its line, an option shows how many words it reads.
            stanzas.push(stanza(head, &[&lines[0]]).replace(" ; }", " }"));
        }
        stanzas
            .iter()
            .map(|stanza| needs.beside.iter().chain([stanza]).cloned().collect::<Vec<_>>().join(" ; "))
            .collect()
    }

    /// The lines to try for `name`, the plainest first. A slot gets its near misses once in each position.
    fn lines(&self, name: &str, pattern: &str, words: &str) -> Vec<String> {
        let (mut lines, mut varied, mut lengths) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for form in forms(pattern, &self.shared.forms) {
            let choices = self.choices(&form, words);
            let right: Vec<&str> = choices.iter().map(|choice| choice[0].as_str()).collect();
            lines.push(right.clone().join(" "));
            if lengths.insert(right.len()) {
                lines.push(right[..right.len().saturating_sub(1)].join(" "));
                lines.push([&right[..], &[right.last().unwrap_or(&"1")]].concat().join(" "));
            }
            for (index, choice) in choices.iter().enumerate() {
                // Keywords in one position share their near misses.
                let slot = form[index].find('<').map(|start| form[index][start..].to_owned());
                if varied.insert((index, slot)) {
                    let with =
                        |miss: &String| [&right[..index], &[miss.as_str()], &right[index + 1..]].concat().join(" ");
                    lines.extend(choice[1..].iter().map(with));
                }
            }
        }
        lines.iter().map(|args| format!("{name} {args}").trim_end().into()).collect()
    }

    /// For each slot of `form`: a word that is right, then its near misses.
    fn choices(&self, form: &Form, words: &str) -> Vec<Vec<String>> {
        let given: Vec<_> = words.split_whitespace().collect();
        let mut given = given.iter().chain(given.last().into_iter().cycle());
        let choice = |slot: &String| {
            let slot = slot.trim_start_matches('~');
            match slot.strip_suffix('>').and_then(|slot| slot.split_once('<')) {
                None => vec![slot.into(), swap_case(slot), "bogus".into()],
                Some(("", "word")) if !words.is_empty() => {
                    given.next().map(|word| word.to_string()).into_iter().collect()
                }
                Some((prefix, kind)) => self.of_kind(kind).iter().map(|word| format!("{prefix}{word}")).collect(),
            }
        };
        form.iter().map(choice).collect()
    }

    fn of_kind(&self, kind: &str) -> Vec<String> {
        let (name, detail) = kind.split_once(' ').unwrap_or((kind, ""));
        if let Some(list) = self.shared.lists.get(name) {
            let word = list.words.split(' ').find(|word| word.len() > 1).unwrap_or_default();
            return vec![word.into(), swap_case(word), "BOGUS".into()];
        }
        let mut words = self.samples.kinds.get(name).unwrap_or(&self.samples.kinds["word"]).clone();
        if let Some((low, high)) = detail.split_once("..") {
            let unit = match name {
                "duration" => "s",
                "percent" => "%",
                _ => "",
            };
            let bounds = [(low, -1), (high, 1)].into_iter().filter_map(|(bound, outward)| {
                let digits = bound.trim_end_matches(char::is_alphabetic);
                let (number, unit) =
                    (digits.parse::<i64>().ok()?, if digits == bound { unit } else { &bound[digits.len()..] });
                Some([format!("{number}{unit}"), format!("{}{unit}", number + outward)])
            });
            words.extend(bounds.flatten());
            // The usual sample may be out of bounds.
            let number = |text: &str| text.parse::<f64>().ok();
            let is_outside =
                |sample| number(low).is_some_and(|low| sample < low) || number(high).is_some_and(|high| sample > high);
            if number(&words[0]).is_some_and(is_outside) {
                words[0] = if low.is_empty() { high } else { low }.into();
            }
        }
        words
    }
}

fn swap_case(word: &str) -> String {
    if word.contains(char::is_lowercase) { word.to_uppercase() } else { word.to_lowercase() }
}
