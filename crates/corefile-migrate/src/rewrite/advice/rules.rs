//! Rules of `rewrite` that get their queries, but do not lead to the answer that they are meant to.

use corefile_syntax::Edit;

use crate::catalog::{Code, facts};
use crate::model::Directive;
use crate::rewrite::context::Context;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, Handler, Probe, Reply, Rewrite, is_inside, shown};

/// The block's rules that change names, from the last to the first.
pub fn name_rules<'c>(cx: &Context<'c, '_>, block: BlockId) -> Vec<Repair<'c>> {
    let (mut repairs, mut is_restored_later) = (Vec::new(), false);
    for link in cx.router().chain(block).links.iter().rev().filter(|link| !link.stage.directive.is_copy) {
        let (Handler::Rewrite(rewrite), directive) = (&link.handler, link.stage.directive) else { continue };
        let Some(rule) = rewrite.name_rule().filter(|rule| !rule.never_matches()) else { continue };
        let probe = cx.router().probe_for(rewrite, block);
        is_restored_later |= rule.has_answer_rule;
        if !(rule.restores_answer() || rewrite.continues && is_restored_later) {
            repairs.extend(unchanged_answer(cx, directive, rewrite, probe.as_ref()));
        }
        repairs.extend(probe.and_then(|probe| stays_in_block(cx, directive, &probe)));
        let written = repairs.last().map_or(0, |repair: &Repair| repair.reason.message.len());
        if !cx.router().may_write(written) {
            break;
        }
    }
    repairs
}

fn unchanged_answer<'c>(
    cx: &Context<'c, '_>,
    directive: &'c Directive<'c>,
    rewrite: &Rewrite,
    probe: Option<&Probe<'c>>,
) -> Option<Repair<'c>> {
    let has_auto = cx.holds_on_target(&facts::REWRITE_ANSWER_AUTO);
    if !(has_auto || rewrite.name_rule()?.is_regex() && cx.holds_on_target(&facts::REWRITE_ANSWER_NAME)) {
        return None;
    }
    let mut message = "This rule changes the name in the query, but not back in the answer.".to_owned();
    if let Some(probe) = probe {
        let path = cx.router().path_of(probe);
        // A rule that leads to a refusal or to a reserved name has no answer to restore.
        let ending = path.endings.iter().find(|it| matches!(it.reply, Reply::Upstreams(_) | Reply::Records(_)))?;
        let changed = ending.changed.as_ref().filter(|changed| !is_inside(&changed.name, "invalid"))?;
        message += &format!(" A query for {} gets records for `{}`.", probe.described(), shown(&changed.name));
    }
    message += " Many clients, glibc among them, discard records for a name that they did not ask for. ";
    message += if has_auto { "`answer auto` changes it back." } else { "Add `answer name` to change it back." };
    let mut reason = Reason::new(Code::RewriteAnswerUnchanged, message).about("rewrite", None);
    reason.query = probe.map(|probe| probe.query().into());
    let edits = if has_auto { answer_auto(cx, directive) } else { None };
    Some(Repair::advice(directive.name(), reason).offering(edits, directive.name()))
}

fn answer_auto(cx: &Context, rule: &Directive) -> Option<Vec<Edit>> {
    match rule.options.is_empty() {
        true => Some(vec![Edit::insert(rule.head.last()?.span().end, " answer auto")]),
        false => cx.layout(rule.name()).add_options(rule, &["answer auto"]),
    }
}

/// The block is chosen before any rule runs, so a new name does not go to the block that serves it.
fn stays_in_block<'c>(cx: &Context<'c, '_>, directive: &'c Directive<'c>, probe: &Probe<'c>) -> Option<Repair<'c>> {
    let (ending, served) = cx.router().strays_from_its_block(probe, directive)?;
    let message = format!(
        "A query for {} {}. The block for `{}` on {} does not get it, because a rewritten query stays in its own \
         block. Serve that zone in this block too.",
        probe.described(),
        ending.described(),
        served.value,
        cx.line(served),
    );
    let reason = Reason::new(Code::RewriteStaysInBlock, message).about("rewrite", None).shown_by(probe.query());
    Some(Repair::advice(directive.name(), reason))
}
