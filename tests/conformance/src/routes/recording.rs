//! Corefiles with their queries and who answered each, as kept under `results/`: one line of JSON for each file.

use std::fmt;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::ops::Not;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::paths;

/// What `routes record` has recorded.
pub const RANDOM: &str = "results/routes.jsonl";
/// Recorded from real releases by other means. Its answers have a plugin or the code of a refusal, and no line.
pub const GIVEN: &str = "results/routes-given.jsonl";

/// One Corefile on one release.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub seed: Option<u64>,
    pub release: String,
    pub corefile: String,
    pub queries: Vec<Exchange>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Exchange {
    #[serde(flatten)]
    pub query: Query,
    #[serde(flatten)]
    pub answer: Answer,
    /// Data outside the Corefile decided who answered: without that data, the answer came from elsewhere.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unseen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub port: u16,
    pub client: String,
}

/// Who answered, as far as the reply tells.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The stub whose reply reached the client.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// The name that `upstream` was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<String>,
    /// The stubs that were asked before, in order, and whose replies were passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rcode: Option<String>,
    /// No reply came.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dropped: bool,
}

/// Empty for a file that does not exist yet.
pub fn load(name: &str) -> Result<Vec<Run>> {
    let path = paths::path(name);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let parse = |(index, line)| serde_json::from_str(line).with_context(|| format!("{name}:{}", index + 1));
    fs::read_to_string(path)?.lines().enumerate().map(parse).collect()
}

pub fn append(name: &str, runs: &[Run]) -> Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(paths::path(name))?;
    for run in runs {
        writeln!(file, "{}", serde_json::to_string(run)?)?;
    }
    Ok(())
}

/// Whether the code says that the query was not served, rather than what the data holds.
pub fn is_refusal(rcode: &str) -> bool {
    matches!(rcode, "REFUSED" | "SERVFAIL")
}

impl Answer {
    /// The code of a refusal, or of an error that has nothing else to tell who sent it.
    pub fn telling_rcode(&self) -> Option<&str> {
        let is_unmarked = self.plugin.is_none() && self.upstream.is_none();
        self.rcode.as_deref().filter(|rcode| is_unmarked || is_refusal(rcode))
    }

    /// Whether both came from the same place, whatever data they hold.
    pub fn has_same_source(&self, other: &Self) -> bool {
        self.plugin == other.plugin
            && self.line == other.line
            && self.upstream == other.upstream
            && self.telling_rcode() == other.telling_rcode()
            && self.dropped == other.dropped
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} on port {} from {}", self.name, self.kind, self.port, self.client)
    }
}
