//! The words of a text, in a form in which two texts can be asked what they share.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};
use document::chars::{head, is_han, is_word_char};
use document::is_function_word;
use foldhash::fast::FixedState;

word_groups!("reports/pages.txt": EMPTY = "empty-words");

/// Tagged with their line.
static SYNONYMS: LazyLock<Tagged<usize>> = LazyLock::new(|| {
    let lines = words::entries(base::words::list("reports/synonyms.txt")).enumerate();
    Tagged::new(lines.flat_map(|(index, line)| line.split(" | ").map(move |word| (word, index))))
});

/// English words that begin alike for so many letters are taken for one.
const STEM: usize = 5;

/// A pair of characters is stored as it is, below this bit. Any other term is a hash with the bit set.
const HASHED: u64 = 1 << 63;

/// The stems of English words, and the pairs of neighbouring Chinese characters. Sorted.
#[derive(Clone, Default, PartialEq)]
pub struct Terms(Vec<u64>);

impl Terms {
    pub fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        const USUAL_COUNT: usize = 32;
        let mut terms = Self(Vec::with_capacity(USUAL_COUNT));
        texts.into_iter().for_each(|text| terms.read(text));
        terms.sorted()
    }

    /// With other figures of the text, which say as much about a figure as words do.
    pub fn with_values(mut self, values: impl Iterator<Item = f64>) -> Self {
        for value in values {
            let term = FixedState::default().hash_one((value as f32).to_bits()) | HASHED;
            if let Err(at) = self.0.binary_search(&term) {
                self.0.insert(at, term);
            }
        }
        self
    }

    fn sorted(mut self) -> Self {
        self.0.sort_unstable();
        self.0.dedup();
        self
    }

    fn push(&mut self, term: impl std::hash::Hash) {
        self.0.push(FixedState::default().hash_one(term) | HASHED);
    }

    fn push_pair(&mut self, first: char, second: char) {
        self.0.push(u64::from(first) << 32 | u64::from(second));
    }

    fn read(&mut self, mut text: &str) {
        // The Chinese character before this one, and whether it is in a pair yet.
        let mut last: Option<(char, bool)> = None;
        while let Some(c) = text.chars().next() {
            let length = if c == ' ' || c == '\n' {
                1
            } else if let Some((length, line)) = SYNONYMS.first(text) {
                self.push(line);
                last = None;
                length
            } else if let Some(length) = EMPTY.starts(text) {
                // `华为` ends in a word that says nothing.
                if let Some((lone, false)) = last.take() {
                    self.push_pair(lone, c);
                }
                length
            } else if is_han(c) {
                last.iter().for_each(|(before, _)| self.push_pair(*before, c));
                last = Some((c, last.is_some()));
                c.len_utf8()
            } else {
                last = None;
                self.read_word(text).max(c.len_utf8())
            };
            text = &text[length..];
        }
    }

    fn read_word(&mut self, text: &str) -> usize {
        let word = &text[..text.find(|c| !is_word_char(c)).unwrap_or(text.len())];
        if word.len() > 1 && word.starts_with(char::is_alphabetic) && !is_function_word(word) {
            let is_lowercase = word.bytes().all(|byte| byte.is_ascii_lowercase());
            let lowercase = if is_lowercase { word } else { &word.to_lowercase() };
            let is_name = word.contains(|c: char| c.is_ascii_digit());
            self.push(if is_name { lowercase } else { head(lowercase.trim_end_matches(['s', 'e']), STEM) });
        }
        word.len()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// At most how many stand in a text, by a look for single characters alone.
    pub fn most_in(&self, has_character: impl Fn(char) -> bool) -> usize {
        let has = |code: u64| char::from_u32(code as u32).is_some_and(&has_character);
        self.0.iter().filter(|&&term| term >= HASHED || (has(term >> 32) && has(term))).count()
    }

    fn has(&self, term: &u64) -> bool {
        self.0.binary_search(term).is_ok()
    }

    pub fn shared_count(&self, other: &Self) -> usize {
        self.0.iter().filter(|term| other.has(term)).count()
    }

    pub fn shared(&self, other: &Self) -> Self {
        Self(self.0.iter().copied().filter(|term| other.has(term)).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().copied().filter(|term| !other.has(term)).collect())
    }
}
