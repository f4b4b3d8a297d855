//! The units that text is measured and compared in: Chinese characters, and words of other scripts.

use crate::document::chars::{is_han, is_word_char};
use crate::document::{Document, Extent};

pub struct Token {
    pub text: Extent,
    pub is_character: bool,
}

/// The tokens of the author's own words in `extent`. Citations and punctuation give none.
pub fn tokens<'a>(document: &'a Document<'a>, extent: &Extent) -> impl Iterator<Item = Token> + use<'a> {
    document.without_citations(extent).flat_map(|part| {
        let (text, mut at) = (document.text(&part), 0);
        std::iter::from_fn(move || {
            let (distance, first) = text[at..].char_indices().find(|&(_, c)| is_han(c) || is_word_char(c))?;
            let start = at + distance;
            at = start + if is_han(first) { first.len_utf8() } else { word_length(&text[start..]) };
            Some(Token { text: part.start + start..part.start + at, is_character: is_han(first) })
        })
    })
}

/// `don't`, `1,250.5` and `long-term` are one word each.
fn word_length(text: &str) -> usize {
    let joins = |at: usize, c: char| "'-.,".contains(c) && text[at + 1..].starts_with(is_word_char);
    text.char_indices().find(|&(at, c)| !is_word_char(c) && !joins(at, c)).map_or(text.len(), |(at, _)| at)
}

#[derive(Clone, Copy, Default)]
pub struct Length {
    pub characters: usize,
    pub words: usize,
}

impl Length {
    pub fn of(document: &Document, extent: &Extent) -> Self {
        tokens(document, extent).fold(Self::default(), |length, token| length.with(&token))
    }

    pub fn with(self, token: &Token) -> Self {
        self + Self { characters: usize::from(token.is_character), words: usize::from(!token.is_character) }
    }

    pub fn total(self) -> usize {
        self.characters + self.words
    }

    pub fn is_chinese(self) -> bool {
        self.characters > self.words
    }

    pub fn unit(self) -> &'static str {
        if self.is_chinese() { "characters" } else { "words" }
    }
}

impl std::ops::Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { characters: self.characters + other.characters, words: self.words + other.words }
    }
}
