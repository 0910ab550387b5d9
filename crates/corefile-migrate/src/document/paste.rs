//! Finds the characters that saving and pasting spoil: line ends, spaces, indentation and quotes.

use std::ops::Range;

use corefile_syntax::Edit;

use super::map::Derived;
use super::recognise::is_manifest;
use super::text::{INVISIBLE, bom, indentation, is_blank, line_start, lines, next_line};
use super::yaml::Tree;
use crate::catalog::Code;

/// Finds and repairs one cause of misreading.
pub struct Rule {
    pub code: Code,
    pub message: &'static str,
    /// Gives no edits for a text that needs none.
    pub edits: fn(&str) -> Vec<Edit>,
}

pub const LINE_ENDS: Rule = Rule {
    code: Code::CarriageReturns,
    message: "The lines end in a carriage return alone, so CoreDNS reads them all as one line. End them with line feeds.",
    edits: carriage_returns,
};

/// What can break YAML.
pub const IN_YAML: &[Rule] = &[
    Rule {
        code: Code::NoBreakSpaces,
        message: "YAML does not read these no-break spaces as spaces. Replace them with plain ones.",
        edits: hard_spaces,
    },
    Rule {
        code: Code::LostIndentation,
        message: "The first line lacks the indentation of all the others, so this is not valid YAML. Indent it like them.",
        edits: lost_indentation,
    },
];

/// What can stand inside a Corefile.
pub const IN_COREFILE: &[Rule] = &[
    Rule {
        code: Code::InvisibleCharacter,
        message: "An invisible character stands here, which CoreDNS reads as part of a word. Delete it.",
        edits: invisible_characters,
    },
    Rule {
        code: Code::SmartQuotes,
        message: "These quotes are curly, as word processors make them, and CoreDNS does not take them for quotes. \
                  Replace them with straight ones.",
        edits: curly_quotes,
    },
];

fn carriage_returns(text: &str) -> Vec<Edit> {
    if text.contains('\n') || !text.trim_ascii().contains('\r') {
        return Vec::new();
    }
    text.match_indices('\r').map(|(at, _)| Edit::new(at..at + 1, "\n")).collect()
}

/// Web pages and chat programs put in spaces that YAML does not count as such.
fn hard_spaces(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        // Only the indentation, the dash and the key: the value is the user's.
        let value = line.trim_start_matches([' ', '-', '\u{a0}']);
        let after_key = value.trim_start_matches(|c: char| c.is_ascii_graphic() && c != ':');
        let value = after_key.strip_prefix(":\u{a0}").unwrap_or(value);
        let spaces = line[..line.len() - value.len()].match_indices('\u{a0}');
        edits.extend(spaces.map(|(at, space)| Edit::new(offset + at..offset + at + space.len(), " ")));
    }
    if edits.is_empty() || is_manifest(text) {
        return Vec::new();
    }
    outside_values(text, edits)
}

/// Leaves out the edits that fall in the text of a scalar, going by the document with all of them made.
fn outside_values(text: &str, mut edits: Vec<Edit>) -> Vec<Edit> {
    let repaired = Derived::edited(text, &edits);
    let Ok(tree) = Tree::parse(&repaired.text) else { return Vec::new() };
    let values: Vec<_> =
        tree.multiline_values(&repaired.text).map(|(span, margin)| (repaired.map.span(span), margin)).collect();
    let mut line = 0..0;
    let mut plain_indentation = 0;
    edits.retain(|edit| {
        let at = edit.span.start;
        let value = values.get(values.partition_point(|(span, _)| span.end <= at));
        let Some((_, margin)) = value.filter(|(span, _)| span.contains(&at)) else { return true };
        if !line.contains(&at) {
            line = line_start(text, at)..next_line(text, at);
            plain_indentation = indentation(&text[line.clone()]);
        }
        plain_indentation < *margin
    });
    edits
}

/// A selection in an indented document often starts at the first letter.
fn lost_indentation(text: &str) -> Vec<Edit> {
    let mut lines = lines(text).map(|(_, line)| line).filter(|line| !is_blank(line));
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return Vec::new() };
    let margin = &second[..indentation(second)];
    let is_key = |line: &str| line.split_ascii_whitespace().next().is_some_and(|word| word.ends_with(':'));
    let has_value = first.split_ascii_whitespace().nth(1).is_some_and(|value| value.starts_with(char::is_alphanumeric));
    let lost = indentation(first) == 0 && !margin.is_empty() && is_key(first) && has_value && is_key(second);
    if !lost || !lines.all(|line| line.starts_with(margin)) || is_manifest(text) {
        return Vec::new();
    }
    let edits = vec![Edit::insert(bom(text), margin)];
    if !is_manifest(&Derived::edited(text, &edits).text) {
        return Vec::new();
    }
    edits
}

fn invisible_characters(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let code = &line[..line.find(['#', '"']).unwrap_or(line.len())];
        let invisible = code.char_indices().filter(|&(at, c)| offset + at >= bom(text) && INVISIBLE.contains(&c));
        edits.extend(invisible.map(|(at, c)| Edit::delete(offset + at..offset + at + c.len_utf8())));
    }
    edits
}

fn curly_quotes(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let mut rest = 0;
        while let Some(quoted) = quotation(line, rest) {
            rest = quoted[1].end;
            let curly = quoted.into_iter().filter(|quote| quote.len() > 1);
            edits.extend(curly.map(|quote| Edit::new(offset + quote.start..offset + quote.end, "\"")));
        }
    }
    edits
}

/// The next pair of quotes of any kind around whole words, from `start` on and before any comment.
fn quotation(line: &str, start: usize) -> Option<[Range<usize>; 2]> {
    const QUOTES: [char; 4] = ['"', '“', '”', '„'];
    let marks = |from: usize| {
        line[from..]
            .match_indices(|c| c == '#' || QUOTES.contains(&c))
            .map(move |(at, mark)| from + at..from + at + mark.len())
    };
    let written = |mark: &Range<usize>| &line[mark.clone()];
    let open = marks(start).find(|mark| mark.start == 0 || line[..mark.start].ends_with([' ', '\t']));
    let open = open.filter(|mark| written(mark) != "#")?;
    let closes = |mark: &Range<usize>| {
        written(mark) != "#"
            && !line[..mark.start].ends_with('\\')
            && line[mark.end..].chars().next().is_none_or(char::is_whitespace)
    };
    // Between straight quotes, curly ones are just text.
    let is_straight = |mark: &Range<usize>| written(mark) == "\"" && !line[..mark.start].ends_with('\\');
    let straight = if written(&open) == "\"" { marks(open.end).find(is_straight) } else { None };
    let close = straight.or_else(|| marks(open.end).find(closes))?;
    Some([open, close])
}

/// The lines with characters beyond ASCII.
fn odd_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(if text.is_ascii() { "" } else { text }).filter(|(_, line)| !line.is_ascii())
}
