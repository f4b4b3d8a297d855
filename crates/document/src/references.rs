//! Reference lists and footnotes: which blocks are entries, and what each marker stands for.

use std::ops::Range;

use base::limits::Counted;
use foldhash::HashMap;

use crate::backing::{Backing, entry_backing};
use crate::block::{BOLD_LINE, Block, BlockKind, InlineKind, Layout};
use crate::chars::{OPAQUE, first_word, head, is_letter, leading_digits, skip_space};
use crate::false_sources::{self, Flaw};
use crate::marker_text::{is_key, marker_number, superscript_number};
use crate::running_text::WordCounts;
use crate::{Extent, names, title};

/// In bytes.
const LONGEST_KEY: usize = 60;

#[derive(Default)]
pub struct References {
    entries: Vec<Entry>,
    /// A report can have a list for each section, so one number can have several entries.
    by_number: HashMap<u32, Vec<usize>>,
    by_name: HashMap<String, usize>,
    /// By a key such as `E27`, in lower case.
    by_key: HashMap<String, Backing>,
    /// Each line such as `Sources:` that heads the sources of one passage, by its start, with their entries.
    passage_lists: Vec<(usize, Range<usize>)>,
}

struct Entry {
    start: usize,
    backing: Backing,
}

/// The numbers that an entry starts with: `[7] [8]`, `【7】`, `(7)`, `7.`, `⁷`.
pub struct Label {
    numbers: Vec<u32>,
    pub length: usize,
    /// In square brackets, which little but a reference starts with.
    is_marker: bool,
}

#[inline]
pub fn label(text: &str) -> Option<Label> {
    let may_start = |c: char| matches!(c, '0'..='9' | '[' | '【' | '［' | '〔' | '(' | '（');
    match text.chars().next()? {
        '¹' | '²' | '³' | '⁴'..='⁹' => superscript_label(text),
        first => may_start(first).then(|| read_label(text).or_else(|| lettered_label(text)))?,
    }
}

fn superscript_label(text: &str) -> Option<Label> {
    let (number, length) = superscript_number(text)?;
    Some(Label {
        numbers: vec![number],
        length: text.len() - skip_space(&text[length..]).len(),
        is_marker: false,
    })
}

/// `[E7]`, which a plan may also put before a task.
fn lettered_label(text: &str) -> Option<Label> {
    let (_, length) = bracketed_key(text).filter(|(key, _)| is_key(key))?;
    Some(Label { numbers: Vec::new(), length, is_marker: false })
}

/// The key that `text` starts with, and the length up to what follows it.
fn bracketed_key(text: &str) -> Option<(&str, usize)> {
    let opened = text.strip_prefix(['[', '【'])?;
    let (key, _) = head(opened, LONGEST_KEY).split_once([']', '】'])?;
    let rest = opened[key.len()..].strip_prefix([']', '】'])?.trim_start_matches([':', '：', ' ']);
    key.contains(is_letter).then_some((key.trim_start_matches('@'), text.len() - rest.len()))
}

/// The same for `E7.`, `(E7)`, and an `E7` that is bold or fills its cell.
fn bare_key(layout: &Layout, block: usize) -> Option<(&str, usize)> {
    let text = layout.block_text(block);
    let opened = text.trim_start_matches(['(', '（']);
    let has_early_digit = opened.bytes().take(6).any(|byte| byte.is_ascii_digit());
    let key =
        has_early_digit.then(|| first_word(opened)).filter(|key| is_key(key) && !names::is_period(key))?;
    let rest = opened[key.len()..].trim_start_matches(' ');
    let body = rest.trim_start_matches([')', '）', '.', ':', '：', '、', '—', '–', '-', '|']);
    let is_set_off =
        body.len() < rest.len() || rest.is_empty() || layout.blocks[block].bold_lead == key.len();
    is_set_off.then_some((key, text.len() - skip_space(body).len()))
}

fn key_of(layout: &Layout, block: usize) -> Option<(&str, usize)> {
    let is_inner_cell = matches!(layout.blocks[block].kind, BlockKind::Cell { column: 1.., .. });
    (!is_inner_cell).then(|| bracketed_key(layout.block_text(block)).or_else(|| bare_key(layout, block)))?
}

fn read_label(text: &str) -> Option<Label> {
    let mut label =
        Label { numbers: Vec::new(), length: 0, is_marker: text.starts_with(['[', '【', '［', '〔']) };
    loop {
        let rest = &text[label.length..];
        let opened =
            rest.strip_prefix(['[', '【', '［', '〔', '(', '（']).map(|rest| rest.trim_start_matches('^'));
        let digits = leading_digits(opened.unwrap_or(rest));
        let after = &opened.unwrap_or(rest)[digits.len()..];
        let closed = match opened {
            Some(_) => after.strip_prefix([']', '】', '］', '〕', ')', '）']),
            None if label.numbers.is_empty() => {
                after.strip_prefix(['、', ')', '）']).or(after.strip_prefix(". "))
            }
            None => None,
        };
        let (Some(closed), Ok(number), true) = (closed, digits.parse(), digits.len() <= 5) else { break };
        label.numbers.push(number);
        Counted::Citations.admit(label.numbers.len());
        label.length = text.len() - skip_space(closed.strip_prefix([':', '：', ',']).unwrap_or(closed)).len();
    }
    (!label.numbers.is_empty()).then_some(label)
}

impl References {
    /// Finds the entries, and marks their blocks as no longer prose.
    pub fn extract(layout: &mut Layout) -> Self {
        let mut references = Self::default();
        let mut list_level = None;
        let (mut block, mut is_about_sources) = (0, false);
        while block < layout.blocks.len() {
            list_level = title_level(layout, block, list_level);
            if layout.blocks[block].heading_level().is_some_and(|level| level < BOLD_LINE) {
                is_about_sources = title::mentions_sources(layout.block_text(block));
            }
            let key = key_of(layout, block).map(|(key, _)| key);
            let has_key = key.is_some_and(|key| is_key(key) || list_level.is_some());
            let entry = entry_blocks(layout, block, list_level.is_some() || (has_key && is_about_sources));
            if let Some(key) = key.filter(|_| has_key && entry.is_none()) {
                references.add_linked_line(layout, block, key);
            }
            if let Some(blocks) = entry.clone() {
                references.add(layout, blocks);
            } else if list_level == Some(PLAIN_TITLE) && !title::is_source_title(layout.block_text(block)) {
                list_level = None;
            }
            block = entry.map_or(block + 1, |blocks| blocks.end);
        }
        if references.by_number.is_empty() {
            untitled_list(layout).into_iter().for_each(|blocks| references.add(layout, blocks));
        }
        references.find_passage_lists(layout);
        references
    }

    /// A line or a row of the body that has a key and a link stays prose, and can be cited all the same.
    fn add_linked_line(&mut self, layout: &Layout, block: usize, key: &str) {
        let blocks = match layout.blocks[block].kind {
            BlockKind::Cell { table, row, .. } => layout.tables[table].rows[row].clone(),
            _ => block..block + 1,
        };
        if let Some(linked) = blocks.into_iter().find(|&block| has_address(layout, block)) {
            let text = &layout.blocks[linked].text;
            self.by_key.entry(key.to_lowercase()).or_insert_with(|| entry_backing(layout, text, text));
        }
    }

    pub fn has_keys(&self) -> bool {
        !self.by_key.is_empty()
    }

    pub fn keyed(&self, key: &str) -> Option<&Backing> {
        self.by_key.get(&key.to_lowercase())
    }

    /// A line with a colon and entries without numbers, before the report's last heading.
    fn find_passage_lists(&mut self, layout: &Layout) {
        let is_heading = |block: &Block| block.heading_level().is_some_and(|level| level < BOLD_LINE);
        let body = &layout.blocks[..layout.blocks.iter().rposition(is_heading).unwrap_or(0)];
        let is_listed = |block: &Block| {
            block.kind == BlockKind::Entry
                && block.item.is_some_and(|item| layout.items[item].number.is_none())
                && label(layout.text(&block.text)).is_none()
        };
        for (index, lead) in body.iter().enumerate().filter(|(_, block)| block.is_prose()) {
            let Some(last) = body[index + 1..].iter().take_while(|block| is_listed(block)).last() else {
                continue;
            };
            let text = layout.text(&lead.text);
            if !is_heading(lead) && text.ends_with([':', '：']) && title::is_source_title(text) {
                let before = |place: usize| self.entries.partition_point(|entry| entry.start < place);
                self.passage_lists.push((lead.text.start, before(lead.text.end)..before(last.text.end)));
            }
        }
    }

    /// What is listed under the line that starts at `position`, if it heads the sources of a passage.
    pub fn listed_under(&self, position: usize) -> impl Iterator<Item = &Backing> {
        let list = self.passage_lists.binary_search_by_key(&position, |(start, _)| *start);
        let entries = list.map_or(0..0, |list| self.passage_lists[list].1.clone());
        self.entries[entries].iter().map(|entry| &entry.backing)
    }

    pub fn has_numbers(&self) -> bool {
        !self.by_number.is_empty()
    }

    /// What the marker `number` at `position` stands for: the next entry of that number, or else the last.
    pub fn numbered(&self, number: u32, position: usize) -> Option<&Backing> {
        let entries = self.by_number.get(&number)?;
        let next = entries.partition_point(|&entry| self.entries[entry].start < position);
        entries.get(next).or(entries.last()).map(|&entry| &self.entries[entry].backing)
    }

    /// What a footnote's label or an anchor stands for.
    pub fn named(&self, name: &str) -> Option<&Backing> {
        self.by_name.get(&name.to_lowercase()).map(|&entry| &self.entries[entry].backing)
    }

    fn add(&mut self, layout: &mut Layout, blocks: Range<usize>) {
        let first = &layout.blocks[blocks.start];
        let text = first.text.start..layout.blocks[blocks.end - 1].text.end;
        let entry = self.entries.len();
        let label = label(layout.text(&text)).or_else(|| cell_label(layout, blocks.start));
        let item =
            first.item.map(|item| &layout.items[item]).filter(|item| item.blocks.start == blocks.start);
        let key = key_of(layout, blocks.start).filter(|(_, length)| *length < text.len());
        let lead = label.as_ref().map(|label| label.length).or(key.map(|(_, length)| length));
        let (body, key) = (text.start + lead.unwrap_or(0)..text.end, key.map(|(key, _)| key.to_lowercase()));
        let mut numbers =
            label.map_or_else(|| Vec::from_iter(item.and_then(|item| item.number)), |label| label.numbers);
        for inline in layout.inlines_in(&with_lead(&text)) {
            if let InlineKind::Anchor(name) | InlineKind::FootnoteDefinition(name) = &inline.kind {
                self.by_name.entry(name.to_lowercase()).or_insert(entry);
                numbers.extend(name.parse::<u32>());
            }
        }
        numbers.into_iter().for_each(|number| self.by_number.entry(number).or_default().push(entry));
        let backing = match (entry_backing(layout, &text, &body), self.entries.last()) {
            (Backing::Name(name), Some(above)) if names::means_the_one_above(&name) => above.backing.clone(),
            (backing, _) => backing,
        };
        let is_footnote =
            layout.blocks[blocks.start].is_footnote || superscript_number(layout.text(&text)).is_some();
        let is_remark =
            layout.inlines_in(&body).iter().all(|it| matches!(it.kind, InlineKind::FootnoteDefinition(_)))
                && !matches!(layout.blocks[blocks.start].kind, BlockKind::Cell { .. })
                && false_sources::is_remark(layout.text(&body))
                && (is_footnote || WordCounts::of(layout.text(&body)).is_passage());
        let backing = match backing {
            Backing::Name(_) if is_remark => Backing::Flawed(Flaw::Nobody),
            backing => backing,
        };
        if let Some(key) = key {
            self.by_key.entry(key).or_insert_with(|| backing.clone());
        }
        self.entries.push(Entry { start: text.start, backing });
        let kind = if is_remark { BlockKind::Paragraph } else { BlockKind::Entry };
        layout.entries.extend((!is_remark).then(|| blocks.clone()));
        layout.blocks[blocks].iter_mut().for_each(|block| block.kind = kind);
    }
}

/// An anchor that starts a line sits before the space that joins the lines.
fn with_lead(text: &Extent) -> Extent {
    text.start.saturating_sub(1)..text.end
}

/// The level of a title that is an ordinary line. Its list ends at the first block that is no entry.
const PLAIN_TITLE: u8 = BOLD_LINE + 1;

/// The level of the reference list's title that `block` stands under.
fn title_level(layout: &Layout, block: usize, so_far: Option<u8>) -> Option<u8> {
    let this = &layout.blocks[block];
    let level = match this.kind {
        BlockKind::Heading(BOLD_LINE) if so_far.is_some_and(|level| level < BOLD_LINE) => return so_far,
        BlockKind::Heading(level) => level,
        // `([source](…))` cites, and heads no list.
        BlockKind::Paragraph
            if this.item.is_none()
                && so_far.is_none()
                && this.text.len() < 60
                && !has_address(layout, block) =>
        {
            PLAIN_TITLE
        }
        _ => return so_far,
    };
    match so_far.filter(|&outer| outer < level && outer > 1) {
        None if title::is_source_title(layout.block_text(block)) => Some(level),
        outer => outer,
    }
}

/// The blocks of the entry that starts at `block`, if one does.
fn entry_blocks(layout: &Layout, block: usize, under_title: bool) -> Option<Range<usize>> {
    let this = &layout.blocks[block];
    let starts_footnote = |block: usize| {
        let inlines = layout.inlines_in(&layout.blocks[block].text);
        inlines.iter().any(|inline| matches!(inline.kind, InlineKind::FootnoteDefinition(_)))
    };
    let continued_while = |continues: &dyn Fn(usize) -> bool| {
        block..(block + 1..layout.blocks.len()).find(|&next| !continues(next)).unwrap_or(layout.blocks.len())
    };
    match this.kind {
        BlockKind::Entry => Some(continued_while(&|next| {
            layout.blocks[next].kind == BlockKind::Entry && !starts_footnote(next)
        })),
        BlockKind::Cell { table, row, column: 0 } if under_title && row > 0 => {
            cell_label(layout, block).map(|_| layout.tables[table].rows[row].clone())
        }
        BlockKind::Paragraph | BlockKind::SourceLine | BlockKind::Heading(BOLD_LINE)
            if is_entry(layout, block, under_title) =>
        {
            // An address on a line of its own belongs to the title above it.
            Some(continued_while(&|next| {
                let text = layout.block_text(next);
                let is_inside = this.item.is_some_and(|item| layout.items[item].blocks.contains(&next));
                let is_sibling = layout.blocks[next].item.is_some() && !is_inside;
                let is_child = is_inside && this.item.is_some_and(|item| layout.items[item].number.is_some());
                !is_sibling
                    && !starts_footnote(next)
                    && label(text).is_none()
                    && (is_child || (text.ends_with(OPAQUE) && text.len() < 12))
            }))
        }
        _ => None,
    }
}

fn is_entry(layout: &Layout, block: usize, under_title: bool) -> bool {
    let this = &layout.blocks[block];
    let text = layout.block_text(block);
    let label = label(text);
    if under_title {
        return label.is_some()
            || key_of(layout, block).is_some()
            || this.item.is_some()
            || text.starts_with('•')
            || ends_with_address(layout, block);
    }
    let Some(label) = label.filter(|label| label.length < text.len()) else { return false };
    let inlines = layout.inlines_in(&with_lead(&this.text));
    let is_marked = |block: usize| {
        block < layout.blocks.len()
            && self::label(layout.block_text(block)).is_some_and(|label| label.is_marker)
    };
    let is_last = layout.blocks[block + 1..].iter().take(4).all(|block| block.kind == BlockKind::Rule);
    let is_cited_prose = inlines
        .iter()
        .any(|inline| matches!(inline.kind, InlineKind::Link(_)) && inline.text.start == this.text.start);
    inlines.iter().any(|inline| matches!(inline.kind, InlineKind::Anchor(_)))
        || (label.is_marker
            && !is_cited_prose
            && (has_address(layout, block)
                || is_last
                || is_marked(block + 1)
                || (block > 0 && is_marked(block - 1))))
}

fn addresses(layout: &Layout, block: usize) -> impl Iterator<Item = &Extent> {
    layout.inlines_in(&layout.blocks[block].text).iter().filter_map(|inline| match &inline.kind {
        InlineKind::Link(to)
            if !to.starts_with('#') && marker_number(layout.text(&inline.text)).is_none() =>
        {
            Some(&inline.text)
        }
        _ => None,
    })
}

fn has_address(layout: &Layout, block: usize) -> bool {
    addresses(layout, block).next().is_some()
}

fn ends_with_address(layout: &Layout, block: usize) -> bool {
    addresses(layout, block).any(|address| address.end + 1 >= layout.blocks[block].text.end)
}

fn cell_label(layout: &Layout, block: usize) -> Option<Label> {
    let text = layout.block_text(block);
    let numbers = Vec::from_iter(marker_number(text));
    let is_label =
        !numbers.is_empty() || key_of(layout, block).is_some_and(|(_, length)| length == text.len());
    let is_cell = matches!(layout.blocks[block].kind, BlockKind::Cell { .. });
    (is_cell && is_label).then_some(Label { numbers, length: text.len(), is_marker: false })
}

/// With no title to go by, the last numbered list is the reference list if every item is a link.
fn untitled_list(layout: &Layout) -> Vec<Range<usize>> {
    let is_outer = |list: usize| layout.lists[list].parent.is_none();
    let Some(last) = layout.items.iter().rfind(|item| item.number.is_some() && is_outer(item.list)) else {
        return Vec::new();
    };
    let items = || layout.items.iter().filter(|item| item.list == last.list && !item.blocks.is_empty());
    let is_link = |block: usize| {
        let start = layout.blocks[block].text.start;
        let is_cut_short = !layout.block_text(block).ends_with(['。', '.']);
        ends_with_address(layout, block)
            || (is_cut_short && addresses(layout, block).any(|address| address.start <= start))
    };
    if items().all(|item| item.blocks.clone().any(is_link)) {
        items().map(|item| item.blocks.clone()).collect()
    } else {
        Vec::new()
    }
}
