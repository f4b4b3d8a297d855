//! The JavaScript in an MDX report: imports, exports, expressions and the tags of components.

use base::source::Span;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::chars::head;
use crate::html::style_hides;

/// In bytes. What is not closed within it is left as text, which keeps the search linear.
const LONGEST_EXPRESSION: usize = 1 << 15;
/// After so many that are not closed, the file is no valid MDX, and the rest is left as text.
const MOST_UNCLOSED: usize = 64;

/// Where it stands, in order. `text` has no front matter.
pub fn script(text: &str) -> Vec<Span> {
    let mut code = Parser::new(text)
        .into_offset_iter()
        .filter(|(event, _)| {
            matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
        })
        .map(|(_, span)| span)
        .peekable();
    let (mut found, mut at, mut unclosed) = (Vec::new(), 0, 0);
    while at < text.len() && unclosed < MOST_UNCLOSED {
        while code.next_if(|span| span.start < at).is_some() {}
        if let Some(span) = code.next_if(|span| span.start == at) {
            at = span.end;
            continue;
        }
        let is_at_margin = at == 0 || text.as_bytes()[at - 1] == b'\n';
        let length = match text.as_bytes()[at] {
            b'\\' => {
                at += 2;
                continue;
            }
            b'i' | b'e' if is_at_margin && is_statement(&text[at..]) => statement_length(&text[at..]),
            b'{' => closed_length(&text[at..], b'}'),
            b'<' if is_component(&text[at + 1..]) => closed_length(&text[at..], b'>'),
            _ => Some(0),
        };
        unclosed += usize::from(length.is_none());
        found.extend(length.filter(|&length| length > 0).map(|length| at..at + length));
        at += length.unwrap_or(0).max(1);
    }
    found
}

/// For an element that its style hides, a shorter tag that says so in HTML.
pub fn hiding_tag(script: &str) -> Option<String> {
    let (name, rest) = script.strip_prefix('<')?.split_once(char::is_whitespace)?;
    let style = rest.split_once("style={{")?.1.chars().fold(String::new(), |mut css, c| {
        match c {
            '"' | '\'' => {}
            ',' | '}' => css.push(';'),
            'A'..='Z' => css.extend(['-', c]),
            _ => css.push(c),
        }
        css
    });
    let is_element = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    (is_element && !script.ends_with("/>") && style_hides(&style)).then(|| format!("<{name} hidden>"))
}

/// `import Chart from "./chart"`, and not a wrapped line that starts with "import duties".
fn is_statement(text: &str) -> bool {
    let line = head(text, 400).lines().next().unwrap_or_default();
    match line.split_once(' ') {
        Some(("import", rest)) => {
            rest.starts_with(['{', '*', '"', '\'']) || rest.contains(" from \"") || rest.contains(" from '")
        }
        Some(("export", rest)) => {
            ["const ", "let ", "var ", "default ", "function ", "async ", "class ", "{", "*"]
                .iter()
                .any(|start| rest.starts_with(start))
        }
        _ => false,
    }
}

/// Up to the first line end outside brackets.
fn statement_length(text: &str) -> Option<usize> {
    closed_length(text, b'\n').map(|length| length - 1).or((!text.contains('\n')).then_some(text.len()))
}

/// A tag that HTML cannot be trusted to read: a component, a fragment, or an element with an expression in it.
fn is_component(after_bracket: &str) -> bool {
    let name = after_bracket.strip_prefix('/').unwrap_or(after_bracket);
    let has_expression = || {
        let near = head(name, 400);
        near.find(['{', '>', '<']).is_some_and(|at| near[..=at].ends_with("={"))
    };
    name.starts_with(|c: char| c.is_ascii_uppercase() || c == '>')
        || (name.starts_with(|c: char| c.is_ascii_lowercase()) && has_expression())
}

/// The length of `text` up to and with the first `closer` outside brackets, strings and comments.
fn closed_length(text: &str, closer: u8) -> Option<usize> {
    let bytes = head(text, LONGEST_EXPRESSION).as_bytes();
    let (mut depth, mut at) = (0_usize, 1);
    loop {
        match *bytes.get(at)? {
            byte if byte == closer && depth == 0 => return Some(at + 1),
            b'<' if closer == b'>' && depth == 0 => return None,
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.checked_sub(1)?,
            b'/' if bytes.get(at + 1) == Some(&b'*') => at += memchr::memmem::find(&bytes[at..], b"*/")? + 1,
            // After a letter, it is an apostrophe in the text of an element.
            quote @ (b'"' | b'\'' | b'`') if quote != b'\'' || !bytes[at - 1].is_ascii_alphanumeric() => {
                let mut ends = memchr::memchr_iter(quote, &bytes[at + 1..]);
                at += ends.find(|&distance| bytes[at + distance] != b'\\')? + 1;
            }
            _ => {}
        }
        at += 1;
    }
}
