//! A query on its way. Handlers tell the walk what they do, and it keeps the path.

use std::mem::replace;

use super::budget::Budget;
use super::name::Question;
use super::path::{Ending, Mark, Path, Reply, WordId};
use crate::catalog::Fact;
use crate::release::Release;

/// Where the query goes after a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    NextLine,
    /// Past the other lines of this plugin.
    NextPlugin,
    Ended,
}

/// Sentences are given as closures, since only a trace needs them.
pub struct Walk<'w, 'm> {
    pub release: Release,
    pub budget: &'w Budget,
    pub question: Question,
    pub path: Path<'m>,
    /// The condition under which an earlier line has let the query past those that deny it.
    pub exemption: Option<String>,
    is_changed: bool,
    /// What must hold for the query to get this far.
    assumed: Option<String>,
    is_trace: bool,
    /// Within a supposition, whose steps would be taken for the query's own.
    is_aside: bool,
}

impl<'w, 'm> Walk<'w, 'm> {
    pub fn new(release: Release, budget: &'w Budget, question: Question) -> Self {
        let (path, exemption, is_changed, assumed, is_trace, is_aside) = Default::default();
        Self { release, budget, question, path, exemption, is_changed, assumed, is_trace, is_aside }
    }

    pub fn traced(self) -> Self {
        Self { is_trace: true, ..self }
    }

    pub fn has(&self, fact: &Fact) -> bool {
        fact.releases.contains(self.release)
    }

    /// Whether this is the query's own way, on which nothing has been supposed.
    pub fn is_direct(&self) -> bool {
        !self.is_aside
    }

    pub fn is_trace(&self) -> bool {
        self.is_trace
    }

    pub fn words(&self, sentence: &dyn Fn() -> String) -> String {
        if self.is_trace { sentence() } else { String::new() }
    }

    pub fn say(&mut self, at: Mark<'m>, sentence: &dyn Fn() -> String) {
        if self.is_trace && !self.is_aside {
            self.path.steps.push((at, sentence()));
        }
    }

    pub fn tell(&mut self, at: Mark<'m>, sentence: &str) {
        self.say(at, &|| sentence.into());
    }

    /// Says why the line does nothing.
    pub fn pass(&mut self, at: Mark<'m>, sentence: &str) -> Flow {
        self.tell(at, sentence);
        Flow::NextLine
    }

    pub fn mark(&mut self, at: Mark<'m>) {
        self.path.marks.push(at);
    }

    pub fn change(&mut self, question: Question) {
        self.is_changed |= question != self.question;
        self.question = question;
    }

    pub fn reply(&mut self, at: impl Into<Option<Mark<'m>>>, reply: Reply<'m>) -> Flow {
        self.end(at.into(), reply, false)
    }

    /// The reply of a plugin that lacks the name and does not fall through.
    pub fn miss(&mut self, at: Mark<'m>, reply: Reply<'m>) -> Flow {
        self.end(Some(at), reply, true)
    }

    /// The line replies only if the condition holds. Otherwise the query goes on.
    pub fn may_reply(&mut self, at: impl Into<Option<Mark<'m>>>, reply: Reply<'m>, when: &dyn Fn() -> String) {
        let at = at.into();
        self.supposing(when, &mut |walk| walk.reply(at, reply));
    }

    /// After a reply: the query goes on all the same if the condition holds.
    pub fn go_on_if(&mut self, when: &dyn Fn() -> String) {
        let when = self.words(when);
        self.assumed = Some(match self.assumed.take() {
            Some(earlier) if self.is_trace => format!("{earlier}, and {when}"),
            _ => when,
        });
    }

    /// Follows the query under a condition, and then comes back.
    pub fn supposing(&mut self, when: &dyn Fn() -> String, follow: &mut dyn FnMut(&mut Self) -> Flow) {
        let before = (self.question.clone(), self.is_changed, self.assumed.clone(), self.exemption.clone());
        let was_aside = replace(&mut self.is_aside, true);
        self.go_on_if(when);
        follow(self);
        self.is_aside = was_aside;
        (self.question, self.is_changed, self.assumed, self.exemption) = before;
    }

    pub fn finish(mut self) -> Path<'m> {
        let endings = &mut self.path.endings;
        if let Some(first) = endings.iter().position(|ending| ending.when.is_none()) {
            let first = endings.remove(first);
            let word = |ending: &Ending<'m>| ending.at.map(|at| WordId::of(at.word));
            endings.retain(|other| word(other) != word(&first) || !other.is_like(&first));
            endings.insert(0, first);
        }
        self.path
    }

    fn end(&mut self, at: Option<Mark<'m>>, reply: Reply<'m>, is_miss: bool) -> Flow {
        // Endings are compared in pairs, and a condition grows with each one before it.
        self.budget.spend(self.path.endings.len() / 4 + self.assumed.as_ref().map_or(0, String::len) / 64);
        self.path.marks.extend(at);
        let changed = self.is_changed.then(|| self.question.clone());
        self.path.endings.push(Ending { at, reply, changed, is_miss, when: self.assumed.clone() });
        Flow::Ended
    }
}
