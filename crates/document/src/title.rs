//! Titles: their plain form, and those that announce sources.

use std::sync::LazyLock;

use base::marks::{self, any_of};
use base::words::{Tagged, token_length, word_groups};

use crate::chars::{
    composed, fold_text, head, is_han, is_letter, is_letter_or_digit, is_word_char, leading_digits,
    skip_space,
};
use crate::names;
use crate::traditional::simplified;

word_groups!("reports/sources.txt": ABOUT_SOURCES = "about-sources", NOTES = "notes");
word_groups!("reports/structure.txt": NUMBERING = "numbering", OTHER_SUBJECTS = "other-subjects");

/// The words of a title that announces sources, each with whether it is the noun.
static SOURCE_WORDS: LazyLock<Tagged<bool>> = LazyLock::new(|| {
    Tagged::of_groups(
        base::words::list("reports/sources.txt"),
        &[("title-nouns", true), ("title-modifiers", false)],
    )
});

fn is_chinese_numeral(c: char) -> bool {
    matches!(c, '零' | '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' | '百')
        || matches!(c, '壹' | '贰' | '叁' | '肆' | '伍' | '陆' | '柒' | '捌' | '玖' | '拾')
}

fn is_roman_numeral(c: char) -> bool {
    matches!(c, 'I' | 'V' | 'X' | 'i' | 'v' | 'x' | 'Ⅰ'..='ⅻ')
}

/// `title` without the numbering and the emoji before it.
pub fn without_numbering(title: &str) -> &str {
    let is_plain = |c: char| is_han(c) && !is_chinese_numeral(c) && c != '第';
    let is_word = match token_length(title) {
        _ if !title.starts_with(|c: char| c.is_ascii_alphabetic()) => false,
        2..=4 => !title.starts_with(is_roman_numeral),
        letters => letters > 4,
    };
    if title.starts_with(is_plain) || (is_word && NUMBERING.starts(title).is_none()) {
        return title;
    }
    let mut rest = title;
    for _ in 0..3 {
        rest = after_emoji_code(rest).unwrap_or(rest);
        rest =
            rest.trim_start_matches(|c: char| !is_letter_or_digit(c) || matches!(c, '①'..='⓿' | '❶'..='➓'));
        match numbering_length(rest) {
            Some(length) if rest[length..].contains(is_letter_or_digit) => rest = &rest[length..],
            _ => break,
        }
    }
    rest
}

/// What follows the `:warning:` that a title starts with.
fn after_emoji_code(title: &str) -> Option<&str> {
    let code = title.trim_start().strip_prefix(':')?;
    let after_name = code.trim_start_matches(|c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '+' | '-'));
    after_name.strip_prefix(':').filter(|rest| rest.contains(is_letter_or_digit))
}

fn numbering_length(title: &str) -> Option<usize> {
    let is_numeral = |c: char| c.is_ascii_digit() || is_chinese_numeral(c);
    let closed =
        |rest: &str, marks: &str| rest.starts_with(|c| marks.contains(c)).then_some(title.len() - rest.len());
    if let Some(rest) = title.strip_prefix('第') {
        let rest = rest.trim_start().strip_prefix(is_numeral)?.trim_start_matches(is_numeral).trim_start();
        let unit = ["部分", "章", "节", "篇", "步"].iter().find_map(|unit| rest.strip_prefix(unit));
        return unit.map(|rest| title.len() - rest.len()).or_else(|| closed(rest, "、，,:："));
    }
    if let Some(rest) = NUMBERING.starts(title).and_then(|length| title[length..].strip_prefix(' ')) {
        return closed(
            rest.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()),
            " .:：)",
        );
    }
    let digits = leading_digits(title).len();
    if (1..=2).contains(&digits) {
        let rest = title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_dotted = title.len() - rest.len() > digits;
        // `3C` and `5G` are names.
        return if is_dotted {
            Some(title.len() - rest.len())
        } else {
            closed(rest, " 、)）]】:：\u{20E3}")
        };
    }
    let after_numeral = title.trim_start_matches(is_chinese_numeral);
    if after_numeral.len() < title.len() {
        return closed(after_numeral, " 、.)）:：，");
    }
    let after_roman = title.trim_start_matches(is_roman_numeral);
    let after_letter = title.strip_prefix(|c: char| c.is_ascii_alphabetic() || is_roman_numeral(c))?;
    let rest = if after_roman.len() < title.len() { after_roman } else { after_letter };
    let is_initials = rest.get(1..).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    closed(rest, ".)）、").filter(|_| !is_initials)
}

/// A title in the form that titles are compared in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Title(String);

impl Title {
    pub fn new(written: &str) -> Self {
        Self::of_prose(&simplified(&fold_text(written)))
    }

    pub(super) fn of_prose(heading: &str) -> Self {
        let heading = composed(heading);
        let name = without_numbering(&heading)
            .trim_end_matches(|c: char| !is_letter_or_digit(c) && !"+#".contains(c));
        let mut plain = String::with_capacity(name.len());
        let mut gap = false;
        for c in name.chars().map(plain_form) {
            // Spaces matter only between two English words.
            if c == ' ' {
                gap = true;
                continue;
            }
            if std::mem::take(&mut gap)
                && plain.ends_with(|c| !is_han(c) && c != '/')
                && !is_han(c)
                && c != '/'
            {
                plain.push(' ');
            }
            plain.push(c);
        }
        Self(plain)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this title is `name`, goes on after it at a word's end, or gives it in brackets as a translation.
    #[inline]
    pub fn is_named(&self, name: &Self) -> bool {
        let goes_on = |rest: &str| {
            !(name.0.ends_with(is_word_char) && rest.starts_with(is_word_char))
                && OTHER_SUBJECTS.starts(&self.0).is_none_or(|length| length <= name.0.len())
        };
        let (own, other) = (self.0.as_bytes(), name.0.as_bytes());
        let Some(spare) = own.len().checked_sub(other.len()) else { return false };
        // Every title meets every name, and one byte tells most of them apart.
        (own[..other.len()].last() == other.last() && self.0.strip_prefix(&name.0).is_some_and(goes_on))
            || (own[..spare].last() == Some(&b'(') && own.ends_with(other))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A letter in lower case, and full-width punctuation as ASCII.
#[inline]
fn plain_form(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ if c.is_ascii() || is_han(c) => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Whether `title` announces sources and nothing else: `参考文献` does, `收入来源` does not.
pub fn is_source_title(title: &str) -> bool {
    let mut rest = without_numbering(title);
    let mut has_noun = false;
    while !(rest.is_empty() || (has_noun && rest.starts_with(['(', '（']))) {
        let word = SOURCE_WORDS.first(rest);
        has_noun |= word.is_some_and(|(_, is_noun)| is_noun);
        let length = match word {
            Some((length, _)) => length,
            None if has_noun && rest.len() == 1 && leading_digits(rest) == rest => 1,
            None if rest.starts_with(|c: char| is_letter_or_digit(c) || c.is_control()) => return false,
            None => token_length(rest),
        };
        rest = &rest[length..];
    }
    has_noun
}

/// `Evidence gathered`, `附录：来源登记表`: a title under which a line with a key is an entry.
pub fn mentions_sources(title: &str) -> bool {
    ABOUT_SOURCES.occurs_in(head(title, 120))
}

/// Whether footnotes are the content of a section with this title.
pub fn may_head_notes(title: &str) -> bool {
    is_source_title(title) || mentions_sources(title) || is_note(title)
}

/// The length of a lead such as `数据来源：` or `(Source: ` that `text` starts with.
pub fn source_lead(text: &str) -> Option<usize> {
    let (mut label, mut length) = leading_label(text, 40).or_else(|| label_before_a_bar(text))?;
    if is_note(label) {
        let (inner, inner_length) = leading_label(&text[length..], 40)?;
        (label, length) = (inner, length + inner_length);
    }
    // `Data:` may lead to anything.
    let names_one = || {
        ["Data", "数据"].contains(&label)
            && names::is_only_an_authority(text[length..].trim_end_matches(['.', '。']))
    };
    (!label.starts_with(|c: char| c.is_ascii_digit()) && (is_source_title(label) || names_one()))
        .then_some(length)
}

/// `数据来源｜`. In English a bar parts the links of a menu.
fn label_before_a_bar(text: &str) -> Option<(&str, usize)> {
    let (label, _) = head(text, 18).split_once(['｜', '丨', '|']).filter(|(label, _)| !label.is_ascii())?;
    let rest = skip_space(text[label.len()..].trim_start_matches(['｜', '丨', '|']));
    Some((label, text.len() - rest.len()))
}

fn is_note(label: &str) -> bool {
    label.len() < 16 && NOTES.has(label.trim_matches(|c: char| !is_letter(c)))
}

/// The length of a lead such as `注：` that `text` starts with.
pub fn note_lead(text: &str) -> Option<usize> {
    let (label, length) = leading_label(text, 16)?;
    is_note(label).then_some(length)
}

/// What stands before a colon in the first `bytes` of `text`, and the length up to what follows the colon.
pub fn leading_label(text: &str, bytes: usize) -> Option<(&str, usize)> {
    let near = &text.as_bytes()[..bytes.min(text.len())];
    let (label, rest) = text.split_at(marks::first(near, |ahead| any_of!(ahead, ":", "："))?);
    Some((label, text.len() - skip_space(rest.strip_prefix([':', '：'])?).len()))
}
