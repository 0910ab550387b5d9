//! The registry of finding codes, as an answer.

use serde::Serialize;

use crate::catalog::{Code, Topic};
use crate::error::Error;
use crate::finding::SCHEMA;

/// An unknown code is compared and quoted only this far, in characters.
const MAX_CODE_LENGTH: usize = 64;

/// Every code that a finding can have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CodeList {
    pub schema: u32,
    /// In the order of their names.
    pub codes: Vec<ListedCode>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ListedCode {
    pub code: &'static str,
    pub topic: Topic,
    /// One sentence that is true of every finding with this code.
    pub summary: &'static str,
}

/// The list of codes, narrowed to one and with more said about it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Explanation {
    pub schema: u32,
    pub codes: [ExplainedCode; 1],
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ExplainedCode {
    pub code: &'static str,
    pub topic: Topic,
    /// One sentence that is true of every finding with this code.
    pub summary: &'static str,
    /// The cause and what to do, where the summary is not enough.
    pub explanation: Option<&'static str>,
    /// A Corefile on which `check` gives this code, on some release.
    pub example: Option<&'static str>,
}

/// Lists every code that a finding can have.
pub fn explain_all() -> CodeList {
    let listed = |code: &Code| ListedCode { code: code.name(), topic: code.topic(), summary: code.summary() };
    CodeList { schema: SCHEMA, codes: Code::ALL.iter().map(listed).collect() }
}

/// Explains a code, or the code of a finding's id. The error for an unknown one suggests the nearest.
///
/// ```
/// let [explained] = corefile_migrate::explain("proxy-removed:2:5")?.codes;
/// assert_eq!(explained.code, "proxy-removed");
/// # Ok::<(), corefile_migrate::Error>(())
/// ```
pub fn explain(code_or_id: &str) -> Result<Explanation, Error> {
    Ok(Explanation { schema: SCHEMA, codes: [Code::of_id(code_or_id)?.into()] })
}

impl Code {
    /// The code of a finding's id. A bare code will do too.
    pub fn of_id(id: &str) -> Result<Self, Error> {
        match id.trim().split([':', '+']).next().unwrap_or_default() {
            "" => Err(Error::new("The code is empty. Leave it out to list all codes.")),
            name => Self::parse(name),
        }
    }

    /// Like [`Code::named`], with an error that suggests the nearest code.
    pub fn parse(name: &str) -> Result<Self, Error> {
        Self::named(name.trim()).ok_or_else(|| unknown(name.trim()))
    }
}

fn unknown(name: &str) -> Error {
    let name: String = name.chars().take(MAX_CODE_LENGTH).collect();
    let lowercase = name.to_ascii_lowercase();
    let likeness = |code: &Code| strsim::jaro_winkler(&lowercase, code.name());
    let nearest = Code::ALL.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let suggestion = nearest.map(|code| format!(" The nearest is `{}`.", code.name())).unwrap_or_default();
    Error::new(format!("No finding has the code `{name}`.{suggestion}"))
}

impl From<Code> for ExplainedCode {
    fn from(code: Code) -> Self {
        Self {
            code: code.name(),
            topic: code.topic(),
            summary: code.summary(),
            explanation: code.explanation(),
            example: code.example(),
        }
    }
}

impl Topic {
    /// As it stands in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Route => "route",
            Self::Behaviour => "behaviour",
            Self::Security => "security",
            Self::Metrics => "metrics",
            Self::Default => "default",
            Self::Deprecation => "deprecation",
            Self::Image => "image",
            Self::Platform => "platform",
            Self::Input => "input",
        }
    }

    /// What its findings are about, in one sentence.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Start => "Whether the server starts.",
            Self::Route => "Which block, plugin or upstream gets a query.",
            Self::Behaviour => "What starts, but works differently than before or than it reads.",
            Self::Security => "What changes who can reach or trust the server.",
            Self::Metrics => "Metrics that dashboards and alerts may depend on.",
            Self::Default => "New defaults of kubeadm's, added or offered.",
            Self::Deprecation => "What still starts, but is deprecated or no longer does anything.",
            Self::Image => "The image reference, and what the image needs to run.",
            Self::Platform => "What the cluster's own tools do to CoreDNS.",
            Self::Input => "The text or the arguments as they were given.",
        }
    }
}
