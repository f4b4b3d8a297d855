//! Finds a line that its writer may have meant for the heading of a missing section.

use document::chars::is_letter_or_digit;
use document::{Block, BlockKind, Document, without_numbering};

use crate::checks::outline::Name;

/// In bytes: the numbering before a name on its line, and all of a heading that holds one.
const LONGEST_LEAD: usize = 24;
const LONGEST_HEADING: usize = 60;

/// What to add to the message.
pub fn find(document: &Document, name: &Name) -> Option<String> {
    if document.sections.iter().any(|section| name.fits(section)) {
        return None;
    }
    let (blocks, mut first) = (document.blocks(), None);
    for title in &name.titles {
        document.visit_places(title.as_str(), |start| {
            let block = blocks.get(blocks.partition_point(|block| block.text.end <= start));
            let cause = block.and_then(|block| cause(document, block, start, start + title.as_str().len()));
            first = first.into_iter().chain(cause.map(|cause| (start, cause))).min();
        });
    }
    let (start, cause) = first?;
    Some(format!("; line {} {cause}", document.lines().position(document.span(start..start).start).line))
}

fn cause(document: &Document, block: &Block, start: usize, end: usize) -> Option<&'static str> {
    let before = document.prose().get(block.text.start..start)?;
    let after = document.prose().get(end..block.text.end)?;
    match block.kind {
        BlockKind::Heading(2..) if block.text.len() <= LONGEST_HEADING => {
            let is_last =
                !after.contains(is_letter_or_digit) && !before.ends_with(|c: char| c.is_ascii_alphabetic());
            is_last.then_some("is a heading that ends with that name, and must start with it")
        }
        BlockKind::Paragraph if before.len() <= LONGEST_LEAD && block.item.is_none() => {
            let starts_line = without_numbering(document.text(&(block.text.start..end))).len() == end - start;
            let is_label =
                after.is_empty() || after.starts_with([':', '：', '】']) || document.breaks_line(&(end..end));
            (starts_line && is_label).then_some("names it, but is no heading")
        }
        _ => None,
    }
}
