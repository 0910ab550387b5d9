//! Deletes what the target lacks, and what the source ignored but the target refuses.

use corefile_syntax::Word;

use super::context::{Context, Site};
use super::repair::{Reason, Repair};
use crate::catalog::{Code, Grade, Plugin};
use crate::check::{self, Cause, Effect, Problem, explain};
use crate::model::{Directive, Line};

pub fn absent_plugin<'a>(cx: &Context<'_, 'a>, &Site { plugin, directive, .. }: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    if cx.target_has(plugin) {
        return Vec::new();
    }
    let (code, message) = check::absent_plugin(plugin, cx.goal.to);
    vec![deletion(cx, directive.words, Reason::in_plugin(plugin, plugin.releases, code, message), plugin.drop)]
}

/// The source passed over the whole directive or its whole block, and the target trips over some line of it.
pub fn ignored_before<'a>(cx: &Context<'_, 'a>, &Site { plugin, directive, .. }: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    if !cx.checked.compatibility().fails().contains(cx.goal.to) {
        return Vec::new();
    }
    let block = directive.block();
    for words in [directive.words].into_iter().chain(block).filter(|words| is_ignored_by_source(cx, &words[0])) {
        let heads = [&words[0]].into_iter().chain(directive.options.iter().map(|line| &line[0]));
        if let Some(problem) = heads.clone().find_map(|head| cx.refusal(head)) {
            return vec![deletion(cx, words, now_refused(cx, plugin, problem), Grade::Safe).covering(heads)];
        }
    }
    let Some(empty @ [open, _]) = block else { return Vec::new() };
    let Some(problem) = cx.refusal(open) else { return Vec::new() };
    let message = format!("`{}` takes no block on {}, not even an empty one.", plugin.name, cx.goal.to);
    vec![deletion(
        cx,
        empty,
        Reason::in_plugin(plugin, problem.releases, Code::EmptyBlockRefused, message),
        Grade::Safe,
    )]
}

/// Deletes a listener that an earlier block opens too.
pub fn second_listener<'a>(
    cx: &Context<'_, 'a>,
    &Site { plugin, directive, server, .. }: &Site<'_, 'a>,
) -> Vec<Repair<'a>> {
    let releases = plugin.once_per_address;
    if !releases.contains(cx.goal.to) || server.key_words.len() != 1 || directive.import.is_some() {
        return Vec::new();
    }
    let Some(Problem { cause: Cause::Worded { code: Code::SetUpTwice, .. }, .. }) = cx.refusal(directive.name()) else {
        return Vec::new();
    };
    let message = format!(
        "On {releases} a second `{}` on one address stops the server. The first one serves that address for the whole \
         process, so this one can go.",
        plugin.name
    );
    vec![deletion(cx, directive.words, Reason::in_plugin(plugin, releases, Code::SetUpTwice, message), Grade::Review)]
}

pub fn refused_options<'a>(cx: &Context<'_, 'a>, site: &Site<'_, 'a>) -> Vec<Repair<'a>> {
    site.directive.options.iter().filter_map(|line| refused_option(cx, site.plugin, line)).collect()
}

fn refused_option<'a>(cx: &Context<'_, 'a>, plugin: &'static Plugin, line: Line<'a>) -> Option<Repair<'a>> {
    let head = &line[0];
    let problem = cx.checked.on_line(head, cx.goal.to).next()?;
    if problem.at.span() != head.span() || shares_line(plugin, line) {
        return None;
    }
    let was_ignored = is_ignored_by_source(cx, head);
    if let Some(option) = plugin.option(&head.value).filter(|option| !option.releases.contains(cx.goal.to)) {
        let finding = explain(problem, cx.goal.to, cx.goal.from);
        let reason = Reason::in_plugin(plugin, option.releases, finding.kind, finding.message);
        let grade = if was_ignored { Grade::Safe } else { option.drop };
        return Some(option_deletion(cx, line, reason.about(plugin.name, Some(option.name)), grade));
    }
    let is_now_refused = problem.effect == Effect::Refused && was_ignored;
    is_now_refused.then(|| option_deletion(cx, line, now_refused(cx, plugin, problem), Grade::Safe))
}

pub fn option_deletion<'a>(cx: &Context<'_, 'a>, line: Line<'a>, reason: Reason, grade: Grade) -> Repair<'a> {
    Repair { deletes_option: true, ..deletion(cx, line, reason, grade) }
}

/// Widens the deletion of a directive's last option to its braces.
pub fn with_empty_block<'a>(cx: &Context<'_, 'a>, directive: &Directive<'a>, mut repair: Repair<'a>) -> Repair<'a> {
    if let Some(block) = directive.block()
        && !directive.has_imports()
    {
        repair.edits = Some(cx.layout(repair.at).delete(block).into_iter().map(|edit| (edit, repair.at)).collect());
    }
    repair
}

fn deletion<'a>(cx: &Context<'_, 'a>, words: &'a [Word<'a>], reason: Reason, grade: Grade) -> Repair<'a> {
    Repair::new(&words[0], reason, grade, cx.layout(&words[0]).delete(words))
}

/// A second option may follow one that reads a fixed number of words, and must not go with it.
fn shares_line(plugin: &Plugin, line: Line) -> bool {
    let own = plugin.option(&line[0].value).map(|option| option.args.read(line[1..].iter().map(|word| &*word.value)));
    own.is_none_or(|reading| reading.whole.is_empty())
        && line[1..].iter().any(|word| plugin.option(&word.value).is_some())
}

fn is_ignored_by_source(cx: &Context, head: &Word) -> bool {
    let Some(gravest) = cx.goal.from.and_then(|from| cx.checked.on_line(head, from).next()) else { return false };
    let is_whole_line = gravest.at.span() == head.span() && !matches!(gravest.cause, Cause::Worded { .. });
    gravest.effect == Effect::Misread && is_whole_line
}

fn now_refused(cx: &Context, plugin: &'static Plugin, problem: &Problem) -> Reason {
    let (from, to) = (cx.goal.from, cx.goal.to);
    let message = format!(
        "{} passes over this, but {to} reads it and stops. Deleting it changes no answer. If it was meant to work: {}",
        from.unwrap_or(to),
        explain(problem, to, from).message
    );
    Reason::in_plugin(plugin, problem.releases, Code::IgnoredNowRefused, message)
}
