//! What a figure's digits and unit leave open: its sign, the period that it is for, and points against percent.

use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};
use document::chars::{drop_space, skip_space};

word_groups!("reports/pages.txt": BELOW_ZERO = "below-zero", COPULAS = "copulas", FALLS = "falls", LOSSES = "losses");
word_groups!("reports/arithmetic.txt": POINTS = "points");

/// Tagged with their line.
static PERIODS: LazyLock<Tagged<usize>> = LazyLock::new(|| {
    let lines = words::group(words::list("reports/pages.txt"), "rate-periods").enumerate();
    Tagged::new(lines.flat_map(|(index, line)| line.split(", ").map(move |word| (word, index))))
});

/// Each part is unset where the text does not say it plainly.
pub struct Basis {
    is_negative: Option<bool>,
    period: Option<usize>,
    is_in_points: Option<bool>,
}

impl Basis {
    /// Of the figure at `place`, which `is_change` if it says how far something rose or fell.
    pub fn of(text: &str, place: &Range<usize>, is_change: bool) -> Self {
        let (before, figure, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
        let is_in_points =
            || POINTS.ends(figure).is_some_and(|length| !figure[figure.len() - length..].starts_with("pct"));
        // `+5%pt` is in points.
        let is_in_percent = figure.ends_with('%') && !skip_space(after).starts_with('p');
        Self {
            is_negative: is_negative(text, before),
            period: PERIODS.first(skip_space(after)).map(|(_, period)| period),
            is_in_points: (is_change && (is_in_percent || is_in_points())).then_some(!is_in_percent),
        }
    }

    pub fn has_other_sign(&self, other: &Self) -> bool {
        differ(self.is_negative, other.is_negative)
    }

    pub fn has_other_unit(&self, other: &Self) -> bool {
        differ(self.period, other.period) || differ(self.is_in_points, other.is_in_points)
    }
}

fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

/// Only after "was" and the like. Elsewhere a dash may be punctuation, and a statement prints each outflow with one.
fn is_negative(text: &str, before: &str) -> Option<bool> {
    let unsigned = before.strip_suffix('-');
    COPULAS.ends(drop_space(unsigned.unwrap_or(before)))?;
    let says_so_in_words = || [&BELOW_ZERO, &FALLS, &LOSSES].iter().any(|words| words.occurs_in(text));
    (unsigned.is_some() || !says_so_in_words()).then_some(unsigned.is_some())
}
