//! Splits a block into sentences. A citation straight after a full stop stays with the sentence before it.

use super::Extent;
use super::block::starting_in;
use super::chars::{first_word, has_capital, is_wide, last_word, skip_space};
use super::citations::{Backing, Citations, Flaw};
use super::vocabulary::{ABBREVIATIONS, FUNCTION_WORDS};
use crate::words::word_groups;

word_groups!("reports/structure.txt": CLOSING_ABBREVIATIONS = "closing-abbreviations");

const CLOSERS: [char; 15] =
    ['”', '"', '\'', '」', '』', '）', ')', ']', '】', '。', '！', '？', '!', '?', '.'];

pub struct Splitter<'a> {
    pub prose: &'a str,
    pub citations: &'a Citations,
    pub hard_breaks: &'a [usize],
}

impl Splitter<'_> {
    pub fn split(&self, block: &Extent, mut emit: impl FnMut(Extent)) {
        let text = &self.prose[..block.end];
        let breaks = starting_in(self.hard_breaks, block, |&at| at).iter().copied();
        let mut breaks = breaks.filter(|&at| at > block.start && ends_at_break(text, at)).peekable();
        let mut stops = stops(text, block.start).peekable();
        let mut start = block.start;
        loop {
            let line_end = breaks.next_if(|&at| stops.peek().is_none_or(|&stop| at <= stop));
            let end = match line_end.or_else(|| stops.peek().copied()) {
                None => break,
                Some(at) if line_end.is_some() => (at > start).then(|| self.after_citations(text, at)),
                Some(at) => stops.next().filter(|_| at >= start).and_then(|_| self.end_at(text, start, at)),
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

    /// The end of the sentence, if the mark at `stop` ends it.
    fn end_at(&self, text: &str, start: usize, stop: usize) -> Option<usize> {
        let is_ascii = text.as_bytes()[stop].is_ascii();
        let closed = text.len() - text[stop..].trim_start_matches(CLOSERS).len();
        if is_ascii && text[closed..].starts_with(|c: char| c.is_ascii_alphabetic())
            || self.is_inside_citation(stop)
        {
            return None;
        }
        let end = self.after_citations(text, closed);
        let ends =
            !is_ascii || ends_in_english(&text[start..stop], &text[stop..closed], end > closed, &text[end..]);
        ends.then_some(end)
    }

    fn is_inside_citation(&self, at: usize) -> bool {
        let Citations { all, asides, .. } = self.citations;
        let citation = all[..all.partition_point(|citation| citation.text.start <= at)].last();
        // A link around a whole sentence may hold that sentence's own full stop.
        citation.is_some_and(|citation| at + 3 < citation.text.end)
            || asides[..asides.partition_point(|aside| aside.start <= at)]
                .last()
                .is_some_and(|aside| at < aside.end)
    }

    fn after_citations(&self, text: &str, mut end: usize) -> usize {
        let Citations { all, asides, .. } = self.citations;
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
                                .starts_with(|c: char| c.is_uppercase() || !c.is_alphanumeric() && c != '(')
                    }
                    None => !after.starts_with(|c: char| c.is_alphanumeric() || "'：:，,（".contains(c)),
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

/// The marks from `start` on that can end a sentence.
fn stops(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let bytes = &text.as_bytes()[start..];
    let mut ascii = memchr::memchr3_iter(b'.', b'!', b'?', bytes).peekable();
    let wide = memchr::memchr2_iter(0xE3, 0xEF, bytes);
    let mut wide = wide.filter(move |&at| text[start + at..].starts_with(['。', '！', '？'])).peekable();
    std::iter::from_fn(move || {
        ascii.next_if(|at| wide.peek().is_none_or(|wide| at < wide)).or_else(|| wide.next())
    })
    .map(move |at| start + at)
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
        && word.split('.').all(|part| {
            part.len() <= 2 - usize::from(!word.contains('.'))
                && part.bytes().all(|byte| byte.is_ascii_alphabetic())
        });
    if is_cited && word != "al" {
        true
    } else if is_ordinal || ABBREVIATIONS.has(word) || marks.starts_with("..") && !has_capital(next) {
        false
    } else if is_initials || CLOSING_ABBREVIATIONS.has(word) {
        has_capital(next) && FUNCTION_WORDS.has(next) && !after[next.len()..].starts_with('.')
    } else {
        true
    }
}
