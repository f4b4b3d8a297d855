//! `arithmetic`: what a report shows to follow from its own figures does follow.

mod change;
mod formula;
mod interval;
mod passage;
mod restatement;
mod table;

use document::{BlockKind, Document, Extent};

use super::{Check, CheckOutput, CheckSpec, Fault, Report};
use crate::wording::{Wordings, vocabulary};

vocabulary!(WORDINGS = "wordings.txt");

pub const SPEC: CheckSpec = CheckSpec {
    name: "arithmetic",
    keys: &[],
    build: |_| Ok(Box::new(Arithmetic)),
    wordings: Wordings { simple: &[&WORDINGS], ..Wordings::NONE },
};

const HELP: &str = "Check each figure against its source, and correct the one that is wrong.";

/// A calculation that a report shows. One that is neither plainly right nor plainly wrong is left out.
pub enum Calculation {
    Right(Derivation),
    Wrong { places: Vec<Extent>, message: String },
}

pub struct Derivation {
    pub result: Extent,
    pub operands: Vec<Extent>,
    /// The numbers of a formula that claim nothing, such as the 1 of `a / b - 1`.
    pub constants: Vec<Extent>,
    pub is_formula: bool,
}

impl Calculation {
    fn right(result: Extent, operands: Vec<Extent>) -> Self {
        Self::Right(Derivation { result, operands, constants: Vec::new(), is_formula: false })
    }

    fn wrong(result: Extent, message: String) -> Self {
        Self::Wrong { places: vec![result], message }
    }
}

/// Which of a sentence's calculations are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    None,
    /// Those that may have an operand outside it.
    FormulasAndTables,
    All,
}

/// The calculations that are wanted of each sentence, in order.
pub fn calculations<'a>(
    document: &'a Document,
    wanted: impl Fn(usize) -> Wanted + 'a,
) -> impl Iterator<Item = Calculation> + 'a {
    let mut rest = document.quantities();
    let blocks = document.blocks().iter().enumerate();
    blocks.flat_map(move |(index, block)| {
        let (mut found, is_wanted) = (Vec::new(), |sentence| wanted(sentence) != Wanted::None);
        for sentence in block.sentences.clone() {
            let (text, own) = (&document.sentences[sentence].text, rest);
            rest = &rest[rest.iter().take_while(|quantity| quantity.text.start < text.end).count()..];
            let formulas = if is_wanted(sentence) { formula::find(document, text) } else { Vec::new() };
            // A formula's result may be an operand of the rest.
            if wanted(sentence) == Wanted::All || !formulas.is_empty() {
                let quantities = &own[..own.len() - rest.len()];
                found.extend(formulas);
                found.extend(change::find(document, text, quantities));
                found.extend(restatement::find(document, text, quantities));
            }
        }
        let whole = document.whole_around(index);
        let ends_table = matches!(block.kind, BlockKind::Cell { .. }) && whole.end == index + 1;
        if ends_table && document.sentences_of(whole.clone()).any(is_wanted) {
            found.extend(table::find(document, whole));
        }
        found
    })
}

struct Arithmetic;

impl Check for Arithmetic {
    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        let covered = calculations(document, |sentence| {
            if report.covers(document.sentences[sentence].block) { Wanted::All } else { Wanted::None }
        });
        let faults = covered.filter_map(|calculation| match calculation {
            Calculation::Wrong { places, message } => Some(Fault::at(document, places, message, HELP)),
            Calculation::Right(_) => None,
        });
        faults.collect()
    }
}
