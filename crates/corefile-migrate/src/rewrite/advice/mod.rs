//! Warnings about lines that cannot do what they plainly mean to. Their fixes are only ever offered.

mod blocks;
mod limit;
mod lines;
mod names;
mod needs;
mod rules;

use super::context::Context;
use super::repair::Repair;
use crate::model::ServerBlock;
use crate::route::{BlockId, hidden_blocks};

pub struct Warnings<'c> {
    pub on_lines: Vec<Repair<'c>>,
    /// Their fixes move whole blocks, and so cannot share a round with the others.
    pub on_blocks: Vec<Repair<'c>>,
}

pub fn advice<'c>(cx: &Context<'c, '_>) -> Warnings<'c> {
    let router = cx.router();
    // A search during which the bound on work is reached may have seen only a part of the truth.
    let checked = |repairs: Vec<Repair<'c>>| if router.is_exhausted() { Vec::new() } else { repairs };
    let hidden = hidden_blocks(router);
    let is_judged = |block: BlockId| {
        hidden.binary_search_by_key(&block, |hidden| hidden.block).is_err()
            && is_read_as_written(cx, router.server(block))
    };
    let on_blocks = checked(blocks::hidden(cx, &hidden));
    let mut on_lines = checked(lines::unreached(cx, &is_judged));
    on_lines.extend(checked(blocks::unbound(cx, &is_judged)));
    for block in router.blocks().filter(|&block| !router.is_exhausted() && is_judged(block)) {
        let mut repairs = rules::name_rules(cx, block);
        repairs.extend(names::literal_wildcards(cx, block));
        repairs.extend(names::missing_final_dots(cx, block));
        repairs.extend(needs::idle_autopath(cx, router.server(block)));
        repairs.extend(needs::idle_acl(cx, block));
        on_lines.extend(checked(repairs));
    }
    Warnings { on_lines, on_blocks }
}

/// False for a block that the target refuses or whose keys it misreads: those findings come first. False too for a
/// block that a fix made, which holds copies of lines that it need not use.
fn is_read_as_written(cx: &Context, server: &ServerBlock) -> bool {
    let to = cx.goal.to;
    if server.key_words.iter().any(|key| cx.checked.on_line(key, to).next().is_some() || cx.is_written_by_fix(key)) {
        return false;
    }
    let mut lines = server.directives.iter().flat_map(|directive| directive.options.iter().chain([&directive.head]));
    !cx.checked.compatibility().fails().contains(to) || lines.all(|line| cx.refusal(&line[0]).is_none())
}
