//! Whether words name somebody: `据IDC数据` does, `据行业报告` does not.

use std::ops::Range;
use std::sync::LazyLock;

use base::marks::{self, any_of};
use base::words::{Tagged, token_length, word_groups};

use crate::chars::{
    first_word, has_capital, head, is_han, is_letter, is_letter_or_digit, last_word, leading_digits,
};
use crate::traditional::simplified;
use crate::vocabulary::{FUNCTION_WORDS, LABELS, MONTHS, PLACEHOLDERS};

word_groups!("reports/sources.txt":
    COMPARISONS = "comparisons",
    DOCUMENT_PARTS = "document-parts",
    EVENTS = "events",
    NOBODY = "nobody",
    NOT_AUTHORS = "not-authors",
    NOT_IN_NAMES = "not-in-names-zh",
    PUBLISHERS = "publishers",
    PUBLISHER_ENDINGS = "publisher-endings",
    ROLES = "roles",
    SOME = "some-zh",
);

/// Names are judged by their start, so that a long entry costs no more than a short one.
const LONGEST_NAME: usize = 160;
/// In bytes, with the colon that may follow one.
const LONGEST_PLACEHOLDER: usize = 24;

/// What a name is made of.
#[derive(Default)]
struct Composition {
    /// A known publisher, or a kind of document such as an annual report.
    has_authority: bool,
    /// Letters and characters that are in no list.
    own: usize,
    /// Those of them that follow the last authority.
    own_after_authority: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Authority,
    /// Makes an authority of the name before it.
    Ending,
    Generic,
}

static PARTS: LazyLock<Tagged<Part>> = LazyLock::new(|| {
    let groups = [
        ("publishers", Part::Authority),
        ("documents", Part::Authority),
        ("publisher-endings", Part::Ending),
        ("nobody", Part::Generic),
    ];
    Tagged::of_groups(base::words::list("reports/sources.txt"), &groups)
});

fn makeup(text: &str) -> Composition {
    let mut makeup = Composition::default();
    let text = head(text, LONGEST_NAME);
    let mut rest = text;
    while !rest.is_empty() {
        let is_word = rest.starts_with(is_letter_or_digit);
        let passed = &text[..text.len() - rest.len()];
        // `中国银行` is somebody, and `这些银行` is not.
        let follows_name = || {
            makeup.own > 0 || (!passed.is_empty() && rest.starts_with(is_han) && SOME.ends(passed).is_none())
        };
        let length = match is_word.then(|| PARTS.first(rest)).flatten() {
            Some((length, Part::Generic)) => length,
            Some((length, Part::Ending)) if passed.is_empty() && rest.starts_with(is_han) => {
                makeup.own += length / 3;
                length
            }
            Some((length, Part::Ending)) if !follows_name() => length,
            Some((length, _)) => {
                (makeup.has_authority, makeup.own_after_authority) = (true, 0);
                length
            }
            None => {
                let token = &rest[..token_length(rest)];
                if token.starts_with(is_letter) && !(token.len() > 2 && token.is_ascii() && MONTHS.has(token))
                {
                    let letters = if token.is_ascii() { token.len() } else { 1 };
                    makeup.own += letters;
                    makeup.own_after_authority += letters;
                }
                token.len()
            }
        };
        rest = &rest[length..];
    }
    makeup
}

/// Whether `text`, which its author offers as a source, names one.
pub fn is_somebody(text: &str) -> bool {
    let makeup = makeup(text);
    !is_placeholder(text) && (makeup.has_authority || makeup.own >= 2)
}

/// Like [`is_somebody`], for Chinese words that may be a name or any other phrase.
pub fn is_name(text: &str) -> bool {
    let makeup = makeup(text);
    makeup.has_authority
        || ((2..=24).contains(&makeup.own) && !text.starts_with('某') && !NOT_IN_NAMES.occurs_in(text))
}

/// Whether `text` is made only of words such as "industry" and "recent".
pub fn is_generic(text: &str) -> bool {
    makeup(text).own == 0
}

/// Whether `text` holds a known publisher, a kind of document or a title in 《》.
pub fn is_authority(text: &str) -> bool {
    text.contains('《') || makeup(text).has_authority
}

/// Whether `text` ends with an authority, but for dates and words such as "latest".
pub fn ends_with_authority(text: &str) -> bool {
    let makeup = makeup(text);
    makeup.has_authority && makeup.own_after_authority == 0
}

/// `Gartner`, `青岚 2025 年报`, `World Bank Open Data`, `10-K, note 4`: nothing but a source, and a place in it.
pub fn is_only_an_authority(text: &str) -> bool {
    if text.len() > 120 || NOT_IN_NAMES.starts(text).is_some() || COMPARISONS.starts(text).is_some() {
        return false;
    }
    let may_end_one = || PARTS.ends(text).is_some() || text.ends_with(|c: char| c.is_ascii_digit());
    let is_short_or_a_list = text.len() <= 60 || (text.contains('、') && !NOT_IN_NAMES.occurs_in(text));
    (is_short_or_a_list && may_end_one() && ends_with_authority(text)) || is_title_of_a_work(text)
}

/// An authority, and then only words that a title or a place in a document has.
fn is_title_of_a_work(text: &str) -> bool {
    let words = || text.split([' ', ',', ';', '/', '，']).filter(|word| word.contains(is_letter));
    let is_part = |word: &str| DOCUMENT_PARTS.ends(word.trim_end_matches(|c| !is_letter(c))).is_some();
    let is_titled = |word: &str| word.is_ascii() && (has_capital(word) || is_generic(word));
    words().next_back().is_some_and(|last| is_part(last) || is_titled(last) && is_generic(last))
        && words().all(|word| is_part(word) || is_titled(word) || is_authority(word))
        && !text.contains(['%', '$'])
        && is_authority(text)
}

/// `Okafor and Lee`, `Okafor & Lee`, at the end of `text`.
pub fn are_coauthors(text: &str) -> bool {
    let is_surname =
        |word: &str| is_proper(word) && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let words = Vec::from_iter(text.rsplit(' ').take(4));
    matches!(words[..], [last, "and" | "&", first, ..] if is_surname(last) && is_surname(first))
        && words.get(3).is_none_or(|word| ["by", "see", "See"].contains(word))
}

/// `Okafor (2018)`, `Lee et al. 2020`, `王岚（2021）`.
pub fn is_dated_author(text: &str) -> bool {
    let year =
        first_year_digits(text).filter(|&at| text.len() <= 80 && leading_digits(&text[at..]).len() == 4);
    year.is_some_and(|at| {
        let author = text[..at].trim_end_matches([' ', ',', '，', '(', '（']);
        author.len() < at && (is_proper(first_word(author)) || author.starts_with(is_han) && is_name(author))
    })
}

/// Whether an English word is a name.
pub fn is_proper(word: &str) -> bool {
    let word = word.trim_end_matches("'s");
    let is_common =
        || [&NOBODY, &FUNCTION_WORDS, &MONTHS, &LABELS, &NOT_AUTHORS].iter().any(|words| words.has(word));
    word.len() > 1 && has_capital(word) && word.starts_with(is_letter) && !is_period(word) && !is_common()
}

pub fn is_publisher(text: &str) -> bool {
    PUBLISHERS
        .ends(text)
        .or_else(|| PUBLISHER_ENDINGS.ends(text).filter(|&length| length < text.len()))
        .is_some()
}

/// `Q3`, `FY25`, `H1`.
pub fn is_period(word: &str) -> bool {
    ["Q", "H", "FY", "CY"].contains(&word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

pub fn is_placeholder(text: &str) -> bool {
    let whole = text.trim_matches(|c: char| !is_letter_or_digit(c));
    let text = simplified(head(whole, LONGEST_PLACEHOLDER));
    let is_marked = |length: usize| text[length..].starts_with([':', '：']) && text[..length].is_ascii();
    text.is_empty()
        || PLACEHOLDERS.starts(&text).is_some_and(|length| length == whole.len() || is_marked(length))
}

/// An entry that repeats another one.
pub fn is_back_reference(text: &str) -> bool {
    means_the_one_above(text)
        || ["同前", "同[", "同(", "同（", "同【"].iter().any(|start| text.starts_with(start))
}

pub fn means_the_one_above(text: &str) -> bool {
    text.strip_prefix("同上").is_some_and(|rest| !rest.starts_with(is_han) || rest.starts_with(['书', '注']))
        || text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("ibid"))
}

pub fn ends_with_source(text: &str) -> bool {
    ["来源", "出处", "ource", "ources"].iter().any(|word| text.ends_with(word))
}

/// `reuters.com`, and not `notes.md` or `Node.js`.
pub fn is_domain(text: &str) -> bool {
    let Some((name, ending)) = text.rsplit_once('.') else { return false };
    ["com", "org", "net", "gov", "edu", "cn", "uk", "int", "jp", "hk", "eu"].contains(&ending)
        && !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
}

/// The first place where a year could start.
pub fn first_year_digits(text: &str) -> Option<usize> {
    marks::first(text.as_bytes(), |ahead| any_of!(ahead, "19", "20"))
}

/// The author in `艾瑞咨询，2025` or `Lee et al. 2022`.
pub fn author_before_year(text: &str) -> Option<&str> {
    let at = (first_year_digits(text)?..text.len()).filter(|&at| text.as_bytes()[at].is_ascii_digit()).find(
        |&at| {
            let year = leading_digits(&text[at..]);
            year.len() == 4
                && (year.starts_with("19") || year.starts_with("20"))
                && text[..at].ends_with([' ', ',', '，'])
        },
    )?;
    let date = text[at + 4..].split([',', '，']).next().unwrap_or_default();
    let is_date = date.len() <= 1 || date.chars().all(|c| c.is_ascii_digit() || "年月日Q-./ ".contains(c));
    let author = text[..at].trim_matches([' ', ',', '，']);
    let dated = author.rsplit_once(", ").filter(|(_, month)| MONTHS.has(month.trim_end_matches('.')));
    let author = dated.map_or(author, |(author, _)| author);
    // `Series F, May 2023` and `GPT-5, Aug 2025` date a thing.
    let is_event =
        EVENTS.starts(author).is_some() || dated.is_some() && author.contains(|c: char| c.is_ascii_digit());
    if is_event && !is_authority(author) {
        return None;
    }
    // Nothing is published over years, or by a job.
    let is_term =
        date.strip_prefix(['-', '–']).is_some_and(|last| matches!(last.len(), 2 | 4) && last > "12");
    if (is_term && author.is_ascii() || ROLES.ends(author).is_some()) && !ends_with_authority(author) {
        return None;
    }
    let has_comma = text[..at].trim_end().ends_with([',', '，']);
    let looks_right = if author.contains(is_han) {
        has_comma && !NOT_IN_NAMES.occurs_in(author) || is_authority(author)
    } else {
        let first = author.trim_start_matches(|c: char| !is_letter_or_digit(c));
        let is_listed = |word: &str| MONTHS.has(word) || FUNCTION_WORDS.has(word) || is_period(word);
        let ends_with_verb = NOT_AUTHORS.has(last_word(author)) && author.ends_with("ed");
        has_capital(first_word(first))
            && !author.split([' ', '-', '–']).next_back().is_some_and(is_listed)
            && !MONTHS.has(first_word(first))
            && !ends_with_verb
    };
    let is_place = || {
        NOT_AUTHORS.occurs_in(author)
            && makeup(author).own
                <= NOT_AUTHORS.find_all(author).map(|word| author[word].chars().count()).sum()
    };
    let is_claim = author.contains(['%', '$', '亿', '万']) && !is_authority(author);
    (is_date && looks_right && !is_claim && (is_authority(author) || !is_place())).then_some(author)
}

/// The length of a list of sources that `text` starts with: up to its full stop.
pub fn list_length(text: &str) -> usize {
    let ends_sentence = |&(at, _): &(usize, &str)| {
        let next = first_word(&text[at + 2..]);
        has_capital(next) && FUNCTION_WORDS.has(next)
    };
    let chinese = text.find('。').unwrap_or(text.len());
    text[..chinese].match_indices(". ").find(ends_sentence).map_or(chinese, |(at, _)| at)
}

/// The names in a list of sources.
pub fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split_inclusive(['、', '，', '；', ',', ';']).filter_map(move |part| {
        let at = start + part.len() - part.trim_start().len();
        start += part.len();
        let name = part.trim_start().trim_end_matches(['、', '，', '；', ',', ';', ' ', '.']);
        let is_remark =
            name.len() > 30 && !name.is_ascii() && NOT_IN_NAMES.occurs_in(name) && !is_authority(name);
        (!name.is_empty() && !is_remark).then_some(at..at + name.len())
    })
}
