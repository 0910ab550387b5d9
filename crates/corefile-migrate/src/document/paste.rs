//! Finds what saving and pasting add to a document: fences, prompts, curly quotes and odd characters.

use std::ops::Range;

use corefile_syntax::Edit;

use super::syntax;
use super::text::{INVISIBLE, bom, contains_any, indentation, is_blank, line_start, lines, starts_with_any};

/// One cause of misreading, and the edits that remove it.
pub struct Repair {
    pub code: &'static str,
    /// What is wrong, then what to do about it.
    pub cause: &'static str,
    pub edits: Vec<Edit>,
}

/// Looks for one cause in a text.
pub type Search = fn(&str) -> Option<Repair>;

/// What can stand around any document, outermost first.
pub const AROUND: &[Search] = &[carriage_returns, fence, prompt];

/// What can break YAML.
pub const IN_YAML: &[Search] = &[hard_spaces, lost_indentation];

/// What can stand inside a Corefile.
pub const INSIDE: &[Search] = &[invisible_characters, curly_quotes];

fn repair(code: &'static str, cause: &'static str, edits: Vec<Edit>) -> Option<Repair> {
    (!edits.is_empty()).then_some(Repair { code, cause, edits })
}

fn carriage_returns(text: &str) -> Option<Repair> {
    if text.contains('\n') || !text.trim_ascii().contains('\r') {
        return None;
    }
    let cause =
        "Lines end in a carriage return alone, which CoreDNS does not take for a line end. They need line feeds.";
    let edits = text.match_indices('\r').map(|(at, _)| Edit::new(at..at + 1, "\n"));
    repair("carriage-returns", cause, edits.collect())
}

/// Removes the fence lines. What stands outside the fenced block becomes comments, so that none of it is lost.
fn fence(text: &str) -> Option<Repair> {
    if !text.contains('`') && !text.contains('~') {
        return None;
    }
    let start = bom(text);
    let all: Vec<(usize, &str)> = lines(&text[start..]).map(|(offset, line)| (start + offset, line)).collect();
    let blocks = fenced_blocks(&all)?;
    let first = blocks.first().and_then(|block| all[block.clone()].first());
    let is_yaml = first.is_some_and(|&(offset, _)| syntax::syntax_of(&text[offset..]) == syntax::Syntax::Yaml);
    let (mut edits, mut next) = (Vec::new(), 0);
    for (index, &(offset, line)) in all.iter().enumerate() {
        next += usize::from(blocks.get(next).is_some_and(|block| index > block.end));
        match blocks.get(next) {
            Some(block) if block.contains(&index) => {}
            Some(block) if index + 1 == block.start && next > 0 && is_yaml => {
                edits.push(Edit::new(offset..offset + line.trim_ascii_end().len(), "---"))
            }
            Some(block) if index + 1 == block.start || index == block.end => {
                edits.push(Edit::delete(offset..offset + line.len()))
            }
            _ if is_blank(line) || line.starts_with('#') => {}
            _ => edits.push(Edit::insert(offset, "# ")),
        }
    }
    let cause = "A Markdown fence was pasted along, and would be read as part of the file. \
                 It has to go, and any text around it has to become comments.";
    repair("markdown-fence", cause, edits)
}

/// The lines of each fenced block that holds a document.
fn fenced_blocks(all: &[(usize, &str)]) -> Option<Vec<Range<usize>>> {
    let is_fence = |&index: &usize| starts_with_any(all[index].1.trim_ascii_start(), &["```", "~~~"]);
    let fences: Vec<usize> = (0..all.len()).filter(is_fence).collect();
    let holds_document = |block: &Range<usize>| {
        let is_telling = |line: &str| {
            line.ends_with('{') || contains_any(line, &[": |", ": >", "- name:", "orefile\":", "orefile: \""])
        };
        all[block.clone()].iter().any(|(_, line)| is_telling(line.trim_ascii_end()))
    };
    let first = *fences.first()?;
    if holds_document(&(0..first)) {
        // Only the closing fence was copied. Any other is part of a value, or for the parser to refuse.
        let is_last = all[first + 1..].iter().all(|(_, line)| is_blank(line));
        return (is_last && indentation(all[first].1) <= indentation(all[0].1))
            .then(|| std::iter::once(0..first).collect());
    }
    let inside = |pair: &[usize]| pair[0] + 1..pair.get(1).copied().unwrap_or(all.len());
    let opens_text = all[..first].iter().all(|(_, line)| is_blank(line));
    let blocks: Vec<_> = fences.chunks(2).map(inside).filter(holds_document).collect();
    if blocks.is_empty() { opens_text.then(|| vec![inside(&fences)]) } else { Some(blocks) }
}

/// Removes commands above the document, and the end of their here-document or the next prompt below it.
fn prompt(text: &str) -> Option<Repair> {
    // Without a prompt, a here-document is part of a script, which must stay one.
    if after_prompt(syntax::after_comments(text).lines().next().unwrap_or_default()).is_none()
        && !syntax::here_documents(text).is_empty()
    {
        return None;
    }
    let (start, mut end) = (bom(text), bom(text));
    let (mut continued, mut terminator) = (false, None);
    let mut margin = 0;
    for (offset, line) in lines(&text[start..]).filter(|(_, line)| !is_blank(line)) {
        let command = after_prompt(line).or((continued || is_command(line)).then_some(line));
        let Some(command) = command.filter(|line| !line.split_ascii_whitespace().any(|word| word == "{")) else {
            margin = indentation(line);
            break;
        };
        continued = command.trim_ascii_end().ends_with(['\\', '|']);
        terminator = syntax::terminator(command).or(terminator);
        end = start + offset + line.len();
    }
    let mut tail = text.len();
    loop {
        let last = line_start(text, text[..tail].trim_ascii_end().len());
        let line = &text[last..tail];
        let is_shell = Some(line.trim_ascii()) == terminator || after_prompt(line).is_some();
        // An indented line belongs to the document, as in a script that a ConfigMap holds.
        if last <= end || !is_shell || indentation(line) > margin {
            break;
        }
        tail = last;
    }
    let edits = [start..end, tail..text.len()].into_iter().filter(|span| !span.is_empty()).map(Edit::delete);
    let cause = "A shell prompt or command was pasted along, and would be read as part of the file. It has to go.";
    repair("shell-prompt", cause, edits.collect())
}

/// A command without its prompt, or a warning of kubectl's.
fn is_command(line: &str) -> bool {
    let command = line.trim_ascii_start().trim_start_matches("> ");
    starts_with_any(command, &["kubectl ", "oc get ", "helm ", "cat ", "sudo ", "docker exec ", "➜ ", "Warning: "])
}

/// What follows the prompt, on a line that was copied from a terminal.
fn after_prompt(line: &str) -> Option<&str> {
    let line = Some(line.trim_ascii()).filter(|line| line.len() < 1000 && !line.starts_with(['#', '{', '"']))?;
    let ends_prompt = |&(offset, c): &(usize, char)| {
        "$#%>❯".contains(c) && (c == '>' || !line[offset + c.len_utf8()..].starts_with(|c| c != ' '))
    };
    let (offset, sign) = line.char_indices().find(ends_prompt)?;
    // The name of a Python environment may come first.
    let before = &line[..offset];
    let before = before.split_once(") ").filter(|_| line.starts_with('(')).map_or(before, |(_, rest)| rest);
    let first = before.split(' ').next().unwrap_or_default();
    let is_prompt = match sign {
        '>' => first == "PS" || first.contains(":\\"),
        // After a space it opens a comment, except in BusyBox's `/etc # `.
        '#' if before.is_empty() || before.ends_with([' ', '\t']) => before.starts_with(['/', '~']),
        _ => {
            before.is_empty()
                || first.contains('@')
                || starts_with_any(before, &["bash-", "sh-", "/"])
                || before.contains('~') && !before.contains(": ")
        }
    };
    is_prompt.then(|| &line[offset + sign.len_utf8()..])
}

/// Web pages and chat programs put in spaces that YAML does not count as such.
fn hard_spaces(text: &str) -> Option<Repair> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        // Only the indentation, the dash and the key: the value is the user's.
        let value = line.trim_start_matches([' ', '-', '\u{a0}']);
        let after_key = value.trim_start_matches(|c: char| c.is_ascii_graphic() && c != ':');
        let value = after_key.strip_prefix(":\u{a0}").unwrap_or(value);
        let spaces = line[..line.len() - value.len()].match_indices('\u{a0}');
        edits.extend(spaces.map(|(at, space)| Edit::new(offset + at..offset + at + space.len(), " ")));
    }
    let cause = "No-break spaces stand where YAML needs plain ones. They have to be replaced.";
    repair("no-break-spaces", cause, edits)
}

/// A selection in an indented document often starts at the first letter.
fn lost_indentation(text: &str) -> Option<Repair> {
    let mut lines = lines(text).map(|(_, line)| line).filter(|line| !is_blank(line));
    let (first, second) = (lines.next()?, lines.next()?);
    let margin = &second[..indentation(second)];
    let is_key = |line: &str| line.split_ascii_whitespace().next().is_some_and(|word| word.ends_with(':'));
    let has_value = first.split_ascii_whitespace().nth(1).is_some_and(|value| value.starts_with(char::is_alphanumeric));
    let lost = indentation(first) == 0 && !margin.is_empty() && is_key(first) && has_value && is_key(second);
    let edit = (lost && lines.all(|line| line.starts_with(margin))).then(|| Edit::insert(bom(text), margin));
    let cause =
        "The first line lacks the indentation of all the others, so this is not valid YAML. It has to be added.";
    repair("lost-indentation", cause, edit.into_iter().collect())
}

fn invisible_characters(text: &str) -> Option<Repair> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let code = &line[..line.find(['#', '"']).unwrap_or(line.len())];
        let invisible = code.char_indices().filter(|&(at, c)| offset + at >= bom(text) && INVISIBLE.contains(&c));
        edits.extend(invisible.map(|(at, c)| Edit::delete(offset + at..offset + at + c.len_utf8())));
    }
    let cause = "An invisible character stands here, which CoreDNS reads as part of a word. It has to go.";
    repair("invisible-character", cause, edits)
}

fn curly_quotes(text: &str) -> Option<Repair> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let mut rest = 0;
        while let Some(quoted) = quotation(line, rest) {
            rest = quoted[1].end;
            let curly = quoted.into_iter().filter(|quote| quote.len() > 1);
            edits.extend(curly.map(|quote| Edit::new(offset + quote.start..offset + quote.end, "\"")));
        }
    }
    let cause = "These quotes are curly, as word processors make them, and CoreDNS does not take them for quotes. \
                 They need to be straight.";
    repair("smart-quotes", cause, edits)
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
    let straight = marks(open.end)
        .find(|mark| written(&open) == "\"" && written(mark) == "\"" && !line[..mark.start].ends_with('\\'));
    let close = straight.or_else(|| marks(open.end).find(closes))?;
    Some([open, close])
}

/// The lines with characters beyond ASCII.
fn odd_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(if text.is_ascii() { "" } else { text }).filter(|(_, line)| !line.is_ascii())
}
