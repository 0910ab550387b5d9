//! The registry of findings. Each code is declared once, in `catalog/codes`, with all that behaviour may hang on.

use serde::Serialize;

include!(concat!(env!("OUT_DIR"), "/codes.rs"));

impl Code {
    /// Every code, in the order of their names.
    pub const ALL: &[Self] = ALL;

    pub fn named(name: &str) -> Option<Self> {
        ALL.binary_search_by(|code| code.name().cmp(name)).ok().map(|index| ALL[index])
    }

    /// As it stands in a report, such as `proxy-removed`.
    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    pub fn topic(self) -> Topic {
        self.declaration().topic
    }

    /// One sentence that is true of every finding with this code.
    pub fn summary(self) -> &'static str {
        self.prose().summary
    }

    pub fn explanation(self) -> Option<&'static str> {
        self.prose().explanation
    }

    /// A Corefile on which `check` gives this code, on some release.
    pub fn example(self) -> Option<&'static str> {
        self.prose().example
    }

    /// Whether such a finding can come with a fix.
    pub fn has_fix(self) -> bool {
        self.declaration().has_fix
    }

    /// Whether such a finding always keeps the verdict from being `starts`.
    pub fn is_doubt(self) -> bool {
        self.declaration().is_doubt
    }

    /// Whether no pod becomes ready until such a finding is dealt with, so that it comes before any stage.
    pub fn must_be_mended_first(self) -> bool {
        self.declaration().mend_first
    }

    /// What became of the finding's plugin or option as a whole, if that is what the finding is about.
    pub fn status(self) -> Option<Status> {
        self.declaration().status
    }

    fn declaration(self) -> &'static Declaration {
        &DECLARATIONS[self as usize]
    }

    fn prose(self) -> &'static Prose {
        &PROSE[self as usize]
    }
}

/// What a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Topic {
    /// Whether the server starts.
    Start,
    /// Which block, plugin or upstream gets a query.
    Route,
    Behaviour,
    Security,
    Metrics,
    /// A new default of kubeadm's, added or offered.
    Default,
    Deprecation,
    Image,
    Platform,
    /// The text or the arguments as they were given.
    Input,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    Deprecated,
    Ignored,
    Removed,
}

struct Declaration {
    name: &'static str,
    topic: Topic,
    has_fix: bool,
    is_doubt: bool,
    mend_first: bool,
    status: Option<Status>,
}

/// In a table of its own, which the linker leaves out of a program that explains no code.
struct Prose {
    summary: &'static str,
    explanation: Option<&'static str>,
    example: Option<&'static str>,
}
