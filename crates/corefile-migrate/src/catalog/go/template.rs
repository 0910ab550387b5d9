//! The syntax of Go's `text/template` package.

use rustc_hash::FxHashMap;

use super::{is_name_char, past};

const FUNCTIONS: &str =
    "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne parseInt";
const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
/// Deeper parentheses are not followed, to bound the recursion.
const MAX_DEPTH: usize = 100;

/// None if no release parses the template. Otherwise whether it uses `feature`: a function, `break`, `else-with`,
/// `assignment`, `new-number`, a `line-end` inside an action, or parentheses `too-deep` to follow.
pub fn template_uses(text: &str, feature: &str) -> Option<bool> {
    let (blocks, declared, variables) = Default::default();
    let mut reader =
        Reader { rest: text, feature, used: false, too_deep: false, ranges: 0, blocks, declared, variables };
    while let Some(action) = past(reader.rest, "{{") {
        reader.rest = action.strip_prefix('-').and_then(|rest| rest.strip_prefix(SPACE)).unwrap_or(action);
        if reader.action().is_none() {
            return reader.too_deep.then_some(feature == "too-deep");
        }
    }
    reader.blocks.is_empty().then_some(reader.used)
}

struct Reader<'a> {
    rest: &'a str,
    feature: &'a str,
    used: bool,
    too_deep: bool,
    /// How many of `blocks` are a `range`.
    ranges: usize,
    /// The keyword of each block that has not met its `end`, or `else`, and how many variables were declared before it.
    blocks: Vec<(&'a str, usize)>,
    declared: Vec<&'a str>,
    /// How often each variable is among `declared`.
    variables: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    /// Reads on from after a `{{`.
    fn action(&mut self) -> Option<()> {
        if self.rest.starts_with("/*") {
            let after = past(&self.rest[2..], "*/")?;
            self.rest = after.strip_prefix("}}").or_else(|| after.strip_prefix(SPACE)?.strip_prefix("-}}"))?;
            return Some(());
        }
        self.space();
        let start = self.rest;
        match self.name() {
            keyword @ ("if" | "range" | "with") => {
                self.blocks.push((keyword, self.declared.len()));
                self.ranges += usize::from(keyword == "range");
                self.pipeline(keyword == "range", 0)?;
            }
            "else" => {
                self.space();
                let (keyword, open) = (self.name(), &mut self.blocks.last_mut()?.0);
                match keyword {
                    "" if matches!(*open, "if" | "range" | "with") => {
                        self.ranges -= usize::from(*open == "range");
                        *open = "else";
                    }
                    "if" | "with" if keyword == *open => self.pipeline(false, 0)?,
                    _ => return None,
                }
                self.note(if keyword == "with" { "else-with" } else { "else" });
            }
            "end" => {
                let (keyword, declared) = self.blocks.pop()?;
                self.ranges -= usize::from(keyword == "range");
                for name in self.declared.split_off(declared) {
                    *self.variables.get_mut(name)? -= 1;
                }
            }
            "break" | "continue" => {
                if self.ranges == 0 {
                    return None;
                }
                self.note("break");
            }
            keyword @ ("define" | "block" | "template") => {
                self.space();
                self.rest.starts_with(['"', '`']).then(|| self.operand(0))??;
                self.space();
                if keyword == "block" || keyword == "template" && !self.at_end() {
                    self.pipeline(false, 0)?;
                }
                if keyword != "template" {
                    (keyword == "block" || self.blocks.is_empty()).then_some(())?;
                    self.blocks.push((keyword, self.declared.len()));
                }
            }
            _ => {
                self.rest = start;
                self.pipeline(false, 0)?;
            }
        }
        self.space();
        self.eat("}}").then_some(())
    }

    /// Stops before the `}}` or the `)`.
    fn pipeline(&mut self, in_range: bool, depth: usize) -> Option<()> {
        self.declaration(in_range);
        let mut first = true;
        loop {
            self.space();
            if self.at_end() {
                return (!first).then_some(());
            }
            // Only the first command may be a constant.
            let constant = self.operand(depth)?;
            (first || !constant).then_some(())?;
            first = false;
            loop {
                let spaced = self.space();
                if self.eat("|") || self.at_end() {
                    break;
                }
                spaced.then(|| self.operand(depth))??;
            }
        }
    }

    /// Reads `$a :=`, `$a =` or `$a, $b :=`, if it is there.
    fn declaration(&mut self, in_range: bool) {
        let start = self.rest;
        let first = self.variable();
        let second = if in_range && self.eat(",") { self.variable() } else { first };
        let assigns = self.rest.starts_with('=');
        if second.is_some() && (self.eat(":=") || self.eat("=")) {
            self.note(if assigns { "assignment" } else { ":=" });
            for name in [first, second].into_iter().flatten() {
                self.declared.push(name);
                *self.variables.entry(name).or_default() += 1;
            }
        } else {
            self.rest = start;
        }
    }

    fn variable(&mut self) -> Option<&'a str> {
        self.space();
        let name = self.eat("$").then(|| self.name())?;
        self.space();
        Some(name)
    }

    /// Whether it is a constant.
    fn operand(&mut self, depth: usize) -> Option<bool> {
        let start = self.rest;
        let is_digit = |c: char| c.is_ascii_digit();
        let constant = match start.chars().next()? {
            '`' => past(&start[1..], "`").map(|rest| self.rest = rest).map(|()| true)?,
            quote @ ('"' | '\'') => self.string(quote).map(|()| true)?,
            '(' => {
                self.eat("(");
                if depth == MAX_DEPTH {
                    self.too_deep = true;
                    return None;
                }
                self.pipeline(false, depth + 1)?;
                self.eat(")").then_some(false)?
            }
            '$' => {
                self.eat("$");
                let name = self.name();
                (name.is_empty() || self.variables.get(name) > Some(&0)).then_some(false)?
            }
            '.' if start[1..].starts_with(is_digit) => self.number().map(|()| true)?,
            '.' => !start[1..].starts_with(is_name_char) && self.eat("."),
            '+' | '-' | '0'..='9' => self.number().map(|()| true)?,
            _ => match self.name() {
                "true" | "false" | "nil" => true,
                name => {
                    self.note(name);
                    FUNCTIONS.split(' ').any(|known| known == name).then_some(false)?
                }
            },
        };
        while !constant && self.eat(".") {
            (!self.rest.starts_with(is_digit) && !self.name().is_empty()).then_some(())?;
        }
        Some(constant)
    }

    /// Integers and decimals. Nobody needs the other forms in a record.
    fn number(&mut self) -> Option<()> {
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        self.rest = unsigned.trim_start_matches(|c| is_name_char(c) || c == '.');
        if unsigned[..unsigned.len() - self.rest.len()].ends_with('e') && self.rest.starts_with(['+', '-']) {
            self.rest = self.rest[1..].trim_start_matches(is_name_char);
        }
        let number = &unsigned[..unsigned.len() - self.rest.len()];
        if number.contains(['.', 'e']) && !number.contains('x') {
            let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
            let exponent = exponent.trim_start_matches(['+', '-']);
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let plain = [whole, fraction, exponent].concat().bytes().all(|byte| byte.is_ascii_digit());
            return (plain && mantissa != "." && (1..3).contains(&exponent.len())).then_some(());
        }
        self.note(if super::integer(number)?.1 { "new-number" } else { "number" });
        Some(())
    }

    fn string(&mut self, quote: char) -> Option<()> {
        let (mut chars, mut length) = (self.rest[1..].chars(), 0);
        loop {
            match chars.next().filter(|&c| c != '\n')? {
                c if c == quote => break,
                '\\' => {
                    let (count, radix) = match chars.next()? {
                        'x' => (2, 16),
                        'u' => (4, 16),
                        'U' => (8, 16),
                        '0'..='3' => (2, 8),
                        c => (c == quote || "abfnrtv\\".contains(c)).then_some((0, 8))?,
                    };
                    (0..count).try_for_each(|_| chars.next()?.to_digit(radix).map(drop))?;
                }
                _ => {}
            }
            length += 1;
        }
        self.rest = chars.as_str();
        (quote == '"' || length == 1).then_some(())
    }

    fn name(&mut self) -> &'a str {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.len() - self.rest.trim_start_matches(is_name_char).len());
        // Go refuses any other character after a name, and nothing reads on from the end of the text.
        if !name.is_empty() && !self.rest.starts_with(|c| SPACE.contains(&c) || ".,|:()}".contains(c)) {
            self.rest = "";
        }
        name
    }

    /// Passes over white space, and the `-` that may follow it before a `}}`. Says whether there was any.
    fn space(&mut self) -> bool {
        let (space, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_start_matches(SPACE).len());
        self.note(if space.contains(['\r', '\n']) { "line-end" } else { " " });
        self.rest = &rest[usize::from(!space.is_empty() && rest.starts_with("-}}"))..];
        !space.is_empty()
    }

    fn at_end(&self) -> bool {
        self.rest.starts_with("}}") || self.rest.starts_with(')')
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn note(&mut self, feature: &str) {
        self.used |= feature == self.feature;
    }
}
