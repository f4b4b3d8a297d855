//! A report, parsed once: its prose, blocks, sections, sentences, citations and quantities.
//!
//! Everything here is an [`Extent`] of the prose. [`Document::span`] gives the way back to the source.

mod attribution;
mod backing;
mod bibliography;
mod block;
mod builder;
pub mod chars;
mod citations;
mod denials;
mod editing;
mod elements;
mod false_sources;
mod fields;
pub mod figures;
mod format;
mod hosts;
pub mod html;
mod index;
mod markdown;
mod marker_text;
mod names;
mod neighbours;
mod prose;
mod quantities;
mod references;
mod report_fields;
mod running_text;
mod sections;
mod sentences;
mod surroundings;
mod title;
mod traditional;
mod vocabulary;
mod word;
mod works;

use std::cell::OnceCell;

use base::source::{LineIndex, Span};

pub use backing::Backing;
pub use bibliography::{Bibliography, bibliography_links};
pub use block::{BOLD_LINE, Block, BlockKind};
use block::{Layout, starting_in};
use builder::ParsedText;
pub use citations::Citation;
use citations::Citations;
pub use false_sources::Flaw;
pub use format::{Format, refusal, report_text};
pub use hosts::{host, registrable_domain};
pub use index::Head;
use index::Index;
pub use markdown::{unclosed_fence, with_plain_destinations};
pub use names::{is_period, is_placeholder};
pub use neighbours::{Neighbours, wiki_links};
pub use prose::Extent;
pub use quantities::{Quantity, QuantityKind};
use references::References;
pub use report_fields::{Field, is_written, plain_name};
pub use sections::Section;
pub use title::{Title, is_source_title, leading_label, may_head_notes, note_lead, without_numbering};
pub use traditional::{has_character, simplified};
pub use vocabulary::is_function_word;
pub use word::paragraphs as word_paragraphs;
use works::Works;

/// Something odd about a report that is no fault of its prose, such as a fence that is never closed.
pub struct ParseWarning {
    pub message: &'static str,
    pub span: Span,
    /// What to do, where it leaves text unchecked. Such a report cannot pass.
    pub remedy: Option<&'static str>,
}

impl ParseWarning {
    fn harmless(message: &'static str, span: Span) -> Self {
        Self { message, span, remedy: None }
    }

    fn unchecked(message: &'static str, remedy: &'static str, span: Span) -> Self {
        Self { message, span, remedy: Some(remedy) }
    }
}

pub struct Sentence {
    /// With the citations that follow its full stop.
    pub text: Extent,
    pub block: usize,
    /// With the fields on neighbouring lines that Markdown joins it to. Fingerprints cover this.
    pub whole: Extent,
}

pub struct Document<'s> {
    /// The text that spans are bytes of. Of a Word file, its paragraphs, one a line.
    pub source: &'s str,
    pub format: Format,
    pub warnings: Vec<ParseWarning>,
    /// With its fences.
    pub front_matter: Option<Span>,
    /// The sentences of the prose, in order.
    pub sentences: Vec<Sentence>,
    pub sections: Vec<Section>,
    layout: Layout,
    /// The blocks that are real headings.
    headings: Vec<usize>,
    citations: Citations,
    quantities: OnceCell<Vec<Quantity>>,
    lowercase: OnceCell<String>,
    index: OnceCell<Index>,
    fields: OnceCell<Vec<Field>>,
}

impl<'s> Document<'s> {
    /// Reads Markdown, or the text of a Word file, in no project: a wiki link is text, and no bibliography file is read.
    pub fn parse(source: &'s str) -> Self {
        Self::parse_file("", source, None)
    }

    /// Reads `text` in the format that its `path` names, or else as Markdown.
    pub fn parse_file(path: &str, text: &'s str, neighbours: Option<&dyn Neighbours>) -> Self {
        let format = Format::of_text(path, text);
        let (source, ParsedText { mut layout, front_matter, mut warnings }) = format.read(text);
        if let Some(at) = memchr::memmem::find(source.as_bytes(), "\u{FFFD}".as_bytes()) {
            let message = "U+FFFD stands where characters were lost in an earlier conversion";
            warnings.insert(0, ParseWarning::harmless(message, at..at + '\u{FFFD}'.len_utf8()));
        }
        if let Some(neighbours) = neighbours {
            neighbours::resolve_wiki_links(&mut layout, neighbours);
        }
        let works = Works::of(&source[front_matter.clone().unwrap_or_default()], neighbours);
        let references = References::extract(&mut layout);
        let citations = citations::find(&layout, &references, &works);
        let sentences = sentences::find(&mut layout, &citations);
        let sections = sections::find(&layout);
        let headings = sections
            .iter()
            .filter(|section| section.level < BOLD_LINE)
            .map(|section| section.blocks.start)
            .collect();
        Self {
            source,
            format,
            warnings,
            front_matter,
            sentences,
            sections,
            layout,
            headings,
            citations,
            quantities: OnceCell::new(),
            lowercase: OnceCell::new(),
            index: OnceCell::new(),
            fields: OnceCell::new(),
        }
    }

    #[inline]
    pub fn blocks(&self) -> &[Block] {
        &self.layout.blocks
    }

    /// The HTML comments outside code, in order, as spans of the source.
    pub fn comments(&self) -> &[Span] {
        &self.layout.comments
    }

    /// The text of every block, prose or not, in its own script: search [`Self::simplified`] for a listed word. No word
    /// runs from one block into the next.
    #[inline]
    pub fn prose(&self) -> &str {
        self.layout.prose.written()
    }

    /// The prose as it is searched: simplified, and with ASCII letters in lower case.
    #[inline]
    pub fn lowercase_prose(&self) -> &str {
        self.lowercase.get_or_init(|| self.layout.prose.text().to_ascii_lowercase())
    }

    /// Visits, in no order, each place of the lower-case prose that has `head`. Places inside an English word
    /// may be left out.
    #[inline]
    pub fn visit_heads(&self, head: Head, visit: impl FnMut(usize)) {
        let lowercase = self.lowercase_prose();
        self.index.get_or_init(|| Index::new(lowercase)).visit(lowercase, head, visit);
    }

    /// As [`Self::visit_heads`], for the places of all of `text`.
    pub fn visit_places(&self, text: &str, mut visit: impl FnMut(usize)) {
        let lowercase = self.lowercase_prose().as_bytes();
        self.visit_heads(Head::of(text), |at| {
            if lowercase[at..].starts_with(text.as_bytes()) {
                visit(at);
            }
        });
    }

    #[inline]
    pub fn text(&self, extent: &Extent) -> &str {
        &self.prose()[extent.clone()]
    }

    /// As [`Self::text`], with Traditional Chinese as Simplified: the form of the built-in word lists.
    #[inline]
    pub fn simplified(&self, extent: &Extent) -> &str {
        self.layout.text(extent)
    }

    pub fn span(&self, extent: Extent) -> Span {
        self.layout.prose.span(extent)
    }

    /// `extent` as the file writes it, to be quoted: with its code, addresses and markup.
    pub fn written(&self, extent: &Extent) -> &'s str {
        &self.source[self.span(extent.clone())]
    }

    /// For the lines and columns of spans.
    pub fn lines(&self) -> LineIndex<'s> {
        LineIndex::new(self.source)
    }

    /// Whether a new line of a block starts in `extent`, or at its end.
    pub fn breaks_line(&self, extent: &Extent) -> bool {
        !starting_in(&self.layout.line_starts, &(extent.start..extent.end + 1), |&start| start).is_empty()
    }

    /// The sentence that holds the byte at `position` of the prose.
    pub fn sentence_at(&self, position: usize) -> Option<usize> {
        let index = self.sentences.partition_point(|sentence| sentence.text.end <= position);
        self.sentences.get(index).is_some_and(|sentence| sentence.text.start <= position).then_some(index)
    }

    pub fn quantities(&self) -> &[Quantity] {
        self.quantities.get_or_init(|| quantities::find(self))
    }

    /// The parts of `extent` that are not markers, bracketed sources and the like.
    pub fn without_citations(&self, extent: &Extent) -> impl Iterator<Item = Extent> + use<'_> {
        let (asides, Extent { mut start, end }) = (&self.citations.asides, extent.clone());
        let inside = asides[asides.partition_point(|aside| aside.end <= start)..]
            .iter()
            .take_while(move |aside| aside.start < end);
        let gaps = inside
            .cloned()
            .chain(std::iter::once(end..end))
            .map(move |aside| std::mem::replace(&mut start, aside.end)..aside.start);
        gaps.filter(|gap| !gap.is_empty())
    }

    /// The citations that markup or brackets make in `extent`.
    pub fn citations_in(&self, extent: &Extent) -> &[Citation] {
        starting_in(&self.citations.all, extent, |citation| citation.text.start)
    }

    /// Whether `extent` cites something that may be a source, or shows an image.
    pub fn has_source_or_image(&self, extent: &Extent) -> bool {
        let mut backings = self.citations_in(extent).iter().map(|citation| &citation.backing);
        backings.any(|backing| !matches!(backing, Backing::Flawed(flaw) if *flaw != Flaw::Image))
    }

    /// Whether HTML keeps both ends of `extent` from a reader.
    pub fn is_hidden(&self, extent: &Extent) -> bool {
        [extent.start, extent.end.saturating_sub(1)]
            .iter()
            .all(|&at| block::any_holds(&self.layout.hidden, at))
    }

    /// The links in the entries of the reference list and in footnotes, whether or not a marker leads to them.
    pub fn links_of_entries(&self) -> impl Iterator<Item = Citation> {
        self.blocks().iter().flat_map(|block| self.links_of_entry(block))
    }

    /// None, if the block is no entry.
    pub fn links_of_entry(&self, block: &Block) -> impl Iterator<Item = Citation> + use<'_> {
        let inlines = if block.kind == BlockKind::Entry { self.layout.inlines_in(&block.text) } else { &[] };
        inlines.iter().filter_map(|inline| match &inline.kind {
            block::InlineKind::Link(to) | block::InlineKind::DefinedLink(to) => {
                Some(Citation { text: inline.text.clone(), backing: backing::destination(to) })
            }
            _ => None,
        })
    }

    /// The sources that a sentence names in its own words. Found on demand: most sentences are never asked.
    pub fn attributions_in(&self, sentence: &Extent) -> impl Iterator<Item = Citation> {
        let (start, text) = (sentence.start, self.simplified(sentence));
        attribution::find(text).map(move |found| Citation {
            backing: match found.is_named {
                _ if block::any_holds(&self.layout.hidden, start + found.text.start) => {
                    Backing::Flawed(Flaw::Hidden)
                }
                true => Backing::named(&self.layout, &text[found.text.clone()]),
                false => Backing::Flawed(Flaw::Nobody),
            },
            text: start + found.text.start..start + found.text.end,
        })
    }

    /// The insides of the brackets in `extent` that are no markers or links.
    pub fn remarks_in(&self, extent: &Extent) -> &[Extent] {
        starting_in(&self.citations.remarks, extent, |remark| remark.start)
    }
}
