//! Words the findings on plugins, entries and rules that no query reaches, and offers their fixes.

use std::cmp::Reverse;

use corefile_syntax::Edit;

use crate::catalog::{Acts, Code, Plugin};
use crate::model::{Directive, Zone};
use crate::rewrite::context::Context;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{self, BlockId, Effect, Mark, Obstacle, Reply, Unreached};

pub fn unreached<'c>(cx: &Context<'c, '_>, is_judged: &dyn Fn(BlockId) -> bool) -> Vec<Repair<'c>> {
    let mut found = route::unreached(cx.router(), is_judged);
    found.retain(|found| {
        let is_moved = matches!(found.obstacle, Obstacle::Block(key) if cx.is_written_by_fix(key));
        !is_moved && cx.checked.on_line(found.at.directive.name(), cx.goal.to).next().is_none()
    });
    // Lines that are moved to one place must arrive with the narrowest zone first.
    found.sort_by_cached_key(|found| Reverse(found.zone.as_ref().map_or(0, String::len)));
    let repair = |found: &Unreached<'c>| {
        let Advice { at, code, message, fix } = match found.obstacle {
            Obstacle::Miss(taker, reply) => missing_fallthrough(cx, found, taker, reply),
            _ => never_reached(cx, found, found.at.directive.plugin?),
        };
        let reason = Reason::new(code, message).about(at.directive.plugin?.name, None).shown_by(found.probe.query());
        let Some(Fix { edits, says, edits_taker }) = fix else { return Some(Repair::advice(at.word, reason)) };
        let changed = if edits_taker { taker_of(found)? } else { at };
        Some(Repair::advice(at.word, reason.adding(&says)).offering(Some(edits), changed.directive.name()))
    };
    found.iter().filter_map(repair).collect()
}

struct Advice<'c> {
    at: Mark<'c>,
    code: Code,
    message: String,
    fix: Option<Fix>,
}

struct Fix {
    edits: Vec<Edit>,
    says: String,
    edits_taker: bool,
}

fn taker_of<'c>(found: &Unreached<'c>) -> Option<Mark<'c>> {
    match found.obstacle {
        Obstacle::Miss(taker, _) | Obstacle::Line(taker) => Some(taker),
        _ => None,
    }
}

fn missing_fallthrough<'c>(cx: &Context, found: &Unreached<'c>, taker: Mark<'c>, reply: Reply) -> Advice<'c> {
    let message = format!(
        "This `{}` {}, so a name that it lacks gets {} and never reaches `{}` on {}. One such is {}.",
        taker.plugin(),
        if taker.directive.lines("fallthrough").next().is_some() {
            "falls through only for some zones"
        } else {
            "has no `fallthrough`"
        },
        if let Reply::Code(code) = reply { code } else { "no reply" },
        found.at.plugin(),
        cx.line(found.at.word),
        found.probe.described(),
    );
    Advice { at: taker, code: Code::FallthroughMissing, message, fix: fall_through(cx, taker.directive, "") }
}

fn never_reached<'c>(cx: &Context, found: &Unreached<'c>, plugin: &Plugin) -> Advice<'c> {
    let (at, name) = (found.at, found.probe.described());
    let is_whole = std::ptr::eq(at.word, at.directive.name());
    let forwards = |mark: Mark| mark.directive.plugin.is_some_and(|plugin| plugin.role().acts == Acts::Forwards);
    let (code, what) = match plugin.role().acts {
        Acts::Lists if !is_whole => (Code::EntryUnreached, "entry".into()),
        Acts::Filters => (Code::AclRuleUnreached, format!("`{}`", at.word.value)),
        Acts::Rewrites => (Code::RewriteUnreached, "`rewrite`".into()),
        Acts::Forwards if taker_of(found).is_some_and(forwards) => {
            (Code::UpstreamShadowed, format!("`{}`", plugin.name))
        }
        _ => (Code::PluginUnreached, format!("`{}`", plugin.name)),
    };
    let opening = match found.zone {
        Some(_) => format!("The queries that this {what} is for, such as {name}, never reach it"),
        None => format!("A query for {name} never reaches this {what}"),
    };
    let others = match (found.others, code) {
        (0, _) => String::new(),
        (count, Code::AclRuleUnreached) => format!(" The same holds for {count} more of its policies."),
        (count, _) => format!(" The same holds for {count} more of its names."),
    };
    let remark = match (code, found.obstacle) {
        (Code::EntryUnreached, Obstacle::Block(_)) => " It can still answer the reverse lookup of its address.",
        (Code::PluginUnreached, Obstacle::Line(_)) => " If this line is left over, delete it.",
        _ => "",
    };
    let message = format!("{opening}: {}.{others}{remark}", cause(cx, found));
    let fix = taker_of(found).filter(|taker| taker.word.file == at.word.file).and_then(|taker| match code {
        Code::UpstreamShadowed => put_first(cx, at.directive, taker.directive),
        Code::PluginUnreached if taker.plugin() != at.plugin() => {
            let has_data = matches!(taker.directive.plugin?.role().acts, Acts::Answers | Acts::Lists);
            fall_through(cx, taker.directive, found.zone.as_deref().filter(|_| has_data)?)
        }
        Code::RewriteUnreached if taker.effect == Effect::EndsPlugin => go_on(taker.directive),
        _ => None,
    });
    Advice { at, code, message, fix }
}

fn cause(cx: &Context, found: &Unreached) -> String {
    let (them, at) = (if found.zone.is_some() { "them" } else { "it" }, found.at);
    let taker = match found.obstacle {
        Obstacle::OwnZones => return format!("`{}` drops the entries outside its zones", at.plugin()),
        Obstacle::NoBlock => return format!("the zones of this server block do not hold {them}"),
        Obstacle::Block(key) => return format!("the block for `{}` on {} takes {them}", key.value, cx.line(key)),
        Obstacle::Miss(taker, _) | Obstacle::Line(taker) => taker,
    };
    let (name, line) = (taker.plugin(), cx.line(taker.word));
    let is_written_later = taker.word.file == at.word.file && taker.word.span().start > at.word.span().start;
    match taker.effect {
        Effect::ChangesQuery => format!("`{name}` on {line} changes {them} first"),
        Effect::EndsPlugin => format!("the rule on {line} applies first, and no later rule of `{name}` is tried"),
        Effect::None if is_written_later && name != at.plugin() => {
            format!("`{name}` on {line} takes {them}, because it runs first wherever it is written")
        }
        Effect::None if name == at.plugin() => format!("the `{}` on {line} takes {them} first", taker.word.value),
        Effect::None => format!("`{name}` on {line} takes {them} first"),
    }
}

/// `zone` is empty for all names.
fn fall_through(cx: &Context, directive: &Directive, zone: &str) -> Option<Fix> {
    let is_available = directive.plugin?.option("fallthrough")?.releases.contains(cx.goal.to);
    if !is_available || directive.has_imports() {
        return None;
    }
    let name = &directive.name().value;
    let (edits, says) = match directive.lines("fallthrough").next_back() {
        None => {
            let line = ["fallthrough", zone].join(" ").trim_end().to_owned();
            let edits = cx.layout(directive.name()).add_options(directive, &[&line])?;
            (edits, format!("With `{line}`, `{name}` passes on the names that it lacks."))
        }
        Some(line) => {
            let zone = if zone.is_empty() { "." } else { zone };
            let edit = Edit::insert(line.last()?.span().end, format!(" {zone}"));
            (vec![edit], format!("With `{zone}` after its `fallthrough`, `{name}` passes on the names that it lacks."))
        }
    };
    Some(Fix { edits, says, edits_taker: true })
}

/// Moves a line for a narrower zone before the line of the same plugin that takes its queries.
fn put_first(cx: &Context, narrow: &Directive, wide: &Directive) -> Option<Fix> {
    let zone = |directive: &Directive| Zone::new(&directive.args().first()?.value);
    let are_neighbours = narrow.name().value == wide.name().value && narrow.import.or(wide.import).is_none();
    if !are_neighbours || zone(narrow)?.depth() <= zone(wide)?.depth() {
        return None;
    }
    let layout = cx.layout(narrow.name());
    let own = layout.whole_lines(narrow.words).filter(|own| layout.text[..own.end].ends_with('\n'))?;
    let edits = vec![Edit::insert(layout.whole_lines(wide.words)?.start, &layout.text[own.clone()]), Edit::delete(own)];
    Some(Fix { edits, says: "The narrower zone must come first.".into(), edits_taker: false })
}

/// Lets the rules after this one be tried too.
fn go_on(rule: &Directive) -> Option<Fix> {
    let first = rule.words.iter().skip(1).find(|word| !word.is("{")).filter(|_| !rule.has_imports())?;
    let edit = match (first.value.eq_ignore_ascii_case("stop"), rule.args()) {
        (true, _) => Edit::new(first.span(), "continue"),
        // Only one word may stand before a rule's braces.
        (false, [_]) => return None,
        (false, _) => Edit::insert(rule.name().span().end, " continue"),
    };
    let says = "With `continue` in that rule, the later ones are tried too.".into();
    Some(Fix { edits: vec![edit], says, edits_taker: true })
}
