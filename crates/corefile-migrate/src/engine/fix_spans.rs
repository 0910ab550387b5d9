//! Finds the applied fixes that touch a stretch of the given text, and that may change a route there.

use crate::catalog::Topic;
use crate::finding::{Finding, Located};
use crate::model::{Place, SourceId};
use crate::route::ROUTING_OPTIONS;

/// So that a directive with very many fixes is not searched once for each of its names.
const MAX_SCANNED: usize = 64;

/// Sorted.
pub struct FixSpans(Vec<FixSpan>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FixSpan {
    source: SourceId,
    start: usize,
    end: usize,
    /// The index of its finding.
    finding: usize,
}

impl FixSpans {
    pub fn new(findings: &[Located<SourceId>]) -> Self {
        let mut spans = Vec::new();
        for (index, Located { at, finding }) in findings.iter().enumerate() {
            let Some(fix) = finding.fix.as_ref().filter(|fix| fix.applied && may_move_queries(finding)) else {
                continue;
            };
            // The words that a fix writes count as standing where its finding does.
            let edited = fix.spans.iter().chain(&finding.span);
            spans.extend(edited.map(|span| FixSpan { source: *at, start: span.start, end: span.end, finding: index }));
        }
        spans.sort_unstable();
        Self(spans)
    }

    /// The indexes of their findings. Text that is inserted at either end of the stretch touches it.
    pub fn touching(&self, Place { source, span }: &Place) -> impl Iterator<Item = usize> {
        let earlier = &self.0[..self.0.partition_point(|fix| (fix.source, fix.start) <= (*source, span.end))];
        let touches = |fix: &&FixSpan| match fix.start == fix.end {
            true => fix.start >= span.start,
            false => fix.start < span.end && fix.end > span.start,
        };
        let near = earlier.iter().rev().take(MAX_SCANNED).take_while(|fix| fix.source == *source);
        near.filter(touches).map(|fix| fix.finding)
    }
}

fn may_move_queries(finding: &Finding) -> bool {
    finding.topic != Topic::Default && finding.option.as_deref().is_none_or(|option| ROUTING_OPTIONS.contains(&option))
}
