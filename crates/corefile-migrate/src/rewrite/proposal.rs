//! A finding with the edits that would fix it, and the decision whether to apply them.

use std::borrow::Cow;

use corefile_syntax::{Edit, Word};

use super::Repairs;
use crate::catalog::{Evidence, Span};
use crate::engine::{Place, place_of};
use crate::release::Releases;
use crate::report::{Finding, Fix, Grade, Severity};

pub struct Proposal {
    pub code: &'static str,
    pub grade: Grade,
    pub message: Cow<'static, str>,
    pub plugin: Option<&'static str>,
    pub option: Option<&'static str>,
    /// The releases on one side of the change, and the commits that show it.
    pub cause: (Releases, &'static Evidence),
    /// Whether it is applied when the user says nothing.
    pub wanted: bool,
    /// Sources that start with the edits but answer differently.
    pub differs_on: Releases,
}

impl Proposal {
    pub fn new(
        code: &'static str,
        grade: Grade,
        message: impl Into<Cow<'static, str>>,
        cause: (Releases, &'static Evidence),
    ) -> Self {
        let wanted = matches!(grade, Grade::Safe | Grade::Review);
        Self {
            code,
            grade,
            message: message.into(),
            plugin: None,
            option: None,
            cause,
            wanted,
            differs_on: Releases::NONE,
        }
    }

    pub fn of_span(span: &'static Span, grade: Grade) -> Self {
        Self::new(span.code, grade, span.says, (span.releases, &span.evidence))
    }

    pub fn about(self, plugin: &'static str, option: Option<&'static str>) -> Self {
        Self { plugin: Some(plugin), option, ..self }
    }

    pub fn adding(mut self, sentence: &str) -> Self {
        self.message = format!("{} {sentence}", self.message).into();
        self
    }
}

impl Repairs<'_, '_> {
    /// Records the proposal at `at`, and says whether its edits, all in that word's source, were applied.
    /// A place gets each proposal once, however many rounds and users of a snippet come across it.
    pub(super) fn offer(&mut self, at: &Word, proposal: Proposal, edits: Vec<Edit>) -> bool {
        self.offer_moves(at, proposal, edits.into_iter().map(|edit| (edit, at)).collect())
    }

    /// The same, with the word that later findings in each edit's text are to point at.
    pub(super) fn offer_moves(&mut self, at: &Word, proposal: Proposal, edits: Vec<(Edit, &Word)>) -> bool {
        let place = place_of(self.drafts, at);
        let (source, draft) = (place.source, &self.drafts[place.source]);
        let applied = match self.ledger.find(&place, proposal.code) {
            // Copies that a fix made of one line share its place, and are edited alike.
            Some(note) => {
                let applied = self.ledger.notes[note].finding.fix.as_ref().is_some_and(|fix| fix.applied);
                applied && note >= self.older_notes && !self.edited_this_round(at)
            }
            None => {
                let changes = edits.iter().map(|(edit, _)| Place { source, span: draft.origin(edit.span.clone()) });
                let proposal = self.with_cautions(proposal, source, &edits);
                self.decide(place, proposal, changes.collect())
            }
        };
        if applied {
            self.ledger.written += edits.iter().map(|(edit, _)| edit.text.len()).sum::<usize>();
            self.edited.insert((source, at.span().start));
            self.edits[source].extend(edits.into_iter().map(|(edit, word)| (edit, draft.origin(word.span()).start)));
        }
        applied
    }

    /// Turns a fix into an offer where applying it unasked would do harm.
    fn with_cautions(&self, proposal: Proposal, source: usize, edits: &[(Edit, &Word)]) -> Proposal {
        if proposal.wanted && proposal.grade == Grade::Optional && self.ledger.held_back.contains(&proposal.code) {
            let reason = format!("It was not applied, because the file would then not start on {}.", self.to);
            return Proposal { wanted: false, ..proposal.adding(&reason) };
        }
        if self.job.sources[source].templated {
            let tags = |text: &str| text.matches("{{").count();
            let removed: usize = edits.iter().map(|(edit, _)| tags(&self.drafts[source].text[edit.span.clone()])).sum();
            if edits.iter().map(|(edit, _)| tags(&edit.text)).sum::<usize>() > removed {
                let reason = "The new lines hold `{{ }}`, which this file's own template would try to fill in. \
                              If you accept, escape them so that they reach CoreDNS as they are.";
                return Proposal { grade: Grade::Manual, wanted: false, ..proposal.adding(reason) };
            }
        }
        proposal
    }

    fn decide(&mut self, place: Place, proposal: Proposal, changes: Vec<Place>) -> bool {
        let Proposal { code, grade, wanted, differs_on, .. } = proposal;
        let choice = self.job.migration.as_ref().map_or(Some(false), |migration| (migration.choice)(code, &place));
        let applied = choice.unwrap_or(wanted);
        if choice.is_none() && wanted && grade == Grade::Optional && !self.ledger.optional.contains(&code) {
            self.ledger.optional.push(code);
        }
        let severity = match grade {
            Grade::Optional => Severity::Info,
            Grade::Safe if applied || self.from.is_none() => Severity::Info,
            _ => Severity::Warning,
        };
        let fix = Some(Fix { grade, applied, spans: Vec::new() });
        self.ledger.record(place.clone(), Finding { fix, ..self.finding(proposal, severity) }, changes);
        if applied {
            self.ledger.differs_on |= differs_on;
        } else if grade != Grade::Optional {
            self.ledger.leave_unrepaired(&place);
        }
        applied
    }

    /// Records a finding that has no edit, and says whether it is new.
    pub(super) fn tell(&mut self, at: &Word, proposal: Proposal, severity: Severity) -> bool {
        let place = place_of(self.drafts, at);
        let new = self.ledger.find(&place, proposal.code).is_none();
        if new {
            self.ledger.record(place, self.finding(proposal, severity), Vec::new());
        }
        new
    }

    /// Records a repair that is due but that cannot be made, with the reason.
    pub(super) fn decline(&mut self, at: &Word, proposal: Proposal, reason: &str) {
        if self.tell(at, proposal.adding(reason), Severity::Warning) {
            self.ledger.leave_unrepaired(&place_of(self.drafts, at));
        }
    }

    /// Lets the repair last left undone at `at` speak for the lines that `others` open as well.
    pub(super) fn cover<'w>(&mut self, at: &Word, others: impl Iterator<Item = &'w Word<'w>>) {
        let place = place_of(self.drafts, at);
        others.for_each(|other| self.ledger.share_unrepaired(&place, &place_of(self.drafts, other)));
    }

    /// Whether a repair was left undone on the line that `head` opens, so that no other should be tried.
    pub(super) fn is_left(&self, head: &Word) -> bool {
        self.ledger.any_unrepaired() && self.ledger.is_unrepaired(&place_of(self.drafts, head))
    }

    fn finding(&self, proposal: Proposal, severity: Severity) -> Finding {
        let Proposal { code, message, plugin, option, cause: (releases, evidence), .. } = proposal;
        let release = releases.change_near(self.to, self.from);
        let (link, plugin, option) =
            (evidence.link_of_rule(release, code, option), plugin.map(Cow::from), option.map(Cow::from));
        Finding { plugin, option, release, link, ..Finding::unplaced(code, severity, message) }
    }
}
