//! Compares the given text on the source with the finished text on the target, and finds the fixes behind each change.

use std::cell::OnceCell;

use corefile_syntax::Word;
use rustc_hash::FxHashMap;

use super::draft::Drafts;
use super::fix_spans::FixSpans;
use crate::catalog::{Code, Grade, PLUGINS, Plugin, Topic};
use crate::finding::{Finding, Located, Severity};
use crate::model::{Model, Place, SourceId};
use crate::release::Release;
use crate::route::{Difference, Ending, Mark, ODD_LABELS, Path, Router, differences, shown};

/// A message names no more queries than this.
const MAX_NAMED: usize = 3;

/// The queries that one line sends elsewhere.
pub struct RouteChange {
    pub place: Place,
    pub finding: Finding,
    /// The indexes of the findings whose fixes bring it about.
    pub fixes: Vec<usize>,
    /// What changes, for those findings.
    pub summary: String,
}

/// None if the bound on work was reached.
pub fn route_changes<'m>(
    given: &'m Model<'m>,
    from: Release,
    after: &Router<'m>,
    drafts: &Drafts,
    findings: &[Located<SourceId>],
) -> Option<Vec<RouteChange>> {
    let before = Router::new(given, from);
    let comparison = Comparison {
        before: &before,
        after,
        crossed: OnceCell::new(),
        has_bind: after.model.has("bind"),
        drafts,
        spans: OnceCell::new(),
        findings,
    };
    let (mut groups, mut at) = (Vec::<(Place, Vec<Difference>)>::new(), FxHashMap::default());
    // A group is told by its first difference, which must be its worst.
    let (mild, grave): (Vec<_>, Vec<_>) = differences(&before, after).into_iter().partition(fails_either_way);
    for difference in grave.into_iter().chain(mild) {
        let Some(place) = comparison.place(&difference) else { continue };
        let index = *at.entry(place.start()).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((_, group)) => group.push(difference),
            None => groups.push((place, vec![difference])),
        }
    }
    let changes = groups.into_iter().map(|(place, group)| comparison.change(place, &group)).collect();
    let is_exhausted =
        [&before, after].into_iter().chain(comparison.crossed.get().into_iter().flatten()).any(Router::is_exhausted);
    (!is_exhausted).then_some(changes)
}

struct Comparison<'c, 'm> {
    before: &'c Router<'m>,
    after: &'c Router<'m>,
    /// Each text on the other's release.
    crossed: OnceCell<[Router<'m>; 2]>,
    has_bind: bool,
    drafts: &'c Drafts<'c>,
    spans: OnceCell<FixSpans>,
    findings: &'c [Located<SourceId>],
}

impl<'m> Comparison<'_, 'm> {
    /// The line that answers differently, or else the block.
    fn place(&self, Difference { before, after, .. }: &Difference<'m>) -> Option<Place> {
        let deciding = |path: &Path<'m>, other: &Path<'m>| Some(path.unlike(other)?.at?.directive.name());
        let in_output = |word: Option<&Word>| word.map(|word| self.drafts.place(word));
        let first_key = self.before.model.servers.iter().flat_map(|server| server.key_words).next();
        (deciding(before, after).map(given_place))
            .or(in_output(deciding(after, before)))
            .or(before.key.map(given_place))
            .or(in_output(after.key))
            .or(first_key.map(given_place))
    }

    fn change(&self, place: Place, group: &[Difference<'m>]) -> RouteChange {
        let first = &group[0];
        let summary = self.described(first) + &further(group);
        let caused_by_fix = group.iter().take(MAX_NAMED).filter(|difference| self.is_caused_by_fix(difference));
        let mut fixes: Vec<usize> = caused_by_fix.flat_map(|difference| self.fixes_on(difference)).collect();
        fixes.sort_unstable();
        fixes.dedup();
        let cause = match fixes.first() {
            Some(&index) => format!(" The cause is the fix for `{}`.", self.findings[index].finding.code),
            None => self.swapped_plugins(first).unwrap_or_default(),
        };
        let severity = if fixes.is_empty() && fails_either_way(first) { Severity::Info } else { Severity::Warning };
        let finding = Finding::unplaced(Code::RouteChanged, severity, [&*summary, &cause].concat());
        RouteChange { place, finding: Finding { query: Some(first.probe.query().into()), ..finding }, fixes, summary }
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

    /// The fixes that touch a line on either way. Those that are known to change things let the safe ones off, and
    /// among the safe ones so do those that are about routes.
    fn fixes_on(&self, Difference { before, after, .. }: &Difference<'m>) -> Vec<usize> {
        let spans = self.spans.get_or_init(|| FixSpans::new(self.findings));
        let places = [stretches(before, &given_place), stretches(after, &|word| self.drafts.place(word))].concat();
        let mut touching: Vec<usize> = places.iter().flat_map(|place| spans.touching(place)).collect();
        let suspicion = |index: &usize| {
            let finding = &self.findings[*index].finding;
            let is_safe = finding.fix.as_ref().is_some_and(|fix| fix.grade == Grade::Safe);
            (!is_safe, is_safe && finding.topic == Topic::Route)
        };
        let gravest = touching.iter().map(suspicion).max();
        touching.retain(|index| Some(suspicion(index)) == gravest);
        touching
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

fn given_place(word: &Word) -> Place {
    Place { source: SourceId::of(word), span: word.span() }
}

/// The key and the directives on a path, in the given text.
fn stretches(path: &Path, place: &dyn Fn(&Word) -> Place) -> Vec<Place> {
    let of_mark = |Mark { directive, .. }: &Mark| {
        let (first, last) = (place(directive.name()), place(directive.last_word()));
        Place { span: first.span.start..last.span.end.max(first.span.end), ..first }
    };
    path.key.map(place).into_iter().chain(path.marks.iter().map(of_mark)).collect()
}

/// The other names of the group.
fn further(group: &[Difference]) -> String {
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
