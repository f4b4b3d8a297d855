//! Every quantity with what it rests on, for a human who verifies them.

use std::cell::LazyCell;

use base::limits::Counted;
use base::source::Position;
use document::chars::{OPAQUE, head, tail};
use document::{Document, Extent};
use pages::{Coverage, Origin};
use serde::Serialize;

use super::{JudgedNumber, NumberCounts, SourcedNumbers, by_default, line_of, wording};
use crate::checks::in_pages::{Answer, Lookup, Source, Trace};
use crate::checks::standing::{Account, Judge, Standing};
use crate::checks::support::Cited;
use crate::checks::{Compiled, Context, Report, addresses};

/// Bytes kept on each side of a number, so that one huge sentence does not give quadratic output.
const CONTEXT: usize = 600;
/// Bytes kept of each piece of code or bare URL in a sentence.
const LONGEST_OPAQUE: usize = 80;

/// Of the sources of one claim.
const MOST_LISTED: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PageState {
    #[default]
    Unread,
    Missing,
    Found,
}

impl PageState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unread => "unread",
            Self::Missing => "missing",
            Self::Found => "found",
        }
    }

    fn of(answer: &Answer) -> Self {
        match answer {
            Answer::Holds(_) | Answer::Report(Trace::Supported { .. }) => Self::Found,
            Answer::Unread | Answer::Report(Trace::Unreadable(_)) => Self::Unread,
            _ => Self::Missing,
        }
    }
}

/// What the cited pages say of a claim.
#[derive(Clone, Default)]
pub struct InPage {
    pub state: PageState,
    /// The one that holds the number, or else one that gives another in its place.
    pub passage: Option<String>,
    /// The source that the state is about, and how much of it is stored from where.
    pub record: Option<(Cited, Origin, Coverage)>,
    /// The state in each page, by the identity of its address.
    pub by_address: Vec<(String, PageState)>,
    /// Why the pages that could be read do not bear it out. Unset for an estimate.
    pub lack: Option<String>,
}

impl InPage {
    fn of(lookup: &Lookup) -> Self {
        let state = lookup.answers.iter().map(|(_, answer)| PageState::of(answer)).max().unwrap_or_default();
        let telling = lookup.answers.iter().filter(|(_, answer)| PageState::of(answer) == state);
        let with_passage = |(source, answer): &'_ (std::sync::Arc<Source>, Answer)| {
            let (record, passage) = match answer {
                Answer::Report(Trace::Supported { sentence, .. }) => (0, Some(sentence.to_string())),
                _ => lookup
                    .passage(source, answer)
                    .map_or((0, None), |hit| (hit.record, Some(hit.passage.text.into_owned()))),
            };
            let facts = source.page.records.get(record).map(|record| &record.facts);
            (passage, facts.map(|facts| (source.cited.clone(), facts.origin, facts.coverage)))
        };
        let mut told = telling.map(with_passage);
        let first = told.next().unwrap_or_default();
        let (passage, record) =
            if first.0.is_some() { first } else { told.find(|it| it.0.is_some()).unwrap_or(first) };
        let by_address = lookup.answers.iter().filter_map(|(source, answer)| {
            Some((source.address.as_ref()?.identity().to_owned(), PageState::of(answer)))
        });
        Self { state, passage, record, by_address: by_address.collect(), lack: None }
    }
}

impl NumberCounts {
    /// A number that several checks judge counts as the first one does.
    pub(in crate::checks) fn of(mut judged: Vec<JudgedNumber>) -> Self {
        judged.sort_by_key(|number| number.start);
        judged.dedup_by_key(|number| number.start);
        judged.iter().fold(Self::default(), |mut counts, number| {
            counts.add(number.standing, 1);
            counts.uncompared += usize::from(number.is_uncompared);
            counts
        })
    }

    pub fn add(&mut self, standing: Standing, count: usize) {
        *match standing {
            Standing::Linked => &mut self.linked,
            Standing::Named => &mut self.named,
            Standing::Derived => &mut self.derived,
            Standing::Repeated => &mut self.repeated,
            Standing::Labelled => &mut self.labelled,
            Standing::Unsourced => &mut self.unsourced,
        } += count;
    }

    pub fn total(self) -> usize {
        self.each().map(|(_, count)| count).sum()
    }

    /// The count of each standing. Most reports have no derived or repeated number, and those are then left out.
    pub fn each(self) -> impl Iterator<Item = (Standing, usize)> {
        let always = [
            (Standing::Linked, self.linked),
            (Standing::Named, self.named),
            (Standing::Labelled, self.labelled),
            (Standing::Unsourced, self.unsourced),
        ];
        let resting = [(Standing::Derived, self.derived), (Standing::Repeated, self.repeated)];
        always.into_iter().chain(resting.into_iter().filter(|(_, count)| *count > 0))
    }
}

impl std::fmt::Display for NumberCounts {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let counts =
            Vec::from_iter(self.each().map(|(standing, count)| format!("{count} {}", standing.name())));
        out.write_str(&counts.join(", "))
    }
}

#[derive(Clone)]
pub struct Claim {
    pub number: String,
    /// In the prose.
    pub place: Extent,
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
    /// The line of the sourced figure that it repeats or follows from.
    pub rests_on_line: Option<usize>,
    pub page: InPage,
    /// The id of the rule that judged it. `None` for the defaults.
    pub rule: Option<String>,
}

impl Claim {
    /// Roughly what it takes in memory.
    fn bytes(&self) -> usize {
        let texts = [&self.number, &self.sentence]
            .into_iter()
            .chain(&self.header)
            .chain(&self.reason)
            .chain(&self.page.passage)
            .chain(self.page.by_address.iter().map(|(it, _)| it));
        size_of::<Self>() + size_of_val(&self.sources[..]) + texts.map(String::len).sum::<usize>()
    }
}

/// The claims of a report, each by the first of `rules` that judges it. With no rule, the default settings do.
pub fn claims(document: &Document, path: &str, context: Context, rules: &[(&str, &Compiled)]) -> Vec<Claim> {
    let whole = || Report::whole(document, path, context);
    if rules.is_empty() {
        return by_default().list_claims(&whole());
    }
    let mut claims = Vec::new();
    for (id, rule) in rules {
        let own = rule.check.claims(&Report { scope: rule.scope.blocks(document), ..whole() });
        claims.extend(own.into_iter().map(|claim| Claim { rule: Some((*id).to_owned()), ..claim }));
    }
    claims.sort_by_key(|claim| claim.place.start);
    claims.dedup_by_key(|claim| claim.place.start);
    claims
}

impl SourcedNumbers {
    pub(super) fn list_claims(&self, report: &Report) -> Vec<Claim> {
        let (document, lines) = (report.document, report.document.lines());
        let (mut judge, cited) =
            (Judge::new(report, &self.policy).listing(), LazyCell::new(|| addresses(document)));
        let accounts = self.accounts(report, Judge::new(report, &self.policy));
        // A number that its pages lack is excused only by figures that theirs do not.
        let strict = LazyCell::new(|| self.accounts(report, Judge::new(report, &self.policy).strict()));
        let (mut claims, mut bytes) = (Vec::new(), 0);
        for (sentence, quantities) in self.by_sentence(report) {
            let resolved = judge.resolve(sentence);
            let (support, (whole, header)) = (&resolved.support, setting(document, sentence));
            claims.extend(quantities.map(|quantity| {
                let (judged, place) = (judge.judge(&resolved, quantity), &quantity.text);
                let mut page = judged.lookup.as_ref().map(InPage::of).unwrap_or_default();
                let is_on_the_web = page.by_address.iter().any(|(_, state)| *state != PageState::Unread);
                let is_lacking = judged.falls_short || (page.state == PageState::Missing && is_on_the_web);
                let Account { standing, basis, .. } = accounts.of(quantity).clone();
                let basis = basis.or_else(|| accounts.source_elsewhere(quantity));
                let is_excused = || {
                    !(standing.is_sourced() || standing == Standing::Unsourced)
                        || strict.of(quantity).standing.rests_on_others()
                };
                let lookup = judged.lookup.filter(|_| is_lacking && !is_excused());
                let problem = lookup.map(|lookup| lookup.shortfall(report, judge.wanted(), &cited).problem);
                let line =
                    basis.as_ref().filter(|_| !standing.is_sourced() && standing != Standing::Labelled);
                let line = line.map(|basis| line_of(document, &lines, basis));
                let basis = || basis.as_ref().map(|basis| readable(document, basis)).unwrap_or_default();
                let reason = (!standing.is_sourced()).then(|| match (standing, line, &problem) {
                    (Standing::Labelled, ..) => format!("the label “{}”", basis()),
                    (Standing::Derived, Some(line), _) => {
                        format!("it follows from sourced figures, such as “{}” in line {line}", basis())
                    }
                    (Standing::Repeated, Some(line), _) => {
                        format!("it rests on “{}” in line {line}", basis())
                    }
                    (.., Some(problem)) if judged.falls_short => problem.clone(),
                    _ => wording::lack(document, support, &self.policy),
                });
                page.lack = problem.filter(|_| is_on_the_web);
                let span = document.span(place.clone());
                let claim = Claim {
                    number: readable(document, place),
                    place: place.clone(),
                    start: lines.position(span.start),
                    end: lines.position(span.end),
                    sentence: around(document, place, &whole),
                    header: header.as_ref().map(|cell| around(document, &(cell.start..cell.start), cell)),
                    sources: support.cited.iter().take(MOST_LISTED).cloned().collect(),
                    standing,
                    reason,
                    rests_on_line: line,
                    page,
                    rule: None,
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
    let mut runs = document.cell_source_runs(sentence.block).map(|run| {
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
                let written = document.written(&(at..at + 1));
                text += head(written, LONGEST_OPAQUE);
                text.extend((written.len() > LONGEST_OPAQUE).then_some('…'));
            }
            _ => text.push(c),
        }
    }
    text
}
