//! Leads from a text that was cut out of another, or derived from it, back to that one.

use std::ops::Range;

use corefile_syntax::Edit;

/// A derived text, with the origin of each of its bytes.
#[derive(Default)]
pub struct Derived {
    pub text: String,
    pub map: Map,
}

/// An empty map leads every offset to `origin`.
#[derive(Default)]
pub struct Map {
    pieces: Vec<Piece>,
    origin: usize,
}

/// A run of the derived text. It ends where the next begins.
struct Piece {
    inner: u32,
    outer: Range<u32>,
    /// Otherwise the run stands for its origin only as a whole, as a character does for its escape.
    copied: bool,
}

impl Derived {
    pub fn at(origin: usize) -> Self {
        Self { text: String::new(), map: Map { pieces: Vec::new(), origin } }
    }

    pub fn whole(outer: &str, span: Range<usize>) -> Self {
        let mut derived = Self::at(span.start);
        derived.copy(outer, span);
        derived
    }

    /// `outer` after `edits`, which are in order.
    pub fn edited(outer: &str, edits: &[Edit]) -> Self {
        let (mut derived, mut copied) = (Self::default(), 0);
        for edit in edits {
            derived.copy(outer, copied..edit.span.start);
            derived.put(&edit.text, edit.span.clone());
            copied = edit.span.end;
        }
        derived.copy(outer, copied..outer.len());
        derived
    }

    pub fn copy(&mut self, outer: &str, span: Range<usize>) {
        self.push(outer.get(span.clone()).unwrap_or_default(), span, true);
    }

    /// Adds `text`, which stands for the bytes `span`.
    pub fn put(&mut self, text: &str, span: Range<usize>) {
        self.push(text, span, false);
    }

    /// Adds the bytes `span` of a text that was derived from the same one.
    pub fn append(&mut self, other: &Derived, span: Range<usize>) {
        let mut at = span.start;
        while at < span.end {
            let index = other.map.piece_before(at + 1).unwrap_or_default();
            let end = other.map.pieces.get(index + 1).map_or(span.end, |next| span.end.min(next.inner as usize));
            self.push(&other.text[at..end], other.map.span(at..end), other.map.pieces[index].copied);
            at = end;
        }
    }

    fn push(&mut self, text: &str, span: Range<usize>, copied: bool) {
        let outer = span.start as u32..span.end as u32;
        match self.map.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if copied && last.copied && last.outer.end == outer.start => last.outer.end = outer.end,
            _ => self.map.pieces.push(Piece { inner: self.text.len() as u32, outer, copied }),
        }
        self.text.push_str(text);
    }
}

impl Map {
    /// The origin of the bytes `span`.
    pub fn span(&self, span: Range<usize>) -> Range<usize> {
        let start = self.start(span.start);
        start..if span.is_empty() { start } else { self.end(span.end).max(start) }
    }

    /// Where the byte at `offset` starts.
    pub fn start(&self, offset: usize) -> usize {
        self.origin_of(offset, self.piece_before(offset + 1), false)
    }

    /// Where the byte before `offset` ends.
    pub fn end(&self, offset: usize) -> usize {
        self.origin_of(offset, self.piece_before(offset), true)
    }

    /// The bytes that the byte at `offset` was put in the place of; none if it is a copy.
    pub fn replaced(&self, offset: usize) -> Option<Range<usize>> {
        let piece = &self.pieces[self.piece_before(offset + 1)?];
        if piece.copied {
            return None;
        }
        Some(piece.outer.start as usize..piece.outer.end as usize)
    }

    fn origin_of(&self, offset: usize, piece: Option<usize>, end: bool) -> usize {
        let Some(Piece { inner, outer, copied }) = piece.map(|index| &self.pieces[index]) else { return self.origin };
        let within = offset as u32 - inner;
        let origin = match copied {
            true => outer.end.min(outer.start + within),
            false if end || within > 0 => outer.end,
            false => outer.start,
        };
        origin as usize
    }

    fn piece_before(&self, offset: usize) -> Option<usize> {
        self.pieces.partition_point(|piece| (piece.inner as usize) < offset).checked_sub(1)
    }
}

/// The one edit that turns `old` into `new`, without what both start and end with.
pub fn difference(old: &str, new: &str) -> Edit {
    let same = |(a, b): (char, char)| if a == b { Some(a.len_utf8()) } else { None };
    let start: usize = old.chars().zip(new.chars()).map_while(same).sum();
    let tail: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(same).sum();
    Edit::new(start..old.len() - tail, &new[start..new.len() - tail])
}
