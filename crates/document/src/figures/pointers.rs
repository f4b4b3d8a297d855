//! Numbers of a page that are no figures: dates, times, list numbers, markers and parts of names.

use super::{Figure, Unit};
use crate::chars::{drop_space, leading_digits, tail};
use crate::quantities::lead::{self, Lead};
use crate::quantities::{Numeral, units};

/// Whether the digits at `start`, which were read as `figure`, only point at or name something.
pub fn is_pointer(text: &str, start: usize, figure: &Figure) -> bool {
    if matches!(figure.amounts[0].unit, Unit::Money(_) | Unit::Percent | Unit::Rank) {
        return false;
    }
    let numeral = Numeral::read(text, start);
    let (before, after) = (&text[..start], &text[numeral.end..]);
    let is_bare = figure.text.end <= numeral.end;
    // `2.500.000` is no version.
    let is_code = numeral.is_code && (figure.amounts[0].value < 1e6 || text[start..].starts_with('0'));
    if (is_code && is_bare) || is_in_a_date(before, &numeral, after) || is_part_of_a_name(before) {
        return true;
    }
    if numeral.could_be_year() && numeral.decimals == 0 {
        return is_year(before, &numeral, figure);
    }
    let lead = before.trim_end_matches([' ', '#', '(', '（']);
    let is_list_number = (lead.is_empty() || lead.ends_with('\n'))
        && numeral.whole < 100
        && numeral.is_integer()
        && after.starts_with(['.', ')', '）', '、']);
    let is_marker = before.ends_with(['[', '【', '^']) && after.starts_with([']', '】', ',']);
    let is_labelled = || lead::classify(before) == Lead::Label && !numeral.is_grouped && numeral.whole < 1000;
    is_bare
        && (is_list_number
            || is_marker
            || (!numeral.is_grouped && units::is_ruled_out(after))
            || is_labelled())
}

/// `H100`, `GPT-4`, `v2.1`.
fn is_part_of_a_name(before: &str) -> bool {
    let stem = before.strip_suffix(['-', '.', '_']).unwrap_or(before);
    // The second half of `100ms-2s` is a figure.
    let is_range = stem.len() < before.len()
        && tail(stem, 6)
            .trim_end_matches(|c: char| c.is_ascii_alphabetic())
            .ends_with(|c: char| c.is_ascii_digit());
    stem.ends_with(|c: char| c.is_ascii_alphabetic()) && !is_range && lead::classify(before) == Lead::Touching
}

fn is_year(before: &str, numeral: &Numeral, figure: &Figure) -> bool {
    let is_cued = || lead::announces_a_level(before) || lead::classify(before) == Lead::Amount;
    match figure.amounts[0].unit {
        Unit::Measure("year" | "second") => true,
        Unit::Count => !(numeral.whole.is_multiple_of(100) || is_cued() || figure.is_counted_in_chinese),
        Unit::Unstated => !(figure.is_scaled || is_cued() || drop_space(before).ends_with('|')),
        _ => false,
    }
}

/// `2025-02-13`, `13/02/2025`, `2025.6.1`, `15:39`.
fn is_in_a_date(before: &str, numeral: &Numeral, after: &str) -> bool {
    let is_chain = |c: &char| matches!(c, '0'..='9' | '-' | '/' | ':');
    let start = before.chars().rev().take(12).take_while(is_chain).count();
    let end = after.chars().take(12).take_while(is_chain).count();
    let (before, after) = (before[before.len() - start..].trim_start_matches(['-', '/', ':']), &after[..end]);
    let after = after.trim_end_matches(['-', '/', ':']);
    if before.is_empty() && after.is_empty() || numeral.decimals > 0 || numeral.is_grouped {
        return false;
    }
    let chain = format!("{before}{}{after}", numeral.whole);
    let parts: Vec<u64> =
        chain.split(['-', '/', ':']).filter_map(|part| leading_digits(part).parse().ok()).collect();
    let is_year = |part: &u64| (1800..=2100).contains(part);
    match parts[..] {
        [hour, minute, ..] if chain.contains(':') => hour != 1 && hour <= 24 && minute < 60 && minute != 1,
        [year, month] => is_year(&year) && month <= 31,
        _ => parts.iter().any(is_year) && parts.iter().all(|part| is_year(part) || *part <= 31),
    }
}
