//! Splits a block into sentences. A citation straight after a full stop stays with the sentence before it.

use base::limits::Counted;
use base::marks::{Marks, any_of};
use base::words::word_groups;

use crate::backing::Backing;
use crate::block::Layout;
use crate::chars::{first_word, has_capital, is_letter_or_digit, is_wide, last_word, skip_space};
use crate::citations::{Citation, Citations};
use crate::false_sources::Flaw;
use crate::marker_text::superscript_number;
use crate::vocabulary::{ABBREVIATIONS, FUNCTION_WORDS, LABELS};
use crate::{Extent, Sentence, fields};

word_groups!("reports/structure.txt": CLOSING_ABBREVIATIONS = "closing-abbreviations");

/// The stops within a longer run of marks and citations are judged with its first, which keeps the work linear.
const LONGEST_RUN: usize = 400;

#[inline]
fn is_closer(c: char) -> bool {
    matches!(
        c,
        '”' | '"' | '\'' | '」' | '』' | '）' | ')' | ']' | '】' | '。' | '！' | '？' | '!' | '?' | '.'
    )
}

/// Splits every block of the prose, and tells each which sentences are its own.
pub fn find(layout: &mut Layout, citations: &Citations) -> Vec<Sentence> {
    let prose = layout.prose.text();
    let stops = Marks::new(prose, |ahead| any_of!(ahead, ".", "!", "?", "。", "！", "？"));
    let (mut all, mut asides, mut hard_breaks) =
        (&citations.all[..], &citations.asides[..], &layout.hard_breaks[..]);
    let mut sentences = Vec::with_capacity(layout.blocks.len() * 2);
    for index in 0..layout.blocks.len() {
        let block = &layout.blocks[index];
        let (first, end) = (sentences.len(), block.text.end);
        let splitter = Splitter {
            prose,
            stops: &stops,
            all: take_while(&mut all, |citation| citation.text.start < end),
            asides: take_while(&mut asides, |aside| aside.start < end),
            hard_breaks: take_while(&mut hard_breaks, |&at| at < end),
        };
        if block.is_prose() {
            splitter.split(&block.text, |whole| {
                let sentence = |text| Sentence { text, block: index, whole: whole.clone() };
                match fields::split(layout, citations, &whole) {
                    Some(fields) => sentences.extend(fields.into_iter().map(sentence)),
                    None => sentences.push(sentence(whole.clone())),
                }
                Counted::Sentences.admit(sentences.len());
            });
        }
        layout.blocks[index].sentences = first..sentences.len();
    }
    sentences
}

#[inline]
fn take_while<'a, T>(rest: &mut &'a [T], test: impl Fn(&T) -> bool) -> &'a [T] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|element| test(element)).count());
    taken
}

/// What one block holds.
struct Splitter<'a> {
    prose: &'a str,
    stops: &'a Marks,
    all: &'a [Citation],
    asides: &'a [Extent],
    hard_breaks: &'a [usize],
}

impl Splitter<'_> {
    fn split(&self, block: &Extent, mut emit: impl FnMut(Extent)) {
        if self.hard_breaks.is_empty() && !block.is_empty() && self.stops.first_in(block.clone()).is_none() {
            return emit(block.clone());
        }
        let text = &self.prose[..block.end];
        let mut breaks = self
            .hard_breaks
            .iter()
            .copied()
            .filter(|&at| at > block.start && ends_at_break(text, at))
            .peekable();
        // A run of marks is judged once, at its first.
        let starts_run = |&at: &usize| !text[..at].ends_with(['.', '!', '?']);
        let mut stops = self.stops.all_in(block.clone()).filter(starts_run).peekable();
        let (mut start, mut judged) = (block.start, block.start);
        loop {
            let line_end = breaks.next_if(|&at| stops.peek().is_none_or(|&stop| at <= stop));
            let end = match line_end.or_else(|| stops.peek().copied()) {
                None => break,
                Some(at) if line_end.is_some() => (at > start).then(|| self.after_citations(text, at)),
                Some(at) => {
                    let (end, ends) = stops
                        .next()
                        .filter(|_| at >= start.max(judged))
                        .map_or((at, false), |_| self.end_at(text, start, at));
                    judged = if end - at > LONGEST_RUN { end } else { judged };
                    ends.then_some(end)
                }
            };
            if let Some(end) = end {
                emit(start..end);
                start = text.len() - skip_space(&text[end..]).len();
            }
        }
        if start < block.end {
            emit(start..block.end);
        }
    }

    /// The end of what belongs to the mark at `stop`, and whether the sentence ends there.
    fn end_at(&self, text: &str, start: usize, stop: usize) -> (usize, bool) {
        let is_ascii = text.as_bytes()[stop].is_ascii();
        let closed = text.len() - text[stop..].trim_start_matches(is_closer).len();
        let is_inside_word = match text.as_bytes().get(closed) {
            Some(next) if next.is_ascii_digit() => {
                self.asides.binary_search_by_key(&closed, |aside| aside.start).is_err()
            }
            next => next.is_some_and(u8::is_ascii_alphabetic),
        };
        if (is_ascii && is_inside_word) || self.is_inside_citation(stop) {
            return (closed, false);
        }
        let end = self.after_citations(text, closed);
        // A marker with no entry is no citation, and still no start of a sentence.
        let end = end + superscript_number(&text[end..]).map_or(0, |(_, length)| length);
        let ends =
            !is_ascii || ends_in_english(&text[start..stop], &text[stop..closed], end > closed, &text[end..]);
        (end, ends)
    }

    fn is_inside_citation(&self, at: usize) -> bool {
        let Self { all, asides, .. } = self;
        let citation = all[..all.partition_point(|citation| citation.text.start <= at)].last();
        // A link around a whole sentence may hold that sentence's own full stop.
        citation.is_some_and(|citation| at + 3 < citation.text.end)
            || asides[..asides.partition_point(|aside| aside.start <= at)]
                .last()
                .is_some_and(|aside| at < aside.end)
    }

    fn after_citations(&self, text: &str, mut end: usize) -> usize {
        let Self { all, asides, .. } = self;
        if all.is_empty() && asides.is_empty() {
            return end;
        }
        loop {
            let next = text.len() - text[end..].trim_start_matches([' ', ',', '，', '、']).len();
            let aside = asides
                .get(asides.partition_point(|aside| aside.end <= next))
                .filter(|aside| aside.start <= next);
            let link = all.get(all.partition_point(|citation| citation.text.start < next)).filter(|link| {
                // A link that more words follow starts the next sentence.
                let after = text.get(link.text.end..).unwrap_or_default();
                let stands_alone = match after.strip_prefix(' ') {
                    Some(after) => {
                        next == end
                            || after
                                .starts_with(|c: char| c.is_uppercase() || !is_letter_or_digit(c) && c != '(')
                    }
                    None => !after.starts_with(|c: char| is_letter_or_digit(c) || "'：:，,（".contains(c)),
                };
                link.text.start == next && stands_alone && link.backing != Backing::Flawed(Flaw::Image)
            });
            match aside.or(link.map(|link| &link.text)).filter(|cited| cited.end > end && next < text.len()) {
                Some(cited) => {
                    end = text.len() - text[cited.end.min(text.len())..].trim_start_matches(['。', '.']).len()
                }
                None => return end,
            }
        }
    }
}

fn ends_at_break(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(' ');
    !before.ends_with([',', '，', ':', '：', ';', '；', '、'])
        && !skip_space(&text[at..]).starts_with(char::is_lowercase)
}

fn ends_in_english(before: &str, marks: &str, is_cited: bool, after: &str) -> bool {
    let is_spaced = after.starts_with(' ');
    let after = skip_space(after);
    let (word, next) = (last_word(before), first_word(after));
    let Some(first) = after.chars().next() else { return true };
    let goes_on = first.is_lowercase() && !has_capital(next) || ",;:，；".contains(first);
    if goes_on || !(is_spaced || is_cited || is_wide(first)) {
        return false;
    }
    if !marks.starts_with('.') {
        return word != "Yahoo";
    }
    let is_ordinal = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit()) && {
        let earlier = before[..before.len() - word.len()].trim_end();
        earlier.is_empty() || earlier.ends_with([':', '：', ';', '；'])
    };
    let is_initials = !word.is_empty()
        && (word.len() == 1 || word.bytes().take(3).any(|byte| byte == b'.'))
        && word.split('.').all(|part| {
            part.len() <= 2 - usize::from(!word.contains('.'))
                && part.bytes().all(|byte| byte.is_ascii_alphabetic())
        });
    if is_cited && word != "al" {
        true
    } else if is_ordinal || ABBREVIATIONS.has(word) || marks.starts_with("..") && !has_capital(next) {
        false
    } else if word.len() == 1 && LABELS.has(last_word(before[..before.len() - 1].trim_end())) && is_initials {
        // The letter of `Series A.` is no initial.
        has_capital(next)
    } else if is_initials || CLOSING_ABBREVIATIONS.has(word) {
        has_capital(next) && FUNCTION_WORDS.has(next) && !after[next.len()..].starts_with('.')
    } else {
        true
    }
}
