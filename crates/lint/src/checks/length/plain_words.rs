//! Reads `sentence-length` and `length`: a subject, and bounds in words or characters.

use base::words::word_groups;

use super::exceptions::Exceptions;
use crate::wording::bound::{Bounds, COMPARISON};
use crate::wording::*;

vocabulary!(WORDS = "wordings.txt");
word_groups!("rules/limits.txt": ANY_REPORT = "any-report");

pub const WORDINGS: Wordings =
    Wordings { rank: 3, read: |rule| read(rule, false), simple: &[&WORDS], ..Wordings::NONE };

const KNOWN: Class = Class::any(&[bound::KNOWN, SENTENCE, WHOLE, SIZE, SPLIT, SHORT_SENTENCES, PER]);

#[derive(Clone, PartialEq)]
enum Subject {
    Sentence,
    Report,
    Section(String),
}

struct Limit {
    subject: Subject,
    bounds: Bounds,
    soft: bool,
    /// The sections that do not count.
    left_out: Vec<String>,
    kind: Option<String>,
    start: usize,
}

/// The limits on sentences, or else those on the report and its sections.
pub fn read(rule: &RuleText, of_sentences: bool) -> Vec<Reading> {
    if !rule.text.cues(&WORDS) {
        return Vec::new();
    }
    let rule = &rule.seen_with(&LIMITS);
    let mut limits: Vec<Limit> = Vec::new();
    let mut subject = None;
    for sentence in rule.sentences() {
        // "Keep sentences short. 20 words at most." carries its subject on.
        subject = read_sentence(sentence, subject, rule, &mut limits);
    }
    let wanted = limits.iter().filter(|limit| (limit.subject == Subject::Sentence) == of_sentences);
    let mut readings: Vec<_> = wanted.filter_map(Limit::reading).collect();
    let has_figure = rule.tokens.windows(2).any(|pair| pair[0].is(AMOUNT) && pair[1].is(UNIT));
    if of_sentences
        && !has_figure
        && !limits.iter().any(|limit| limit.subject == Subject::Sentence)
        && rule.sentences().any(prefers_short_sentences)
    {
        readings.push(Reading { start: usize::MAX, ..Reading::new(true) });
    }
    readings
}

/// Adds the limits of a sentence, and returns the subject that it leaves for the next.
fn read_sentence(
    sentence: &[Token],
    mut subject: Option<Subject>,
    rule: &RuleText,
    limits: &mut Vec<Limit>,
) -> Option<Subject> {
    // "If a sentence runs over 30 words, split it" is one limit.
    let is_one =
        sentence.has(SPLIT) && sentence.only(KNOWN | CONDITION | COMMA) && figures(sentence).count() == 1;
    let is_one = is_one && !sentence.has(BAN | AT_MOST | UNDER);
    let has_second_verb = sentence.windows(2).any(|pair| pair[0].is(AND) && pair[1].is(ADVICE));
    let joins = if has_second_verb || figures(sentence).count() > 1 { BREAK | AND } else { BREAK };
    let (mut end, mut is_general) = (0, true);
    for part in sentence.split_inclusive(|word| !is_one && word.is(joins)).take(12) {
        let before = &sentence[..end];
        end += part.len();
        let (clause, rest) = (part.trim(joins), &sentence[end..]);
        let named = subject_of(clause, if is_one { CONDITION | COMMA } else { Class::NONE });
        let Ok(named) = named else {
            (subject, is_general) = (None, false);
            continue;
        };
        let is_bare_size = clause.has(SIZE) && !rule.context.narrow && is_general;
        subject = named.or(subject).or(is_bare_size.then_some(Subject::Report));
        let Some((subject, bounds)) = subject
            .clone()
            .zip(bounds_of(clause, before, !limits.is_empty()).or_else(|| bounds_aside(clause)))
        else {
            continue;
        };
        // "Quick mode: keep the report under 500 words" is about some reports.
        let is_narrowed = if subject == Subject::Sentence { names_a_place(before) } else { !is_general };
        // "Skip articles over 5,000 words" is about what is read, and "under 500 words → revise" names a fault.
        let is_handled = clause.iter().any(|word| word.is(SPLIT | AVOID) && !word.is(NEGATION));
        if (is_handled && subject != Subject::Sentence)
            || is_narrowed
            || restricts(before)
            || is_qualified_by(rest)
            || rest.starts(CONDITION)
            || part.ends(ARROW)
        {
            continue;
        }
        let Exceptions { sections, has_unread } = Exceptions::of(clause, rest, subject == Subject::Report);
        let soft =
            clause.has(SOFT | ROUGHLY) || (before.ends(COLON) && before.has(SOFT | ROUGHLY)) || has_unread;
        match limits.iter_mut().find(|limit| limit.subject == subject) {
            // "Aim for 15 to 20 words, never over 30": the firm limit is the one to check.
            Some(limit) if limit.soft && !soft => (limit.bounds, limit.soft) = (bounds, soft),
            Some(Limit { bounds: known, .. }) => {
                *known = Bounds { min: known.min.or(bounds.min), max: known.max.max(bounds.max) };
            }
            None => {
                let (left_out, kind) = (sections, kind_of_report(clause, rule));
                limits.push(Limit { subject, bounds, soft, left_out, kind, start: part[0].start });
            }
        }
    }
    subject
}

/// What tells the reports that a limit may be meant for: a word such as 周报, or else its heading.
fn kind_of_report(clause: &[Token], rule: &RuleText) -> Option<String> {
    let named = clause.iter().find(|word| word.is(WHOLE) && !ANY_REPORT.has(word.text));
    let heading =
        || rule.place.and_then(|(nodes, at)| nodes[at].parent.map(|parent| nodes[parent].text.clone()));
    named
        .map(|word| plain_form(word.text).trim_end_matches('s').to_owned())
        .or_else(|| heading().filter(|_| rule.context.narrow))
}

/// Whether the label of a rule may say where it holds, as "Captions:" does and "Long sentences:" does not.
fn names_a_place(before: &[Token]) -> bool {
    let label = if before.has(COLON) { before.until(COLON) } else { &[] };
    before.has(TITLE)
        || label.has(UNKNOWN) && !label.has(SENTENCE | SIZE | SHORT_SENTENCES | LONG_SENTENCES | WORDING)
}

fn figures<'t, 'a>(words: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    words.iter().filter(|word| word.is(AMOUNT) && !word.is(PLAIN))
}

/// The bounds of a clause with one figure. A label may hold the comparison or the unit: "Word limit: 800".
fn bounds_of(clause: &[Token], before: &[Token], follows_limit: bool) -> Option<Bounds> {
    let label = if before.ends(COLON) { before.trim(COLON).since(BREAK) } else { &[] };
    let words =
        [if label.only(KNOWN) && !label.has(AMOUNT | SPLIT | BAN) { label } else { &[] }, clause].concat();
    let mut figures = figures(&words);
    let (figure, None) = (figures.next()?, figures.next()) else { return None };
    let after = words.since(AMOUNT);
    let counts_words = |word: &Token| word.is(SIZE) && mentions(word.text, WORDING);
    let has_unit = after.skip(AT_LEAST | ASIDE).starts(UNIT)
        || after.only(COMPARISON) && (follows_limit || words.iter().any(counts_words))
        || after.is_empty() && before.has(UNIT);
    // "Papers are usually 8,000-10,000 words" tells a fact.
    let describes =
        words.iter().any(|word| matches!(word.text, "is" | "are")) && !words.has(COMPARISON | SIZE | ROUGHLY);
    bound::read(&words, bound::amount_of(figure)?).filter(|_| has_unit && !describes)
}

/// "Keep reports short (under 800 words)".
fn bounds_aside(clause: &[Token]) -> Option<Bounds> {
    let is_asked = clause.has(SIZE | SHORT_SENTENCES) && !clause.has(BAN | AMOUNT);
    let text = Text::new(clause.last().filter(|last| last.is(ASIDE) && is_asked)?.text);
    let aside = text.tokens_in(&LIMITS);
    bounds_of(&aside, &[], false).filter(|_| aside.only(bound::KNOWN | PER))
}

struct UnknownWord;

/// What a clause measures, if it says.
fn subject_of(clause: &[Token], also_known: Class) -> Result<Option<Subject>, UnknownWord> {
    let is_title = |word: &&Token| word.is(LONE_SECTION) || word.is(TITLE | QUOTED) && clause.has(SECTION);
    if let [title] = clause.iter().filter(is_title).collect::<Vec<_>>()[..] {
        let is_alone = clause.iter().all(|word| is_title(&word) || word.is(KNOWN | SECTION));
        let fits = is_alone && !clause.has(SENTENCE | EVERY | HEADING | PARAGRAPH);
        return fits.then(|| Some(Subject::Section(title.text.to_owned()))).ok_or(UnknownWord);
    }
    // 每条 and "each note" count something smaller than a report.
    let counts_items = |word: &Token| word.is(EVERY) && plain_form(word.text).ends_with(['条', '项', '处']);
    let is_vague = clause.iter().any(|word| word.is(REPORT) && !word.is(WHOLE)) && !clause.has(WHOLE);
    // "25 words from any article" measures an excerpt.
    let is_excerpt = clause.since(UNIT).starts(FROM);
    // "No report may exceed" allows nothing.
    let also_known = if clause.starts(NEGATION) { also_known | ALLOW } else { also_known };
    if is_excerpt || !clause.only(KNOWN | also_known) || clause.iter().any(counts_items) || is_vague {
        Err(UnknownWord)
    } else if clause.has(SENTENCE | SHORT_SENTENCES) {
        Ok(Some(Subject::Sentence))
    } else {
        Ok(clause.has(WHOLE).then_some(Subject::Report))
    }
}

fn prefers_short_sentences(sentence: &[Token]) -> bool {
    let known = PLAIN | MEASURING | PREFER | ROUGHLY | SHORT_SENTENCES | LONG_SENTENCES | BAN;
    let asks = |clause: &[Token]| {
        // 偏好短句、白话 goes on to other wishes.
        let wish = clause.until(LIST_MARK | AND);
        let is_asked = wish.has(SHORT_SENTENCES) && wish.len() > 1 && !wish.has(BAN | LONG_SENTENCES);
        let is_long_banned =
            wish.ends(LONG_SENTENCES) && wish.iter().filter(|word| word.is(BAN)).count() == 1;
        wish.only(known) && (is_asked && !clause.has(LONG_SENTENCES) || is_long_banned)
    };
    // "…, and long ones too" asks for variety.
    let wants_long =
        clauses(sentence).any(|clause| clause.has(LONG_SENTENCES) && !clause.has(BAN | UNDO | SPLIT));
    !restricts(sentence) && !wants_long && clauses(sentence).any(asks)
}

impl Limit {
    fn reading(&self) -> Option<Reading> {
        let Bounds { min, max } = self.bounds;
        if max.is_some_and(|max| max < min.unwrap_or(1)) {
            return None;
        }
        if self.subject == Subject::Sentence {
            // A range for sentences is an aim.
            let mut reading = Reading { start: self.start, ..Reading::new(self.soft || min.is_some()) };
            reading.set("max", max?);
            return Some(reading);
        }
        let kind = self.kind.clone().filter(|_| self.subject == Subject::Report && !self.soft);
        let mut reading = Reading { start: self.start, kind, ..Reading::new(self.soft) };
        for (key, value) in [("min", min), ("max", max)] {
            value.into_iter().for_each(|value| reading.set(key, value));
        }
        if let Subject::Section(title) = &self.subject {
            reading.set("in-section", title.as_str());
        } else if !self.left_out.is_empty() {
            reading.set("except-sections", self.left_out.clone());
        }
        Some(reading)
    }
}
