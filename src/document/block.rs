//! The structure of a report: a flat run of blocks, which lists and tables index into.

use std::ops::Range;

use super::Extent;

pub struct Block {
    pub kind: BlockKind,
    pub text: Extent,
    /// The bytes of bold text that the block starts with.
    pub bold_lead: usize,
    /// The innermost list item that holds the block.
    pub item: Option<usize>,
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
    pub fn is_prose(&self) -> bool {
        !matches!(self.kind, BlockKind::Entry | BlockKind::Code | BlockKind::Rule)
    }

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
}

impl Table {
    pub fn blocks(&self) -> Range<usize> {
        self.rows.first().map_or(0, |row| row.start)..self.rows.last().map_or(0, |row| row.end)
    }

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

/// A report as the Markdown parser leaves it.
#[derive(Default)]
pub struct Layout {
    pub prose: super::prose::Prose,
    pub blocks: Vec<Block>,
    pub lists: Vec<List>,
    pub items: Vec<Item>,
    pub tables: Vec<Table>,
    /// In the order of their starts.
    pub inlines: Vec<Inline>,
    /// Where a line starts that the author broke on purpose.
    pub hard_breaks: Vec<usize>,
}

impl Layout {
    pub fn text(&self, extent: &Extent) -> &str {
        &self.prose.text()[extent.clone()]
    }

    pub fn block_text(&self, block: usize) -> &str {
        self.text(&self.blocks[block].text)
    }

    /// The inlines that start in `extent`.
    pub fn inlines_in(&self, extent: &Extent) -> &[Inline] {
        starting_in(&self.inlines, extent, |inline| inline.text.start)
    }
}

/// The part of a sorted slice whose elements start in `extent`.
pub fn starting_in<'a, T>(sorted: &'a [T], extent: &Extent, start: impl Fn(&T) -> usize) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|element| start(element) < extent.start)..];
    &rest[..rest.iter().take_while(|element| start(element) < extent.end).count()]
}
