//! Figures with their values, read in the same way from a report and from the text of a page.

mod amount;
mod hedges;
mod meanings;
mod of_report;
mod pointers;
mod suffix;
mod written;

use std::cmp::Ordering;
use std::ops::Range;

use base::marks;
use base::words::{token_length, word_groups};
use smallvec::{SmallVec, smallvec};

use crate::chars::{head, is_han};
use crate::quantities::units;
use amount::Hedge;
pub use amount::{Agreement, Amount, Unit};
use suffix::Suffix;
use written::Written;

word_groups!("reports/pages.txt":
    JOINTS = "joints",
    SEVERAL = "several",
    UNIT_COLUMNS = "unit-columns",
    UNIT_NOTES = "unit-notes",
);

/// In bytes: what stands between the ends of a range, with spaces and a currency's sign.
const LONGEST_JOINT: usize = 12;

/// Nearly every figure has one reading, and a report has thousands of figures.
type Readings<T> = SmallVec<[T; 1]>;

/// One number with its currency, scale and unit. A range is two.
#[derive(Clone)]
pub struct Figure {
    pub text: Range<usize>,
    /// The ways to read it, the plainest first. Never empty.
    pub amounts: Readings<Amount>,
    /// A date, a list number or part of a name, unless a report's reader has taken it for a quantity.
    pub is_pointer: bool,
    is_scaled: bool,
    /// `翻倍`, `a third`, `数十亿`.
    is_approximate: bool,
    is_counted_in_chinese: bool,
    /// What the figure before it takes over, if the two are a range.
    suffixes: Readings<Suffix>,
}

/// The figures of a text with Simplified characters, in order.
pub fn find(text: &str) -> Vec<Figure> {
    find_within(text, 0..text.len())
}

/// Those that start in `part`, and those after it that could make a range with them.
fn find_within(text: &str, part: Range<usize>) -> Vec<Figure> {
    let (mut figures, mut at, mut next_digit) = (Vec::<Figure>::new(), part.start, 0);
    loop {
        let last_end = figures.last().map(|last| last.text.end);
        let limit = part.end.max(last_end.map_or(0, |end| end + LONGEST_JOINT + 1)).min(text.len());
        if next_digit <= at {
            let distance = marks::first(&text.as_bytes()[at..], |ahead| ahead.byte_in(0, b'0'..=b'9'));
            next_digit = distance.map_or(text.len(), |distance| at + distance);
        }
        at = meanings::next_number(text, at..next_digit.min(limit)).unwrap_or(next_digit);
        if at >= part.end && !last_end.is_some_and(|end| may_join(text, end, at)) {
            break;
        }
        let byte = text.as_bytes()[at];
        let ways =
            if byte.is_ascii_digit() { written::in_digits(text, at) } else { written::in_words(text, at) };
        if ways.is_empty() {
            at += token_length(&text[at..]);
            continue;
        }
        let mut figure = Figure::read(text, at, &ways, figures.last().map_or(0, |last| last.text.end));
        if !figures.last_mut().is_some_and(|last| last.absorb(text, &figure)) {
            figure.is_pointer = match byte.is_ascii_digit() {
                true => pointers::is_pointer(text, at, &figure),
                false => figure.is_idle_word(text),
            };
            figures.push(figure);
        }
        at = figures.last().map_or(at + 1, |last| last.text.end);
    }
    for index in (1..figures.len()).rev() {
        let (earlier, later) = figures.split_at_mut(index);
        earlier[index - 1].join(text, &mut later[0]);
    }
    figures
}

/// Whether a figure that ends at `end` and one at `next` or later are so close that they may be a range.
fn may_join(text: &str, end: usize, next: usize) -> bool {
    next < text.len()
        && next <= end + LONGEST_JOINT
        && (JOINTS.starts(text[end..].trim_start()).is_some()
            || text[..end].ends_with(['万', '亿']) && next == end)
}

/// The notes that give a unit to the figures below them: `in thousands of dollars`, `单位：万元`.
/// One that follows another in the same sentence is an exception to it, and part of it.
pub fn unit_notes(text: &str) -> Vec<Range<usize>> {
    const LONGEST: usize = 48;
    const LONGEST_GAP: usize = 80;
    let notes = UNIT_NOTES.find_all(text).map(|cue| {
        let rest = if text[..cue.end].ends_with([')', '）']) { "" } else { head(&text[cue.end..], LONGEST) };
        cue.start..cue.end + rest.find([')', '）', ',', '，', '.', '。', '|', '\n']).unwrap_or(rest.len())
    });
    notes.fold(Vec::new(), |mut all: Vec<Range<usize>>, note| {
        let gap = all.last().and_then(|last| text.get(last.end..note.start));
        match (all.last_mut(), gap) {
            (Some(last), Some(gap))
                if gap.len() < LONGEST_GAP && !gap.contains([')', '）', '.', '。', '|']) =>
            {
                last.end = note.end
            }
            _ => all.push(note),
        }
        all
    })
}

/// The corner cell of a table, or the brackets that end it, if that is a note for the whole table.
pub fn note_in_corner(corner: &str) -> Option<&str> {
    let bracketed = corner.trim().strip_suffix([')', '）']).and_then(|it| it.rsplit(['(', '（']).next());
    let is_scaled = |note: &&str| suffix::named_in(note).is_some_and(|it| it.scale > 1.0);
    Some(bracketed.filter(is_scaled).unwrap_or(corner.trim())).filter(|note| suffix::is_only_money(note))
}

/// A row's cell in the column of units, as a label.
pub fn unit_of_row<'t>(mut cells_by_header: impl Iterator<Item = (&'t str, &'t str)>) -> Option<String> {
    cells_by_header
        .find(|(header, _)| UNIT_COLUMNS.has(header.trim()))
        .map(|(_, cell)| format!("({})", cell.trim()))
}

impl Figure {
    /// `reached` is where the figure before it ends.
    fn read(text: &str, start: usize, ways: &[Written], reached: usize) -> Self {
        let before = drop_gap(&text[reached..start]);
        let before = before.strip_suffix(['(', '-', '.']).filter(|it| it.ends_with('$')).unwrap_or(before);
        let currency = meanings::last_currency(before);
        let is_rank =
            before.ends_with(['第', '#']) || before.ends_with("No.") || is_ordinal(&text[ways[0].end..]);
        let unit = currency.map(|(_, unit)| unit).or(is_rank.then_some(Unit::Rank));
        let start = currency.map_or(start, |(length, _)| reached + before.len() - length);
        let suffixes_of = |way: &Written| match way.amount.unit {
            Unit::Unstated if !is_rank => suffix::after(text, way.end, currency.is_some()),
            _ => smallvec![Suffix::none(way.end)],
        };
        let suffixes = suffixes_of(&ways[0]);
        let end = suffixes.iter().map(|suffix| suffix.end).max().unwrap_or(ways[0].end);
        let hedge = hedges::around(&text[..start], &text[ways[0].end..end], &text[end..]);
        let mut amounts = Readings::new();
        for (index, way) in ways.iter().enumerate() {
            let mut amount = unit.map_or(way.amount, |unit| way.amount.with_unit(unit));
            if hedge != Hedge::None && amount.hedge != Hedge::Several {
                amount.hedge = hedge;
            }
            let own = if index == 0 { &suffixes } else { &suffixes_of(way) };
            own.iter().for_each(|suffix| amounts.push(suffix.apply(amount)));
        }
        // `0.999` and `99.9%` are one fidelity.
        if let [amount @ Amount { unit: Unit::Unstated, value: ..1.0, .. }] = amounts[..] {
            amounts.push(amount.times(100.0).with_unit(Unit::Percent));
        }
        // `5.38‰` is 5.38 in a thousand.
        if text[..end].ends_with('‰') {
            amounts.push(ways[0].amount.with_unit(Unit::Count));
        }
        Self {
            text: start..end,
            amounts,
            is_pointer: false,
            is_approximate: ways[0].amount.hedge != Hedge::None,
            is_scaled: suffixes.iter().any(|suffix| suffix.scale > 1.0),
            is_counted_in_chinese: skip_gap(&text[end..]).starts_with(is_han),
            suffixes,
        }
    }

    /// The `一` of `一些` and the `one` of `one of them` count nothing.
    fn is_idle_word(&self, text: &str) -> bool {
        let Amount { value, unit, .. } = self.amounts[0];
        let is_date = units::is_ruled_out(&text[self.text.end..]);
        is_date || (unit == Unit::Unstated && value <= 10.0) || (unit == Unit::Count && value == 1.0)
    }

    /// Takes the `2000万` of `1亿2000万`, and says so.
    fn absorb(&mut self, text: &str, next: &Self) -> bool {
        let is_rest = self.text.end == next.text.start
            && text[..self.text.end].ends_with(['万', '亿'])
            && next.amounts[0].value < self.suffixes[0].scale;
        if is_rest {
            self.amounts = next.amounts.iter().map(|rest| self.amounts[0].plus(*rest)).collect();
            (self.text.end, self.suffixes) = (next.text.end, next.suffixes.clone());
        }
        is_rest
    }

    /// In `$2–3 billion`, each end has what the other shows.
    fn join(&mut self, text: &str, next: &mut Self) {
        let between = text[self.text.end..next.text.start].trim();
        let first = self.amounts[0];
        let is_year =
            self.is_pointer && (1800.0..=2100.0).contains(&first.value) && first.value % 100.0 != 0.0;
        // "Doubled to $5M" is no range.
        let is_verb = self.is_approximate && first.unit == Unit::Multiple;
        if next.is_pointer || is_year || is_verb || !JOINTS.has(between) {
            return;
        }
        if matches!(first.unit, Unit::Money(_))
            && matches!(next.amounts[0].unit, Unit::Unstated | Unit::Count)
        {
            next.amounts.iter_mut().for_each(|amount| amount.unit = first.unit);
        }
        for amount in next.amounts.iter_mut().filter(|amount| amount.hedge == Hedge::None) {
            amount.hedge = if first.hedge == Hedge::About { Hedge::About } else { Hedge::None };
        }
        if self.suffixes.iter().any(|own| own.unit.is_some()) || next.suffixes.iter().all(Suffix::is_empty) {
            return;
        }
        // `500 to 2 million` starts at 500, and `5万至8万元` has its own scale.
        let is_larger = first.value * next.suffixes[0].scale > next.amounts[0].value;
        let unscaled = next.suffixes.iter().map(|suffix| Suffix { scale: 1.0, ..*suffix });
        let scaled = next.suffixes.iter().copied().filter(|_| !self.is_scaled);
        let suffixes: Readings<Suffix> =
            scaled.chain(unscaled.filter(|_| self.is_scaled || is_larger)).collect();
        self.amounts = suffixes.iter().map(|suffix| suffix.apply(first)).collect();
        self.is_scaled |= next.is_scaled;
        self.is_pointer &= text[..self.text.start].ends_with(|c: char| c.is_ascii_alphabetic() || c == '-');
        self.suffixes = suffixes;
    }

    /// Whether its words give one value, as "doubled" and "a third" do not.
    pub fn is_exact(&self) -> bool {
        !self.is_approximate
    }

    /// How the true value stands to it, if its writer says "over" or "under".
    pub fn bound(&self) -> Option<Ordering> {
        match self.amounts[0].hedge {
            Hedge::Over if self.is_exact() => Some(Ordering::Greater),
            Hedge::Under if self.is_exact() => Some(Ordering::Less),
            _ => None,
        }
    }

    /// Whether a header or a note could say more about its size.
    pub fn is_open(&self) -> bool {
        !self.is_scaled && matches!(self.amounts[0].unit, Unit::Unstated | Unit::Money(_) | Unit::Count)
    }

    /// Reads it in the unit of the first label that names one: its column's header, or its row's.
    pub fn take_unit_of<'l>(&mut self, labels: impl IntoIterator<Item = &'l str>) -> bool {
        let given = self.is_open().then(|| labels.into_iter().find_map(suffix::named_in)).flatten();
        if let Some(suffix) = given {
            let unit = self.amounts[0].unit;
            self.amounts.retain(|amount| amount.unit == unit);
            self.amounts.iter_mut().for_each(|amount| *amount = suffix.apply(*amount));
            self.is_scaled = true;
        }
        given.is_some()
    }

    /// Reads it also in the unit of a note above it, which may not be meant for every figure.
    pub fn allow_unit_of(&mut self, note: &str, is_in_table: bool) {
        /// A price a share, or a ratio, is smaller.
        const LARGE: f64 = 1000.0;
        let mut suffixes = note.split([',', '，', ';', '；']).filter_map(suffix::named_in);
        let Some(suffix) = suffixes.next().filter(|_| self.is_open()) else { return };
        let plain = self.amounts[0];
        if is_in_table && suffix.scale > 1.0 {
            match plain.unit {
                // Statements except prices a share, which have cents.
                Unit::Money(_) if plain.value.fract() == 0.0 || plain.value >= LARGE => self.amounts.clear(),
                // It may count people or shops, but is no sum of money as it stands.
                Unit::Unstated if plain.value >= LARGE => {
                    self.amounts = smallvec![plain.with_unit(Unit::Count)]
                }
                _ => {}
            }
        }
        self.amounts.push(suffix.apply(plain));
        // "In millions, except shares, which are in thousands."
        let exceptions = suffixes.filter(|_| !matches!(plain.unit, Unit::Money(_)));
        self.amounts.extend(exceptions.map(|it| plain.times(it.scale).with_unit(Unit::Count)));
    }

    /// The closest agreement of any reading of this claim with any of `stated`, and that reading.
    pub fn agreement(&self, stated: &Self) -> Option<(Agreement, Amount)> {
        let pairs =
            self.amounts.iter().flat_map(|claimed| stated.amounts.iter().map(move |it| (claimed, it)));
        let agreeing = pairs.filter_map(|(claimed, it)| Some((claimed.agreement(it)?, *claimed)));
        agreeing.max_by_key(|(agreement, _)| *agreement)
    }
}

fn is_ordinal(after: &str) -> bool {
    matches!(&after[..token_length(after)], "st" | "nd" | "rd" | "th")
}

/// Text that was cut from a page may have a line end where a space was.
fn skip_gap(text: &str) -> &str {
    text.strip_prefix([' ', '\n']).unwrap_or(text)
}

fn drop_gap(text: &str) -> &str {
    text.strip_suffix([' ', '\n']).unwrap_or(text)
}

#[cfg(test)]
mod tests;
