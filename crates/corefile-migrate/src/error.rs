//! The error of a wrong call. A faulty Corefile is no error: it yields a report.

use std::fmt;

/// A call that cannot be answered: an unknown version, or input past a limit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// Names the argument that was wrong.
    pub(crate) fn in_argument(self, name: &str) -> Self {
        Self::new(format!("{name}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
