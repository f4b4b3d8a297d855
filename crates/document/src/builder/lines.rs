//! Closes a block, and splits a paragraph where a line is a thing of its own to a reader.
//!
//! Generators put titles, bullets, source lines and references on neighbouring lines, which Markdown joins.

use super::{Builder, OpenBlock};
use crate::block::{BOLD_LINE, BlockKind, InlineKind, starting_in};
use crate::chars::{OPAQUE, head, is_letter};
use crate::{Extent, fields, references, title};

const LONGEST_TITLE: usize = 200;

impl Builder<'_> {
    #[inline]
    pub fn close_block(&mut self) {
        if self.layout.prose.end() == self.block.start && self.block.kind.is_none() {
            self.block.line_starts.clear();
        } else {
            self.close_filled_block();
        }
    }

    fn close_filled_block(&mut self) {
        let (block, end) = (std::mem::take(&mut self.block), self.layout.prose.end());
        match block.kind {
            Some(kind) => {
                let text = self.trimmed(block.start..end);
                self.push_block(kind, text.clone(), self.bold_lead(&block, &text));
            }
            None => self.push_paragraphs(&block, end),
        }
        self.layout.prose.separate();
        self.block = block.emptied(self.layout.prose.end());
    }

    fn push_paragraphs(&mut self, block: &OpenBlock, end: usize) {
        let mut open: Option<(BlockKind, Extent)> = None;
        let (mut start, mut is_in_field) = (block.start, false);
        for line_end in block.line_starts.iter().copied().chain([end]) {
            let line = self.trimmed(start..line_end);
            start = line_end;
            if line.is_empty() {
                continue;
            }
            let kind = self.line_kind(block, &line, open.as_ref().map(|(_, text)| text));
            if !block.line_starts.is_empty() {
                let label = fields::label(self.layout.text(&line));
                let is_own = label.is_some_and(|label| !fields::supports_the_one_above(label));
                let is_introduced =
                    open.as_ref().is_some_and(|(_, above)| self.layout.text(above).ends_with([':', '：']));
                let starts_field = is_in_field && is_own && !is_introduced;
                is_in_field |= label.is_some();
                self.layout.field_starts.extend(starts_field.then_some(line.start));
            }
            match &mut open {
                Some((open_kind, text))
                    if kind == BlockKind::Paragraph
                        && *open_kind != BlockKind::Heading(BOLD_LINE)
                        && !self.starts_afresh(*open_kind, text, &line) =>
                {
                    text.end = line.end;
                }
                _ => {
                    if let Some((kind, text)) = open.replace((kind, line)) {
                        self.push_block(kind, text.clone(), self.bold_lead(block, &text));
                    }
                }
            }
        }
        if let Some((kind, text)) = open {
            self.push_block(kind, text.clone(), self.bold_lead(block, &text));
        }
    }

    fn line_kind(&self, block: &OpenBlock, line: &Extent, above: Option<&Extent>) -> BlockKind {
        let text = self.layout.text(line);
        if title::source_lead(text).is_some_and(|lead| lead < text.len())
            || self.is_markers_under_a_list(line)
        {
            return BlockKind::SourceLine;
        }
        let is_wrapped = above.is_some_and(|above| {
            self.layout.text(above).ends_with(|c: char| c.is_ascii_lowercase() || "，,".contains(c))
        });
        let is_title = self.items.is_empty()
            && !is_wrapped
            && text.len() <= LONGEST_TITLE
            && !block.bold.is_empty()
            && self.bold_lead(block, line) >= text.trim_end_matches([':', '：', ' ']).len().max(1)
            && !text.ends_with(['。', '！', '!', '；'])
            && !(text.ends_with('.') && text.split(' ').count() > 3);
        if is_title { BlockKind::Heading(BOLD_LINE) } else { BlockKind::Paragraph }
    }

    /// Markers alone on a line at the margin, which Markdown joins to the last item.
    fn is_markers_under_a_list(&self, line: &Extent) -> bool {
        let text = self.layout.text(line);
        let is_at_margin = || match self.has_margin {
            true => self.source_before(line).trim_end_matches('[').ends_with('\n'),
            false => self.layout.follows_break(line.start),
        };
        !self.items.is_empty()
            && references::label(text).is_some_and(|label| label.length == text.len())
            && is_at_margin()
    }

    fn source_before(&self, line: &Extent) -> &str {
        &self.source[..self.layout.prose.span(line.clone()).start]
    }

    fn starts_afresh(&self, above_kind: BlockKind, above: &Extent, line: &Extent) -> bool {
        let (above_text, text) = (self.layout.text(above), self.layout.text(line));
        if text.starts_with(['•', '●', '▪', '◦', '·']) || title::is_source_title(head(above_text, 80))
        {
            return true;
        }
        // Two full-width spaces indent a Chinese paragraph.
        if self.has_margin
            && above_text.ends_with(['。', '！', '？', '”', '）', ']'])
            && self.source_before(line).ends_with("\u{3000}\u{3000}")
        {
            return true;
        }
        if above_kind == BlockKind::SourceLine && !text.starts_with(OPAQUE) {
            return true;
        }
        // A marker that merely wrapped onto a new line stays with its sentence.
        let inlines = || self.layout.inlines_in(&(line.start.saturating_sub(1)..line.end)).iter();
        references::label(text).is_some_and(|label| {
            label.length < text.len()
                && (references::label(above_text).is_some()
                    || inlines().any(|inline| matches!(inline.kind, InlineKind::Link(_) if inline.text.start >= line.start + label.length)))
        })
    }

    /// The bytes at the start of `text` that are bold, across gaps between bold runs.
    fn bold_lead(&self, block: &OpenBlock, text: &Extent) -> usize {
        if block.bold.is_empty() {
            return 0;
        }
        let mut reached = text.start;
        for bold in starting_in(&block.bold, &(text.start.saturating_sub(1)..text.end), |bold| bold.start) {
            if bold.start > reached && self.layout.text(&(reached..bold.start)).chars().any(is_letter) {
                break;
            }
            reached = reached.max(bold.end);
        }
        reached.min(text.end) - text.start
    }

    #[inline]
    fn trimmed(&self, mut extent: Extent) -> Extent {
        let prose = self.layout.prose.text().as_bytes();
        while !extent.is_empty() && prose[extent.start] == b' ' {
            extent.start += 1;
        }
        while !extent.is_empty() && prose[extent.end - 1] == b' ' {
            extent.end -= 1;
        }
        extent
    }
}
