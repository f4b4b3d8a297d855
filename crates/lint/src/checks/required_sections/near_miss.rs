//! Finds a line that its writer may have meant for the heading of a missing section.

use document::chars::is_letter_or_digit;
use document::{Block, BlockKind, Document, Extent, without_numbering};

use crate::checks::outline::Name;

/// In bytes: the numbering before a name on its line, and all of a heading that holds one.
const LONGEST_LEAD: usize = 24;
const LONGEST_HEADING: usize = 60;

/// The likelier first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    Label,
    EndOfHeading,
}

/// What to add to the message.
pub fn find(document: &Document, name: &Name) -> Option<String> {
    if document.sections.iter().any(|section| name.fits(section)) {
        return None;
    }
    let (blocks, mut first) = (document.blocks(), None);
    for title in &name.titles {
        document.visit_places(title.as_str(), |start| {
            let block = blocks.get(blocks.partition_point(|block| block.text.end <= start));
            let miss = block.and_then(|block| miss_at(document, block, start..start + title.as_str().len()));
            first = first.into_iter().chain(miss.map(|miss| (miss, start))).min();
        });
    }
    let (miss, start) = first?;
    let line = document.lines().position(document.span(start..start).start).line;
    Some(match miss {
        Miss::Label => format!("; line {line} names it, but is no heading"),
        Miss::EndOfHeading => format!("; the heading in line {line} only ends with that name"),
    })
}

fn miss_at(document: &Document, block: &Block, Extent { start, end }: Extent) -> Option<Miss> {
    let before = document.prose().get(block.text.start..start)?;
    let after = document.prose().get(end..block.text.end)?;
    match block.kind {
        BlockKind::Heading(2..) if block.text.len() <= LONGEST_HEADING => {
            let is_last =
                !after.contains(is_letter_or_digit) && !before.ends_with(|c: char| c.is_ascii_alphabetic());
            is_last.then_some(Miss::EndOfHeading)
        }
        BlockKind::Paragraph | BlockKind::SourceLine
            if before.len() <= LONGEST_LEAD && block.item.is_none() =>
        {
            let starts_line = without_numbering(document.text(&(block.text.start..end))).len() == end - start;
            let is_label =
                after.is_empty() || after.starts_with([':', '：', '】']) || document.breaks_line(&(end..end));
            (starts_line && is_label).then_some(Miss::Label)
        }
        _ => None,
    }
}
