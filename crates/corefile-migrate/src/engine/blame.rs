//! Finds the applied fixes that may have sent a query elsewhere.

use corefile_syntax::{Order, Word};

use super::draft::Drafts;
use crate::catalog::{Grade, Topic};
use crate::finding::{Finding, Located};
use crate::model::{Place, SourceId};
use crate::route::{Difference, Mark, Path, ROUTING_OPTIONS};

/// So that a directive with very many fixes is not searched once for each of its names.
const MAX_SCANNED: usize = 64;

pub struct Blame<'b> {
    findings: &'b [Located<SourceId>],
    drafts: &'b Drafts<'b>,
    /// What each fix edits in the given text, with the index of its finding. In the order of the sources and the text.
    spans: Vec<(Place, usize)>,
}

/// How likely a fix is to be the cause, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    Safe,
    SafeButAboutRoutes,
    KnownToChangeThings,
}

impl<'b> Blame<'b> {
    pub fn new(findings: &'b [Located<SourceId>], drafts: &'b Drafts<'b>) -> Self {
        let mut spans = Vec::new();
        for (index, Located { at, finding }) in findings.iter().enumerate() {
            let Some(fix) = finding.fix.as_ref().filter(|fix| fix.applied && may_move_queries(finding)) else {
                continue;
            };
            // The words that a fix writes count as standing where its finding does.
            let edited = fix.spans.iter().chain(&finding.span);
            spans.extend(edited.map(|span| (Place { source: *at, span: span.clone() }, index)));
        }
        spans.order_by_key(|(place, _)| (place.source, place.span.start));
        Self { findings, drafts, spans }
    }

    /// The likeliest of the fixes that touch a line on either way, as the indexes of their findings.
    pub fn fixes(&self, Difference { before, after, .. }: &Difference) -> Vec<usize> {
        let places = [stretches(before, &Place::of), stretches(after, &|word| self.drafts.place(word))].concat();
        let mut touching: Vec<usize> = places.iter().flat_map(|place| self.touching(place)).collect();
        let suspicion = |index: &usize| Suspicion::of(&self.findings[*index].finding);
        let gravest = touching.iter().map(suspicion).max();
        touching.retain(|index| Some(suspicion(index)) == gravest);
        touching.order();
        touching.dedup();
        touching
    }

    /// Text that is inserted at either end of the stretch touches it.
    fn touching(&self, Place { source, span }: &Place) -> impl Iterator<Item = usize> {
        let earlier = &self.spans[..self.spans.partition_point(|(fix, _)| fix.start() <= (*source, span.end))];
        let near = earlier.iter().rev().take(MAX_SCANNED).take_while(|(fix, _)| fix.source == *source);
        let touches = |fix: &Place| match fix.span.is_empty() {
            true => fix.span.start >= span.start,
            false => fix.span.start < span.end && fix.span.end > span.start,
        };
        near.filter(move |(fix, _)| touches(fix)).map(|(_, index)| *index)
    }
}

impl Suspicion {
    fn of(finding: &Finding) -> Self {
        match (finding.fix.as_ref().map(|fix| fix.grade), finding.topic) {
            (Some(Grade::Safe), Topic::Route) => Self::SafeButAboutRoutes,
            (Some(Grade::Safe), _) => Self::Safe,
            _ => Self::KnownToChangeThings,
        }
    }
}

fn may_move_queries(finding: &Finding) -> bool {
    finding.topic != Topic::Default && finding.option.as_deref().is_none_or(|option| ROUTING_OPTIONS.contains(&option))
}

/// The key and the directives on a path, in the given text.
fn stretches(path: &Path, place: &dyn Fn(&Word) -> Place) -> Vec<Place> {
    let of_mark = |Mark { directive, .. }: &Mark| {
        let (first, last) = (place(directive.name()), place(directive.last_word()));
        Place { span: first.span.start..last.span.end.max(first.span.end), ..first }
    };
    path.key.map(place).into_iter().chain(path.marks.iter().map(of_mark)).collect()
}
