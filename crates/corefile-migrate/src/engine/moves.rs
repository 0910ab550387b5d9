//! Tells each fix's finding which routes it changes.

use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use super::route_changes::RouteChange;
use crate::catalog::{Code, Grade};
use crate::finding::{Finding, Located, Severity};
use crate::model::SourceId;

/// What changes, by the place and the code of the fix's finding. Those stay the same from one attempt to another.
#[derive(Default)]
pub struct Moves(FxHashMap<(SourceId, Option<usize>, Code), Move>);

struct Move {
    /// Of the first line whose queries it sends elsewhere.
    summary: String,
    other_lines: usize,
}

impl Moves {
    /// Gives each change a finding of its own, and keeps those that fixes bring about.
    pub fn record(changes: Vec<RouteChange>, ledger: &mut Ledger) -> Self {
        let mut moves = Self::default();
        for RouteChange { place, finding, fixes, summary } in changes {
            for index in fixes {
                let entry = moves.0.entry(key(&ledger.findings[index]));
                entry
                    .and_modify(|known| known.other_lines += 1)
                    .or_insert_with(|| Move { summary: summary.clone(), other_lines: 0 });
            }
            ledger.record_once(place, finding);
        }
        moves
    }

    /// For the fixes that were made. None that changes a route is `safe`.
    pub fn tell_applied(&self, findings: &mut [Located<SourceId>]) {
        self.tell(findings, true, "The fix changes a route.");
    }

    /// For the fixes that were made only in a trial.
    pub fn tell_offered(&self, findings: &mut [Located<SourceId>]) {
        self.tell(findings, false, "The fix would change a route.");
    }

    fn tell(&self, findings: &mut [Located<SourceId>], applied: bool, opening: &str) {
        if self.0.is_empty() {
            return;
        }
        for located in findings {
            let Some(Move { summary, other_lines }) = self.0.get(&key(located)) else { continue };
            let Finding { fix: Some(fix), severity, message, .. } = &mut located.finding else { continue };
            if fix.applied != applied {
                continue;
            }
            if fix.grade == Grade::Safe {
                (fix.grade, *severity) = (Grade::Review, Severity::Warning.min(*severity));
            }
            let others = if *other_lines == 0 { "" } else { " Other lines' routes change too." };
            *message = format!("{message} {opening} {summary}{others}").into();
        }
    }
}

fn key(Located { at, finding }: &Located<SourceId>) -> (SourceId, Option<usize>, Code) {
    (*at, finding.span.as_ref().map(|span| span.start), finding.kind)
}
