//! A set of bytes in a text.

use std::ops::Range;

use corefile_syntax::Order;

/// In order, and apart from each other.
pub struct Spans(pub Vec<Range<usize>>);

impl Spans {
    pub fn new(mut spans: Vec<Range<usize>>) -> Self {
        spans.retain(|span| !span.is_empty());
        spans.order_by_key(|span| span.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for span in spans {
            match joined.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => joined.push(span),
            }
        }
        Self(joined)
    }

    pub fn overlaps(&self, other: &Range<usize>) -> bool {
        let next = self.0.partition_point(|span| span.end <= other.start);
        self.0.get(next).is_some_and(|span| span.start < other.end)
    }

    /// The rest of a text of this length.
    pub fn gaps(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.0.iter().map(|span| span.end));
        starts.zip(self.0.iter().map(|span| span.start).chain([length])).map(|(start, end)| start..end)
    }
}
