//! The clauses of a rule that no check stands for. A clause is read if the readings would be others without it, so
//! no wording has to say which words it took.

use std::ops::Range;

use super::read_words;
use crate::checks::{CHECKS, CheckSpec};
use crate::wording::*;

/// Each trial reads the rule again. Past so many, a sentence with no check of its own is unread as a whole.
const MOST_TRIALS: usize = 48;

/// The keys that can say what a rule does not hold for.
const EXCEPTING_KEYS: [&str; 6] = ["except", "except-sections", "ignore", "extra-labels", "labels", "allow"];

pub fn clauses(rule: &RuleText, readings: &[Reading]) -> Vec<String> {
    if readings.is_empty() {
        return Vec::new();
    }
    let mut unread = by_trial(rule, readings);
    let is_listed = |exception: &String| unread.iter().any(|clause| clause.contains(exception));
    let exception = exception(rule, readings).filter(|exception| !is_listed(exception));
    unread.extend(exception);
    unread
}

/// An exception that no key says. It has only made a warning of the check.
fn exception(rule: &RuleText, readings: &[Reading]) -> Option<String> {
    let is_said = |reading: &Reading| EXCEPTING_KEYS.iter().any(|key| reading.values.contains_key(*key));
    if readings.iter().any(is_said) || !readings.iter().any(|reading| reading.soft) {
        return None;
    }
    let text = rule.text.as_str();
    pieces(&rule.tokens, STOP | QUESTION | BREAK, text.len()).into_iter().find_map(|clause| {
        let word = clause.words.iter().find(|it| it.is(EXCEPT) || it.is_exception())?;
        let start = if clause.words.ends(EXCEPT) { clause.span.start } else { word.start };
        let written = if word.is(ASIDE) { word.text } else { &text[start..clause.span.end] };
        Some(written.replace(ITALIC, "").trim().to_owned())
    })
}

fn by_trial(rule: &RuleText, readings: &[Reading]) -> Vec<String> {
    let text = rule.text.as_str();
    let sentences = pieces(&rule.tokens, STOP | QUESTION, text.len());
    let is_one_clause = sentences.len() == 1 && !rule.tokens.has(BREAK | AND);
    let node = rule.place.map(|(nodes, at)| &nodes[at]);
    let is_heading = node.is_some_and(|node| matches!(node.shape, Shape::Heading(_)));
    if (is_one_clause || is_heading) && !readings.iter().any(|reading| reading.is_partial) {
        return Vec::new();
    }
    let mut trial = Trial::new(rule, readings);
    // The check may come from the list below, or from an outline elsewhere.
    let has_structure = readings.iter().any(|reading| !trial.whole.iter().any(|own| own.is_like(reading)));
    let end = rule.tokens.trim(STOP | BREAK).last().map_or(0, |last| last.start);
    let leads_in = |piece: &Piece| {
        has_structure
            && (piece.words.has(STRUCTURE | FOLLOWING | ARROW)
                || node.is_some_and(|it| !it.children.is_empty()) && piece.span.contains(&end))
    };
    let mut unread: Vec<Range<usize>> = Vec::new();
    for sentence in &sentences {
        let is_read = leads_in(sentence) || trial.is_read(sentence);
        let parts = pieces(sentence.words, BREAK | AND, sentence.span.end);
        let is_whole = !is_read && !parts.iter().all(says_nothing_new);
        if is_whole && !is_title(sentence, &sentences) {
            unread.push(sentence.span.clone());
        }
        let mut follows_unread = false;
        for part in parts
            .iter()
            .filter(|_| is_read && parts.len() > 1 && !(has_structure && sentence.words.has(ARROW)))
        {
            let is_unread =
                !says_nothing_new(part) && !leads_in(part) && trial.left > 0 && !trial.is_read(part);
            match unread.last_mut() {
                Some(last) if is_unread && follows_unread => last.end = part.span.end,
                _ => unread.extend(is_unread.then(|| part.span.clone())),
            }
            follows_unread = is_unread;
        }
    }
    let written = |span: Range<usize>| text[span].replace(ITALIC, "").trim().replace('\n', " ");
    unread.into_iter().map(written).collect()
}

struct Piece<'t> {
    words: &'t [Token<'t>],
    /// In the rule's text, without the mark that ends it.
    span: Range<usize>,
    mark: Option<&'t Token<'t>>,
}

/// `tokens` split at `marks`. The last piece ends at `end`.
fn pieces<'t>(tokens: &'t [Token<'t>], marks: Class, end: usize) -> Vec<Piece<'t>> {
    let pieces = tokens.split_inclusive(|token| token.is(marks)).filter_map(|piece| {
        let (words, mark) = (piece.trim(marks), piece.last().filter(|last| last.is(marks)));
        Some(Piece { words, span: words.first()?.start..mark.map_or(end, |mark| mark.start), mark })
    });
    pieces.collect()
}

/// A label, a reason, an example, a section that may be left out, or what to write in place of a banned wording.
fn says_nothing_new(piece: &Piece) -> bool {
    let words = piece.words;
    let is_label = piece.mark.is_some_and(|mark| mark.is(COLON | DASH))
        && !words.has(MUST)
        && !(words.has(BAN) && words.len() > 4);
    let offers = words.starts(WITH) || words.ends(WITH) || words.starts(SAY | PREFER) && words.ends(QUOTE);
    let is_optional_title = matches!(words, [title, remark]
        if title.is(TITLE) && remark.is(ASIDE) && mentions(remark.text, ALLOW | CONDITION));
    is_label
        || is_optional_title
        || offers
        || words.starts(REASON | EXAMPLE)
        || words.has(CONSEQUENCE)
        || words.only(PLAIN | ASIDE | QUOTE | COUNT | AVOID | SAY | REPLACE | WITH)
}

/// A few words that open a longer rule, as in "**Sources.** Every number needs one."
fn is_title(sentence: &Piece, sentences: &[Piece]) -> bool {
    let words = sentence.words;
    sentences.len() > 1
        && sentence.span == sentences[0].span
        && word_count(&words.written()) <= 3
        && words.only(TITLE | WORDING | STYLE | NUMBER | SOURCE | SECTION | PLAIN | SOURCING)
}

struct Trial<'r> {
    rule: &'r RuleText<'r>,
    kinds: Vec<&'static CheckSpec>,
    /// What the rule's own words give.
    whole: Vec<Reading>,
    left: usize,
}

impl<'r> Trial<'r> {
    fn new(rule: &'r RuleText<'r>, readings: &[Reading]) -> Self {
        let kinds = CHECKS.iter().filter(|kind| readings.iter().any(|reading| reading.check == kind.name));
        let mut trial = Trial { rule, kinds: kinds.collect(), whole: Vec::new(), left: MOST_TRIALS };
        trial.whole = trial.read(rule.text.as_str());
        trial
    }

    fn read(&self, text: &str) -> Vec<Reading> {
        let text = Text::new(text.trim());
        let mut readings = read_words(&RuleText::new(&text, self.rule.context), self.kinds.iter().copied());
        readings.retain(|reading| !reading.is_partial);
        readings
    }

    /// Whether the readings need the piece, or it says once more what they say.
    fn is_read(&mut self, piece: &Piece) -> bool {
        let text = self.rule.text.as_str();
        let is_needed = self.left > 0 && {
            self.left -= 1;
            let after =
                piece.mark.filter(|mark| mark.is(COMMA | AND | STOP)).map_or(0, |mark| mark.text.len());
            let without = self.read(&[&text[..piece.span.start], &text[piece.span.end + after..]].concat());
            without.len() != self.whole.len() || without.iter().zip(&self.whole).any(|(a, b)| !a.is_like(b))
        };
        let restates = |own: &Reading| {
            let holds =
                |known: &Reading| own.values.iter().all(|(key, value)| known.values.get(key) == Some(value));
            self.whole.iter().any(|known| known.check == own.check && holds(known))
        };
        is_needed || self.read(&text[piece.span.clone()]).iter().any(restates)
    }
}
