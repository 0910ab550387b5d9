//! Words the findings on server blocks that miss their queries, and offers their fixes.

use corefile_syntax::{Edit, quote};
use rustc_hash::FxHashMap;

use super::limit::within_budget;
use crate::catalog::{Code, is_masked};
use crate::model::ServerBlock;
use crate::rewrite::context::Context;
use crate::rewrite::layout::deeper;
use crate::rewrite::repair::{Reason, Repair};
use crate::route::{BlockId, HiddenBlock, UnboundBlock, unbound_blocks};

/// A fix binds no more addresses than this.
const MAX_ADDRESSES: usize = 32;

/// One finding for each block that hides others, at the first of those.
pub fn hidden<'c>(cx: &Context<'c, '_>, hidden: &[HiddenBlock<'c>]) -> Vec<Repair<'c>> {
    let mut behind = FxHashMap::<BlockId, Vec<&HiddenBlock>>::default();
    for (taker, hidden) in hidden.iter().filter_map(|hidden| Some((hidden.taker?, hidden))) {
        behind.entry(taker.block).or_default().push(hidden);
    }
    let repair = |HiddenBlock { block, taker, probe, .. }: &HiddenBlock<'c>| {
        let (router, at) = (cx.router(), cx.router().server(*block).key_words.first()?);
        let Some(taker) = taker else {
            let message = "No query reaches this block: its `view` wants a client to be in networks that share no \
                           address. Every `expr` line must hold, so join alternatives with `||` on one line.";
            return Some(Repair::advice(at, Reason::new(Code::BlockUnreached, message).about("view", None)));
        };
        let (group, taking) = (&behind[&taker.block], router.server(taker.block));
        if group[0].block != *block || cx.refusal(at).is_some() {
            return None;
        }
        let (last, others) = group.split_last()?;
        let (cause, remedy) = match taking.has("view") {
            true if !group[0].is_narrower => {
                ("its `view` accepts the same queries", "Merge the two, or tell them apart.")
            }
            true => ("its `view` accepts every query that this block would", "The narrower view must come first."),
            false => ("it has no `view`", "A block without a `view` must come last."),
        };
        let message = format!(
            "No query reaches this block. The block on {} stands before it, and {cause}, so it takes them all, such \
             as {}.{} {remedy}",
            cx.line(taker.key),
            probe.described(),
            if others.is_empty() { String::new() } else { format!(" It hides {} more.", others.len()) },
        );
        let reason = Reason::new(Code::BlockUnreached, message).about("view", None).shown_by(probe.query());
        let can_move = group.iter().all(|hidden| hidden.is_narrower);
        let edits = if can_move { move_after(cx, taking, router.server(last.block)) } else { None };
        Some(Repair::advice(at, reason).offering(edits, taker.key))
    };
    within_budget(cx, hidden.iter().filter_map(repair))
}

/// Moving a block down keeps it below every snippet that it imports.
fn move_after(cx: &Context, moved: &ServerBlock, last: &ServerBlock) -> Option<Vec<Edit>> {
    let (key, close, last_close) = (moved.key_words.first()?, moved.close?, last.close?);
    if key.file != last_close.file || moved.conditional || last.conditional {
        return None;
    }
    let (layout, newline) = (cx.layout(key), cx.layout(key).newline(close));
    let mut own = layout.whole_lines(&[key.clone(), close.clone()])?;
    // Comments at the very top are about the file.
    if layout.text[..own.start].trim_start_matches('\u{feff}').is_empty() {
        own.start = key.span().start - layout.indent(key)?.len();
    }
    // The blank line after the block comes to stand before it.
    let gap = if layout.text[own.end..].starts_with(newline) { newline } else { "" };
    let (place, text) = (layout.next_line(last_close)?, &layout.text[own.clone()]);
    // A text without a final line end stays so.
    let text = match layout.text[..place].ends_with('\n') {
        true => [gap, text].concat(),
        false => [newline, gap, text.trim_end_matches(['\r', '\n'])].concat(),
    };
    (own.end < place).then(|| vec![Edit::delete(own.start..own.end + gap.len()), Edit::insert(place, text)])
}

pub fn unbound<'c>(cx: &Context<'c, '_>, is_judged: &dyn Fn(BlockId) -> bool) -> Vec<Repair<'c>> {
    let repair = |UnboundBlock { block, taker, probe, addresses }: UnboundBlock<'c>| {
        let (server, address) = (cx.router().server(block), probe.socket.address?);
        let query = match probe.socket.is_on_every_address() {
            true => format!("Both listen on every address, so by chance a query for {}", probe.described()),
            false => format!("A query for {} that is sent there", probe.described()),
        };
        let message = format!(
            "This block has no `bind`, so it does not share the listener on `{address}`. {query} goes to the block \
             for `{}` on {}. Bind this block to the same addresses, unless it must go on answering on the others.",
            taker.key.value,
            cx.line(taker.key),
        );
        let reason = Reason::new(Code::BlockNotBound, message).about("bind", None).shown_by(probe.query());
        let key = server.key_words.first()?;
        Some(Repair::advice(key, reason).offering(bind(cx, server, &addresses), key))
    };
    within_budget(
        cx,
        unbound_blocks(cx.router()).into_iter().filter(|unbound| is_judged(unbound.block)).filter_map(repair),
    )
}

fn bind(cx: &Context, server: &ServerBlock, addresses: &[&str]) -> Option<Vec<Edit>> {
    let (key, open) = (server.key_words.first()?, server.open?);
    // A template's expression may mean something else in another place.
    if addresses.len() > MAX_ADDRESSES || addresses.iter().any(|it| is_masked(it)) {
        return None;
    }
    let layout = cx.layout(key);
    let first = server.directives.first().map(|first| &first.import.unwrap_or(first.words)[0]);
    let indent = first.and_then(|first| layout.indent(first));
    let indent = indent.map_or_else(|| deeper(layout.indent(key).unwrap_or_default()), Into::into);
    let line = addresses.iter().fold("bind".to_owned(), |line, address| line + " " + &quote(address));
    Some(vec![layout.insert_after(open, &indent, &[line])])
}
