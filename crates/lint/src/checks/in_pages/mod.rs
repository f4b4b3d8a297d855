//! Looks a report's numbers up in the pages and files that it cites for them.

mod claimed;
mod linked;
mod wording;

use std::sync::Arc;

use document::Quantity;
use foldhash::HashMap;
use pages::search::{Claimed, Clash, Hit, Quotation};
use pages::{Address, Citing, Coverage, Page};

use super::Report;
use super::support::{Cited, SourcingPolicy, Support, distinct_sources};
pub use claimed::ClaimReader;
pub use linked::{LinkedNumbers, Trace};
pub use wording::{Shortfall, how_to_fetch, name_of, why_unread};

/// A URL or a file, with all that is stored of it.
pub struct Source {
    pub cited: Cited,
    pub address: Option<Address>,
    pub page: Arc<Page>,
    /// Another report, whose figures count only as far as its own sources hold them.
    is_report: bool,
}

impl Source {
    /// `None` for a source that is only named.
    pub fn open(report: &Report, cited: &Cited) -> Option<Self> {
        let (files, pages) = (report.context.files, &report.context.sources.pages);
        let address = (cited.kind == "url").then(|| Address::parse(&cited.value)).flatten();
        let is_report = cited.kind == "file"
            && report.context.sources.is_report(&cited.value)
            && !pages.is_kept(&cited.value);
        let page = match cited.kind {
            "url" => address.as_ref().map(|address| pages.page(address)).unwrap_or_default(),
            "file" => pages.file(files, &cited.value),
            _ => return None,
        };
        Some(Self { cited: cited.clone(), address, page, is_report })
    }

    pub fn has_text(&self) -> bool {
        self.page.texts().next().is_some()
    }

    pub fn has_only_passages(&self) -> bool {
        self.page.texts().all(|(_, record)| record.text.body().is_none())
    }

    pub fn is_whole(&self) -> bool {
        self.page.coverage() == Coverage::Whole
    }

    pub fn save(&self, hit: &Hit, citing: &mut Citing) {
        if let Some(address) = &self.address {
            citing.add(address, &self.page.records[hit.record].facts, Some(hit.passage.clone()));
        }
    }
}

/// The sources of one report, each opened once.
#[derive(Default)]
pub struct OpenSources(HashMap<Arc<str>, Option<Arc<Source>>>);

impl OpenSources {
    pub fn of(&mut self, report: &Report, support: &Support) -> Vec<Arc<Source>> {
        let open = |cited: &Cited| {
            self.0
                .entry(cited.value.clone())
                .or_insert_with(|| Source::open(report, cited).map(Arc::new))
                .clone()
        };
        support.cited.iter().filter(|cited| cited.kind != "name").filter_map(open).collect()
    }
}

/// What one source says of a quantity.
pub enum Answer {
    /// With a passage for each end of a range.
    Holds(Vec<Hit>),
    /// The index of the figure that it lacks, and the places where that is about something else.
    Lacks(usize, Vec<(Clash, Hit)>),
    Report(Trace),
    Unread,
}

/// A quantity, with the answer of each source that was asked.
pub struct Lookup {
    figures: Vec<Claimed>,
    pub answers: Vec<(Arc<Source>, Answer)>,
    /// The distinct sources that hold it.
    pub agreeing: Vec<Arc<str>>,
}

impl Lookup {
    /// Asks the sources in turn, until `enough` of them agree.
    pub fn new(
        report: &Report,
        policy: &SourcingPolicy,
        quantity: &Quantity,
        sources: &[Arc<Source>],
        enough: usize,
    ) -> Self {
        let has_text = sources.iter().any(|source| source.has_text());
        let figures = if has_text { claimed::figures_of(report.document, quantity) } else { Vec::new() };
        let mut lookup = Self { figures, answers: Vec::new(), agreeing: Vec::new() };
        for source in sources {
            let answer = match source.has_text() {
                false => Answer::Unread,
                true if source.is_report => {
                    Answer::Report(linked::trace(report, policy, &source.cited.value, &lookup.figures))
                }
                true if lookup.figures.is_empty() => {
                    as_words(report.document.text(&quantity.text), &source.page)
                }
                true => lookup.ask(&source.page),
            };
            match &answer {
                Answer::Holds(_) => lookup.agreeing.push(source.cited.identity()),
                Answer::Report(Trace::Supported { sources, .. }) => {
                    lookup.agreeing.extend(sources.iter().cloned())
                }
                _ => {}
            }
            lookup.agreeing = distinct_sources(std::mem::take(&mut lookup.agreeing));
            lookup.answers.push((Arc::clone(source), answer));
            if lookup.agreeing.len() >= enough {
                break;
            }
        }
        lookup
    }

    fn ask(&self, page: &Page) -> Answer {
        let searches = self.figures.iter().map(|figure| figure.search(page)).enumerate();
        let hits = searches.map(|(index, search)| search.found.ok_or(Answer::Lacks(index, search.clashes)));
        hits.collect::<Result<_, _>>().map_or_else(|lack| lack, Answer::Holds)
    }

    /// Where a cited page gives another figure for the very same thing.
    pub fn contradiction(&self) -> Option<(&Source, Hit)> {
        self.answers.iter().filter(|_| self.agreeing.is_empty()).find_map(|(source, answer)| {
            let Answer::Lacks(index, _) = answer else { return None };
            Some((&**source, self.figures.get(*index)?.contradiction(&source.page)?))
        })
    }

    /// The passage that holds the quantity, or else the one that speaks against it.
    pub fn passage(&self, source: &Source, answer: &Answer) -> Option<Hit> {
        match answer {
            Answer::Holds(hits) => hits.first().cloned(),
            _ => self.objection(source, answer).map(|(_, hit)| hit),
        }
    }

    fn objection(&self, source: &Source, answer: &Answer) -> Option<(Clash, Hit)> {
        let Answer::Lacks(index, clashes) = answer else { return None };
        let claimed = self.figures.get(*index)?;
        let instead = || Some((Clash::Subject, claimed.instead(&source.page)?));
        let in_other_words = || Some((Clash::Wording, claimed.in_other_words(&source.page)?));
        clashes.first().cloned().or_else(instead).or_else(in_other_words)
    }

    /// Adds the passages that give these answers again: those that hold the quantity, and those that speak against it.
    pub fn save(&self, citing: &mut Citing) {
        self.contradiction().iter().for_each(|(source, hit)| source.save(hit, citing));
        for (source, answer) in &self.answers {
            match answer {
                Answer::Holds(hits) => hits.iter().for_each(|hit| source.save(hit, citing)),
                Answer::Lacks(_, clashes) => {
                    clashes.iter().for_each(|(_, hit)| source.save(hit, citing));
                    let objection =
                        self.agreeing.is_empty().then(|| self.objection(source, answer)).flatten();
                    objection.iter().for_each(|(_, hit)| source.save(hit, citing));
                }
                Answer::Report(_) | Answer::Unread => {}
            }
        }
    }
}

/// A quantity with no value that can be compared must stand in the page as it is.
fn as_words(quantity: &str, page: &Page) -> Answer {
    Quotation::new(quantity).search(page).map_or(Answer::Lacks(0, Vec::new()), Answer::Holds)
}
