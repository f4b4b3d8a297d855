//! Looks for the entries of a list in a text.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::OnceLock;

use super::group;
use super::lookup::{Candidate, EDGE, Edge, Lookup, leading, trailing};
use crate::marks::{self, Ahead};

/// Words to look for in a text.
///
/// An entry in lower case matches in any case, and one with a capital matches exactly. An entry never matches
/// part of a longer English word; Chinese has no such boundary. No entry starts with a space.
pub struct Words {
    entries: Vec<Entry>,
    by_first: OnceLock<Lookup>,
    by_last: OnceLock<Lookup>,
}

struct Entry {
    text: Cow<'static, str>,
    is_exact: bool,
}

impl Words {
    pub fn new(entries: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Self {
        Self::of(&mut entries.into_iter().map(Into::into))
    }

    fn of(texts: &mut dyn Iterator<Item = Cow<'static, str>>) -> Self {
        let entry = |text: Cow<'static, str>| Entry {
            is_exact: text.bytes().any(|it| it.is_ascii_uppercase()),
            text,
        };
        let entries = texts.filter(|text| !text.is_empty()).map(entry).collect();
        Self { entries, by_first: OnceLock::new(), by_last: OnceLock::new() }
    }

    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.text)
    }

    #[inline]
    fn lookup<'w>(&self, cell: &'w OnceLock<Lookup>, edge_of: fn(&[u8]) -> Edge) -> &'w Lookup {
        cell.get_or_init(|| {
            Lookup::new(self.entries.iter().map(|it| (it.text.as_bytes(), it.is_exact)), edge_of)
        })
    }

    /// Whether `part`, which agrees with the edge of `candidate`, is all of it.
    #[inline]
    fn is_spelled(&self, candidate: &Candidate, part: &[u8]) -> bool {
        part.len() <= EDGE || {
            let Entry { text, is_exact } = &self.entries[candidate.entry];
            text.as_bytes() == part || (!is_exact && text.as_bytes().eq_ignore_ascii_case(part))
        }
    }

    #[inline(always)]
    fn at_start<'w>(&self, by_first: &'w Lookup, bytes: &[u8]) -> Option<&'w Candidate> {
        by_first.find(leading(bytes), |it| {
            it.length <= bytes.len()
                && !splits_word(bytes, it.length)
                && self.is_spelled(it, &bytes[..it.length])
        })
    }

    fn starting(&self, text: &str) -> Option<&Candidate> {
        self.at_start(self.lookup(&self.by_first, leading), text.as_bytes())
    }

    fn ending(&self, text: &str) -> Option<&Candidate> {
        let bytes = text.as_bytes();
        self.lookup(&self.by_last, trailing).find(trailing(bytes), |it| {
            let start = bytes.len().checked_sub(it.length);
            start.is_some_and(|start| !splits_word(bytes, start) && self.is_spelled(it, &bytes[start..]))
        })
    }

    /// The length of the longest entry that `text` starts with.
    #[inline]
    pub fn starts(&self, text: &str) -> Option<usize> {
        Some(self.starting(text)?.length)
    }

    /// The length of the longest entry that `text` ends with.
    #[inline]
    pub fn ends(&self, text: &str) -> Option<usize> {
        Some(self.ending(text)?.length)
    }

    /// Whether `text` is an entry.
    #[inline]
    pub fn has(&self, text: &str) -> bool {
        self.starts(text) == Some(text.len())
    }

    /// The first entry of `text` that starts in `part`.
    pub fn find_in(&self, text: &str, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
        let (by_first, bytes) = (self.lookup(&self.by_first, leading), text.as_bytes());
        let part = bytes.get(start..end.min(bytes.len())).filter(|part| !part.is_empty())?;
        let precedes_token = |ahead: Ahead| {
            let starts_none = ahead.byte_in(1, 0..=b' ') | ahead.byte_in(1, 0x80..=0xBF);
            !(starts_none | (ahead.letter(0) & ahead.letter(1)))
        };
        let starts = std::iter::once(start).chain(marks::all(part, precedes_token).map(|at| start + at + 1));
        for at in starts {
            if let Some(found) = self.at_start(by_first, &bytes[at..]) {
                return Some(at..at + found.length);
            }
        }
        None
    }

    /// The entries in `text`, from the left and the longest first, without overlaps.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut at = 0;
        std::iter::from_fn(move || self.find_in(text, at..text.len()).inspect(|found| at = found.end))
    }

    /// Whether the place `inner` of `text` lies within a longer entry, as `计算` does in `云计算`.
    pub fn encloses(&self, text: &str, inner: &Range<usize>) -> bool {
        /// In bytes. The text has no bound on its length, so only what is near is searched.
        const REACH: usize = 48;
        let start = text.ceil_char_boundary(inner.start.saturating_sub(REACH));
        let near = &text[start..text.floor_char_boundary(inner.end + REACH)];
        let mut entries = self.find_all(near).map(|entry| start + entry.start..start + entry.end);
        entries.any(|entry| entry.start <= inner.start && inner.end <= entry.end && entry != *inner)
    }

    #[inline]
    pub fn occurs_in(&self, text: &str) -> bool {
        self.find_in(text, 0..text.len()).is_some()
    }
}

/// Words that each have a tag, so that one look tells what a word is. The earlier entry wins a tie.
pub struct Tagged<Tag> {
    words: Words,
    tags: Vec<Tag>,
}

impl Tagged<usize> {
    /// A group whose entries are synonyms parted by commas, each tagged with the number of its entry.
    pub fn of_synonyms(list: &'static str, name: &str) -> Self {
        let entries = group(list, name).enumerate();
        Self::new(entries.flat_map(|(index, entry)| entry.split(", ").map(move |word| (word, index))))
    }
}

impl<Tag: Copy> Tagged<Tag> {
    pub fn new(entries: impl Iterator<Item = (&'static str, Tag)>) -> Self {
        let mut tags = Vec::new();
        let entries = entries.filter(|(text, _)| !text.is_empty()).inspect(|(_, tag)| tags.push(*tag));
        Self { words: Words::new(entries.map(|(text, _)| text)), tags }
    }

    /// Several groups of one list, each with its tag.
    pub fn of_groups(list: &'static str, groups: &[(&str, Tag)]) -> Self {
        Self::new(groups.iter().flat_map(|&(name, tag)| group(list, name).map(move |text| (text, tag))))
    }

    /// The length and tag of the longest entry that `text` starts with.
    #[inline]
    pub fn first(&self, text: &str) -> Option<(usize, Tag)> {
        self.words.starting(text).map(|found| (found.length, self.tags[found.entry]))
    }

    /// The length and tag of the longest entry that `text` ends with.
    #[inline]
    pub fn last(&self, text: &str) -> Option<(usize, Tag)> {
        self.words.ending(text).map(|found| (found.length, self.tags[found.entry]))
    }

    /// The tags of the entries in `text`, from the left.
    pub fn tags_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Tag> + 'a {
        self.find_all(text).filter_map(|at| Some(self.first(&text[at])?.1))
    }
}

impl<Tag> Deref for Tagged<Tag> {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.words
    }
}

/// The length of the English word, or else the one character, that `text` starts with.
#[inline]
pub fn token_length(text: &str) -> usize {
    match text.as_bytes().first() {
        None => 0,
        Some(byte) if byte.is_ascii_alphabetic() => word_length(text),
        Some(byte) => byte.leading_ones().max(1) as usize,
    }
}

fn word_length(text: &str) -> usize {
    marks::first(text.as_bytes(), |ahead| !ahead.letter(0)).unwrap_or(text.len())
}

#[inline]
fn splits_word(bytes: &[u8], at: usize) -> bool {
    at > 0 && bytes[at - 1].is_ascii_alphabetic() && bytes.get(at).is_some_and(u8::is_ascii_alphabetic)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lookups_agree_with_trying_each_entry(
            entries in prop::collection::vec("[abA@字]{1,2}([a字]{4})?", 1..30),
            text in "[abAB`@ 字]{0,3}([aA字]{4})?[ab ]?",
        ) {
            let (words, bytes) = (Words::new(entries.clone()), text.as_bytes());
            let longest = |is_at_start: bool| {
                let fits = entries.iter().filter(|entry| entry.len() <= bytes.len()).filter(|entry| {
                    let cut = if is_at_start { entry.len() } else { bytes.len() - entry.len() };
                    let part = if is_at_start { &bytes[..cut] } else { &bytes[cut..] };
                    !splits_word(bytes, cut) && [part, &part.to_ascii_lowercase()].contains(&entry.as_bytes())
                });
                fits.map(String::len).max()
            };
            prop_assert_eq!(words.starts(&text), longest(true));
            prop_assert_eq!(words.ends(&text), longest(false));
        }

        #[test]
        fn a_search_agrees_with_trying_each_token(
            entries in prop::collection::vec("[ab@字é]{1,3}", 1..4),
            text in "[abcAB@ 1字文é\n]{0,90}",
            start in 0..20_usize,
        ) {
            let (words, start) = (Words::new(entries), text.floor_char_boundary(start));
            let next = |&at: &usize| Some(at + token_length(&text[at..])).filter(|&next| next < text.len());
            let mut tokens = std::iter::successors(Some(start), next);
            let expected = tokens.find_map(|at| Some(at..at + words.starts(&text[at..])?));
            prop_assert_eq!(words.find_in(&text, start..text.len()), expected);
        }
    }
}
