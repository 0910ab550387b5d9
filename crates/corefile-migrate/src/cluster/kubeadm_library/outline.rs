//! A Corefile as the Go library sees it: lines, sorted into three levels by counting braces.
//!
//! It knows nothing of imports, snippets or blocks without braces, and finds no syntax error. It serves only to
//! predict that library: ask the model what a Corefile holds.

use std::borrow::Cow;

use corefile_syntax::words;

use crate::error::Error;

pub struct Line<'a> {
    pub name: Cow<'a, str>,
    pub arguments: Vec<Cow<'a, str>>,
    /// The byte after its last word.
    pub end: usize,
    /// A server's plugins, or a plugin's options.
    pub children: Vec<Line<'a>>,
}

/// The servers of `text`. None where the library crashes, which it does on a line with no parent.
pub fn outline(text: &str) -> Option<Vec<Line<'_>>> {
    let mut servers: Vec<Line> = Vec::new();
    // An option joins the last plugin that was read, even one of an earlier server.
    let mut server_of_last_plugin = None;
    let mut depth = 0isize;
    let mut words = words(text, 0).into_iter().peekable();
    while let Some(first) = words.next() {
        if first.is("{") || first.is("}") {
            depth += if first.is("{") { 1 } else { -1 };
            continue;
        }
        let (name, mut arguments, mut last) = (first.value.clone(), Vec::new(), first);
        // A closing brace on the same line is taken for an argument, and closes nothing.
        while let Some(word) = words.next_if(|word| word.continues(&last) && !word.is("{")) {
            arguments.push(word.value.clone());
            last = word;
        }
        let line = Line { name, arguments, end: last.span().end, children: Vec::new() };
        match depth {
            0 => servers.push(line),
            1 => {
                servers.last_mut()?.children.push(line);
                server_of_last_plugin = Some(servers.len() - 1);
            }
            2 => servers[server_of_last_plugin?].children.last_mut()?.children.push(line),
            _ => {}
        }
    }
    Some(servers)
}

/// The error for a text that has no outline.
pub fn crash() -> Error {
    Error::new("the library crashes on a block that opens before any server or plugin")
}

impl Line<'_> {
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// In `pattern`, `*` stands for one word and `***` for the rest. Before `***`, a `*` needs no word.
    pub fn matches(&self, pattern: &str) -> bool {
        let mut words = [&self.name].into_iter().chain(&self.arguments);
        let mut short = false;
        for wanted in pattern.split(' ') {
            match (wanted, words.next()) {
                ("***", _) => return true,
                ("*", word) => short |= word.is_none(),
                (_, Some(word)) if word == wanted => {}
                _ => return false,
            }
        }
        !short && words.next().is_none()
    }
}
