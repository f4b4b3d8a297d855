//! What a figure's digits and unit leave open: its sign, what it is a rate of, and which end of a change it is.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};
use document::chars::{drop_space, last_word, skip_space, tail};
use document::figures::{Figure, Unit};

use super::rate::Rate;

word_groups!("reports/pages.txt":
    BELOW_ZERO = "below-zero",
    CHANGE_STARTS = "change-starts",
    COPULAS = "copulas",
    FALLS = "falls",
    LEVEL_LEADS = "level-leads",
    LOSSES = "losses",
    PERCENT = "percent",
    POINTS = "points",
    THRESHOLDS = "thresholds",
);

static SHARE_BASES: LazyLock<Tagged<usize>> =
    LazyLock::new(|| Tagged::of_synonyms(words::list("reports/pages.txt"), "share-bases"));

/// In bytes: what may stand between a figure and its base, or between the two figures of a change.
const REACH: usize = 40;

/// Each part is unset where the text does not say it plainly.
pub struct Basis {
    sign: Option<Sign>,
    rate: Rate,
    bound: Option<(Ordering, f64)>,
    share_base: Option<usize>,
    /// The values of "from A to B", if it is one of them.
    change: Option<(f64, f64)>,
    is_change_in_percent: bool,
    is_change_in_points: bool,
}

struct Sign {
    is_negative: bool,
    /// The last word of what it is the sign of. A premium of -3% is a discount of 3%.
    measure: String,
}

impl Basis {
    /// Of the figure at `place`, which `is_change` if it says how far something rose or fell.
    pub fn of(text: &str, place: &Range<usize>, figures: &[Figure], is_change: bool) -> Self {
        let (figure, after) = (&text[place.clone()], skip_space(&text[place.end..]));
        let is_in_points =
            POINTS.ends(figure).or_else(|| POINTS.starts(after.trim_start_matches('-'))).is_some()
                && !figure.contains("basis");
        let lead =
            tail(&text[..place.start], REACH).rsplit(['，', '。', '；', '（']).next().unwrap_or_default();
        Self {
            share_base: SHARE_BASES.tags_in(lead).last(),
            change: change_at(text, place, figures),
            sign: Sign::of(text, place),
            rate: Rate::after(after),
            bound: bound_at(text, place, figures),
            is_change_in_percent: is_change && !is_in_points && PERCENT.ends(figure).is_some(),
            is_change_in_points: is_change && is_in_points,
        }
    }

    pub fn has_a_way(&self) -> bool {
        self.sign.is_some() || self.change.is_some() || self.bound.is_some()
    }

    pub fn goes_the_other_way(&self, stated: &Self) -> bool {
        let (signs, changes) = (self.sign.as_ref().zip(stated.sign.as_ref()), self.change.zip(stated.change));
        signs.is_some_and(|(own, theirs)| {
            own.measure == theirs.measure && own.is_negative != theirs.is_negative
        }) || changes.is_some_and(|((from, to), theirs)| from != to && (to, from) == theirs)
            || self.bound.is_some_and(|(way, value)| stated.bound == Some((way.reverse(), value)))
    }

    /// A page may write `%` for points, and a report that mends that is right.
    pub fn has_other_unit(&self, stated: &Self) -> bool {
        self.rate.differs_from(&stated.rate)
            || self.share_base.zip(stated.share_base).is_some_and(|(own, theirs)| own != theirs)
            || (self.is_change_in_percent && stated.is_change_in_points)
    }
}

/// Only of a share that is stated. A rule's threshold may be named from either side.
fn bound_at(text: &str, place: &Range<usize>, figures: &[Figure]) -> Option<(Ordering, f64)> {
    let figure = figures.iter().find(|it| it.text == *place && it.amounts[0].unit == Unit::Percent)?;
    figure.bound().filter(|_| !THRESHOLDS.occurs_in(text)).map(|way| (way, figure.amounts[0].value))
}

fn change_at(text: &str, place: &Range<usize>, figures: &[Figure]) -> Option<(f64, f64)> {
    figures.windows(2).filter(|pair| pair.iter().any(|it| it.text == *place)).find_map(|pair| {
        let between = text.get(pair[0].text.end..pair[1].text.start).filter(|it| it.len() <= REACH)?;
        CHANGE_STARTS
            .ends(drop_space(&text[..pair[0].text.start]))
            .and(LEVEL_LEADS.ends(drop_space(between)))?;
        Some((pair[0].amounts[0].value, pair[1].amounts[0].value))
    })
}

/// `$-7.26 million`.
pub fn has_minus_after_currency(figure: &str) -> bool {
    figure.split(|c: char| c.is_ascii_digit()).next().is_some_and(|currency| currency.ends_with('-'))
}

impl Sign {
    /// Only after "was" and the like. Elsewhere a dash may be punctuation, and a statement prints each outflow with one.
    fn of(text: &str, place: &Range<usize>) -> Option<Self> {
        let (before, figure) = (&text[..place.start], &text[place.clone()]);
        let lead = drop_space(before.strip_suffix('-').unwrap_or(before));
        let subject = drop_space(&lead[..lead.len() - COPULAS.ends(lead)?]);
        let measure =
            Some(last_word(subject)).filter(|word| !word.is_empty()).unwrap_or(tail(subject, "利润率".len()));
        let is_negative = before.ends_with('-') || has_minus_after_currency(figure);
        let says_so_in_words = || [&BELOW_ZERO, &FALLS, &LOSSES].iter().any(|words| words.occurs_in(text));
        (is_negative || !says_so_in_words()).then(|| Self { is_negative, measure: measure.to_lowercase() })
    }
}
