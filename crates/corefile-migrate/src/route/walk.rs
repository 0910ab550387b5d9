//! A query on its way. Handlers tell the walk what they do, and it keeps the path.

use std::cell::OnceCell;
use std::mem::replace;

use super::budget::Budget;
use super::name::{Question, dotted};
use super::path::{Ending, Mark, Path, Reply, WordId};
use crate::catalog::Fact;
use crate::release::Release;

/// A trace lists no more outcomes with a condition than this, and a condition stops growing at this many bytes.
const MAX_LISTED: usize = 100;
const MAX_CONDITION: usize = 500;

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
    /// The question's name with its final dot, once something has needed that.
    dotted: OnceCell<String>,
    is_changed: bool,
    /// What must hold for the query to get this far.
    assumed: Option<String>,
    is_trace: bool,
    /// Within a supposition, whose steps would be taken for the query's own.
    is_supposing: bool,
    /// Some outcomes were left out.
    is_cut: bool,
}

impl<'w, 'm> Walk<'w, 'm> {
    pub fn new(release: Release, budget: &'w Budget, question: Question) -> Self {
        Self {
            release,
            budget,
            question,
            path: Path::default(),
            exemption: None,
            dotted: OnceCell::new(),
            is_changed: false,
            assumed: None,
            is_trace: false,
            is_supposing: false,
            is_cut: false,
        }
    }

    pub fn traced(self) -> Self {
        Self { is_trace: true, ..self }
    }

    pub fn has(&self, fact: &Fact) -> bool {
        fact.releases.contains(self.release)
    }

    /// Whether this is the query's own way, on which nothing has been supposed.
    pub fn is_direct(&self) -> bool {
        !self.is_supposing
    }

    pub fn is_trace(&self) -> bool {
        self.is_trace
    }

    pub fn words(&self, sentence: &dyn Fn() -> String) -> String {
        if self.is_trace { sentence() } else { String::new() }
    }

    pub fn say(&mut self, at: Mark<'m>, sentence: &dyn Fn() -> String) {
        if self.is_trace && !self.is_supposing {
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
        self.dotted.take();
    }

    pub fn dotted_name(&self) -> &str {
        self.dotted.get_or_init(|| dotted(&self.question.name))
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
        self.assumed = Some(extended(self.assumed.take(), ", and ", when));
    }

    /// The query gets past the lines that deny it if the client is among these.
    pub fn exempt(&mut self, clients: String) {
        self.exemption = Some(extended(self.exemption.take(), " or ", clients));
    }

    /// Follows the query under a condition, and then comes back.
    pub fn supposing(&mut self, when: &dyn Fn() -> String, follow: &mut dyn FnMut(&mut Self) -> Flow) {
        let before = (self.question.clone(), self.is_changed, self.assumed.clone(), self.exemption.clone());
        let was_supposing = replace(&mut self.is_supposing, true);
        self.go_on_if(when);
        follow(self);
        self.is_supposing = was_supposing;
        (self.question, self.is_changed, self.assumed, self.exemption) = before;
        self.dotted.take();
    }

    pub fn finish(mut self) -> Path<'m> {
        let endings = &mut self.path.endings;
        if let Some(first) = endings.iter().position(|ending| ending.when.is_none()) {
            let first = endings.remove(first);
            let line = |ending: &Ending<'m>| ending.at.map(|at| WordId::of(at.directive.name()));
            endings.retain(|other| line(other) != line(&first) || !other.is_like(&first));
            endings.insert(0, first);
        }
        self.path
    }

    fn end(&mut self, at: Option<Mark<'m>>, reply: Reply<'m>, is_miss: bool) -> Flow {
        self.path.marks.extend(at);
        let (count, changed) = (self.path.endings.len(), self.is_changed.then(|| self.question.clone()));
        let ending = Ending { at, reply, changed, is_miss, when: self.assumed.clone() };
        if !self.is_trace {
            // Endings are compared in pairs.
            self.budget.spend(1 + count / 4);
            self.path.endings.push(ending);
        } else if count < MAX_LISTED || ending.when.is_none() {
            self.path.endings.push(ending);
        } else if !replace(&mut self.is_cut, true) {
            let when = Some("one of further conditions holds, which are too many to list".into());
            self.path.endings.push(Ending { at: None, reply: Reply::Unknown, changed: None, is_miss: false, when });
        }
        Flow::Ended
    }
}

/// Outside a trace both are empty, and so is the result.
fn extended(earlier: Option<String>, conjunction: &str, next: String) -> String {
    match earlier {
        Some(earlier) if earlier.ends_with('…') || next.is_empty() => earlier,
        Some(earlier) if earlier.len() > MAX_CONDITION => earlier + conjunction + "…",
        Some(earlier) => earlier + conjunction + &next,
        None => next,
    }
}
