//! What a Corefile must use for a change, an advisory or an assumption to concern it.

use std::ops::Range;

use super::fact::Scheme;
use super::pattern::Pattern;
use super::plugin::{LinePattern, Plugin};
use crate::release::Releases;

/// One server block must meet them all. Without any, every file does.
pub type Needs = &'static [Clause];

/// Met by any one of its uses.
pub struct Clause {
    pub uses: &'static [Use],
    pub is_negated: bool,
    /// Any block of the file may meet it.
    pub anywhere: bool,
}

pub enum Use {
    Scheme(&'static Scheme),
    Several(&'static Plugin),
    Line(&'static Plugin, LinePattern),
}

/// Something that a verdict takes on trust.
pub struct Assumption {
    pub says: &'static str,
    pub releases: Releases,
    pub needs: Needs,
    /// The words of each line that it is about, if they fit `like`. A line without any does not need it.
    pub named: Option<Range<usize>>,
    pub like: Option<&'static Pattern>,
    /// Those words are files.
    pub paths: bool,
}

/// The plugin that `needs` is chiefly about, if it is about one.
pub fn subject(needs: Needs) -> Option<&'static Plugin> {
    match needs.first().filter(|clause| !clause.is_negated && !clause.anywhere)?.uses[0] {
        Use::Several(plugin) | Use::Line(plugin, _) => Some(plugin),
        Use::Scheme(_) => None,
    }
}
