//! Characters and words, in Chinese and English.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Stands in the prose for what is not prose: code, a URL, an image, a formula. Nothing matches across it.
pub const OPAQUE: char = '\u{1}';

/// Chinese and Japanese script and punctuation, which need no space between them.
#[inline]
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// [`char::is_alphabetic`], without its slow table for the scripts that reports are in.
#[inline]
pub fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || is_han(c) || (!c.is_ascii() && !is_common_punctuation(c) && c.is_alphabetic())
}

#[inline]
pub fn is_letter_or_digit(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || is_han(c)
        || (!c.is_ascii() && !is_common_punctuation(c) && c.is_alphanumeric())
}

#[inline]
fn is_common_punctuation(c: char) -> bool {
    matches!(c, '\u{2000}'..='\u{206F}' | '、' | '。' | '《'..='】' | '！'..='／' | '：'..='？')
}

/// A letter or digit of a script that puts spaces between its words.
#[inline]
pub fn is_word_char(c: char) -> bool {
    !is_wide(c) && is_letter_or_digit(c)
}

/// The form that a character takes in the prose; `None` if it is invisible.
pub fn fold(c: char) -> Option<char> {
    match c {
        '\u{AD}'
        | '\u{34F}'
        | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{2069}' => None,
        '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' => None,
        '\t' | '\n' | '\r' | '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{3000}' => Some(' '),
        '\u{2010}' | '\u{2011}' | '\u{2212}' => Some('-'),
        '\u{2019}' => Some('\''),
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '％' | '．' => {
            char::from_u32(u32::from(c) - 0xFEE0)
        }
        _ => Some(c),
    }
}

/// An accent that is stored after its letter, as macOS and PDF files may have it.
pub fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}')
}

/// `text` with each such accent joined to its letter.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_accent) { text.into() } else { text.nfc().collect() }
}

/// `text` in the form that it would take in the prose.
pub fn fold_text(text: &str) -> String {
    text.chars().filter_map(fold).collect()
}

/// The English word that ends `text`, with any digits and inner marks (`GPT-4`, `U.S`, `S&P`).
pub fn last_word(text: &str) -> &str {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'&' | b'.' | b'\'');
    let length = text.bytes().rev().take(40).take_while(in_word).count();
    text[text.len() - length..].trim_start_matches(['-', '&', '.', '\''])
}

/// The English word that starts `text`, with any digits and hyphens.
pub fn first_word(text: &str) -> &str {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    &text[..text.bytes().take(40).take_while(in_word).count()]
}

#[inline]
pub fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

pub fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

pub fn superscript_digit(c: char) -> Option<u32> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip(0..).find_map(|(digit, value)| (digit == c).then_some(value))
}

/// The year of the `FY24` that `text` starts with.
pub fn short_fiscal_year(text: &str) -> Option<u16> {
    let digits = Some(leading_digits(text.strip_prefix("FY")?)).filter(|digits| digits.len() == 2)?;
    digits.parse().ok().map(|year: u16| year + if year < 70 { 2000 } else { 1900 })
}

#[inline]
pub fn has_capital(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_uppercase())
}

#[inline]
pub fn skip_space(text: &str) -> &str {
    &text[usize::from(text.as_bytes().first() == Some(&b' '))..]
}

#[inline]
pub fn drop_space(text: &str) -> &str {
    &text[..text.len() - usize::from(text.as_bytes().last() == Some(&b' '))]
}

/// At most the first `bytes` of `text`. Bounded looks keep every scan linear on one huge line.
#[inline]
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// At most the last `bytes` of `text`.
#[inline]
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}
