//! Tells sentences from code, data and drawings, in source that Markdown does not give as prose.

use base::marks::{self, any_of};

use crate::chars::{is_han, is_letter};

/// A shorter run of words is a label or a value, even with a full stop.
const SHORTEST_SENTENCE: usize = 3;
/// So many words in sentences make a passage. Fewer are a sample, such as a program's message.
pub const PASSAGE: usize = 12;

/// How many words some source holds.
#[derive(Default, Clone, Copy)]
pub struct WordCounts {
    pub words: usize,
    /// Those that stand in sentences.
    pub in_sentences: usize,
    pub has_heading: bool,
}

impl WordCounts {
    pub fn of(source: &str) -> Self {
        let (mut counts, mut unfinished) = (Self::default(), 0);
        for line in source.lines() {
            let line = line.trim_start_matches([' ', '\t', '>']).trim_end();
            let visible = without_markup(line);
            let count = words(&visible);
            counts.words += count;
            counts.has_heading |= is_heading(line);
            // A sentence may be wrapped, so its lines count once one of them ends it.
            unfinished = if count == 0 || is_code(&visible) { 0 } else { unfinished + count };
            if unfinished >= SHORTEST_SENTENCE && has_full_stop(&visible) {
                counts.in_sentences += std::mem::take(&mut unfinished);
            }
        }
        counts
    }

    /// Whether it is mostly sentences or, under a heading, has any.
    pub fn is_prose(self) -> bool {
        self.in_sentences * 2 > self.words || (self.has_heading && self.in_sentences * 5 > self.words)
    }

    pub fn is_passage(self) -> bool {
        self.is_prose() && self.in_sentences >= PASSAGE
    }
}

/// Whether so many words in sentences that were not `read` leave a report without a verdict.
pub fn outweighs(unread: usize, read: usize) -> bool {
    unread > read && (read == 0 || unread >= PASSAGE)
}

/// Two Chinese characters count as one word.
pub fn words(text: &str) -> usize {
    let [characters, spaced, others] = marks::count(text.as_bytes(), |ahead| {
        let in_word = |distance| ahead.letter(distance) | ahead.byte_in(distance, b'0'..=b'9');
        let han = ahead.byte_in(0, 0xE4..=0xE9);
        let signs = ahead.byte(0, 0xE2)
            & (ahead.byte(1, 0x80) | ahead.byte_in(1, 0x86..=0x90) | ahead.byte_in(1, 0x94..=0xAF));
        let punctuation = any_of!(ahead, "，", "。", "、", "：", "；", "（", "）", "《", "》");
        [han, in_word(0) & !in_word(1), ahead.byte_in(0, 0xC0..=0xFF) & !(han | signs | punctuation)]
    });
    if others == 0 { characters.div_ceil(2) + spaced } else { words_of_any_script(text) }
}

fn words_of_any_script(text: &str) -> usize {
    let (mut halves, mut in_word) = (0_usize, false);
    for c in text.chars() {
        let is_spaced = !is_han(c) && (is_letter(c) || c.is_ascii_digit());
        halves += usize::from(is_han(c)) + 2 * usize::from(is_spaced && !in_word);
        in_word = is_spaced;
    }
    halves.div_ceil(2)
}

pub fn is_heading(line: &str) -> bool {
    let title = line.trim_start_matches('#');
    (1..=6).contains(&(line.len() - title.len())) && title.starts_with(' ')
}

/// `line` without its addresses and tags. A tag with no attribute and several words may be text, and stays.
fn without_markup(line: &str) -> String {
    let mut visible = String::with_capacity(line.len());
    for piece in line.split_inclusive('>') {
        let tag = piece.rsplit_once('<').filter(|(_, tag)| {
            tag.ends_with('>') && !tag.starts_with(['?', '!']) && (tag.contains('=') || !tag.contains(' '))
        });
        let mut rest = tag.map_or(piece, |(before, _)| before);
        while let Some((before, after)) = rest.split_once("://") {
            visible += before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            rest = after.trim_start_matches(|c: char| c.is_ascii_graphic() && c != ')');
        }
        visible += rest;
    }
    visible
}

fn is_code(line: &str) -> bool {
    line.starts_with(['#', '|', '{', '}'])
        || ["//", "/*", "-- ", "$ ", "```", "~~~"].iter().any(|start| line.starts_with(start))
        || line.ends_with([';', '{', '}'])
        || line.contains(|c| ('\u{2500}'..='\u{25FF}').contains(&c))
        || [" = ", "();", "-->", "=>"].iter().any(|sign| line.contains(sign))
}

/// A quick test, which an address fails.
pub fn may_end_sentence(text: &str) -> bool {
    let stop = marks::first(text.as_bytes(), |ahead| {
        let goes_on = ahead.letter(1) | ahead.byte_in(1, b'0'..=b'9');
        (any_of!(ahead, ".", "!", "?") & !goes_on) | any_of!(ahead, "。", "！", "？")
    });
    stop.is_some()
}

fn has_full_stop(line: &str) -> bool {
    let second_word = line.find(' ').unwrap_or(line.len());
    let ends_sentence = |(at, mark): (usize, &str)| {
        let (before, after) = (&line[..at], &line[at + mark.len()..]);
        let after = after.trim_start_matches(['"', '”', '*', ')']);
        // Not the number of a list item, and no ellipsis.
        at > second_word
            && !before.ends_with([' ', '.'])
            && (after.is_empty() || after.starts_with([' ', '[', '\\']))
    };
    line.contains(['。', '！', '？']) || line.match_indices(['.', '!', '?']).any(ends_sentence)
}
