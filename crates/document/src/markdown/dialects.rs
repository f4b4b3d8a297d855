//! The markup of MkDocs, Obsidian, Pandoc, Hugo and Jekyll for which the parser has no extension that fits.
//!
//! Its own would read `[[3]](…)` as a wiki link and `3~5倍，6~8倍` as a subscript, and would hide any braces that end a
//! heading. Here only what is plainly markup is left out: a caption or a figure in a tag is still prose.

use std::borrow::Cow;
use std::sync::LazyLock;

use base::source::Span;
use base::words::word_groups;
use regex::{Captures, Regex};

use crate::chars::{head, is_han, leading_digits};

word_groups!("reports/structure.txt": LAYOUT_KEYS = "layout-keys", TEMPLATE_STATEMENTS = "template-statements");

/// In bytes. What is not closed within it is text.
const LONGEST_TAG: usize = 1000;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static CONTAINER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(?:(?:!!!|\?\?\?\+?) +[a-z][a-z -]*(?:"|\r?\n|$)|===\+? +"|\[![A-Za-z-]+\][+-]?|:::+ *[a-z-]*(?:[\[{\r\n]|$))"#,
    )
});

/// The length of the mark that opens an admonition, a tab, a callout or a fenced division at the start of `text`.
pub fn container_mark(text: &str) -> Option<usize> {
    if !["!!!", "???", "===", "[!", ":::"].iter().any(|start| text.starts_with(start)) {
        return None;
    }
    Some(CONTAINER.find(head(text, 100))?.as_str().trim_end_matches(['"', '[', '{', '\r', '\n']).len())
}

/// The indented bodies of admonitions and tabs, in order.
pub fn admonition_bodies(text: &str) -> Vec<Span> {
    let indentation = |line: &str| {
        line.bytes()
            .map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|it| it.0 == byte))
            .map(|it| it.1)
            .sum()
    };
    let (mut bodies, mut open, mut at) = (Vec::<Span>::new(), None::<(usize, bool)>, 0);
    let mut signs = memchr::memchr3_iter(b'!', b'?', b'=', text.as_bytes());
    if !signs.any(|at| matches!(text.as_bytes()[at..].first_chunk(), Some(b"!!!" | b"???" | b"==="))) {
        return bodies;
    }
    for line in text.split_inclusive('\n') {
        let (span, words, depth): (_, _, usize) = (at..at + line.len(), line.trim_start(), indentation(line));
        at = span.end;
        match (&mut open, bodies.last_mut()) {
            _ if words.is_empty() => {}
            (Some((outer, true)), Some(body)) if depth >= *outer + 4 => body.end = span.end,
            (Some((outer, has_body)), _) if depth >= *outer + 4 => {
                *has_body = true;
                bodies.push(span);
            }
            _ => {
                open =
                    container_mark(words).filter(|_| !words.starts_with(['[', ':'])).map(|_| (depth, false))
            }
        }
    }
    bodies
}

static LINK_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let hugo = r#"\{\{[<%] *(?:rel)?ref +"/?([^"\n<>\[\]]{1,300})" *[>%]\}\}"#;
    let jekyll = r"(?:\{\{ *site\.baseurl *\}\})?\{% *(?:link|post_url) +/?([^\s%<>\[\]]{1,300}) *%\}";
    pattern(&format!(r"\]\((?:{hugo}|{jekyll})"))
});

/// `text` with each tag that is a link's destination written as `<[[name]]>`. Every other byte keeps its offset.
pub fn with_plain_destinations(text: &str) -> Cow<'_, str> {
    if memchr::memmem::find(text.as_bytes(), b"]({").is_none() {
        return text.into();
    }
    LINK_TAG.replace_all(text, |tag: &Captures| {
        let name = tag.get(1).or(tag.get(2)).map_or("", |name| name.as_str());
        let plain = format!("](<[[{name}]]>");
        let padding = " ".repeat(tag[0].len() - plain.len());
        plain + &padding
    })
}

/// Markup, with the parts of it that a reader sees.
pub struct Tag {
    pub end: usize,
    pub shown: Vec<Span>,
}

/// The shortcode, template tag or list of attributes whose brace is at `at`.
pub fn tag(source: &str, at: usize) -> Option<Tag> {
    let near = head(&source[at..], LONGEST_TAG);
    let delimiters = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}"), ("{:", "}"), ("{", "}")];
    let (opener, closer) = delimiters.into_iter().find(|(opener, _)| near.starts_with(opener))?;
    let inside = &near[opener.len()..];
    let inside = &inside[..inside.find(closer)?];
    if inside.contains('\n') && inside.lines().skip(1).any(|line| line.trim().is_empty()) {
        return None;
    }
    let (start, mut arguments) = (at + opener.len(), arguments(inside));
    if closer == "}" {
        let is_attached = opener == "{:" || source[..at].ends_with([')', ']', '`']);
        let is_name = |word: &str| {
            word == "-" || word.strip_prefix(['#', '.']).is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let is_list = arguments.iter().all(|it| !it.key.is_empty() || is_name(&inside[it.value.clone()]));
        let starts_so = arguments.first().is_some_and(|it| it.key.is_empty() || LAYOUT_KEYS.has(it.key));
        if !is_list || arguments.is_empty() || !(is_attached || starts_so) {
            return None;
        }
        arguments.retain(|argument| !argument.key.is_empty());
    } else {
        let is_word = |it: &Argument| inside[it.value.clone()].starts_with(|c: char| c.is_ascii_alphabetic());
        let name = arguments.iter().position(|it| !matches!(&inside[it.value.clone()], "-" | "/"))?;
        let closes = inside[arguments[name].value.clone()].starts_with('/');
        if !(closes || is_word(&arguments[name])) {
            return None;
        }
        let is_statement = opener == "{%" && TEMPLATE_STATEMENTS.has(&inside[arguments[name].value.clone()]);
        arguments.drain(..if is_statement { arguments.len() } else { name + 1 });
    }
    let shown =
        arguments.into_iter().filter(|it| !LAYOUT_KEYS.has(it.key) && is_text(&inside[it.value.clone()]));
    Some(Tag {
        end: start + inside.len() + closer.len(),
        shown: shown.map(|it| start + it.value.start..start + it.value.end).collect(),
    })
}

struct Argument<'t> {
    /// Empty where it has none.
    key: &'t str,
    value: Span,
}

static ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:([A-Za-z][A-Za-z0-9_-]*)=)?(?:"([^"]*)"|'([^']*)'|([^ \t\r\n]+))"#));

fn arguments(inside: &str) -> Vec<Argument<'_>> {
    let arguments = ARGUMENT.captures_iter(inside).filter_map(|found| {
        let value = found.iter().skip(2).flatten().next()?.range();
        Some(Argument { key: found.get(1).map_or("", |key| key.as_str()), value })
    });
    arguments.collect()
}

/// Words or an amount, as against a path, an identifier or a switch.
fn is_text(value: &str) -> bool {
    let is_amount = !leading_digits(value.trim_start_matches(['$', '€', '£', '¥', '+', '-', '~'])).is_empty();
    let is_identifier = value.len() > 12 || value.contains('/');
    value.contains(' ') || value.contains(is_han) || (is_amount && !is_identifier)
}

/// The digits of the `~2~` at `at`, as in `CO~2~`.
pub fn subscript(source: &str, at: usize) -> Option<Span> {
    let digits = leading_digits(&source[at + 1..]).len();
    let is_closed = (1..=2).contains(&digits) && source[at + 1 + digits..].starts_with('~');
    let follows_symbol = source[..at].ends_with(|c: char| c.is_ascii_alphabetic() || c == ')');
    (is_closed && follows_symbol).then_some(at + 1..at + 1 + digits)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::Document;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn no_markup_hides_the_next_paragraph(
            markup in r#"(\{\{< |\{% |\{|\}| >\}\}| %\}|\[\[|\]\]|\[@|\]\(|ref "a"|!!! note|:::|\[!x\]|[a字~2=". #]|\n|\n    ){0,14}"#
        ) {
            let source = format!("{markup}\n\nOutput rose 18%.\n");
            let document = Document::parse(&source);
            let last = document.quantities().last().map(|it| &source[document.span(it.text.clone())]);
            prop_assert_eq!(last, Some("18%"));
        }
    }
}
