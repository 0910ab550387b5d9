//! Keeps the user's text inert inside a message, a shell command or YAML.

use crate::document::yaml::scalar::{inline, quoted};

/// A short, single-line form of `text`, to stand between backticks in a message.
pub fn shown(text: &str) -> String {
    const LIMIT: usize = 200;
    let inert = |c: char| if c.is_control() || c == '`' { '\u{fffd}' } else { c };
    let mut short: String = text.chars().take(LIMIT).map(inert).collect();
    if text.chars().nth(LIMIT).is_some() {
        short.push('…');
    }
    short
}

/// One word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    ["'", &text.replace('\'', r"'\''"), "'"].concat()
}

/// The arguments of `kubectl patch` that set these keys of a ConfigMap to these values.
pub fn patch<'a>(entries: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut yaml = String::from("data:\n");
    for (key, value) in entries {
        yaml += &format!("  {}: {}\n", inline(key), yaml_scalar(value, 2));
    }
    format!("-p {}", shell_word(&yaml))
}

/// A command that prints exactly `text`, and that is safe to show in a terminal or a job's log.
pub fn print_command(text: &str) -> String {
    if !text.contains(needs_escape) && !text.lines().any(is_job_command) {
        return format!("printf '%s' {}", shell_word(text));
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' => escaped.push_str(r"\\"),
            '\n' => escaped.push_str(r"\n"),
            '\t' => escaped.push_str(r"\t"),
            _ if needs_escape(c) => escaped.extend(c.to_string().bytes().map(|byte| format!(r"\0{byte:03o}"))),
            _ => escaped.push(c),
        }
    }
    format!("printf '%b' {}", shell_word(&escaped))
}

/// Whether GitHub Actions would obey the line, as it does `::error::`. A hosts entry for `::1` is no such line.
fn is_job_command(line: &str) -> bool {
    line.trim_start()
        .strip_prefix("::")
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.contains("::"))
}

/// Whether `text` is the name of a Kubernetes object, and so needs no quoting anywhere.
pub fn is_object_name(text: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.len() <= 200 && text.starts_with(plain) && text.chars().all(|c| plain(c) || c == '-' || c == '.')
}

/// A YAML scalar with exactly this value, for a key that is indented by `indent` spaces.
///
/// It is a literal block where one is safe to paste. A tab is not: a terminal takes it for completion.
pub fn yaml_scalar(text: &str, indent: usize) -> String {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let fits_block = body.starts_with(|c: char| c.is_ascii_graphic()) && !body.ends_with(['\n', ' ']);
    if !fits_block || body.contains(needs_escape) || body.lines().any(is_job_command) {
        return quoted(text);
    }
    let mut block = String::from(if body.len() < text.len() { "|" } else { "|-" });
    for line in body.split('\n') {
        block.push('\n');
        block.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent + 2 }));
        block.push_str(line);
    }
    block
}

fn needs_escape(c: char) -> bool {
    (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
