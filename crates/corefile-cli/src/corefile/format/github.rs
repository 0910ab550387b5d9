//! Workflow commands, which GitHub Actions shows as annotations on the file's lines.

use std::io::{self, Write};

use corefile_migrate::markup::printable;
use corefile_migrate::{Finding, Severity};

use super::wording;
use crate::entry::{Entry, Failure, Named};

pub fn write(entries: &[Entry], out: &mut impl Write) -> io::Result<()> {
    for Entry { named: Named { name, .. }, result, .. } in entries {
        let judged = match result {
            Ok(judged) => judged,
            Err(Failure { why, .. }) => {
                writeln!(out, "::error file={}::{}", property(name), data(why))?;
                continue;
            }
        };
        for finding @ Finding { line, column, code, message, .. } in &judged.report.findings {
            let level = if finding.severity == Severity::Info { "notice" } else { wording::severity(finding.severity) };
            let file = property(&judged.source_name(finding));
            writeln!(out, "::{level} file={file},line={line},col={column},title={code}::{}", data(message))?;
        }
    }
    Ok(())
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
