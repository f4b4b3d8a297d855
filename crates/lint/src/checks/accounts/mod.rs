//! What each quantity of a report rests on: its own support, or else other figures of the report.
//!
//! Support only spreads from figures that already have it, so no ring of figures can hold itself up.

mod sourced;

use std::cell::RefCell;

use document::{Document, Extent, Quantity, QuantityKind};
use foldhash::HashMap;

use super::Report;
use super::arithmetic::{Calculation, Derivation, Wanted, calculations};
use super::standing::{Account, Judge, Standing};
use super::support::Support;
use sourced::Sourced;

pub struct Accounts<'a> {
    document: &'a Document<'a>,
    /// In the order of the document's quantities.
    all: Vec<Account>,
    /// Those that a page which they cite gives otherwise. No other place of the report speaks for them.
    contradicted: Vec<usize>,
    /// Those whose sources hold too little.
    falling_short: Vec<usize>,
    /// By sentence, the sources and rejected citations of those with an unsourced quantity. Most have neither.
    attempts: HashMap<usize, Support>,
    sourced: RefCell<Sourced<'a>>,
}

impl<'a> Accounts<'a> {
    /// `is_wanted` are the covered quantities that need an account. While they have their own, no other is looked at.
    pub fn settle(report: &'a Report<'a>, mut judge: Judge, is_wanted: impl Fn(&Quantity) -> bool) -> Self {
        let (document, quantities) = (report.document, report.document.quantities());
        let mut accounts = Self {
            document,
            all: vec![Account::NONE; quantities.len()],
            contradicted: Vec::new(),
            falling_short: Vec::new(),
            attempts: HashMap::default(),
            sourced: RefCell::new(Sourced::new(document)),
        };
        let is_covered = |sentence: usize| report.covers(document.sentences[sentence].block);
        let open = accounts.judge_each(&mut judge, |sentence, it| is_covered(sentence) && is_wanted(it));
        if open.is_empty() {
            return accounts;
        }
        accounts.judge_each(&mut judge, |sentence, it| !(is_covered(sentence) && is_wanted(it)));
        accounts.contradicted.sort_unstable();
        accounts.falling_short.sort_unstable();
        let mut sourced = Sourced::new(document);
        for (quantity, account) in quantities.iter().zip(&accounts.all) {
            if account.standing.is_sourced() {
                sourced.add(quantity, &quantity.text);
            }
        }
        let repeats = judge.policy().repeats;
        if repeats {
            accounts.find_repeats(&open, &mut sourced);
        }
        let (wanted, known) = (accounts.calculations_to_seek(&open), sourced.count());
        for calculation in calculations(document, |sentence| wanted[sentence]) {
            if let Calculation::Right(derivation) = calculation {
                accounts.derive(&derivation, &mut judge, &mut sourced);
            }
        }
        if repeats && sourced.count() > known {
            accounts.find_repeats(&open, &mut sourced);
        }
        // Under `repeats`, what is still unsourced has been looked for.
        if !repeats {
            accounts.sourced = RefCell::new(sourced);
        }
        accounts
    }

    /// Where the source is of a figure that an unsourced quantity repeats. Asked on demand, as it is dear and only a hint.
    pub fn source_elsewhere(&self, quantity: &Quantity) -> Option<Extent> {
        self.sourced.borrow_mut().saying(quantity)
    }

    /// What a sentence with an unsourced quantity has in place of enough sources.
    pub fn attempt_in(&self, sentence: usize) -> Support {
        self.attempts.get(&sentence).cloned().unwrap_or_default()
    }

    pub fn falls_short(&self, quantity: &Quantity) -> bool {
        !self.falling_short.is_empty()
            && quantity_at(self.document, &quantity.text)
                .is_some_and(|at| self.falling_short.binary_search(&at).is_ok())
    }

    pub fn of(&self, quantity: &Quantity) -> &Account {
        quantity_at(self.document, &quantity.text).map_or(&Account::NONE, |index| &self.all[index])
    }

    /// Judges the chosen quantities by their own support, and gives those that have none.
    fn judge_each(&mut self, judge: &mut Judge, is_chosen: impl Fn(usize, &Quantity) -> bool) -> Vec<usize> {
        let (mut open, mut resolved, mut sentence) = (Vec::new(), None, 0);
        for (index, quantity) in self.document.quantities().iter().enumerate() {
            while self.document.sentences.get(sentence).is_some_and(|it| it.text.end <= quantity.text.start) {
                (sentence, resolved) = (sentence + 1, None);
            }
            if sentence == self.document.sentences.len() || !is_chosen(sentence, quantity) {
                continue;
            }
            let resolved = resolved.get_or_insert_with(|| judge.resolve(sentence));
            let judged = judge.judge(resolved, quantity);
            if judged.standing == Standing::Unsourced {
                open.push(index);
                if !resolved.support.sources.is_empty() || resolved.support.rejected.is_some() {
                    self.attempts.entry(sentence).or_insert_with(|| resolved.support.clone());
                }
                self.falling_short.extend(judged.falls_short.then_some(index));
                let lookup = judged.lookup.as_ref().filter(|_| judged.falls_short && judge.policy().repeats);
                self.contradicted.extend(lookup.and_then(|lookup| lookup.contradiction()).map(|_| index));
            }
            self.all[index] = judged.account(quantity);
        }
        open
    }

    /// By sentence. A change or a restatement supports its result only from a supported number beside it.
    fn calculations_to_seek(&self, open: &[usize]) -> Vec<Wanted> {
        let (document, quantities) = (self.document, self.document.quantities());
        let mut wanted = vec![Wanted::None; document.sentences.len()];
        let mut reached = 0;
        for &index in open.iter().filter(|index| !self.all[**index].is_supported()) {
            let start = quantities[index].text.start;
            let Some(at) = (start >= reached).then(|| document.sentence_at(start)).flatten() else {
                continue;
            };
            let text = &document.sentences[at].text;
            let earlier = (0..index).rev().take_while(|&other| text.start <= quantities[other].text.start);
            let later =
                (index..quantities.len()).take_while(|&other| quantities[other].text.start < text.end);
            let has_support = earlier.chain(later).any(|other| self.all[other].is_supported())
                || self.attempts.contains_key(&at);
            wanted[at] = if has_support { Wanted::All } else { Wanted::FormulasAndTables };
            reached = text.end;
        }
        wanted
    }

    fn find_repeats(&mut self, open: &[usize], sourced: &mut Sourced) {
        let standing = Standing::Repeated;
        for &index in open {
            if self.all[index].basis.is_none() && self.contradicted.binary_search(&index).is_err() {
                let basis = sourced.saying(&self.document.quantities()[index]);
                self.all[index] =
                    basis.map_or(Account::NONE, |basis| Account::resting_on(standing, Some(basis)));
            }
        }
    }

    fn derive(&mut self, derivation: &Derivation, judge: &mut Judge, sourced: &mut Sourced) {
        let Derivation { result, operands, constants, is_formula } = derivation;
        let account_of = |place: &Extent| {
            let own = match quantity_at(self.document, place) {
                Some(index) => self.all[index].clone(),
                None => self.document.sentence_at(place.start).map_or(Account::NONE, |sentence| {
                    let (resolved, operand) = (judge.resolve(sentence), as_quantity(place));
                    judge.judge(&resolved, &operand).account(&operand)
                }),
            };
            let repeated = |basis| Account::resting_on(Standing::Repeated, Some(basis));
            match own.is_supported() {
                true => Some(own),
                false if *is_formula => sourced.giving(&as_quantity(place)).map(repeated),
                false => None,
            }
        };
        let found: Vec<Option<Account>> = operands.iter().map(account_of).collect();
        let Some(first) = found.iter().flatten().next() else { return };
        // What follows from an estimate is an estimate, and counts towards `max-labelled`.
        let estimate = found.iter().flatten().find(|it| it.standing == Standing::Labelled);
        let derived = Account::resting_on(Standing::Derived, first.basis.clone());
        let outcome = found.iter().all(Option::is_some).then(|| estimate.unwrap_or(&derived));
        let mut settled: Vec<(&Extent, &Account)> =
            operands.iter().zip(&found).filter_map(|(place, it)| Some((place, it.as_ref()?))).collect();
        settled.extend(
            outcome.into_iter().flat_map(|it| constants.iter().chain([result]).map(move |at| (at, it))),
        );
        for (place, account) in &settled {
            let Some(index) =
                quantity_at(self.document, place).filter(|index| !self.all[*index].is_supported())
            else {
                continue;
            };
            // One quantity may hold two terms, as `12.5/15` does.
            let quantity = &self.document.quantities()[index];
            let mut digits = self.document.text(&quantity.text).match_indices(|c: char| c.is_ascii_digit());
            if digits
                .all(|(at, _)| settled.iter().any(|(term, _)| term.contains(&(quantity.text.start + at))))
            {
                self.all[index] = (*account).clone();
            }
        }
        if let Some(Account { standing: Standing::Derived, basis: Some(basis), .. }) = outcome {
            sourced.add(&as_quantity(result), basis);
        }
    }
}

/// A term of a calculation is judged as a quantity, even where its sentence alone would not make it one.
pub fn as_quantity(place: &Extent) -> Quantity {
    Quantity { text: place.clone(), kind: QuantityKind::Plain }
}

/// The index of the first quantity that overlaps `place`.
pub fn quantity_at(document: &Document, place: &Extent) -> Option<usize> {
    let quantities = document.quantities();
    let index = quantities.partition_point(|quantity| quantity.text.end <= place.start);
    quantities.get(index).filter(|quantity| quantity.text.start < place.end).map(|_| index)
}
