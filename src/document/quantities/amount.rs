//! The value of a quantity, so that `$2.87B` and `28.7 亿美元` can be compared.

use std::hash::Hash;
use std::sync::LazyLock;

use super::QuantityKind;
use super::numeral::Numeral;
use crate::words::{self, token_length};

#[derive(Debug, Clone, Copy)]
pub struct Amount {
    pub value: f64,
    /// The value of the last digit shown.
    step: f64,
    unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    /// With its currency's code, if the text says which.
    Money(Option<&'static str>),
    Percent,
    Multiple,
    Other,
    /// A bare number or magnitude, which can stand for any of the others.
    Unstated,
}

/// What a word means in a quantity.
#[derive(Clone, Copy)]
enum Meaning {
    Digit(f64),
    Scale(f64),
    Currency(&'static str),
    Nothing,
}

/// The spellings of each meaning.
static MEANINGS: LazyLock<Vec<(words::Words, Meaning)>> = LazyLock::new(|| {
    let meaning = |line: &'static str| {
        let (name, spellings) = line.split_once(" = ")?;
        let meaning = match name.strip_prefix('×') {
            Some(scale) => Meaning::Scale(scale.parse().ok()?),
            None if name == "-" => Meaning::Nothing,
            None => name.parse().map_or(Meaning::Currency(name), Meaning::Digit),
        };
        Some((words::Words::new(spellings.split(" | ")), meaning))
    };
    words::entries(include_str!("../../../words/reports/amounts.txt")).filter_map(meaning).collect()
});

fn meaning(text: &str) -> Option<(usize, Meaning)> {
    MEANINGS
        .iter()
        .filter_map(|(words, meaning)| Some((words.starts(text)?, *meaning)))
        .max_by_key(|(length, _)| *length)
}

impl Amount {
    /// The least and the greatest value that round to this one.
    pub fn bounds(&self) -> (f64, f64) {
        let slack = self.step * 0.500_001;
        (self.value - slack, self.value + slack)
    }

    /// Equal for amounts of one value and unit.
    pub fn identity(&self) -> impl Hash + Eq + use<> {
        (self.value.to_bits(), self.unit)
    }

    pub fn has_unit_of(&self, other: &Self) -> bool {
        match (self.unit, other.unit) {
            (Unit::Money(Some(one)), Unit::Money(Some(other))) => one == other,
            (Unit::Money(_), Unit::Money(_)) | (Unit::Unstated, _) | (_, Unit::Unstated) => true,
            (one, other) => one == other,
        }
    }
}

/// The numbers in a text and what qualifies them.
#[derive(Default)]
struct Reading {
    /// Each value with its step.
    numbers: Vec<(f64, f64)>,
    scale: Option<f64>,
    currency: Option<&'static str>,
}

fn read(text: &str) -> Reading {
    let (mut reading, mut spelled, mut at) = (Reading::default(), Spelled::default(), 0);
    while at < text.len() {
        if text.as_bytes()[at].is_ascii_digit() {
            let numeral = Numeral::read(text, at);
            let value = text[at..numeral.end].replace(',', "").parse().unwrap_or(0.0);
            reading.numbers.push((value, 0.1_f64.powi(numeral.decimals as i32)));
            at = numeral.end;
            continue;
        }
        let found = meaning(&text[at..]);
        match found {
            Some((_, Meaning::Currency(code))) => reading.currency = reading.currency.or(Some(code)),
            Some((_, Meaning::Digit(digit))) => spelled.digit(digit),
            Some((_, Meaning::Scale(scale))) if spelled.step > 0.0 => spelled.scale(scale),
            Some((_, Meaning::Scale(scale))) => reading.scale = Some(reading.scale.unwrap_or(1.0) * scale),
            Some((_, Meaning::Nothing)) | None => {}
        }
        at += found.map_or_else(|| token_length(&text[at..]), |(length, _)| length);
    }
    if reading.numbers.is_empty() && spelled.step > 0.0 {
        reading.numbers.push((spelled.large + spelled.small + spelled.digits, spelled.step));
    }
    reading
}

/// A number in words, as far as it has been read: `两千 | 三百万`, `forty-five | thousand`.
#[derive(Default)]
struct Spelled {
    large: f64,
    small: f64,
    digits: f64,
    step: f64,
}

impl Spelled {
    fn digit(&mut self, digit: f64) {
        (self.digits, self.step) = (self.digits + digit, 1.0);
    }

    fn scale(&mut self, scale: f64) {
        let digits = std::mem::take(&mut self.digits);
        self.step *= scale;
        if scale <= 100.0 || (scale <= 1000.0 && self.small == 0.0) {
            self.small += digits.max(1.0) * scale;
        } else if scale > self.large {
            self.large = (self.large + std::mem::take(&mut self.small) + digits) * scale;
        } else {
            self.large += (std::mem::take(&mut self.small) + digits) * scale;
        }
    }
}

/// The values of a quantity: two for a range, none where words such as `翻倍` give none. `label` is the header of
/// its column or row, which may hold the unit.
pub fn amounts(text: &str, kind: QuantityKind, label: &str) -> Vec<Amount> {
    if text.contains("分之") && !text.starts_with("百分之")
        || text.starts_with(['数', '几'])
        || (kind == QuantityKind::Plain && !text.contains(|c: char| c.is_ascii_digit()))
    {
        return Vec::new();
    }
    let text = text.trim_start_matches("百分之");
    // `十五` and `千亿` leave out their leading one.
    let own = if text.starts_with(['十', '百', '千', '万', '亿']) {
        read(&format!("一{text}"))
    } else {
        read(text)
    };
    let given = if own.scale.is_none() && matches!(kind, QuantityKind::Plain | QuantityKind::Money) {
        read(label)
    } else {
        Reading::default()
    };
    let is_tenths = text.ends_with('成');
    let unit = match kind {
        _ if is_tenths
            || kind == QuantityKind::Percentages
            || (kind == QuantityKind::Plain && label.contains('%')) =>
        {
            Unit::Percent
        }
        QuantityKind::Money => Unit::Money(own.currency),
        QuantityKind::Plain if given.currency.is_some() => Unit::Money(given.currency),
        QuantityKind::Plain | QuantityKind::Magnitudes => Unit::Unstated,
        QuantityKind::Multiples => Unit::Multiple,
        _ => Unit::Other,
    };
    // The `m` of `330 m` is a metre.
    let scale = if is_tenths {
        10.0
    } else {
        own.scale
            .filter(|_| kind != QuantityKind::Measurements || !text.is_ascii())
            .or(given.scale)
            .unwrap_or(1.0)
    };
    own.numbers
        .into_iter()
        .map(|(value, step)| Amount { value: value * scale, step: step * scale, unit })
        .collect()
}
