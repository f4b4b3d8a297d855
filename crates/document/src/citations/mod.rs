//! Citations in every style that generators write, each resolved to what stands behind it.

mod bare_digits;
mod bare_digits_zh;
mod brackets;
mod keys;
mod links;
mod markers;

use base::limits::Counted;
use base::marks::{Marks, any_of};
use base::words::word_groups;

use crate::backing::{Backing, nameless};
use crate::block::{BOLD_LINE, Block, BlockKind, Inline, Layout, any_holds, starting_in};
use crate::chars::is_letter;
use crate::false_sources::Flaw;
use crate::references::References;
use crate::works::Works;
use crate::{Extent, names, title};

word_groups!("reports/sources.txt":
    FORECASTER_COLUMNS = "forecaster-columns",
    FORECASTS = "forecasts",
    STUDY_COLUMNS = "study-columns",
);

pub struct Citation {
    pub text: Extent,
    pub backing: Backing,
}

#[derive(Default)]
pub struct Citations {
    /// In the order of their starts.
    pub all: Vec<Citation>,
    /// Text that only cites and is no part of its sentence. In order, and without overlaps.
    pub asides: Vec<Extent>,
    /// The insides of other brackets, where labels stand. In the order of their starts.
    pub remarks: Vec<Extent>,
}

/// How a report writes markers that are nothing but digits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BareStyle {
    English,
    Chinese,
}

struct Scanner<'a> {
    layout: &'a Layout,
    references: &'a References,
    works: &'a Works,
    found: Citations,
    bracket_places: Marks,
    superscript_places: Marks,
    colon_places: Marks,
    /// Where a digit may follow a full stop.
    decimal_places: Marks,
    /// The first citation of the block being scanned.
    block_start: usize,
    /// The brackets that are open in it, each with whether it is square.
    open_brackets: Vec<(Extent, bool)>,
}

pub fn find(layout: &Layout, references: &References, works: &Works) -> Citations {
    let prose = layout.prose.text();
    let mut scanner = Scanner {
        layout,
        references,
        works,
        found: Citations::default(),
        bracket_places: brackets::places(prose),
        superscript_places: markers::superscript_places(prose),
        colon_places: Marks::new(prose, |ahead| any_of!(ahead, ":", "：")),
        decimal_places: bare_digits::places(prose),
        block_start: 0,
        open_brackets: Vec::new(),
    };

    let bare_style = match scanner.cites_with_bare_digits_in_chinese() {
        true => Some(BareStyle::Chinese),
        false => scanner.cites_with_bare_digits().then_some(BareStyle::English),
    };
    let mut inlines = &layout.inlines[..];
    for block in layout.blocks.iter().filter(|block| block.is_prose()) {
        inlines =
            &inlines[inlines.iter().take_while(|inline| inline.text.start < block.text.start).count()..];
        let own = &inlines[..inlines.iter().take_while(|inline| inline.text.start < block.text.end).count()];
        scanner.block(block, own, layout.is_source_cell(block), bare_style);
    }
    scanner.finish()
}

impl Scanner<'_> {
    fn block(
        &mut self,
        block: &Block,
        inlines: &[Inline],
        is_source_cell: bool,
        bare_style: Option<BareStyle>,
    ) {
        self.block_start = self.found.all.len();
        inlines.iter().for_each(|inline| self.inline(inline, block));
        self.brackets(&block.text, inlines);
        self.narrative_keys(&block.text);
        self.superscript_digits(&block.text);
        self.bare_digits(block, bare_style == Some(BareStyle::English), is_source_cell);
        if bare_style == Some(BareStyle::Chinese)
            && block.heading_level().is_none_or(|level| level == BOLD_LINE)
        {
            self.bare_digits_in_chinese(block);
        }
        let text = self.layout.text(&block.text);
        let has_colon = self.colon_places.first_in(block.text.clone()).is_some();
        let may_lead =
            block.kind == BlockKind::SourceLine || has_colon && matches!(block.kind, BlockKind::Cell { .. });
        let lead = may_lead.then(|| title::source_lead(text)).flatten();
        if let Some(lead) = lead.or(is_source_cell.then_some(0)) {
            match self.cell_above(block).filter(|_| names::is_back_reference(text)) {
                Some(above) => self.repeat(&above, &block.text),
                None => self.source_list(block.text.start, block.text.start + lead..block.text.end),
            }
        } else if self.names_a_study(block) && self.found.all.len() == self.block_start {
            self.cite(block.text.clone(), Backing::named(self.layout, text));
        } else if has_colon {
            self.inner_source_leads(&block.text);
            for backing in self.references.listed_under(block.text.start).take(MOST_SOURCES) {
                self.cite_aside(block.text.clone(), backing.clone());
            }
        }
        if self.found.all.len() > self.block_start + 1 {
            self.found.all[self.block_start..].sort_by_key(|citation| citation.text.start);
        }
    }

    /// `Okafor (2018)` or `Gartner`, in a column of studies or of those who made the forecasts.
    fn names_a_study(&self, block: &Block) -> bool {
        let BlockKind::Cell { table, row: 1.., column } = block.kind else { return false };
        let (table, text) = (&self.layout.tables[table], self.layout.text(&block.text));
        let Some(header) = table.cell(0, column).map(|cell| self.layout.block_text(cell)) else {
            return false;
        };
        let has_forecasts = || {
            let mut headers = table.rows[0].clone().take(MOST_SOURCES);
            headers.any(|cell| FORECASTS.occurs_in(crate::chars::head(self.layout.block_text(cell), 60)))
        };
        let is_of_studies =
            header.len() < 60 && header.split(['/', '(', '（']).any(|part| STUDY_COLUMNS.has(part.trim()));
        match is_of_studies {
            true => names::is_dated_author(text) || names::is_authority(text),
            false => FORECASTER_COLUMNS.has(header) && names::is_authority(text) && has_forecasts(),
        }
    }

    fn cell_above(&self, block: &Block) -> Option<Extent> {
        let BlockKind::Cell { table, row, column } = block.kind else { return None };
        let above = self.layout.tables[table].cell(row.checked_sub(1)?, column)?;
        Some(self.layout.blocks[above].text.clone())
    }

    /// `同上` at `text` cites what the text `above` does.
    fn repeat(&mut self, above: &Extent, text: &Extent) {
        let cited = starting_in(&self.found.all[..self.block_start], above, |citation| citation.text.start);
        for backing in
            cited.iter().take(MOST_SOURCES).map(|citation| citation.backing.clone()).collect::<Vec<_>>()
        {
            self.cite(text.clone(), backing);
        }
    }

    fn cite(&mut self, text: Extent, backing: Backing) {
        let is_hidden = any_holds(&self.layout.hidden, text.start) && backing != Backing::Flawed(Flaw::Image);
        let backing = if is_hidden { Backing::Flawed(Flaw::Hidden) } else { backing };
        self.found.all.push(Citation { text, backing });
        Counted::Citations.admit(self.found.all.len());
    }

    fn cite_aside(&mut self, text: Extent, backing: Backing) {
        self.found.asides.push(text.clone());
        self.cite(text, backing);
    }

    /// `来源：…` in the middle of a block, after a sentence or a clause.
    fn inner_source_leads(&mut self, block: &Extent) {
        let text = self.layout.text(block);
        let colons = self.colon_places.all_in(block.clone()).map(|at| &text[..at - block.start]);
        for before in colons.filter(|before| names::ends_with_source(before)).collect::<Vec<_>>() {
            let near = crate::chars::tail(before, 30);
            let Some((at, mark)) = near.char_indices().rfind(|(_, c)| "。，；.,;—".contains(*c)) else {
                continue;
            };
            let start = before.len() - near.len() + at + mark.len_utf8();
            let start = text.len() - text[start..].trim_start().len();
            if let Some(lead) = title::source_lead(&text[start..]) {
                let rest = crate::chars::head(&text[start + lead..], 400);
                let length = rest
                    .find([')', '）', ']', '】'])
                    .filter(|&at| !rest[..at].contains(['(', '（', '[', '【']));
                let names = block.start + start + lead;
                self.source_list(block.start + start, names..names + length.unwrap_or(rest.len()));
            }
        }
    }

    /// Reads `names`, up to a full stop, as a list of sources whose lead begins at `start`.
    fn source_list(&mut self, start: usize, names: Extent) {
        let text = self.layout.text(&names);
        let text = &text[..names::list_length(text)];
        let whole = start..names.start + text.len();
        let cited: Vec<Extent> = self.found.all[self.block_start..]
            .iter()
            .rev()
            .take(MOST_SOURCES)
            .map(|citation| citation.text.clone())
            .filter(|cited| cited.start < whole.end && whole.start < cited.end)
            .collect();
        let count = self.found.all.len();
        for part in names::parts(text) {
            let extent = names.start + part.start..names.start + part.end;
            let is_cited = cited.iter().any(|cited| cited.start < extent.end && extent.start < cited.end);
            let name = &text[part];
            if !is_cited && self.keys(&extent, name, false) {
                continue;
            }
            // What follows `not found` or `ChatGPT` explains it, unless it is plainly a source.
            let explains = self.found.all.get(count).is_some_and(|first| first.backing.is_flawed());
            if !is_cited && names::is_somebody(name) && (!explains || names::is_authority(name)) {
                self.cite(extent, Backing::offered(self.layout, name));
            }
        }
        if self.found.all.len() == count && cited.is_empty() && text.contains(is_letter) {
            self.cite(whole.clone(), Backing::Flawed(nameless(text)));
        }
        // A claim must not hide in a source that is none.
        if self.found.all.len() > count || !cited.is_empty() {
            let is_sound = match &self.found.all[count..] {
                [] => !self.found.all.last().is_some_and(|last| last.backing.is_flawed()),
                named => named.iter().any(|citation| !citation.backing.is_flawed()),
            };
            if is_sound || !text.contains(|c: char| c.is_ascii_digit()) {
                self.found.asides.push(whole);
            }
        }
    }

    fn finish(mut self) -> Citations {
        self.found.remarks.retain(|remark| !any_holds(&self.layout.hidden, remark.start));
        self.found.remarks.sort_by_key(|remark| remark.start);
        self.found.asides.sort_by_key(|aside| aside.start);
        self.found.asides.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        self.found
    }
}

/// How many citations of a block a source list is compared with, which keeps one huge block linear.
const MOST_SOURCES: usize = 64;
