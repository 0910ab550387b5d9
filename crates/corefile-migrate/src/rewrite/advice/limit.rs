//! Keeps the warnings from growing faster than the file: each may quote or copy one long word.

use crate::rewrite::context::Context;
use crate::rewrite::repair::Repair;

pub fn within_budget<'c>(cx: &Context, repairs: impl Iterator<Item = Repair<'c>>) -> Vec<Repair<'c>> {
    repairs.take_while(|repair| cx.router().may_write(repair.reason.message.len() + repair.written_bytes())).collect()
}
