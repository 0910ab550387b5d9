//! Lines that get their queries, but lack something that they need to do their job.

use corefile_syntax::Edit;

use crate::catalog::{Code, facts};
use crate::model::{Directive, ServerBlock};
use crate::rewrite::context::Context;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, Handler, Reply, shown};

/// Rules that change a name, and leave the new one in the answer.
pub fn unchanged_answers<'c>(cx: &Context<'c, '_>, block: BlockId) -> Vec<Repair<'c>> {
    let router = cx.router();
    let rules = router.chain(block).links.iter().filter(|link| !link.stage.directive.is_copy).filter_map(|link| {
        let Handler::Rewrite(rewrite) = &link.handler else { return None };
        Some((link.stage.directive, rewrite, rewrite.name_rule()?))
    });
    let (has_auto, mut repairs) = (cx.holds_on_target(&facts::REWRITE_ANSWER_AUTO), Vec::new());
    let mut is_restored_later = false;
    for (directive, rewrite, rule) in rules.rev() {
        let has_remedy = has_auto || rule.is_regex() && cx.holds_on_target(&facts::REWRITE_ANSWER_NAME);
        is_restored_later |= rule.has_answer_rule;
        if rule.restores_answer() || !has_remedy || rewrite.continues && is_restored_later {
            continue;
        }
        let mut message = "This rule changes the name in the query, but not back in the answer.".to_owned();
        let probe = router.probe_for(rewrite, block);
        if let Some(probe) = &probe {
            let path = router.path_of(probe);
            let with_records =
                path.endings.iter().find(|it| matches!(it.reply, Reply::Upstreams(_) | Reply::Records(_)));
            // A rule that leads to a refusal has no answer to restore, and an unreached one has its own finding.
            let Some(changed) = with_records.and_then(|ending| ending.changed.as_ref()) else { continue };
            message += &format!(" A query for {} gets records for `{}`.", probe.described(), shown(&changed.name));
        }
        message += " Many clients, glibc among them, discard records for a name that they did not ask for. ";
        message += if has_auto { "`answer auto` changes it back." } else { "Add `answer name` to change it back." };
        let mut reason = Reason::new(Code::RewriteAnswerUnchanged, message).about("rewrite", None);
        reason.query = probe.map(|probe| probe.query().into());
        repairs.push(Repair::advice(directive.name(), reason, answer_auto(cx, directive).filter(|_| has_auto)));
    }
    repairs
}

fn answer_auto(cx: &Context, rule: &Directive) -> Option<Vec<Edit>> {
    match rule.options.is_empty() {
        true => Some(vec![Edit::insert(rule.head.last()?.span().end, " answer auto")]),
        false => cx.layout(rule.name()).add_options(rule, &["answer auto"]),
    }
}

/// `autopath` finds a client's search path through its pod, which `kubernetes` knows only if it watches pods.
pub fn idle_autopath<'c>(cx: &Context, server: &'c ServerBlock<'c>) -> Option<Repair<'c>> {
    let autopath =
        server.named("autopath").find(|it| it.args().last().is_some_and(|source| source.is("@kubernetes")))?;
    let kubernetes = server.named("kubernetes").next().filter(|it| !it.incomplete && !server.conditional)?;
    let edits = match kubernetes.lines("pods").next_back() {
        Some([_, mode]) if mode.is("insecure") || mode.is("disabled") => {
            Some(vec![Edit::new(mode.span(), "verified")]).filter(|_| mode.file == autopath.name().file)
        }
        Some(_) => return None,
        None if kubernetes.name().file != autopath.name().file => None,
        None => cx.layout(kubernetes.name()).add_options(kubernetes, &["pods verified"]),
    };
    let reason = Reason::of(&facts::AUTOPATH_NEEDS_VERIFIED_PODS).about("autopath", None);
    Some(Repair::advice(autopath.name(), reason, edits))
}
