//! Banned phrases as a rule writes them, turned into the phrases of a check.

use std::collections::HashSet;

use crate::wording::*;

/// A longer quotation is a sample of bad writing, not a phrase to look for.
const LONGEST_PHRASE: usize = 10;
const GAP: &str = "…";

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Manner {
    pub soft: bool,
    pub sentence_start: bool,
}

struct Ban {
    phrase: String,
    hint: Option<String>,
    /// Longer phrases that hold this one and are allowed.
    allowed: Vec<String>,
    manner: Manner,
}

/// The phrases that one rule bans.
#[derive(Default)]
pub struct Bans {
    kept: Vec<Ban>,
    left_out: Vec<String>,
}

impl Bans {
    pub fn len(&self) -> usize {
        self.kept.len()
    }

    /// Notes an entry that is not looked for, so that the rule does not pass for checked in full.
    pub fn leave_out(&mut self, written: &str) {
        self.left_out.extend(written.contains(char::is_alphanumeric).then(|| written.replace(ITALIC, "")));
    }

    /// Adds a phrase with its `aside` in brackets, which may narrow it, and the wording to use in its place.
    pub fn add(&mut self, written: &str, aside: &str, hint: Option<&str>, mut manner: Manner) {
        manner.soft |= mentions(aside, SENSE | EXCEPT | CONDITION | ALLOW | LOCATIVE);
        if mentions(aside, PART | FOREIGN | UNDO) && !mentions(aside, EXCEPT | ALLOW) {
            return self.leave_out(written);
        }
        let hint = hint
            .map(|hint| hint.trim_matches([' ', ',', ITALIC]))
            .filter(|hint| (1..=200).contains(&hint.len()));
        let endings = with_each_ending(written);
        let entries = match slashed_words(written) {
            _ if !endings.is_empty() => endings.iter().map(String::as_str).collect(),
            Some(words) if hint.is_some() || are_variants(&words) => words,
            Some(words) => {
                words.into_iter().for_each(|word| self.leave_out(word));
                vec![written]
            }
            None => alternatives(written),
        };
        for entry in entries {
            let Some(phrase) = normalise(entry) else {
                self.leave_out(entry);
                continue;
            };
            // The ban would also hit the wording that the rule asks for: "GitHub", not "Github".
            let hits_hint = hint.is_some_and(|hint| holds(hint, &phrase));
            let is_glossed_character = phrase.chars().count() == 1 && !aside.is_empty();
            if hits_hint || is_glossed_character {
                self.leave_out(entry);
            } else {
                self.kept.push(Ban { phrase, hint: hint.map(str::to_owned), allowed: Vec::new(), manner });
            }
        }
    }

    /// Excepts phrases from the bans from `first` on. An exception that holds none of them means something that the
    /// check cannot tell, and leaves them warnings.
    pub fn allow<'t>(&mut self, first: usize, phrases: impl Iterator<Item = &'t str>) {
        const MOST_EXCEPTIONS: usize = 100;
        let bans = &mut self.kept[first..];
        for phrase in phrases.take(MOST_EXCEPTIONS).filter_map(normalise) {
            match bans.iter_mut().find(|ban| ban.phrase.len() < phrase.len() && holds(&phrase, &ban.phrase)) {
                Some(ban) => ban.allowed.push(phrase),
                None => bans.iter_mut().for_each(|ban| ban.manner.soft = true),
            }
        }
    }

    pub fn readings(self) -> Vec<Reading> {
        let banned: HashSet<&str> = self.kept.iter().map(|ban| ban.phrase.as_str()).collect();
        let mut seen = HashSet::new();
        let manners = [(false, false), (false, true), (true, false), (true, true)];
        let readings = manners.into_iter().filter_map(|(soft, sentence_start)| {
            let manner = Manner { soft, sentence_start };
            let bans: Vec<_> =
                self.kept.iter().filter(|ban| ban.manner == manner && seen.insert(&ban.phrase)).collect();
            bans.first()?;
            let mut reading = Reading::new(soft);
            reading.set("phrases", bans.iter().map(|ban| ban.phrase.clone()).collect::<Vec<_>>());
            let hints = bans.iter().filter_map(|ban| {
                let hint = ban.hint.as_deref().filter(|hint| !banned.contains(hint))?;
                Some((ban.phrase.clone(), hint.into()))
            });
            let hints: toml::Table = hints.collect();
            if !hints.is_empty() {
                reading.set("hints", hints);
            }
            let allowed: Vec<String> = bans.iter().flat_map(|ban| ban.allowed.clone()).collect();
            if !allowed.is_empty() {
                reading.set("except", allowed);
            }
            if sentence_start {
                reading.set("position", "sentence-start");
            }
            Some(reading)
        });
        let mut readings: Vec<Reading> = readings.collect();
        if let Some(first) = readings.first_mut() {
            first.left_out = self.left_out;
        }
        readings
    }
}

pub fn holds(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (text.to_lowercase(), phrase.to_lowercase());
    let is_whole = |(at, _): (usize, &str)| {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        !text[..at].ends_with(is_letter) && !text[at + phrase.len()..].starts_with(is_letter)
    };
    text.match_indices(&phrase).any(|found| !phrase.is_ascii() || is_whole(found))
}

/// `the key point/issue/thing` is three phrases. With two endings it may be one: `good risk/reward`.
fn with_each_ending(written: &str) -> Vec<String> {
    let (start, last) = written.rsplit_once(' ').unwrap_or_default();
    let endings = Vec::from_iter(last.split('/'));
    let is_word = |word: &&str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let fits = endings.len() > 2 && endings.iter().all(is_word) && !start.contains('/');
    endings.iter().filter(|_| fits).map(|ending| format!("{start} {ending}")).collect()
}

/// The words of `very/really`. Short ones and capitals make one term: `and/or`, `he/she`, `CI/CD`.
fn slashed_words(written: &str) -> Option<Vec<&str>> {
    let words = Vec::from_iter(written.split('/'));
    let is_word = |word: &&str| {
        word.len() > 3
            && word.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
            && word.contains(char::is_lowercase)
    };
    (words.len() > 1 && words.iter().all(is_word)).then_some(words)
}

/// Whether these are forms of one word, or known clichés. `risk/reward` may be one term.
fn are_variants(words: &[&str]) -> bool {
    words.iter().any(|word| class_of(word).meets(STOCK))
        || words.windows(2).any(|pair| pair[0][..4].eq_ignore_ascii_case(&pair[1][..4]))
}

/// `Character.ai` and `Node.js` are names; `notes.md` and `console.log` are code.
fn looks_like_code(phrase: &str) -> bool {
    let mut parts = phrase.split('.');
    let first = parts.next().unwrap_or_default().to_owned();
    is_code(&parts.fold(first, |text, part| text + if ends_name(part) { " " } else { "." } + part))
}

fn normalise(written: &str) -> Option<String> {
    let marked = mark_gaps(&written.replace(ITALIC, "").replace("...", GAP).replace("。。。", GAP));
    let is_padding = |c: char| c.is_whitespace() || ",，。;；:：!！".contains(c);
    let pieces: Vec<_> = marked.split(GAP).map(|piece| piece.trim_matches(is_padding)).collect();
    let kept: Vec<_> = pieces.iter().copied().filter(|piece| piece.contains(char::is_alphanumeric)).collect();
    let phrase = kept.join(GAP);
    let names_a_kind = class_of(&phrase).meets(STYLE);
    // Little is left of "the X" without its gap.
    let is_stump =
        pieces.len() > 1 && kept.len() == 1 && word_count(&phrase) < 2 && !class_of(&phrase).meets(STOCK);
    let fits = phrase.contains(char::is_alphabetic) && word_count(&phrase) <= LONGEST_PHRASE;
    // A long phrase with a figure in it is made up for show.
    let is_sample = word_count(&phrase) > 4 && phrase.contains(|c: char| c.is_ascii_digit());
    (fits && !is_sample && !names_a_kind && !is_stump && !looks_like_code(&phrase)).then_some(phrase)
}

/// Turns the placeholders `X`, `xxx`, `A` with `B`, `某某` and `[topic]` into gaps.
fn mark_gaps(phrase: &str) -> String {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '\'';
    let has_word = |wanted| phrase.split(|c| !is_letter(c)).any(|word| word == wanted);
    let has_a_and_b = has_word("A") && has_word("B");
    let mut marked = String::new();
    let mut rest = phrase;
    while let Some(c) = rest.chars().next() {
        let len = match c {
            '[' | '{' | '<' => rest.find([']', '}', '>']).map_or(rest.len(), |end| end + 1),
            _ if is_letter(c) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ => c.len_utf8(),
        };
        let (word, after) = rest.split_at(len);
        let is_gap = "[{<".contains(c)
            || matches!(word, "X" | "Y" | "Z" | "XX" | "XXX" | "xx" | "xxx" | "YY" | "yy" | "yyy" | "N")
            || (has_a_and_b && matches!(word, "A" | "B" | "C"));
        marked.push_str(if is_gap && len < phrase.len() { GAP } else { word });
        rest = after;
    }
    marked.replace("某某", GAP)
}
