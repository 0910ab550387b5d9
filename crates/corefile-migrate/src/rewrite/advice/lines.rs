//! Words the findings on plugins, entries and rules that no query reaches, and offers their fixes.

use corefile_syntax::{Edit, Order};

use super::limit::within_budget;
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
    found.order_by_key(|found| usize::MAX - found.zone.as_ref().map_or(0, String::len));
    let repair = |found: &Unreached<'c>| {
        let Warning { at, code, mut message, fix } = match found.obstacle {
            Obstacle::Miss(taker, reply) => missing_fallthrough(cx, found, taker, reply),
            _ => never_reached(cx, found, found.at.directive.plugin?),
        };
        if found.is_beside_unknown {
            message += " A plugin that is not known here may change that.";
        }
        let reason = Reason::new(code, message).about(at.directive.plugin?.name, None).shown_by(found.probe.query());
        let Some(Remedy { edits, says, edits_taker }) = fix else { return Some(Repair::advice(at.word, reason)) };
        let changed = if edits_taker { taker_of(found)? } else { at };
        Some(Repair::advice(at.word, reason.adding(&says)).offering(Some(edits), changed.directive.name()))
    };
    within_budget(cx, found.iter().filter_map(repair))
}

struct Warning<'c> {
    at: Mark<'c>,
    code: Code,
    message: String,
    fix: Option<Remedy>,
}

struct Remedy {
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

fn missing_fallthrough<'c>(cx: &Context, found: &Unreached<'c>, taker: Mark<'c>, reply: Reply) -> Warning<'c> {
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
    Warning { at: taker, code: Code::FallthroughMissing, message, fix: fall_through(cx, taker.directive, "") }
}

fn never_reached<'c>(cx: &Context, found: &Unreached<'c>, plugin: &Plugin) -> Warning<'c> {
    let (at, name) = (found.at, found.probe.described());
    let is_whole = std::ptr::eq(at.word, at.directive.name());
    let (code, what) = match plugin.role().acts {
        Acts::Lists if !is_whole => (Code::EntryUnreached, "entry".into()),
        Acts::Filters => (Code::AclRuleUnreached, format!("`{}`", at.word.value)),
        Acts::Rewrites => (Code::RewriteUnreached, "`rewrite`".into()),
        Acts::Forwards if taker_of(found).is_some_and(|taker| taker.acts() == Some(Acts::Forwards)) => {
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
        Code::PluginUnreached
            if taker.plugin() != at.plugin() && matches!(taker.acts(), Some(Acts::Answers | Acts::Lists)) =>
        {
            fall_through(cx, taker.directive, found.zone.as_deref()?)
        }
        Code::RewriteUnreached if taker.effect == Effect::EndsPlugin => go_on(taker.directive),
        _ => None,
    });
    Warning { at, code, message, fix }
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
fn fall_through(cx: &Context, directive: &Directive, zone: &str) -> Option<Remedy> {
    let is_available = directive.plugin?.option("fallthrough")?.releases.contains(cx.goal.to);
    if !is_available || directive.has_imports() {
        return None;
    }
    cx.router().may_spend(directive.options.len() / 8);
    let (name, existing) = (&directive.name().value, directive.lines("fallthrough").next_back());
    let (edits, says) = match existing {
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
    // Any number of zones can join a line at once, but only one fix may add it.
    Some(Remedy { edits, says, edits_taker: existing.is_none() })
}

/// Moves a line for a narrower zone before the line of the same plugin that takes its queries.
fn put_first(cx: &Context, narrow: &Directive, wide: &Directive) -> Option<Remedy> {
    let zone = |directive: &Directive| Zone::new(&directive.args().first()?.value);
    let are_neighbours = narrow.name().value == wide.name().value && narrow.import.or(wide.import).is_none();
    if !are_neighbours || zone(narrow)?.depth() <= zone(wide)?.depth() {
        return None;
    }
    let layout = cx.layout(narrow.name());
    let own = layout.whole_lines(narrow.words).filter(|own| layout.text[..own.end].ends_with('\n'))?;
    let place = layout.whole_lines(wide.words)?;
    cx.router().may_spend(place.len() / 16);
    let edits = vec![Edit::insert(place.start, &layout.text[own.clone()]), Edit::delete(own)];
    Some(Remedy { edits, says: "The narrower zone must come first.".into(), edits_taker: false })
}

/// Lets the rules after this one be tried too.
fn go_on(rule: &Directive) -> Option<Remedy> {
    if rule.has_imports() {
        return None;
    }
    let first = rule.words.iter().skip(1).find(|word| !word.is("{"))?;
    let edit = match (first.value.eq_ignore_ascii_case("stop"), rule.args()) {
        (true, _) => Edit::new(first.span(), "continue"),
        // Only one word may stand before a rule's braces.
        (false, [_]) => return None,
        (false, _) => Edit::insert(rule.name().span().end, " continue"),
    };
    let says = "With `continue` in that rule, the later ones are tried too.".into();
    Some(Remedy { edits: vec![edit], says, edits_taker: true })
}
