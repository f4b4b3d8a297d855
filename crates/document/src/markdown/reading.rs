//! From a report's text to its layout: takes off what wraps the Markdown, parses it, and accounts for the rest.

use std::borrow::Cow;

use base::source::{Span, without_lone_cr};

use super::indentation::Dedented;
use super::{census, dialects, mdx, parse, unread, wrapping};
use crate::builder::ParsedText;
use crate::running_text::WordCounts;

/// How often indentation is taken off. What is indented deeper is read without its headings and tables.
const DEEPEST_INDENTATION: usize = 6;

/// MDX has JavaScript, and no indented code.
pub fn read(source: &str, is_mdx: bool) -> ParsedText {
    let text = without_lone_cr(source);
    census::admit(&text);
    let mut reading = read_at_depth(Cow::Borrowed(&text), is_mdx, 0);
    if reading.warnings.iter().all(|warning| warning.remedy.is_none()) {
        let ParsedText { layout, front_matter, warnings } = &mut reading;
        warnings.extend(unread::most_of_the_text(&text, layout, front_matter.as_ref()));
    }
    reading
}

fn read_at_depth(written: Cow<str>, is_mdx: bool, depth: usize) -> ParsedText {
    let mut warnings = Vec::new();
    let (mut text, front_matter) = wrapping::unwrap(written, &mut warnings);
    if let Cow::Owned(plain) = dialects::with_plain_destinations(&text) {
        text = plain.into();
    }
    let script = if is_mdx { mdx::script(&text) } else { Vec::new() };
    script.iter().for_each(|span| blank_script(text.to_mut(), span));
    let (mut layout, mut indented) = parse(&text, &mut warnings);
    layout.script = script;
    indented.retain(|block| is_mdx || has_structure(&text[block.clone()], text.len()));
    let admonitions = dialects::admonition_bodies(&text);
    if !admonitions.is_empty() {
        indented = admonitions;
    }
    if indented.is_empty() || depth == DEEPEST_INDENTATION {
        return ParsedText { layout, front_matter, warnings };
    }
    let script = { layout }.script;
    let dedented = Dedented::new(&text, &indented);
    let mut reading = read_at_depth(Cow::Borrowed(&dedented.text), is_mdx, depth + 1);
    let ParsedText { layout, front_matter: inner_matter, warnings } = &mut reading;
    layout.prose.move_sources(|span| dedented.restore(span));
    let spans = layout
        .comments
        .iter_mut()
        .chain(&mut layout.set_as_code)
        .chain(&mut layout.script)
        .chain(inner_matter.as_mut());
    for span in spans.chain(warnings.iter_mut().map(|warning| &mut warning.span)) {
        *span = dedented.restore(span.clone());
    }
    layout.script.extend(script);
    *inner_matter = front_matter.or(inner_matter.take());
    reading
}

/// Whether an indented block is a report, a part of one or HTML, and so needs more than its lines read.
fn has_structure(block: &str, whole_length: usize) -> bool {
    let counts = WordCounts::of(block);
    let is_whole = block.len() * 10 > whole_length * 8;
    (counts.has_heading && (counts.is_prose() || is_whole))
        || (counts.in_sentences > 0 && block.trim_start().starts_with('<'))
}

/// Keeps every offset. An element that hides its text stays one.
fn blank_script(text: &mut String, span: &Span) {
    let blanks = text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let mut blanks = String::from_iter(blanks);
    if let Some(tag) = mdx::hiding_tag(&text[span.clone()]) {
        blanks.replace_range(..tag.len(), &tag);
    }
    text.replace_range(span.clone(), &blanks);
}
