//! Banned words whose letters are also another word's: `us` and `US`, `I` and the `i` of `i.e.`

use base::words::word_groups;
use document::chars::{drop_space, first_word, last_word, skip_space};
use document::{Document, Extent};

word_groups!("reports/structure.txt": NAMES = "homographs", NUMBERED = "numbered-by-i");

/// Whether the text at `place` is another word than the listed `phrase` that it matches.
pub fn is_other_word(document: &Document, phrase: &str, place: &Extent) -> bool {
    let (found, after) = (document.text(place), &document.prose()[place.end..]);
    let neighbours = [last_word(drop_space(&document.prose()[..place.start])), first_word(skip_space(after))];
    let is_shouted = |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    match found {
        "i" | "I" => {
            found == "i" && phrase == "I" || NUMBERED.has(neighbours[0]) || after.starts_with(['/', '-', '&'])
        }
        "May" => neighbours.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit())),
        _ if NAMES.has(phrase) => found != phrase,
        _ => NAMES.has(found) && !neighbours.iter().any(is_shouted),
    }
}
