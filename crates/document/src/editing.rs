//! Where the source may be edited: not in words that mean something to another tool or text.

use base::source::Span;

use crate::block::any_holds;
use crate::chars::{fold_text, head, tail};
use crate::{Document, Extent, Format};

/// How far to look along a line, in bytes.
const REACH: usize = 200;

/// Wiki links, ids, alerts, citation keys, labels of links, template tags, HTML's quotations, and titles of works.
const ENCLOSURES: [(&str, &str); 11] = [
    ("[[", "]]"),
    ("{", "}"),
    ("[!", "]"),
    ("[@", "]"),
    ("[^", "]"),
    ("][", "]"),
    ("%%", "%%"),
    ("<", ">"),
    ("<q>", "</q>"),
    ("《", "》"),
    ("](", ")"),
];

impl Document<'_> {
    /// Whether `place` is in markup that no reader sees as words, such as `{#id}` or `[!NOTE]`.
    pub fn is_unseen(&self, place: &Extent) -> bool {
        self.format.is_markdown()
            && Site::new(self.source, &self.span(place.clone())).is_some_and(|site| site.is_unseen())
    }

    /// The source of `place`, if `new` can stand there and change nothing but those words.
    pub fn replaceable_span(&self, place: &Extent, new: &str) -> Option<Span> {
        let span = self.span(place.clone());
        let written = self.source.get(span.clone())?;
        let is_plain = !written.contains(['\n', '\r'])
            && fold_text(written).split_whitespace().eq(self.text(place).split_whitespace());
        let can_hold = match self.format {
            Format::Markdown | Format::Mdx => !new.contains(['\n', '\r']),
            Format::Html => !new.contains(['\n', '\r', '<', '&']),
            Format::Word => false,
        };
        let is_free =
            !Site::new(self.source, &span)?.is_fixed() && !any_holds(&self.layout.set_as_code, span.start);
        (is_plain && can_hold && is_free).then_some(span)
    }

    /// What follows the `#` of each link that may lead to a heading by its words.
    pub fn linked_anchors(&self) -> impl Iterator<Item = &str> {
        let source = self.source;
        let links = ["](#", "[[#", "\"#"].into_iter().flat_map(move |lead| source.match_indices(lead));
        links.filter_map(move |(at, lead)| {
            head(&source[at + lead.len()..], 3 * REACH).split([')', ']', '"', '|']).next()
        })
    }
}

/// The text on both sides of a span, on its line.
struct Site<'s> {
    before: &'s str,
    written: &'s str,
    after: &'s str,
}

impl<'s> Site<'s> {
    fn new(source: &'s str, span: &Span) -> Option<Self> {
        Some(Self {
            before: tail(source.get(..span.start)?, REACH).rsplit(['\n', '\r']).next()?,
            written: source.get(span.clone())?,
            after: head(source.get(span.end..)?, REACH).split(['\n', '\r']).next()?,
        })
    }

    /// What stands between the brackets that hold it, before it and after it.
    fn inside(&self, opener: &str, closer: &str) -> Option<(&'s str, &'s str)> {
        let (_, before) = self.before.rsplit_once(opener).filter(|(_, inside)| !inside.contains(closer))?;
        Some((before, self.after.split_once(closer)?.0))
    }

    /// Whether no reader sees it: an id, the kind of an alert, or the target of an embed or of a link with a text.
    fn is_unseen(&self) -> bool {
        let is_one_word =
            |(before, after): (&str, &str)| ![before, self.written, after].concat().contains(' ');
        self.inside("{#", "}").is_some_and(is_one_word)
            || self.inside("[!", "]") == Some(("", ""))
            || self.inside("![[", "]]").is_some()
            || self
                .inside("[[", "]]")
                .is_some_and(|(before, after)| !before.contains('|') && after.contains('|'))
    }

    /// Whether other words here would break a reference.
    fn is_fixed(&self) -> bool {
        let is_link_text = self.inside("[[", "]]").is_some_and(|(before, _)| before.contains('|'));
        let is_enclosed = ENCLOSURES.iter().any(|(opener, closer)| self.inside(opener, closer).is_some());
        (is_enclosed && !is_link_text) || self.is_in_linked_title() || self.is_a_key() || self.is_in_address()
    }

    /// Capitals on the phrase and on another word of a link's text make that the title of a work.
    fn is_in_linked_title(&self) -> bool {
        let has_capital = |word: &str| word.starts_with(char::is_uppercase);
        let link =
            self.inside("[", "](").filter(|(before, after)| !before.contains(']') && !after.contains(']'));
        has_capital(self.written)
            && link.is_some_and(|(before, after)| before.split(' ').chain(after.split(' ')).any(has_capital))
    }

    /// `#tag`, `@name`, `^block`, `--flag`, `:emoji:`, `field::`, `:::note`, `!!! note`.
    fn is_a_key(&self) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
        let (lead, rest) =
            (self.before.trim_end_matches(is_in_word), self.after.trim_start_matches(is_in_word));
        let is_marked =
            lead.strip_suffix(['#', '@', '^']).is_some_and(|text| !text.ends_with(char::is_alphanumeric));
        let is_directive = matches!(lead.trim(), ":::" | "::::" | "!!!" | "???" | "???+");
        is_marked
            || is_directive
            || (self.before[lead.len()..].starts_with("--") && self.written.is_ascii())
            || (lead.ends_with(':') && rest.starts_with(':'))
            || rest.starts_with("::")
    }

    /// A path, a file name, a mail address, a host or an identifier.
    fn is_in_address(&self) -> bool {
        let is_outside = |c: char| !c.is_ascii_graphic();
        let before = self.before.rsplit(is_outside).next().unwrap_or_default();
        let after = self.after.split(is_outside).next().unwrap_or_default();
        let joins = |mark: Option<u8>, next: Option<u8>| {
            mark.is_some_and(|mark| b"./\\_@=".contains(&mark))
                && next.is_some_and(|next| next.is_ascii_alphanumeric())
        };
        let (mut left, mut right) = (before.bytes().rev(), after.bytes());
        let rest = self.after.trim_start_matches(|c: char| c.is_alphanumeric() || "-_/".contains(c));
        let has_extension =
            rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
        let folder = self.before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        before.contains("www.")
            || has_extension
            || (self.written.is_ascii()
                && (joins(left.next(), left.next()) || joins(right.next(), right.next())))
            || (self.written.is_ascii() && folder.len() < self.before.len() && folder.ends_with('/'))
    }
}
