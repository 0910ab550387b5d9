//! Warnings about a file that starts, but cannot do what it plainly means to. Their fixes are only ever offered.

mod blocks;
mod lines;
mod names;
mod needs;
mod rules;

use super::context::Context;
use super::repair::Repair;
use crate::route::{BlockId, hidden_blocks};

/// Those of the second list move whole blocks, and so cannot share a round with the others.
pub fn advice<'c>(cx: &Context<'c, '_>) -> [Vec<Repair<'c>>; 2] {
    // A file that does not start answers nothing, and its errors come first.
    if cx.checked.compatibility().fails().contains(cx.goal.to) {
        return Default::default();
    }
    let router = cx.router();
    let hidden = hidden_blocks(router);
    let is_judged = |block: BlockId| {
        // A block that a fix made holds copies, of which it need not use all.
        let is_exempt = |key| cx.checked.on_line(key, cx.goal.to).next().is_some() || cx.is_written_by_fix(key);
        let is_hidden = hidden.binary_search_by_key(&block, |hidden| hidden.block).is_ok();
        !is_hidden && !router.server(block).key_words.iter().any(is_exempt)
    };
    let mut repairs = lines::unreached(cx, &is_judged);
    repairs.extend(blocks::unbound(cx, &is_judged));
    for block in router.blocks().filter(|&block| is_judged(block) && !router.is_exhausted()) {
        repairs.extend(rules::name_rules(cx, block));
        repairs.extend(names::literal_wildcards(cx, block));
        repairs.extend(names::missing_final_dots(cx, block));
        repairs.extend(needs::idle_autopath(cx, router.server(block)));
        repairs.extend(needs::idle_acl(cx, block));
    }
    if router.is_exhausted() {
        return Default::default();
    }
    [repairs, blocks::hidden(cx, &hidden)]
}
