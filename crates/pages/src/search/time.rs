//! The year and the quarter that a sentence or a row gives a figure.

use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};
use document::chars::{drop_space, leading_digits, short_fiscal_year};
use document::figures::Figure;

word_groups!("reports/pages.txt":
    BASE_LEADS = "base-leads",
    EARLY_MONTHS = "early-months",
    FISCAL = "fiscal",
    OTHER_TIMES = "other-times",
    OTHER_YEARS = "other-years",
    PERIOD_ENDS = "period-ends",
    RELEASES = "releases",
    YEAR_BEFORE = "year-before",
    YEAR_LEADS = "year-leads",
);

/// Tagged with their number.
static QUARTERS: LazyLock<Tagged<usize>> = LazyLock::new(|| {
    let names = words::group(base::words::list("reports/pages.txt"), "quarters");
    let names: Vec<&str> = names.into_iter().collect();
    let each = names.len() / 4;
    Tagged::new(names.into_iter().enumerate().map(|(index, name)| (name, index / each + 1)))
});

#[derive(Clone, Copy)]
pub struct Year {
    pub number: u16,
    /// It stands in the figure's own clause, or over its column.
    pub is_close: bool,
    is_fiscal: bool,
    /// `2024/25` names two years.
    is_split: bool,
    /// It is that of a day on which the year before may be reported.
    is_early_day: bool,
}

impl Year {
    fn at(text: &str, at: &Range<usize>, is_close: bool) -> Self {
        let is_split =
            text[at.end..].strip_prefix(['/', '-', '–']).is_some_and(|rest| leading_digits(rest).len() == 2);
        let (is_fiscal, is_early_day) = (FISCAL.occurs_in(text), is_early_day(text, at));
        Self { number: number_of(text, at), is_close, is_fiscal, is_split, is_early_day }
    }

    /// Whether this year of a claim may be the one that a page has `given`.
    pub fn may_be(&self, given: &Self) -> bool {
        let slack = u16::from(self.is_fiscal != given.is_fiscal || self.is_split || given.is_split);
        self.number.abs_diff(given.number) <= slack || (given.is_early_day && self.number + 1 == given.number)
    }
}

/// `year` is one of [`years_in`].
pub fn number_of(text: &str, year: &Range<usize>) -> u16 {
    let written = &text[year.clone()];
    short_fiscal_year(written).or_else(|| written.parse().ok()).unwrap_or_default()
}

/// `February 20, 2026`, `20 February 2026` or `2026年2月20日`.
fn is_early_day(text: &str, year: &Range<usize>) -> bool {
    let without_day = |text| drop_space(str::trim_end_matches(text, |c: char| c.is_ascii_digit()));
    let before = text[..year.start].trim_end_matches([' ', ',']);
    let in_english = || {
        let month = without_day(before);
        let lead = without_day(drop_space(&month[..month.len() - EARLY_MONTHS.ends(month)?]));
        before[lead.len()..].contains(|c: char| c.is_ascii_digit()).then_some(lead)
    };
    let in_chinese = || {
        let day =
            text[year.end..].strip_prefix('年')?.strip_prefix(['1', '2', '3', '4'])?.strip_prefix('月')?;
        day[leading_digits(day).len()..].starts_with('日').then_some(before)
    };
    in_english()
        .or_else(in_chinese)
        .is_some_and(|lead| PERIOD_ENDS.ends(lead).is_none() && RELEASES.occurs_in(text))
}

pub fn years_in<'t>(text: &'t str, figures: &'t [Figure]) -> impl Iterator<Item = Range<usize>> {
    let starting = |century: &'static [u8; 2]| {
        memchr::memchr_iter(century[0], text.as_bytes())
            .filter(move |&at| text.as_bytes()[at..].starts_with(century))
    };
    let starts = starting(b"20").chain(starting(b"19")).map(|at| at..at + 4);
    let whole = starts.filter(move |year| {
        leading_digits(&text[year.start..]).len() == 4
            && !text[..year.start].ends_with(|c: char| c.is_ascii_digit() || c == '.')
            && !figures.iter().any(|figure| figure.text.contains(&year.start))
    });
    let short = starting(b"FY").filter(move |&at| short_fiscal_year(&text[at..]).is_some());
    whole.chain(short.map(|at| at..at + 4))
}

/// The only year of the clause, if it is that of what the figure is compared with: "up 23% from $39m in 2024".
pub fn base_year<'y>(
    text: &str,
    place: &Range<usize>,
    clause: &Range<usize>,
    all: &'y [Range<usize>],
    is_change: bool,
) -> Option<&'y Range<usize>> {
    let mut in_clause = all.iter().filter(|year| clause.contains(&year.start));
    let year = in_clause.next().filter(|_| in_clause.next().is_none())?;
    let is_base = match text.get(place.end..year.start) {
        // "$9m from exports in 2024" compares nothing.
        Some(between) => BASE_LEADS.find_all(between).any(|lead| {
            let rest = &between[lead.end..];
            !between.contains(" to ") && (is_change || rest.contains(|c: char| c.is_ascii_digit()))
        }),
        None => is_change && BASE_LEADS.ends(text[..year.start].trim_end()).is_some(),
    };
    is_base.then_some(year)
}

/// A change is of the sentence's one other year, if that comes before it.
pub fn year_of_change(
    text: &str,
    place: &Range<usize>,
    base: &Range<usize>,
    all: &[Range<usize>],
) -> Option<Year> {
    let mut others = all.iter().filter(|year| number_of(text, year) != number_of(text, base));
    let year = others.next().filter(|year| year.end <= place.start && others.next().is_none())?;
    let is_own = OTHER_YEARS.ends(text[..year.start].trim_end()).is_none();
    is_own.then(|| Year::at(text, year, true))
}

pub fn year_of(
    text: &str,
    place: &Range<usize>,
    clause: &Range<usize>,
    all: &[Range<usize>],
    labels: &[&str],
) -> Option<Year> {
    let year = |text: &str, at: &Range<usize>, is_close| {
        OTHER_YEARS.ends(text[..at.start].trim_end()).is_none().then(|| Year::at(text, at, is_close))
    };
    let in_clause: Vec<_> = all.iter().filter(|year| clause.contains(&year.start)).collect();
    let is_relative = |range: Range<usize>| OTHER_TIMES.occurs_in(&text[range]);
    if all.is_empty() && labels.is_empty() {
        return None;
    }
    let follows = |year: &&&Range<usize>| {
        let is_one = !text[year.end..].starts_with(" and 20") && !text[year.end..].starts_with(['-', '–']);
        is_one && text.get(place.end..year.start).is_some_and(|between| YEAR_LEADS.has(between.trim()))
    };
    let lead = text[..place.start].trim_end().trim_end_matches(['的', '为', '是']);
    match (&in_clause[..], all) {
        // "From $2m in 2023 to $9m by 2030."
        ([_, _, ..], _) if let Some(own) = in_clause.iter().find(follows) => Some(Year::at(text, own, true)),
        // `较2023年的90万辆` dates its own figure.
        ([.., last], _) if text.get(last.end..place.start).is_some_and(|it| it.trim() == "年的") => {
            Some(Year::at(text, last, true))
        }
        ([], [only])
            if YEAR_BEFORE.ends(lead).is_some() && lead.len() < text[..place.start].trim_end().len() =>
        {
            year(text, only, true).map(|year| Year { number: year.number - 1, ..year })
        }
        ([only], _) if only.end <= place.start => {
            // "From 43% in 2024 to 33%."
            let is_end =
                text[..only.start].contains("from ") && text[only.end..place.start].starts_with(" to ");
            year(text, only, true).filter(|_| !is_end && !is_relative(only.end..place.start))
        }
        ([only], _) => {
            let is_start = OTHER_YEARS.ends(text[..place.start].trim_end()).is_some()
                && text[place.end..clause.end].contains(" to ");
            // "From a loss of $2m to a profit of $9m in 2024."
            let is_start = is_start
                || text[clause.start..place.start].contains("from ")
                    && text.get(place.end..only.start).is_some_and(|between| between.contains(" to "));
            year(text, only, true).filter(|_| !is_start)
        }
        ([], _) if !labels.is_empty() => {
            let mut dated = labels.iter().flat_map(|label| years_in(label, &[]).map(move |at| (*label, at)));
            let (label, at) = dated.next()?;
            year(label, &at, true)
                .filter(|_| dated.all(|(other, there)| number_of(other, &there) == number_of(label, &at)))
        }
        // A title on the line above may name the same year.
        ([], [first, ..]) if all.iter().all(|it| number_of(text, it) == number_of(text, first)) => {
            let only = all.iter().filter(|it| it.end <= place.start).max_by_key(|it| it.end)?;
            year(text, only, false).filter(|_| !is_relative(only.end..clause.end))
        }
        _ => None,
    }
}

/// The quarter in its labels or up to the end of its clause, if no other is named. A fiscal quarter may go by any number.
pub fn quarter_of<'t>(text: &'t str, clause: &Range<usize>, labels: &[&'t str]) -> Option<usize> {
    let named = |text: &'t str| {
        // `前三季度` is nine months.
        let is_one = move |at: &Range<usize>| !text[..at.start].ends_with('前');
        QUARTERS.find_all(text).filter(is_one).filter_map(move |at| Some(QUARTERS.first(&text[at])?.1))
    };
    let own = labels.iter().copied().chain([&text[..clause.end]]).flat_map(named).next()?;
    let mut all = labels.iter().copied().chain([text]);
    let is_plain =
        |text| named(text).all(|it| it == own) && !FISCAL.occurs_in(text) && !OTHER_TIMES.occurs_in(text);
    all.all(is_plain).then_some(own)
}
