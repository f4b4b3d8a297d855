//! A figure before, a figure after, and the change between them: `from $100M to $150M, up 50%`.

use std::sync::LazyLock;

use base::marks::{self, any_of};
use base::words::{Tagged, token_length, word_groups};
use document::chars::{leading_digits, short_fiscal_year};
use document::figures::Unit;
use document::{Document, Extent, Quantity};

use super::Calculation;
use super::interval::{Fit, Interval};
use super::passage::{Number, Passage};
use Word::*;
word_groups!("reports/arithmetic.txt": COMPARED = "compared", NEGATIVES = "negatives", POINTS = "points", SPREADS = "spreads");
#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    From,
    To,
    Against,
    Compared,
    Rise,
    Fall,
    Change,
    Improvement,
    Compound,
    LastPeriod,
    PartOfYear,
    Glue,
    Year(u16),
    Stop,
    /// It may bring in another subject.
    Unknown,
}

static WORDS: LazyLock<Tagged<Word>> = LazyLock::new(|| {
    let groups = [
        ("from", From),
        ("to", To),
        ("against", Against),
        ("compared", Compared),
        ("rises", Rise),
        ("falls", Fall),
        ("changes", Change),
        ("improvements", Improvement),
        ("compound", Compound),
        ("last-period", LastPeriod),
        ("parts-of-years", PartOfYear),
        ("glue", Glue),
    ];
    Tagged::of_groups(base::words::list("reports/arithmetic.txt"), &groups)
});

/// Words or Chinese characters between the two figures: what is counted, and a verb.
const MOST_UNKNOWN: usize = 4;

struct Shown<'p> {
    before: &'p Number,
    after: &'p Number,
    rate: &'p Number,
    /// The words that say what kind of change it is.
    cues: Vec<Word>,
    /// The words that date the two figures.
    dates: Vec<Word>,
    /// Its clause ends with it, and so does not go on to another base or subject.
    is_plain: bool,
}

pub fn find(document: &Document, sentence: &Extent, quantities: &[Quantity]) -> Vec<Calculation> {
    let text = document.simplified(sentence);
    let has_start = || {
        let has_sign =
            marks::first(text.as_bytes(), |ahead| any_of!(ahead, "从", "由", "自", "较", "比", "→", "->"));
        has_sign.is_some()
            || text.contains("from ")
            || text.contains("From ")
            || text.contains("CAGR")
            || text.contains("复合")
            || quantities.len() > 2 && (text.contains("(20") || COMPARED.occurs_in(text))
    };
    if quantities.len() < 2 || !has_start() || SPREADS.occurs_in(text) {
        return Vec::new();
    }
    let passage = Passage::read(document, sentence);
    if passage.numbers.len() < 3 {
        return Vec::new();
    }
    let gaps: Vec<Vec<Word>> = (0..=passage.numbers.len()).map(|index| words(passage.gap(index))).collect();
    let years = years_in(&gaps.concat());
    let triples = passage.numbers.windows(3).zip(gaps.windows(4)).enumerate();
    triples
        .filter(|(first, _)| !(*first..first + 3).any(|index| passage.is_end_of_a_range(index)))
        .filter_map(|(first, (numbers, gaps))| {
            let is_last = first + 3 == passage.numbers.len();
            Shown::read(numbers, gaps, is_last, &passage.text, &years)?.judge(document, &passage, &years)
        })
        .collect()
}

fn words(mut text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    while let Some(c) = text.chars().next() {
        let (length, word) = match (leading_digits(text), WORDS.first(text)) {
            ("", _) if let Some(year) = short_fiscal_year(text) => ("FY24".len(), Year(year)),
            ("", Some(known)) => known,
            ("", None) if ",，;；:：()（）[]—–.。!！".contains(c) => (c.len_utf8(), Stop),
            ("", None) => (token_length(text), if c == ' ' { Glue } else { Unknown }),
            (digits, _) => {
                (digits.len(), digits.parse().ok().filter(|it| (1800..=2100).contains(it)).map_or(Glue, Year))
            }
        };
        words.extend((word != Glue).then_some(word));
        text = &text[length..];
    }
    words
}

fn years_in(words: &[Word]) -> Vec<u16> {
    let mut years: Vec<u16> =
        words.iter().filter_map(|it| if let Year(year) = it { Some(*year) } else { None }).collect();
    years.sort_unstable();
    years.dedup();
    years
}

/// The known words of the clause that end a gap.
fn tail(gap: &[Word]) -> &[Word] {
    gap.rsplit(|word| matches!(word, Unknown | Compared | Stop)).next().unwrap_or(gap)
}

/// The known words of the clause that start a gap.
fn head(gap: &[Word]) -> &[Word] {
    gap.split(|word| matches!(word, Unknown | Compared | Stop)).next().unwrap_or(gap)
}

fn names_a_change(words: &[Word]) -> bool {
    words.iter().any(|word| matches!(word, Rise | Fall | Change | Improvement | Compound))
}

/// Whether the gap only leads from one year's figure to another's: `in 2024 and is expected to reach`, `，2030年将达`.
fn is_forecast(gap: &[Word]) -> bool {
    let rest = match gap {
        [Year(_), Unknown, rest @ ..] | [Year(_), Stop, Unknown, rest @ ..] if rest.contains(&To) => rest,
        _ => gap,
    };
    years_in(gap).len() == 1 && rest.iter().all(|word| matches!(word, Year(_) | Stop | To | Rise))
}

impl<'p> Shown<'p> {
    /// `gaps` stand before, between and after the three `numbers` of a sentence, which has `text` and `years`.
    fn read(
        numbers: &'p [Number],
        gaps: &[Vec<Word>],
        is_last: bool,
        text: &str,
        years: &[u16],
    ) -> Option<Self> {
        let ([first, second, third], [lead, one, two, rest]) = (numbers, gaps) else { return None };
        let unknown = |gap: &[Word]| gap.iter().filter(|word| matches!(word, Unknown | Compared)).count();
        let is_known = |gap: &[Word]| unknown(gap) == 0;
        let leads_to = |gap: &[Word]| {
            tail(gap).contains(&To) && !gap.contains(&From) && unknown(gap) <= MOST_UNKNOWN && {
                let stops = gap.iter().filter(|word| **word == Stop).count();
                stops == 0 || (stops == 2 && is_known(gap))
            }
        };
        // What a figure counts may follow it: `150 shops, up 50%`.
        let past_noun =
            |gap: &'_ [Word]| gap[gap.iter().take(2).take_while(|it| **it == Unknown).count()..].to_vec();
        let stays = |gap: &[Word]| !gap.iter().any(|word| matches!(word, From | To | Against));
        let ends = rest.get(head(rest).len()).map_or(is_last, |word| *word == Stop);
        let is_plain = ends && (stays(head(rest)) || years_in(head(rest)).len() == 2);
        let dates = [tail(lead), one, two, head(rest)].concat();
        let to_rate = if two.contains(&Stop) { past_noun(two) } else { two.clone() };
        let shown = |before, after, rate, cues: Vec<Word>, is_plain| {
            let is_signed = |rate: &Number| rate.sign.is_some() && rate.unit() == Unit::Percent;
            (names_a_change(&cues) || is_signed(rate)).then_some(Self {
                before,
                after,
                rate,
                cues,
                dates,
                is_plain,
            })
        };
        let is_back = |gap: &[Word]| is_known(gap) && gap.contains(&From) && !gap.contains(&To);
        // `(2024: $40M)`, or "compared with $40M in 2024". With no year, that may be a forecast or a rival's figure.
        let is_dated_base = ends
            && matches!(
                (&two[..], head(rest)),
                ([Stop, Year(_), Stop], []) | ([Stop, Compared] | [Compared], [Year(_)])
            );
        if two.contains(&Compound) && is_known(&to_rate) && is_forecast(one) {
            // A in one year and B by another, a CAGR of R.
            let mut shown = shown(first, second, third, [two, head(rest)].concat(), is_plain)?;
            shown.is_plain &= !tail(lead).contains(&To);
            shown.dates.extend(lead.iter().rfind(|word| matches!(word, Year(_))));
            Some(shown)
        } else if leads_to(one)
            && !is_dated_base
            && is_known(&to_rate)
            && (stays(two) || years_in(two).len() > 1)
        {
            // From A to B, up R. With an arrow, there is no "from".
            let is_led = tail(lead).contains(&From) || one[..] == [To] && text.contains(['→', '>', '⇒']);
            shown(first, second, third, [two, head(rest)].concat(), is_plain && is_led)
        } else if is_back(one) && leads_to(two) {
            // Up R, from A to B.
            let cues = [tail(lead), head(one)].concat();
            shown(second, third, first, cues, stays(tail(lead)) && !one.contains(&Against))
        } else if is_known(&past_noun(one)) && stays(one) && is_back(two) && lead.last() != Some(&From) {
            // B, up R from A.
            shown(third, first, second, [one, head(two)].concat(), is_last || !rest.contains(&To))
        } else if matches!(one[..], [To] | [LastPeriod, To]) && (is_back(&past_noun(two)) || is_dated_base) {
            // Up R to B, from A.
            let cues = [tail(lead), &one[..one.len() - 1]].concat();
            // A figure of some other year than the last is not what the rate is about.
            let is_of_last_year =
                matches!(years, [base, own] if base + 1 == *own && !lead.contains(&Year(*base)));
            let is_plain =
                stays(tail(lead)) && !head(rest).contains(&To) && (!is_dated_base || is_of_last_year);
            shown(third, second, first, cues, is_plain)
        } else if is_known(one) && (one.contains(&Against) || is_back(one)) && is_known(two) && stays(two) {
            // B, against A up R.
            shown(second, first, third, [two, head(rest)].concat(), is_plain)
        } else {
            None
        }
    }

    /// How many years the change may have taken, the plainest first. `all` are the years of the sentence.
    fn periods(&self, all: &[u16]) -> Vec<Interval> {
        let own = years_in(&self.dates);
        let years = if own.len() < 2 && all.len() == 2 { all } else { &own };
        let slack = if self.dates.contains(&PartOfYear) { 0.9 } else { 0.0 };
        let pairs = years
            .iter()
            .enumerate()
            .flat_map(|(at, first)| years[at + 1..].iter().rev().map(move |last| last - first));
        pairs
            .map(f64::from)
            .map(|value| Interval { low: value - slack, value, high: value + slack })
            .take(6)
            .collect()
    }

    fn judge(&self, document: &Document, passage: &Passage, years: &[u16]) -> Option<Calculation> {
        let Self { before, after, rate, .. } = *self;
        if !before.is_like(after) || before.unit() == Unit::Rank {
            return None;
        }
        let (one, has) = (Interval::exactly(1.0), |word| self.cues.contains(&word));
        // In `从 100 增至 150 万`, the scale is for both.
        let from = if before.is_bare() && before.amount.value * 100.0 < after.amount.value {
            before.interval().times(after.scale)
        } else {
            before.interval()
        };
        let (to, periods) = (after.interval(), self.periods(years));
        let (ratio, difference, growth) = (to / from, to - from, (to / from - one).times(100.0));
        let compound = periods.iter().map(|period| (ratio.pow(one / *period) - one).times(100.0));
        let is_of_shares = after.unit() == Unit::Percent;
        let is_in_points = POINTS.occurs_in(passage.written(rate));
        let is_relative = matches!(rate.unit(), Unit::Percent | Unit::Multiple) && !is_in_points;
        if is_relative && (from.value <= 0.0 || to.value < 0.0) {
            return None;
        }
        // What the words mean, and what else a writer may have meant by them.
        let (meant, guessed): (Vec<Interval>, Vec<Interval>) = match rate.unit() {
            _ if has(Compound) && !(is_relative && rate.unit() == Unit::Percent) => return None,
            Unit::Percent if is_in_points => (vec![is_of_shares.then_some(difference)?], Vec::new()),
            Unit::Percent if has(Compound) => (compound.collect(), Vec::new()),
            Unit::Percent => {
                let inverse = has(Improvement).then(|| (from / to - one).times(100.0));
                let yearly = compound.filter(|_| has(Change));
                (vec![growth], yearly.chain(inverse).chain(is_of_shares.then_some(difference)).collect())
            }
            Unit::Multiple if ratio.value < 1.0 => (vec![-(from / to)], vec![difference, one - from / to]),
            Unit::Multiple => (vec![ratio, ratio - one], vec![difference]),
            _ if rate.is_like(after) && !is_of_shares => {
                (vec![difference], vec![difference.times(1.0 / after.scale)])
            }
            _ => return None,
        };
        let way = rate.sign.or(match (has(Rise), has(Fall)) {
            (true, false) if !has(Compound) => Some(1.0),
            (false, true) => Some(-1.0),
            _ => None,
        });
        let way = way.filter(|_| !NEGATIVES.occurs_in(&passage.text) && from.value > 0.0);
        let fit = |it: &Interval| way.map_or(it.abs(), |way| it.times(way)).fit(rate.interval().abs());
        let best = meant.iter().map(fit).max()?;
        if best == Fit::Follows {
            let operands = vec![passage.extent(before), passage.extent(after)];
            return Some(Calculation::right(passage.extent(rate), operands));
        }
        let own_years = years_in(&self.dates);
        let is_within_a_year = self.dates.contains(&PartOfYear) && own_years.len() < 2;
        let is_of_another_period = match own_years[..] {
            // "From 2023 to 2030, at a CAGR of 12% from 2025."
            [first, second, _, ..] if has(Compound) => second - first > 1,
            _ => has(LastPeriod) && (is_within_a_year || periods.first().is_some_and(|it| it.value > 1.0)),
        };
        let is_wrong = best == Fit::Wrong
            && self.is_plain
            && !is_of_another_period
            && (!before.is_ambiguous || before.has_scale_of(after))
            && guessed.iter().all(|it| fit(it) == Fit::Wrong);
        is_wrong.then(|| {
            let pace = match periods.first().filter(|_| has(Compound)) {
                Some(period) => format!(" a year over {} years", period.value),
                None => String::new(),
            };
            wrong(document, [before, after, rate].map(|number| (passage, number)), meant[0], &pace)
        })
    }
}

/// A rate that is not the `computed` change between the two figures before it. `pace` follows the right rate.
pub fn wrong(
    document: &Document,
    figures: [(&Passage, &Number); 3],
    computed: Interval,
    pace: &str,
) -> Calculation {
    let [from, to, stated] = figures.map(|(passage, number)| passage.quoted(document, number));
    let (passage, rate) = figures[2];
    let (way, right) =
        (if computed.value < 0.0 { "down" } else { "up" }, passage.like(rate, computed.value.abs()));
    let is_turned = computed.abs().fit(rate.interval().abs()) != Fit::Wrong;
    let stated = if is_turned { "the other way" } else { &stated };
    Calculation::wrong(
        passage.extent(rate),
        format!("from {from} to {to} is {way} {right}{pace}, not {stated}"),
    )
}
