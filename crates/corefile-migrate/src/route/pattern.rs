//! The regular expressions of `template`, `rewrite` and `view`.

use std::cell::OnceCell;
use std::iter::Peekable;
use std::str::Chars;

use regex_lite::{Regex, RegexBuilder};

use super::budget::Budget;
use crate::catalog::is_variable;

/// What a sample has for `.*`.
pub const ANY_TEXT: &str = "other";
const MAX_COMPILED_BYTES: usize = 1 << 16;
/// No name is longer.
const MAX_SAMPLE: usize = 253;
/// A depth of groups that is never left, for when the nesting can no longer be followed.
const LOST: usize = usize::MAX / 2;

pub struct Pattern<'m> {
    pub text: &'m str,
    /// Likely part of a name that it matches, without outer dots.
    pub sample: String,
    /// Text that every match holds. Most names lack it, which saves running the expression.
    required: String,
    compiled: OnceCell<Option<Regex>>,
}

impl<'m> Pattern<'m> {
    pub fn new(text: &'m str) -> Self {
        let Sketch { sample, required, .. } = Sketch::of(text);
        // Flags, quoting and variables can each do without any one piece of text.
        let is_plain = !is_variable(text) && !text.replace("(?P<", "").contains("(?");
        let required = if is_plain && !text.contains("\\Q") { required } else { String::new() };
        Self { text, sample: sample.trim_matches('.').into(), required, compiled: OnceCell::new() }
    }

    /// None if the expression cannot be evaluated.
    pub fn matches(&self, text: &str, budget: &Budget) -> Option<bool> {
        if !text.contains(&self.required) {
            return Some(false);
        }
        Some(self.regex_for(text, budget)?.is_match(text))
    }

    /// `replacement` with each `{N}` filled in from a match on `text`.
    pub fn substitute(&self, text: &str, replacement: &str, budget: &Budget) -> Option<String> {
        let (groups, mut result) = (self.regex_for(text, budget)?.captures(text)?, replacement.to_owned());
        for (number, group) in groups.iter().enumerate() {
            if !budget.spend(1 + result.len() / 16) {
                return None;
            }
            result = result.replace(&format!("{{{number}}}"), group.map_or("", |group| group.as_str()));
        }
        Some(result)
    }

    fn regex_for(&self, text: &str, budget: &Budget) -> Option<&Regex> {
        // A counted repetition is compiled to as many copies.
        let size = self.text.len() * if self.text.contains('{') { 8 } else { 1 };
        let compile = || {
            if is_variable(self.text) || !budget.spend(64 + 4 * size) {
                return None;
            }
            RegexBuilder::new(self.text).size_limit(MAX_COMPILED_BYTES).build().ok()
        };
        let regex = self.compiled.get_or_init(compile).as_ref()?;
        budget.spend(8 + size * text.len() / 32).then_some(regex)
    }
}

/// Whether an expression must end in a letter or a digit, as no name with its final dot does.
pub fn lacks_final_dot(text: &str) -> bool {
    let mut before_anchor = text.strip_suffix('$').unwrap_or_default().chars().rev();
    let ends_in_literal =
        before_anchor.next().is_some_and(|c| c.is_ascii_alphanumeric()) && before_anchor.next() != Some('\\');
    ends_in_literal && !text.contains('|') && !text.contains("\\x") && !text.contains("\\Q") && !is_variable(text)
}

/// A rough reading of an expression. Whoever uses its sample checks that it does match.
#[derive(Default)]
struct Sketch {
    sample: String,
    required: String,
    /// The literal text that ends the sample, outside all groups.
    run: String,
    depth: usize,
}

impl Sketch {
    fn of(text: &str) -> Self {
        let (mut sketch, mut chars) = (Self::default(), text.chars().peekable());
        while let Some(c) = chars.next() {
            let is_repeated = |chars: &mut Peekable<Chars>| chars.peek().is_some_and(|next| "*+?{".contains(*next));
            match c {
                '\\' => match chars.next() {
                    Some(escaped) if escaped.is_ascii_punctuation() => sketch.literal(escaped, is_repeated(&mut chars)),
                    Some('d') => sketch.guess("1"),
                    Some('w' | 'S') => sketch.guess("a"),
                    // It may go on with digits or a name, which are no literal text.
                    _ => return Self { required: String::new(), ..sketch },
                },
                '.' if is_repeated(&mut chars) => sketch.guess(ANY_TEXT),
                '.' => sketch.guess("."),
                '[' => sketch.class(&mut chars),
                '(' => sketch.open(&mut chars),
                ')' => sketch.depth = sketch.depth.saturating_sub(1),
                '|' => sketch.alternatives(&mut chars),
                '{' => sketch.count(&mut chars),
                '^' | '$' | '*' | '+' | '?' => sketch.guess(""),
                _ => sketch.literal(c, is_repeated(&mut chars)),
            }
        }
        sketch.guess("");
        sketch
    }

    fn literal(&mut self, c: char, is_repeated: bool) {
        if is_repeated || self.depth > 0 {
            self.guess("");
        } else {
            self.run.push(c);
        }
        self.sample.push(c);
    }

    fn guess(&mut self, text: &str) {
        let run = std::mem::take(&mut self.run);
        if run.len() > self.required.len() {
            self.required = run;
        }
        self.sample.push_str(text);
    }

    fn class(&mut self, chars: &mut Peekable<Chars>) {
        let first = chars.next();
        let mut body: String = chars.by_ref().take_while(|c| *c != ']').collect();
        body.extend(first.filter(|c| *c != '^'));
        // Its end was found by a guess that escapes and inner brackets defeat, so nothing after it counts as required.
        if body.is_empty() || body.contains(['\\', '[']) {
            self.depth = LOST;
        }
        match first {
            Some(c) if c.is_ascii_alphanumeric() || c == '.' || c == '-' => self.guess(c.encode_utf8(&mut [0; 4])),
            _ => self.guess(if body.starts_with('d') { "1" } else { "a" }),
        }
    }

    fn open(&mut self, chars: &mut Peekable<Chars>) {
        self.guess("");
        self.depth += 1;
        if chars.next_if_eq(&'?').is_some() {
            while chars.next_if(|next| !">:)".contains(*next)).is_some() {}
            chars.next_if(|next| *next != ')');
        }
    }

    /// The sample takes the first alternative.
    fn alternatives(&mut self, chars: &mut Peekable<Chars>) {
        let others: String = std::iter::from_fn(|| chars.next_if(|next| *next != ')')).collect();
        // Outside a group they make everything optional. Brackets and escapes hide where their group ends.
        if self.depth == 0 || self.depth > LOST / 2 || others.contains(['(', '[']) || others.ends_with('\\') {
            (self.required, self.run, self.depth) = (String::new(), String::new(), LOST);
        }
    }

    fn count(&mut self, chars: &mut Peekable<Chars>) {
        let bounds: String = chars.by_ref().take_while(|c| *c != '}').collect();
        let least: usize = bounds.split(',').next().and_then(|least| least.parse().ok()).unwrap_or(1);
        let last = self.sample.chars().next_back().map(String::from).unwrap_or_default();
        self.guess(&last.repeat(least.saturating_sub(1).min(MAX_SAMPLE.saturating_sub(self.sample.len()))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shortcut must never turn a match into a miss.
    #[test]
    fn every_match_holds_the_required_text() {
        let pieces = [
            "a",
            "b",
            "ab",
            "\\.",
            ".",
            "*",
            "+",
            "?",
            "(",
            ")",
            "(?i)",
            "(?P<n>",
            "|",
            "(a|b)",
            "\\)",
            "[ab]",
            "[^a]",
            "[]a]",
            "[^]a]",
            "[a\\]b]",
            "[[:alpha:]b]",
            "{0}",
            "{2}",
            "{0,1}",
            "^",
            "$",
            "\\x61",
            "\\d",
            "\\b",
            "A",
        ];
        let (mut random, mut matches) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..60_000 {
            let text: String = (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (Ok(regex), pattern) = (Regex::new(&text), Pattern::new(&text)) else { continue };
            for name in ["a.", "b.", "ab.", "ba.", "aa.b.", "bb.a.", "abab.", "1.", "."] {
                matches += usize::from(regex.is_match(name));
                let found = pattern.matches(name, &Budget::for_words(0));
                assert_eq!(found, Some(regex.is_match(name)), "{text} on {name}");
            }
        }
        assert!(matches > 5_000, "{matches}");
    }
}
