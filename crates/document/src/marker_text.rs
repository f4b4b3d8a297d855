//! The text of a marker: a number as in `[3]`, or a key as in `[E27]`.

use crate::chars::{leading_digits, superscript_digit};

/// The number of a text that is only a marker, such as the text of the link `[(3)](#ref3)`.
pub fn marker_number(text: &str) -> Option<u32> {
    let digits = text
        .trim_start_matches(['[', '(', '【', '（', '^', ' '])
        .trim_end_matches([']', ')', '】', '）', '^', ' ']);
    (digits.len() <= 5 && leading_digits(digits) == digits).then(|| digits.parse().ok()).flatten()
}

/// The number that `text` starts with in digits such as `¹²`, and their length.
pub fn superscript_number(text: &str) -> Option<(u32, usize)> {
    let digits = text.chars().take(3).map_while(|c| Some((c, superscript_digit(c)?)));
    let (number, length) =
        digits.fold((0, 0), |(number, length), (c, value)| (number * 10 + value, length + c.len_utf8()));
    (length > 0).then_some((number, length))
}

/// The letters and the number of `E27` or `SRC-04`.
pub fn split_key(key: &str) -> Option<(&str, u32)> {
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let letters = stem.strip_suffix(['-', '_']).unwrap_or(stem);
    let is_short = (1..=4).contains(&letters.len()) && key.len() - stem.len() <= 4;
    let number = key[stem.len()..].parse().ok()?;
    (is_short && letters.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some((stem, number))
}

/// Whether `text` is a few letters and a number.
pub fn is_key(text: &str) -> bool {
    text.len() <= 9 && split_key(text).is_some()
}
