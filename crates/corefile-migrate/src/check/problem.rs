//! What some releases refuse or misread at one word. It becomes a finding only for the release that the user chose,
//! so its sentence is written later, and only if someone will read it.

use std::borrow::Cow;

use corefile_syntax::Word;

use crate::catalog::{Code, Evidence, Fact, Pattern, Plugin, Statement};
use crate::finding::Severity;
use crate::release::{Release, Releases};

pub struct Problem<'a> {
    pub at: &'a Word<'a>,
    /// The first word of its line.
    pub head: &'a Word<'a>,
    pub plugin: Option<&'static Plugin>,
    pub releases: Releases,
    pub effect: Effect,
    pub cause: Cause<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Refused,
    /// Refused because of another line, and so uncertain under template conditions.
    Conflict,
    Unknown,
    /// The server starts, but ignores the words or reads them as something else.
    Misread,
}

pub enum Cause<'a> {
    /// A stock plugin that the release lacks.
    Absent,
    /// A name that no stock release has.
    Foreign,
    /// An option that the release lacks, or that no release has.
    Option,
    Arguments {
        pattern: &'static Pattern,
        words: Vec<&'a Word<'a>>,
    },
    /// A further use of the plugin in one server block.
    Repeated,
    /// A block, or other words, past what the plugin reads.
    Leftover,
    /// Any other, which comes with its message.
    Worded {
        code: Code,
        message: Cow<'static, str>,
        evidence: Option<&'static Evidence>,
    },
}

impl Cause<'_> {
    /// Which of several causes at one word to tell first.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Absent | Self::Foreign => 0,
            Self::Option => 1,
            Self::Arguments { .. } => 2,
            Self::Repeated => 3,
            Self::Leftover => 4,
            Self::Worded { .. } => 5,
        }
    }
}

impl<'a> Problem<'a> {
    /// A problem on every release.
    pub fn new(at: &'a Word<'a>, effect: Effect, code: Code, message: impl Into<Cow<'static, str>>) -> Self {
        let cause = Cause::Worded { code, message: message.into(), evidence: None };
        Self { at, head: at, plugin: None, releases: Releases::ALL, effect, cause }
    }

    pub fn stated(at: &'a Word<'a>, effect: Effect, statement: &'static Statement) -> Self {
        Self::new(at, effect, statement.code, statement.says).where_holds(statement)
    }

    pub fn where_holds(self, fact: &'static Fact) -> Self {
        self.on(fact.releases, &fact.evidence)
    }

    pub fn unless(self, fact: &'static Fact) -> Self {
        self.on(!fact.releases, &fact.evidence)
    }

    pub fn of(plugin: &'static Plugin, at: &'a Word<'a>, releases: Releases, effect: Effect, cause: Cause<'a>) -> Self {
        Self { at, head: at, plugin: Some(plugin), releases, effect, cause }
    }

    /// Narrows it to `releases`, with the commits that show why.
    pub fn on(mut self, releases: Releases, commits: &'static Evidence) -> Self {
        if let Cause::Worded { evidence, .. } = &mut self.cause {
            *evidence = Some(commits);
        }
        Self { releases, ..self }
    }

    pub fn in_plugin(self, plugin: &'static Plugin, releases: Releases) -> Self {
        Self { plugin: Some(plugin), ..self.on(releases & plugin.releases, &plugin.evidence) }
    }

    /// The word to point at: among arguments, the first that `release` refuses.
    pub fn culprit(&self, release: Release) -> &'a Word<'a> {
        let Cause::Arguments { pattern, words } = &self.cause else { return self.at };
        words.get(pattern.first_mismatch(words.iter().map(|word| &*word.value), release).index).unwrap_or(&self.at)
    }

    pub fn severity(&self) -> Severity {
        if self.effect == Effect::Refused { Severity::Error } else { Severity::Warning }
    }
}
