//! `elements`: selects elements of a report, counts them and tests each.

mod count;
mod description;
mod pattern;
mod selection;
mod selector;

use std::any::Any;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use document::{BlockKind, Document, plain_name};

use super::condition::Aliases;
use super::context::Memo;
use super::fault::{Size, quote};
use super::labels::Labels;
use super::support::{Require, SourcingPolicy, SupportResolver, Within};
use super::{Check, CheckOutput, CheckSpec, Compiled, Fault, Key, Report, SettingError, Settings};
use crate::wording::{Wordings, vocabulary};
use count::Bounds;
use pattern::Pattern;
pub use selection::Selections;
use selection::{Joined, Selection};
use selector::{Element, Place, Selector};

vocabulary!(COUNTS = "counts.txt");
vocabulary!(FORMS = "wordings.txt");

pub const SPEC: CheckSpec = CheckSpec {
    name: "elements",
    keys: &[
        Key::value("select"),
        Key::value("level"),
        Key::value("only"),
        Key::value("min"),
        Key::value("max"),
        Key::value("matches"),
        Key::value("not-matches"),
        Key::value("template"),
        Key::value("one-of"),
        Key::value("max-length"),
        Key::value("cited"),
        Key::value("columns"),
    ],
    build,
    wordings: Wordings { simple: &[&COUNTS, &FORMS], ..Wordings::NONE },
};

static ANY_SOURCE: LazyLock<SourcingPolicy> =
    LazyLock::new(|| SourcingPolicy::new(Within::Sentence, Require::Any, 1, Labels::built_in()));

struct Elements {
    /// Tells it from every other.
    id: usize,
    selector: Selector,
    /// The sections of `in-section`, for messages.
    sections: Option<String>,
    bounds: Bounds,
    patterns: Vec<(Role, Pattern)>,
    /// Each as written and in its plain form.
    one_of: Vec<(String, String)>,
    max_length: Option<usize>,
    must_be_cited: bool,
    columns: Vec<Aliases>,
    /// Its patterns with those of the other rules that share its selector, by their ids.
    joined: Memo<Vec<usize>, Option<Joined>>,
}

/// What a pattern is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Only,
    Template,
    Matches,
    NotMatches,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
    let selector = Selector::read(settings)?;
    let mut patterns = Vec::from_iter(Pattern::of_templates(settings)?.map(|it| (Role::Template, it)));
    for (role, key) in [(Role::Only, "only"), (Role::Matches, "matches"), (Role::NotMatches, "not-matches")] {
        patterns.extend(Pattern::read(settings, key)?.into_iter().map(|pattern| (role, pattern)));
    }
    let list = |key| settings.strings(key).map(Option::unwrap_or_default);
    let first_name = |path: &String| path.split('|').next().unwrap_or(path).trim().to_owned();
    let sections = Vec::from_iter(list("in-section")?.iter().map(first_name));
    let check = Elements {
        id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        sections: (!sections.is_empty()).then(|| sections.join(" or ")),
        bounds: Bounds::read(settings)?,
        patterns,
        one_of: list("one-of")?.iter().map(|value| (value.clone(), plain_name(value))).collect(),
        max_length: settings.count("max-length", 1)?,
        must_be_cited: settings.get("cited")?.unwrap_or(false),
        columns: list("columns")?.iter().map(|it| Aliases::new("columns", it)).collect::<Result<_, _>>()?,
        joined: Memo::default(),
        selector,
    };
    let is_prose = !matches!(
        check.selector,
        Selector::FileName | Selector::Link | Selector::Reference | Selector::Field { .. }
    );
    if !check.columns.is_empty() && check.selector != Selector::Table {
        Err(SettingError::invalid("columns", "it goes with `select = \"table\"` only"))
    } else if check.must_be_cited && !is_prose {
        Err(SettingError::invalid(
            "cited",
            "only prose, tables and images cite; `matches` can ask for an address",
        ))
    } else if check.selector == Selector::FileName && check.sections.is_some() {
        Err(SettingError::invalid("in-section", "a file's name is in no section"))
    } else if !check.bounds.can_fail() && !check.tests_text() && !check.has(Role::NotMatches) {
        Err(SettingError::Incomplete("it tests nothing: give a count, a pattern or another test"))
    } else {
        Ok(Box::new(check))
    }
}

fn as_own(check: &Compiled) -> Option<&Elements> {
    (&*check.check as &dyn Any).downcast_ref()
}

impl Check for Elements {
    fn run(&self, report: &Report) -> CheckOutput {
        let selection = report.selections.unwrap_or(&Selections::default()).of(self, report);
        let hits = selection.hits_of(self);
        let hits_as = |wanted: Role| {
            let own = self.patterns.iter().zip(hits).filter(|((role, _), _)| *role == wanted);
            let mut all = Vec::from_iter(own.flat_map(|(_, hits)| hits).map(|&at| at as usize));
            all.sort_unstable();
            all.dedup();
            all
        };
        let is_covered = |&at: &usize| self.covers(report, &selection.elements[at]);
        let only = self.has(Role::Only).then(|| hits_as(Role::Only));
        let selected = || -> Box<dyn Iterator<Item = usize>> {
            match &only {
                Some(only) => Box::new(only.iter().copied().filter(is_covered)),
                None => Box::new((0..selection.elements.len()).filter(is_covered)),
            }
        };
        // A ban looks only at what its patterns found.
        let tested: Vec<usize> = if self.tests_text() {
            selected().collect()
        } else {
            let is_selected = |at: &usize| only.as_ref().is_none_or(|only| only.binary_search(at).is_ok());
            hits_as(Role::NotMatches).into_iter().filter(is_selected).filter(is_covered).collect()
        };
        let mut resolver = self.must_be_cited.then(|| SupportResolver::new(report, &ANY_SOURCE));
        let mut found: CheckOutput = tested
            .into_iter()
            .filter_map(|at| self.test(report.document, (&selection, at), hits, &mut resolver))
            .collect();
        let elements = &selection.elements;
        let covered = elements.iter().filter(|element| self.covers(report, element));
        let lack = self.count(report, selected().map(|at| &elements[at]));
        let lack = lack.or_else(|| found.faults.is_empty().then(|| self.absence(report, covered))?);
        found.faults.extend(lack);
        found
    }

    fn reads_file_name(&self) -> bool {
        self.selector == Selector::FileName
    }

    fn closes(&self, field: &Aliases) -> bool {
        !self.one_of.is_empty()
            && !self.has(Role::Only)
            && matches!(&self.selector, Selector::Field { names, in_section: false } if names.overlaps(field))
    }

    fn description(&self) -> Option<String> {
        Some(self.in_words())
    }
}

impl Elements {
    fn has(&self, wanted: Role) -> bool {
        self.patterns.iter().any(|(role, _)| *role == wanted)
    }

    /// Whether an element can fail that no pattern matches.
    fn tests_text(&self) -> bool {
        self.has(Role::Matches)
            || self.has(Role::Template)
            || !self.one_of.is_empty()
            || self.max_length.is_some()
            || self.must_be_cited
            || !self.columns.is_empty()
    }

    fn covers(&self, report: &Report, element: &Element) -> bool {
        let (document, block) = (report.document, element.blocks.start);
        let own_section = || {
            let above = document.sections.partition_point(|section| section.blocks.start <= block);
            above.checked_sub(1).map(|index| &document.sections[index])
        };
        match self.selector {
            _ if element.blocks.is_empty() => true,
            _ if !report.covers(block) => false,
            // A section's own title is not in it.
            Selector::Heading { .. } if self.sections.is_some() => own_section()
                .and_then(|section| section.parent)
                .is_some_and(|parent| report.covers(document.sections[parent].blocks.start)),
            // A list of references has items only for a rule that names its section.
            Selector::Item if document.blocks()[block].kind == BlockKind::Entry => {
                let mut covered = document.sections.iter().filter(|it| report.covers(it.blocks.start));
                self.sections.is_some() && covered.next().is_some_and(|section| section.is_back_matter())
            }
            _ => true,
        }
    }

    fn is_listed(&self, text: &str) -> bool {
        !self.one_of.is_empty() && {
            let text = plain_name(text);
            self.one_of.iter().any(|(_, value)| *value == text)
        }
    }

    fn listed(&self) -> String {
        Vec::from_iter(self.one_of.iter().map(|(written, _)| quote(written))).join(", ")
    }

    /// The first test that the element fails.
    fn test(
        &self,
        document: &Document,
        (selection, index): (&Selection, usize),
        hits: &[Vec<u32>],
        resolver: &mut Option<SupportResolver>,
    ) -> Option<Fault> {
        let element = &selection.elements[index];
        let fault = |problem: String, help: String| {
            let noun = self.selector.noun(1);
            let message = match (&self.selector, element.text.is_empty()) {
                (Selector::Table, _) => format!("this table {problem}"),
                (Selector::Image, true) => format!("this image's alternative text is empty, and {problem}"),
                (_, true) => format!("this {noun} is empty, and {problem}"),
                _ => format!("the {noun} {} {problem}", quote(&element.text)),
            };
            fault_at(document, element, message, help)
        };
        let verb = if self.selector == Selector::FileName { "Rename the file" } else { "Rewrite it" };
        for ((role, pattern), hits) in self.patterns.iter().zip(hits) {
            let shown = &pattern.shown;
            return Some(match (role, hits.binary_search(&(index as u32)).is_ok()) {
                (Role::Template, false) => {
                    let dates =
                        if shown.contains("{date}") { " A date is written as 2031-04-02." } else { "" };
                    let slugs = if shown.contains("{slug}") {
                        " A slug is lower-case words joined by hyphens."
                    } else {
                        ""
                    };
                    fault(
                        format!("does not have the form {shown}"),
                        format!("{verb} in that form.{dates}{slugs}"),
                    )
                }
                (Role::Matches, false) => {
                    fault(format!("does not match {shown}"), format!("{verb} as the rule says."))
                }
                (Role::NotMatches, true) => {
                    let found = pattern.regex.find(&element.text).map_or("", |found| found.as_str());
                    fault(
                        format!("has {}, which the rule forbids", quote(found)),
                        format!("{verb} without what {shown} matches."),
                    )
                }
                _ => continue,
            });
        }
        if !self.one_of.is_empty() && !self.is_listed(&element.text) {
            return Some(fault(
                format!("is not one of {}", self.listed()),
                "Write one of these, and nothing else.".into(),
            ));
        }
        if let Some(most) = self.max_length.filter(|&most| element.text.len() > most)
            && let length = element.text.chars().count()
            && length > most
        {
            let fault =
                fault(format!("has {length} characters; the rule allows {most}"), "Shorten it.".into());
            return Some(fault.of_size(Size::TooLong(length)));
        }
        if !self.columns.is_empty() {
            let headers = Vec::from_iter(selector::headers(document, element.blocks.clone()));
            let lacking = self.columns.iter().filter(|names| !headers.iter().any(|header| names.has(header)));
            let lacking = Vec::from_iter(lacking.map(|names| quote(&names.written)));
            if !lacking.is_empty() {
                let help = "Add what is missing under that header, and fill in each row.";
                return Some(fault(format!("has no column {}", lacking.join(" or ")), help.into()));
            }
        }
        let resolver = resolver.as_mut()?;
        let is_cited = *selection.cited[index].get_or_init(|| self.is_cited(document, element, resolver));
        let help = "Add a link, a marker with its entry, or the name of the source.";
        (!is_cited).then(|| fault("has no source".into(), help.into()))
    }

    fn is_cited(&self, document: &Document, element: &Element, resolver: &mut SupportResolver) -> bool {
        let mut sentences = match (&self.selector, &element.place) {
            (Selector::Sentence | Selector::Text, Place::Prose(place)) => {
                document.sentence_at(place.start).map_or(0..0, |at| at..at + 1)
            }
            _ => document.sentences_of(element.blocks.clone()),
        };
        document.blocks()[element.blocks.start].kind == BlockKind::Entry
            || sentences.any(|sentence| !resolver.resolve(sentence).sources.is_empty())
    }
}

fn fault_at(document: &Document, element: &Element, message: String, help: String) -> Fault {
    match &element.place {
        Place::Prose(place) => Fault::at(document, vec![place.clone()], message, help),
        Place::Source(span) => Fault::at(document, vec![Default::default()], message, help)
            .about(&element.text)
            .in_source(span.clone()),
    }
}
