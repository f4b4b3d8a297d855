//! Finds many phrases at once: anywhere in Chinese, as whole words in English, with `…` as a gap.

use base::limits::Counted;
use document::chars::{fold_text, is_accent, is_han, is_word_char, tail};
use document::{Document, Extent, Head, simplified};
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

pub struct Phrases {
    families: Vec<Family>,
    /// For each part, the phrases that start with it.
    starting: Vec<Vec<usize>>,
    /// For each phrase, its parts.
    phrases: Vec<Vec<usize>>,
    /// For each part, its Chinese characters, if only that script matches.
    scripts: Option<Vec<String>>,
}

/// The spellings that share a head, in the order of their bytes.
struct Family {
    head: Head,
    spellings: Vec<Spelling>,
    /// A bit for each value of the [`TELLING_BYTE`], which rules out most places of the head.
    telling: u64,
}

struct Spelling {
    text: String,
    part: usize,
    /// The longest earlier one that it starts with.
    shorter: Option<usize>,
}

/// The end of the second character, in Chinese.
const TELLING_BYTE: usize = 5;

fn telling_bit(text: &[u8]) -> u64 {
    text.get(TELLING_BYTE).map_or(u64::MAX, |byte| 1 << (byte % 64))
}

impl Family {
    fn new(sorted: &[(Head, String, usize)]) -> Self {
        let mut family = Self { head: sorted[0].0, spellings: Vec::with_capacity(sorted.len()), telling: 0 };
        for (_, text, part) in sorted {
            let shorter = family.starts_of(text.as_bytes()).next();
            family.telling |= telling_bit(text.as_bytes());
            family.spellings.push(Spelling { text: text.clone(), part: *part, shorter });
        }
        family
    }

    /// The spellings that `text` starts with. Each also starts the last spelling that does not sort after `text`.
    fn starts_of(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        let last = self.spellings.partition_point(|it| it.text.as_bytes() <= text).checked_sub(1);
        std::iter::successors(last, |&index| self.spellings[index].shorter)
            .skip_while(|&index| !text.starts_with(self.spellings[index].text.as_bytes()))
    }
}

pub struct Hit {
    pub phrase: usize,
    pub text: Extent,
}

/// The parts of a phrase, between its gaps.
pub fn parts(phrase: &str) -> Vec<String> {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || is_han(c));
    if phrase.split(' ').all(is_plain) {
        return vec![phrase.to_owned()];
    }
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
    let part = &*simplified(part);
    let mut spellings = vec![part.to_owned()];
    if part.chars().any(|c| !c.is_ascii() && !is_han(c) && (c.is_lowercase() || c.is_uppercase())) {
        let lower = part.to_lowercase();
        let mut rest = lower.chars();
        let capitalised = rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect();
        spellings.extend([part.to_uppercase(), capitalised, lower]);
    }
    if part.contains(is_han) && part.contains(|c: char| c.is_ascii_alphanumeric()) {
        spellings.extend([respaced(part, ""), respaced(part, " ")]);
    }
    if part.chars().any(|c| !c.is_ascii() && !is_han(c)) {
        let forms = spellings.iter().flat_map(|it| [it.nfc().collect(), it.nfd().collect()]);
        spellings = [Vec::from_iter(forms), spellings].concat();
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
    /// Phrases that match in Simplified and in Traditional Chinese.
    pub fn new<'p>(written: impl IntoIterator<Item = &'p str>) -> Self {
        Self::with_scripts(written, None)
    }

    /// Phrases that match only in their own script, since a ban may be about the script itself.
    pub fn in_own_script<'p>(written: impl IntoIterator<Item = &'p str>) -> Self {
        Self::with_scripts(written, Some(Vec::new()))
    }

    fn with_scripts<'p>(
        written: impl IntoIterator<Item = &'p str>,
        mut scripts: Option<Vec<String>>,
    ) -> Self {
        let (mut spelled, mut starting, mut phrases) = (Vec::new(), Vec::<Vec<usize>>::new(), Vec::new());
        let mut known: HashMap<String, usize> = HashMap::default();
        for phrase in written {
            let number = |part: String| {
                *known.entry(part.to_lowercase()).or_insert_with(|| {
                    spelled
                        .extend(spellings(&part).into_iter().map(|it| (Head::of(&it), it, starting.len())));
                    starting.push(Vec::new());
                    scripts.iter_mut().for_each(|scripts| scripts.push(chinese(&part).collect()));
                    starting.len() - 1
                })
            };
            let parts: Vec<usize> = parts(phrase).into_iter().map(number).collect();
            if let Some(&first) = parts.first() {
                starting[first].push(phrases.len());
            }
            phrases.push(parts);
        }
        spelled.sort_unstable();
        let families = spelled.chunk_by(|one, next| one.0 == next.0).map(Family::new).collect();
        Self { families, starting, phrases, scripts }
    }

    /// Each part that occurs, with its place.
    fn occurrences(&self, document: &Document) -> Vec<(usize, Extent)> {
        let (prose, mut occurrences) = (document.lowercase_prose(), Vec::new());
        for family in &self.families {
            document.visit_heads(family.head, |start| {
                let rest = &prose.as_bytes()[start..];
                if family.telling & telling_bit(rest) != 0 {
                    let found = family.starts_of(rest).map(|index| &family.spellings[index]);
                    let places = found.map(|it| (it.part, start..start + it.text.len()));
                    occurrences.extend(places.filter(|(_, place)| is_whole_words(prose, place)));
                    Counted::Phrases.admit(occurrences.len());
                }
            });
        }
        if let Some(scripts) = &self.scripts {
            occurrences.retain(|(part, place)| chinese(document.text(place)).eq(scripts[*part].chars()));
        }
        occurrences
    }

    /// Every occurrence in the prose, overlapping ones too, by its start and the longest first.
    pub fn find(&self, document: &Document) -> Vec<Hit> {
        let mut occurrences = self.occurrences(document);
        occurrences.sort_unstable_by_key(|(part, text)| (*part, text.start, text.end));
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
            Counted::Phrases.admit(hits.len());
        }
        hits.sort_by_key(|hit| (hit.text.start, std::cmp::Reverse(hit.text.end), hit.phrase));
        hits
    }
}

fn chinese(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| is_han(c))
}

fn is_whole_words(prose: &str, found: &Extent) -> bool {
    const LONGEST_NUMBER: usize = 24;
    let text = &prose[found.clone()];
    let in_word = |c: char| is_word_char(c) || is_accent(c);
    let before = &prose[..found.start];
    // `1.2pct` and `2024Q3` are a number and a word.
    let follows_number = || {
        let is_word = text.len() > 1
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && !matches!(text, "st" | "nd" | "rd" | "th");
        is_word
            && !tail(before, LONGEST_NUMBER).trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(in_word)
    };
    let starts_inside = text.starts_with(in_word) && before.ends_with(in_word) && !follows_number();
    let ends_inside = text.ends_with(in_word) && prose[found.end..].starts_with(in_word);
    !starts_inside && !ends_inside
}
