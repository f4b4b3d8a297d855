//! The entries of a MEMORY.md or USER.md: list items, or the texts between `§` lines as Hermes writes them.

use base::source::{LineIndex, Span, without_lone_cr};
use lint::rulebook::{markdown_events, odd_spaces_after_markers, opens_block};
use pulldown_cmark::{Event, Tag};

pub(super) const SEPARATOR: &str = "§";
pub(super) const BLANK: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Without marker and indent, and with LF between its lines.
    pub text: String,
    pub line: usize,
    /// From the start of its first line to its last character that is not blank. It includes nested items, and
    /// `evalcheck` blocks that follow.
    pub span: Span,
    /// Where `text` starts. A list item's marker lies between `span.start` and here.
    pub(super) body: usize,
}

impl Entry {
    pub fn is_item(&self) -> bool {
        self.body > self.span.start
    }
}

/// The entries in order. Headings, and the prose around a list, are not entries.
pub fn entries(text: &str) -> Vec<Entry> {
    let mut text = without_lone_cr(text);
    // An item that was pasted from a web page is an item too. The offsets stay.
    for space in odd_spaces_after_markers(&text) {
        text.to_mut().replace_range(space.clone(), &" ".repeat(space.len()));
    }
    let text = &*text;
    let (lines, parts) = (LineIndex::new(text), parts(text));
    let places = parts.iter().flat_map(|part| places(text, part, parts.len() > 1));
    let entry = |(span, body): (Span, usize)| Entry {
        text: dedented(&text[body..span.end], width(&text[span.start..body])),
        line: lines.position(span.start).line,
        span,
        body,
    };
    places.filter(|(span, body)| *body < span.end).map(entry).collect()
}

/// What a file counts against its budget: its characters, with one for each line end.
pub fn size(text: &str) -> usize {
    let text = text.trim_end();
    text.chars().count() - text.matches("\r\n").count()
}

/// The stretches between `§` lines.
fn parts(text: &str) -> Vec<Span> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_matches(BLANK) == SEPARATOR && line.starts_with(SEPARATOR) {
            parts.push(start..at);
            start = at + line.len();
        }
        at += line.len();
    }
    parts.push(start..text.len());
    parts
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Heading,
    Item,
    Paragraph,
    /// Front matter aside, whatever else stands at the top level.
    Other,
}

/// The span of each entry in one part, and where its text starts.
fn places(text: &str, part: &Span, is_separated: bool) -> Vec<(Span, usize)> {
    let blocks = blocks(text, part);
    let has = |wanted| blocks.iter().any(|(shape, _)| *shape == wanted);
    let all = |wanted| blocks.iter().filter(move |(shape, _)| *shape == wanted).map(|(_, span)| span.clone());
    let is_list = has(Shape::Item) && (!is_separated || blocks[0].0 != Shape::Paragraph);
    if is_list {
        all(Shape::Item).map(|span| (span.clone(), span.start + marker_length(&text[span]))).collect()
    } else if is_separated {
        let first = blocks.iter().find(|(shape, _)| *shape != Shape::Heading).map(|(_, span)| span.start);
        let end = part.start + text[part.clone()].trim_end_matches(BLANK).len();
        first.map(|start| (start..end, start)).into_iter().collect()
    } else if has(Shape::Heading) {
        Vec::new()
    } else {
        all(Shape::Paragraph).map(|span| (span.clone(), span.start)).collect()
    }
}

/// The blocks at the top level of a part, with each list as its items.
fn blocks(text: &str, part: &Span) -> Vec<(Shape, Span)> {
    let source = &text[part.clone()];
    let (mut blocks, mut depth) = (Vec::<(Shape, Span)>::new(), 0_usize);
    for (event, span) in markdown_events(source) {
        let is_top = depth == 0;
        let shape = match &event {
            Event::Start(Tag::List(_)) | Event::End(pulldown_cmark::TagEnd::List(_)) => continue,
            Event::Start(Tag::Heading { .. }) => Shape::Heading,
            Event::Start(Tag::Item) => Shape::Item,
            Event::Start(Tag::Paragraph) => Shape::Paragraph,
            _ => Shape::Other,
        };
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !is_top {
            continue;
        }
        let first = span.end - source[span.clone()].trim_start_matches(BLANK).len();
        let end = part.start + source[..span.end].trim_end_matches(BLANK).len();
        let start = part.start + source[..first].rfind('\n').map_or(0, |at| at + 1);
        match blocks.last_mut() {
            Some((Shape::Item | Shape::Paragraph, owner)) if opens_block(&event) => owner.end = end,
            Some((_, earlier)) if start < earlier.end => earlier.end = earlier.end.max(end),
            _ if start < end => blocks.push((shape, start..end)),
            _ => {}
        }
    }
    blocks
}

/// The length of the indent, the marker and the spaces after it.
fn marker_length(item: &str) -> usize {
    let marker = item.trim_start_matches(BLANK).trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = marker.strip_prefix(['-', '*', '+', '.', ')']).unwrap_or(marker);
    item.len() - rest.trim_start_matches([' ', '\t']).len()
}

/// The columns that an indent and a marker take.
pub(super) fn width(lead: &str) -> usize {
    lead.chars().fold(0, |column, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 })
}

fn dedented(text: &str, indent: usize) -> String {
    let lines = text.lines().map(|line| {
        let blanks = line.len() - line.trim_start_matches([' ', '\t']).len();
        &line[(0..blanks).find(|&length| width(&line[..length]) >= indent).unwrap_or(blanks)..]
    });
    lines.collect::<Vec<_>>().join("\n").trim_start_matches(BLANK).to_owned()
}
