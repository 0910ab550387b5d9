//! The migration as a unified diff, which `patch -p0` applies.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use similar::TextDiff;

use super::{patch_name, wording};
use crate::entry::Judged;
use crate::input::{self, Input};

/// Past this, the rest of the diff is still right, only longer than it need be.
const SEARCH_TIME: Duration = Duration::from_secs(1);

/// Why `patch` could not make these changes, if it could not.
pub fn refusal(judged: &Judged) -> Option<String> {
    let (file, _) = judged.changes().find(|(file, _)| file.encoding.is_utf16())?;
    let name = input::name(&file.path);
    Some(format!("{name} is UTF-16, which `patch` cannot change. Use --write, or save it as UTF-8 first."))
}

/// Shows each file's changes once, however many documents import it.
#[derive(Default)]
pub struct Diffs<'a> {
    shown: HashSet<&'a Path>,
}

impl<'a> Diffs<'a> {
    /// For `patch` the bytes are exact. For a terminal they are coloured, and cannot steer it.
    pub fn write(&mut self, judged: &'a Judged, out: &mut impl Write) -> io::Result<()> {
        let coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        if coloured || io::stdout().is_terminal() {
            return self.for_reading(judged).lines().try_for_each(|line| {
                let style = if coloured { style(line) } else { Style::new() };
                writeln!(out, "{style}{line}{style:#}")
            });
        }
        for (file, new) in self.unseen(judged) {
            out.write_all(header(file).as_bytes())?;
            out.write_all(&file.encoding.encode(&hunks(&file.text, new)))?;
        }
        Ok(())
    }

    pub fn for_reading(&mut self, judged: &'a Judged) -> String {
        let diff: String = self.unseen(judged).map(|(file, new)| header(file) + &hunks(&file.text, new)).collect();
        diff.lines().map(|line| printable_line(line) + "\n").collect()
    }

    fn unseen(&mut self, judged: &'a Judged) -> impl Iterator<Item = (&'a Input, &'a str)> {
        judged.changes().filter(|(file, _)| self.shown.insert(&file.real_path))
    }
}

fn style(line: &str) -> Style {
    Style::new().fg_color(match line.bytes().next() {
        Some(b'+') => Some(AnsiColor::Green.into()),
        Some(b'-') => Some(AnsiColor::Red.into()),
        Some(b'@') => Some(AnsiColor::Cyan.into()),
        _ => None,
    })
}

fn header(file: &Input) -> String {
    let name = patch_name::of(file);
    format!("--- {name}\n+++ {name}\n")
}

/// To `patch` only a line feed ends a line, while the library's own writer takes a lone carriage return for one too.
fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(SEARCH_TIME).diff_slices(&old, &new);
    let mut text = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let end = if change.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{}{end}", change.tag(), change.value());
        }
    }
    text
}

/// A line of the user's file that keeps its tabs, and can steer neither a terminal nor a job's log.
fn printable_line(line: &str) -> String {
    let line = wording::quoted_line(line);
    // GitHub Actions obeys a line such as `::error::`, indented or not.
    let is_command = line.trim_start().strip_prefix("::").is_some_and(|rest| rest.contains("::"));
    if is_command { line.replacen(':', "\u{fffd}", 1) } else { line }
}
