//! What some releases do and others do not, and how much a move between them needs to hear of it.

use super::code::Code;
use super::needs::Needs;
use crate::release::{Release, Releases};

pub struct Behaviour {
    pub code: Code,
    pub nature: Nature,
    pub first: Release,
    pub last: Release,
    /// Of a move into those releases, and of one out of them.
    pub impact: Impact,
    pub impact_back: Impact,
    pub needs: Needs,
    pub link: &'static str,
    /// What the releases from `first` to `last` do. Asking `code` for these would link the prose of every code.
    pub summary: &'static str,
    pub explanation: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Change,
    /// A fault that a release brought in.
    Regression,
    /// An old fault that a release mended.
    Fix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    /// A warning.
    High,
    /// A note.
    Medium,
    /// A folded note.
    Low,
}

impl Behaviour {
    pub fn releases(&self) -> Releases {
        Releases::between(self.first, self.last)
    }

    /// None where there is nothing to tell. Without a source, only the worst faults of `to` are told.
    pub fn impact_on(&self, from: Option<Release>, to: Release) -> Option<Impact> {
        let has = |release| self.releases().contains(release);
        match (from.map(has), has(to)) {
            (Some(false), true) => Some(self.impact),
            (Some(true), false) => Some(self.impact_back),
            (_, true) if self.nature == Nature::Regression && self.impact == Impact::High => Some(Impact::High),
            // The user lives with it already.
            (Some(true), true) if self.nature == Nature::Regression && self.impact == Impact::Medium => {
                Some(Impact::Low)
            }
            _ => None,
        }
    }

    /// For a move that has an impact, and ends on `to`.
    pub fn message(&self, to: Release) -> String {
        let (releases, first) = (self.releases(), self.first);
        let (is_on_target, after) = (releases.contains(to), self.last.next());
        let lead = match (self.nature, after) {
            (Nature::Change, _) if is_on_target => format!("New in {first}"),
            (Nature::Change, Some(after)) if to >= after => format!("Ended in {after}"),
            (Nature::Change, _) => format!("{to} lacks this change of {first}"),
            (_, Some(after)) if is_on_target && self.nature == Nature::Fix => format!("Fixed only in {after}"),
            (_, Some(after)) if is_on_target => format!("Known fault of {releases}, fixed in {after}"),
            (_, None) if is_on_target => format!("Known fault since {first}"),
            (_, Some(after)) if to >= after => format!("Fixed in {after}"),
            _ => format!("{to} is from before this fault of {first}"),
        };
        // Who is hit, and the way round it, no longer matter once it is left behind.
        let explanation = self.explanation.filter(|_| is_on_target || self.impact_back != Impact::Low);
        let summary = self.summary;
        explanation.map_or_else(|| format!("{lead}: {summary}"), |more| format!("{lead}: {summary} {more}"))
    }
}
