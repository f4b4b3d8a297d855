//! What the words of a figure mean.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use base::words::{self, Tagged, Words};

use super::Unit;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Digit(f64),
    Scale(f64),
    /// One part in so many.
    Part(f64),
    Ordinal(f64),
    /// `doubled`.
    Times(f64),
    /// With how many of the unit it is.
    Unit(Unit, f64),
}

pub const HALVES: [&str; 3] = ["一半", "过半", "半数"];

struct Table {
    spellings: Tagged<usize>,
    meanings: Vec<Vec<Meaning>>,
    /// The few spellings that can start a number.
    numbers: Words,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut by_spelling: BTreeMap<&str, Vec<Meaning>> = BTreeMap::new();
    let lines = words::entries(base::words::list("reports/amounts.txt"));
    for (name, spellings) in lines.filter_map(|line| line.split_once(" = ")) {
        spellings
            .split(" | ")
            .for_each(|spelling| by_spelling.entry(spelling).or_default().push(named(name)));
    }
    let spellings = Tagged::new(by_spelling.keys().enumerate().map(|(index, text)| (*text, index)));
    let is_number = |meanings: &[Meaning]| meanings.iter().any(|it| !matches!(it, Meaning::Unit(..)));
    let numbers = by_spelling.iter().filter(|(_, meanings)| is_number(meanings)).map(|(text, _)| *text);
    let numbers = Words::new(numbers.chain(HALVES));
    Table { spellings, numbers, meanings: by_spelling.into_values().collect() }
});

fn named(name: &'static str) -> Meaning {
    let after = |prefix| name.strip_prefix(prefix).and_then(|number: &str| number.parse().ok());
    let numbered = [
        ("×", Meaning::Scale as fn(f64) -> Meaning),
        ("1/", Meaning::Part),
        ("no.", Meaning::Ordinal),
        ("x", Meaning::Times),
        ("", Meaning::Digit),
    ];
    numbered.into_iter().find_map(|(prefix, meaning)| after(prefix).map(meaning)).unwrap_or_else(|| {
        let (name, factor) = name.split_once('×').unwrap_or((name, "1"));
        let unit = match name {
            "%" => Unit::Percent,
            "times" => Unit::Multiple,
            _ if name.starts_with(|c: char| c.is_ascii_lowercase()) => Unit::Measure(name),
            _ => Unit::Money(name),
        };
        Meaning::Unit(unit, factor.parse().unwrap_or(1.0))
    })
}

/// The length and the meanings of the word that `text` starts with.
pub fn first(text: &str) -> Option<(usize, &'static [Meaning])> {
    TABLE.spellings.first(text).map(|(length, index)| (length, &TABLE.meanings[index][..]))
}

/// The first place in `part` of `text` where a number in words may start.
pub fn next_number(text: &str, part: Range<usize>) -> Option<usize> {
    TABLE.numbers.find_in(text, part).map(|word| word.start)
}

/// The length and the currency of the sign that `text` ends with.
pub fn last_currency(text: &str) -> Option<(usize, Unit)> {
    let length = TABLE.spellings.ends(text)?;
    let sign = &text[text.len() - length..];
    // `美元` and `dollars` follow their own figure.
    let leads = !sign.ends_with(|c: char| c.is_ascii_lowercase() || c == '元') || sign.starts_with("Rs");
    first(sign)?.1.iter().find_map(|meaning| match meaning {
        Meaning::Unit(unit @ Unit::Money(_), _) if leads => Some((length, *unit)),
        _ => None,
    })
}
