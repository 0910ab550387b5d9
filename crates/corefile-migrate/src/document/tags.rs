//! Finds the tags of template languages: Go, Jinja, Terraform, the shell and ERB.

use super::text::{contains_any, ends_line, indentation, is_blank};

/// How tags open and close: Go and Jinja, then Terraform, the shell, k3s, and ERB.
const DELIMITERS: &[(&str, &str)] =
    &[("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("${", "}"), ("$(", ")"), ("%{", "}"), ("<%", "%>")];

/// The first words of tags that print nothing.
const CONTROL_WORDS: &[(Control, &str)] = &[
    (Control::Opens, "if unless range with define for raw macro"),
    (Control::Branches, "else elif elsif"),
    (Control::Closes, "end endif endfor endraw endmacro"),
    (Control::Other, "set endset break continue"),
];

/// What the `template` plugin offers to the braces in its records.
const RECORD_FIELDS: &[&str] = &[
    ".Name",
    ".Zone",
    ".Class",
    ".Type",
    ".Regex",
    ".Match",
    ".Group",
    ".Message",
    ".Question",
    ".Remote",
    ".Meta",
    ".Var",
];

/// A longer tag is not read, and after this many openers without a closer none is. [`Tags::unread_from`] tells of both.
const LONGEST_TAG: usize = 4096;
const MAX_MISSES: usize = 200;

/// A fast scan that is false for most plain Corefiles, and true for every template.
pub fn may_be_templated(text: &str) -> bool {
    let telling = |a: u8, b: u8| {
        (a == b'$')
            | (a == b'%')
            | (a == b'<')
            | (a == 0xee)
            | (a == b'{') & ((b == b'{') | (b == b'#'))
            | ((a == b'_') | a.is_ascii_uppercase()) & b.is_ascii_uppercase()
    };
    // No early exit, so that the compiler can use vector instructions.
    text.bytes().zip(text.bytes().skip(1)).fold(false, |found, (a, b)| found | telling(a, b))
}

/// Finds the tags of a text.
pub struct Tags<'a> {
    text: &'a str,
    misses: usize,
    /// For each closer, the first opener that did not meet it in time.
    unclosed: Vec<(usize, &'static str)>,
    /// The first opener that was passed over after too many misses.
    passed_over: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Tag {
    pub end: usize,
    /// Set if it prints nothing.
    pub control: Option<Control>,
    /// It uses what the `template` plugin offers.
    pub may_be_record: bool,
    /// It cannot be the `template` plugin's.
    pub is_foreign: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Opens,
    Branches,
    Closes,
    /// An assignment or a comment.
    Other,
}

impl<'a> Tags<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, misses: 0, unclosed: Vec::new(), passed_over: None }
    }

    /// Where the first tag may start that was left unread to keep the work linear.
    pub fn unread_from(&self) -> Option<usize> {
        let closes_later = |&&(offset, close): &&(usize, &str)| {
            tag_length(&self.text.as_bytes()[offset..], close.as_bytes(), true).is_some()
        };
        self.unclosed.iter().find(closes_later).map(|&(offset, _)| offset).or(self.passed_over)
    }

    /// The tags of the line that starts at `offset` as one, if the line holds nothing else.
    pub fn line(&mut self, mut offset: usize) -> Option<Tag> {
        let mut line: Option<Tag> = None;
        while let Some(tag) = self.at(offset + indentation(self.text.get(offset..)?)) {
            line = Some(Tag { control: line.map_or(tag.control, |line| tag.control.and(line.control)), ..tag });
            offset = tag.end;
        }
        line.filter(|line| ends_line(self.text, line.end))
    }

    /// The end of the tag that closes the condition which `offset` is in, if that tag ends its line.
    pub fn end_of_condition(&mut self, mut offset: usize) -> Option<usize> {
        let mut depth = 1;
        while depth > 0 && offset < self.text.len() {
            let tag = self.at(offset);
            match tag.and_then(|tag| tag.control) {
                Some(Control::Opens) => depth += 1,
                Some(Control::Closes) => depth -= 1,
                _ => {}
            }
            offset = tag.map_or(offset + 1, |tag| tag.end);
        }
        let found = depth == 0 && ends_line(self.text, offset);
        self.misses += usize::from(!found) * MAX_MISSES / 4;
        if found { Some(offset) } else { None }
    }

    /// The tag that starts at `offset`.
    pub fn at(&mut self, offset: usize) -> Option<Tag> {
        let bytes = self.text.as_bytes().get(offset..)?;
        let start = bytes.get(..2).filter(|start| b"{$%<".contains(&start[0]))?;
        let &(open, close) = DELIMITERS.iter().find(|(open, _)| open.as_bytes() == start)?;
        if self.misses >= MAX_MISSES {
            self.passed_over.get_or_insert(offset);
            return None;
        }
        let comment =
            open == "{#" || bytes[2..].trim_ascii_start().starts_with(b"/*") || bytes[2..].starts_with(b"- /*");
        let Some(length) = tag_length(&bytes[..bytes.len().min(LONGEST_TAG)], close.as_bytes(), comment) else {
            self.misses += 1;
            let reaches_limit = close.len() > 1 || !bytes[..bytes.len().min(LONGEST_TAG)].contains(&b'\n');
            if reaches_limit && self.unclosed.iter().all(|&(_, known)| known != close) {
                self.unclosed.push((offset, close));
            }
            return None;
        };
        let inside = &self.text[offset + 2..offset + length - close.len()];
        let code = inside.trim_start_matches(['-', '+', '~', ' ', '\t', '\r', '\n']);
        let word = &code[..code.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        let known = CONTROL_WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == word));
        let is_name = code[word.len()..].starts_with(['_', '.']);
        let keyword = if is_name { None } else { known.map(|&(control, _)| control) };
        let silent = match open {
            // CoreDNS's `{%NAME%}`, a regular expression's `${1}`, and a brace before a comment are no tags.
            "{%" if keyword.is_none() && !inside.contains(' ') => return None,
            "${" | "$(" | "%{" if is_blank(code) || code.starts_with(|c: char| c.is_ascii_digit()) => return None,
            "{%" => word != "include",
            "<%" => !inside.starts_with('='),
            "${" | "$(" => false,
            _ => comment || keyword.is_some() || code.starts_with('$') && contains_any(code, &[":=", " = "]),
        };
        let is_foreign = open != "{{" || contains_any(inside, &["{{", "}}", ".Values", ".Release", ".Chart"]);
        let may_be_record = !is_foreign && contains_any(inside, RECORD_FIELDS);
        let end = offset + length + usize::from(open == "%{" && bytes.get(length) == Some(&b'%'));
        Some(Tag { end, control: silent.then(|| keyword.unwrap_or(Control::Other)), may_be_record, is_foreign })
    }
}

/// A closer inside a string of the tag does not count. Only tags with a closer of two characters span lines.
fn tag_length(tag: &[u8], close: &[u8], comment: bool) -> Option<usize> {
    let (mut quote, mut first) = (None, None);
    for (index, &byte) in tag.iter().enumerate().skip(2) {
        if tag[index..].starts_with(close) {
            if quote.is_none() {
                return Some(index + close.len());
            }
            first = first.or(Some(index + close.len()));
        }
        match byte {
            b'\n' if first.is_some() || close.len() == 1 => break,
            b'"' | b'\'' | b'`' if !comment && quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    first
}
