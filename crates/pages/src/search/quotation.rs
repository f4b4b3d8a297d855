//! Looks for a quotation in a page, whatever its case, spaces and punctuation.

use std::ops::Range;
use std::sync::OnceLock;

use base::words::word_groups;
use document::chars::{head, is_letter_or_digit, leading_digits};
use document::simplified;

use super::Hit;
use crate::{Page, Record, Text};

word_groups!("reports/pages.txt": NEGATIONS = "negations", SPEECH = "speech");

/// In passages: how much a gap in a quotation may leave out.
const LONGEST_GAP: usize = 12;
/// Stands between two saved passages that were no neighbours.
const BREAK: char = '\n';

pub struct Quotation {
    /// What stands between its gaps, folded.
    parts: Vec<String>,
}

/// A record's letters and digits.
pub struct Folded {
    plain: Letters,
    spoken: OnceLock<Option<Letters>>,
}

struct Letters {
    text: String,
    /// Where each passage ends in it.
    ends: Vec<usize>,
}

impl Folded {
    pub fn of(text: &Text) -> Self {
        Self { plain: Letters::of(text, fold), spoken: OnceLock::new() }
    }

    /// Without the `she said` in the middle of a speech, where there is any. Most quotations are found without it.
    fn spoken(&self, text: &Text) -> Option<&Letters> {
        let has_speech = || (0..text.count()).any(|index| attribution(text.words(index).1).is_some());
        self.spoken.get_or_init(|| has_speech().then(|| Letters::of(text, fold_without_speakers))).as_ref()
    }
}

fn fold_without_speakers(mut words: &str) -> String {
    let mut folded = String::new();
    while let Some(at) = attribution(words) {
        folded += &fold(&words[..at.start]);
        words = &words[at.end..];
    }
    folded + &fold(words)
}

/// The first place where `“Yes,” she said, “we will”` names its speaker.
fn attribution(passage: &str) -> Option<Range<usize>> {
    const LONGEST: usize = 80;
    let is_closing =
        |&(at, _): &(usize, &str)| passage[..at].ends_with([',', '.', '!', '?', '，', '。', '！', '？']);
    passage.match_indices(['"', '”', '」']).filter(is_closing).find_map(|(at, mark)| {
        let start = at + mark.len();
        let words = head(&passage[start..], 2 * LONGEST).split(['"', '“', '「']).next()?;
        (words.len() <= LONGEST && SPEECH.occurs_in(&simplified(words))).then_some(start..start + words.len())
    })
}

impl Letters {
    fn of(text: &Text, fold: impl Fn(&str) -> String) -> Self {
        let (mut folded, mut next) = (Self { text: String::new(), ends: Vec::new() }, 0);
        for index in 0..text.count() {
            let (at, words) = text.words(index);
            folded.text.extend((at != next).then_some(BREAK));
            folded.text += &fold(words);
            folded.ends.push(folded.text.len());
            next = at + 1;
        }
        folded
    }

    fn passage_at(&self, place: usize) -> usize {
        self.ends.partition_point(|&end| end <= place)
    }
}

fn fold(text: &str) -> String {
    let text = without_markers(&simplified(text));
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    // `3.5` is not `35`.
    let kept = text.char_indices().filter(|&(at, c)| {
        is_letter_or_digit(c) || (c == '.' && is_digit(at.wrapping_sub(1)) && is_digit(at + 1))
    });
    kept.flat_map(|(_, c)| c.to_lowercase()).collect()
}

/// Without a page's `[3]`, which a quotation leaves out.
fn without_markers(text: &str) -> String {
    let mut parts = text.split('[');
    let first = parts.next();
    let rest = parts.map(|part| part[leading_digits(part).len()..].strip_prefix(']').unwrap_or(part));
    first.into_iter().chain(rest).collect()
}

impl Quotation {
    /// An ellipsis is a gap, and so is whatever an editor has put in square brackets, but for a negation.
    pub fn new(text: &str) -> Self {
        let text =
            NEGATIONS.entries().fold(text.replace(". . .", "…").replace("...", "…"), |text, word| {
                text.replace(&format!("[{word}]"), word).replace(&format!("【{word}】"), word)
            });
        let outside =
            text.split(['[', '【']).enumerate().map(|(index, part)| match part.split_once([']', '】']) {
                Some((_, after)) if index > 0 => after,
                _ => part,
            });
        let parts = outside.flat_map(|part| part.split(['…', '⋯', document::chars::OPAQUE])).map(fold);
        Self { parts: parts.filter(|part| !part.is_empty()).collect() }
    }

    /// The passages that hold it.
    pub fn search(&self, page: &Page) -> Option<Vec<Hit>> {
        page.texts().find_map(|(at, record)| {
            let hit = |index| {
                let passage = record.text.read(index).0.into_owned().without_neighbours();
                Hit { record: at, place: 0..0, passage }
            };
            let folded = record.folded();
            let in_speech = || self.search_in(record, folded.spoken(&record.text)?);
            let found = self.search_in(record, &folded.plain).or_else(in_speech)?;
            Some(found.into_iter().map(hit).collect())
        })
    }

    fn search_in(&self, record: &Record, folded: &Letters) -> Option<Vec<usize>> {
        /// Tries at a first part that stands all over the page.
        const MOST_STARTS: usize = 200;
        let place_in_page = |index: usize| record.text.words(index).0;
        folded.text.match_indices(self.parts.first()?).take(MOST_STARTS).find_map(|(mut start, _)| {
            let mut passages: Vec<usize> = Vec::new();
            for part in &self.parts {
                let gap = &folded.text[start..start + folded.text[start..].find(part)?];
                if NEGATIONS.entries().any(|word| word.chars().filter(|&c| c != ' ').eq(gap.chars())) {
                    return None;
                }
                start += gap.len();
                let (first, last) = (folded.passage_at(start), folded.passage_at(start + part.len() - 1));
                if passages
                    .last()
                    .is_some_and(|&before| place_in_page(first) > place_in_page(before) + LONGEST_GAP)
                {
                    return None;
                }
                passages.extend(first..=last);
                start += part.len();
            }
            passages.dedup();
            Some(passages)
        })
    }
}
