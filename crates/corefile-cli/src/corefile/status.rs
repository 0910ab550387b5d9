//! The exit status.

use std::io::{self, Write};

use corefile_migrate::markup::printable;
use corefile_migrate::{Finding, Severity};

use crate::output::Streams;

/// Of several files, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passes = 0,
    Fails = 1,
    WrongCall = 2,
}

impl Status {
    pub fn of(fails: bool, findings: &[Finding], deny_warnings: bool) -> Self {
        let denied = deny_warnings && findings.iter().any(|finding| finding.severity <= Severity::Warning);
        if fails || denied { Self::Fails } else { Self::Passes }
    }
}

pub fn wrong_call(message: &str, streams: &mut Streams) -> io::Result<Status> {
    writeln!(streams.err, "error: {}", printable(message)).map(|()| Status::WrongCall)
}
