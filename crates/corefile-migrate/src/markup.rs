//! Keeps the user's text inert in a terminal, a job's log and Markdown.

use std::borrow::Cow;

/// GitHub Actions obeys the older form of its commands, such as `##[error]`, anywhere in a line.
const LOG_COMMAND: &str = "##[";

/// Text that stays on one line, and can steer neither a terminal nor a job's log.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) && !text.contains(LOG_COMMAND) {
        return text.into();
    }
    text.replace(char::is_control, "\u{fffd}").replace(LOG_COMMAND, "##\u{fffd}").into()
}

/// A block of code, whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.strip_suffix('\n').unwrap_or(code))
}

/// A message, whose backticks mark code. One whose code holds a backtick, or what would end a table cell, is escaped whole.
pub fn inline(message: &str) -> String {
    let parts: Vec<&str> = message.split('`').collect();
    if parts.len().is_multiple_of(2) || message.contains("``") || message.contains('|') {
        return escape(message);
    }
    let part =
        |(index, part): (usize, &&str)| if index % 2 == 0 { escape(part) } else { format!("`{}`", printable(part)) };
    parts.iter().enumerate().map(part).collect()
}

/// Text in which Markdown acts on nothing.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in printable(text).chars() {
        if "\\`*_[]<>|&~$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
