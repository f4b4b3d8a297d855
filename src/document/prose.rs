//! The text that a reader sees, with the way back to the source.

use std::ops::Range;

use crate::source::Span;

/// Bytes of the prose. A [`Span`] is bytes of the source.
pub type Extent = Range<usize>;

#[derive(Default)]
pub struct Prose {
    text: String,
    pieces: Vec<Piece>,
}

/// Prose from `start` up to the next piece, and the source that gave it.
struct Piece {
    start: usize,
    source: Span,
    /// The same bytes on both sides, so that any part maps exactly.
    verbatim: bool,
}

impl Prose {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), pieces: Vec::with_capacity(bytes / 24) }
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn end(&self) -> usize {
        self.text.len()
    }

    /// Appends text that stands, byte for byte, at `at` in the source.
    #[inline]
    pub fn copy(&mut self, text: &str, at: usize) {
        match self.pieces.last_mut() {
            Some(last) if last.verbatim && last.source.end == at => last.source.end += text.len(),
            _ => self.pieces.push(Piece {
                start: self.text.len(),
                source: at..at + text.len(),
                verbatim: true,
            }),
        }
        self.text.push_str(text);
    }

    /// Appends a character that the source writes in another way.
    #[inline]
    pub fn substitute(&mut self, c: char, source: Span) {
        self.pieces.push(Piece { start: self.text.len(), source, verbatim: false });
        self.text.push(c);
    }

    /// Ends a block, so that no search matches across two of them.
    #[inline]
    pub fn separate(&mut self) {
        let reached = self.pieces.last().map_or(0, |piece| piece.source.end);
        self.substitute('\n', reached..reached);
    }

    /// The source that gave `extent`.
    pub fn span(&self, extent: Extent) -> Span {
        let start = self.piece_at(extent.start).map_or(0, |piece| match piece.verbatim {
            true => piece.source.start + (extent.start - piece.start),
            false => piece.source.start,
        });
        let last = extent.end.checked_sub(1).filter(|_| !extent.is_empty()).and_then(|at| self.piece_at(at));
        let end = last.map_or(start, |piece| match piece.verbatim {
            true => piece.source.start + (extent.end - piece.start),
            false => piece.source.end,
        });
        start..end.max(start)
    }

    fn piece_at(&self, at: usize) -> Option<&Piece> {
        self.pieces[..self.pieces.partition_point(|piece| piece.start <= at)].last()
    }
}
