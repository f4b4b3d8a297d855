//! `required-sections`: the report has each section of an outline, with something in it.

mod near_miss;
pub(super) mod plain_words;

use std::ops::Range;

use document::{BOLD_LINE, BlockKind, Document, Section, Title, without_numbering};

use super::fault::quote;
use super::outline::Name;
use super::stand_in::{is_content, is_unfilled_field};
use super::{Check, CheckOutput, CheckSpec, Fault, Holds, Key, Report, SettingError, Settings};

pub const SPEC: CheckSpec = CheckSpec {
    name: "required-sections",
    keys: &[
        Key::value("sections").holding(Holds::RequiredTitles),
        Key::file("template").holding(Holds::Template),
        Key::value("ordered"),
    ],
    build,
    wordings: plain_words::WORDINGS,
};

/// Outlines are written by people, and searched by recursion.
const DEEPEST_OUTLINE: usize = 7;
/// Of many sections with one name, as under each of 60 companies, only so many are tried.
const MOST_CANDIDATES: usize = 64;

struct RequiredSections {
    outline: Vec<Required>,
    ordered: bool,
}

struct Required {
    name: Name,
    /// `Parent > Child`, for messages.
    path: String,
    children: Vec<Required>,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let mut outline = Vec::new();
    for written in settings.strings("sections")?.unwrap_or_default() {
        let path = Name::path("sections", &written)?;
        if path.len() > DEEPEST_OUTLINE {
            return Err(SettingError::invalid("sections", "no heading nests so deep"));
        }
        insert(&mut outline, path);
    }
    if let Some(template) = settings.file("template")? {
        let paths = template_paths(&Document::parse(&template));
        if paths.is_empty() {
            return Err(SettingError::invalid("template", "the file has no heading"));
        }
        paths.into_iter().for_each(|path| insert(&mut outline, path));
    }
    if outline.is_empty() {
        return Err(SettingError::Incomplete("it names no section: give `sections` or `template`"));
    }
    Ok(Box::new(RequiredSections { outline, ordered: settings.get("ordered")?.unwrap_or(false) }))
}

fn insert(mut siblings: &mut Vec<Required>, path: Vec<Name>) {
    let mut written = Vec::new();
    for name in path {
        written.push(name.written.clone());
        let known = siblings
            .iter()
            .position(|sibling| sibling.name.titles.iter().any(|title| name.titles.contains(title)));
        let index = known.unwrap_or(siblings.len());
        if known.is_none() {
            siblings.push(Required { name, path: written.join(" > "), children: Vec::new() });
        }
        siblings = &mut siblings[index].children;
    }
}

/// The headings of a template, without the title of the whole and what `{…}` leaves to each report.
fn template_paths(template: &Document) -> Vec<Vec<Name>> {
    let sections = &template.sections;
    let has_title =
        sections.len() > 1 && sections[0].level == 1 && sections[1..].iter().all(|section| section.level > 1);
    let name = |index: usize| {
        let heading = template.text(&sections[index].heading);
        let fixed = heading.split(['{', '<', '[']).next().unwrap_or(heading);
        let title = Title::new(fixed);
        let is_required =
            sections[index].level < BOLD_LINE && !(index == 0 && has_title) && !title.is_empty();
        is_required.then(|| Name { written: without_numbering(fixed).trim().to_owned(), titles: vec![title] })
    };
    let path = |index: usize| {
        let mut path: Vec<Name> =
            std::iter::successors(Some(index), |&index| sections[index].parent).filter_map(name).collect();
        path.reverse();
        path
    };
    (0..sections.len()).filter(|&index| name(index).is_some()).map(path).collect()
}

impl Check for RequiredSections {
    fn demands(&self) -> bool {
        true
    }

    fn run(&self, report: &Report) -> CheckOutput {
        let sections = &report.document.sections;
        let titles = self.required_titles();
        let is_required =
            sections.iter().map(|section| titles.iter().any(|title| section.title.is_named(title))).collect();
        let search = Search { report, sections, is_required, ordered: self.ordered };
        search.among(&self.outline, 0..sections.len(), None).into_iter().collect()
    }

    fn required_titles(&self) -> Vec<&Title> {
        let (mut titles, mut pending): (Vec<&Title>, Vec<&Required>) =
            (Vec::new(), self.outline.iter().collect());
        while let Some(required) = pending.pop() {
            titles.extend(&required.name.titles);
            pending.extend(&required.children);
        }
        titles
    }
}

struct Search<'a> {
    report: &'a Report<'a>,
    sections: &'a [Section],
    /// For each section, whether the outline names it anywhere.
    is_required: Vec<bool>,
    ordered: bool,
}

impl Search<'_> {
    /// The faults of `siblings`, which belong among the sections `within`, under `parent`.
    fn among(&self, siblings: &[Required], within: Range<usize>, parent: Option<usize>) -> Vec<Fault> {
        let (mut faults, mut places) = (Vec::new(), Vec::new());
        for required in siblings {
            let after = places.iter().rev().find_map(|place| *place).filter(|_| self.ordered);
            let best = self.best(required, siblings, within.clone(), after);
            places.push(best.as_ref().map(|(place, _)| *place));
            faults.extend(best.into_iter().flat_map(|(_, faults)| faults));
        }
        for (index, required) in siblings.iter().enumerate().filter(|(index, _)| places[*index].is_none()) {
            let next = places[index..].iter().flatten().next();
            let neighbour = next.or_else(|| places[..index].iter().flatten().next_back());
            faults.push(self.missing(required, neighbour.copied().or(parent)));
        }
        if self.ordered {
            faults.extend(self.out_of_order(siblings, &places));
        }
        faults
    }

    /// The section that suits `required` best, with the faults in it.
    fn best(
        &self,
        required: &Required,
        siblings: &[Required],
        within: Range<usize>,
        after: Option<usize>,
    ) -> Option<(usize, Vec<Fault>)> {
        let fits = |&index: &usize| {
            let section = &self.sections[index];
            // `风险` does not claim the heading of its sibling `风险对策`.
            let is_taken = || {
                !required.name.is_exactly(section)
                    && siblings.iter().any(|other| other.name.is_exactly(section))
            };
            self.report.covers(section.blocks.start) && required.name.fits(section) && !is_taken()
        };
        let candidates = within.clone().filter(fits).take(MOST_CANDIDATES).map(|index| {
            let inner = self.inner_sections(index, siblings, within.end);
            let faults = match self.has_content(index, inner.end) {
                true => self.among(&required.children, inner, Some(index)),
                false => vec![self.empty(required, index)],
            };
            (index, faults)
        });
        candidates.min_by_key(|(index, faults)| {
            (faults.len(), Some(*index) < after, !required.name.is_exactly(&self.sections[*index]))
        })
    }

    /// The sections inside a section. A bold line has no level, so it runs up to a sibling or a higher heading.
    fn inner_sections(&self, index: usize, siblings: &[Required], limit: usize) -> Range<usize> {
        let section = &self.sections[index];
        let is_bold = section.level == BOLD_LINE;
        let level = if is_bold {
            section.parent.map_or(0, |parent| self.sections[parent].level)
        } else {
            section.level
        };
        let ends = |&next: &usize| {
            let next_section = &self.sections[next];
            let is_sibling = || siblings.iter().any(|sibling| sibling.name.fits(next_section));
            next_section.level <= level
                || (is_bold && (is_sibling() || (next_section.level < BOLD_LINE && !self.is_required[next])))
                || (next_section.level == BOLD_LINE
                    && siblings.iter().any(|sibling| sibling.name.is_exactly(next_section)))
        };
        index + 1..(index + 1..limit).find(ends).unwrap_or(limit)
    }

    fn has_content(&self, index: usize, next_section: usize) -> bool {
        let document = self.report.document;
        let end = self.sections.get(next_section).map_or(document.blocks().len(), |next| next.blocks.start);
        let end = end.min(document.end_of_part(self.sections[index].blocks.start));
        // A bold line with nothing under it is a statement, and no title.
        let last = &self.sections[next_section - 1];
        let ends_in_statement = next_section - 1 > index
            && last.level == BOLD_LINE
            && !self.is_required[next_section - 1]
            && document.blocks()[last.blocks.start + 1..last.blocks.end]
                .iter()
                .all(|it| it.kind == BlockKind::Rule || it.is_footnote);
        let title = self.sections[index].title.as_str();
        (ends_in_statement && is_content(document, &document.blocks()[last.blocks.start], title))
            || document.blocks()[self.sections[index].blocks.start..end].iter().any(|block| {
                match block.kind {
                    BlockKind::Heading(_) | BlockKind::Rule | BlockKind::Cell { row: 0, .. } => false,
                    BlockKind::Code => true,
                    _ => {
                        is_content(document, block, title)
                            && !is_unfilled_field(document.simplified(&block.text))
                    }
                }
            })
    }

    fn missing(&self, required: &Required, near: Option<usize>) -> Fault {
        let document = self.report.document;
        let first = || self.sections.first().map(|section| section.heading.clone());
        let place = near.map(|near| self.sections[near].heading.clone()).or_else(first).unwrap_or(0..0);
        let title = quote(required.name.written.split(" / ").next().unwrap_or_default());
        let help = match required.path.rsplit_once(" > ") {
            Some((parent, _)) => {
                format!("Add a heading {title} inside {}, and write the section.", quote(parent))
            }
            None => format!("Add a heading {title}, and write the section."),
        };
        let cause = near_miss::find(document, &required.name).unwrap_or_default();
        Fault::at(document, vec![place], format!("the section “{}” is missing{cause}", required.path), help)
            .about(&required.path)
    }

    fn empty(&self, required: &Required, index: usize) -> Fault {
        let message = format!("the section “{}” has no content", required.path);
        let help = "Write the section. A placeholder such as TBD or 待补充, or a note that it is left out, does not count.";
        Fault::at(self.report.document, vec![self.sections[index].heading.clone()], message, help)
            .about(&required.path)
    }

    /// Blames the fewest sections: those outside the longest run that is in order.
    fn out_of_order(&self, siblings: &[Required], places: &[Option<usize>]) -> Vec<Fault> {
        let found: Vec<(&Required, usize)> =
            siblings.iter().zip(places).filter_map(|(required, place)| Some((required, (*place)?))).collect();
        let mut runs: Vec<Vec<usize>> = Vec::new();
        for (index, (_, place)) in found.iter().enumerate() {
            let before =
                runs.iter().zip(&found).filter(|(_, (_, earlier))| earlier <= place).map(|(run, _)| run);
            let mut run = before.max_by_key(|run| run.len()).cloned().unwrap_or_default();
            run.push(index);
            runs.push(run);
        }
        let kept = runs.into_iter().max_by_key(Vec::len).unwrap_or_default();
        let misplaced = (0..found.len()).filter(|index| !kept.contains(index)).map(|index| {
            let (required, place) = found[index];
            let help = match index.checked_sub(1) {
                Some(previous) => format!("Move it after {}.", quote(&found[previous].0.name.written)),
                None => format!("Move it before {}.", quote(&found[1].0.name.written)),
            };
            let message = format!("the section “{}” is out of order", required.path);
            Fault::at(self.report.document, vec![self.sections[place].heading.clone()], message, help)
                .about(format!("order of {}", required.path))
        });
        misplaced.collect()
    }
}
