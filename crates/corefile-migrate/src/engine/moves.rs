//! Tells each fix's finding which routes it changes.

use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use super::route_changes::RouteChanges;
use crate::catalog::{Code, Grade};
use crate::finding::{Finding, Located, Severity};
use crate::model::SourceId;

/// What changes, by the place and the code of the fix's finding. Those stay the same from one attempt to another.
#[derive(Default)]
pub struct Moves(FxHashMap<(SourceId, Option<usize>, Code), String>);

impl Moves {
    /// Records the changes' own findings, and keeps what the fixes are to be told.
    pub fn record(changes: RouteChanges, ledger: &mut Ledger) -> Self {
        let keyed = changes.of_fixes.into_iter().map(|(index, summary)| (key(&ledger.findings[index]), summary));
        let moves = Self(keyed.collect());
        changes.findings.into_iter().for_each(|(place, finding)| ledger.record_once(place, finding));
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
            let Some(summary) = self.0.get(&key(located)) else { continue };
            let Finding { fix: Some(fix), severity, message, .. } = &mut located.finding else { continue };
            if fix.applied != applied {
                continue;
            }
            if fix.grade == Grade::Safe {
                (fix.grade, *severity) = (Grade::Review, Severity::Warning.min(*severity));
            }
            *message = format!("{message} {opening} {summary}").into();
        }
    }
}

fn key(Located { at, finding }: &Located<SourceId>) -> (SourceId, Option<usize>, Code) {
    (*at, finding.span.as_ref().map(|span| span.start), finding.kind)
}
