//! The migration as a unified diff, which `patch -p0` applies.

use std::io::{self, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use similar::TextDiff;

use crate::files::Judged;
use crate::input;
use crate::output::printable;

/// Past this, the rest of the diff is still right, only longer than it need be.
const SEARCH_TIME: Duration = Duration::from_secs(1);

pub fn write_coloured(judged: &Judged, out: &mut impl Write) -> io::Result<()> {
    let diff = unified(judged);
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        return out.write_all(diff.as_bytes());
    }
    diff.lines().try_for_each(|line| {
        let style = Style::new().fg_color(match line.bytes().next() {
            Some(b'+') => Some(AnsiColor::Green.into()),
            Some(b'-') => Some(AnsiColor::Red.into()),
            Some(b'@') => Some(AnsiColor::Cyan.into()),
            _ => None,
        });
        writeln!(out, "{style}{line}{style:#}")
    })
}

pub fn unified(judged: &Judged) -> String {
    let one_file = |(old, new): (&input::Input, &str)| {
        let name = input::name(&old.path);
        // `patch` reads a name with spaces up to a tab.
        let name = format!("{}{}", printable(&name), if name.contains(' ') { "\t" } else { "" });
        TextDiff::configure()
            .timeout(SEARCH_TIME)
            .diff_lines(&old.text, new)
            .unified_diff()
            .header(&name, &name)
            .to_string()
    };
    judged.changes().map(one_file).collect()
}
