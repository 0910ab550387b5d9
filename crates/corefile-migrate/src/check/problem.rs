//! What the checker found at one word. Its sentence is written later, and only if someone will read it.

use std::borrow::Cow;

use corefile_syntax::Word;

use crate::catalog::{Evidence, Pattern, Plugin, Span};
use crate::release::{Release, Releases};
use crate::report::Severity;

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
    Said {
        code: &'static str,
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
            Self::Said { .. } => 5,
        }
    }
}

impl<'a> Problem<'a> {
    /// A problem on every release.
    pub fn said(at: &'a Word<'a>, effect: Effect, code: &'static str, message: impl Into<Cow<'static, str>>) -> Self {
        let cause = Cause::Said { code, message: message.into(), evidence: None };
        Self { at, head: at, plugin: None, releases: Releases::ALL, effect, cause }
    }

    pub fn in_span(at: &'a Word<'a>, effect: Effect, span: &'static Span) -> Self {
        Self::said(at, effect, span.code, span.says).on(span.releases, &span.evidence)
    }

    pub fn of(plugin: &'static Plugin, at: &'a Word<'a>, releases: Releases, effect: Effect, cause: Cause<'a>) -> Self {
        Self { at, head: at, plugin: Some(plugin), releases, effect, cause }
    }

    /// Narrows it to `releases`, with the commits that show why.
    pub fn on(mut self, releases: Releases, commits: &'static Evidence) -> Self {
        if let Cause::Said { evidence, .. } = &mut self.cause {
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
        words.get(pattern.first_fault(words.iter().map(|word| &*word.value), release).0).unwrap_or(&self.at)
    }

    pub fn severity(&self) -> Severity {
        if self.effect == Effect::Refused { Severity::Error } else { Severity::Warning }
    }
}
