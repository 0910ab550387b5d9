//! The catalog's rules: the rewrites that are a pattern and a template.

use corefile_syntax::{Edit, Word, quote};

use super::context::{Context, Site};
use super::drop::option_deletion;
use super::layout::Layout;
use super::repair::{IMPORTED, Reason, Repair};
use crate::catalog::{Plugin, Purpose, Rule, Swap, is_masked};
use crate::model::{Directive, Line, ServerBlock, lines_meeting};

/// The first of these that is applied wins.
pub fn for_head<'a>(cx: &Context<'_, 'a>, site: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    let rules = site.plugin.rules.iter().filter(|rule| rule.condition.line.option.is_none() && edits_lines(rule));
    let holding = rules.filter(|rule| !matching(cx, rule, site.plugin, site.directive, site.server).is_empty());
    holding.filter_map(|rule| head(cx, rule, site)).collect()
}

fn head<'a>(
    cx: &Context<'_, 'a>,
    rule: &'static Rule,
    &Site { plugin, directive, .. }: &Site<'_, 'a>,
) -> Option<Repair<'a>> {
    let (name, layout) = (directive.name(), cx.layout(directive.name()));
    let mut edits = match rule.write {
        Some("") => layout.delete(directive.words),
        Some(template) => layout.replace(directive.head, &render(template, directive.head, layout)),
        None => swapped(rule, directive.head, layout),
    };
    if let Some(template) = rule.add {
        edits.extend(layout.add_options(directive, &[render(template, directive.head, layout).join(" ")])?);
    }
    let reason = reason(cx, rule, plugin, directive);
    let depends_on_block = rule.condition.beside.is_some() || rule.condition.not_beside.is_some();
    if directive.import.is_some() && depends_on_block {
        return Some(Repair::by_hand(name, reason, IMPORTED));
    }
    Some(as_ruled(cx, rule, Repair::new(name, reason, rule.grade, edits)))
}

pub fn for_options<'a>(cx: &Context<'_, 'a>, site: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    let mut repairs = Vec::new();
    for rule in site.plugin.rules.iter().filter(|rule| rule.condition.line.option.is_some() && edits_lines(rule)) {
        for line in matching(cx, rule, site.plugin, site.directive, site.server) {
            repairs.push(as_ruled(cx, rule, option(cx, rule, site, line)));
        }
    }
    repairs
}

fn option<'a>(cx: &Context<'_, 'a>, rule: &'static Rule, site: &Site<'_, 'a>, line: Line<'a>) -> Repair<'a> {
    let (layout, reason) = (cx.layout(&line[0]), reason(cx, rule, site.plugin, site.directive));
    let mut edits = match rule.write {
        Some("") => return option_deletion(cx, line, reason, rule.grade),
        Some(template) => layout.replace(line, &render(template, line, layout)),
        None => swapped(rule, line, layout),
    };
    if let Some(template) = rule.add {
        let indent = layout.indent(&line[0]).map_or_else(|| layout.inner_indent(site.directive), Into::into);
        edits.push(layout.insert_after(&line[line.len() - 1], &indent, &[render(template, line, layout).join(" ")]));
    }
    Repair::new(&line[0], reason, rule.grade, edits)
}

fn as_ruled<'a>(cx: &Context, rule: &Rule, repair: Repair<'a>) -> Repair<'a> {
    let is_wanted = repair.is_wanted || rule.purpose == Purpose::Deprecation && cx.goal.deprecations;
    Repair { is_wanted, differs_on: rule.differs_on, ..repair }
}

/// The lines of the directive that the rule holds for in this migration.
pub fn matching<'a>(
    cx: &Context,
    rule: &Rule,
    plugin: &Plugin,
    directive: &Directive<'a>,
    server: &ServerBlock<'a>,
) -> Vec<Line<'a>> {
    let fits_source = rule.from.is_none_or(|sources| cx.goal.from.is_some_and(|from| sources.contains(from)));
    if !rule.on.contains(cx.goal.to) || !fits_source {
        return Vec::new();
    }
    let holds = |line: &Line| {
        !is_masked(&line[0].value)
            && (!rule.refused || cx.refusal(&line[0]).is_some())
            && (!rule.renamed || cx.replaced(directive).is_some())
            // What this migration had to write is not then offered for replacement.
            && (rule.purpose != Purpose::Deprecation || cx.replaced(directive).is_none())
    };
    let on_target =
        lines_meeting(&rule.condition, plugin, directive, server).filter(|(_, releases)| releases.contains(cx.goal.to));
    on_target.map(|(line, _)| line).filter(holds).collect()
}

pub fn reason(cx: &Context, rule: &'static Rule, plugin: &'static Plugin, directive: &Directive) -> Reason {
    let replaced = if rule.purpose == Purpose::Repair || rule.renamed { cx.replaced(directive) } else { None };
    let (subject, releases) = match replaced {
        // What is left over from a replaced plugin dates from that plugin's end.
        Some(replaced) => (replaced, replaced.releases),
        None if cx.target_has(plugin) => (plugin, plugin.since_arrival(rule.on)),
        None => (plugin, rule.on),
    };
    let option = rule.condition.line.option.filter(|&name| name != "*");
    Reason { option, ..Reason::in_plugin(subject, releases, rule.code, rule.says) }
}

fn edits_lines(rule: &Rule) -> bool {
    matches!(rule.purpose, Purpose::Repair | Purpose::Deprecation | Purpose::Offer)
}

/// An argument that the swap leaves empty is deleted.
fn swapped(rule: &Rule, line: Line, layout: Layout) -> Vec<Edit> {
    let Some(Swap { within, old, new }) = &rule.swap else { return Vec::new() };
    let fitting = line[1..].iter().filter(|word| !within.matches([&*word.value].into_iter()).is_empty());
    let swap = |word: &Word| match word.value.replace(old, new) {
        value if value.is_empty() => layout.delete(std::slice::from_ref(word)),
        value if layout.written(word).starts_with('"') => {
            vec![Edit::new(word.span(), format!("\"{}\"", value.replace('"', "\\\"")))]
        }
        value => vec![Edit::new(word.span(), quote(&value))],
    };
    fitting.flat_map(swap).collect()
}

/// Fills in `$N` (the Nth argument as written), `$N..` (it and all after it) and `$N-1` (one less).
fn render(template: &str, line: Line, layout: Layout) -> Vec<String> {
    let mut words = Vec::new();
    for part in template.split(' ') {
        let [b'$', digit @ b'0'..=b'9', ..] = part.as_bytes() else {
            words.push(part.into());
            continue;
        };
        let mut from = line.iter().skip(usize::from(digit - b'0'));
        match &part[2..] {
            ".." => words.extend(from.map(|word| layout.written(word).into())),
            "-1" => words.extend(
                from.next().and_then(|word| word.value.parse::<u32>().ok()).map(|n| n.saturating_sub(1).to_string()),
            ),
            "" => words.extend(from.next().map(|word| layout.written(word).into())),
            unit => words.extend(from.next().map(|word| [&word.value, unit].concat())),
        }
    }
    words
}
