//! Deletes what the target lacks, and what the source ignored but the target refuses.

use corefile_syntax::Word;

use super::{Proposal, Repairs};
use crate::catalog::Plugin;
use crate::check::{Cause, Effect, Problem, absence};
use crate::engine::{Line, Server, Stanza};
use crate::report::Grade;

/// Deletes a stanza's option lines, and its braces with the last of them.
pub struct Block<'s, 'a> {
    pub stanza: &'s Stanza<'a>,
    deleted: usize,
}

impl<'s, 'a> Block<'s, 'a> {
    pub fn new(stanza: &'s Stanza<'a>) -> Self {
        Self { stanza, deleted: 0 }
    }

    pub fn delete(&mut self, repairs: &mut Repairs, line: Line, proposal: Proposal) {
        let last = self.deleted + 1 == self.stanza.options.len() && self.stanza.expanded.is_empty();
        let words = self.stanza.block().filter(|_| last).unwrap_or(line);
        self.deleted += usize::from(repairs.offer(&line[0], proposal, repairs.layout(&line[0]).delete(words)));
    }
}

/// Says whether the stanza was edited, or is beyond further repair.
pub fn stanza<'a>(repairs: &mut Repairs<'_, 'a>, plugin: &'static Plugin, stanza: &Stanza<'a>) -> bool {
    let (name, layout) = (stanza.name(), repairs.layout(stanza.name()));
    if !plugin.releases.contains(repairs.to) {
        if !repairs.is_left(name) {
            let (removed, fact) = absence(&format!("`{}`", plugin.name), plugin.releases, repairs.to);
            let code = if removed { "plugin-removed" } else { "plugin-unavailable" };
            let proposal = Proposal::new(
                code,
                plugin.drop,
                format!("{fact} {}", plugin.note),
                (plugin.releases, &plugin.evidence),
            );
            repairs.offer(name, proposal.about(plugin.name, None), layout.delete(stanza.words));
        }
        return true;
    }
    if !repairs.checked.compatibility().fails().contains(repairs.to) {
        return false;
    }
    // The source passed over the whole stanza or its whole block, and the target trips over some line of it.
    let block = stanza.block();
    for (head, words) in [(name, stanza.words)].into_iter().chain(block.map(|block| (&block[0], block))) {
        if !ignored_by_source(repairs, head) {
            continue;
        }
        let heads = || [head].into_iter().chain(stanza.options.iter().map(|line| &line[0]));
        if let Some(problem) = heads().find_map(|head| refused(repairs, head)) {
            let applied = repairs.offer(head, strict(repairs, plugin, problem), layout.delete(words));
            repairs.cover(head, heads());
            return applied || repairs.edited_this_round(head);
        }
    }
    let Some(block @ [open, _]) = block else { return false };
    let Some(problem) = refused(repairs, open) else { return false };
    let message = format!("`{}` takes no block on {}, not even an empty one.", plugin.name, repairs.to);
    let proposal = Proposal::new("empty-block-refused", Grade::Safe, message, (problem.releases, &plugin.evidence));
    repairs.offer(open, proposal.about(plugin.name, None), layout.delete(block)) || repairs.edited_this_round(open)
}

/// Deletes a listener that an earlier block opens too. Says whether it edited the stanza.
pub fn second_listener<'a>(
    repairs: &mut Repairs<'_, 'a>,
    plugin: &'static Plugin,
    stanza: &Stanza<'a>,
    server: &Server<'a>,
) -> bool {
    let (name, releases) = (stanza.name(), plugin.once_per_address);
    let alone = releases.contains(repairs.to) && server.keys.len() == 1 && stanza.import.is_none();
    if !alone
        || !refused(repairs, name)
            .is_some_and(|problem| matches!(problem.cause, Cause::Said { code: "set-up-twice", .. }))
    {
        return false;
    }
    let message = format!(
        "On {releases} a second `{}` on one address stops the server. The first one serves that address for the whole process.",
        plugin.name
    );
    let proposal = Proposal::new("set-up-twice", Grade::Review, message, (releases, &plugin.evidence));
    repairs.offer(name, proposal.about(plugin.name, None), repairs.layout(name).delete(stanza.words))
}

pub fn options<'a>(repairs: &mut Repairs<'_, 'a>, plugin: &'static Plugin, block: &mut Block<'_, 'a>) {
    for &line in &block.stanza.options {
        let head = &line[0];
        let Some(problem) = repairs.checked.on_line(head, repairs.to).next() else { continue };
        if repairs.is_left(head) || repairs.edited_this_round(head) || problem.at.span() != head.span() {
            continue;
        }
        let lacking = plugin.option(&head.value).filter(|option| !option.releases.contains(repairs.to));
        if let Some(option) = lacking.filter(|_| !shares_line(plugin, line)) {
            let finding = problem.explain(repairs.to, repairs.from);
            let grade = if ignored_by_source(repairs, head) { Grade::Safe } else { option.drop };
            let proposal = Proposal::new(finding.code, grade, finding.message, (option.releases, &plugin.evidence));
            block.delete(repairs, line, proposal.about(plugin.name, Some(option.name)));
        } else if problem.effect == Effect::Refused && ignored_by_source(repairs, head) && !shares_line(plugin, line) {
            block.delete(repairs, line, strict(repairs, plugin, problem));
        }
    }
}

/// A second option may follow one that reads a fixed number of words, and must not go with it.
fn shares_line(plugin: &Plugin, line: Line) -> bool {
    let own = plugin.option(&line[0].value).map(|option| option.args.read(line[1..].iter().map(|word| &*word.value)));
    own.is_none_or(|reading| reading.whole.is_empty())
        && line[1..].iter().any(|word| plugin.option(&word.value).is_some())
}

pub fn refused<'r, 'a>(repairs: &Repairs<'r, 'a>, head: &Word) -> Option<&'r Problem<'a>> {
    repairs.checked.on_line(head, repairs.to).find(|problem| problem.effect == Effect::Refused)
}

fn ignored_by_source(repairs: &Repairs, head: &Word) -> bool {
    let gravest = repairs.from.and_then(|from| repairs.checked.on_line(head, from).next());
    gravest.is_some_and(|problem| {
        let whole_line = problem.at.span() == head.span() && !matches!(problem.cause, Cause::Said { .. });
        problem.effect == Effect::Misread && whole_line
    })
}

fn strict(repairs: &Repairs, plugin: &'static Plugin, problem: &Problem) -> Proposal {
    let message = format!(
        "{} passes over this, but {} reads it and stops. Deleting it changes no answer. If it was meant to work: {}",
        repairs.from.unwrap_or(repairs.to),
        repairs.to,
        problem.explain(repairs.to, repairs.from).message
    );
    Proposal::new("ignored-now-refused", Grade::Safe, message, (problem.releases, &plugin.evidence))
        .about(plugin.name, None)
}
