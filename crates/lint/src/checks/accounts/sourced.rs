//! The figures of a report that have a source, by their values, for other places to repeat.

use std::collections::BTreeMap;
use std::rc::Rc;

use document::figures::{Agreement, Amount, Figure, Unit};
use document::{Document, Extent, Quantity};
use foldhash::HashMap;
use pages::search::Claimed;

use crate::checks::in_pages::ClaimReader;

/// How many figures of one value are asked what they are about.
const MOST_CANDIDATES: usize = 64;
/// How many of them keep their words in memory.
const MOST_READ: usize = 10_000;
/// What an operand may have left out: `244 / 19.4` for `244 亿` and `19.4 亿`.
const SCALES: [f64; 6] = [1e3, 1e4, 1e6, 1e8, 1e9, 1e12];

pub struct Sourced<'a> {
    document: &'a Document<'a>,
    /// Each with the figure that has the source.
    quantities: Vec<(Quantity, Extent)>,
    /// By the bits of a value, which is never negative, and an index into `quantities`.
    amounts: BTreeMap<(u64, usize), Amount>,
    /// How many of `quantities` are in `amounts`, which is filled only when it is searched.
    indexed: usize,
    read: HashMap<usize, Rc<[Claimed]>>,
    reader: ClaimReader<'a>,
}

impl<'a> Sourced<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            quantities: Vec::new(),
            amounts: BTreeMap::new(),
            indexed: 0,
            read: HashMap::default(),
            reader: ClaimReader::new(document),
        }
    }

    pub fn count(&self) -> usize {
        self.quantities.len()
    }

    pub fn add(&mut self, quantity: &Quantity, basis: &Extent) {
        self.quantities.push((Quantity { text: quantity.text.clone(), kind: quantity.kind }, basis.clone()));
    }

    /// Where the source is of a quantity that says the same of the same thing.
    pub fn saying(&mut self, quantity: &Quantity) -> Option<Extent> {
        let figures = self.figures_to_seek(quantity);
        let candidates =
            self.with_value_of(&figures.first()?.amounts, |it, stated| it.agreement(stated).is_some());
        let own = (!candidates.is_empty()).then(|| self.reader.read(quantity, figures))?;
        let repeats = |stated: &[Claimed]| own.iter().all(|it| stated.iter().any(|other| it.repeats(other)));
        let index = candidates.into_iter().find(|index| repeats(&self.figures(*index)))?;
        Some(self.quantities[index].1.clone())
    }

    /// Where the source is of a quantity with the value of this operand, whose formula seldom says what it is.
    pub fn giving(&mut self, operand: &Quantity) -> Option<Extent> {
        let figures = self.figures_to_seek(operand);
        let mut amounts = figures.first()?.amounts.to_vec();
        let first = amounts[0];
        if first.unit == Unit::Unstated && !first.has_few_digits() {
            amounts.extend(SCALES.map(|scale| first.times(scale)));
        }
        let candidates = self.with_value_of(&amounts, |it, stated| {
            it.agreement(stated)
                .is_some_and(|agreement| agreement == Agreement::Exact || !it.has_few_digits())
                && (it.unit == Unit::Percent) == (stated.unit == Unit::Percent)
        });
        // Some percentage of two digits stands in most reports.
        let is_common = first.unit == Unit::Percent && first.has_few_digits();
        let own = if is_common { self.reader.read(operand, figures) } else { Vec::new() };
        let is_related = |stated: &[Claimed]| {
            own.iter()
                .all(|it| stated.iter().any(|other| it.setting.all.shared_count(&other.setting.own) > 0))
        };
        let index = candidates.into_iter().find(|index| !is_common || is_related(&self.figures(*index)))?;
        Some(self.quantities[index].1.clone())
    }

    /// None, while there is nothing to find.
    fn figures_to_seek(&self, quantity: &Quantity) -> Vec<Figure> {
        if self.quantities.is_empty() { Vec::new() } else { self.document.figures(quantity) }
    }

    fn with_value_of(&mut self, amounts: &[Amount], agrees: fn(&Amount, &Amount) -> bool) -> Vec<usize> {
        for index in std::mem::replace(&mut self.indexed, self.quantities.len())..self.quantities.len() {
            let figures = self.document.figures(&self.quantities[index].0);
            let all = figures.iter().flat_map(|figure| &figure.amounts);
            self.amounts.extend(all.map(|amount| ((amount.value.to_bits(), index), *amount)));
        }
        let near = amounts.iter().filter(|amount| amount.value.is_finite()).flat_map(|amount| {
            let (low, high) = amount.bounds();
            let near = self.amounts.range((low.max(0.0).to_bits(), 0)..).take(4 * MOST_CANDIDATES);
            near.take_while(move |(_, stated)| stated.value <= high)
                .filter(move |(_, stated)| agrees(amount, stated))
        });
        near.map(|((_, index), _)| *index).take(MOST_CANDIDATES).collect()
    }

    fn figures(&mut self, index: usize) -> Rc<[Claimed]> {
        if self.read.len() > MOST_READ {
            self.read.clear();
        }
        let quantity = &self.quantities[index].0;
        let read = || self.reader.read(quantity, self.document.figures(quantity)).into();
        Rc::clone(self.read.entry(index).or_insert_with(read))
    }
}
