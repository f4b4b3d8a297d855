//! A report's quantity as figures to look for, each with the words around it.

use document::chars::{head, tail};
use document::figures::{self, Figure};
use document::{Document, Extent, Quantity};
use foldhash::HashMap;
use pages::search::{Claimed, Digits, Setting};

/// In bytes, on each side of a quantity, and of a label.
const REACH: usize = 400;
/// How many passages keep their figures in memory.
const MOST_KEPT: usize = 1000;

pub fn figures_of(document: &Document, quantity: &Quantity) -> Vec<Claimed> {
    ClaimReader::new(document).read(quantity, document.figures(quantity))
}

/// Reads the figures of a sentence or a row once for all its quantities.
pub struct ClaimReader<'a> {
    document: &'a Document<'a>,
    by_text: HashMap<String, Vec<Figure>>,
}

impl<'a> ClaimReader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, by_text: HashMap::default() }
    }

    /// `figures` are the quantity's own.
    pub fn read(&mut self, quantity: &Quantity, figures: Vec<Figure>) -> Vec<Claimed> {
        let (document, own) = (self.document, &quantity.text);
        let Some(sentence) = document.sentence_at(own.start).map(|at| &document.sentences[at]) else {
            return Vec::new();
        };
        let (blocks, row) = (document.blocks(), document.row_around(sentence.block));
        let whole = row
            .as_ref()
            .map_or(sentence.text.clone(), |row| blocks[row.start].text.start..blocks[row.end - 1].text.end);
        let before = tail(document.text(&(whole.start..own.start)), REACH).len();
        let after = head(document.text(&(own.end.min(whole.end)..whole.end)), REACH).len();
        let near = own.start - before..own.end + after;
        let text = without_sources(document, &near, own);
        let first_cell = row
            .filter(|row| row.start != sentence.block)
            .map(|row| document.simplified(&blocks[row.start].text));
        let labels: Vec<&str> = document
            .header_of(sentence.block)
            .into_iter()
            .chain(first_cell)
            .map(|it| head(it, REACH))
            .collect();
        let is_own = |figure: &Figure| {
            figure.text.start + near.start < own.end && own.start < figure.text.end + near.start
        };
        let all =
            Vec::from_iter(self.figures_in(&text).iter().filter(|it| !it.is_pointer || is_own(it)).cloned());
        let claim = |figure: Figure| {
            let place = figure.text.start - near.start..figure.text.end.min(near.end) - near.start;
            let digits = Digits::all_in(document.text(&figure.text)).next().map(|(_, digits)| digits);
            Claimed { setting: Setting::new(&text, &place, &all, &labels), digits, figure }
        };
        figures.into_iter().map(claim).collect()
    }

    fn figures_in(&mut self, text: &str) -> &[Figure] {
        if self.by_text.len() > MOST_KEPT {
            self.by_text.clear();
        }
        self.by_text.entry(text.to_owned()).or_insert_with(|| figures::find(text))
    }
}

/// The text with spaces in place of its markers and of the titles of its links, which every page shares words with.
fn without_sources(document: &Document, near: &Extent, quantity: &Extent) -> String {
    let mut text = " ".repeat(near.len()).into_bytes();
    let within =
        |extent: &Extent| extent.start.max(near.start) - near.start..extent.end.min(near.end) - near.start;
    for part in document.without_citations(near) {
        text[within(&part)].copy_from_slice(document.simplified(&part).as_bytes());
    }
    for citation in document.citations_in(near) {
        let is_aside = document
            .text(&(near.start..citation.text.start))
            .trim_end()
            .ends_with(['(', '（', ',', ';', '，', '；', '、', '\n']);
        if is_aside && !citation.text.contains(&quantity.start) {
            text[within(&citation.text)].fill(b' ');
        }
    }
    String::from_utf8(text).unwrap_or_default()
}
