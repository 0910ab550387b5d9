//! One sort for every caller. Each call of the standard library's sorts adds a copy of about 2 kB to the wasm download.

use std::cmp::Ordering;

/// Sorts that keep equal items in their order.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// For a key that is slow to work out.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indexes(self.len(), &|one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_indexes(self.len(), &|one, other| keys[one].cmp(&keys[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

fn sorted_indexes(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..count).collect();
    indexes.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    indexes
}

/// Brings the item at `sources[place]` to each place, one cycle of places at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn every_short_list_comes_out_as_from_the_standard_stable_sort() {
        for length in 0..=6 {
            for digits in 0..length.max(1_usize).pow(length as u32) {
                let key = |place: usize| digits / length.pow(place as u32) % length;
                let mut ours: Vec<_> = (0..length).map(|place| (key(place), place)).collect();
                let (mut cached, mut standard) = (ours.clone(), ours.clone());
                cached.order_by_cached_key(|&(key, _)| key);
                ours.order_by_key(|&(key, _)| key);
                standard.sort_by_key(|&(key, _)| key);
                assert_eq!((&ours, &cached), (&standard, &standard));
            }
        }
    }
}
