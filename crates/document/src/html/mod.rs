//! HTML pages. This file walks the elements, and hands what a reader sees of them to the builder.

mod css;
mod notes;
mod saved_by;
mod scripts;
mod styles;
mod table;
mod tokens;
mod tree;

use base::source::Span;

use crate::ParseWarning;
use crate::block::{BlockKind, InlineKind};
use crate::builder::{Builder, Look, ParsedText, Run};
use crate::running_text::{PASSAGE, WordCounts, outweighs};
pub(crate) use css::style_hides;
pub use saved_by::SavedBy;
pub use tokens::{Tag, Token, TokenKind, unescaped, visit_page};
pub(crate) use tokens::{alternative_text, visit_in_markdown};
use tree::{Display, Element, HEADINGS, LoneNumber, Node, Resources, Visibility};

/// In words. A page with more is not taken for the frame around a script's text.
const LONGEST_FRAME: usize = 4 * PASSAGE;

struct Reader<'s> {
    source: &'s str,
    builder: Builder<'s>,
    resources: &'s Resources,
    /// The ids of the footnotes, each with whether its mark has been read.
    notes: foldhash::HashMap<&'s str, bool>,
    /// The lines of the open card so far.
    card_lines: Option<usize>,
    is_preformatted: bool,
    in_heading: bool,
    /// How many elements are open whose footer is their own, and not the page's.
    enclosures: usize,
    /// The number of the next item, in a list that has numbers.
    next_number: Option<u32>,
    /// The words in the sentences that were left out, and the most in one place, with that place.
    unread: (usize, (usize, usize)),
}

pub(crate) fn read(source: &str) -> ParsedText {
    let mut builder = Builder::new(source);
    let (mut page, resources) = tree::parse(source, &mut builder);
    styles::apply(source, &mut page, &resources);
    let mut reader = Reader {
        source,
        builder,
        resources: &resources,
        notes: Default::default(),
        card_lines: None,
        is_preformatted: false,
        in_heading: false,
        enclosures: 0,
        next_number: None,
        unread: Default::default(),
    };
    reader.find_notes(&page);
    reader.element(&page, &Look::default());
    reader.builder.end_block();
    let warning = reader.most_of_the_text().or_else(|| scripts::written_figures(source, &resources.scripts));
    reader.builder.warnings.extend(warning);
    reader.builder.finish()
}

impl<'s> Reader<'s> {
    fn node(&mut self, node: &Node, look: &Look) {
        match node {
            Node::Element(element) => self.element(element, look),
            Node::Text(span) if self.is_preformatted => {
                let mut start = span.start;
                for line in self.source[span.clone()].split_inclusive('\n') {
                    let end = start + line.len();
                    self.text(start..end, look);
                    match line.ends_with('\n') {
                        true if line.trim().is_empty() && start > span.start => {
                            self.builder.end_paragraph(end)
                        }
                        true => self.builder.line_break(end - 1..end, false),
                        false => {}
                    }
                    start = end;
                }
            }
            Node::Text(span) => self.text(span.clone(), look),
        }
    }

    fn text(&mut self, span: Span, look: &Look) {
        let (text, escapes) = tokens::unescaped(self.source, &span);
        self.builder.run(&Run { text: &text, span, escapes: &escapes }, look);
    }

    fn children(&mut self, parent: &Element, look: &Look) {
        // The first block of the cards that stand side by side here, and how many they are.
        let mut cards = (0, 0);
        for child in &parent.children {
            let (is_card, is_empty) = match child {
                Node::Element(it) => (it.shape.is_card && self.card_lines.is_none(), it.shape.length == 0),
                Node::Text(_) => (false, child.is_blank_text(self.source)),
            };
            if is_card {
                self.builder.end_paragraph(0);
                cards = (if cards.1 == 0 { self.builder.layout.blocks.len() } else { cards.0 }, cards.1 + 1);
            } else if !is_empty {
                self.close_card_row(std::mem::take(&mut cards));
            }
            if let Node::Element(child) = child
                && parent.style.display == Display::Lines
            {
                self.builder.end_line(child.span.start, false);
                self.element(child, look);
                self.builder.end_line(child.span.end, false);
            } else {
                self.node(child, look);
            }
        }
        self.close_card_row(cards);
    }

    fn close_card_row(&mut self, (start, cards): (usize, usize)) {
        let layout = &mut self.builder.layout;
        layout
            .card_rows
            .extend((cards > 1 && start < layout.blocks.len()).then_some(start..layout.blocks.len()));
    }

    /// Also marks the place of an element that a link leads to.
    fn look_of(&mut self, element: &Element, outer: &Look) -> Look {
        let (tag, mut look) = (&element.tag, outer.clone());
        let ids = [tag.attribute("id"), tag.attribute("name")].into_iter().flatten();
        for id in ids.filter(|id| self.resources.targets.contains(*id) && !self.notes.contains_key(id)) {
            if !self.builder.in_footnote {
                self.builder.mark(InlineKind::Anchor(id.to_owned()));
            }
        }
        look.link = tag.attribute("href").filter(|_| tag.name == "a").map(Into::into).or(look.link);
        look.is_superscript |= tag.name == "sup";
        look.is_faint |= element.style.visibility == Visibility::Doubtful;
        let is_title = tag.name != "span" && tag.classes().any(|it| it.ends_with("-title") || it == "title");
        look.is_bold = element.style.is_bold.unwrap_or(look.is_bold || is_title || tag.name == "summary");
        // A bold line would be a heading, and cut a card's figure off from its source.
        look.is_bold &= self.card_lines.is_none() && !element.shape.is_card;
        look
    }

    fn element(&mut self, element: &Element, outer: &Look) {
        let Element { tag, span, style, shape, .. } = element;
        let has_class = |names: &[&str]| tag.classes().any(|class| names.contains(&class));
        let target = tag.attribute("href").and_then(|to| to.strip_prefix('#'));
        match tag.name.as_str() {
            _ if style.visibility == Visibility::Hidden => self.leave_out(element),
            "br" => self.builder.end_line(span.start, true),
            "hr" if !self.builder.is_in_cell() && self.card_lines.is_none() => {
                self.builder.end_block();
                self.builder.empty_block(BlockKind::Rule);
            }
            "img" | "canvas" | "video" | "svg" => self.image(element, outer),
            _ if (tag.name == "math" || has_class(&["katex"])) && !self.is_preformatted => {
                self.code(element, outer)
            }
            "a" if let Some(id) = target.filter(|id| self.notes.contains_key(id)) => {
                self.note_mark(element, id, outer)
            }
            // The way back from a note.
            "a" if target.is_some() && self.builder.in_footnote && shape.length < 12 => {}
            "pre" | "xmp" | "textarea" | "code" | "kbd" | "samp" | "tt" if !self.is_preformatted => {
                self.code(element, outer)
            }
            "div" if has_class(&["mermaid"]) && !self.is_preformatted => self.code(element, outer),
            _ if element.is_block() || shape.is_card => self.block(element, outer),
            _ => self.inline(element, outer),
        }
    }

    fn inline(&mut self, element: &Element, outer: &Look) {
        let set_off = |builder: &mut Builder, at: usize| match element.style.display {
            Display::Line | Display::Lines => builder.end_line(at, false),
            Display::Spaced if element.tag.name == "span" || element.tag.name == "button" => builder.gap(at),
            _ => {}
        };
        set_off(&mut self.builder, element.span.start);
        let look = self.look_of(element, outer);
        self.children(element, &look);
        if element.tag.is(&["a", "sup"]) {
            self.builder.set_look(&Look { is_bold: look.is_bold, ..Look::default() });
        }
        set_off(&mut self.builder, element.span.end);
    }

    fn block(&mut self, element: &Element, outer: &Look) {
        let Element { tag, span, shape, .. } = element;
        self.end_paragraph(span.start);
        let is_nested = self.builder.is_in_cell() || self.in_heading;
        let level = match tag.attribute("role") {
            Some("heading") => Some(tag.number("aria-level").unwrap_or(2).clamp(1, 6) as u8),
            _ => HEADINGS.iter().position(|name| tag.name == *name).map(|index| index as u8 + 1),
        };
        let is_line_of_card =
            self.card_lines.is_some_and(|lines| lines > 0 || shape.lone_number > LoneNumber::Digit);
        let level = level.filter(|_| !is_nested && !is_line_of_card && shape.length > 0);
        let is_flat = is_nested || self.card_lines.is_some();
        let is_footer = tag.name == "footer"
            || tag
                .classes()
                .chain(tag.attribute("id"))
                .chain(tag.attribute("title"))
                .any(|it| ["footer", "page-footer", "site-footer"].contains(&it));
        if is_footer && self.enclosures == 0 && !is_flat && shape.length > 0 {
            self.builder.open_footer();
        }
        let encloses = tag.is(&["section", "figure", "blockquote", "aside", "li", "table"])
            || tag.classes().any(|class| class.contains("card"));
        let is_list = tag.is(&["ul", "ol", "menu"]) && !is_flat;
        let (is_item, is_quote) = (tag.name == "li" && !is_flat, tag.name == "blockquote");
        let note = self.note_of(element).filter(|_| !is_flat);
        let (outer_number, in_footnote) = (self.next_number, self.builder.in_footnote);
        let opens_card = shape.is_card && self.card_lines.is_none();

        self.enclosures += usize::from(encloses);
        self.builder.quotes += usize::from(is_quote);
        if is_list {
            self.builder.open_list();
            self.next_number = (tag.name == "ol").then(|| tag.number("start").unwrap_or(1));
        }
        let is_item = is_item && note.is_none() && {
            let number = self.next_number.map(|next| tag.number("value").unwrap_or(next));
            self.next_number = number.map(|number| number.saturating_add(1));
            self.builder.open_item(number)
        };
        if let Some(id) = note {
            self.builder.open_footnote(id.into());
        }
        if let Some(level) = level {
            self.builder.end_block();
            self.builder.open_heading(level);
            self.in_heading = true;
        }
        self.card_lines = if opens_card { Some(0) } else { self.card_lines };

        let look = self.look_of(element, outer);
        if tag.name == "table" && !is_flat {
            self.table(element, &look)
        } else {
            self.children(element, &look)
        }

        self.card_lines = self.card_lines.filter(|_| !opens_card).map(|lines| lines + shape.lines);
        if level.is_some() {
            self.in_heading = false;
            self.builder.end_block();
        }
        self.end_paragraph(span.end);
        self.builder.in_footnote = in_footnote;
        if is_item {
            self.builder.close_item();
        }
        if is_list {
            self.builder.close_list();
            self.next_number = outer_number;
        }
        self.builder.quotes -= usize::from(is_quote);
        self.enclosures -= usize::from(encloses);
    }

    fn end_paragraph(&mut self, at: usize) {
        match self.card_lines.is_some() || self.in_heading {
            true => self.builder.end_line(at, false),
            false => self.builder.end_paragraph(at),
        }
    }

    /// The labels of a drawing are part of it, and its sentences are prose.
    fn image(&mut self, element: &Element, outer: &Look) {
        let is_icon = element.tag.name == "svg" && element.span.len() < 1000 && element.shape.length == 0;
        let has_prose = element.shape.length > 0 && WordCounts::of(&element.text(self.source)).is_prose();
        if has_prose {
            self.end_paragraph(element.span.start);
            self.children(element, outer);
            self.end_paragraph(element.span.end);
        } else if !is_icon {
            let look = self.look_of(element, outer);
            self.builder.opaque_run(element.span.clone(), Some(InlineKind::Image), &look);
        }
    }

    fn code(&mut self, element: &Element, outer: &Look) {
        let (text, span) = (element.text(self.source), element.span.clone());
        let is_block = element.is_block() && !self.builder.is_in_cell() && !self.in_heading;
        let is_plain_text =
            is_block && element.elements().next().is_none() && WordCounts::of(&text).is_prose();
        if is_plain_text || Builder::is_prose_set_as_code(&text, is_block) {
            self.builder.layout.set_as_code.push(span);
            self.is_preformatted = true;
            self.element(element, outer);
            self.is_preformatted = false;
        } else if is_block {
            self.leave_out(element);
            self.builder.code_block(&text);
        } else {
            let mut inside = None::<Span>;
            element.visit_texts(&mut |text| inside = Some(inside.as_ref().unwrap_or(text).start..text.end));
            inside.into_iter().for_each(|inside| self.builder.opaque_run(inside, None, outer));
        }
    }

    fn leave_out(&mut self, element: &Element) {
        if !element.tag.is(&["title", "del"]) {
            self.count_unread(WordCounts::of(&element.text(self.source)).in_sentences, element.span.start);
        }
    }

    fn count_unread(&mut self, words: usize, at: usize) {
        self.unread = (self.unread.0 + words, self.unread.1.max((words, at)));
    }

    fn most_of_the_text(&mut self) -> Option<ParseWarning> {
        let (read, scripts) =
            (self.builder.layout.words_in_body(self.unread.0.max(LONGEST_FRAME)), &self.resources.scripts);
        for script in scripts.iter().filter(|_| read < LONGEST_FRAME) {
            let strings = self.source[script.clone()].split(['"', '\'', '`']);
            self.count_unread(strings.map(|string| WordCounts::of(string).in_sentences).sum(), script.start);
        }
        let (unread, (_, largest)) = self.unread;
        let at = match self.resources.first_program.filter(|_| read == 0 && unread == 0) {
            Some(program) => program,
            None => Some(largest).filter(|_| outweighs(unread, read))?,
        };
        let message =
            "most of this page's text is hidden, is code or comes from a script, and is not checked";
        Some(ParseWarning::unchecked(message, "write it into the page as ordinary paragraphs", at..at))
    }
}
