//! `quotations`: a quotation that cites a page stands in that page.

mod places;

use std::sync::Arc;

use document::Extent;
use pages::search::{Hit, Quotation};
use pages::{Citing, Language};

use super::fault::quote;
use super::in_pages::{OpenSources, Source, how_to_fetch, name_of, why_unread};
use super::labels::Labels;
use super::support::{Require, SourcingPolicy, Support, SupportResolver};
use super::{Check, CheckOutput, CheckSpec, Fault, Key, Report, SettingError, Settings};
use crate::wording::{Wordings, vocabulary};
use places::Place;

vocabulary!(WORDINGS = "wordings.txt");

pub const SPEC: CheckSpec = CheckSpec {
    name: "quotations",
    keys: &[Key::value("within")],
    build,
    wordings: Wordings { simple: &[&WORDINGS], ..Wordings::NONE },
};

struct Quotations(SourcingPolicy);

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let within = settings.get("within")?.unwrap_or_default();
    Ok(Box::new(Quotations(SourcingPolicy::new(within, Require::Page, 1, Labels::read(settings)?))))
}

struct Quoted {
    place: Extent,
    sources: Vec<Arc<Source>>,
    found: Option<(Arc<Source>, Vec<Hit>)>,
}

impl Quotations {
    /// Each quotation that has a page or a file among its sources.
    fn look_up(&self, report: &Report) -> Vec<Quoted> {
        let document = report.document;
        let (mut resolver, mut open) =
            (SupportResolver::new(report, &self.0).exhaustive(), OpenSources::default());
        let places = places::quotations(document, |block| report.covers(block));
        let look_up = |Place { words: place, cited_at }| {
            let mut support = Support::default();
            for sentence in cited_at.into_iter().filter_map(|at| document.sentence_at(at)) {
                support.cited.extend(resolver.resolve(sentence).cited);
            }
            let (sources, quotation) = (open.of(report, &support), Quotation::new(document.text(&place)));
            let found =
                sources.iter().find_map(|source| Some((Arc::clone(source), quotation.search(&source.page)?)));
            (!sources.is_empty()).then_some(Quoted { place, sources, found })
        };
        places.into_iter().filter_map(look_up).collect()
    }
}

impl Check for Quotations {
    fn faults_only_by_pages(&self) -> bool {
        true
    }

    fn run(&self, report: &Report) -> CheckOutput {
        let fault = |Quoted { place, sources, .. }: Quoted| {
            let text = report.document.text(&place);
            let language = Language::of(text);
            let may_be_translated = |source: &Arc<Source>| {
                source
                    .page
                    .texts()
                    .next()
                    .is_some_and(|(_, it)| it.facts.language != language || language == Language::Other)
            };
            if sources.iter().any(may_be_translated) {
                return None;
            }
            let source = sources.iter().max_by_key(|source| (!source.is_whole(), !source.has_text()))?;
            let (problem, help) = match (source.has_text(), source.is_whole()) {
                (false, _) => (format!("not checked: {}", why_unread(report, source)), how_to_fetch(report)),
                _ if source.has_only_passages() => (
                    format!("not in the saved passages of {}", name_of(source)),
                    "If the page has these words, run `evalcheck sources fetch` and `evalcheck sources save`, and commit \
                     .sources/cited. Otherwise quote it word for word.",
                ),
                (true, false) => {
                    (format!("not in the part of {} that is stored", name_of(source)), how_to_fetch(report))
                }
                (true, true) => (
                    format!("not in {}", name_of(source)),
                    "Quote the page word for word, with … for what you leave out (never a negation), or cite the page that has these words.",
                ),
            };
            Some(Fault::at(
                report.document,
                vec![place.clone()],
                format!("the quotation {} is {problem}", quote(text)),
                help,
            ))
        };
        self.look_up(report).into_iter().filter(|quoted| quoted.found.is_none()).filter_map(fault).collect()
    }

    fn save_passages(&self, report: &Report, citing: &mut Citing) {
        for (source, hits) in self.look_up(report).into_iter().filter_map(|quoted| quoted.found) {
            hits.iter().for_each(|hit| source.save(hit, citing));
        }
    }
}
