//! Makes edits that keep the file's own layout: its indentation, its line ends and its comments.

use std::ops::Range;

use corefile_syntax::{Edit, Word};

use crate::model::Directive;

#[derive(Clone, Copy)]
pub struct Layout<'t> {
    pub text: &'t str,
}

impl<'t> Layout<'t> {
    pub fn written(self, word: &Word) -> &'t str {
        &self.text[word.span()]
    }

    /// The words as written, with one space between them.
    pub fn joined(self, words: &[Word]) -> String {
        words.iter().map(|word| self.written(word)).collect::<Vec<_>>().join(" ")
    }

    /// The blanks before a word that opens its line.
    pub fn indent(self, word: &Word) -> Option<&'t str> {
        let start = self.blanks_before(word.span().start);
        let before = &self.text[..start];
        (before.is_empty() || before.ends_with('\n') || before == "\u{feff}")
            .then(|| &self.text[start..word.span().start])
    }

    /// The indentation of the lines in a directive's block.
    pub fn inner_indent(self, directive: &Directive) -> String {
        let outer = self.indent(directive.name()).unwrap_or("");
        let own = directive
            .options
            .last()
            .and_then(|line| if directive.has_imports() { None } else { self.indent(&line[0]) });
        own.map_or_else(|| deeper(outer), Into::into)
    }

    pub fn newline(self, near: &Word) -> &'static str {
        // A bounded look, since one line may be the whole file.
        let bytes = self.text.as_bytes();
        let mut around = (near.span().end..bytes.len()).take(4096).chain((1..near.span().start).rev().take(4096));
        if around.find(|&at| bytes[at] == b'\n').is_some_and(|at| bytes[at - 1] == b'\r') { "\r\n" } else { "\n" }
    }

    /// Where the line after a word starts, if nothing but a comment follows the word.
    pub fn next_line(self, word: &Word) -> Option<usize> {
        let after = self.blanks_after(word.span().end);
        let rest = &self.text[after..];
        let glued = after == word.span().end
            && rest.starts_with('#')
            && rest.lines().next().is_some_and(|line| line.trim_end().contains(char::is_whitespace));
        let ends = rest.is_empty() || rest.starts_with(['#', '\r', '\n']) && !glued;
        ends.then(|| rest.find('\n').map_or(self.text.len(), |length| after + length + 1))
    }

    /// The whole lines that the words fill, with the comment at their end and those just above them.
    pub fn whole_lines(self, words: &[Word]) -> Option<Range<usize>> {
        let mut start = words[0].span().start - self.indent(&words[0])?.len();
        while let Some(above) = self.text[..start].strip_suffix('\n') {
            let line_start = above.rfind('\n').map_or(0, |at| at + 1);
            // A line with a quote may be the end of a word of several lines, and no comment at all.
            if !above[line_start..].trim_start().starts_with('#') || above[line_start..].matches('"').count() % 2 == 1 {
                break;
            }
            start = line_start;
        }
        Some(start..self.next_line(words.last()?)?)
    }

    /// Deletes words, and the lines that they leave empty. Comments stay.
    pub fn delete(self, words: &[Word]) -> Vec<Edit> {
        let runs = words.chunk_by(|before, after| after.continues(before));
        runs.map(|run| {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let after = self.blanks_after(last.span().end);
            let ends_line = after == self.text.len() || self.text[after..].starts_with(['\r', '\n']);
            Edit::delete(match self.indent(first) {
                Some(indent) if ends_line => first.span().start - indent.len()..self.next_line(last).unwrap_or(after),
                Some(_) => first.span().start..after,
                // Leave the blank that keeps a comment from sticking to the word before.
                None if self.text[last.span().end..].starts_with('#') => first.span().start..after,
                None => self.blanks_before(first.span().start)..last.span().end,
            })
        })
        .collect()
    }

    /// Turns a line into the words `new`, touching only those that differ.
    pub fn replace(self, line: &[Word], new: &[impl AsRef<str>]) -> Vec<Edit> {
        let same = |(word, new): &(&Word, &_)| self.written(word) == AsRef::<str>::as_ref(*new);
        let start = line.iter().zip(new).take_while(same).count();
        let end = line[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
        let text = new[start..new.len() - end].iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" ");
        match &line[start..line.len() - end] {
            [] if text.is_empty() => Vec::new(),
            [] if start == 0 => vec![Edit::insert(line[0].span().start, text + " ")],
            [] => vec![Edit::insert(line[start - 1].span().end, format!(" {text}"))],
            old if text.is_empty() => self.delete(old),
            old => vec![Edit::new(old[0].span().start..old[old.len() - 1].span().end, text)],
        }
    }

    /// Adds lines after the line that `last` ends, each behind `indent`.
    pub fn insert_after(self, last: &Word, indent: &str, lines: &[impl AsRef<str>]) -> Edit {
        let newline = self.newline(last);
        self.insert_lines(last, indented(lines, indent, newline), newline)
    }

    fn insert_lines(self, last: &Word, lines: String, newline: &str) -> Edit {
        match self.next_line(last) {
            Some(at) if self.text[..at].ends_with('\n') => Edit::insert(at, lines),
            Some(at) => Edit::insert(at, [newline, &lines[..lines.len() - newline.len()]].concat()),
            None => Edit::insert(last.span().end, [newline, &lines].concat()),
        }
    }

    /// Adds lines at the end of a directive's block, opening one if there is none.
    pub fn add_options(self, directive: &Directive, lines: &[impl AsRef<str>]) -> Option<Vec<Edit>> {
        let (outer, inner) = (self.indent(directive.name()).unwrap_or(""), self.inner_indent(directive));
        let last = directive.words.last()?;
        let newline = self.newline(last);
        let mut text = indented(lines, &inner, newline);
        if directive.words.len() == directive.head.len() {
            text.extend([outer, "}", newline]);
            let open = if self.text[last.span().end..].starts_with('#') { " { " } else { " {" };
            return Some(vec![Edit::insert(last.span().end, open), self.insert_lines(last, text, newline)]);
        }
        let close = directive.block()?.last()?.span().start;
        Some(vec![match self.indent(last) {
            Some(indent) => Edit::insert(close - indent.len(), text),
            None => Edit::new(self.blanks_before(close)..close, [newline, &text, outer].concat()),
        }])
    }

    fn blanks_before(self, offset: usize) -> usize {
        self.text[..offset].trim_end_matches(is_blank).len()
    }

    fn blanks_after(self, offset: usize) -> usize {
        self.text.len() - self.text[offset..].trim_start_matches(is_blank).len()
    }
}

/// One level more than a directive's own indentation, in the same style.
pub fn deeper(indent: &str) -> String {
    let step = match indent.len() {
        _ if indent.contains('\t') => "\t",
        1..=4 => indent,
        length if length % 4 == 2 => "  ",
        _ => "    ",
    };
    [indent, step].concat()
}

fn indented(lines: &[impl AsRef<str>], indent: &str, newline: &str) -> String {
    let mut text = String::with_capacity(64);
    lines.iter().for_each(|line| text.extend([indent, line.as_ref(), newline]));
    text
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r'
}
