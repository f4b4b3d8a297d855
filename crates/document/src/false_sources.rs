//! Words and addresses that stand in a source's place and are none: admissions, slots, chat tools and searches.

use base::marks::{self, any_of};
use base::words::{token_length, word_groups};

use crate::chars::{OPAQUE, head, is_letter};
use crate::hosts::{host, registrable_domain};
use crate::running_text::WordCounts;
use crate::vocabulary::DOCUMENTS;
use crate::{attribution, names};

word_groups!("reports/false-sources.txt":
    ADMISSIONS = "admissions",
    ASSISTANTS = "assistants",
    BETWEEN = "between",
    FIRMS_AND_TOOLS = "firms-and-tools",
    NEGATIONS = "negations",
    SEARCH_KEYS = "search-keys",
    SLOT_LEADS = "slot-leads",
    SOUGHT = "sought",
    REMARK_OPENERS = "remark-openers",
    STATEMENT_WORDS = "statement-words",
    TOOL_PAGES = "tool-pages",
    TOOL_WORDS = "tool-words",
);
word_groups!("reports/sources.txt": NOBODY = "nobody");

/// In bytes. A longer text is a title, which may hold any words, and is judged by how it starts.
const LONGEST_REMARK: usize = 80;
/// How many words may part a negation from what it denies.
const MOST_BETWEEN: usize = 6;

/// Why something that looks like a source is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    NoEntry,
    ToolToken,
    EmptyLink,
    Image,
    OwnReport,
    Placeholder,
    Nobody,
    /// Words that say that no source was found.
    Admission,
    /// A chat tool or a search.
    Tool,
    /// HTML keeps it from the reader.
    Hidden,
}

/// Why the words `name` are no source, if they are none.
pub fn flaw(name: &str) -> Option<Flaw> {
    if is_slot(name) {
        Some(Flaw::Placeholder)
    } else if is_admission(name) {
        Some(Flaw::Admission)
    } else {
        is_tool(name, false).then_some(Flaw::Tool)
    }
}

/// As [`flaw`], for all that follows `Source:` or makes an entry. There, `Google` alone is the search engine.
pub fn flaw_of_offered(name: &str) -> Option<Flaw> {
    flaw(name).or_else(|| is_tool(name, true).then_some(Flaw::Tool))
}

/// `[Insert the study]`, `Add citation here`, `{{source}}`.
fn is_slot(text: &str) -> bool {
    let inside = text.trim_start_matches(['[', '{', '<', '(', '（', '【', ' ']);
    let is_all_generic = |rest: &str| names::is_generic(rest) && !names::is_authority(rest);
    text.starts_with("{{")
        || SLOT_LEADS.starts(inside).is_some_and(|lead| {
            inside.len() < text.len() || !inside[..lead].is_ascii() || is_all_generic(&inside[lead..])
        })
}

/// `not found`, `could not be verified`, `有待财报验证`, `网传`.
fn is_admission(text: &str) -> bool {
    let near = head(text, LONGEST_REMARK);
    let near = near.split(['《', '“', '"']).next().unwrap_or(near);
    let negated = NEGATIONS.find_all(near).filter(|negation| leads_to_what_is_sought(&near[negation.end..]));
    let mut admissions = ADMISSIONS.find_all(near).chain(negated);
    admissions.any(|found| text.len() <= LONGEST_REMARK || names::is_generic(&near[..found.start]))
}

fn leads_to_what_is_sought(mut rest: &str) -> bool {
    for _ in 0..=MOST_BETWEEN {
        rest = rest.trim_start_matches(' ');
        if SOUGHT.starts(rest).is_some() {
            return true;
        }
        match [&BETWEEN, &DOCUMENTS, &NOBODY].iter().find_map(|words| words.starts(rest)) {
            Some(length) => rest = &rest[length..],
            None => break,
        }
    }
    false
}

/// Whether `text` names a tool and nothing else: `Claude 4`, `豆包回答`, but not `Claude Shannon`.
fn is_tool(text: &str, is_offered: bool) -> bool {
    let (mut rest, mut has_tool, mut has_firm, mut has_use) = (text, false, false, false);
    while !rest.is_empty() && text.len() <= LONGEST_REMARK {
        let length = if let Some(length) = ASSISTANTS.starts(rest) {
            has_tool = true;
            length
        } else if let Some(length) = FIRMS_AND_TOOLS.starts(rest) {
            has_firm = true;
            length
        } else if let Some(length) = TOOL_WORDS.starts(rest) {
            has_use = true;
            length
        } else if let Some(length) = BETWEEN.starts(rest) {
            length
        } else if rest.starts_with(is_letter) && token_length(rest) > 1 {
            return false;
        } else {
            token_length(rest)
        };
        rest = &rest[length..];
    }
    // A figure or a letter after a firm's name may be that of a filing, as in `Google 10-K`.
    has_tool || (has_firm && (has_use || is_offered) && !names::is_authority(text))
}

/// Whether the text of a footnote is a remark of the writer's, which names nobody and is prose like any other.
pub fn is_remark(text: &str) -> bool {
    let opener = REMARK_OPENERS.starts(text.trim_start());
    (opener.is_some() || STATEMENT_WORDS.occurs_in(text) && WordCounts::of(text).is_prose())
        && !text.contains(['“', '"', OPAQUE])
        && !names::is_authority(text)
        && !text.trim_start()[opener.unwrap_or(0)..]
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(names::is_proper)
        && !attribution::find(text).any(|found| found.is_named)
}

/// Whether `address` is that of a search's results or of a conversation with a chat tool.
pub fn is_tool_page(address: &str) -> bool {
    let address =
        &address[slash(address).filter(|&at| address[at + 1..].starts_with('/')).map_or(0, |at| at + 2)..];
    let host = host(address);
    let rest = &address
        [marks::first(address.as_bytes(), |ahead| any_of!(ahead, "/", "?", "#")).unwrap_or(address.len())..];
    let (path, query) =
        memchr::memchr2(b'?', b'#', rest.as_bytes()).map_or((rest, ""), |at| (&rest[..at], &rest[at + 1..]));
    let asks = |field: &str| field.split_once('=').is_some_and(|(key, _)| SEARCH_KEYS.has(key));
    if path.trim_end_matches('/').ends_with("/search") && query.split('&').any(asks) {
        return true;
    }
    let site = ["www.", "m.", "cn."].iter().find_map(|lead| host.strip_prefix(lead)).unwrap_or(host);
    let is_google = site.starts_with("google.") && registrable_domain(site) == Some(site);
    let site = if is_google { "google.com" } else { site };
    let below = path.get(1..).unwrap_or_default();
    TOOL_PAGES.has(&[site, "/", &below[..slash(below).unwrap_or(below.len())]].concat())
}

fn slash(text: &str) -> Option<usize> {
    marks::first(text.as_bytes(), |ahead| ahead.is("/"))
}
