//! Text that stands where a section's content should: `TBD`, `[Insert risks here]`, `本节从略`.

use base::words::{token_length, word_groups};
use document::chars::is_letter_or_digit;
use document::{Backing, Block, Document, is_placeholder, leading_label};

word_groups!("reports/structure.txt":
    COVERAGE = "coverage",
    LEADS = "stand-in-leads",
    NEGATIONS = "stand-in-negations",
    STAND_INS = "stand-ins",
    UNWRITTEN = "unwritten",
);
word_groups!("reports/sources.txt": PLACEHOLDERS = "placeholders");

/// In bytes.
const LONGEST: usize = 200;
const LONGEST_LABEL: usize = 40;

/// Whether `block`, under the heading `title`, shows a reader more than a stand-in.
pub fn is_content(document: &Document, block: &Block, title: &str) -> bool {
    let words =
        || String::from_iter(document.without_citations(&block.text).map(|part| document.simplified(&part)));
    !document.is_hidden(&block.text)
        && (!block.is_footnote || document::may_head_notes(title))
        && (block.text.len() > 2 * LONGEST
            || document.has_source_or_image(&block.text)
            || document.links_of_entry(block).any(|link| !matches!(link.backing, Backing::Flawed(_)))
            || !is_stand_in(&words(), title))
}

/// `text` and the `title` above it are simplified.
pub fn is_stand_in(text: &str, title: &str) -> bool {
    is_placeholder(text) || (text.len() <= LONGEST && (is_slot(text) || is_omission(text, title)))
}

/// `Market risk: TBD`, where `Lawsuit: pending` is an answer.
pub fn is_unfilled_field(text: &str) -> bool {
    leading_label(text, LONGEST_LABEL)
        .is_some_and(|(_, length)| UNWRITTEN.has(text[length..].trim_end_matches(['.', '。'])))
}

/// All in one pair of brackets, as templates mark what is to be filled in.
fn is_slot(text: &str) -> bool {
    [('[', ']'), ('{', '}'), ('<', '>')].iter().any(|&(open, close)| {
        let inside =
            text.trim_end_matches(['.', '。']).strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside| !inside.trim_end_matches(close).contains(close))
    })
}

/// Whether `text` says that the content is left out or still to come, and has no word that says anything else.
/// "There is no risk" is a verdict, and "Risk is not covered" is none.
fn is_omission(text: &str, title: &str) -> bool {
    let (text, title) = (text.to_lowercase(), title.trim().to_lowercase());
    let (mut rest, mut is_said, mut is_negated, mut is_of_coverage) = (&text[..], false, false, false);
    while !rest.is_empty() {
        let own_title = (!title.is_empty() && rest.starts_with(&title))
            .then(|| title.len() + usize::from(rest[title.len()..].starts_with('s')));
        let mut is_neutral = false;
        // `无` and `none` deny more often than they keep a place.
        let placeholder = PLACEHOLDERS.starts(rest).filter(|&length| !NEGATIONS.has(&rest[..length]));
        let readings = [
            (STAND_INS.starts(rest).max(placeholder), &mut is_said),
            (NEGATIONS.starts(rest), &mut is_negated),
            (COVERAGE.starts(rest), &mut is_of_coverage),
            (LEADS.starts(rest).max(own_title), &mut is_neutral),
        ];
        let length = match readings.into_iter().max_by_key(|(length, _)| *length) {
            Some((Some(length), is_met)) => {
                *is_met = true;
                length
            }
            _ if rest.starts_with(is_letter_or_digit) => return false,
            _ => token_length(rest),
        };
        rest = &rest[length..];
    }
    is_said || (is_negated && is_of_coverage)
}
