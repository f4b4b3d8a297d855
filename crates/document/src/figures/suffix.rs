//! The scale and the unit that follow a number, or that a header or a note gives to many.

use std::cell::LazyCell;

use base::words::token_length;

use super::meanings::{self, Meaning};
use super::{Amount, Readings, Unit, skip_gap};
use crate::QuantityKind;
use crate::chars::is_han;
use crate::quantities::units;

#[derive(Clone, Copy, PartialEq)]
pub struct Suffix {
    pub scale: f64,
    /// With how many of the unit it is.
    pub unit: Option<(Unit, f64)>,
    pub end: usize,
}

impl Suffix {
    pub fn none(end: usize) -> Self {
        Self { scale: 1.0, unit: None, end }
    }

    pub fn is_empty(&self) -> bool {
        self.scale == 1.0 && self.unit.is_none()
    }

    pub fn apply(&self, amount: Amount) -> Amount {
        let (unit, factor) = self.unit.unwrap_or((amount.unit, 1.0));
        // In `$45 million HKD`, the code says which dollar.
        let keeps_own =
            amount.unit != Unit::Unstated && !(amount.unit == Unit::Money("$") && unit.is_like(amount.unit));
        if keeps_own {
            return amount.times(self.scale);
        }
        let own_factor = if matches!(unit, Unit::Measure(_)) { factor as f32 } else { 1.0 };
        Amount { unit, factor: own_factor, ..amount.times(self.scale * factor) }
    }
}

/// The ways to read what follows the number that ends at `end`: `42m` is metres, minutes or millions.
pub fn after(text: &str, end: usize, is_money: bool) -> Readings<Suffix> {
    let mut ways = Readings::new();
    extend(text, Suffix::none(end), is_money, &mut ways);
    ways
}

fn extend(text: &str, so_far: Suffix, is_money: bool, ways: &mut Readings<Suffix>) {
    const LARGEST_SCALE: f64 = 1e16;
    let after = &text[so_far.end..];
    let rest = skip_gap(after.strip_prefix(['+', '多', '余', '-']).unwrap_or(after));
    let (start, known) = (text.len() - rest.len(), ways.len());
    let is_other_word = |length: usize| units::starts_like_no_unit(rest, length);
    if let Some((length, meanings)) = meanings::first(rest).filter(|(length, _)| !is_other_word(*length)) {
        let (end, is_letter) = (start + length, length <= 2 && rest[..length].is_ascii());
        let is_part_of_a_name =
            is_letter && text[end..].starts_with(|c: char| c.is_ascii_digit() || c == '\'');
        let is_operand_next =
            skip_gap(&text[end..]).starts_with(|c| matches!(c, '0'..='9' | '$' | '€' | '£' | '¥'));
        for meaning in meanings.iter().filter(|_| !is_part_of_a_name) {
            match *meaning {
                // The `B` of `5 B shares` is no billion, and no letter follows another scale.
                Meaning::Scale(_)
                    if length == 1 && (so_far.scale > 1.0 || (start > so_far.end && !is_money)) => {}
                Meaning::Scale(_) if rest.starts_with("mm") && !is_money => {}
                Meaning::Scale(scale) if so_far.scale * scale < LARGEST_SCALE => {
                    extend(text, Suffix { scale: so_far.scale * scale, unit: None, end }, is_money, ways);
                }
                Meaning::Unit(unit, _) if is_money && !matches!(unit, Unit::Money(_)) => {}
                // The sign of `340 × $25` multiplies.
                Meaning::Unit(Unit::Multiple, _) if length <= 2 && start > so_far.end && is_operand_next => {}
                // `2 亿成人` are adults.
                Meaning::Unit(Unit::Percent, _) if so_far.scale > 1.0 && rest.starts_with('成') => {}
                // `2M` is no metre, and `5G` no gram.
                Meaning::Unit(..) if length == 1 && rest.starts_with(['M', 'G', 'S', 'H', 'T']) => {}
                Meaning::Unit(unit, factor) => {
                    ways.push(Suffix { unit: Some((unit, factor)), end, ..so_far })
                }
                _ => {}
            }
        }
    }
    if ways.len() > known {
        return;
    }
    let other = match units::after(after).filter(|_| !is_money) {
        Some(unit) if unit.kind == QuantityKind::Measurements => Some((Unit::OtherMeasure, unit.length)),
        // What is counted stays outside the figure, as a word that says what the figure is about.
        Some(unit) if unit.kind == QuantityKind::Counts => Some((Unit::Count, 0)),
        Some(_) => None,
        None => units::counted_noun(after).filter(|_| !is_money).map(|_| (Unit::Count, 0)),
    };
    ways.push(other.map_or(so_far, |(unit, length)| Suffix {
        unit: Some((unit, 1.0)),
        end: so_far.end + length,
        ..so_far
    }));
}

/// Whether a cell holds a currency with its scale and no more: `£m`, `百万元`.
pub fn is_only_money(cell: &str) -> bool {
    let (mut rest, mut has_currency) = (cell.trim(), false);
    while let Some((length, meanings)) = meanings::first(rest) {
        has_currency |= meanings.iter().any(|it| matches!(it, Meaning::Unit(Unit::Money(_), _)));
        rest = rest[length..].trim_start();
    }
    has_currency && rest.is_empty()
}

/// The scale and unit in a header or a note: `收入（亿元）`, `Share (%)`, `in thousands of dollars`, `tonnes`.
pub fn named_in(label: &str) -> Option<Suffix> {
    // The columns of a data file: `gdp_usd_bn`.
    let label = if label.contains('_') { &label.replace('_', " (") } else { label };
    let marks = ['(', '（', '/', '$', '£', '€', '¥', '['];
    let opening = LazyCell::new(|| match is_only_money(label) {
        true => Some(0),
        false => [label.find("单位"), label.find(marks)].into_iter().flatten().min(),
    });
    let (mut found, mut at, mut last_read) = (Suffix::none(0), 0, 0);
    while at < label.len() {
        let rest = &label[at..];
        let Some((length, meanings)) = meanings::first(rest) else {
            at += token_length(rest);
            continue;
        };
        let word = &rest[..length];
        let is_inside = opening.is_some_and(|opening| opening <= at);
        // Outside brackets, `B` and `成` belong to other words. A plain `Year` heads dates.
        let is_plain = word == "%" || (length > 2 && !word.contains(is_han));
        let is_rate =
            label[..at].ends_with("per ") || label[last_read..at].contains('/') && !found.is_empty();
        let is_other_word = word.contains(is_han) && units::starts_like_no_unit(rest, length);
        let is_money = found.unit.is_some_and(|(unit, _)| matches!(unit, Unit::Money(_)));
        let names_money = is_money || label.contains(['$', '€', '£']) || label.contains("USD");
        let unit = meanings
            .iter()
            .find_map(|it| if let Meaning::Unit(unit, factor) = *it { Some((unit, factor)) } else { None });
        let scale =
            meanings.iter().find_map(|it| if let Meaning::Scale(scale) = *it { Some(scale) } else { None });
        let is_period = |unit| {
            matches!(unit, Unit::Measure("year" | "month" | "week" | "day" | "second") | Unit::Multiple)
        };
        match (scale, unit) {
            _ if !(is_inside || is_plain) || is_rate || is_other_word => {}
            (Some(scale), unit) if unit.is_none() || names_money => found.scale *= scale,
            (_, Some((unit, _))) if is_period(unit) && !label[..at].ends_with(['(', '（']) => {}
            (_, Some(unit)) => found.unit = found.unit.or(Some(unit)),
            _ => {}
        }
        at += length;
        // `元/百万 tokens`: all after the slash says what the unit is for.
        if !is_rate {
            last_read = at;
        }
    }
    (!found.is_empty()).then_some(found)
}
