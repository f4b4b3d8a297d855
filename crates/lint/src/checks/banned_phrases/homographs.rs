//! Banned words whose letters are also another word's: `us` and `US`, `I` and the `i` of `i.e.`

use base::words::word_groups;
use document::chars::{drop_space, has_capital, last_word};
use document::{Document, Extent};

word_groups!("reports/structure.txt": NAMES = "homographs");
word_groups!("reports/quantities.txt": LABELS = "labels");

/// Whether the text at `place` is another word than the listed `phrase` that it matches.
pub fn is_other_word(document: &Document, phrase: &str, place: &Extent) -> bool {
    let found = document.text(place);
    if phrase != "I" {
        let is_lower_case = phrase.bytes().all(|byte| byte.is_ascii_lowercase());
        return if is_lower_case { NAMES.has(found) } else { NAMES.has(phrase) && found != phrase };
    }
    let word_before = last_word(drop_space(&document.prose()[..place.start]));
    let is_numeral = has_capital(word_before) && LABELS.has(word_before);
    found != phrase || is_numeral || document.prose()[place.end..].starts_with(['/', '-', '&'])
}
