//! Finds what saving and pasting add to a document: fences, prompts, curly quotes and odd characters.

use std::ops::Range;

use corefile_syntax::Edit;

use super::text::{bom, indentation, is_blank, line_start, lines, starts_with_any};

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

/// What can stand inside a Corefile.
pub const INSIDE: &[Search] = &[invisible_characters, curly_quotes];

fn repair(code: &'static str, cause: &'static str, edits: Vec<Edit>) -> Option<Repair> {
    (!edits.is_empty()).then_some(Repair { code, cause, edits })
}

/// Replaces each character that `replacement` has a text for.
fn replace(text: &str, replacement: fn(char) -> Option<&'static str>) -> Vec<Edit> {
    let characters = text.char_indices().skip_while(|&(offset, _)| offset < bom(text));
    characters.filter_map(|(offset, c)| Some(Edit::new(offset..offset + c.len_utf8(), replacement(c)?))).collect()
}

fn carriage_returns(text: &str) -> Option<Repair> {
    if text.contains('\n') || !text.trim_ascii().contains('\r') {
        return None;
    }
    let cause =
        "Lines end in a carriage return alone, which CoreDNS does not take for a line end. They need line feeds.";
    repair("carriage-returns", cause, replace(text, |c| (c == '\r').then_some("\n")))
}

/// Removes the fence lines. What stands outside the fenced block becomes comments, so that none of it is lost.
fn fence(text: &str) -> Option<Repair> {
    if !text.contains('`') && !text.contains('~') {
        return None;
    }
    let (mut edits, start) = (Vec::new(), bom(text));
    let is_fence = |line: &str| starts_with_any(line.trim_ascii_start(), &["```", "~~~"]);
    let all: Vec<(usize, &str)> = lines(&text[start..]).map(|(offset, line)| (start + offset, line)).collect();
    let fences: Vec<usize> = (0..all.len()).filter(|&index| is_fence(all[index].1)).collect();
    let holds_document = |lines: &[(usize, &str)]| {
        lines.iter().any(|(_, line)| {
            line.trim_ascii_end().ends_with(['{', '|']) || line.contains("- name:") || line.contains("orefile\"")
        })
    };
    let (first, margin) =
        (*fences.first()?, all.iter().find(|(_, line)| !is_blank(line)).map(|(_, line)| indentation(line))?);
    let inside = |pair: &[usize]| pair[0] + 1..pair.get(1).copied().unwrap_or(all.len());
    let block = match holds_document(&all[..first])
        || all[..first].iter().any(|(_, line)| line.contains(": |") || line.contains(": >"))
    {
        // The fence is part of a value, or only the closing one was copied.
        true if indentation(all[first].1) > margin => return None,
        true => 0..first,
        false => {
            fences.chunks(2).map(inside).find(|block| holds_document(&all[block.clone()])).unwrap_or(inside(&fences))
        }
    };
    for (index, &(offset, line)) in all.iter().enumerate().filter(|(index, _)| !block.contains(index)) {
        if index + 1 == block.start || index == block.end || prompt_command(line).is_some() {
            edits.push(Edit::delete(offset..offset + line.len()));
        } else if !is_blank(line) && !line.starts_with('#') {
            edits.push(Edit::insert(offset, "# "));
        }
    }
    let cause = "A Markdown fence was pasted along, and would be read as part of the file. \
                 It has to go, and any text around it has to become comments.";
    repair("markdown-fence", cause, edits)
}

/// Removes commands above the document, and the end of their here-document or the next prompt below it.
fn prompt(text: &str) -> Option<Repair> {
    let (start, mut end) = (bom(text), bom(text));
    let (mut continued, mut terminator) = (false, None);
    for (offset, line) in lines(&text[start..]).filter(|(_, line)| !is_blank(line)) {
        let Some(command) = prompt_command(line).or(continued.then_some(line)) else { break };
        continued = command.trim_ascii_end().ends_with(['\\', '|']);
        let here_document = command
            .split_once("<<")
            .and_then(|(_, rest)| rest.split([' ', '-', '\'', '"', '\r', '\n']).find(|word| !word.is_empty()));
        (end, terminator) = (start + offset + line.len(), here_document.or(terminator));
    }
    let mut tail = text.len();
    loop {
        let last = line_start(text, text[..tail].trim_ascii_end().len());
        let line = &text[last..tail];
        if last <= end || (Some(line.trim_ascii()) != terminator && prompt_command(line).is_none()) {
            break;
        }
        tail = last;
    }
    let edits = [start..end, tail..text.len()].into_iter().filter(|span| !span.is_empty()).map(Edit::delete);
    let cause = "A shell prompt or command was pasted along, and would be read as part of the file. It has to go.";
    repair("shell-prompt", cause, edits.collect())
}

/// The command on a line that was copied from a terminal.
fn prompt_command(line: &str) -> Option<&str> {
    let line = line.trim_ascii();
    if line.len() > 1000 || line.starts_with(['#', '{', '"']) || line.ends_with('{') {
        return None;
    }
    if starts_with_any(line, &["kubectl ", "oc ", "helm ", "cat ", "sudo ", "docker ", "➜ "]) {
        return Some(line);
    }
    let ends_prompt =
        |&(offset, c): &(usize, char)| "$#%>❯".contains(c) && !line[offset + c.len_utf8()..].starts_with(|c| c != ' ');
    let sign = line
        .char_indices()
        .find(ends_prompt)
        .or_else(|| line.find('>').filter(|_| line.contains(":\\")).map(|at| (at, '>')));
    let (offset, sign) = sign?;
    // Skips the name of a Python environment.
    let before =
        line[..offset].split_once(") ").filter(|_| line.starts_with('(')).map_or(&line[..offset], |(_, rest)| rest);
    let first = before.split(' ').next().unwrap_or_default();
    let is_prompt = before.is_empty()
        || first.contains('@')
        || first.contains(":\\")
        || starts_with_any(before, &["PS ", "~", "/ ", "bash-", "sh-"])
        || sign == '$' && before.contains('~') && !before.contains(": ");
    is_prompt.then(|| &line[offset + sign.len_utf8()..])
}

/// Web pages and chat programs indent with spaces that YAML does not count as such.
pub fn hard_spaces(text: &str) -> Option<Repair> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let margin = &line[..line.len() - line.trim_start_matches([' ', '\u{a0}']).len()];
        if !margin.is_ascii() {
            edits.push(Edit::new(offset..offset + margin.len(), " ".repeat(margin.chars().count())));
        }
    }
    repair(
        "no-break-spaces",
        "Lines are indented with no-break spaces, which YAML does not accept. They need plain spaces.",
        edits,
    )
}

fn invisible_characters(text: &str) -> Option<Repair> {
    let mut edits = Vec::new();
    for (offset, line) in odd_lines(text) {
        let code = &line[..line.find(['#', '"']).unwrap_or(line.len())];
        let invisible = code
            .char_indices()
            .filter(|&(at, c)| offset + at > 0 && matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}') || c == '\u{200b}');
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
