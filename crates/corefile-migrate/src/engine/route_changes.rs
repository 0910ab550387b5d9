//! Compares the given text on the source with the finished text on the target, and finds the fixes behind each change.

use std::cell::OnceCell;

use corefile_syntax::Word;
use rustc_hash::FxHashMap;

use super::blame::Blame;
use super::draft::Drafts;
use crate::catalog::{Code, PLUGINS, Plugin};
use crate::finding::{Finding, Located, Severity};
use crate::model::{Model, Place, SourceId};
use crate::release::Release;
use crate::route::{Difference, Ending, ODD_LABELS, Path, Router, differences, shown};

/// A message names no more queries than this.
const MAX_NAMED: usize = 3;

#[derive(Default)]
pub struct RouteChanges {
    /// One for each line whose queries end differently.
    pub findings: Vec<(Place, Finding)>,
    /// For each fix that is a cause: the index of its finding, and what it changes.
    pub of_fixes: Vec<(usize, String)>,
}

/// None if the bound on work was reached.
pub fn route_changes<'m>(
    given: &'m Model<'m>,
    from: Release,
    after: &Router<'m>,
    drafts: &Drafts,
    findings: &[Located<SourceId>],
) -> Option<RouteChanges> {
    let (before, has_bind) = (Router::new(given, from), after.model.has("bind"));
    let comparison = Comparison { before: &before, after, crossed: OnceCell::new(), has_bind, drafts };
    // A group is told by its first difference, which must be its worst.
    let (mild, mut all): (Vec<_>, Vec<_>) = differences(&before, after).into_iter().partition(fails_either_way);
    all.extend(mild);
    let (blame, mut lines, mut fixes) = (OnceCell::new(), Vec::<Line>::new(), Vec::<Vec<&Difference>>::new());
    let mut line_at = FxHashMap::default();
    for difference in all.iter().take_while(|_| !comparison.is_exhausted()) {
        let Some(place) = comparison.place(difference) else { continue };
        let mut causes = Vec::new();
        if comparison.is_caused_by_fix(difference) {
            causes = blame.get_or_init(|| Blame::new(findings, drafts)).fixes(difference);
            after.may_spend(causes.len() + difference.after.marks.len());
            fixes.resize(findings.len(), Vec::new());
            causes.iter().for_each(|&index| fixes[index].push(difference));
        }
        let index = *line_at.entry(place.start()).or_insert(lines.len());
        if index == lines.len() {
            let cause = causes.first().map(|&index| &findings[index].finding);
            lines.push(Line { place, cause, differences: Vec::new() });
        }
        lines[index].differences.push(difference);
    }
    let mut changes = RouteChanges::default();
    for Line { place, cause, differences } in lines.into_iter().take_while(|_| !comparison.is_exhausted()) {
        changes.findings.push((place, comparison.finding(&differences, cause)));
    }
    for (index, differences) in fixes.iter().enumerate() {
        if !differences.is_empty() && !comparison.is_exhausted() {
            changes.of_fixes.push((index, comparison.summary(differences)));
        }
    }
    (!comparison.is_exhausted()).then_some(changes)
}

/// A line whose queries end differently.
struct Line<'l, 'm> {
    place: Place,
    /// The finding of the fix behind the first of them.
    cause: Option<&'l Finding>,
    differences: Vec<&'l Difference<'m>>,
}

struct Comparison<'c, 'm> {
    before: &'c Router<'m>,
    after: &'c Router<'m>,
    /// Each text on the other's release.
    crossed: OnceCell<[Router<'m>; 2]>,
    has_bind: bool,
    drafts: &'c Drafts<'c>,
}

impl<'m> Comparison<'_, 'm> {
    fn is_exhausted(&self) -> bool {
        [self.before, self.after].into_iter().chain(self.crossed.get().into_iter().flatten()).any(Router::is_exhausted)
    }

    /// The line that answers differently, or else the block.
    fn place(&self, Difference { before, after, .. }: &Difference<'m>) -> Option<Place> {
        let deciding = |path: &Path<'m>, other: &Path<'m>| Some(path.unlike(other)?.at?.directive.name());
        let in_output = |word: Option<&Word>| word.map(|word| self.drafts.place(word));
        let first_key = self.before.model.servers.iter().flat_map(|server| server.key_words).next();
        (deciding(before, after).map(Place::of))
            .or(in_output(deciding(after, before)))
            .or(before.key.map(Place::of))
            .or(in_output(after.key))
            .or(first_key.map(Place::of))
    }

    fn finding(&self, group: &[&Difference<'m>], fix: Option<&Finding>) -> Finding {
        let first = group[0];
        let cause = match fix {
            Some(fix) => format!(" The cause is the fix for `{}`.", fix.code),
            None => self.swapped_plugins(first).unwrap_or_default(),
        };
        let severity = if fix.is_none() && fails_either_way(first) { Severity::Info } else { Severity::Warning };
        let finding = Finding::unplaced(Code::RouteChanged, severity, self.summary(group) + &cause);
        Finding { query: Some(first.probe.query().into()), ..finding }
    }

    fn summary(&self, group: &[&Difference<'m>]) -> String {
        let summary = self.described(group[0]) + &further(group);
        self.after.may_write(summary.len());
        summary
    }

    fn described(&self, Difference { probe, .. }: &Difference<'m>) -> String {
        let (before, after) = (self.before.trace_of(probe), self.after.trace_of(probe));
        let (from, to) = (self.before.release, self.after.release);
        let query = match (probe.socket.address, probe.socket.port) {
            _ if !self.before.has_several_listeners() => probe.described(),
            (Some(address), _) => format!("{} sent to `{address}`", probe.described()),
            (None, _) if self.has_bind => format!("{} sent to an unbound address", probe.described()),
            (None, Some(port)) if port != 53 => format!("{} on port {port}", probe.described()),
            (None, _) => probe.described(),
        };
        let fate = |ending: Option<&Ending>| match ending {
            Some(ending @ Ending { when: Some(when), .. }) => format!("{} if {when}", ending.described()),
            Some(ending) => ending.described(),
            None => String::new(),
        };
        match (before.unlike(&after), after.unlike(&before)) {
            (lost, None) => {
                format!("On {from}, {query} {}. After the migration to {to} that no longer happens.", fate(lost))
            }
            (None, new) => {
                format!("After the migration to {to}, {query} {}. On {from} that does not happen.", fate(new))
            }
            (old, new) => format!("On {from}, {query} {}. After the migration to {to} it {}.", fate(old), fate(new)),
        }
    }

    /// The releases alone are the cause if either text behaves on each release as the other does.
    fn is_caused_by_fix(&self, Difference { probe, before, after }: &Difference<'m>) -> bool {
        let (old, new) = (self.before, self.after);
        if std::ptr::eq(old.model, new.model) {
            return false;
        }
        let [given_on_target, result_on_source] =
            self.crossed.get_or_init(|| [Router::new(old.model, new.release), Router::new(new.model, old.release)]);
        !given_on_target.path_of(probe).ends_like(after) || !result_on_source.path_of(probe).ends_like(before)
    }

    /// Names two plugins on the query's way that the releases run in opposite orders.
    fn swapped_plugins(&self, Difference { before, after, .. }: &Difference) -> Option<String> {
        let (from, to) = (self.before.release, self.after.release);
        let on_way = before.marks.iter().chain(&after.marks).filter_map(|mark| mark.directive.plugin);
        let bits = on_way.fold(0, |bits, plugin| bits | plugin.bit);
        let is_on_both = |plugin: &&Plugin| plugin.releases.contains(from) && plugin.releases.contains(to);
        let plugins: Vec<&Plugin> = PLUGINS.iter().filter(|plugin| bits & plugin.bit != 0).filter(is_on_both).collect();
        let mut pairs = plugins.iter().flat_map(|a| plugins.iter().map(move |b| (a, b)));
        let (a, b) = pairs.find(|(a, b)| a.rank(to) < b.rank(to) && a.rank(from) > b.rank(from))?;
        Some(format!(" `{}` runs before `{}` on {to}, and after it on {from}.", a.name, b.name))
    }
}

/// The other names of the group.
fn further(group: &[&Difference]) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in group.iter().map(|difference| shown(&difference.probe.question.name)) {
        let is_worth_naming = names.is_empty() || !name.starts_with(ODD_LABELS) && !names.contains(&name);
        if is_worth_naming && names.len() <= MAX_NAMED + 1 {
            names.push(name);
        }
    }
    let more = if names.len() > MAX_NAMED + 1 { ", among others" } else { "" };
    match &names[1..names.len().min(MAX_NAMED + 1)] {
        [] => String::new(),
        others => format!(" The route also changes for `{}`{more}.", others.join("`, `")),
    }
}

/// Whether a query that failed before only fails in another way.
fn fails_either_way(Difference { before, after, .. }: &Difference) -> bool {
    let changed = before.unlike(after).zip(after.unlike(before));
    changed.is_some_and(|(old, new)| old.is_failure() && new.is_failure())
}
