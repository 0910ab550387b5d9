//! What a release did with a Corefile.

use std::fmt;

use anyhow::{Context, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// It printed its banner and stayed up.
    Started,
    /// It exited with an error about the text.
    Refused,
    /// It panicked, or exited just after its banner.
    Crashed,
    /// It spun without ever printing its banner.
    Hung,
    /// It lacked the right file, a host name or a server. That says nothing about the text.
    Lacked,
    /// It was still waiting for something when its time ran out. Nor does that.
    Slow,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub kind: Kind,
    /// CoreDNS's own words, shortened.
    pub reason: String,
}

const KINDS: [Kind; 6] = [Kind::Started, Kind::Refused, Kind::Crashed, Kind::Hung, Kind::Lacked, Kind::Slow];
const REASON_LENGTH: usize = 72;

/// Errors that blame the surroundings or what a file holds. No resolver listens, so the lookup of a well-formed name is refused.
const LACKS: [&str; 11] = [
    "no such file or directory",
    "not a directory",
    "could not load TLS cert",
    "could not read root certs",
    "can not sign any of the zones",
    "\" does not exist",
    "connection refused",
    "context deadline exceeded",
    "cannot assign requested address",
    "File to import not found",
    "KUBERNETES_SERVICE_HOST",
];

impl Outcome {
    pub fn new(kind: Kind) -> Self {
        Self { kind, reason: String::new() }
    }

    /// Of a process that has exited, from all that it printed.
    pub fn of_exit(output: &str, after_banner: bool) -> Self {
        // An expression's error ends with lines that point into it, or with a stack whose paths are the builder's.
        let is_message = |line: &&str| !line.trim().is_empty() && !line.starts_with(" | ") && !line.starts_with('\t');
        let panic = output.lines().find_map(|line| line.strip_prefix("panic: ").or(line.strip_prefix("fatal error: ")));
        let reason = panic.or(output.lines().rfind(is_message)).unwrap_or_default();
        let kind = match reason {
            _ if panic.is_some() || after_banner => Kind::Crashed,
            _ if LACKS.iter().any(|sign| reason.contains(sign)) => Kind::Lacked,
            _ if lacks_interface(reason) => Kind::Lacked,
            _ => Kind::Refused,
        };
        Self { kind, reason: shorten(reason) }
    }

    /// Whether the text starts, if the run could tell.
    pub fn starts(&self) -> Option<bool> {
        match self.kind {
            Kind::Started => Some(true),
            Kind::Refused | Kind::Crashed | Kind::Hung => Some(false),
            Kind::Lacked | Kind::Slow => None,
        }
    }

    pub fn lacks_plugin(&self) -> bool {
        self.reason.starts_with("Unknown directive")
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, reason) = text.split_once(": ").unwrap_or((text, ""));
        let kind = KINDS.into_iter().find(|&kind| Self::new(kind).to_string() == name);
        Ok(Self { kind: kind.with_context(|| format!("no outcome is called `{name}`"))?, reason: reason.into() })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.reason.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", format!("{:?}", self.kind).to_lowercase(), self.reason)
    }
}

/// The sandbox has only `lo`, and any other plain name could be an interface elsewhere.
fn lacks_interface(reason: &str) -> bool {
    let name = reason.split_once("or interface name: ").map(|(_, name)| name.trim_matches('"'));
    let is_plain = |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
    name.is_some_and(|name| is_plain(name) && name != "localhost")
}

/// Drops the time, the plugin and the position, so that releases which differ only in those share a reason.
fn shorten(line: &str) -> String {
    let mut reason = line.trim_start_matches(|c: char| c.is_ascii_digit() || "/:.- TZ".contains(c));
    if !line.starts_with(|c: char| c.is_ascii_digit()) {
        reason = line;
    }
    for (opens, closes) in [("plugin/", ": "), ("Corefile:", " - "), ("Error during parsing", ": ")] {
        if let Some((_, rest)) = reason.strip_prefix(opens).and_then(|rest| rest.split_once(closes)) {
            reason = rest;
        }
    }
    let reason = reason.replace(" or unexpected line ending", "").replace(char::is_control, " ");
    reason.chars().take(REASON_LENGTH).collect::<String>().trim_end().into()
}
