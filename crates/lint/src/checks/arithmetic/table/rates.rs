//! Percentages that a table works out from its own cells: growth between two years, and shares of a column.

use base::words::word_groups;
use document::chars::{is_letter, leading_digits, short_fiscal_year};
use document::figures::Unit;

use super::{Cell, Role, Row, SHARES, Table, sum};
use crate::checks::arithmetic::interval::{Fit, Interval};
use crate::checks::arithmetic::{Calculation, change};

word_groups!("reports/arithmetic.txt": GROWTH = "yearly-growth", OTHER_GROWTH = "other-growth", POINTS = "points");

/// So many rates that follow show what a row or a column means.
const ENOUGH_TO_TELL: usize = 2;
/// Each share rests on all the rows, which would be quadratic in a long table.
const MOST_SHARES: usize = 100;

struct Growth {
    before: Cell,
    after: Cell,
    rate: Cell,
}

impl Growth {
    fn computed(&self) -> Interval {
        (self.after.number.interval() / self.before.number.interval() - Interval::exactly(1.0)).times(100.0)
    }

    fn fit(&self) -> Fit {
        self.computed().fit(self.rate.number.interval())
    }
}

fn names_growth(label: &str) -> bool {
    GROWTH.occurs_in(label) && !OTHER_GROWTH.occurs_in(label)
}

/// The year of a header such as `FY24`, `2025E` or `2024年营收`, and its other words.
fn year_of(header: &str) -> Option<(u16, [&str; 2])> {
    let (at, year) = header.char_indices().find_map(|(at, _)| {
        let whole = Some(leading_digits(&header[at..])).filter(|digits| digits.len() == 4);
        Some((at, short_fiscal_year(&header[at..]).or_else(|| whole?.parse().ok())?))
    })?;
    let rest = &header[at + "2024".len()..];
    let rest = rest.strip_prefix(['A', 'E', 'F']).filter(|rest| !rest.starts_with(is_letter)).unwrap_or(rest);
    Some((year, [&header[..at], rest]))
}

impl Table<'_> {
    pub(super) fn rates(&self) -> Vec<Calculation> {
        let (mut found, columns) = (Vec::new(), 1..self.header.len());
        for column in columns.clone() {
            if names_growth(self.header_of(column)) {
                let years = (2..column).rev().find_map(|later| self.years_at(later - 1));
                let rates = self.rows.iter().filter_map(|row| self.growth(row, years?, (row, column)));
                found.extend(self.judge(rates.collect()));
            } else if SHARES.occurs_in(self.header_of(column)) {
                found.extend(self.shares_of_the_column_before(column).into_iter().flatten());
            }
        }
        for [values, rates] in self.rows.array_windows().filter(|[_, rates]| names_growth(rates.label)) {
            let pairs = columns.clone().filter_map(|column| self.years_at(column));
            let rates = pairs.filter_map(|years| self.growth(values, years, (rates, years.1)));
            found.extend(self.judge(rates.collect()));
        }
        found
    }

    /// The column and the next one, the earlier year first, if they give one thing for two years in a row.
    fn years_at(&self, column: usize) -> Option<(usize, usize)> {
        let next = Some(column + 1).filter(|next| *next < self.header.len())?;
        let ((left, name), (right, other)) =
            (year_of(self.header_of(column))?, year_of(self.header_of(next))?);
        (name == other && left.abs_diff(right) == 1).then_some(if left < right {
            (column, next)
        } else {
            (next, column)
        })
    }

    fn percentage(&self, row: &Row, column: usize) -> Option<Cell> {
        self.cell(row, column).filter(|Cell { passage, number }| match number.unit() {
            Unit::Percent => !POINTS.occurs_in(&passage.text),
            _ => number.is_bare() && [row.label, self.header_of(column)].iter().any(|it| it.contains('%')),
        })
    }

    fn growth(&self, row: &Row, years: (usize, usize), rate: (&Row, usize)) -> Option<Growth> {
        let (rate, before) = (self.percentage(rate.0, rate.1)?, self.cell(row, years.0)?);
        let (from, after) = (&before.number, self.cell(row, years.1)?);
        let is_amount = from.unit() != Unit::Percent && !row.label.contains('%');
        let is_positive = from.interval().value > 0.0 && after.number.interval().value > 0.0;
        let is_alike = from.is_like(&after.number) && from.is_bare() == after.number.is_bare();
        (is_amount && is_positive && is_alike).then_some(Growth { before, after, rate })
    }

    /// A rate may be of another base, so one is wrong only where most others follow and it has no remark.
    fn judge(&self, all: Vec<Growth>) -> Vec<Calculation> {
        let count = |fit| all.iter().filter(|growth| growth.fit() == fit).count();
        let is_plain = count(Fit::Follows) >= ENOUGH_TO_TELL.max(count(Fit::Wrong) + 1);
        let verdict = |growth: &Growth| {
            let Growth { before, after, rate } = growth;
            match growth.fit() {
                Fit::Follows => {
                    Some(Calculation::right(rate.extent(), vec![before.extent(), after.extent()]))
                }
                Fit::Wrong if is_plain && [before, after, rate].iter().all(|it| it.is_plain()) => {
                    let figures = [before, after, rate].map(|it| (&it.passage, &it.number));
                    Some(change::wrong(self.document, figures, growth.computed(), ""))
                }
                _ => None,
            }
        };
        all.iter().filter_map(verdict).collect()
    }

    /// Only the right ones, since the whole may be one that the table does not show.
    fn shares_of_the_column_before(&self, column: usize) -> Option<Vec<Calculation>> {
        let values = Some(column - 1).filter(|values| *values > 0)?;
        let (whole, operands) = match self.rows.iter().find(|row| row.role == Role::Total) {
            Some(total) => self.cell(total, values).map(|it| (it.number.interval(), vec![it.extent()]))?,
            None => {
                let addends = self.addends(&self.rows, values).filter(|it| it.cells.len() <= MOST_SHARES)?;
                (sum(&addends.values), addends.cells.iter().map(Cell::extent).collect())
            }
        };
        let shares = self.rows.iter().filter_map(|row| {
            let (share, part) = (self.percentage(row, column)?, self.cell(row, values)?);
            let fit = (part.number.interval() / whole).times(100.0).fit(share.number.interval());
            let operands = || [&[part.extent()], &operands[..]].concat();
            (fit == Fit::Follows).then(|| Calculation::right(share.extent(), operands()))
        });
        Some(shares.collect())
    }
}
