//! `traceable-numbers`: a number that cites another report stands in that report, and keeps its label.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::fault::quote;
use super::labels::Labels;
use super::support::{Scales, Standard};
use super::{Check, Fault, Found, Key, Kind, Report, SettingError, Settings};
use crate::document::{Amount, Document, Extent, Quantity};
use crate::source::{self, REPORT_LIMIT, ReadError};

pub const KIND: Kind =
    Kind { name: "traceable-numbers", keys: &[Key::value("labels"), Key::value("extra-labels")], build };

/// Asking for this many sources makes the scales find all that a sentence has.
const ALL_SOURCES: usize = 100;

struct TraceableNumbers(Standard);

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let labels = Labels::read(settings)?;
    Ok(Box::new(TraceableNumbers(Standard {
        within: Default::default(),
        require: super::support::Require::Link,
        min_sources: ALL_SOURCES,
        labels,
    })))
}

/// The distinct amounts of a report in the order of their size, each with whether it is labelled as an estimate.
type Figures = Result<Vec<(Amount, bool)>, ReadError>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trace {
    Absent,
    OnlyEstimated,
    Stated,
}

impl Check for TraceableNumbers {
    fn run(&self, report: &Report) -> Found {
        let document = report.document;
        let (mut scales, mut known) = (Scales::new(report, &self.0), HashMap::<Rc<str>, Figures>::default());
        let mut faults = Vec::new();
        for (sentence, quantities) in report.quantities_by_sentence() {
            let support = scales.weigh(sentence);
            let is_report = |source: &Rc<str>| source::is_markdown(source) && report.files.is_file(source);
            // With another kind of source beside the reports, the number may well come from that one.
            if support.sources.is_empty() || !support.sources.iter().all(is_report) {
                continue;
            }
            for path in &support.sources {
                known.entry(Rc::clone(path)).or_insert_with(|| self.figures(report, path));
            }
            let cited: Vec<(&str, &Figures)> =
                support.sources.iter().map(|path| (&**path, &known[path])).collect();
            faults.extend(sentence_faults(document, quantities, &cited, support.label.is_some()));
        }
        faults.into_iter().collect()
    }
}

impl TraceableNumbers {
    fn figures(&self, citing: &Report, path: &str) -> Figures {
        let text = citing.files.read(path, REPORT_LIMIT)?;
        let document = Document::parse(&text);
        let report = Report { document: &document, path, scope: None, ..*citing };
        let mut scales = Scales::new(&report, &self.0);
        let mut figures = Vec::new();
        for (sentence, quantities) in report.quantities_by_sentence() {
            let is_estimate = scales.weigh(sentence).label.is_some();
            figures.extend(
                quantities
                    .iter()
                    .flat_map(|quantity| document.amounts(quantity))
                    .map(|amount| (amount, is_estimate)),
            );
        }
        let mut seen = HashSet::default();
        figures.retain(|(amount, is_estimate)| seen.insert((amount.identity(), *is_estimate)));
        figures.sort_by(|(one, _), (other, _)| one.value.total_cmp(&other.value));
        Ok(figures)
    }
}

fn sentence_faults(
    document: &Document,
    quantities: &[Quantity],
    cited: &[(&str, &Figures)],
    is_labelled: bool,
) -> Vec<Fault> {
    let names = cited.iter().map(|(path, figures)| match figures {
        Ok(_) => (*path).to_owned(),
        Err(cause) => format!("{path} (unreadable: {cause})"),
    });
    let names = names.collect::<Vec<_>>().join(" or ");
    let trace_of = |quantity: &Quantity| {
        let best = |amount: Amount| {
            cited
                .iter()
                .filter_map(|(_, figures)| figures.as_ref().ok())
                .map(|figures| trace(&amount, figures))
                .max()
        };
        document
            .amounts(quantity)
            .into_iter()
            .map(|amount| best(amount).unwrap_or(Trace::Absent))
            .min()
            .unwrap_or(Trace::Stated)
    };
    let traces: Vec<(Trace, &Extent)> =
        quantities.iter().map(|quantity| (trace_of(quantity), &quantity.text)).collect();
    let fault = |wanted: Trace, problem: &str, help: &'static str| {
        let places: Vec<Extent> =
            traces.iter().filter(|(trace, _)| *trace == wanted).map(|(_, place)| (*place).clone()).collect();
        let first = quote(document.text(places.first()?));
        let subject = if places.len() == 1 {
            format!("{first} is")
        } else {
            format!("{first} and {} more are", places.len() - 1)
        };
        Some(Fault::at(document, places, format!("{subject} {problem}"), help))
    };
    let absent = fault(
        Trace::Absent,
        &format!("not in {names}"),
        "Copy the figure from that report, or cite the source that holds it.",
    );
    let unlabelled = fault(
        Trace::OnlyEstimated,
        &format!("only an estimate in {names}, and has no label here"),
        "Label it as an estimate here too.",
    );
    absent.into_iter().chain(unlabelled.filter(|_| !is_labelled)).collect()
}

fn trace(claimed: &Amount, figures: &[(Amount, bool)]) -> Trace {
    let (low, high) = claimed.bounds();
    let near = figures[figures.partition_point(|(figure, _)| figure.value < low)..]
        .iter()
        .take_while(|(figure, _)| figure.value <= high);
    let traces = near
        .filter(|(figure, _)| claimed.has_unit_of(figure))
        .map(|&(_, is_estimate)| if is_estimate { Trace::OnlyEstimated } else { Trace::Stated });
    traces.max().unwrap_or(Trace::Absent)
}
