//! The tags, comments and text of HTML with their places.

use base::source::Span;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{State, Tokenizer};

use crate::chars::{head, is_letter_or_digit};

/// No other attribute is kept, but the first handler of an event, as `on`, and the first for a script, as `data`.
const ATTRIBUTES: [&str; 21] = [
    "alt",
    "aria-level",
    "charset",
    "class",
    "colspan",
    "content",
    "hidden",
    "href",
    "id",
    "itemprop",
    "media",
    "name",
    "property",
    "role",
    "rowspan",
    "src",
    "start",
    "style",
    "title",
    "type",
    "value",
];
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track",
    "wbr",
];
/// In bytes.
const LONGEST_VALUE: usize = 8 << 10;
const LONGEST_ENTITY: usize = 34;

pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub enum TokenKind {
    /// With its entities as they are written.
    Text,
    Tag(Tag),
    Comment,
    /// `<!DOCTYPE …>` or `<?…>`.
    Declaration,
}

#[derive(Default)]
pub struct Tag {
    /// In lower case.
    pub name: String,
    pub closes: bool,
    pub is_self_closing: bool,
    attributes: Vec<(&'static str, String)>,
}

impl Tag {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, attribute: &str) -> Option<u32> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub fn is_void(&self) -> bool {
        self.is(&VOID)
    }

    /// How its content is read, where that is not as markup.
    pub fn raw_content(&self) -> Option<State> {
        match self.name.as_str() {
            _ if self.closes || self.is_self_closing => None,
            "script" => Some(State::ScriptData),
            "title" | "textarea" => Some(State::RcData),
            "style" | "iframe" | "xmp" | "noembed" | "noframes" => Some(State::RawText),
            _ => None,
        }
    }
}

/// Visits the tokens of `text`. In a page, the content of a script and the like holds none. The tokenizer is large, so all
/// visitors share one copy of it.
fn visit(text: &str, is_page: bool, visit: &mut dyn FnMut(Token)) {
    let (mut tag, mut start, mut takes_value) = (Tag::default(), 0, false);
    let emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: html5gum::Span<usize>| {
        let lossy = |bytes| String::from_utf8_lossy(bytes);
        let (kind, start) = match event {
            CallbackEvent::OpenStartTag { name } => {
                (tag, start) = (Tag { name: lossy(name).into(), ..Tag::default() }, span.start);
                return None;
            }
            CallbackEvent::AttributeName { name } => {
                let known = ATTRIBUTES.into_iter().find(|known| known.as_bytes() == name);
                let new = known
                    .or(name.starts_with(b"on").then_some("on"))
                    .or(name.contains(&b'-').then_some("data"))
                    .filter(|it| tag.attribute(it).is_none());
                takes_value = new.is_some();
                tag.attributes.extend(new.map(|name| (name, String::new())));
                return None;
            }
            CallbackEvent::AttributeValue { value } => {
                tag.attributes.last_mut().filter(|_| takes_value)?.1 += head(&lossy(value), LONGEST_VALUE);
                return None;
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                (TokenKind::Tag(Tag { is_self_closing: self_closing, ..std::mem::take(&mut tag) }), start)
            }
            CallbackEvent::EndTag { name } => {
                (TokenKind::Tag(Tag { name: lossy(name).into(), closes: true, ..Tag::default() }), span.start)
            }
            CallbackEvent::Comment { .. } if text.as_bytes()[span.start..].starts_with(b"<!--") => {
                (TokenKind::Comment, span.start)
            }
            CallbackEvent::String { .. } | CallbackEvent::Error(_) => return None,
            _ => (TokenKind::Declaration, span.start),
        };
        Some(Token { kind, span: start..span.end })
    });
    let (mut tokenizer, mut reached) = (Tokenizer::new_with_emitter(text, emitter), 0);
    while let Some(Ok(Token { kind, span })) = tokenizer.next() {
        if let TokenKind::Tag(tag) = &kind
            && let Some(state) = tag.raw_content().filter(|_| is_page)
        {
            tokenizer.set_state(state);
        }
        let start = text.floor_char_boundary(span.start).max(reached);
        reached = text.ceil_char_boundary(span.end).max(start);
        visit(Token { kind, span: start..reached });
    }
}

/// Visits the tokens of a page and the text between them. Returns where a tag or a script starts that is never closed.
pub fn visit_page(source: &str, mut visit: impl FnMut(Token)) -> Option<usize> {
    let (mut reached, mut raw_start) = (0, None);
    self::visit(source, true, &mut |token| {
        let text = std::mem::replace(&mut reached, token.span.end)..token.span.start;
        let is_raw = matches!(&token.kind, TokenKind::Tag(tag) if tag.raw_content().is_some());
        raw_start = is_raw.then_some(token.span.start);
        if !text.is_empty() {
            visit(Token { kind: TokenKind::Text, span: text });
        }
        visit(token);
    });
    let rest = &source[reached..];
    let starts_tag = |&(at, _): &(usize, _)| rest[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic());
    let unclosed = match raw_start {
        Some(start) => rest.contains(is_letter_or_digit).then_some(start),
        None => rest.match_indices('<').find(starts_tag).map(|(at, _)| reached + at),
    };
    visit(Token { kind: TokenKind::Text, span: reached..unclosed.unwrap_or(source.len()).max(reached) });
    unclosed
}

/// Visits the tokens in the `part` of Markdown, where `<a@b.org>` and `x <y <z>` are text.
pub fn visit_in_markdown(source: &str, part: Span, mut visit: impl FnMut(Token)) {
    self::visit(&source[part.clone()], false, &mut |Token { kind, span }| {
        let span = part.start + span.start..part.start + span.end;
        let written = &source[span.clone()];
        let is_markup = match &kind {
            TokenKind::Tag(tag) => {
                let mut unquoted = written[1..].split(['"', '\'']).step_by(2);
                !tag.name.contains([':', '@']) && !unquoted.any(|it| it.contains('<'))
            }
            TokenKind::Comment | TokenKind::Text => true,
            TokenKind::Declaration => {
                written.ends_with('>') && written.as_bytes().get(2).is_some_and(u8::is_ascii_alphabetic)
            }
        };
        if is_markup {
            visit(Token { kind, span });
        }
    });
}

/// Of the image that `markup` starts with.
pub fn alternative_text(markup: &str) -> String {
    let mut found = None;
    visit(markup, false, &mut |token| {
        if let TokenKind::Tag(tag) = token.kind {
            found.get_or_insert_with(|| tag.attribute("alt").unwrap_or_default().to_owned());
        }
    });
    found.unwrap_or_default()
}

/// The text at `span` with its entities resolved, and for each of them its offset there and its source.
pub fn unescaped(source: &str, span: &Span) -> (String, Vec<(usize, Span)>) {
    let (mut text, mut escapes, mut reached) = (String::new(), Vec::new(), span.start);
    for (at, _) in source[span.clone()].match_indices('&') {
        let (start, rest) = (span.start + at, head(&source[span.start + at + 1..span.end], LONGEST_ENTITY));
        let name = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
        let written = &source[start..start + 1 + name + usize::from(rest[name..].starts_with(';'))];
        let Some(Ok(html5gum::Token::String(read))) =
            Tokenizer::new(written).find(|token| matches!(token, Ok(html5gum::Token::String(_))))
        else {
            continue;
        };
        let read = String::from_utf8_lossy(&read.value.0);
        let mut characters = read.chars();
        let Some(first) = characters.next().filter(|_| read != written) else { continue };
        // An entity needs no semicolon, so text may follow it: `&nbsp12`.
        let end = start + written.strip_suffix(characters.as_str()).unwrap_or(written).len();
        text += &source[reached..start];
        escapes.push((text.len(), start..end));
        text.push(first);
        reached = end;
    }
    (text + &source[reached..span.end], escapes)
}
