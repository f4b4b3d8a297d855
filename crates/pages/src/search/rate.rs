//! What a figure is a rate of: the `/kWh` of a price, or the `per user per month`.

use std::sync::LazyLock;

use base::words::{self, Tagged, word_groups};
use document::chars::{head, is_han, is_word_char, skip_space};
use document::figures::{self, Amount, Unit};
use document::is_function_word;

word_groups!("reports/pages.txt": NOT_RATES = "not-rates");

static PERIODS: LazyLock<Tagged<usize>> =
    LazyLock::new(|| Tagged::of_synonyms(words::list("reports/pages.txt"), "rate-periods"));

/// In bytes.
const LONGEST_BASE: usize = 32;
const LONGEST_CHINESE_NOUN: usize = 9;

#[derive(Default)]
pub struct Rate {
    period: Option<usize>,
    /// The readings of the measure or the number that it is for.
    base: Vec<Amount>,
}

impl Rate {
    /// `text` follows the figure.
    pub fn after(text: &str) -> Self {
        if let Some(period) = period(text) {
            return Self { period: Some(period), base: Vec::new() };
        }
        // What is counted may come first: `500 requests per day`.
        let rest = if without_per(text).is_some() { text } else { without_noun(text) };
        match without_per(rest) {
            Some(base) if period(rest).is_none() => {
                let last = without_noun(base);
                Self { period: without_per(last).and(period(last)), base: size_of(base) }
            }
            base => Self { period: base.and(period(rest)), base: Vec::new() },
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let pairs = || self.base.iter().flat_map(|own| other.base.iter().map(move |theirs| (own, theirs)));
        let is_alike = |(own, theirs): &(&Amount, &Amount)| own.unit.fits(theirs.unit);
        let mut alike = pairs().filter(is_alike).peekable();
        self.period.zip(other.period).is_some_and(|(own, theirs)| own != theirs)
            || (alike.peek().is_some()
                && alike.all(|(own, theirs)| (own.value / theirs.value - 1.0).abs() > 1e-6))
    }
}

fn period(text: &str) -> Option<usize> {
    let (length, period) = PERIODS.first(text)?;
    NOT_RATES.starts(skip_space(&text[length..])).is_none().then_some(period)
}

fn without_per(text: &str) -> Option<&str> {
    text.strip_prefix("per ").or_else(|| text.strip_prefix('/')).map(skip_space)
}

fn without_noun(text: &str) -> &str {
    let near = head(text, LONGEST_BASE);
    let length = if near.starts_with(is_han) {
        head(near, LONGEST_CHINESE_NOUN + 1).find('/')
    } else {
        near.find(|c| !is_word_char(c)).filter(|&length| !is_function_word(&near[..length]))
    };
    skip_space(&text[length.unwrap_or(0)..])
}

/// `MWh`, `100,000 people` or `百万 tokens`. A noun alone gives none, since it may hide a scale: `MTok`.
fn size_of(base: &str) -> Vec<Amount> {
    let base = head(base, LONGEST_BASE);
    let one = if base.starts_with(|c: char| c.is_ascii_digit()) { "" } else { "1" };
    let figure = figures::find(&[one, base].concat()).into_iter().next();
    let amounts = figure.into_iter().flat_map(|figure| figure.amounts);
    amounts.filter(|it| matches!(it.unit, Unit::Measure(_)) || it.value > 1.0).collect()
}
