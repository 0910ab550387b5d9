//! Finds the lines of a directive that one of the catalog's conditions is about.

use super::block::ServerBlock;
use super::directive::{Directive, Line};
use crate::catalog::{Condition, LinePattern, Plugin};
use crate::release::Releases;

/// Each line that meets the condition, with the releases on which it does.
pub fn lines_meeting<'s, 'a>(
    condition: &'s Condition,
    plugin: &'s Plugin,
    directive: &'s Directive<'a>,
    server: &'s ServerBlock<'a>,
) -> impl Iterator<Item = (Line<'a>, Releases)> + 's {
    let mut around = None;
    candidates(&condition.line, plugin, directive).filter_map(move |line| {
        let releases = condition.line.args.matches(arguments(line));
        if releases.is_empty() {
            return None;
        }
        let releases = releases & *around.get_or_insert_with(|| surroundings_fit(condition, plugin, directive, server));
        (!releases.is_empty()).then_some((line, releases))
    })
}

/// The releases on which the rest of the directive and of its server block fit. What is unseen may
/// hold anything, so nothing counts as absent from it.
fn surroundings_fit(condition: &Condition, plugin: &Plugin, directive: &Directive, server: &ServerBlock) -> Releases {
    if condition.beside.is_some_and(|name| !server.has(name))
        || condition.not_beside.is_some_and(|name| server.has(name) || server.incomplete)
        || directive.incomplete && !condition.without.is_empty()
    {
        return Releases::NONE;
    }
    let mut releases = Releases::ALL;
    for pattern in condition.with {
        let lines = candidates(pattern, plugin, directive);
        releases &= lines.fold(Releases::NONE, |all, line| all | pattern.args.matches(arguments(line)));
    }
    for pattern in condition.without {
        for line in candidates(pattern, plugin, directive) {
            releases &= !pattern.args.read(arguments(line)).whole;
        }
    }
    releases
}

pub(super) fn candidates<'s, 'a>(
    pattern: &'s LinePattern,
    plugin: &'s Plugin,
    directive: &'s Directive<'a>,
) -> impl Iterator<Item = Line<'a>> + 's {
    let lines = if pattern.option.is_some() { &directive.options } else { std::slice::from_ref(&directive.head) };
    let is_named =
        |line: &Line| pattern.option.is_none_or(|name| name == "*" || plugin.same_word(name, &line[0].value));
    lines.iter().copied().filter(is_named)
}

pub(super) fn arguments<'a>(line: Line<'a>) -> impl ExactSizeIterator<Item = &'a str> {
    line[1..].iter().map(|word| &*word.value)
}
