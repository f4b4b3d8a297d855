//! Titles: their plain form, and those that announce sources.

use super::chars::{fold_text, head, is_han, is_word_char, leading_digits};
use crate::words::{token_length, word_groups};

word_groups!("reports/sources.txt": SOURCE_NOUNS = "title-nouns", SOURCE_MODIFIERS = "title-modifiers", NOTES = "notes");
word_groups!("reports/structure.txt": NUMBERING = "numbering");

const CHINESE_NUMERALS: &str = "零一二三四五六七八九十百";

/// `title` without the numbering and the emoji before it.
pub fn without_numbering(title: &str) -> &str {
    let mut rest = title;
    for _ in 0..3 {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric() || ('①'..='⓿').contains(&c));
        match numbering_length(rest) {
            Some(length) if rest[length..].contains(char::is_alphanumeric) => rest = &rest[length..],
            _ => break,
        }
    }
    rest
}

fn numbering_length(title: &str) -> Option<usize> {
    let is_numeral = |c: char| c.is_ascii_digit() || CHINESE_NUMERALS.contains(c);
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
    let after_numeral = title.trim_start_matches(|c| CHINESE_NUMERALS.contains(c));
    if after_numeral.len() < title.len() {
        return closed(after_numeral, " 、.)）:：，");
    }
    let after_roman = title.trim_start_matches(['I', 'V', 'X']);
    let after_letter = title.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    let rest = if after_roman.len() < title.len() { after_roman } else { after_letter };
    let is_initials = rest.get(1..).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    closed(rest, ".)）、").filter(|_| !is_initials)
}

/// A title in the form that titles are compared in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Title(String);

impl Title {
    pub fn new(written: &str) -> Self {
        let folded = fold_text(written);
        let name =
            without_numbering(&folded).trim_end_matches(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
        let mut plain = String::with_capacity(name.len());
        let mut gap = false;
        for c in name.chars().flat_map(char::to_lowercase).map(narrow) {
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
    pub fn is_named(&self, name: &Self) -> bool {
        let goes_on = |rest: &str| !(name.0.ends_with(is_word_char) && rest.starts_with(is_word_char));
        self.0.strip_prefix(&name.0).is_some_and(goes_on)
            || self.0.strip_suffix(&name.0).is_some_and(|rest| rest.ends_with('('))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Full-width punctuation as ASCII.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

/// Whether `title` announces sources and nothing else: `参考文献` does, `收入来源` does not.
pub fn is_source_title(title: &str) -> bool {
    let mut rest = without_numbering(title);
    let mut has_noun = false;
    while !rest.is_empty() && !(has_noun && rest.starts_with(['(', '（'])) {
        let noun = SOURCE_NOUNS.starts(rest);
        has_noun |= noun.is_some();
        let length = match noun.max(SOURCE_MODIFIERS.starts(rest)) {
            Some(length) => length,
            None if has_noun && rest.len() == 1 && leading_digits(rest) == rest => 1,
            None if rest.starts_with(|c: char| c.is_alphanumeric() || c.is_control()) => return false,
            None => token_length(rest),
        };
        rest = &rest[length..];
    }
    has_noun
}

/// The length of a lead such as `数据来源：` or `(Source: ` that `text` starts with.
pub fn source_lead(text: &str) -> Option<usize> {
    let start = note_lead(text).unwrap_or(0);
    let (label, length) = leading_label(&text[start..], 40)?;
    let is_numbered = label.starts_with(|c: char| c.is_ascii_digit());
    (!is_numbered && is_source_title(label)).then_some(start + length)
}

/// The length of a lead such as `注：` that `text` starts with.
pub fn note_lead(text: &str) -> Option<usize> {
    let (label, length) = leading_label(text, 16)?;
    NOTES.has(label.trim_matches(|c: char| !c.is_alphabetic())).then_some(length)
}

/// What stands before a colon in the first `bytes` of `text`, and the length up to what follows the colon.
pub fn leading_label(text: &str, bytes: usize) -> Option<(&str, usize)> {
    let (at, colon) = head(text, bytes).char_indices().find(|(_, c)| matches!(c, ':' | '：'))?;
    Some((&text[..at], text.len() - text[at + colon.len_utf8()..].trim_start().len()))
}
