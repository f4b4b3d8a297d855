//! Every quantity with what it rests on, for a human who verifies them.

use std::any::Any;
use std::sync::LazyLock;

use serde::Serialize;

use super::{NumberCounts, SourcedNumbers, wording};
use crate::checks::support::{Cited, Scales, Support};
use crate::checks::{Compiled, Report, Scope, SettingError, Settings, Survey};
use crate::document::chars::{OPAQUE, head, tail};
use crate::document::{Document, Extent};
use crate::limits::Counted;
use crate::source::{Files, LineIndex, Position};

/// Bytes kept on each side of a number, so that one huge sentence does not give quadratic output.
const CONTEXT: usize = 600;
/// Bytes kept of each piece of code or bare URL in a sentence.
const LONGEST_OPAQUE: usize = 80;

static NO_SURVEY: LazyLock<Survey> = LazyLock::new(Survey::default);

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Linked,
    Named,
    Labelled,
    Unsourced,
}

impl Standing {
    pub(super) fn of(support: &Support, scales: &Scales) -> Self {
        match (scales.is_sourced(support), support.is_linked, &support.label) {
            (true, true, _) => Self::Linked,
            (true, false, _) => Self::Named,
            (false, _, Some(_)) => Self::Labelled,
            (false, _, None) => Self::Unsourced,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Linked => "linked",
            Self::Named => "named",
            Self::Labelled => "labelled",
            Self::Unsourced => "unsourced",
        }
    }
}

impl NumberCounts {
    pub fn add(&mut self, standing: Standing, count: usize) {
        *match standing {
            Standing::Linked => &mut self.linked,
            Standing::Named => &mut self.named,
            Standing::Labelled => &mut self.labelled,
            Standing::Unsourced => &mut self.unsourced,
        } += count;
    }

    pub fn total(self) -> usize {
        self.linked + self.named + self.labelled + self.unsourced
    }
}

pub struct Claim {
    pub number: String,
    pub start: Position,
    pub end: Position,
    /// In a table, the row.
    pub sentence: String,
    /// The header of its column.
    pub header: Option<String>,
    pub sources: Vec<Cited>,
    pub standing: Standing,
    /// Why it does not count as sourced.
    pub reason: Option<String>,
}

impl Claim {
    /// Roughly what it takes in memory.
    fn bytes(&self) -> usize {
        let texts = [&self.number, &self.sentence].into_iter().chain(&self.header).chain(&self.reason);
        size_of::<Self>() + size_of_val(&self.sources[..]) + texts.map(String::len).sum::<usize>()
    }
}

/// The claims of a report by `rule`, or by the default settings if that is no `sourced-numbers` check.
pub fn claims(
    document: &Document,
    path: &str,
    files: &dyn Files,
    rule: Option<&Compiled>,
) -> Result<Vec<Claim>, SettingError> {
    let report = |scope: Option<&Scope>| {
        let scope = scope.and_then(|scope| scope.blocks(document));
        Report { document, path, files, survey: &NO_SURVEY, scope, checks: &[], hard: true }
    };
    let own =
        rule.and_then(|rule| Some((rule, (&*rule.check as &dyn Any).downcast_ref::<SourcedNumbers>()?)));
    Ok(match own {
        Some((rule, check)) => check.claims(&report(Some(&rule.scope))),
        None => SourcedNumbers::read(&Settings { values: &toml::Table::new(), folder: "", files })?
            .claims(&report(None)),
    })
}

impl SourcedNumbers {
    fn claims(&self, report: &Report) -> Vec<Claim> {
        let (document, lines) = (report.document, LineIndex::new(report.document.source));
        let mut scales = Scales::new(report, &self.standard).listing();
        let (mut claims, mut bytes) = (Vec::new(), 0);
        for (sentence, places) in self.by_sentence(report) {
            let support = scales.weigh(sentence);
            let standing = Standing::of(&support, &scales);
            let reason = (!scales.is_sourced(&support)).then(|| match &support.label {
                Some(label) => format!("the label “{}”", readable(document, label)),
                None => wording::lack(document, &support, &self.standard),
            });
            let (whole, header) = setting(document, sentence);
            claims.extend(places.map(|place| {
                let span = document.span(place.clone());
                let claim = Claim {
                    number: readable(document, &place),
                    start: lines.position(span.start),
                    end: lines.position(span.end),
                    sentence: around(document, &place, &whole),
                    header: header.as_ref().map(|cell| around(document, &(cell.start..cell.start), cell)),
                    sources: support.cited.clone(),
                    standing,
                    reason: reason.clone(),
                };
                bytes += claim.bytes();
                Counted::ClaimBytes.admit(bytes);
                claim
            }));
        }
        claims
    }
}

/// The text that gives a number its meaning: its sentence, or its row and its column's header.
fn setting(document: &Document, sentence: usize) -> (Extent, Option<Extent>) {
    let sentence = &document.sentences[sentence];
    let mut runs = document.cell_vouchers(sentence.block).map(|run| {
        let run = document.sentences.get(run)?;
        Some(run.first()?.text.start..run.last()?.text.end)
    });
    let row = runs.next().flatten().unwrap_or_else(|| sentence.text.clone());
    (row, runs.next().flatten())
}

fn around(document: &Document, place: &Extent, whole: &Extent) -> String {
    let before = tail(document.text(&(whole.start.min(place.start)..place.start)), CONTEXT);
    let after = head(document.text(&(place.end..whole.end.max(place.end))), CONTEXT);
    let shown = place.start - before.len()..place.end + after.len();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    [cut(shown.start > whole.start), readable(document, &shown).trim(), cut(shown.end < whole.end)].concat()
}

/// Prose with its code and URLs put back, and with a bar between two cells.
fn readable(document: &Document, extent: &Extent) -> String {
    let mut text = String::with_capacity(extent.len());
    for (at, c) in document.text(extent).char_indices() {
        match c {
            '\n' => text += " | ",
            OPAQUE => {
                let at = extent.start + at;
                let written = &document.source[document.span(at..at + 1)];
                text += head(written, LONGEST_OPAQUE);
                text.extend((written.len() > LONGEST_OPAQUE).then_some('…'));
            }
            _ => text.push(c),
        }
    }
    text
}
