//! Wordings that are data: forms of a clause, and the keys that they stand for. `docs/wordings.md` gives the format.

mod capture;
mod file;
mod form;

use super::clause::{RuleText, is_qualified_by, restricts};
use super::lexicon::*;
use super::reading::Reading;
use super::token::{Text, Token, Tokens, mentions};
use super::vocabulary::Vocabulary;
pub use file::WordingFile;
pub(crate) use file::vocabulary;
use form::Form;

/// A form spans so many clauses at most.
const MOST_CLAUSES: usize = 4;
/// Only so many clauses of a sentence are tried, which keeps the work linear.
const CLAUSES_TRIED: usize = 16;

#[derive(Default)]
struct SimpleWording {
    forms: Vec<Form>,
    /// The inside of a TOML table, in which `$name` is what a form has captured.
    keys: &'static str,
    is_warning: bool,
    is_partial: bool,
    is_exclusive: bool,
    /// Its keys join the rule's earlier reading of the check, if there is one.
    refines: bool,
}

/// The part of a file after `[wordings]`. The files are embedded and their examples are tested, so a slip is a bug.
fn parse(written: &'static str, vocabulary: &Vocabulary) -> Vec<SimpleWording> {
    let mut wordings = vec![SimpleWording::default()];
    for line in written.lines().filter(|line| !line.starts_with('#')) {
        let (name, value) = line.split_once(": ").unwrap_or((line, ""));
        let wording = wordings.last_mut().expect("it starts with one");
        match name {
            "" => wordings.push(SimpleWording::default()),
            "form" | "any-order" => wording.forms.push(Form::parse(value, name == "form", vocabulary)),
            "keys" => wording.keys = value,
            "warning" => wording.is_warning = true,
            "partial" => wording.is_partial = true,
            "exclusive" => wording.is_exclusive = true,
            "refines" => wording.refines = true,
            _ => assert!(matches!(name, "example" | "not"), "unknown line among wordings: {line}"),
        }
    }
    wordings
}

pub fn read(file: &WordingFile, check: &'static str, rule: &RuleText, readings: &mut Vec<Reading>) {
    let Some(rule) = rule.in_words_of(file) else { return };
    // "Summary (at most 80 words)" says the same as "Summary, at most 80 words".
    let has_figure = |word: &Token| word.is(ASIDE) && word.text.contains(|c: char| c.is_ascii_digit());
    let opened = rule.tokens.iter().any(has_figure).then(|| {
        let text = Text::new(&rule.text.as_str().replace(['(', ')', '（', '）'], ", "));
        read_sentences(RuleText::new(&text, rule.context).seen_with(file), file)
    });
    let found = opened.filter(|found| !found.is_empty()).unwrap_or_else(|| read_sentences(rule, file));
    found
        .into_iter()
        .for_each(|(wording, reading)| add(Reading { check, ..reading }, wording.refines, readings));
}

/// Of two readings of one check, one that says no more than the other is dropped.
fn add(new: Reading, refines: bool, readings: &mut Vec<Reading>) {
    let covers = |wide: &Reading, narrow: &Reading| {
        (narrow.soft || !wide.soft) && (narrow.values.is_empty() || narrow.values == wide.values)
    };
    for earlier in readings.iter_mut().filter(|earlier| earlier.check == new.check) {
        if covers(earlier, &new) || refines && earlier.soft == new.soft {
            return earlier.values.extend(new.values);
        } else if covers(&new, earlier) && earlier.soft {
            return *earlier = new;
        }
    }
    readings.push(new);
}

fn read_sentences<'v>(mut rule: RuleText, file: &'v WordingFile) -> Vec<(&'v SimpleWording, Reading)> {
    // An item under "Avoid" is a thing to avoid.
    if rule.context.bans && !rule.tokens.until(BREAK | STOP).has(BAN | MUST) {
        rule.tokens.insert(0, Token::implied_ban(0));
    }
    let mut found = Vec::new();
    for sentence in rule.sentences() {
        let ends = (0..sentence.len()).filter(|&at| ends_clause(&sentence[at..])).take(CLAUSES_TRIED);
        let ends = Vec::from_iter(ends.chain([sentence.len()]));
        let mut first = 0;
        while first < ends.len() {
            let start = if first == 0 { 0 } else { ends[first - 1] + 1 };
            let before = &sentence[..start];
            if restricts(before) || is_part_or_list(before) {
                break;
            }
            let mut lasts = (first..ends.len().min(first + MOST_CLAUSES)).rev();
            let read = lasts.find_map(|last| {
                let (words, rest) = sentence[start..].split_at(ends[last] - start);
                Some((last, read_clauses(words, rest, file)?))
            });
            first = read.as_ref().map_or(first, |(last, _)| *last) + 1;
            found.extend(read.map(|(_, (wording, reading))| {
                (wording, Reading { soft: reading.soft || rule.context.soft, ..reading })
            }));
        }
    }
    found
}

/// A mark, or an "and" that starts another order.
fn ends_clause(rest: &[Token]) -> bool {
    rest.starts(BREAK) || rest.starts(AND) && rest[1..].starts(MUST | BAN | ADVICE | EVERY | LABEL)
}

/// Whether a label ties what follows to one section, or makes it a list of things to avoid.
fn is_part_or_list(before: &[Token]) -> bool {
    let label = if before.has(COLON) { before.until(COLON) } else { &[] };
    label.has(BAN) && label.only(BAN | PLAIN) || label.has(TITLE | SECTION) && !label.has(SOURCE)
}

fn read_clauses<'v>(
    words: &[Token],
    rest: &[Token],
    file: &'v WordingFile,
) -> Option<(&'v SimpleWording, Reading)> {
    // In "under 500 words → revise" the clause names a fault.
    if words.is_empty() || is_qualified_by(rest) || rest.starts(ARROW) {
        return None;
    }
    let (wording, found) = file.wordings().iter().find_map(|wording| {
        let keys = |form: &Form| {
            let captured = form.capture(words, rest, file)?;
            Some((captured.fill(wording.keys)?, captured.is_soft))
        };
        Some((wording, wording.forms.iter().find_map(keys)?))
    })?;
    let (values, is_soft) = found;
    let is_relaxed = |word: &Token| word.is(ASIDE) && mentions(word.text, EXCEPT | ALLOW | CONDITION | SOFT);
    let soft = wording.is_warning
        || is_soft
        || words.has(SOFT | ROUGHLY)
        || words.iter().any(is_relaxed)
        || rest.has(EXCEPT | ALLOW);
    // Each set of keys stands for a kind of document.
    let kind = wording.is_exclusive.then(|| values.to_string());
    Some((wording, Reading { values, kind, is_partial: wording.is_partial, ..Reading::new(soft) }))
}
