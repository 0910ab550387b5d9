//! Finds Corefile text in the parts of a script or a page that were not read.

use std::ops::Range;

use corefile_syntax::Order;

use super::finding::warning;
use super::recognise::is_directive;
use super::syntax::{PAGE_ENDINGS, all_here_documents, names_corefile};
use super::text::{contains_any, indentation, lines};
use crate::catalog::Code;
use crate::finding::Finding;

/// Warns of the first such place between each two of the spans that were `read`.
pub fn warnings(text: &str, mut read: Vec<Range<usize>>) -> Vec<Finding> {
    let pages = all_here_documents(text).into_iter().filter(|document| is_page(document.command));
    read.extend(pages.map(|page| page.body));
    read.push(text.len()..text.len());
    read.order_by_key(|span| span.start);
    let (mut found, mut start) = (Vec::new(), 0);
    for span in read {
        let gap = &text[start..span.start.max(start)];
        let place = |offset: usize| start + offset..start + offset;
        if let Some(offset) = server_block(gap) {
            let message = "This looks like more Corefile text, in a form that is not read, so it was neither checked \
                           nor changed. Give the whole Corefile on its own.";
            found.push(warning(Code::CheckIncomplete, place(offset), message));
        } else if let Some((offset, _)) = lines(gap).find(|(_, line)| alters_corefile(line)) {
            let message = "This command alters a Corefile, and the file that results was not checked. \
                           Run the script, and give that file.";
            found.push(warning(Code::CheckIncomplete, place(offset), message));
        }
        start = start.max(span.end);
    }
    found
}

/// A script may write a README that quotes a Corefile.
fn is_page(command: &str) -> bool {
    let mut words = command.split([' ', '"', '\'', '<', '\r', '\n']);
    words.any(|word| word.ends_with("README") || PAGE_ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

fn alters_corefile(line: &str) -> bool {
    let mut appended = line.split(">>").skip(1).filter_map(|rest| rest.split_ascii_whitespace().next());
    !line.trim_ascii_start().starts_with('#')
        && (appended.any(names_corefile) || contains_any(line, &["tee -a", "sed -i"]) && names_corefile(line))
}

/// The start of the first line that opens a block for a zone with a stock plugin in it. In a string, `\n` ends a line.
fn server_block(text: &str) -> Option<usize> {
    let mut open = None;
    for (offset, line) in lines(text).filter(|(_, line)| !line.trim_ascii_start().starts_with('#')) {
        for piece in line.split("\\n") {
            let code = piece.split(" #").next().unwrap_or_default().trim_start_matches("\\t").trim_ascii();
            if open.is_some() && code.split_ascii_whitespace().next().is_some_and(is_directive) {
                return open;
            }
            if code.starts_with('}') {
                open = None;
            }
            if code.strip_suffix('{').is_some_and(ends_in_key) {
                open = Some(offset + indentation(line));
            }
        }
    }
    None
}

/// Whether the last word is a zone or a snippet's name, and not a function of the shell or a block of Terraform.
fn ends_in_key(text: &str) -> bool {
    let word = text.trim_ascii_end().rsplit([' ', '\t', '"', '\'']).next().unwrap_or_default();
    let has_port =
        word.rsplit_once(':').is_some_and(|(_, port)| port.starts_with(|c: char| c.is_ascii_digit() || c == '$'));
    match word.strip_prefix('(') {
        Some(name) => name.len() > 1 && name.ends_with(')'),
        None => !word.ends_with(')') && (word.contains('.') || has_port),
    }
}
