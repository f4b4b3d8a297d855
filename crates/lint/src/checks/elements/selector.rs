//! The key `select`, and the elements that it finds in a report.

use std::ops::Range;

use base::source::{self, Span};
use base::suggest;
use document::chars::{OPAQUE, composed, is_letter_or_digit};
use document::{
    BOLD_LINE, Backing, Block, BlockKind, Document, Extent, Field, Flaw, is_written, leading_label,
    plain_name, simplified,
};

use crate::checks::condition::Aliases;
use crate::checks::stand_in::{is_content, is_stand_in};
use crate::checks::{Report, SettingError, Settings};

const NAMES: [&str; 13] = [
    "file-name",
    "title",
    "heading",
    "paragraph",
    "sentence",
    "text",
    "item",
    "table",
    "column:NAME",
    "link",
    "image",
    "reference",
    "field:NAME",
];

/// In bytes: the longest label before a placeholder, as in `Risk 3: TBD`.
const LONGEST_LABEL: usize = 48;

#[derive(Clone, PartialEq, Eq)]
pub enum Selector {
    FileName,
    Title,
    Heading {
        level: Option<usize>,
    },
    Paragraph,
    Sentence,
    /// Each sentence, heading and cell.
    Text,
    Item,
    Table,
    Column(Aliases),
    Link,
    Image,
    Reference,
    /// With `in-section`, the labelled lines of that section take the place of those under the title.
    Field {
        names: Aliases,
        in_section: bool,
    },
}

pub struct Element {
    pub text: String,
    pub place: Place,
    /// Empty for the file's name and the front matter.
    pub blocks: Range<usize>,
}

pub enum Place {
    Prose(Extent),
    Source(Span),
}

impl Selector {
    pub fn read(settings: &Settings) -> Result<Self, SettingError> {
        let written: Option<String> = settings.get("select")?;
        let written = written.ok_or(SettingError::Incomplete("it selects nothing: give `select`"))?;
        let level = settings.count("level", 1)?;
        let names = |name| Aliases::new("select", name);
        let selector = match written.split_once([':', '：']).unwrap_or((&written, "")) {
            ("file-name", "") => Self::FileName,
            ("title", "") => Self::Title,
            ("heading", "") => Self::Heading { level },
            ("paragraph", "") => Self::Paragraph,
            ("sentence", "") => Self::Sentence,
            ("text", "") => Self::Text,
            ("item", "") => Self::Item,
            ("table", "") => Self::Table,
            ("link", "") => Self::Link,
            ("image", "") => Self::Image,
            ("reference", "") => Self::Reference,
            (kind @ ("column" | "field"), "") => {
                return Err(SettingError::invalid(
                    "select",
                    format!("name the {kind}, as in \"{kind}:Rating\""),
                ));
            }
            ("column", name) => Self::Column(names(name)?),
            ("field", name) => {
                Self::Field { names: names(name)?, in_section: settings.values.contains_key("in-section") }
            }
            _ => {
                let problem = format!("there is no such element; {}", suggest::help(&written, &NAMES));
                return Err(SettingError::invalid("select", problem));
            }
        };
        match (level, &selector) {
            (Some(7..), _) => Err(SettingError::invalid("level", "headings have the levels 1 to 6")),
            (None, _) | (_, Self::Heading { .. }) => Ok(selector),
            _ => Err(SettingError::invalid("level", "it goes with `select = \"heading\"` only")),
        }
    }

    /// What a message calls one element, or several.
    pub fn noun(&self, count: usize) -> String {
        let plural = if count == 1 { "" } else { "s" };
        let noun = match self {
            Self::FileName => "file name",
            Self::Title => "title",
            Self::Heading { level: None } => "heading",
            Self::Heading { level: Some(level) } => return format!("level-{level} heading{plural}"),
            Self::Paragraph => "paragraph",
            Self::Sentence => "sentence",
            Self::Text => "text",
            Self::Item => "item",
            Self::Table => "table",
            Self::Column(names) => return format!("“{}” cell{plural}", names.written),
            Self::Link => "link",
            Self::Image => "image",
            Self::Reference => "reference",
            Self::Field { names, .. } => return format!("“{}” value{plural}", names.written),
        };
        format!("{noun}{plural}")
    }

    /// For what a report must have unless `min` says otherwise: its name, and how to add it.
    pub fn required(&self) -> Option<(String, String)> {
        match self {
            Self::Title => Some(("the title".into(), "Start the report with a `# ` heading.".into())),
            Self::Column(Aliases { written, .. }) => {
                Some((format!("the column “{written}”"), "Add it to the table, and fill in each row.".into()))
            }
            Self::Field { names: Aliases { written, .. }, in_section } => {
                let place = if *in_section {
                    "on a line of that section"
                } else {
                    "in the front matter, or on a line under the title"
                };
                Some((format!("the field “{written}”"), format!("Write `{written}: …` {place}.")))
            }
            _ => None,
        }
    }

    /// Every such element of the report, whatever its section.
    pub fn find(&self, report: &Report) -> Vec<Element> {
        let document = report.document;
        let blocks = || document.blocks().iter().enumerate();
        let of_blocks = |blocks: Range<usize>, marker: usize, with_code: bool| {
            let whole = document.extent_of(&blocks);
            let place = (whole.start + marker).min(whole.end)..whole.end;
            Element { text: document.shown(&place, with_code).into(), place: Place::Prose(place), blocks }
        };
        let headings = |wanted: Option<usize>| {
            let is_wanted =
                move |level: u8| wanted.map_or(level < BOLD_LINE, |wanted| wanted == usize::from(level));
            let headings = document.sections.iter().filter(move |section| is_wanted(section.level));
            headings.map(|section| of_blocks(section.blocks.start..section.blocks.start + 1, 0, true))
        };
        let inline = |block: usize, (place, text): (Extent, String)| Element {
            text,
            place: Place::Prose(place),
            blocks: block..block + 1,
        };
        match self {
            Self::FileName => {
                let text = composed(source::name_of(report.path)).into();
                vec![Element { text, place: Place::Source(0..0), blocks: 0..0 }]
            }
            Self::Title => {
                let in_front_matter =
                    document.fields().iter().filter(|it| it.block.is_none() && it.name == "title");
                let written = in_front_matter
                    .flat_map(|field| field.values.iter().map(|text| of_field(field, text.clone())));
                headings(Some(1)).chain(written).take(1).collect()
            }
            Self::Heading { level } => headings(*level).collect(),
            Self::Paragraph => {
                let free =
                    blocks().filter(|(_, block)| block.kind == BlockKind::Paragraph && block.item.is_none());
                free.map(|(at, _)| of_blocks(at..at + 1, 0, false)).filter(|it| !it.text.is_empty()).collect()
            }
            Self::Sentence | Self::Text => {
                let is_wanted = |block: &Block| *self == Self::Text || block.kind == BlockKind::Paragraph;
                let sentences =
                    document.sentences.iter().filter(|it| is_wanted(&document.blocks()[it.block]));
                let sentences = sentences.map(|it| Element {
                    // The `!` of an embed is no sign of the text.
                    text: document.shown(&it.text, false).replace("![[", "[["),
                    place: Place::Prose(it.text.clone()),
                    blocks: it.block..it.block + 1,
                });
                sentences.filter(|it| !it.text.is_empty()).collect()
            }
            Self::Item => document
                .items()
                .into_iter()
                .map(|(blocks, marker)| of_blocks(blocks, marker, false))
                .collect(),
            Self::Table => {
                let tables = document.tables().map(|rows| Element {
                    place: Place::Prose(row_extent(document, &rows[0])),
                    ..of_blocks(rows[0].start..rows[rows.len() - 1].end, 0, true)
                });
                tables.collect()
            }
            Self::Column(names) => document.tables().flat_map(|rows| cells(document, rows, names)).collect(),
            Self::Link => blocks()
                .flat_map(|(at, block)| {
                    document.links_in(&block.text).map(move |it| inline(at, (it.0, it.1.into())))
                })
                .collect(),
            Self::Image => blocks()
                .flat_map(|(at, block)| document.images_in(&block.text).map(move |it| inline(at, it)))
                .collect(),
            Self::Reference => document
                .entries()
                .iter()
                .map(|it| with_targets(document, of_blocks(it.clone(), 0, true)))
                .collect(),
            Self::Field { names, in_section: false } => values(document.fields(), names),
            Self::Field { names, .. } => values(&document.labelled_lines(0..document.blocks().len()), names),
        }
    }

    /// Whether the element shows a reader more than a placeholder.
    pub fn is_filled(&self, document: &Document, element: &Element) -> bool {
        let Place::Prose(place) = &element.place else {
            return *self == Self::FileName || (is_written(&element.text) && says_something(&element.text));
        };
        let blocks = &document.blocks()[element.blocks.clone()];
        let is_filled = |block: &Block| {
            block.kind == BlockKind::Code
                || (is_content(document, block, "") && !ends_in_stand_in(document.text(&block.text)))
        };
        !document.is_hidden(place)
            && match self {
                Self::Image => true,
                Self::Link => document.citations_in(place).iter().all(|citation| {
                    !matches!(
                        citation.backing,
                        Backing::PlaceholderUrl(_) | Backing::Flawed(Flaw::EmptyLink | Flaw::Placeholder)
                    )
                }),
                Self::Table => blocks
                    .iter()
                    .any(|it| !matches!(it.kind, BlockKind::Cell { row: 0, .. }) && is_filled(it)),
                Self::Item if blocks.len() > 1 => blocks.iter().any(is_filled),
                Self::Reference => says_something(without_number(&element.text)),
                Self::Paragraph => is_filled(&blocks[0]),
                _ => says_something(&document.shown_without_citations(place)) && !element.text.is_empty(),
            }
    }

    /// What tells an element from a copy of it, where a copy adds nothing.
    pub fn identity(&self, document: &Document, element: &Element) -> Option<String> {
        match (self, &element.place) {
            (Self::Column(_) | Self::Heading { .. }, _) => None,
            (Self::Image, Place::Prose(place)) => Some(document.written(place).into()),
            (Self::Reference, _) => Some(plain_name(without_number(&element.text))),
            // Code is left out of the text.
            (_, Place::Prose(place))
                if document.text(place).contains(OPAQUE) && document.citations_in(place).is_empty() =>
            {
                Some(plain_name(document.written(place)))
            }
            _ => Some(plain_name(&element.text)),
        }
    }
}

fn says_something(text: &str) -> bool {
    // A rating may be `★★★` or `✅`.
    let is_symbol = |c: char| matches!(c, '\u{2190}'..='\u{2BFF}' | '\u{1F300}'..='\u{1FAFF}');
    match text.contains(is_letter_or_digit) {
        true => !is_stand_in(&simplified(text), "") && !ends_in_stand_in(text),
        false => text.contains(is_symbol),
    }
}

/// A label with nothing after it, or with a placeholder: `Risk 3: TBD`.
fn ends_in_stand_in(text: &str) -> bool {
    leading_label(text, LONGEST_LABEL)
        .is_some_and(|(_, length)| !text.contains(OPAQUE) && is_stand_in(&simplified(&text[length..]), ""))
}

fn without_number(entry: &str) -> &str {
    entry.trim_start_matches(|c: char| c.is_ascii_digit() || !is_letter_or_digit(c))
}

/// An entry's address counts as its text, also where a link hides it.
fn with_targets(document: &Document, mut entry: Element) -> Element {
    let whole = document.extent_of(&entry.blocks);
    let is_hidden =
        |(place, to): &(Extent, &str)| !to.starts_with('#') && !document.shown(place, true).contains(to);
    for (_, to) in document.links_in(&whole).filter(is_hidden) {
        entry.text.extend([" ", to]);
    }
    entry
}

fn row_extent(document: &Document, row: &Range<usize>) -> Extent {
    if row.is_empty() { 0..0 } else { document.extent_of(row) }
}

/// The plain names of the headers in a table's first `row`.
pub fn headers<'d>(document: &'d Document, row: Range<usize>) -> impl Iterator<Item = String> + 'd {
    let cells =
        document.blocks()[row].iter().take_while(|it| matches!(it.kind, BlockKind::Cell { row: 0, .. }));
    cells.map(|cell| plain_name(&document.shown(&cell.text, true)))
}

fn cells(document: &Document, rows: &[Range<usize>], names: &Aliases) -> Vec<Element> {
    let Some(column) = headers(document, rows[0].clone()).position(|header| names.has(&header)) else {
        return Vec::new();
    };
    let cells = rows[1..].iter().filter(|row| !row.is_empty()).map(|row| {
        let cell = row.clone().nth(column);
        let written = cell.map(|cell| document.blocks()[cell].text.clone()).filter(|text| !text.is_empty());
        let text = written.as_ref().map(|text| document.shown_without_citations(text)).unwrap_or_default();
        let (place, block) =
            (written.unwrap_or_else(|| row_extent(document, row)), cell.unwrap_or(row.start));
        Element { text, place: Place::Prose(place), blocks: block..block + 1 }
    });
    cells.collect()
}

/// A field with no value is one empty element, so that it can be told from a missing one.
fn values(fields: &[Field], names: &Aliases) -> Vec<Element> {
    let elements = fields.iter().filter(|field| names.has(&field.name)).flat_map(|field| {
        let values = field.values.iter().cloned().chain(field.values.is_empty().then(String::new));
        values.map(|text| of_field(field, text))
    });
    elements.collect()
}

fn of_field(field: &Field, text: String) -> Element {
    let blocks = field.block.map_or(0..0, |block| block..block + 1);
    Element { text, place: Place::Source(field.span.clone()), blocks }
}
