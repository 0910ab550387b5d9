//! One stable sort for the whole crate, since each copy of a generic sort adds kilobytes to the wasm.

use std::cmp::Ordering;

/// The indices below `count`, in a stable order.
pub fn sorted(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let mut order = sorted(items.len(), &|a, b| key(&items[a]).cmp(&key(&items[b])));
    // Walk each cycle of the permutation once, marking its places as settled.
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at], at);
            if from == start || from == at {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}
