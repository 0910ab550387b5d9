//! The secrets in lines of words: those of a Corefile, of its comments, or of any other text.
//!
//! Each line is cut into words on its own, so that a stray quote or brace above it hides nothing.

use std::ops::Range;

use corefile_syntax::{TokenKind, tokens};

use super::guess::{in_placeholder, is_base64, is_placeholder, looks_random, names_secret, password_in_address};
use crate::catalog::{Plugin, SECRET_OPTIONS};

/// How far quotes and comments are followed into each other.
const MAX_NESTING: usize = 8;
/// A name says nothing of the words that stand further from it.
const MAX_ARGUMENTS: usize = 16;
/// A line that opens with such a name and has more words than this is prose.
const MAX_NAMED: usize = 3;

/// The stock plugin whose directive has the word at an offset.
pub type PluginAt<'a> = &'a dyn Fn(usize) -> Option<&'static Plugin>;

pub fn secrets(text: &str, plugin_at: PluginAt) -> Vec<Range<usize>> {
    let mut search = Search { text, plugin_at, found: Vec::new() };
    let mut in_private_key = false;
    for line in each_line(text) {
        let content = line.end - text[line.clone()].trim_start_matches(['#', ' ', '\t']).len()..line.end;
        if in_private_key && !content.is_empty() && is_base64(&text[content.clone()]) {
            search.found.push(content);
        } else {
            // Headers such as `Proc-Type: 4,ENCRYPTED` stand before the key itself.
            let written = &text[content];
            in_private_key = written.contains("PRIVATE KEY-----") && !written.contains("END")
                || in_private_key && (written.is_empty() || written.contains(": "));
            search.line(line, Within { depth: 0, is_argument: false });
        }
    }
    search.found
}

/// Each line that is not blank, without the spaces around it.
pub fn each_line(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let trimmed = move |line: &str| {
        end += line.len();
        let start = end - line.trim_ascii_start().len();
        start..start + line.trim_ascii().len()
    };
    text.split_inclusive('\n').map(trimmed).filter(|span| !span.is_empty())
}

struct Search<'a> {
    text: &'a str,
    plugin_at: PluginAt<'a>,
    found: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct Within {
    depth: usize,
    /// Inside an argument of a stock plugin, where what looks random is data, as in a DS record.
    is_argument: bool,
}

struct Word<'a> {
    /// Without its quotes.
    span: Range<usize>,
    text: &'a str,
    is_quoted: bool,
    plugin: Option<&'static Plugin>,
}

impl<'a> Search<'a> {
    fn line(&mut self, line: Range<usize>, within: Within) {
        if within.depth > MAX_NESTING {
            return;
        }
        let (words, comment) = self.words(line.clone());
        // The keys of a block and the name of an import are no secrets, however random they look.
        let names_things = words.first().is_some_and(|word| word.text == "import")
            || words.last().is_some_and(|word| word.text == "{");
        for (index, word) in words.iter().enumerate() {
            let after =
                words[index + 1..].iter().take(MAX_ARGUMENTS).take_while(|word| !matches!(word.text, "{" | "}" | ";"));
            let arguments = &words[index + 1..][..after.count()];
            let is_key =
                word.plugin.is_none() && words.get(index + 1 + arguments.len()).is_some_and(|next| next.text == "{");
            let is_first = index == 0 || words[index - 1].text.ends_with(['{', ';', ':']);
            if let Some(public) = public_arguments(word, arguments, is_first).filter(|_| !is_key) {
                self.arguments(arguments, public, comment.clone());
            }
            self.word(word, line.end, Within { is_argument: within.is_argument || names_things, ..within });
        }
        if let Some(comment) = comment {
            let start = comment.end - self.text[comment.clone()].trim_start_matches(['#', ' ', '\t']).len();
            self.line(start..comment.end, Within { depth: within.depth + 1, ..within });
        }
    }

    fn words(&self, line: Range<usize>) -> (Vec<Word<'a>>, Option<Range<usize>>) {
        let mut words = Vec::new();
        for token in tokens(&self.text[line.clone()]) {
            let Range { start, end } = line.start + token.span.start..line.start + token.span.end;
            let span = match token.kind {
                TokenKind::Comment => {
                    // CoreDNS takes a `#` in a password for a comment, but its owner did not.
                    if let Some(cut) = words.last_mut().filter(|word: &&mut Word| word.span.end == start) {
                        cut.span.end = self.first_word(start..end).end;
                        cut.text = &self.text[cut.span.clone()];
                    }
                    return (words, Some(start..end));
                }
                TokenKind::Word => start..end,
                TokenKind::Quoted => start + 1..end - 1,
                TokenKind::OpenQuote => start + 1..end,
                TokenKind::Space | TokenKind::Bom => continue,
            };
            let (is_quoted, plugin) = (token.kind != TokenKind::Word, (self.plugin_at)(start));
            words.push(Word { text: &self.text[span.clone()], span, is_quoted, plugin });
        }
        (words, None)
    }

    fn first_word(&self, span: Range<usize>) -> Range<usize> {
        span.start..self.text[span.clone()].find([' ', '\t']).map_or(span.end, |length| span.start + length)
    }

    /// Where the secret seems to be missing, it is the comment that a `#` made of it, or else the last word.
    fn arguments(&mut self, arguments: &[Word], public: usize, comment: Option<Range<usize>>) {
        let swallowed = comment.map(|comment| self.first_word(comment.start + 1..comment.end));
        if let Some(word) = swallowed.filter(|word| arguments.len() <= public && !word.is_empty()) {
            return self.add(word);
        }
        let secrets = &arguments[public.min(arguments.len().saturating_sub(1))..];
        for word in secrets.iter().take_while(|word| !word.text.starts_with("{{")) {
            self.add(word.span.clone());
        }
    }

    /// A word that gives itself away.
    fn word(&mut self, word: &Word, line_end: usize, within: Within) {
        let (start, is_argument) = (word.span.start, within.is_argument || word.plugin.is_some());
        if word.is_quoted {
            self.line(word.span.clone(), Within { depth: within.depth + 1, is_argument });
        } else if let Some(password) = password_in_address(word.text) {
            self.add(start + password.start..start + password.end);
        } else if let Some(value) = assigned(word.text) {
            let rest = &self.text[start + value..line_end];
            match rest.chars().next().filter(|first| matches!(first, '"' | '\'')) {
                Some(quote) => {
                    self.add(start + value + 1..rest[1..].find(quote).map_or(line_end, |at| start + value + 1 + at))
                }
                None => self.add(start + value..word.span.end),
            }
        } else if !is_argument && looks_random(word.text) {
            self.add(word.span.clone());
        }
    }

    fn add(&mut self, span: Range<usize>) {
        self.found.extend(if is_placeholder(&self.text[span.clone()]) {
            in_placeholder(self.text, span)
        } else {
            Some(span)
        });
    }
}

/// If `name` says that secrets follow it, how many arguments come before them.
fn public_arguments(name: &Word, arguments: &[Word], is_first: bool) -> Option<usize> {
    let known = SECRET_OPTIONS.iter().filter(|secret| secret.option.eq_ignore_ascii_case(name.text));
    if let Some(plugin) = name.plugin.filter(|plugin| plugin.option(name.text).is_some()) {
        return known.filter(|secret| secret.plugin == plugin.name).map(|secret| secret.public_arguments).next();
    }
    // In a comment or a broken block the plugin is not known, so the form that fits decides.
    let fits = |public: &usize| {
        if is_first {
            (public + 1..=public + MAX_NAMED).contains(&arguments.len())
        } else {
            name.plugin.is_none() && public + 1 == arguments.len()
        }
    };
    if let Some(public) = known.map(|secret| secret.public_arguments).filter(fits).max() {
        return Some(public);
    }
    if !names_secret(name.text) {
        return None;
    }
    match arguments.first()?.text {
        "=" | ":" | "is" | "was" => Some(1),
        _ if name.text.ends_with(':') || name.text.starts_with("--") && !name.text.contains('=') => Some(0),
        _ => (is_first && arguments.len() <= MAX_NAMED && !name.text.contains(['.', '='])).then_some(0),
    }
}

/// Where the value starts in `API_TOKEN=value` or `--from-literal=password=value`.
fn assigned(word: &str) -> Option<usize> {
    let mut end = 0;
    word.split_inclusive('=').take(2).find_map(|name| {
        end += name.len();
        (name.ends_with('=') && names_secret(name)).then_some(end)
    })
}
