//! What follows a number: a unit, a counted noun, or a word that makes it a date.

use std::sync::LazyLock;

use base::words::{Tagged, word_groups};

use super::QuantityKind::{self, *};
use crate::chars::{first_word, has_capital, head, is_han, is_letter, skip_space};
use crate::vocabulary::{FUNCTION_WORDS, MONTHS};

word_groups!("reports/quantities.txt":
    CHIEF = "chief",
    MAGNITUDE_LETTER = "magnitude-letter",
    NOT_A_UNIT = "not-a-unit",
    OWN_PARTS = "own-parts",
    PARTIES = "parties",
);

/// Bytes after a number that tell its language.
const LANGUAGE_SAMPLE: usize = 2000;

static UNITS: LazyLock<Tagged<QuantityKind>> = LazyLock::new(|| {
    let groups = [
        ("percent", Percentages),
        ("money", Money),
        ("magnitude", Magnitudes),
        ("multiple", Multiples),
        ("measure", Measurements),
        ("duration", Durations),
        ("count", Counts),
        ("score", Scores),
    ];
    Tagged::of_groups(base::words::list("reports/quantities.txt"), &groups)
});

#[derive(Clone, Copy)]
pub struct Unit {
    /// From the end of the number.
    pub length: usize,
    pub kind: QuantityKind,
    /// Makes a quantity of any number, even one that touches a name or looks like a year.
    pub is_decisive: bool,
}

/// The unit that `text`, which follows a number, starts with.
pub fn after(text: &str) -> Option<Unit> {
    // `1+5+N` has no newtons.
    if text.starts_with("+N") {
        return None;
    }
    let rest = text.strip_prefix(['+', '多', '余', '几']).unwrap_or(text);
    let rest = skip_space(rest);
    if !rest.starts_with(|c: char| is_letter(c) || !c.is_ascii() || matches!(c, '%' | '-')) {
        return None;
    }
    let lead = text.len() - rest.len();
    let (mut length, mut kind) = longest(rest).or_else(|| letter(rest, lead == 0))?;
    let is_letter = kind == Magnitudes && length == 1;
    if kind == Magnitudes {
        let more = skip_space(rest[length..].strip_prefix(['+', '多', '余']).unwrap_or(&rest[length..]));
        if let Some((extra, counted)) =
            longest(more).filter(|(_, kind)| matches!(kind, Money | Counts | Measurements))
        {
            (length, kind) = (rest.len() - more.len() + extra, counted);
        }
        return Some(Unit { length: lead + length, kind, is_decisive: !is_letter });
    }
    // `3x4`, `2 x 4`, `1990s` and the `m` of `2 m/f` have no such unit.
    let is_product = kind == Multiples
        && length <= 2
        && skip_space(&rest[length..]).starts_with(|c: char| c.is_ascii_digit())
        && (lead > 0 || !rest[length..].starts_with(' '));
    let is_name = rest[..length].is_ascii()
        && rest[length..].starts_with(|c: char| c.is_ascii_digit())
        && kind != Percentages
        && !rest[length..].starts_with(['2', '3']);
    let is_decisive =
        matches!(kind, Percentages | Money) || (kind == Multiples && !rest.starts_with(['x', 'X', '×']));
    (!is_product && !is_name).then_some(Unit { length: lead + length, kind, is_decisive })
}

fn longest(text: &str) -> Option<(usize, QuantityKind)> {
    let (length, kind) = UNITS.first(text)?;
    // A capital alone, as in `3M` or `5G`, is no metre and no gram.
    let is_capital = length == 1 && has_capital(&text[..1]) && !text.starts_with(['X', 'W', 'V', 'L', 'N']);
    (!is_capital && NOT_A_UNIT.starts(text).is_none_or(|other| other < length)).then_some((length, kind))
}

fn letter(text: &str, touches: bool) -> Option<(usize, QuantityKind)> {
    let length = MAGNITUDE_LETTER.starts(text).filter(|_| touches)?;
    (!text[length..].starts_with(|c: char| c.is_ascii_digit())).then_some((length, Magnitudes))
}

/// Whether `text` makes the number before it a date, an age or a name.
pub fn is_ruled_out(text: &str) -> bool {
    let rest = skip_space(text);
    let is_english = || head(rest, LANGUAGE_SAMPLE).is_ascii();
    let is_word = NOT_A_UNIT
        .starts(rest)
        .is_some_and(|length| length <= 3 || is_english() || !starts_like_a_unit(rest));
    is_word || MONTHS.starts(rest).is_some() || text.starts_with("-year-old")
}

/// Whether the first `length` bytes of `text` only begin a longer word, as `成` begins `成本`.
pub fn starts_like_no_unit(text: &str, length: usize) -> bool {
    NOT_A_UNIT.starts(text).is_some_and(|other| other >= length)
}

fn starts_like_a_unit(text: &str) -> bool {
    UNITS.first(text).is_some_and(|(_, kind)| kind != Durations)
}

/// The length of the English noun phrase that a number before `text` would count: ` new stores`.
pub fn counted_noun(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('+').unwrap_or(text);
    for _ in 0..4 {
        rest = rest.strip_prefix(' ')?;
        let word = first_word(rest);
        if !word.starts_with(|c: char| c.is_ascii_alphabetic()) || FUNCTION_WORDS.has(word) {
            return None;
        }
        rest = &rest[word.len()..];
        let is_plural = word.len() > 3
            && word.ends_with('s')
            && !["ss", "us", "is", "series"].iter().any(|ending| word.ends_with(ending));
        if is_plural || UNITS.first(word) == Some((word.len(), Counts)) {
            return Some(text.len() - rest.len());
        }
        // `28 个 repository-level 任务` has its own unit; Chinese after an English word ends the phrase.
        if skip_space(rest).starts_with(is_han) {
            return None;
        }
    }
    None
}

/// Whether `text`, which follows a small count, speaks of the report's own parts.
pub fn is_own_parts(text: &str) -> bool {
    let near = head(text, 36);
    let phrase = match skip_space(near).starts_with(is_han) {
        true => head(near, 18),
        false => &near[..counted_noun(text).unwrap_or(0).min(near.len())],
    };
    let phrase = phrase.split(['，', '。', '、', '：']).next().unwrap_or(phrase);
    OWN_PARTS.occurs_in(phrase) || (CHIEF.occurs_in(phrase) && !PARTIES.occurs_in(phrase))
}

/// Whether the label of a row or column gives a unit: `收入（亿元）`, `Height (m)`.
pub fn is_named_in(label: &str) -> bool {
    let mut brackets = label.split(['(', '（', '/']).skip(1);
    label.contains(['%', '$'])
        || brackets.any(|inside| longest(inside).is_some_and(|(_, kind)| kind != Durations))
}
