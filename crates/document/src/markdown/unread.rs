//! What keeps a report from passing although no check finds a fault: text that no check has seen.

use base::source::Span;

use crate::ParseWarning;
use crate::block::Layout;
use crate::running_text::{PASSAGE, WordCounts, is_heading, may_end_sentence, outweighs};

/// In bytes. A shorter gap in the prose holds no sentence.
const SHORTEST_GAP: usize = 12;
/// How many lines of chat or comments may stand before the start of an HTML page.
const MOST_LINES_BEFORE_A_PAGE: usize = 20;

/// Why `text` is not read as Markdown, if it is not.
pub fn refusal(text: &str) -> Option<&'static str> {
    let lines = text.split(['\n', '\r']).map(str::trim_start).filter(|line| !line.is_empty());
    let is_markdown = |line: &str| is_heading(line) || line.starts_with("```") || line.starts_with("~~~");
    let mut first_lines = lines.take(MOST_LINES_BEFORE_A_PAGE).take_while(|line| !is_markdown(line));
    first_lines.any(opens_page).then_some("it is an HTML page; end its name in `.html`")
}

fn opens_page(line: &str) -> bool {
    let tags = crate::chars::head(line, 400).strip_prefix('<').unwrap_or_default().split("><");
    tags.into_iter().any(|tag| {
        let name = tag.split([' ', '>']).next().unwrap_or(tag);
        ["!doctype", "html", "head", "body"].iter().any(|known| name.eq_ignore_ascii_case(known))
    })
}

/// Holds the sentences in all that the prose leaves out, for whatever reason, against the prose.
pub fn most_of_the_text(source: &str, layout: &Layout, front_matter: Option<&Span>) -> Option<ParseWarning> {
    let (mut unread, mut largest) = (0, (0, 0));
    // A note to oneself is no part of the report, and neither is a field's own line.
    let mut apart: Vec<(&Span, bool)> = front_matter.map(|span| (span, false)).into_iter().collect();
    let script_notes = layout.script.iter().filter(|span| source[(*span).clone()].starts_with("{/*"));
    apart.extend(layout.comments.iter().chain(script_notes).map(|span| (span, true)));
    apart.sort_by_key(|(span, _)| span.start);
    for &(span, is_comment) in &apart {
        let text = &source[span.clone()];
        let in_sentences = match is_comment {
            true => {
                let counts = WordCounts::of(text.trim_start_matches("<!--").trim_end_matches("-->"));
                if counts.has_heading { counts.in_sentences } else { 0 }
            }
            false => {
                let values = text.lines().filter(|line| line.starts_with([' ', '\t']));
                Some(WordCounts::of(&Vec::from_iter(values).join("\n")).in_sentences)
                    .filter(|&count| count >= PASSAGE)
                    .unwrap_or(0)
            }
        };
        (unread, largest) = (unread + in_sentences, largest.max((in_sentences, span.start)));
    }
    let mut apart = apart.into_iter().map(|(span, _)| span).peekable();
    for mut gap in layout.prose.gaps(source.len()).filter(|gap| gap.len() >= SHORTEST_GAP) {
        while !gap.is_empty() {
            while apart.next_if(|span| span.end <= gap.start).is_some() {}
            let next = apart.peek().map_or(gap.end..gap.end, |&span| span.clone());
            let text = source.get(gap.start..next.start.clamp(gap.start, gap.end)).unwrap_or_default();
            let in_sentences = if may_end_sentence(text) { WordCounts::of(text).in_sentences } else { 0 };
            let at = gap.start + text.len() - text.trim_start().len();
            (unread, largest) = (unread + in_sentences, largest.max((in_sentences, at)));
            gap.start = next.end;
        }
    }
    outweighs(unread, layout.words_in_body(unread)).then(|| {
        ParseWarning::unchecked(
            "most of this report's sentences stand in code or markup, where they are not checked",
            "write them as ordinary paragraphs",
            largest.1..largest.1,
        )
    })
}
