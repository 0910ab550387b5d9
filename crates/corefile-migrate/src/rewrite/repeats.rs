//! Keeps the meaning of what is written several times, where releases read repeats differently.

use corefile_syntax::{Edit, Word};

use super::context::{Context, Site};
use super::repair::{IMPORTED, Reason, Repair};
use crate::catalog::{Code, Grade, Networks, PLUGINS, Plugin, Repeats, facts, parse_duration};
use crate::model::{Directive, Line, ServerBlock};

/// Merges the uses of a plugin that the source allowed several times and the target only once.
pub fn merge_uses<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    let Some(from) = cx.goal.from else { return Vec::new() };
    if server.repeated == 0 || server.conditional {
        return Vec::new();
    }
    let became_strict = |plugin: &Plugin| plugin.once.contains(cx.goal.to) && Some(from) < plugin.once.first();
    let plugins = PLUGINS
        .iter()
        .filter(|plugin| server.repeats(plugin) && plugin.repeats != Repeats::Unrepaired && became_strict(plugin));
    plugins.filter_map(|plugin| merge(cx, plugin, &server.named(plugin.name).collect::<Vec<_>>())).collect()
}

fn merge<'a>(cx: &Context<'_, 'a>, plugin: &'static Plugin, uses: &[&Directive<'a>]) -> Option<Repair<'a>> {
    let later = &uses[1..];
    let (at, layout) = (later[0].name(), cx.layout(later[0].name()));
    let meaning = match plugin.repeats {
        Repeats::Pooled => {
            "Before, the last arguments counted together with the options of all, which one merged use keeps."
        }
        Repeats::PooledUpstreams => "Before, the upstreams of all served the last zone, which one merged use keeps.",
        Repeats::FirstWon | Repeats::Unrepaired => "Before, only the first had any effect, so the others can go.",
    };
    let message = format!("`{}` may be used only once in a server block on {}. {meaning}", plugin.name, cx.goal.to);
    let reason = Reason::in_plugin(plugin, plugin.once, Code::PluginRepeated, message);
    let is_pooled = plugin.repeats != Repeats::FirstWon;
    let touched = if is_pooled { uses } else { later };
    let repair = if touched.iter().any(|directive| directive.import.is_some() || directive.has_imports()) {
        Repair::by_hand(at, reason, IMPORTED)
    } else {
        let mut edits = if is_pooled { pool(cx, plugin, uses)? } else { Vec::new() };
        edits.extend(later.iter().flat_map(|directive| layout.delete(directive.words)).map(|edit| (edit, at)));
        Repair::moving(at, reason, Grade::Safe, edits)
    };
    Some(repair.covering(later.iter().map(|directive| directive.name())))
}

/// The edits that give the first use the arguments and options of all.
fn pool<'a>(cx: &Context<'_, 'a>, plugin: &Plugin, uses: &[&Directive<'a>]) -> Option<Vec<(Edit, &'a Word<'a>)>> {
    let (first, at) = (uses[0], uses[1].name());
    let layout = cx.layout(at);
    let mut edits =
        layout.replace(first.head, &pooled_head(plugin, uses).map(|word| layout.written(word)).collect::<Vec<_>>());
    let options = uses[1..].iter().flat_map(|directive| &directive.options);
    let lines: Vec<String> = options.clone().map(|line| layout.joined(line)).collect();
    let mut moved = Vec::new();
    if !lines.is_empty() {
        edits.extend(layout.add_options(first, &lines)?);
        // Each line keeps its own place, so that later repairs tell them apart.
        moved.extend(by_line(edits.pop()?, &lines).into_iter().zip(options.map(|line| &line[0])));
    }
    moved.extend(edits.into_iter().map(|edit| (edit, at)));
    Some(moved)
}

/// Cuts an edit whose text holds `lines` into one edit for each.
fn by_line(mut edit: Edit, lines: &[String]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for line in lines[1..].iter().rev() {
        let start = edit.text.rfind(line.as_str()).unwrap_or(edit.text.len());
        edits.push(Edit::insert(edit.span.end, edit.text.split_off(start)));
    }
    edits.push(edit);
    edits.reverse();
    edits
}

fn pooled_head<'s, 'a>(plugin: &Plugin, uses: &'s [&Directive<'a>]) -> impl Iterator<Item = &'a Word<'a>> + 's {
    let last = uses.iter().rev().find(|directive| !directive.args().is_empty()).unwrap_or(&uses[0]);
    let (kept, pooled) = if plugin.repeats == Repeats::PooledUpstreams { (2, uses) } else { (usize::MAX, &[][..]) };
    last.head.iter().take(kept).chain(pooled.iter().flat_map(|directive| directive.head.iter().skip(2)))
}

/// Several `except` lines add up in newer releases, while in older ones the last alone counted.
pub fn keep_exceptions<'a>(cx: &Context<'_, 'a>, &Site { plugin, directive, .. }: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    let adding_up = &facts::EXCEPT_LINES_DIFFER;
    let has_upstreams = plugin.networks == Networks::FirstZone;
    if !has_upstreams || directive.has_imports() || !(cx.enters(adding_up) || cx.leaves(adding_up)) {
        return Vec::new();
    }
    let lines: Vec<Line> = directive.lines("except").collect();
    let Some((last, earlier @ [first, ..])) = lines.split_last() else { return Vec::new() };
    let layout = cx.layout(&first[0]);
    let mut edits: Vec<_> = earlier.iter().flat_map(|line| layout.delete(line)).collect();
    let remedy = if cx.leaves(adding_up) {
        let zones = lines.iter().flat_map(|line| &line[1..]).map(|word| layout.written(word));
        edits.extend(layout.replace(last, &["except"].into_iter().chain(zones).collect::<Vec<_>>()));
        "One line with all the zones keeps the meaning."
    } else {
        "Keeping only the last line keeps the meaning."
    };
    vec![Repair::new(
        &first[0],
        Reason::of(adding_up).about(plugin.name, Some("except")).adding(remedy),
        Grade::Safe,
        edits,
    )]
}

/// Each `file` line once had its own `reload`. Now one without it inherits that of the line before.
pub fn keep_reloads<'a>(cx: &Context<'_, 'a>, server: &ServerBlock<'a>) -> Vec<Repair<'a>> {
    if !cx.holds_on_target(&facts::RELOAD_INHERITED) || !had_own_reloads(cx, server) {
        return Vec::new();
    }
    let pairs = server.named("file").zip(server.named("file").skip(1));
    let heirs = pairs
        .filter(|(before, file)| reload_line(file).is_none() && interval(before) != parse_duration(DEFAULT_RELOAD));
    let repair = |(_, file): (_, &Directive<'a>)| {
        let reason = Reason::of(&facts::RELOAD_INHERITED).about("file", Some("reload"));
        match cx.layout(file.name()).add_options(file, &[format!("reload {DEFAULT_RELOAD}")]) {
            Some(edits) if file.import.is_none() => Repair::new(file.name(), reason, Grade::Safe, edits),
            _ => Repair::by_hand(file.name(), reason, IMPORTED),
        }
    };
    heirs.map(repair).collect()
}

/// On some releases the last `reload` of a block governs all its `file` lines.
pub fn shared_reloads<'a>(cx: &Context, server: &ServerBlock<'a>) -> Vec<(&'a Word<'a>, Reason)> {
    if !cx.holds_on_target(&facts::RELOAD_SHARED) || !had_own_reloads(cx, server) {
        return Vec::new();
    }
    let Some(governing) = server.named("file").filter(|file| reload_line(file).is_some()).last() else {
        return Vec::new();
    };
    let governing = interval(governing);
    let overruled = server.named("file").filter(|file| interval(file) != governing);
    overruled.map(|file| (file.name(), Reason::of(&facts::RELOAD_SHARED).about("file", Some("reload")))).collect()
}

const DEFAULT_RELOAD: &str = "1m";

fn had_own_reloads(cx: &Context, server: &ServerBlock) -> bool {
    let passing_on = facts::RELOAD_INHERITED.releases | facts::RELOAD_SHARED.releases;
    server.repeated != 0 && cx.goal.from.is_some_and(|from| !passing_on.contains(from))
}

fn reload_line<'a>(file: &Directive<'a>) -> Option<Line<'a>> {
    file.options.iter().copied().rfind(|line| line[0].is("reload") || line[0].is("no_reload"))
}

/// In nanoseconds, where it can be told. Zero is never.
fn interval(file: &Directive) -> Option<i64> {
    match reload_line(file) {
        None => parse_duration(DEFAULT_RELOAD),
        Some(line) => line.get(1).map_or(Some(0), |word| parse_duration(&word.value)),
    }
}
