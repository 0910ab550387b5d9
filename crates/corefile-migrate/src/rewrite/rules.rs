//! Applies the catalog's rules: the rewrites that are a pattern and a template.

use corefile_syntax::{Edit, Word, quote};

use super::drop::{self, Block};
use super::{Layout, Proposal, Repairs};
use crate::catalog::{Plugin, Purpose, Rule, Swap};
use crate::engine::{Line, Server, Stanza, is_masked};

/// Says whether the stanza was edited, or is beyond further repair.
pub fn repair_head<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    stanza: &Stanza<'a>,
    server: &Server<'a>,
) -> bool {
    let layout = repairs.layout(stanza.name());
    for rule in plugin.rules.iter().filter(|rule| rule.condition.line.option.is_none() && repairs_lines(rule)) {
        if matching(repairs, rule, plugin, stanza, server).is_empty() || repairs.is_left(stanza.name()) {
            continue;
        }
        let mut edits = match rule.write {
            Some("") => layout.delete(stanza.words),
            Some(template) => layout.replace(stanza.head, &render(template, stanza.head, layout)),
            None => swapped(rule, stanza.head, layout),
        };
        if let Some(template) = rule.add {
            let Some(added) = layout.add_options(stanza, &[render(template, stanza.head, layout).join(" ")]) else {
                continue;
            };
            edits.extend(added);
        }
        let proposal = proposal(repairs, rule, plugin, stanza);
        if stanza.import.is_some() && depends_on_block(rule) {
            repairs.decline(stanza.name(), proposal, SHARED);
        } else if repairs.offer(stanza.name(), proposal, edits) || repairs.edited_this_round(stanza.name()) {
            return true;
        }
    }
    false
}

pub fn repair_options<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    block: &mut Block<'_, 'a>,
    server: &Server<'a>,
) {
    let stanza = block.stanza;
    for rule in plugin.rules.iter().filter(|rule| rule.condition.line.option.is_some() && repairs_lines(rule)) {
        for line in matching(repairs, rule, plugin, stanza, server) {
            if repairs.is_left(&line[0]) || repairs.edited_this_round(&line[0]) {
                continue;
            }
            let (layout, proposal) = (repairs.layout(&line[0]), proposal(repairs, rule, plugin, stanza));
            if rule.write == Some("") {
                block.delete(repairs, line, proposal);
                continue;
            }
            let write = |template| layout.replace(line, &render(template, line, layout));
            let mut edits: Vec<Edit> = rule.write.map_or_else(|| swapped(rule, line, layout), write);
            edits.extend(rule.add.map(|template| {
                let indent = layout.indent(&line[0]).map_or_else(|| layout.inner_indent(stanza), Into::into);
                layout.insert_after(&line[line.len() - 1], &indent, &[render(template, line, layout).join(" ")])
            }));
            repairs.offer(&line[0], proposal, edits);
        }
    }
}

pub const SHARED: &str =
    "It was left as it is, because it is imported and each block that imports it may need a different edit.";

/// The lines of the stanza that the rule holds for in this migration.
pub fn matching<'a>(
    repairs: &Repairs,
    rule: &Rule,
    plugin: &Plugin,
    stanza: &Stanza<'a>,
    server: &Server<'a>,
) -> Vec<Line<'a>> {
    let from_fits = rule.from.is_none_or(|sources| repairs.from.is_some_and(|from| sources.contains(from)));
    if !rule.on.contains(repairs.to) || !from_fits {
        return Vec::new();
    }
    let lines = rule.condition.lines(plugin, stanza, server);
    let holds = |line: &Line| {
        !is_masked(&line[0].value)
            && (!rule.refused || drop::refused(repairs, &line[0]).is_some())
            && (!rule.renamed || repairs.replaced(stanza).is_some())
            // What this migration had to write is not then offered for replacement.
            && (rule.purpose != Purpose::Deprecation || repairs.replaced(stanza).is_none())
    };
    lines.filter(|(_, releases)| releases.contains(repairs.to)).map(|(line, _)| line).filter(holds).collect()
}

pub fn proposal(repairs: &Repairs, rule: &'static Rule, plugin: &'static Plugin, stanza: &Stanza) -> Proposal {
    let releases = if plugin.releases.contains(repairs.to) { plugin.since_arrival(rule.on) } else { rule.on };
    let proposal = Proposal::new(rule.code, rule.grade, rule.says, (releases, &plugin.evidence));
    let deprecations = repairs.job.migration.as_ref().is_some_and(|migration| migration.deprecations);
    let wanted = proposal.wanted || rule.purpose == Purpose::Deprecation && deprecations;
    let as_pasted =
        repairs.replaced(stanza).filter(|_| rule.purpose == Purpose::Repair || rule.renamed).unwrap_or(plugin);
    let option = rule.condition.line.option.filter(|&name| name != "*");
    // What is left over from a replaced plugin dates from that plugin's end.
    let cause = if as_pasted.bit == plugin.bit { proposal.cause } else { (as_pasted.releases, &as_pasted.evidence) };
    Proposal { wanted, cause, differs_on: rule.differs_on, ..proposal.about(as_pasted.name, option) }
}

fn repairs_lines(rule: &Rule) -> bool {
    matches!(rule.purpose, Purpose::Repair | Purpose::Deprecation | Purpose::Offer)
}

fn depends_on_block(rule: &Rule) -> bool {
    rule.condition.beside.is_some() || rule.condition.not_beside.is_some()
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
pub fn render(template: &str, line: Line, layout: Layout) -> Vec<String> {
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
