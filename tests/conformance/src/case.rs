//! A Corefile to try, and the one-line notation that cases and results are written in.

use std::{fmt, fs};

use anyhow::{Context, Result};
use corefile_syntax::words;

use crate::paths;

const HEAD: &str = "example.org:1053 {\nbind 127.0.0.1\n";
const TAIL: &str = "\n}\n";
const LINE_END: &str = " ; ";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    pub corefile: String,
}

/// Cases whose results share a file.
pub struct Group {
    pub name: String,
    pub cases: Vec<Case>,
}

impl Case {
    pub fn new(corefile: impl Into<String>) -> Self {
        Self { corefile: corefile.into() }
    }

    /// Reads the directives of one server block, a whole file after `> `, or a JSON string.
    /// In the first two, ` ; ` ends a line.
    pub fn parse(line: &str) -> Result<Self> {
        Ok(match line.strip_prefix("> ") {
            Some(file) => Self::new(file.replace(LINE_END, "\n") + "\n"),
            None if line.starts_with('"') => Self::new(serde_json::from_str::<String>(line)?),
            None => Self::of_directives(line),
        })
    }

    /// The words of `corefile` on the same lines, without its comments, blank lines and indentation.
    pub fn without_layout(corefile: &str) -> Self {
        let words = words(corefile, 0);
        let gaps = words.windows(2).map(|pair| if pair[1].continues(&pair[0]) { " " } else { "\n" }).chain(["\n"]);
        Self::new(words.iter().zip(gaps).flat_map(|(word, gap)| [&corefile[word.span()], gap]).collect::<String>())
    }

    pub fn of_directives(directives: &str) -> Self {
        Self::new(format!("{HEAD}{}{TAIL}", directives.replace(LINE_END, "\n")))
    }
}

/// The shortest notation that reads back as this case.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let directives = self.corefile.strip_prefix(HEAD).and_then(|rest| rest.strip_suffix(TAIL)).map(String::from);
        let file = self.corefile.strip_suffix('\n').map(|file| format!("> {file}"));
        let mut lines = directives.into_iter().chain(file).map(|text| text.replace('\n', LINE_END));
        let exact = |line: &String| !line.contains(char::is_control) && Self::parse(line).is_ok_and(|it| it == *self);
        f.write_str(&lines.find(exact).unwrap_or_else(|| serde_json::Value::from(&*self.corefile).to_string()))
    }
}

/// The groups under `cases/`: one case a line, between blank lines and `#` comments.
pub fn written() -> Result<Vec<Group>> {
    let read = |(name, path)| {
        let text = fs::read_to_string(path)?;
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let cases = lines.map(|line| Case::parse(line).with_context(|| format!("in {name}: {line}")));
        Ok(Group { cases: cases.collect::<Result<_>>()?, name })
    };
    paths::files(&paths::path("cases"), "txt")?.into_iter().map(read).collect()
}
