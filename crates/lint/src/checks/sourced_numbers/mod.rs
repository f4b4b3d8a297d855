//! `sourced-numbers`: every quantity has a source, or is labelled as the author's estimate.

mod claims;
mod plain_words;
mod wording;

use std::cell::LazyCell;
use std::sync::LazyLock;

use base::source::LineIndex;
use document::{BlockKind, Document, Extent, Quantity, QuantityKind};
use pages::Citing;

use super::accounts::{Accounts, as_quantity, quantity_at};
use super::arithmetic::{Calculation, Wanted, calculations};
use super::in_pages::Shortfall;
use super::labels::Labels;
use super::standing::{Account, Judge, Standing};
use super::support::{SourcingPolicy, Support};
use super::{
    Check, CheckOutput, CheckSpec, Fault, Holds, Key, MOST_FAULTS, Report, SettingError, Settings, addresses,
};
pub use claims::{Claim, PageState, claims};

pub const SPEC: CheckSpec = CheckSpec {
    name: "sourced-numbers",
    keys: &[
        Key::value("within"),
        Key::value("require"),
        Key::value("min-sources"),
        Key::value("labels").holding(Holds::Labels),
        Key::value("extra-labels").holding(Holds::Labels),
        Key::value("max-labelled"),
        Key::value("repeats"),
        Key::value("ignore"),
    ],
    build: |settings| Ok(Box::new(SourcedNumbers::read(settings)?)),
    wordings: plain_words::WORDINGS,
};

/// In a report with fewer quantities, the share of labels says little.
const FEWEST_FOR_A_SHARE: usize = 10;

/// How the quantities of a report are sourced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct NumberCounts {
    pub linked: usize,
    pub named: usize,
    pub labelled: usize,
    pub unsourced: usize,
    pub derived: usize,
    pub repeated: usize,
    /// Those of the linked ones that were not looked for in their pages.
    #[serde(skip)]
    pub uncompared: usize,
}

pub(super) struct JudgedNumber {
    /// In the prose.
    start: usize,
    standing: Standing,
    is_uncompared: bool,
}

pub(super) struct SourcedNumbers {
    policy: SourcingPolicy,
    max_labelled: f64,
    ignored: Vec<QuantityKind>,
    help: String,
}

impl SourcedNumbers {
    fn read(settings: &Settings) -> Result<Self, SettingError> {
        let min_sources = settings.get("min-sources")?.unwrap_or(1);
        if !(1..=100).contains(&min_sources) {
            return Err(SettingError::invalid("min-sources", "expected a number from 1 to 100"));
        }
        let max_labelled = settings.get("max-labelled")?.unwrap_or(0.5);
        if !(0.0..=1.0).contains(&max_labelled) {
            return Err(SettingError::invalid("max-labelled", "expected a share from 0 to 1, such as 0.5"));
        }
        let (within, require) =
            (settings.get("within")?.unwrap_or_default(), settings.get("require")?.unwrap_or_default());
        let repeats = settings.get("repeats")?.unwrap_or(false);
        let policy = SourcingPolicy {
            repeats,
            ..SourcingPolicy::new(within, require, min_sources, Labels::read(settings)?)
        };
        let ignored = settings.get("ignore")?.unwrap_or_default();
        Ok(Self { help: wording::help(&policy), policy, max_labelled, ignored })
    }
}

/// The check with no key set, for the claims of a report that no such rule covers.
pub(super) fn by_default() -> &'static SourcedNumbers {
    static DEFAULT: LazyLock<SourcedNumbers> = LazyLock::new(|| {
        let policy = SourcingPolicy::new(Default::default(), Default::default(), 1, Labels::built_in());
        SourcedNumbers { help: String::new(), policy, max_labelled: 1.0, ignored: Vec::new() }
    });
    &DEFAULT
}

/// The quantities of one sentence, or of one table, that lack the same.
struct Unsourced {
    table: Option<usize>,
    places: Vec<Extent>,
    lack: Lack,
    /// The first of those that the message quotes that has a source elsewhere, and the line of that.
    repeated: Option<(Extent, usize)>,
}

enum Lack {
    Source(Support),
    Page(Shortfall),
}

impl Check for SourcedNumbers {
    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        let (mut judge, cited) = (Judge::new(report, &self.policy), LazyCell::new(|| addresses(document)));
        let (mut numbers, mut labels) = (Vec::with_capacity(document.quantities().len()), Vec::new());
        let (mut unsourced, mut not_in_pages) = (Vec::<Unsourced>::new(), Vec::<Unsourced>::new());
        let accounts = self.accounts(report, Judge::new(report, &self.policy));
        let lines = LazyCell::new(|| LineIndex::new(document.source));
        for (sentence, quantities) in self.by_sentence(report) {
            let (mut resolved, table) = (None, table_of(document, sentence));
            for quantity in quantities {
                let account = accounts.of(quantity);
                let Account { standing, is_uncompared, .. } = *account;
                numbers.push(JudgedNumber { start: quantity.text.start, standing, is_uncompared });
                labels.extend(account.basis.clone().filter(|_| account.standing == Standing::Labelled));
                if account.standing != Standing::Unsourced {
                    continue;
                }
                let lookup = accounts.falls_short(quantity).then(|| {
                    let resolved = resolved.get_or_insert_with(|| judge.resolve(sentence));
                    judge.judge(resolved, quantity).lookup
                });
                let groups = if lookup.is_some() { &mut not_in_pages } else { &mut unsourced };
                let lookup = lookup.flatten();
                let repeated = || {
                    let source = accounts.source_elsewhere(quantity)?;
                    Some((quantity.text.clone(), line_of(document, &lines, &source)))
                };
                let shortfall = lookup.map(|lookup| lookup.shortfall(report, judge.wanted(), &cited));
                let lacks_the_same = |group: &&mut Unsourced| {
                    let problem = if let Lack::Page(own) = &group.lack { Some(&own.problem) } else { None };
                    (document.sentences[sentence].whole.contains(&group.places[0].start)
                        || table.is_some() && group.table == table)
                        && problem == shortfall.as_ref().map(|it| &it.problem)
                };
                let has_room = groups.len() <= MOST_FAULTS;
                match groups.last_mut().filter(lacks_the_same) {
                    Some(group) => {
                        group.places.push(quantity.text.clone());
                        if group.repeated.is_none() && group.places.len() <= wording::MOST_QUOTED {
                            group.repeated = repeated();
                        }
                    }
                    None if has_room => {
                        let lack =
                            shortfall.map_or_else(|| Lack::Source(accounts.attempt_in(sentence)), Lack::Page);
                        groups.push(Unsourced {
                            table,
                            places: vec![quantity.text.clone()],
                            lack,
                            repeated: repeated(),
                        });
                    }
                    None => {}
                }
            }
        }
        let faults = unsourced.into_iter().chain(not_in_pages).map(|group| {
            let message = wording::unsourced(document, &group, &self.policy);
            let help = if let Lack::Page(shortfall) = group.lack {
                shortfall.help.into()
            } else {
                self.help.clone()
            };
            Fault::at(document, group.places, message, help)
        });
        CheckOutput {
            faults: faults.chain(self.too_many_labels(document, &numbers, labels)).collect(),
            numbers,
        }
    }

    fn lists_claims(&self) -> bool {
        true
    }

    fn claims(&self, report: &Report) -> Vec<Claim> {
        self.list_claims(report)
    }

    /// Of all quantities, since another report may link to one that this rule passes over here.
    fn save_passages(&self, report: &Report, citing: &mut Citing) {
        let mut judge = Judge::new(report, &self.policy).listing();
        for (sentence, quantities) in report.quantities_by_sentence() {
            let resolved = judge.resolve(sentence);
            quantities
                .iter()
                .filter_map(|it| judge.judge(&resolved, it).lookup)
                .for_each(|lookup| lookup.save(citing));
        }
        for calculation in calculations(report.document, |_| Wanted::All) {
            let Calculation::Right(derivation) = calculation else { continue };
            let is_quantity = |place: &&Extent| quantity_at(report.document, place).is_some();
            for place in derivation.operands.iter().filter(|place| !is_quantity(place)) {
                let resolved = report.document.sentence_at(place.start).map(|at| judge.resolve(at));
                let lookup = resolved.and_then(|resolved| judge.judge(&resolved, &as_quantity(place)).lookup);
                lookup.inspect(|lookup| lookup.save(citing));
            }
        }
    }
}

impl SourcedNumbers {
    fn accounts<'a>(&self, report: &'a Report, judge: Judge) -> Accounts<'a> {
        Accounts::settle(report, judge, |quantity| !self.ignored.contains(&quantity.kind))
    }

    /// Each covered sentence that has quantities, with them.
    fn by_sentence<'a>(
        &'a self,
        report: &'a Report,
    ) -> impl Iterator<Item = (usize, impl Iterator<Item = &'a Quantity>)> {
        report.quantities_by_sentence().filter_map(|(sentence, quantities)| {
            let judged = quantities.iter().filter(|quantity| !self.ignored.contains(&quantity.kind));
            judged.clone().next().map(|_| (sentence, judged))
        })
    }

    fn too_many_labels(
        &self,
        document: &Document,
        numbers: &[JudgedNumber],
        mut labels: Vec<Extent>,
    ) -> Option<Fault> {
        let (total, labelled) =
            (numbers.len(), numbers.iter().filter(|it| it.standing == Standing::Labelled).count());
        if total < FEWEST_FOR_A_SHARE || labelled as f64 / total as f64 <= self.max_labelled {
            return None;
        }
        labels.sort_by_key(|label| label.start);
        labels.dedup();
        let message = format!(
            "{labelled} of {total} numbers rest on an estimate label, and at most {:.0}% may",
            self.max_labelled * 100.0
        );
        let help = "Cite sources for these numbers, or remove those that the report does not need. Never invent a link.";
        Some(Fault::at(document, labels, message, help))
    }
}

fn line_of(document: &Document, lines: &LineIndex, place: &Extent) -> usize {
    lines.position(document.span(place.clone()).start).line
}

fn table_of(document: &Document, sentence: usize) -> Option<usize> {
    match document.blocks()[document.sentences[sentence].block].kind {
        BlockKind::Cell { table, .. } => Some(table),
        _ => None,
    }
}
