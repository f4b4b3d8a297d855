//! Finds many phrases at once: anywhere in Chinese, as whole words in English, with `…` as a gap.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, BuildError, Input, MatchKind, packed};

use crate::document::chars::{fold_text, is_han, is_word_char};
use crate::document::{Document, Extent};

pub struct Phrases {
    automaton: Automaton,
    /// For each pattern of the automaton, the part that it spells.
    spelled: Vec<usize>,
    /// For each pattern, the longest other one that it starts with, and so hides from a search for the longest.
    shorter: Vec<Option<usize>>,
    lengths: Vec<usize>,
    /// For each part, the phrases that start with it.
    starting: Vec<Vec<usize>>,
    /// For each phrase, its parts.
    phrases: Vec<Vec<usize>>,
}

/// Finds the leftmost pattern, and there the longest.
enum Automaton {
    /// Asked for by name: left to itself, the library skips to rare bytes, and Chinese has none.
    Vector(packed::Searcher),
    General(AhoCorasick),
}

impl Automaton {
    fn new(patterns: &[String]) -> Result<Self, BuildError> {
        match packed::Config::new()
            .match_kind(packed::MatchKind::LeftmostLongest)
            .builder()
            .extend(patterns)
            .build()
        {
            Some(searcher) => Ok(Self::Vector(searcher)),
            None => AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .build(patterns)
                .map(Self::General),
        }
    }

    fn find(&self, text: &str, from: usize) -> Option<aho_corasick::Match> {
        match self {
            Self::Vector(searcher) => searcher.find_in(text, (from..text.len()).into()),
            Self::General(automaton) => automaton.find(Input::new(text).span(from..text.len())),
        }
    }
}

pub struct Hit {
    pub phrase: usize,
    pub text: Extent,
}

/// The parts of a phrase, between its gaps.
pub fn parts(phrase: &str) -> Vec<String> {
    let plain = fold_text(phrase).replace("...", "…").replace('⋯', "…");
    let has_gap = plain.contains('…');
    let trim = |part: &'_ str| {
        let part = if has_gap { part.trim_matches([' ', ',', '，']) } else { part };
        part.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    plain.split('…').map(trim).filter(|part| !part.is_empty()).collect()
}

/// The ways to write a part that putting ASCII letters in lower case does not cover.
fn spellings(part: &str) -> Vec<String> {
    let mut spellings = vec![part.to_owned()];
    if part.chars().any(|c| !c.is_ascii() && (c.is_lowercase() || c.is_uppercase())) {
        let lower = part.to_lowercase();
        let mut rest = lower.chars();
        let capitalised = rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect();
        spellings.extend([part.to_uppercase(), capitalised, lower]);
    }
    if part.contains(is_han) && part.contains(|c: char| c.is_ascii_alphanumeric()) {
        spellings.extend([respaced(part, ""), respaced(part, " ")]);
    }
    spellings.iter_mut().for_each(|spelling| spelling.make_ascii_lowercase());
    spellings.sort();
    spellings.dedup();
    spellings
}

/// `part` with `space` wherever Chinese meets Latin letters or digits.
fn respaced(part: &str, space: &str) -> String {
    let mut respaced = String::new();
    for c in part.chars() {
        let last = respaced.trim_end().chars().next_back();
        if last.is_some_and(|last| {
            (is_han(last) && c.is_ascii_alphanumeric()) || (is_han(c) && last.is_ascii_alphanumeric())
        }) {
            respaced.truncate(respaced.trim_end().len());
            respaced.push_str(space);
        }
        respaced.push(c);
    }
    respaced
}

impl Phrases {
    pub fn new<'p>(written: impl IntoIterator<Item = &'p str>) -> Result<Self, BuildError> {
        let (mut patterns, mut spelled, mut starting, mut phrases) =
            (Vec::new(), Vec::new(), Vec::<Vec<usize>>::new(), Vec::new());
        let mut known: HashMap<String, usize> = HashMap::new();
        for phrase in written {
            let number = |part: String| {
                *known.entry(part.to_lowercase()).or_insert_with(|| {
                    patterns.extend(spellings(&part));
                    spelled.resize(patterns.len(), starting.len());
                    starting.push(Vec::new());
                    starting.len() - 1
                })
            };
            let parts: Vec<usize> = parts(phrase).into_iter().map(number).collect();
            if let Some(&first) = parts.first() {
                starting[first].push(phrases.len());
            }
            phrases.push(parts);
        }
        let automaton = Automaton::new(&patterns)?;
        let numbers: HashMap<&str, usize> = patterns.iter().map(String::as_str).zip(0..).collect();
        let shorter = patterns.iter().map(|pattern| {
            pattern.char_indices().rev().find_map(|(end, _)| numbers.get(&pattern[..end]).copied())
        });
        Ok(Self {
            automaton,
            spelled,
            shorter: shorter.collect(),
            lengths: patterns.iter().map(String::len).collect(),
            starting,
            phrases,
        })
    }

    /// Each part that occurs, with its place.
    fn occurrences(&self, prose: &str) -> Vec<(usize, Extent)> {
        let (mut occurrences, mut at) = (Vec::new(), 0);
        while let Some(found) = self.automaton.find(prose, at) {
            let patterns =
                std::iter::successors(Some(found.pattern().as_usize()), |&pattern| self.shorter[pattern]);
            let places = patterns
                .map(|pattern| (self.spelled[pattern], found.start()..found.start() + self.lengths[pattern]));
            occurrences.extend(places.filter(|(_, place)| is_whole_words(prose, place)));
            at = found.start() + 1;
        }
        occurrences
    }

    /// Every occurrence in the prose, overlapping ones too, by its start and the longest first.
    pub fn find(&self, document: &Document) -> Vec<Hit> {
        let mut occurrences = self.occurrences(document.lowercase_prose());
        occurrences.sort_by_key(|(part, text)| (*part, text.start));
        let next = |part: usize, from: usize| {
            let index = occurrences.partition_point(|(other, text)| (*other, text.start) < (part, from));
            occurrences.get(index).filter(|(other, _)| *other == part).map(|(_, text)| text.end)
        };
        let mut hits = Vec::new();
        for (part, first) in &occurrences {
            let Some(sentence) = document.sentence_at(first.start) else { continue };
            let limit = document.sentences[sentence].text.end.max(first.end);
            for &phrase in &self.starting[*part] {
                let end = self.phrases[phrase][1..].iter().try_fold(first.end, |end, &part| next(part, end));
                hits.extend(
                    end.filter(|&end| end <= limit).map(|end| Hit { phrase, text: first.start..end }),
                );
            }
        }
        hits.sort_by_key(|hit| (hit.text.start, std::cmp::Reverse(hit.text.end), hit.phrase));
        hits
    }
}

fn is_whole_words(prose: &str, found: &Extent) -> bool {
    let text = &prose[found.clone()];
    let starts_inside = text.starts_with(is_word_char) && prose[..found.start].ends_with(is_word_char);
    let ends_inside = text.ends_with(is_word_char) && prose[found.end..].starts_with(is_word_char);
    !starts_inside && !ends_inside
}
