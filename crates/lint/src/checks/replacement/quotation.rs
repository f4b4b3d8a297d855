//! Other people's words, which no edit may change.

use document::chars::{head, is_wide, is_word_char, tail};
use document::{Block, Document, Extent};

/// In bytes, on each side of a phrase.
const REACH: usize = 2000;
const PAIRS: [(char, char); 5] = [('“', '”'), ('「', '」'), ('『', '』'), ('«', '»'), ('„', '“')];

/// Whether `place` of `block` is part of a quotation. Marks around the phrase alone quote nobody.
pub fn holds(document: &Document, block: &Block, place: &Extent) -> bool {
    let before = tail(document.text(&(block.text.start..place.start)), REACH);
    let after = head(document.text(&(place.end.min(block.text.end)..block.text.end)), REACH);
    let between = |(open, close): (char, char)| {
        let (_, lead) =
            before.rsplit_once(open).filter(|(_, lead)| open == close || !lead.contains(close))?;
        Some((lead, after.split_once(close)?.0))
    };
    // The mark of `12"` opens nothing.
    let is_inches = |at: usize| {
        before[..at].ends_with(|c: char| c.is_ascii_digit())
            && before[at + 1..].starts_with([' ', '-', ',', '.', ')'])
    };
    let is_open = before.match_indices('"').fold(false, |is_open, (at, _)| !is_open && !is_inches(at));
    let straight = is_open.then_some(('"', '"'));
    let mut insides =
        PAIRS.into_iter().chain(straight).filter_map(between).chain(in_single_marks(before, after));
    block.is_quoted || insides.any(|inside| inside != ("", ""))
}

/// What the marks enclose on each side. The closing one is also the apostrophe of `don't`.
fn in_single_marks<'t>(before: &'t str, after: &'t str) -> Option<(&'t str, &'t str)> {
    let closing = |text: &str| {
        text.match_indices('\'').map(|(at, _)| at).find(|at| !text[at + 1..].starts_with(is_word_char))
    };
    // Not the apostrophe of `Inc.'s` or `'90s`.
    let opens = |&(at, mark): &(usize, &str)| {
        before[..at].chars().next_back().is_none_or(|c| is_wide(c) || " ([—".contains(c))
            && !before[at + mark.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    let (at, mark) = before.rmatch_indices(['‘', '\'']).find(opens)?;
    let lead = &before[at + mark.len()..];
    closing(lead).is_none().then_some((lead, &after[..closing(after)?]))
}
