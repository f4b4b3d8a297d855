//! Columns that add up: to a total row, or as shares of one whole.

mod rates;

use std::ops::Range;

use base::words::{Words, word_groups};
use document::chars::{head, is_letter};
use document::figures::{self, Unit};
use document::{Document, Extent};

use super::Calculation;
use super::interval::{Fit, Interval};
use super::passage::{Number, Passage, is_short_name};
use crate::checks::fault::quote;

word_groups!("reports/arithmetic.txt":
    DEDUCTIONS = "deductions",
    DISTINCT = "distinct",
    NOT_SUMMED = "not-summed",
    PARTS = "parts",
    PARTS_OF_ROWS = "parts-of-rows",
    RESTS = "rests",
    SELLERS = "sellers",
    SHARES = "shares",
    SHARES_OF_A_MARKET = "shares-of-a-market",
    SHARES_OF_A_WHOLE = "shares-of-a-whole",
    SUBTOTALS = "subtotals",
    SUMMED = "summed",
    TOTALS = "totals",
);

/// In bytes.
const LONGEST_LABEL: usize = 120;
/// How many rows may be the unmarked parts of the row above them.
const MOST_PARTS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Item,
    /// "Of which".
    Part,
    Deduction,
    Subtotal,
    Total,
    /// "Total assets", which may be a row like any other.
    NamedTotal,
}

struct Row<'d> {
    cells: Range<usize>,
    label: &'d str,
    role: Role,
}

struct Cell {
    passage: Passage,
    number: Number,
}

impl Cell {
    fn extent(&self) -> Extent {
        self.passage.extent(&self.number)
    }

    /// Whether no hedge, word or remark stands beside its number.
    fn is_plain(&self) -> bool {
        [0, 1]
            .iter()
            .all(|&gap| self.passage.gap(gap).trim_matches([' ', '+', '-', '–', '(', ')']).is_empty())
    }
}

/// The cells of a column that should add up.
struct Addends {
    values: Vec<Interval>,
    cells: Vec<Cell>,
    has_blank: bool,
    /// Where in `values` a row follows one that is marked as a part, and so may be one too.
    after_parts: Vec<usize>,
}

struct Table<'d> {
    document: &'d Document<'d>,
    header: Range<usize>,
    rows: Vec<Row<'d>>,
}

pub fn find(document: &Document, blocks: Range<usize>) -> Vec<Calculation> {
    let next = |row: &Range<usize>| document.row_around(Some(row.end).filter(|end| *end < blocks.end)?);
    let mut rows = std::iter::successors(document.row_around(blocks.start), next);
    let Some(header) = rows.next() else { return Vec::new() };
    let rows = rows.map(|cells| {
        let labels = cells.clone().take(2).map(|cell| text_of(document, cell));
        let label = labels.into_iter().find(|label| label.contains(is_letter)).unwrap_or_default();
        Row { cells, label, role: role_of(label) }
    });
    let table = Table { document, header, rows: rows.collect() };
    let (columns, mut found, mut start) = (1..table.header.len(), Vec::new(), 0);
    let mut last_total = None;
    for (index, row) in table.rows.iter().enumerate() {
        let first = match row.role {
            Role::Subtotal | Role::NamedTotal => start,
            Role::Total => last_total.replace(index).map_or(0, |total| total + 1),
            _ => continue,
        };
        let summed = columns.clone().filter(|_| !DISTINCT.occurs_in(row.label));
        found.extend(summed.filter_map(|column| table.total(first..index, column)));
        start = index + 1;
    }
    if start == 0 {
        found.extend(columns.filter_map(|column| table.shares(column)));
    }
    found.extend(table.rates());
    found
}

fn text_of<'d>(document: &'d Document, cell: usize) -> &'d str {
    head(document.simplified(&document.blocks()[cell].text), LONGEST_LABEL).trim()
}

fn without_remark(label: &str) -> &str {
    label.split(['(', '（', '[']).next().unwrap_or(label).trim_end_matches([' ', ':', '：'])
}

fn role_of(label: &str) -> Role {
    let name = without_remark(label);
    match () {
        () if TOTALS.has(name) => Role::Total,
        () if SUBTOTALS.occurs_in(name) => Role::Subtotal,
        () if PARTS_OF_ROWS.starts(label.trim_start_matches(['(', '（'])).is_some() => Role::Part,
        () if TOTALS.starts(name).or(TOTALS.ends(name)).is_some() => Role::NamedTotal,
        () if DEDUCTIONS.occurs_in(name) => Role::Deduction,
        () => Role::Item,
    }
}

fn consists_of(text: &str, words: &Words) -> bool {
    let mut reached = 0;
    let mut gaps = words.find_all(text).chain(std::iter::once(text.len()..text.len()));
    gaps.all(|word| {
        !text[std::mem::replace(&mut reached, word.end)..word.start].replace('年', "").contains(is_letter)
    })
}

fn sum(values: &[Interval]) -> Interval {
    values.iter().fold(Interval::exactly(0.0), |sum, value| sum + *value)
}

impl Table<'_> {
    fn header_of(&self, column: usize) -> &str {
        text_of(self.document, self.header.start + column)
    }

    fn extent(&self, row: &Row, column: usize) -> Option<&Extent> {
        Some(&self.document.blocks()[row.cells.clone().nth(column)?].text)
    }

    /// A cell that is one number, with at most a word or a remark beside it.
    fn cell(&self, row: &Row, column: usize) -> Option<Cell> {
        let passage = Passage::of(self.document, self.extent(row, column)?);
        let figures = figures::find(&passage.text);
        let passage = passage.with(&figures[..figures.len().min(2)]);
        let (mut number, before, after) = (passage.numbers.first()?.clone(), passage.gap(0), passage.gap(1));
        let is_bracketed = before.trim() == "(" && after.trim() == ")";
        if is_bracketed {
            number.sign = Some(-1.0);
        }
        let is_led =
            before.trim_matches([' ', '约', '~', '～', '≈', '+', '-', '–', '>', '<', '近', '超']).is_empty();
        let noun = without_remark(after);
        let is_alone = (passage.numbers.len() == 1 || after.contains(['(', '（']))
            && !TOTALS.occurs_in(after)
            && is_short_name(noun.trim_matches(['+', '*']));
        (is_bracketed || is_led && is_alone).then_some(Cell { passage, number })
    }

    /// `None` if a cell holds something else than a number or a dash.
    fn addends(&self, rows: &[Row], column: usize) -> Option<Addends> {
        let mut addends =
            Addends { values: Vec::new(), cells: Vec::new(), has_blank: false, after_parts: Vec::new() };
        for row in rows {
            let text = self.extent(row, column).map_or("", |cell| self.document.text(cell));
            match row.role {
                Role::Part => addends.after_parts.push(addends.values.len()),
                Role::Subtotal | Role::NamedTotal | Role::Total => {}
                _ if !text.contains(char::is_alphanumeric) => addends.has_blank = true,
                Role::Item | Role::Deduction => {
                    let cell = self.cell(row, column)?;
                    let value = cell.number.interval();
                    addends.values.push(if row.role == Role::Deduction { -value.abs() } else { value });
                    addends.cells.push(cell);
                }
            }
        }
        let first = &addends.cells.first()?.number;
        (addends.cells.len() > 1 && addends.cells.iter().all(|it| it.number.is_like(first)))
            .then_some(addends)
    }

    /// The row after `rows` is their total.
    fn total(&self, rows: Range<usize>, column: usize) -> Option<Calculation> {
        let (row, above) = (&self.rows[rows.end], &self.rows[rows]);
        let (Cell { passage, number: total }, addends) =
            (self.cell(row, column)?, self.addends(above, column)?);
        let numbers = || addends.cells.iter().map(|cell| &cell.number);
        let scale = if numbers().all(|it| !it.is_scaled()) && !numbers().all(|it| it.unit() == total.unit()) {
            total.scale
        } else {
            1.0
        };
        let (stated, computed) = (total.interval(), sum(&addends.values).times(scale));
        let fit = computed.fit(stated);
        if !numbers().all(|it| it.is_like(&total)) || fit == Fit::Possible {
            return None;
        } else if fit == Fit::Follows {
            let operands = addends.cells.iter().map(Cell::extent);
            return Some(Calculation::right(passage.extent(&total), operands.collect()));
        }
        let header = self.header_of(column);
        let is_share = SHARES.occurs_in(header);
        let is_summed = match total.unit() {
            Unit::Percent => is_share || total.amount.value == 100.0,
            Unit::Multiple | Unit::Rank => false,
            _ => !NOT_SUMMED.occurs_in(header),
        };
        let is_mean = addends.values.iter().any(|it| it.low * scale <= stated.high)
            && addends.values.iter().any(|it| it.high * scale >= stated.low)
            && (total.unit() == Unit::Percent || !SUMMED.occurs_in(header));
        let is_total = match row.role {
            Role::NamedTotal => self.names_its_rows(row, above, header),
            _ => above.iter().all(|it| it.role != Role::NamedTotal),
        };
        let has_one_scale = numbers().all(|it| it.is_bare() == addends.cells[0].number.is_bare());
        let is_in_header_scale = (1..=12).any(|power| {
            total.is_scaled() != addends.cells[0].number.is_scaled()
                && [power, -power].iter().any(|it| computed.times(10_f64.powi(*it)).fit(stated) != Fit::Wrong)
        });
        let is_wrong = is_summed
            && is_total
            && has_one_scale
            && !is_mean
            && !is_in_header_scale
            && !(addends.has_blank && stated.value > computed.value)
            && !addends.may_give(stated.times(1.0 / scale));
        is_wrong.then(|| {
            let (right, stated) =
                (passage.like(&total, computed.value), passage.quoted(self.document, &total));
            Calculation::wrong(
                passage.extent(&total),
                format!("the rows above add up to {right}, not {stated}"),
            )
        })
    }

    /// "Total revenue" totals a column of revenue, or rows that are each a revenue.
    fn names_its_rows(&self, total: &Row, above: &[Row], header: &str) -> bool {
        let name = without_remark(total.label);
        let name = &name[TOTALS.starts(name).unwrap_or(0)..];
        let name = name[..name.len() - TOTALS.ends(name).unwrap_or(0)].trim().to_lowercase();
        let has_it = |label: &str| label.to_lowercase().contains(&name);
        has_it(header) || above.iter().all(|row| has_it(row.label))
    }

    fn shares(&self, column: usize) -> Option<Calculation> {
        let (header, subject) = (self.header.start + column, text_of(self.document, self.header.start));
        let name = text_of(self.document, header);
        let is_of_one_whole = SHARES.occurs_in(name)
            && ((PARTS.occurs_in(subject) && consists_of(without_remark(name), &SHARES_OF_A_WHOLE))
                || (SELLERS.occurs_in(subject) && consists_of(without_remark(name), &SHARES_OF_A_MARKET)));
        // A row that says what it is a share of has a whole of its own.
        let is_of_one_whole = is_of_one_whole && !self.rows.iter().any(|row| SHARES.occurs_in(row.label));
        let addends = self.addends(&self.rows, is_of_one_whole.then_some(column)?)?;
        let is_share = |it: &Cell| it.number.unit() == Unit::Percent || name.contains('%');
        let computed = sum(&addends.values);
        let is_complete = !addends.has_blank && RESTS.has(without_remark(self.rows.last()?.label));
        let whole = Interval { low: if is_complete { 100.0 } else { 0.0 }, value: 100.0, high: 100.0 };
        let is_wrong = addends.cells.iter().all(|it| is_share(it) && it.number.amount.value < 100.0)
            && computed.fit(whole) == Fit::Wrong
            && !addends.may_give(whole);
        is_wrong.then(|| {
            let name = quote(self.document.text(&self.document.blocks()[header].text));
            let message = format!(
                "the shares under {name} add up to {}%, not 100%",
                (computed.value * 100.0).round() / 100.0
            );
            let places = addends.cells.iter().map(Cell::extent);
            Calculation::Wrong { places: places.collect(), message }
        })
    }
}

impl Addends {
    /// Whether they give `total` without some rows that may be unmarked parts or sums of others.
    fn may_give(&self, total: Interval) -> bool {
        let all = sum(&self.values);
        let is_sum_of_those_above = |at: usize| {
            let mut starts = (0..at.saturating_sub(1)).rev().take(MOST_PARTS);
            starts.any(|start| sum(&self.values[start..at]).fit(self.values[at]) == Fit::Follows)
        };
        let runs = (1..self.values.len())
            .flat_map(|start| (start + 1..=self.values.len()).take(MOST_PARTS).map(move |end| start..end));
        runs.into_iter().any(|run| {
            let parts = sum(&self.values[run.clone()]);
            let are_parts = self.after_parts.binary_search(&run.start).is_ok()
                || (run.len() > 1 && parts.fit(self.values[run.start - 1]) != Fit::Wrong)
                || (run.len() == 1 && is_sum_of_those_above(run.start));
            let rest = Interval {
                low: all.low - parts.low,
                value: all.value - parts.value,
                high: all.high - parts.high,
            };
            are_parts && rest.fit(total) != Fit::Wrong
        })
    }
}
