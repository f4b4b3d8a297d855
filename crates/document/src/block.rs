//! The structure of a report: a flat run of blocks, which lists and tables index into.

use std::ops::Range;

use base::source::Span;

use crate::Extent;
use crate::names::is_authority;
use crate::running_text::words;
use crate::title::is_source_title;

pub struct Block {
    pub kind: BlockKind,
    pub text: Extent,
    /// The bytes of bold text that the block starts with.
    pub bold_lead: usize,
    /// The innermost list item that holds the block.
    pub item: Option<usize>,
    pub is_quoted: bool,
    /// It stands where the file keeps its notes, which says nothing about the section around it.
    pub is_footnote: bool,
    pub sentences: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    /// A line that gives the sources of what stands above it, such as `来源：年报`.
    SourceLine,
    /// Levels 1 to 6, or [`BOLD_LINE`].
    Heading(u8),
    Cell {
        table: usize,
        row: usize,
        column: usize,
    },
    /// Part of an entry of a reference list, or a footnote. Not prose.
    Entry,
    /// Content with no prose.
    Code,
    /// A thematic break.
    Rule,
}

/// The level of a wholly bold line, below every real heading.
pub const BOLD_LINE: u8 = 7;

impl Block {
    #[inline]
    pub fn is_prose(&self) -> bool {
        !matches!(self.kind, BlockKind::Entry | BlockKind::Code | BlockKind::Rule)
    }

    #[inline]
    pub fn heading_level(&self) -> Option<u8> {
        match self.kind {
            BlockKind::Heading(level) => Some(level),
            _ => None,
        }
    }
}

pub struct List {
    pub parent: Option<usize>,
    pub blocks: Range<usize>,
}

pub struct Item {
    pub list: usize,
    pub number: Option<u32>,
    /// Its own blocks and those of the lists inside it.
    pub blocks: Range<usize>,
}

#[derive(Default)]
pub struct Table {
    /// The blocks of each row, one a cell. The first row is the header.
    pub rows: Vec<Range<usize>>,
    /// For each column, whether its header says that it holds sources.
    pub source_columns: Vec<bool>,
    /// A last row that gives the source of each column.
    pub source_row: Option<usize>,
    /// Each empty cell that a cell above it covers, with that cell. In order.
    pub merged: Vec<(usize, usize)>,
    /// What gives the unit of all its figures, once one of them has asked.
    pub unit_note: std::cell::OnceCell<Option<String>>,
}

impl Table {
    pub fn blocks(&self) -> Range<usize> {
        self.rows.first().map_or(0, |row| row.start)..self.rows.last().map_or(0, |row| row.end)
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Option<usize> {
        self.rows.get(row)?.clone().nth(column)
    }
}

/// Markup inside a block that can cite something.
pub struct Inline {
    pub text: Extent,
    pub kind: InlineKind,
}

pub enum InlineKind {
    Link(String),
    /// A link whose destination comes from a definition such as `[1]: …`.
    DefinedLink(String),
    Footnote(String),
    /// The start of a footnote's definition.
    FootnoteDefinition(String),
    /// An HTML `id` that a link can point to.
    Anchor(String),
    Superscript,
    /// What a chat tool leaves in place of a citation.
    ToolToken,
    Image,
}

/// A report as its format leaves it.
#[derive(Default)]
pub struct Layout {
    pub prose: crate::prose::Prose,
    pub blocks: Vec<Block>,
    pub lists: Vec<List>,
    pub items: Vec<Item>,
    pub tables: Vec<Table>,
    /// The blocks of each entry of a reference list, and of each footnote.
    pub entries: Vec<Range<usize>>,
    /// The blocks of each row of cards, which a source line below speaks for as for a table. In order.
    pub card_rows: Vec<Range<usize>>,
    /// The first block of the page's footer.
    pub footer: Option<usize>,
    /// In the order of their starts.
    pub inlines: Vec<Inline>,
    /// Where each line of a block starts, after its first.
    pub line_starts: Vec<usize>,
    /// Where a line starts that the author broke on purpose.
    pub hard_breaks: Vec<usize>,
    /// Where a field starts on the line below another.
    pub field_starts: Vec<usize>,
    /// What HTML keeps from a reader, in order.
    pub hidden: Vec<Extent>,
    /// The HTML comments, as spans of the source.
    pub comments: Vec<Span>,
    /// The code that is read as prose, in order.
    pub set_as_code: Vec<Span>,
    /// The JavaScript of an MDX report.
    pub script: Vec<Span>,
}

impl Layout {
    #[inline]
    pub fn text(&self, extent: &Extent) -> &str {
        &self.prose.text()[extent.clone()]
    }

    #[inline]
    pub fn block_text(&self, block: usize) -> &str {
        self.text(&self.blocks[block].text)
    }

    /// Whether the text at `position` starts a line that is not the first of its paragraph.
    pub fn follows_break(&self, position: usize) -> bool {
        !starting_in(&self.line_starts, &(position.saturating_sub(1)..position + 1), |&start| start)
            .is_empty()
    }

    /// The count stops once it is `enough`.
    pub fn words_in_body(&self, enough: usize) -> usize {
        let (mut body, mut count) = (self.blocks.iter().filter(|block| block.heading_level().is_none()), 0);
        while count < enough
            && let Some(block) = body.next()
        {
            count += words(self.text(&block.text));
        }
        count
    }

    /// Where a section that starts at `block` ends at the latest.
    pub fn end_of_part(&self, block: usize) -> usize {
        self.footer.filter(|&footer| block < footer).unwrap_or(self.blocks.len())
    }

    pub fn find_source_cells(&mut self) {
        let is_title = |block: usize| is_source_title(&self.prose.text()[self.blocks[block].text.clone()]);
        for table in &mut self.tables {
            table.source_columns =
                table.rows.first().into_iter().flat_map(|header| header.clone().map(is_title)).collect();
            // In a first column, a bare `Source` names what the rows are about, unless they are publishers.
            let is_subject = |row: &Range<usize>| {
                !row.is_empty() && !is_authority(&self.prose.text()[self.blocks[row.start].text.clone()])
            };
            if let Some(first) = table.source_columns.first_mut().filter(|first| **first) {
                let header = &self.prose.text()[self.blocks[table.rows[0].start].text.clone()];
                *first = !(["Source", "来源"].contains(&header) && table.rows[1..].iter().all(is_subject));
            }
            table.source_row = table
                .rows
                .len()
                .checked_sub(1)
                .filter(|&last| last > 0 && table.cell(last, 0).is_some_and(is_title));
        }
    }

    #[inline]
    pub fn is_source_cell(&self, block: &Block) -> bool {
        let BlockKind::Cell { table, row, column } = block.kind else { return false };
        let table = &self.tables[table];
        row > 0
            && (table.source_columns.get(column) == Some(&true)
                || (column > 0 && table.source_row == Some(row)))
    }

    /// The inlines that start in `extent`.
    pub fn inlines_in(&self, extent: &Extent) -> &[Inline] {
        starting_in(&self.inlines, extent, |inline| inline.text.start)
    }
}

/// The part of a sorted slice whose elements start in `extent`.
#[inline]
pub fn starting_in<'a, T>(sorted: &'a [T], extent: &Extent, start: impl Fn(&T) -> usize) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|element| start(element) < extent.start)..];
    &rest[..rest.iter().take_while(|element| start(element) < extent.end).count()]
}

/// Whether one of the ranges, which are in order and do not overlap, holds `position`.
pub fn any_holds(sorted: &[Range<usize>], position: usize) -> bool {
    sorted
        .get(sorted.partition_point(|range| range.end <= position))
        .is_some_and(|range| range.start <= position)
}
