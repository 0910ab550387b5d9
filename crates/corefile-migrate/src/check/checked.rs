//! The problems that the checks have found, and the verdict that they add up to.

use corefile_syntax::{Order, Word};

use super::problem::{Cause, Effect, Problem};
use crate::catalog::Code;
use crate::model::{SourceId, Sources};
use crate::release::{Release, Releases};
use crate::verdict::Compatibility;

/// Zones, addresses and upstreams can meet in pairs. This many pairs keep the work linear.
const BASE_COMPARISONS: usize = 250_000;
const COMPARISONS_PER_WORD: usize = 8;

pub struct Checked<'a> {
    pub(super) sources: &'a Sources<'a>,
    /// The source and the target. Problems of other releases count, but are not kept.
    pub(super) watched: Releases,
    pub(super) has_syntax_error: bool,
    /// The releases that trip over a misplaced brace.
    pub(super) derailed: Releases,
    /// Once finished: by line, and the gravest first.
    pub(super) problems: Vec<Problem<'a>>,
    fails: Releases,
    unknown: Releases,
    /// None once they have run out.
    comparisons_left: Option<usize>,
}

impl<'a> Checked<'a> {
    pub fn compatibility(&self) -> Compatibility {
        Compatibility::new(self.fails, self.unknown)
    }

    /// Whether `release` reads the text as it was meant. If not, nothing in it may be edited.
    pub fn is_readable_on(&self, release: Release) -> bool {
        !self.has_syntax_error && !self.derailed.contains(release)
    }

    /// The problems that `release` has with the line that `head` opens.
    pub fn on_line(&self, head: &Word, release: Release) -> impl Iterator<Item = &Problem<'a>> {
        let wanted = position(head);
        let problems = &self.problems[self.problems.partition_point(|problem| position(problem.head) < wanted)..];
        let on_line = problems.iter().take_while(move |problem| position(problem.head) == wanted);
        on_line.filter(move |problem| problem.releases.contains(release))
    }

    /// Why `release` refuses the line that `head` opens, if it does.
    pub fn refusal(&self, head: &Word, release: Release) -> Option<&Problem<'a>> {
        self.on_line(head, release).find(|problem| problem.effect == Effect::Refused)
    }

    /// The gravest problem of each line on `release`: the others usually follow from it.
    pub fn worth_telling(&self, release: Release) -> impl Iterator<Item = &Problem<'a>> {
        let lines = self.problems.chunk_by(|a, b| position(a.head) == position(b.head));
        lines.filter_map(move |problems| problems.iter().find(|problem| problem.releases.contains(release)))
    }

    pub(super) fn new(sources: &'a Sources<'a>, watched: Releases, words: usize) -> Self {
        Self {
            sources,
            watched,
            has_syntax_error: false,
            derailed: Releases::NONE,
            problems: Vec::new(),
            fails: Releases::NONE,
            unknown: Releases::NONE,
            comparisons_left: Some(BASE_COMPARISONS + COMPARISONS_PER_WORD * words),
        }
    }

    pub(super) fn report(&mut self, mut problem: Problem<'a>) {
        if problem.effect == Effect::Conflict {
            let conditional = self.sources[SourceId::of(problem.at)].conditional;
            problem.effect = if conditional { Effect::Unknown } else { Effect::Refused };
        }
        match problem.effect {
            Effect::Refused | Effect::Conflict => self.fails |= problem.releases,
            Effect::Unknown => self.unknown |= problem.releases,
            Effect::Misread => {}
        }
        if !(problem.releases & self.watched).is_empty() {
            self.problems.push(problem);
        }
    }

    /// Whether `count` more comparisons may be made. If not, the verdict becomes `unknown`, with a finding at `at`.
    pub(super) fn may_compare(&mut self, count: usize, at: &'a Word<'a>) -> bool {
        let Some(left) = self.comparisons_left else { return false };
        self.comparisons_left = left.checked_sub(count);
        if self.comparisons_left.is_none() {
            let message = "There are too many zones, addresses and upstreams to compare them all, so a clash or a \
                           forwarding loop may have been missed. Try the file on the target before you roll it out.";
            self.report(Problem::new(at, Effect::Unknown, Code::CheckIncomplete, message));
        }
        self.comparisons_left.is_some()
    }

    /// Sorts the problems, and merges those that forked readings or the users of a snippet each found.
    pub(super) fn finish(mut self) -> Self {
        let identity =
            |problem: &Problem| (position(problem.head), problem.effect, position(problem.at), problem.cause.rank());
        self.problems.order_by_key(identity);
        self.problems.dedup_by(|later, earlier| {
            let is_worded_apart = match (&later.cause, &earlier.cause) {
                (Cause::Worded { message: one, .. }, Cause::Worded { message: other, .. }) => one != other,
                _ => false,
            };
            if identity(later) != identity(earlier) || is_worded_apart {
                return false;
            }
            earlier.releases |= later.releases;
            true
        });
        self
    }
}

fn position(word: &Word) -> (SourceId, usize) {
    (SourceId::of(word), word.span().start)
}
