//! Digests of the text that a fault is about, beyond what its fingerprint covers. Users store these, so no recipe can
//! ever change.

use std::collections::BTreeSet;

use base::finding;
use document::chars::head;
use document::{BlockKind, Document, Extent};
use lint::checks::Fault;

pub const DIGEST_DIGITS: usize = 8;
/// Of a row's label or a column's header: the bytes of a cell, and the cells of a label, that count.
const LONGEST_CELL: usize = 300;
const WIDEST_LABEL: usize = 6;
const SAMPLE: usize = 12;
/// An ordinary edit can replace every sentence of a shorter report.
const FEWEST_SENTENCES: usize = 8;

pub fn digest(parts: &[&str]) -> String {
    finding::digest(parts, DIGEST_DIGITS / 2)
}

/// The digests in a stored list.
pub fn digests(list: &str) -> impl Iterator<Item = &str> {
    (0..list.len()).step_by(DIGEST_DIGITS).map(|at| &list[at..at + DIGEST_DIGITS])
}

/// Of the offending text with its sentence.
pub fn of_place(document: &Document, place: &Extent) -> String {
    digest(&[&Fault::place_identity(document, place)])
}

/// Of a number in a table, with its column's header, its row's label and its table's unit, which say what it claims.
/// `None` for any other place.
pub fn of_cell(document: &Document, place: &Extent) -> Option<String> {
    document.row_around(document.sentences[document.sentence_at(place.start)?].block)?;
    document.quantities().binary_search_by_key(&place.start, |quantity| quantity.text.start).ok()?;
    in_cell(document, place, &Fault::place_identity(document, place))
}

/// The same, for any `identity` of the text at `place`.
pub fn in_cell(document: &Document, place: &Extent, identity: &str) -> Option<String> {
    let own = document.sentences[document.sentence_at(place.start)?].block;
    let BlockKind::Cell { row, .. } = document.blocks()[own].kind else { return None };
    let label = if row > 0 { label_of(document, own)? } else { String::new() };
    let header = document.header_of(own).map(|header| head(header, LONGEST_CELL)).unwrap_or_default();
    let scale = document.noted_scale(own, place).map(|(scale, currency)| format!("\n{scale}{currency}"));
    let header = [header, &scale.unwrap_or_default()].concat();
    Some(digest(&[identity, &header.replace(' ', ""), &label.replace(' ', "")]))
}

/// The cells that lead the row up to its numbers or, for a number that leads it, the next cell with none.
fn label_of(document: &Document, own: usize) -> Option<String> {
    let row = document.row_around(own)?;
    let text = |block: usize| head(document.simplified(&document.blocks()[block].text), LONGEST_CELL);
    let is_words = |text: &&str| !text.contains(|c: char| c.is_ascii_digit());
    // A rank changes when the table is sorted anew, and a year does not.
    let is_rank = |text: &&str| text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_digit());
    let mut before = (row.start..own).take(WIDEST_LABEL).map(text).skip_while(is_rank);
    Some(match before.next() {
        Some(first) => Vec::from_iter([first].into_iter().chain(before.take_while(is_words))).join("\n"),
        None => (own + 1..row.end).take(WIDEST_LABEL).map(text).find(is_words).unwrap_or_default().to_owned(),
    })
}

/// The sentences of a report's paragraphs. Headings are left out, since all reports of a kind share them.
pub struct Sentences(BTreeSet<String>);

impl Sentences {
    pub fn of(document: &Document) -> Self {
        let all = document.sentences.iter();
        let running = all.filter(|sentence| document.blocks()[sentence.block].kind == BlockKind::Paragraph);
        Self(running.map(|sentence| of_place(document, &sentence.text)).collect())
    }

    /// The least digests, which are spread over the report by chance.
    pub fn sample(&self) -> String {
        let count = if self.0.len() < FEWEST_SENTENCES { 0 } else { SAMPLE };
        self.0.iter().take(count).map(String::as_str).collect()
    }

    /// Whether a quarter of the sample is left, so that this is the same report.
    pub fn continue_from(&self, sample: &str) -> bool {
        digests(sample).filter(|digest| self.0.contains(*digest)).count() * 4 >= digests(sample).count()
    }
}
