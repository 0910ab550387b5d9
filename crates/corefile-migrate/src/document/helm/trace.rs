//! Traces the servers and plugins of an edited Corefile back to the items of the values that they came from.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::model::Plugin;
use crate::document::map::Map;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The item of this index, in the same list.
    Item(usize),
    /// It stands unchanged in text that is accounted for, such as `extraConfig`.
    Covered,
    New,
    Moved(PluginItem),
}

/// A plugin of the values, by its place in the two lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PluginItem {
    pub server: usize,
    pub index: usize,
}

/// Traces offsets of the edited text, in order, to the rendered items `spans`.
pub struct Tracer<'a> {
    map: &'a Map,
    spans: &'a [Range<usize>],
    next: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(map: &'a Map, spans: &'a [Range<usize>]) -> Self {
        Self { map, spans, next: 0 }
    }

    pub fn trace(&mut self, offset: usize) -> Origin {
        let (replaced, copied) = (self.map.replaced(offset), self.map.start(offset));
        let origin = replaced.clone().unwrap_or(copied..copied + 1);
        let index = self.next + self.spans[self.next..].partition_point(|span| span.end <= origin.start);
        // New text takes over an item only if it replaced the item's first word.
        let takes_over = |span: &Range<usize>| match replaced {
            Some(_) => origin.contains(&span.start),
            None => span.contains(&origin.start),
        };
        match (index..self.spans.len()).take(2).find(|&index| takes_over(&self.spans[index])) {
            Some(index) => {
                self.next = index + 1;
                Origin::Item(index)
            }
            None if replaced.is_none() && (index == 0 || copied < self.spans[index - 1].end) => Origin::Covered,
            None => Origin::New,
        }
    }
}

/// A plugin of the edited Corefile, and where it stood.
pub struct Traced<'a> {
    pub plugin: &'a Plugin<'a>,
    /// The item of its server, unless that is new.
    pub server: Option<usize>,
    pub origin: Origin,
}

/// Edits do not say what moved, but a line that moves keeps its arguments, or at least its zone.
/// Its item has to move with it, or the comments there would describe another line.
pub fn find_moves(old: &[(PluginItem, &Plugin)], new: &mut [Traced]) {
    let own_item = |traced: &Traced| match (traced.server, traced.origin) {
        (Some(server), Origin::Item(index)) => Some(PluginItem { server, index }),
        _ => None,
    };
    let mut unclaimed: FxHashMap<PluginItem, &Plugin> = old.iter().copied().collect();
    let mut unsettled: Vec<&mut Traced> = new.iter_mut().filter(|traced| traced.origin != Origin::Covered).collect();
    for likeness in [all_arguments, first_argument] {
        unsettled.retain(|traced| {
            let Some(item) = own_item(traced) else { return true };
            let stays = unclaimed.get(&item).is_some_and(|old| likeness(old) == likeness(traced.plugin));
            if stays {
                unclaimed.remove(&item);
            }
            !stays
        });
        let mut alike = FxHashMap::<&str, VecDeque<PluginItem>>::default();
        for (item, plugin) in
            old.iter().filter(|(item, plugin)| unclaimed.contains_key(item) && !likeness(plugin).is_empty())
        {
            alike.entry(likeness(plugin)).or_default().push_back(*item);
        }
        unsettled.retain_mut(|traced| {
            let Some(item) = alike.get_mut(likeness(traced.plugin)).and_then(VecDeque::pop_front) else { return true };
            unclaimed.remove(&item);
            traced.origin = Origin::Moved(item);
            false
        });
    }
    for traced in unsettled {
        if own_item(traced).is_some_and(|item| !unclaimed.contains_key(&item)) {
            traced.origin = Origin::New;
        }
    }
}

fn all_arguments<'a>(plugin: &Plugin<'a>) -> &'a str {
    plugin.parameters
}

fn first_argument<'a>(plugin: &Plugin<'a>) -> &'a str {
    plugin.parameters.split_ascii_whitespace().next().unwrap_or_default()
}
