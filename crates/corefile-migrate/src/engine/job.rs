//! What the engine is given and what it gives back. It sees bare Corefile texts, never the document around them.

use corefile_syntax::Edit;
use index_vec::IndexVec;

use crate::catalog::Code;
use crate::finding::{Finding, Located};
use crate::model::{Place, Resolve, Resolved, SourceId, Sources};
use crate::rewrite::{Goal, NameLine};
use crate::verdict::{Compatibility, Order};

pub struct Job<'a> {
    pub sources: &'a Sources<'a>,
    pub resolve: Resolve<'a>,
    pub goal: Goal,
    /// Whether the user accepted or skipped the finding with this code at this place.
    pub choice: &'a dyn Fn(Code, &Place) -> Option<bool>,
    pub name_line: NameLine<'a>,
}

/// How one attempt departs from the grades, where the user has said nothing.
#[derive(Clone, Copy, Default)]
pub struct Tactic<'a> {
    /// Optional fixes with these codes are left out.
    pub held_back: &'a [Code],
    /// Manual fixes are applied, to learn what they would do.
    pub is_trial: bool,
}

pub struct Outcome {
    pub findings: Vec<Located<SourceId>>,
    /// The findings that are about no place.
    pub general: Vec<Finding>,
    /// For each source, the net edits to its text, in order.
    pub edits: IndexVec<SourceId, Vec<Edit>>,
    pub input: Compatibility,
    pub output: Compatibility,
    pub order: Option<Order>,
    /// The model of the output.
    pub resolved: Resolved,
}
