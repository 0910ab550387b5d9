//! Words the findings on server blocks that miss their queries, and offers their fixes.

use corefile_syntax::Edit;
use rustc_hash::FxHashMap;

use crate::catalog::Code;
use crate::model::ServerBlock;
use crate::rewrite::context::Context;
use crate::rewrite::layout::deeper;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, MissedBlock, unbound_blocks};

/// A fix copies no more words of `bind` than this.
const MAX_COPIED_WORDS: usize = 64;

/// One finding for each block that hides others, at the first of those.
pub fn hidden<'c>(cx: &Context<'c, '_>, hidden: &[MissedBlock<'c>]) -> Vec<Repair<'c>> {
    let mut behind = FxHashMap::<BlockId, Vec<BlockId>>::default();
    hidden.iter().for_each(|missed| behind.entry(missed.taker.block).or_default().push(missed.block));
    let repair = |MissedBlock { block, taker, probe }: &MissedBlock<'c>| {
        let (router, group) = (cx.router(), &behind[&taker.block]);
        let (&last, others) = group.split_last().filter(|_| group[0] == *block)?;
        let others = if others.is_empty() { String::new() } else { format!(" It hides {} more.", others.len()) };
        let message = format!(
            "No query reaches this block, not even one that its `view` accepts: the block on {} has no `view` and \
             stands before it, so it takes them all, such as {}.{others} A block without a `view` must come last.",
            cx.line(taker.key),
            probe.described(),
        );
        let reason = Reason::new(Code::BlockUnreached, message).about("view", None).shown_by(probe.query());
        let edits = move_after(cx, router.server(taker.block), router.server(last));
        Some(Repair::advice(router.server(*block).key_words.first()?, reason, edits))
    };
    hidden.iter().filter_map(repair).collect()
}

/// Moving a block down keeps it below every snippet that it imports.
fn move_after(cx: &Context, moved: &ServerBlock, last: &ServerBlock) -> Option<Vec<Edit>> {
    let (key, close, last_close) = (moved.key_words.first()?, moved.close?, last.close?);
    if key.file != last_close.file || moved.conditional || last.conditional {
        return None;
    }
    let layout = cx.layout(key);
    let own = layout.whole_lines(&[key.clone(), close.clone()])?;
    let (place, text) = (layout.next_line(last_close)?, &layout.text[own.clone()]);
    // A text without a final line end stays so.
    let text = match layout.text[..place].ends_with('\n') {
        true => text.to_owned(),
        false => [layout.newline(close), text.trim_end_matches(['\r', '\n'])].concat(),
    };
    (own.end <= place).then(|| vec![Edit::delete(own), Edit::insert(place, text)])
}

pub fn unbound<'c>(cx: &Context<'c, '_>, is_judged: &dyn Fn(BlockId) -> bool) -> Vec<Repair<'c>> {
    let repair = |MissedBlock { block, taker, probe }: MissedBlock<'c>| {
        let (server, address) = (cx.router().server(block), probe.socket.address?);
        let message = format!(
            "This block has no `bind`, so it does not share the listener on `{address}`. A query for {} that is sent \
             there goes to the block for `{}` on {}. Bind this block to the same addresses.",
            probe.described(),
            taker.key.value,
            cx.line(taker.key),
        );
        let reason = Reason::new(Code::BlockNotBound, message).about("bind", None).shown_by(probe.query());
        Some(Repair::advice(server.key_words.first()?, reason, bind_like(cx, server, cx.router().server(taker.block))))
    };
    unbound_blocks(cx.router()).into_iter().filter(|missed| is_judged(missed.block)).filter_map(repair).collect()
}

fn bind_like(cx: &Context, server: &ServerBlock, bound: &ServerBlock) -> Option<Vec<Edit>> {
    let (key, open) = (server.key_words.first()?, server.open?);
    let binds: Vec<_> = bound.named("bind").take(MAX_COPIED_WORDS).collect();
    let is_plain = binds.iter().all(|bind| bind.options.is_empty() && bind.name().file == key.file);
    if !is_plain || binds.iter().map(|bind| bind.head.len()).sum::<usize>() > MAX_COPIED_WORDS {
        return None;
    }
    let layout = cx.layout(key);
    let first = server.directives.first().map(|first| &first.import.unwrap_or(first.words)[0]);
    let indent = first.and_then(|first| layout.indent(first));
    let indent = indent.map_or_else(|| deeper(layout.indent(key).unwrap_or_default()), Into::into);
    let lines: Vec<String> = binds.iter().map(|bind| layout.joined(bind.head)).collect();
    Some(vec![layout.insert_after(open, &indent, &lines)])
}
