//! A source's text as it changes from round to round, and the way back to the text that was given.

use std::cell::Cell;
use std::ops::{Index, Range};
use std::rc::Rc;

use corefile_syntax::{Edit, Order, Word, apply};
use index_vec::IndexVec;

use crate::error::Error;
use crate::model::{Place, SourceId, Sources};
use crate::rewrite::History;

/// For each source, the edits of a round, each with the place of its finding in the given text.
pub type RoundEdits = IndexVec<SourceId, Vec<(Edit, usize)>>;

pub struct Drafts<'a>(IndexVec<SourceId, Draft<'a>>);

impl<'a> Drafts<'a> {
    pub fn new(sources: &Sources<'a>) -> Self {
        Self(sources.iter().map(|source| Draft::new(source.text)).collect())
    }

    pub fn texts(&self) -> IndexVec<SourceId, Rc<String>> {
        self.0.iter().map(|draft| draft.text.clone()).collect()
    }

    /// Where a word of the drafts stood in the given text.
    pub fn place(&self, word: &Word) -> Place {
        let source = SourceId::of(word);
        Place { source, span: self[source].word_origin(word.span()) }
    }

    pub fn apply(&mut self, edits: RoundEdits) -> Result<(), Error> {
        let mut edited = self.0.iter_mut().zip(edits).filter(|(_, edits)| !edits.is_empty());
        edited.try_for_each(|(draft, edits)| draft.apply(edits))
    }

    pub fn net_edits(&self) -> IndexVec<SourceId, Vec<Edit>> {
        self.0.iter().map(Draft::net_edits).collect()
    }
}

impl<'a> Index<SourceId> for Drafts<'a> {
    type Output = Draft<'a>;

    fn index(&self, source: SourceId) -> &Draft<'a> {
        &self.0[source]
    }
}

impl History for Drafts<'_> {
    fn written_over(&self, word: &Word) -> Option<&str> {
        let draft = &self[SourceId::of(word)];
        if draft.piece(word.span().start).kept {
            return None;
        }
        Some(&draft.given[draft.word_origin(word.span())])
    }

    fn place(&self, word: &Word) -> Place {
        Drafts::place(self, word)
    }
}

pub struct Draft<'a> {
    given: &'a str,
    pub text: Rc<String>,
    /// In order, covering `text`. Each ends where the next starts.
    pieces: Vec<Piece>,
    /// The piece that was looked up last. The next is nearly always close by.
    recent: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    /// Where it starts in the given text; for new text, the place of the finding that wrote it.
    origin: usize,
    kept: bool,
}

impl<'a> Draft<'a> {
    fn new(given: &'a str) -> Self {
        Self {
            given,
            text: Rc::new(given.into()),
            pieces: vec![Piece { start: 0, origin: 0, kept: true }],
            recent: Cell::new(0),
        }
    }

    /// Where these bytes stood in the given text. New text has no extent there.
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        let (first, last) = (self.piece(span.start), self.piece(span.end.saturating_sub(1).max(span.start)));
        let start = if first.kept { first.origin + span.start - first.start } else { first.origin };
        let end = if last.kept { last.origin + span.end - last.start } else { start };
        start..end.max(start)
    }

    /// The same for a word, where new text stands for the word that its finding was at.
    fn word_origin(&self, span: Range<usize>) -> Range<usize> {
        let origin = self.origin(span);
        if !origin.is_empty() {
            return origin;
        }
        let rest = &self.given[origin.start..];
        origin.start..origin.start + rest.find(char::is_whitespace).unwrap_or(rest.len())
    }

    fn apply(&mut self, mut anchored: Vec<(Edit, usize)>) -> Result<(), Error> {
        anchored.order_by_key(|(edit, _)| (edit.span.start, edit.span.end));
        // Deleting a block and deleting its lines agree with each other. Any other overlap is a bug.
        anchored.dedup_by(|(later, _), (earlier, _)| {
            // A deletion takes the blanks after it along, unless another fix writes there.
            let overlap = self.text.get(later.span.start..earlier.span.end);
            let overlaps_in_blanks = overlap.is_some_and(|overlap| overlap.trim_matches([' ', '\t']).is_empty());
            if earlier.text.is_empty() && !later.text.is_empty() && overlaps_in_blanks {
                earlier.span.end = later.span.start;
            }
            let merges = later.text.is_empty() && earlier.text.is_empty() && later.span.start < earlier.span.end;
            if merges {
                earlier.span.end = earlier.span.end.max(later.span.end);
            }
            merges
        });
        let (edits, anchors): (Vec<Edit>, Vec<usize>) = anchored.into_iter().unzip();
        let text = apply(&self.text, &edits)
            .map_err(|error| Error::new(format!("Two fixes collide: {error}. This is a bug.")))?;

        let mut pieces = Vec::with_capacity(self.pieces.len() + 2 * edits.len());
        let (mut copied, mut length) = (0, 0);
        for (edit, &origin) in edits.iter().zip(&anchors) {
            self.copy_pieces(copied..edit.span.start, length, &mut pieces);
            length += edit.span.start - copied;
            if !edit.text.is_empty() {
                pieces.push(Piece { start: length, origin, kept: false });
            }
            (copied, length) = (edit.span.end, length + edit.text.len());
        }
        self.copy_pieces(copied..self.text.len(), length, &mut pieces);
        pieces.push(Piece { start: text.len(), origin: self.given.len(), kept: true });
        (self.text, self.pieces) = (text.into(), pieces);
        Ok(())
    }

    /// The net edits that turn the given text into the present one.
    fn net_edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        let (mut given, mut present) = (0, 0);
        for (index, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.kept) {
            let text = &self.text[present..piece.start];
            if self.given[given..piece.origin] != *text {
                edits.push(Edit::new(given..piece.origin, text));
            }
            present = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.start);
            given = piece.origin + present - piece.start;
        }
        edits
    }

    fn copy_pieces(&self, span: Range<usize>, to: usize, pieces: &mut Vec<Piece>) {
        for piece in
            self.pieces[self.index(span.start)..].iter().take_while(|piece| piece.start.max(span.start) < span.end)
        {
            let start = piece.start.max(span.start);
            let origin = if piece.kept { piece.origin + start - piece.start } else { piece.origin };
            pieces.push(Piece { start: to + start - span.start, origin, kept: piece.kept });
        }
    }

    fn piece(&self, offset: usize) -> Piece {
        self.pieces[self.index(offset)]
    }

    fn index(&self, offset: usize) -> usize {
        let holds = |at: &usize| {
            self.pieces.get(*at).is_some_and(|piece| piece.start <= offset)
                && self.pieces.get(at + 1).is_none_or(|next| next.start > offset)
        };
        let near = (self.recent.get()..self.recent.get() + 3).find(holds);
        self.recent.set(near.unwrap_or_else(|| self.pieces.partition_point(|piece| piece.start <= offset) - 1));
        self.recent.get()
    }
}
