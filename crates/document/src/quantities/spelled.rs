//! Quantities in words: `三成`, `两百亿元`, `三分之一`, `five million`, `doubled`.

use base::marks::Marks;
use base::words::{self, word_groups};

use super::QuantityKind::{self, *};
use super::lead;
use super::units::{self, Unit};
use crate::chars::{drop_space, is_letter, tail};
use crate::{Document, Extent};

word_groups!("reports/quantities.txt":
    CONCRETE_COUNTS = "concrete-counts",
    FRACTIONS = "fractions-en",
    LARGE = "large-numerals-en",
    MOVES = "moves",
    MULTIPLES = "multiples-in-words",
    NUMERALS = "numerals-zh",
    POINTERS = "pointers",
    SAYINGS = "sayings",
    SCALES = "scales-en",
    SMALL = "small-numerals-en",
    STARTS = "numeral-starts",
);

/// Where a quantity in words can start.
pub fn places(document: &Document) -> Marks {
    let mut places = Marks::none(document.prose().len());
    STARTS.entries().for_each(|start| document.visit_places(start, |at| places.add(at)));
    places
}

/// Finds the quantities of `text`. `next_place` gives the first of the [`places`] from a place on.
pub fn scan(
    text: &str,
    next_place: impl Fn(usize) -> Option<usize>,
    emit: &mut impl FnMut(Extent, QuantityKind),
) {
    let mut at = 0;
    while let Some(start) = next_place(at) {
        let is_english = text.as_bytes()[start].is_ascii();
        let (end, kind) = match MULTIPLES.starts(&text[start..]) {
            Some(length) => (start + length, (SAYINGS.starts(&text[start..]).is_none()).then_some(Multiples)),
            None if is_english => english(text, start),
            None => chinese(text, start),
        };
        if let Some(kind) = kind {
            let is_hedged = !is_english
                && text[..start].ends_with(['数', '几'])
                && text[start..].starts_with(['十', '百', '千', '万', '亿']);
            emit(if is_hedged { start - '数'.len_utf8() } else { start }..end, kind);
        }
        at = end.max(start + 1);
    }
}

fn chinese_numeral(text: &str) -> usize {
    let mut length = 0;
    while let Some(more) = NUMERALS.starts(&text[length..]) {
        length += more;
        // `这一点千万要注意` has no decimals.
        let is_digit = |rest: &&str| {
            NUMERALS.starts(rest).is_some() && !rest.starts_with(['十', '百', '千', '万', '亿'])
        };
        let decimals = text[length..].strip_prefix('点').filter(is_digit);
        length += decimals.map_or(0, |_| '点'.len_utf8());
    }
    length
}

fn chinese(text: &str, start: usize) -> (usize, Option<QuantityKind>) {
    let end = start + chinese_numeral(&text[start..]);
    let (before, numeral, after) = (&text[..start], &text[start..end], &text[end..]);
    let follows_digits =
        drop_space(before).trim_end_matches(['+', '多', '余']).ends_with(|c: char| c.is_ascii_digit());
    let is_saying = || {
        !before.ends_with('数')
            && SAYINGS.starts(&text[start..]).is_some_and(|length| length >= numeral.len())
    };
    if numeral.is_empty() || follows_digits || before.ends_with('第') || is_saying() {
        return (end, None);
    }
    if let Some(rest) = after.strip_prefix("分之") {
        let parts = chinese_numeral(rest);
        let kind = if numeral == "百" { Percentages } else { Plain };
        return (text.len() - rest.len() + parts, (parts > 0).then_some(kind));
    }
    let is_hedged = before.ends_with(['数', '几', '上', '过', '近', '超', '破']);
    let is_scale = numeral.len() == 3 && numeral.starts_with(['百', '千', '万', '亿']);
    // `（亿元）` and `万吨` name a unit; `千亿级` and `上万` claim a size.
    let is_unit =
        numeral.starts_with(['万', '亿']) || (numeral.starts_with(['百', '千']) && !numeral.ends_with('亿'));
    let names_unit = (is_scale || is_unit) && !is_hedged && !after.starts_with('级')
        || tail(before, 3).ends_with(['（', '(', '/', '每']) && is_unit;
    if names_unit || (numeral == "十亿" && before.ends_with(['（', '('])) {
        return (end, None);
    }
    let is_large = numeral.contains(['十', '百', '千', '万', '亿']);
    let unit = units::after(after).filter(|_| !after.starts_with(' '));
    let kind = match unit {
        Some(unit) if is_claim(before, numeral, after, unit, is_large) => Some(unit.kind),
        _ if numeral.ends_with(['万', '亿'])
            && !(is_scale
                && before.ends_with(['上', '过', '近'])
                && unit.is_none()
                && numeral == "万"
                && after.starts_with(is_letter)) =>
        {
            return (end, Some(Magnitudes));
        }
        _ => None,
    };
    (end + unit.filter(|_| kind.is_some()).map_or(0, |unit| unit.length), kind)
}

fn is_claim(before: &str, numeral: &str, after: &str, unit: Unit, is_large: bool) -> bool {
    let is_cued = || lead::is_count_cue(before);
    let is_pointed_at = || POINTERS.ends(drop_space(before)).is_some();
    let is_article = matches!(numeral, "一" | "one" | "One");
    match unit.kind {
        _ if after.starts_with(['成', '折']) => {
            !is_large
                && (after.starts_with('成') || before.ends_with('打') || !is_article)
                && !before.ends_with(['这', '那', '统', '单', '唯'])
        }
        Percentages => {
            !after.starts_with("个点")
                || (MOVES.ends(before.trim_end_matches('了')).is_some() && !after.starts_with("个点："))
        }
        Money | Multiples | Magnitudes => true,
        Measurements => !is_article && !is_pointed_at() && (is_large || is_cued() || unit.length > 3),
        Durations => !is_article && is_cued() && !before.ends_with(['有', '了']) && !lead::is_window(before),
        Counts if is_large && numeral != "十" => {
            let is_own = numeral.len() <= 6 && numeral.starts_with('十') && units::is_own_parts(after);
            !is_pointed_at() && !is_own
        }
        Counts => !is_article && is_cued() && CONCRETE_COUNTS.starts(after.trim_start()).is_some(),
        _ => false,
    }
}

fn english(text: &str, start: usize) -> (usize, Option<QuantityKind>) {
    let (mut end, mut is_large, mut has_scale) = (start, false, false);
    let mut rest = &text[start..];
    loop {
        let (large, scale) = (LARGE.starts(rest), SCALES.starts(rest));
        let Some(length) = SMALL.starts(rest).or(large).or(scale) else { break };
        (is_large, has_scale) = (is_large || large.is_some(), has_scale || scale.is_some());
        end = text.len() - rest.len() + length;
        let Some(next) = text[end..].strip_prefix([' ', '-']) else { break };
        rest = next;
    }
    let (before, numeral, after) = (&text[..start], &text[start..end], &text[end..]);
    let has_article = before.ends_with(" a ") || before == "A ";
    if numeral.is_empty() {
        let part = FRACTIONS.starts(rest).map(|length| rest[..length].trim_end_matches(" of").len());
        return match part.filter(|&length| has_article && rest[length..].starts_with(" of ")) {
            Some(length) => (start + length, Some(Plain)),
            None => fold(text, start),
        };
    }
    if SCALES.starts(numeral).is_some() {
        return (end, (has_article && !after.starts_with('-')).then_some(Magnitudes));
    }
    if let Some(length) = after
        .strip_prefix([' ', '-'])
        .and_then(|rest| FRACTIONS.starts(rest))
        .filter(|&length| !after[1 + length..].starts_with('-') && !after[1 + length..].starts_with(" party"))
    {
        return (end + 1 + length, Some(Plain));
    }
    if let Some(length) = whole_of_a_share(numeral, after) {
        return (end + length, Some(Plain));
    }
    match units::after(after) {
        Some(unit) if is_claim(before, numeral, after, unit, is_large || has_scale) => {
            (end + unit.length, Some(unit.kind))
        }
        _ if has_scale => (end, Some(Magnitudes)),
        _ => {
            let counted = units::counted_noun(after).filter(|_| POINTERS.ends(drop_space(before)).is_none());
            let is_reported = |length: usize| {
                !numeral.eq_ignore_ascii_case("one")
                    && lead::is_count_cue(before)
                    && CONCRETE_COUNTS.ends(&after[..length]).is_some()
            };
            let counted =
                counted.filter(|&length| (is_large && !units::is_own_parts(after)) || is_reported(length));
            (end + counted.unwrap_or(0), counted.map(|_| Counts))
        }
    }
}

/// The length of the ` in five` of `one in five`, or the ` out of ten` of `nine out of ten`.
fn whole_of_a_share(part: &str, after: &str) -> Option<usize> {
    let rest = after.strip_prefix(" out of ").or_else(|| after.strip_prefix(" in "))?;
    let rest = rest.strip_prefix("every ").unwrap_or(rest);
    let length = SMALL.starts(rest).or_else(|| LARGE.starts(rest))?;
    // `one in two weeks` tells when.
    let is_time = units::after(&rest[length..]).is_some_and(|unit| unit.kind == Durations);
    (SMALL.has(part) && !rest.starts_with("one") && !is_time).then_some(after.len() - rest.len() + length)
}

/// `tenfold`. Smaller ones mostly mean "in three parts".
fn fold(text: &str, start: usize) -> (usize, Option<QuantityKind>) {
    let end = start + words::token_length(&text[start..]);
    let numeral = text[start..end].strip_suffix("fold");
    let is_numeral =
        numeral.is_some_and(|numeral| [&SMALL, &LARGE, &SCALES].iter().any(|words| words.has(numeral)));
    (
        end,
        (is_numeral && !text[..start].ends_with(" is ") && !text[..start].ends_with(" are "))
            .then_some(Multiples),
    )
}
