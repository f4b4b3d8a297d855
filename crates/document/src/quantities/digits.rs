//! Decides, for each number in digits, whether it is a quantity.

use base::words::word_groups;

use super::Place;
use super::QuantityKind::{self, *};
use super::lead::{self, Lead};
use super::numeral::{Joint, Numeral};
use super::units::{self, Unit};
use crate::Extent;
use crate::chars::{drop_space, has_capital, is_letter, last_word, skip_space, tail};
use crate::vocabulary::MONTHS;

word_groups!("reports/quantities.txt":
    FIXED_NAMES = "fixed-names",
    NAMED_BY_A_PERCENTAGE = "named-by-a-percentage",
    NUMBERED_NAMES = "numbered-names",
);

/// Counts above this are never about the report's own parts.
pub(super) const MOST_OWN_PARTS: u64 = 12;

/// Finds the quantities of `text`. `next_digit` gives the first digit from a place on.
pub fn scan(
    text: &str,
    next_digit: impl Fn(usize) -> Option<usize>,
    place: impl Fn() -> Place,
    emit: &mut impl FnMut(Extent, QuantityKind),
) {
    let mut at = 0;
    while let Some(start) = next_digit(at) {
        let number = Number::read(text, start);
        at = number.last.end;
        if let Some((extent, kind)) = number.quantity(&place) {
            at = extent.end.max(at);
            emit(extent, kind);
        } else if let Some(length) = FIXED_NAMES.starts(&text[number.first.start..]) {
            at = at.max(number.first.start + length);
        }
    }
}

/// A numeral, or several joined into a range, a fraction, a time or a date.
pub(super) struct Number<'t> {
    pub text: &'t str,
    pub first: Numeral,
    pub last: Numeral,
    pub joint: Option<Joint>,
    pub parts: usize,
    unit: Option<Unit>,
}

impl<'t> Number<'t> {
    fn read(text: &'t str, start: usize) -> Self {
        let first = Numeral::read(text, start);
        let mut number = Self { text, first, last: first, joint: None, parts: 1, unit: None };
        while let Some((joint, next)) = number.last.joined(text).filter(|(_, next)| !number.ends_before(next))
        {
            (number.last, number.parts) = (next, number.parts + 1);
            number.joint.get_or_insert(joint);
        }
        number.unit = units::after(number.after());
        number
    }

    /// Whether `next` is a number of its own, though a joint leads to it.
    fn ends_before(&self, next: &Numeral) -> bool {
        let (first, after) = (self.first, &self.text[next.end..]);
        let is_joined_by = |word: &str| self.text[..next.start].ends_with(word);
        match (first.could_be_year(), next.could_be_year()) {
            // `6 in 2019`, `4.5 到 2020 年`.
            (false, true) if is_joined_by(" in ") && !next.whole.is_multiple_of(1000) => return true,
            (false, true) if !first.is_integer() && skip_space(after).starts_with('年') => return true,
            // `in 2015 to 223`.
            (true, false) if is_joined_by(" to ") && (100..first.whole).contains(&next.whole) => return true,
            // `mid-2027 ~450t`.
            (true, false) if is_joined_by(" ~") && !first.whole.is_multiple_of(100) && next.whole > 31 => {
                return true;
            }
            _ => {}
        }
        // The year in `from 2019 to 35%` and the name in `GPT-4 to 35%` start no range.
        let is_round_range = first.whole.is_multiple_of(100) && next.whole > first.whole;
        let is_named =
            || tail(self.before(), 8).trim_end_matches('-').ends_with(|c: char| c.is_ascii_alphabetic());
        (first.could_be_year() && !is_round_range || is_named())
            && lead::currency(self.before()).is_none()
            && units::after(after).is_some_and(|unit| unit.is_decisive)
    }

    #[inline]
    pub fn before(&self) -> &'t str {
        &self.text[..self.first.start]
    }

    #[inline]
    pub fn after(&self) -> &'t str {
        &self.text[self.last.end..]
    }

    fn quantity(&self, place: &impl Fn() -> Place) -> Option<(Extent, QuantityKind)> {
        let Self { first, last, .. } = *self;
        let end = last.end + self.unit.map_or(0, |unit| unit.length);
        if let Some(symbol) = lead::currency(self.before()).filter(|_| !self.is_dated_currency()) {
            let unit = self.unit.filter(|unit| unit.is_decisive || unit.length <= 2);
            return Some((first.start - symbol..unit.map_or(last.end, |_| end), Money));
        }
        let is_fixed = |start: usize| {
            FIXED_NAMES.starts(&self.text[start..]).is_some_and(|length| start + length >= end)
        };
        if first.is_code
            || self.is_denominator()
            || self.is_grade()
            || (lead::is_about_the_report(self.before())
                && !self.unit.is_some_and(|unit| matches!(unit.kind, Percentages | Money)))
            || is_fixed(first.start)
            || (self.unit.is_none_or(|unit| unit.kind == Counts)
                && NUMBERED_NAMES.ends(&self.text[..last.end]).is_some())
            || (self.joint == Some(Joint::Slash) && is_fixed(last.start))
        {
            return None;
        }
        if self.is_hash_rank(place) {
            return Some((first.start - 1..last.end, Ranks));
        }
        match self.unit {
            Some(unit) if unit.is_decisive && !self.is_section_number(place) => {
                Some((first.start..end, unit.kind))
            }
            Some(unit) => self.holds_with(unit, place).then_some((first.start..end, unit.kind)),
            None => self.without_unit(place).map(|(length, kind)| (first.start..last.end + length, kind)),
        }
    }

    /// `普氏62%指数`, `95% CI`.
    fn is_grade(&self) -> bool {
        let name =
            self.after().strip_prefix('%').and_then(|rest| NAMED_BY_A_PERCENTAGE.starts(skip_space(rest)));
        name.is_some()
            && self.parts == 1
            && self.first.whole >= 50
            && !matches!(self.lead(), Lead::Amount | Lead::Weak)
    }

    /// The `100km` of `L/100km` is part of a unit.
    fn is_denominator(&self) -> bool {
        let before = self.before();
        let is_per = before.ends_with("per ")
            || before.ends_with('每')
            || before
                .strip_suffix('/')
                .is_some_and(|unit| unit.ends_with(|c| is_letter(c) || "$€£¥".contains(c)));
        is_per && self.first.decimals == 0 && [1, 10, 100, 1000, 100_000].contains(&self.first.whole)
    }

    /// `人民币2024年`, `USD 2024`.
    fn is_dated_currency(&self) -> bool {
        let is_word = self.before().trim_end().ends_with(is_letter);
        is_word
            && self.first.could_be_year()
            && !self.unit.is_some_and(|unit| unit.is_decisive)
            && !self.first.whole.is_multiple_of(100)
    }

    /// `2.1 万亿赛道` in a heading.
    pub fn is_section_number(&self, place: &impl Fn() -> Place) -> bool {
        self.first.start == 0
            && self.parts == 1
            && self.first.whole < 30
            && self.after().starts_with(' ')
            && match place() {
                Place::Title => self.first.decimals > 0 || self.unit.is_none_or(|unit| !unit.is_decisive),
                Place::Prose => {
                    self.first.decimals > 0
                        && self.unit.is_none_or(|unit| matches!(unit.kind, Counts | Scores))
                }
                _ => false,
            }
            && !self.unit.is_some_and(|unit| self.after()[..unit.length].is_ascii() && unit.is_decisive)
    }

    /// What stands before the number, as far as the number itself allows.
    pub fn lead(&self) -> Lead {
        match lead::classify(self.before()) {
            Lead::Touching if self.unit.is_some() && self.ends_a_range() => Lead::Other,
            Lead::Weak | Lead::Other if self.is_next_of_a_label() => Lead::Label,
            // `In May 300 workers left`: no day and no year.
            Lead::Label
                if self.first.whole > 99
                    && !self.first.could_be_year()
                    && MONTHS.ends(drop_space(self.before())).is_some() =>
            {
                Lead::Other
            }
            lead => lead,
        }
    }

    /// The `4` of `Grade 3 or 4`.
    fn is_next_of_a_label(&self) -> bool {
        let listed = [" or ", " and "].iter().find_map(|link| self.before().strip_suffix(link));
        let label = listed.and_then(|text| text.strip_suffix(|c: char| c.is_ascii_digit()));
        self.first.whole < 10
            && self.unit.is_none()
            && label
                .is_some_and(|it| has_capital(last_word(drop_space(it))) && lead::classify(it) == Lead::Label)
    }

    /// The second half of `100ms-2s`.
    fn ends_a_range(&self) -> bool {
        let start = self.before().strip_suffix('-').map_or("", last_word);
        let unit = start.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        unit.len() < start.len() && units::after(unit).is_some_and(|found| found.length == unit.len())
    }

    pub fn is_clock_time(&self) -> bool {
        self.joint == Some(Joint::Colon)
            && self.last.end - self.last.start == 2
            && self.first.whole <= 24
            && self.last.whole < 60
            && self.last.is_integer()
    }
}
