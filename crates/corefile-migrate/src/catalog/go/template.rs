//! The syntax of Go's `text/template` package.

use rustc_hash::FxHashSet;

use super::{is_name_char, past};

const BUILT_IN: &str = "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne \
                        template break continue true false nil";

/// Whether the template is well formed, and calls nothing but Go's own functions and `extra`.
pub fn is_template(text: &str, extra: &str) -> bool {
    let mut reader = Reader { extra, open: 0, variables: FxHashSet::default() };
    let mut rest = text;
    while let Some(action) = past(rest, "{{") {
        let Some(after) = reader.action(action) else { return false };
        rest = after;
    }
    reader.open == 0
}

struct Reader<'a> {
    extra: &'a str,
    /// The `if`s and their like that have not met their `end`.
    open: usize,
    variables: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    /// What follows the action that starts after a `{{`.
    fn action(&mut self, action: &'a str) -> Option<&'a str> {
        let mut rest = action.strip_prefix("- ").unwrap_or(action);
        if rest.starts_with("/*") {
            return past(past(rest, "*/")?, "}}");
        }
        let (mut parentheses, mut empty) = (0usize, true);
        let is_else = rest.trim_start().starts_with("else");
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix("}}").or(rest.strip_prefix("-}}")) {
                return (parentheses == 0 && !empty).then_some(after);
            }
            let first = rest.chars().next()?;
            let after = &rest[first.len_utf8()..];
            let after_name = after.trim_start_matches(is_name_char);
            let name = &rest[..rest.len() - after_name.len()];
            empty = false;
            rest = match first {
                '"' | '\'' => string(after, first)?,
                '`' => past(after, "`")?,
                '(' | ')' => {
                    parentheses = parentheses.checked_add_signed(if first == '(' { 1 } else { -1 })?;
                    after
                }
                '|' | ',' | ':' | '=' | '+' | '-' => after,
                '.' | '0'..='9' => after_name,
                '$' => {
                    if after_name.trim_start().starts_with([':', ',']) {
                        self.variables.insert(name);
                    }
                    (name == "$" || self.variables.contains(name)).then_some(after_name)?
                }
                _ => self.word(name, is_else).map(|()| after_name)?,
            };
        }
    }

    fn word(&mut self, word: &str, in_else: bool) -> Option<()> {
        match word {
            // `else if` shares the `end` of its `if`.
            "if" | "with" if in_else => {}
            "if" | "range" | "with" | "define" | "block" => self.open += 1,
            "end" => self.open = self.open.checked_sub(1)?,
            "else" if self.open > 0 => {}
            _ => return BUILT_IN.split(' ').chain([self.extra]).any(|known| known == word).then_some(()),
        }
        Some(())
    }
}

/// What follows the string that starts after `quote`.
fn string(mut rest: &str, quote: char) -> Option<&str> {
    loop {
        let (_, tail) = rest.split_at(rest.find([quote, '\\'])?);
        let mut chars = tail.chars();
        if chars.next()? == quote {
            return Some(chars.as_str());
        }
        chars.next();
        rest = chars.as_str();
    }
}
