//! Numbers before a unit that dates, names and cross-references have too: `2019年`, `8B`, `3 parts`.

use base::words::word_groups;

use super::Place;
use super::QuantityKind::*;
use super::digits::{MOST_OWN_PARTS, Number};
use super::lead::{self, Lead};
use super::units::{self, Unit};
use crate::chars::{is_han, skip_space};

word_groups!("reports/quantities.txt":
    AFTER_DURATIONS = "after-durations",
    AFTER_SHORT_YEARS = "after-short-years",
    BEFORE_DURATIONS = "before-durations",
    BEFORE_SHORT_YEARS = "before-short-years",
    LISTED_ITEMS = "listed-items",
    OUTLOOKS = "outlooks",
);

impl Number<'_> {
    /// Whether the number is a quantity of `unit`.
    pub fn holds_with(&self, unit: Unit, place: &impl Fn() -> Place) -> bool {
        let lead = self.lead();
        let written = skip_space(&self.after()[..unit.length]);
        if matches!(lead, Lead::Touching | Lead::Rank)
            || self.is_section_number(place)
            || self.is_clock_time()
        {
            return lead == Lead::Rank && unit.kind == Counts;
        }
        // `a week 40 hours`: an English label gives way to a real measurement.
        if lead == Lead::Label
            && (self.before().trim_end().ends_with(is_han) || !matches!(unit.kind, Measurements | Multiples))
            && !self.first.is_grouped
        {
            return false;
        }
        if self.counts_what_follows(written, unit.length, place) {
            return false;
        }
        match unit.kind {
            Durations => self.is_duration(written, unit, lead),
            Scores if self.before().trim_end().ends_with(['时', '点']) && written == "分" => false,
            Magnitudes => self.is_letter_magnitude(lead, place),
            Measurements => !self.first.could_be_year() || written.is_ascii() || self.is_round_or_cued(lead),
            Multiples => !(lead == Lead::Name && self.first.is_integer() && self.first.whole > 500),
            Scores if written == "点" => {
                self.first.whole > 24 && !self.first.could_be_year() || self.first.decimals > 0
            }
            _ if self.first.could_be_year() => self.is_round_or_cued(lead),
            _ if lead == Lead::Name && self.first.decimals > 0 && unit.kind == Counts && written != "折" => {
                false
            }
            _ => {
                !(unit.kind == Counts
                    && self.last.whole <= MOST_OWN_PARTS
                    && (self.before().trim_end().ends_with('这') || units::is_own_parts(self.after())))
            }
        }
    }

    /// `核心结论（共 4 条）`.
    pub fn counts_what_follows(&self, noun: &str, length: usize, place: &impl Fn() -> Place) -> bool {
        self.after()[length..].starts_with([')', '）'])
            && self.before().trim_end_matches([' ', '共']).ends_with(['(', '（'])
            && self.first.whole <= 3 * MOST_OWN_PARTS
            && LISTED_ITEMS.has(noun)
            && place() == Place::Title
    }

    fn is_round_or_cued(&self, lead: Lead) -> bool {
        self.first.whole.is_multiple_of(100)
            || !(1950..=2050).contains(&self.first.whole)
            || (lead == Lead::Amount && !self.before().ends_with("over "))
            || lead::is_count_cue(self.before())
            || self.after().starts_with('+')
            || (self.after().starts_with(['多', '余']) && self.first.whole.is_multiple_of(50))
    }

    fn is_duration(&self, written: &str, unit: Unit, lead: Lead) -> bool {
        let rest = &self.after()[unit.length..];
        let is_year = written == "年" && {
            let is_short_year =
                self.first.end - self.first.start == 2 && (15..=35).contains(&self.first.whole);
            let goes_on = rest.starts_with(|c: char| c.is_ascii_digit() || "QH底初末上下".contains(c));
            let is_led = match BEFORE_SHORT_YEARS.ends(self.before()) {
                Some(_) => {
                    rest.starts_with("以来")
                        || rest.starts_with(is_han) && AFTER_DURATIONS.starts(rest).is_none()
                }
                None => lead == Lead::Start && rest.starts_with("以来"),
            };
            let is_followed = AFTER_SHORT_YEARS.starts(rest).is_some()
                && lead != Lead::Amount
                && BEFORE_DURATIONS.ends(self.before()).is_none();
            let is_dated = (21..=29).contains(&self.first.whole)
                && (is_led || is_followed || OUTLOOKS.ends(self.before()).is_some());
            let goes_on = goes_on || is_dated;
            self.first.whole >= 200 && !self.first.is_grouped || (is_short_year && goes_on)
        };
        let is_decade = written == "s"
            && self.first.is_integer()
            && self.first.whole.is_multiple_of(10)
            && self.first.whole > 10
            && !self.after().starts_with(' ')
            && !self.before().ends_with("for ");
        let is_bounded =
            rest.starts_with(['内', '后', '前', '间']) || (rest.starts_with("以内") && lead != Lead::Weak);
        // Nobody plans by the minute: `30分钟内送达` is a claim.
        let is_brief = written.ends_with(['钟', '秒']);
        let is_horizon = (is_bounded && !is_brief) || (self.parts > 1 && self.first.whole == 0);
        let is_dated = self.first.could_be_year() && !self.first.whole.is_multiple_of(100);
        !(is_year || is_decade || is_horizon || is_dated || lead::is_window(self.before()))
    }

    /// `79B` is an amount, and the end of a name in `Llama 3 8B`.
    fn is_letter_magnitude(&self, lead: Lead, place: &impl Fn() -> Place) -> bool {
        let follows_version = self
            .before()
            .strip_suffix(' ')
            .is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()));
        let is_size = self.after().starts_with('B') && (lead == Lead::Name || follows_version);
        let is_part = self.after().starts_with('T') && self.first.is_integer() && lead != Lead::Amount;
        let is_period = self.first.could_be_year() && place() == Place::Index;
        let is_numbering =
            self.first.start == 0 && self.after()[1..].starts_with([')', '.']) && place() == Place::Title;
        !(is_size || is_part || is_period || is_numbering)
    }
}
