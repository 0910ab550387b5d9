//! The one place where a repair becomes a finding and, if the user lets it, edits.

use corefile_syntax::{Edit, Word};
use index_vec::index_vec;
use rustc_hash::FxHashSet;

use super::draft::{Drafts, RoundEdits};
use super::job::{Job, Tactic};
use super::ledger::Ledger;
use crate::catalog::Grade;
use crate::error::Error;
use crate::finding::{Fix, Located, Severity};
use crate::model::{Place, SourceId};
use crate::rewrite::{MAX_WRITTEN_BYTES, Repair};

/// Collects the edits of one round.
pub struct Applier<'r> {
    job: &'r Job<'r>,
    drafts: &'r Drafts<'r>,
    ledger: &'r mut Ledger,
    tactic: Tactic<'r>,
    pub edits: RoundEdits,
    /// The words at which a fix was applied in this round, by source and offset.
    edited: FxHashSet<(SourceId, usize)>,
    /// How many findings earlier rounds left.
    older_findings: usize,
}

impl<'r> Applier<'r> {
    pub fn new(job: &'r Job<'r>, drafts: &'r Drafts<'r>, ledger: &'r mut Ledger, tactic: Tactic<'r>) -> Self {
        let (edits, older_findings) = (index_vec![Vec::new(); job.sources.len()], ledger.findings.len());
        Self { job, drafts, ledger, tactic, edits, edited: FxHashSet::default(), older_findings }
    }

    /// Says whether its edits were taken. A place gets each repair once, however many rounds and users of a snippet
    /// come across it.
    pub fn apply(&mut self, mut repair: Repair) -> Result<bool, Error> {
        let (at, place) = (repair.at, self.drafts.place(repair.at));
        let (covers, bytes) = (std::mem::take(&mut repair.covers), repair.written_bytes());
        let edits = match self.ledger.find(&place, repair.reason.code) {
            Some(index) if self.is_applied_to_copy(index, at) => repair.edits,
            Some(_) => None,
            None => self.decide(&place, self.with_cautions(repair)),
        };
        let Some(edits) = edits else {
            covers.into_iter().for_each(|head| self.ledger.share_unrepaired(&place, &self.drafts.place(head)));
            return Ok(false);
        };
        self.ledger.written += bytes;
        if self.ledger.written > MAX_WRITTEN_BYTES {
            return Err(Error::new(format!(
                "The fixes would add more than the limit of {} MiB.",
                MAX_WRITTEN_BYTES >> 20
            )));
        }
        self.edited.insert((place.source, at.span().start));
        let draft = &self.drafts[place.source];
        self.edits[place.source].extend(edits.into_iter().map(|(edit, word)| (edit, draft.origin(word.span()).start)));
        Ok(true)
    }

    pub fn tell(&mut self, Located { at, finding }: Located<&Word>) {
        self.ledger.record_once(self.drafts.place(at), finding);
    }

    pub fn has_edits(&self) -> bool {
        self.edits.iter().any(|edits| !edits.is_empty())
    }

    pub fn has_edited(&self, word: &Word) -> bool {
        self.edited.contains(&(SourceId::of(word), word.span().start))
    }

    /// Whether a repair was left undone on the line that `head` opens.
    pub fn has_left(&mut self, head: &Word) -> bool {
        self.ledger.unrepaired(&self.drafts.place(head)).is_some()
    }

    /// Copies that a fix made of one line share its place, and are edited alike.
    fn is_applied_to_copy(&self, index: usize, at: &Word) -> bool {
        let is_applied = self.ledger.findings[index].finding.fix.as_ref().is_some_and(|fix| fix.applied);
        is_applied && index >= self.older_findings && !self.has_edited(at)
    }

    /// Turns a fix into an offer where applying it unasked would do harm.
    fn with_cautions<'a>(&self, repair: Repair<'a>) -> Repair<'a> {
        if repair.is_wanted && repair.grade == Grade::Optional && self.tactic.held_back.contains(&repair.reason.code) {
            let why = format!("It was not applied, because the file would then not start on {}.", self.job.goal.to);
            return Repair { is_wanted: false, reason: repair.reason.adding(&why), ..repair };
        }
        if self.job.sources[SourceId::of(repair.at)].templated && self.adds_template_tags(&repair) {
            let why = "The new lines hold `{{ }}`, which this file's own template would try to fill in. \
                       If you accept, escape them so that they reach CoreDNS as they are.";
            return Repair { grade: Grade::Manual, is_wanted: false, reason: repair.reason.adding(why), ..repair };
        }
        repair
    }

    fn adds_template_tags(&self, repair: &Repair) -> bool {
        let (text, tags) = (&self.drafts[SourceId::of(repair.at)].text, |text: &str| text.matches("{{").count());
        let edits = repair.edits.iter().flatten().map(|(edit, _)| edit);
        let added: usize = edits.clone().map(|edit| tags(&edit.text)).sum();
        added > edits.map(|edit| tags(&text[edit.span.clone()])).sum::<usize>()
    }

    /// Records the repair's finding, and gives its edits if they are to be made.
    fn decide<'a>(&mut self, place: &Place, repair: Repair<'a>) -> Option<Vec<(Edit, &'a Word<'a>)>> {
        let Repair { reason, grade, is_wanted, edits, differs_on, is_advice, .. } = repair;
        let (code, is_migration) = (reason.code, self.job.goal.from.is_some());
        let choice = if is_migration && edits.is_some() { (self.job.choice)(code, place) } else { Some(false) };
        let is_on_offer = grade == Grade::Manual && choice.is_none() && !is_advice;
        let applied = choice.unwrap_or(is_wanted || is_on_offer && self.tactic.is_trial);
        self.ledger.has_offers |= is_on_offer && !applied;
        let severity = match grade {
            Grade::Optional => Severity::Info,
            Grade::Safe if applied || !is_migration => Severity::Info,
            _ => Severity::Warning,
        };
        let differs_on_source = self.job.goal.from.is_some_and(|from| differs_on.contains(from));
        let mut finding = reason.into_finding(severity, self.job.goal);
        finding.fix = edits.as_ref().map(|edits| {
            let spans = edits.iter().map(|(edit, _)| self.drafts[place.source].origin(edit.span.clone())).collect();
            Fix { grade, applied, spans, differs_on_source }
        });
        let index = self.ledger.record(place.clone(), finding);
        if !applied {
            if grade != Grade::Optional && !is_advice {
                self.ledger.leave_unrepaired(place, index);
            }
            return None;
        }
        if grade == Grade::Optional && choice.is_none() && !self.ledger.optional.contains(&code) {
            self.ledger.optional.push(code);
        }
        edits
    }
}
