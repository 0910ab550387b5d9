//! Keeps the user's text inert inside a message, a shell command, YAML or Markdown.

/// A short, single-line form of `text`, to stand between backticks in a message.
pub fn shown(text: &str) -> String {
    const LIMIT: usize = 100;
    let inert = |c: char| if c.is_control() || c == '`' { '\u{fffd}' } else { c };
    text.chars().take(LIMIT).map(inert).chain(text.chars().nth(LIMIT).map(|_| '…')).collect()
}
