//! What the words around a figure say of it: its subject, its year, and which way it went.
//!
//! A report's figure and a page's are read by this same code.

use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, word_groups};
use document::chars::{head, is_han, is_letter, leading_digits, tail};
use document::figures::Figure;

use super::basis::{Basis, has_minus_after_currency};
use super::terms::Terms;
use super::time::{Year, base_year, number_of, quarter_of, year_of, year_of_change, years_in};

word_groups!("reports/pages.txt":
    CLAUSE_ENDS = "clause-ends",
    FALLS = "falls",
    FILLERS = "direction-fillers",
    FORECASTS = "forecasts",
    GROWTH_RATES = "growth-rates",
    LEVEL_LEADS = "level-leads",
    LOSSES = "losses",
    NO_DIRECTIONS = "no-directions",
    PROFITS = "profits",
    RISES = "rises",
);

pub struct Setting {
    /// Of its clause, or of its cell, row and column.
    pub own: Terms,
    /// Of its whole sentence or row, with the other figures there.
    pub all: Terms,
    pub is_chinese: bool,
    pub has_words: bool,
    pub is_cell: bool,
    /// Its sentence gives its figures in the order of their subjects, so the nearest word may be another's.
    pub is_listed: bool,
    is_forecast: bool,
    year: Option<Year>,
    /// Every year of its sentence.
    years: Vec<u16>,
    quarter: Option<usize>,
    direction: Option<Direction>,
    /// It is the level of a rate of change, which is also how far something else changed.
    is_growth: bool,
    basis: Basis,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Rise,
    Fall,
    RiseTo,
    FallTo,
    Profit,
    Loss,
    Plus,
    Minus,
}

impl Direction {
    fn is_change(self) -> bool {
        matches!(self, Self::Rise | Self::Fall)
    }
}

/// Why a figure with the right digits is not the one that is claimed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    Year(u16),
    Quarter(usize),
    Direction,
    /// The page gives it as where something rose or fell to, and the claim as how far.
    Level,
    /// The reverse.
    Change,
    /// Points against percent, or a rate for another period or number of shares.
    Unit,
    Subject,
    /// The words around it have nothing in common with the claim's.
    Wording,
}

impl Setting {
    /// `figures` are all those of `text`, and `labels` name the row and the column if it is a table's row.
    pub fn new(text: &str, place: &Range<usize>, figures: &[Figure], labels: &[&str]) -> Self {
        let clause = clause_around(text, place);
        let stands_alone = !between(text, clause.clone(), figures).any(|part| part.contains(is_letter));
        // In a table that was flattened to lines, the line above names the figure.
        let above = text[..clause.start].strip_suffix('\n').filter(|_| stands_alone && labels.is_empty());
        let start = above.map_or(clause.start, |above| above.rfind('\n').map_or(0, |at| at + 1));
        // So do the words before the comma of `(hazard ratio, 0.74)`.
        let start = match text[..start].strip_suffix(',').filter(|_| stands_alone) {
            Some(before) => clause_around(text, &(before.len()..before.len())).start,
            None => start,
        };
        let with_labels = |range| Terms::of(between(text, range, figures).chain(labels.iter().copied()));
        let others =
            figures.iter().filter(|figure| figure.text.end <= place.start || place.end <= figure.text.start);
        let all_years: Vec<Range<usize>> = years_in(text, figures).collect();
        let words = with_labels(0..text.len());
        let is_listed = ["respectively", "分别", "依次"].iter().any(|word| text.contains(word));
        // In "rose 4% and 6%, respectively", the verb is for both.
        let is_joined = |other: &&Figure| {
            text.get(other.text.end..place.start)
                .is_some_and(|joint| ["and", "和", "、"].contains(&joint.trim()))
        };
        let shared = || direction_of(text, &figures.iter().filter(|_| is_listed).find(is_joined)?.text);
        let direction = direction_of(text, place).or_else(|| shared().filter(|it| it.is_change()));
        let is_change = direction.is_some_and(Direction::is_change);
        let year = match base_year(text, place, &clause, &all_years, is_change) {
            Some(base) => year_of_change(text, place, base, &all_years).filter(|_| is_change),
            None if is_listed => None,
            None => year_of(text, place, &clause, &all_years, labels),
        };
        let mut all = std::iter::once(text).chain(labels.iter().copied());
        Self {
            own: if start == 0 && !text[clause.end..].contains(is_letter) {
                words.clone()
            } else {
                with_labels(start..clause.end)
            },
            has_words: words.count() > 0,
            all: words.with_values(others.map(|figure| figure.amounts[0].value)),
            is_chinese: all.any(|text| text.contains(is_han)),
            is_cell: !labels.is_empty(),
            is_listed,
            is_forecast: FORECASTS.occurs_in(&text[..clause.end]),
            year,
            years: all_years.iter().map(|year| number_of(text, year)).collect(),
            quarter: quarter_of(text, &clause, labels),
            direction,
            is_growth: matches!(direction, Some(Direction::RiseTo | Direction::FallTo))
                && labels.iter().chain([&text]).any(|it| GROWTH_RATES.occurs_in(it)),
            basis: Basis::of(text, place, figures, is_change),
        }
    }

    /// What makes it plain that `stated` is about another time or another way than this claim.
    pub fn clash(&self, stated: &Self) -> Option<Clash> {
        use Direction::*;
        let years = self.year.zip(stated.year).filter(|(claimed, given)| {
            !claimed.may_be(given)
                && (claimed.is_close || !self.years.contains(&given.number))
                && (given.is_close || !stated.years.contains(&claimed.number))
        });
        let are_opposed = |one, other| {
            matches!((one, other), (Rise | Plus, Fall | Minus) | (RiseTo, FallTo) | (Profit, Loss | Minus))
        };
        let turn =
            self.direction.zip(stated.direction).filter(|&(a, b)| are_opposed(a, b) || are_opposed(b, a));
        let quarters = self.quarter.zip(stated.quarter).filter(|(claimed, given)| claimed != given);
        let time = years.map(|(_, given)| Clash::Year(given.number));
        let is_turned = turn.is_some() || self.basis.goes_the_other_way(&stated.basis);
        let other_kind = match self.direction.zip(stated.direction) {
            Some((Rise | Fall, RiseTo | FallTo)) => Some(Clash::Level),
            Some((RiseTo | FallTo, Rise | Fall)) => Some(Clash::Change),
            _ => None,
        };
        time.or(quarters.map(|(_, given)| Clash::Quarter(given)))
            .or(is_turned.then_some(Clash::Direction))
            .or(other_kind.filter(|_| !self.is_growth && !stated.is_growth))
            .or(self.basis.has_other_unit(&stated.basis).then_some(Clash::Unit))
    }

    /// Whether `rival` is another kind of statement than this claim, where `stated` is the same kind.
    pub fn is_unlike(&self, rival: &Self, stated: &Self) -> bool {
        let is_change = |it: &Self| it.direction.is_some_and(Direction::is_change);
        let kinds: [fn(&Self) -> bool; 2] = [is_change, |it| it.is_forecast];
        kinds.iter().any(|is_so| is_so(self) == is_so(stated) && is_so(self) != is_so(rival))
    }

    /// Whether `stated` speaks for this claim on the point on which another place speaks against it.
    pub fn is_upheld_by(&self, stated: &Self, clash: Clash) -> bool {
        match clash {
            Clash::Year(_) => {
                self.year.is_some_and(|year| stated.years.contains(&year.number)) || self.has_year_of(stated)
            }
            Clash::Direction => stated.direction.is_some() || stated.basis.has_a_way(),
            Clash::Level | Clash::Change => stated.direction.is_some(),
            Clash::Quarter(_) => stated.quarter.is_some(),
            Clash::Unit | Clash::Subject | Clash::Wording => true,
        }
    }

    /// Whether the two are about one thing. A figure that `is_common` must show it in its own clause.
    pub fn has_subject_of(&self, other: &Self, is_common: bool) -> bool {
        static MEASURES: LazyLock<Terms> = LazyLock::new(|| {
            let measures = words::group(base::words::list("reports/arithmetic.txt"), "measures");
            Terms::of(measures)
        });
        let [own, theirs] = [self, other].map(|it| if it.own.count() > 0 { &it.own } else { &it.all });
        let (measures, their_measures) = (own.shared(&MEASURES), theirs.shared(&MEASURES));
        let is_another_measure = measures.without(&other.all).count() > 0
            && their_measures.count() > 0
            && measures.shared_count(&their_measures) == 0;
        let (close, shared) = (own.shared_count(theirs), own.shared_count(&other.all));
        let is_most = 2 * shared > own.count().min(theirs.count());
        let is_it = match is_common {
            true => close > 0 && (is_most || shared > 2),
            false => {
                (shared > 0 && (is_most || self.is_chinese != other.is_chinese))
                    || self.all.shared_count(&other.all) > 1
            }
        };
        is_it && !is_another_measure
    }

    /// Whether the two are about one time, as far as this one gives any.
    pub fn is_of_time_of(&self, other: &Self) -> bool {
        self.year.is_none() || self.has_year_of(other)
    }

    pub fn has_value(&self, figure: &Figure) -> bool {
        Terms::default().with_values([figure.amounts[0].value].into_iter()).shared_count(&self.all) > 0
    }

    pub fn has_year_of(&self, other: &Self) -> bool {
        self.year.zip(other.year).is_some_and(|(one, other)| one.number == other.number)
    }
}

/// The parts of `range` that are no figures.
pub fn between<'t>(
    text: &'t str,
    range: Range<usize>,
    figures: &'t [Figure],
) -> impl Iterator<Item = &'t str> {
    let (mut start, end) = (range.start, range.end);
    let inside = figures
        .iter()
        .map(|figure| figure.text.clone())
        .filter(move |it| range.start < it.end && it.start < end);
    let gaps = inside
        .chain(std::iter::once(end..end))
        .map(move |figure| std::mem::replace(&mut start, figure.end)..figure.start);
    gaps.filter_map(|gap| text.get(gap))
}

fn clause_around(text: &str, place: &Range<usize>) -> Range<usize> {
    let is_end = |&(at, mark): &(usize, &str)| {
        let rest = &text[at + mark.len()..];
        match mark {
            "," => leading_digits(rest).is_empty(),
            // `£412m (2023: £380m)`.
            "(" | "（" => {
                let (label, _) = head(rest, 24).split_once([':', '：']).unwrap_or_default();
                years_in(label, &[]).next().is_some()
            }
            _ => true,
        }
    };
    let marks = [',', ';', '，', '；', '。', '|', '\n', '、', '(', '（'];
    let start =
        text[..place.start].rmatch_indices(marks).find(is_end).map_or(0, |(at, mark)| at + mark.len());
    let mut after = text[place.end..].match_indices(marks).map(|(at, mark)| (place.end + at, mark));
    let end = after.find(is_end).map_or(text.len(), |(at, _)| at);
    let words = CLAUSE_ENDS.find_all(&text[start..end]).map(|word| start + word.start..start + word.end);
    words.fold(start..end, |clause, word| match word {
        _ if word.end <= place.start => word.end..clause.end,
        _ if word.start >= place.end => clause.start..clause.end.min(word.start),
        _ => clause,
    })
}

fn direction_of(text: &str, place: &Range<usize>) -> Option<Direction> {
    use Direction::*;
    let (mut before, after) = (tail(&text[..place.start], 60), head(&text[place.end..], 30));
    let is_sign = |mark: char| {
        before.strip_suffix(mark).is_some_and(|rest| {
            !rest.trim_end_matches(' ').ends_with(|c: char| c.is_ascii_digit() || "%万亿元".contains(c))
                && !rest.ends_with(|c: char| c.is_ascii_alphabetic())
        })
    };
    let opening = || [before, &text[place.clone()]].concat().replace('$', "");
    let is_bracketed = after.starts_with(')')
        && opening().trim_end_matches(|c: char| c.is_ascii_digit() || ",.".contains(c)).ends_with("| (");
    if is_sign('-') || has_minus_after_currency(&text[place.clone()]) || is_bracketed {
        return Some(Minus);
    } else if is_sign('+') {
        return Some(Plus);
    }
    let mut is_level = false;
    for _ in 0..4 {
        before = before.trim_end();
        let (rise, fall) = if is_level { (RiseTo, FallTo) } else { (Rise, Fall) };
        let cues = [(&RISES, rise), (&FALLS, fall), (&PROFITS, Profit), (&LOSSES, Loss)];
        let found = cues.into_iter().filter_map(|(words, direction)| Some((words.ends(before)?, direction)));
        if let Some((_, direction)) = found.max_by_key(|(length, _)| *length) {
            // "Up to 90% less" and "made up 40%" say nothing of a rise.
            let is_idiom = NO_DIRECTIONS.ends(before).is_some() || (is_level && before.ends_with("up"));
            return (!is_idiom).then_some(direction);
        }
        let level = LEVEL_LEADS.ends(before).filter(|_| !before.ends_with("达到"));
        is_level |= level.is_some();
        let Some(length) = level.or_else(|| FILLERS.ends(before)) else { break };
        before = &before[..before.len() - length];
    }
    let after = after.trim_start().trim_start_matches('的');
    [(&RISES, Rise), (&FALLS, Fall)].into_iter().find_map(|(words, direction)| {
        let word = &after[..words.starts(after)?];
        // "40% up from 30%" and "40% rose in 2020" give a level.
        let is_noun =
            ["increase", "decrease", "decline", "drop", "reduction", "rise", "fall", "higher", "lower"]
                .contains(&word);
        is_noun.then_some(direction)
    })
}
