//! A change ticket, or a summary for a pull request: the verdict, and the report's sections with the diff.

use std::io::{self, Write};

use corefile_migrate::Ticket;
use corefile_migrate::markup::{escape, inline};

use super::diff::Diffs;
use super::wording;
use crate::entry::{Entry, Failure, Judged, Named};

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    let mut diffs = Diffs::default();
    for Entry { named: Named { name, .. }, result, .. } in entries {
        match result {
            Ok(judged) => ticket(name, judged, &diffs.for_reading(judged), out)?,
            Err(Failure { why, .. }) => writeln!(out, "## {}: error\n\n{}\n", escape(name), inline(why))?,
        }
    }
    Ok(())
}

fn ticket(name: &str, judged: &Judged, diff: &str, out: &mut impl Write) -> io::Result<()> {
    let report = &judged.report;
    writeln!(out, "## {}: {}\n", escape(name), wording::verdict(report))?;
    if let Some(advice) = report.advice() {
        writeln!(out, "{advice}\n")?;
    }
    let describe_fix = |finding: &_| wording::fix(finding, report.output.is_some());
    let image = judged.image_advice();
    let ticket = Ticket { heading: "###", image: image.as_deref(), diff, describe_fix: &describe_fix };
    out.write_all(ticket.sections(report).as_bytes())
}
