//! Why a quantity was not found in its sources, and what to do about it.

use document::Extent;
use document::chars::{head, tail};
use pages::search::{Clash, Hit};
use pages::{Address, Coverage};

use super::{Answer, Lookup, Source, Trace};
use crate::checks::Report;

/// In bytes: of an address, and of a page's text on each side of a figure.
const LONGEST_ADDRESS: usize = 120;
const CONTEXT: usize = 90;
/// How many of the report's other pages are asked for a number that its own lack.
const MOST_OTHER_PAGES: usize = 200;

const CORRECT: &str = "Give the page's own figure, cite the page that holds this one, or remove it.";
const SAVE: &str = "If the page holds this figure, run `evalcheck sources fetch` and `evalcheck sources save`, and \
    commit .sources/cited. Otherwise give the page's own.";
const MEND_THERE: &str =
    "Copy the figure from that report and source it there, or cite the page that holds it.";

pub struct Shortfall {
    /// What follows "is" or "are".
    pub problem: String,
    pub help: &'static str,
}

impl Lookup {
    /// `cited` are all the pages of the report.
    pub fn shortfall(&self, report: &Report, wanted: usize, cited: &[(Extent, Address)]) -> Shortfall {
        let failed = self
            .answers
            .iter()
            .filter(|(_, it)| !matches!(it, Answer::Holds(_) | Answer::Report(Trace::Supported { .. })));
        let said = |(source, answer): &(_, Answer)| self.explain(report, source, answer);
        let Some((_, mut shortfall)) =
            failed.map(said).reduce(|best, next| if next.0 > best.0 { next } else { best })
        else {
            let problem = format!("in only {} of {wanted} distinct sources", self.agreeing.len());
            return Shortfall {
                problem,
                help: "Link more pages, from other sites, that hold the number. Never invent a link.",
            };
        };
        if !self.agreeing.is_empty() {
            shortfall.problem = format!(
                "in only {} of {wanted} distinct sources, and {}",
                self.agreeing.len(),
                shortfall.problem
            );
        } else if let Some(other) = self.other_page(report, cited) {
            shortfall.problem += &format!("; it is in {other}");
        }
        shortfall
    }

    /// With how much it tells, since only one source is named.
    fn explain(&self, report: &Report, source: &std::sync::Arc<Source>, answer: &Answer) -> (u8, Shortfall) {
        let name = name_of(source);
        let (rank, problem, help) = match answer {
            Answer::Lacks(..) => {
                let (place, help) = match source.is_whole() {
                    _ if source.has_only_passages() => (format!("the saved passages of {name}"), SAVE),
                    true => (name, CORRECT),
                    false => (format!("the part of {name} that is stored"), how_to_fetch(report)),
                };
                let said = self.objection(source, answer).map(|(clash, hit)| match clash {
                    Clash::Subject => format!(
                        ": the page says {}, in {}",
                        marked(&hit.passage.text[hit.place.clone()]),
                        passage_of(&hit)
                    ),
                    Clash::Year(year) => format!(": the page gives it for {year}, in {}", passage_of(&hit)),
                    Clash::Quarter(quarter) => {
                        format!(": the page gives it for quarter {quarter}, in {}", passage_of(&hit))
                    }
                    Clash::Wording => format!(
                        " for this subject: it stands in {}; if that is meant, name the subject as the page does",
                        passage_of(&hit)
                    ),
                    Clash::Unit => format!(": the page has it in another unit, in {}", passage_of(&hit)),
                    Clash::Level => format!(": the page gives it as a level, not a change, in {}", passage_of(&hit)),
                    Clash::Change => format!(": the page gives it as a change, not a level, in {}", passage_of(&hit)),
                    Clash::Direction => format!(": the page has it the other way, in {}", passage_of(&hit)),
                });
                (2 + u8::from(said.is_some()), format!("not in {place}{}", said.unwrap_or_default()), help)
            }
            Answer::Report(Trace::OnlyEstimated) => {
                (3, format!("only an estimate in {name}"), "Label it as an estimate here too.")
            }
            Answer::Report(Trace::Unsupported) => {
                (3, format!("in {name}, but has no support there"), MEND_THERE)
            }
            Answer::Report(Trace::Unreadable(cause)) => {
                (1, format!("not checked: {name} cannot be read: {cause}"), MEND_THERE)
            }
            Answer::Report(_) => (2, format!("not in {name}"), MEND_THERE),
            Answer::Unread | Answer::Holds(_) => {
                (1, format!("not checked: {}", why_unread(report, source)), how_to_fetch(report))
            }
        };
        (rank, Shortfall { problem, help })
    }

    /// A page that the report cites for something else, and that holds the quantity.
    fn other_page(&self, report: &Report, cited: &[(Extent, Address)]) -> Option<String> {
        let pages = &report.context.sources.pages;
        let is_own = |address: &Address| {
            self.answers
                .iter()
                .any(|(it, _)| it.address.as_ref().is_some_and(|own| own.identity() == address.identity()))
        };
        let others = cited.iter().map(|(_, address)| address).filter(|address| !is_own(address));
        let mut others = others.take(if self.figures.is_empty() { 0 } else { MOST_OTHER_PAGES });
        others
            .find(|address| matches!(self.ask(&pages.page(address)), Answer::Holds(_)))
            .map(|it| clipped(&it.public()))
    }
}

/// How to get the text of a page.
pub fn how_to_fetch(report: &Report) -> &'static str {
    match report.context.sources.pages.has_whole_pages() {
        true => {
            "Run `evalcheck sources fetch`, or read one page with `evalcheck sources fetch URL`. If it cannot be had, \
            cite another page or remove the claim. Never invent a link."
        }
        false => {
            "Run `evalcheck sources fetch`. A commit also needs `evalcheck sources save`, and .sources/cited staged. \
            If a page cannot be had, cite another or remove the claim. Never invent a link."
        }
    }
}

/// Why a source has no text to look in.
pub fn why_unread(report: &Report, source: &Source) -> String {
    let name = name_of(source);
    let best = source.page.best().map(|record| &record.facts);
    let cause = match (best, source.page.damaged.first()) {
        (_, Some((_, cause))) if source.cited.kind == "file" => {
            return format!("{name} cannot be read: {cause}");
        }
        (_, Some((path, cause))) => format!(" ({path} cannot be read: {})", clipped(cause)),
        (Some(facts), _) if facts.coverage == Coverage::Summary => " (only a model's answer about it)".into(),
        (Some(facts), _) => {
            facts.problem.as_ref().map(|problem| format!(" ({})", clipped(problem))).unwrap_or_default()
        }
        (None, None) => String::new(),
    };
    let nearest = source.address.as_ref().and_then(|address| report.context.sources.pages.nearest(address));
    let nearest =
        nearest.map(|url| format!("; the nearest stored page is {}", clipped(&url))).unwrap_or_default();
    format!("no text of {name} is stored{cause}{nearest}")
}

pub fn name_of(source: &Source) -> String {
    clipped(&source.address.as_ref().map_or_else(|| source.cited.value.to_string(), Address::public))
}

fn clipped(text: &str) -> String {
    let shown = head(text, LONGEST_ADDRESS);
    [shown, if shown.len() < text.len() { "…" } else { "" }].concat()
}

/// The words around a page's figure, as a short quotation.
fn passage_of(hit: &Hit) -> String {
    let text = &hit.passage.text;
    let (before, after) = (tail(&text[..hit.place.start], CONTEXT), head(&text[hit.place.end..], CONTEXT));
    let shown = hit.place.start - before.len()..hit.place.end + after.len();
    let cut = |is_cut| if is_cut { "…" } else { "" };
    let words = marked(&[cut(shown.start > 0), &text[shown.clone()], cut(shown.end < text.len())].concat());
    match &*hit.passage.unit {
        note if note.is_empty() || hit.passage.header.is_empty() => words,
        note => format!("{words} under {}", marked(head(note, CONTEXT))),
    }
}

/// A page is a stranger's text and an agent reads this, so nothing in it can close the quotation or start a line.
fn marked(text: &str) -> String {
    format!("“{}”", text.split_whitespace().collect::<Vec<_>>().join(" ").replace(['“', '”', '"', '`'], "'"))
}
