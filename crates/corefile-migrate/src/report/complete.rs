//! The words that can stand at a place in a document, for an editor.

use std::ops::Range;

use corefile_syntax::Word;

use super::outline::Outline;
use crate::catalog::{Kind, PLUGINS, Pattern, Plugin};
use crate::model::Directive;
use crate::options::Options;
use crate::release::Release;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What has been typed of the word.
    pub span: Range<usize>,
    pub place: CompletionPlace,
    /// All that the release takes there, whatever has been typed.
    pub words: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompletionPlace {
    Plugin,
    /// Of the plugin with this name.
    Option(&'static str),
    Keyword,
}

/// What `release` takes at the byte `offset`. None outside a Corefile's blocks, and where any word will do.
///
/// ```
/// use corefile_migrate::{Release, complete};
///
/// let text = ". {\n    forward . 192.0.2.1 {\n        policy r";
/// let found = complete(text, text.len(), Release::LATEST).unwrap();
/// assert_eq!((&text[found.span], found.words), ("r", vec!["random", "round_robin", "sequential"]));
/// ```
pub fn complete(text: &str, offset: usize, release: Release) -> Option<Completion> {
    // With one more letter there is a word at the place, even if none is typed yet.
    let (before, after) = text.split_at_checked(offset)?;
    let (text, options) = ([before, "x", after].concat(), Options::default());
    let outline = Outline::new(&text, &options).ok()?;
    let span_of = |word: &Word| outline.span_of(word);
    let holds = |directive: &&Directive| directive.words.iter().any(|word| span_of(word).contains(&offset));
    let directive = outline.model().directives().find(holds)?;
    // A block that has just been opened is read as empty until its lines are indented.
    let just_opened = outline.model().directives().take_while(|other| !holds(other)).last();
    let just_opened = just_opened.filter(|previous| previous.last_word().is("{")).and_then(|previous| previous.plugin);
    let lines = [directive.head].into_iter().chain(directive.options.iter().copied());
    let (row, line, column) = lines
        .enumerate()
        .find_map(|(row, line)| Some((row, line, line.iter().position(|word| span_of(word).contains(&offset))?)))?;

    let (place, words) = match (row, column, directive.plugin) {
        (0, 0, _) => match just_opened {
            Some(plugin) => (CompletionPlace::Option(plugin.name), options_of(plugin, release)),
            None => (CompletionPlace::Plugin, plugins(release)),
        },
        (_, _, None) => return None,
        (0, _, Some(plugin)) => (CompletionPlace::Keyword, keywords(plugin.args, &line[1..column], release)),
        (_, 0, Some(plugin)) => (CompletionPlace::Option(plugin.name), options_of(plugin, release)),
        (_, _, Some(plugin)) => {
            (CompletionPlace::Keyword, keywords(plugin.option(&line[0].value)?.args, &line[1..column], release))
        }
    };
    (!words.is_empty()).then(|| Completion { span: span_of(&line[column]).start..offset, place, words })
}

fn plugins(release: Release) -> Vec<&'static str> {
    let stock = PLUGINS.iter().filter(|plugin| plugin.releases.contains(release));
    stock.map(|plugin| plugin.name).chain(["import"]).collect()
}

fn options_of(plugin: &Plugin, release: Release) -> Vec<&'static str> {
    let known = plugin.options.iter().filter(|option| (option.releases & plugin.releases).contains(release));
    known.map(|option| option.name).collect()
}

fn keywords(pattern: &Pattern, before: &[Word], release: Release) -> Vec<&'static str> {
    let next = pattern.first_mismatch(before.iter().map(|word| &*word.value), release);
    let mut words = Vec::new();
    for kind in next.expected.into_iter().filter(|_| next.index == before.len()) {
        let (Kind::Keyword { word: listed, .. } | Kind::Listed { words: listed, .. }) = kind else { continue };
        for word in listed.split(' ') {
            if !word.is_empty() && !words.contains(&word) {
                words.push(word);
            }
        }
    }
    words
}
