//! Reads the checks on how a report argues: `labelled-judgements`, `declared-scope` and `paragraph-endings`.

use super::Reading;
use super::clause::{Rule, clauses, is_qualified_by, restricts};
use super::lexicon::*;
use super::token::{Text, Token, Tokens, mentions_in};

/// The words that any rule about research may hold.
pub const KNOWN: Class = PLAIN | ARGUING | HAVE | SAY | CITE | LOCATIVE | ASIDE | COMMA;

pub fn read(rule: &Rule) -> Vec<Reading> {
    [judgements, scope, endings].iter().filter_map(|read| rule.sentences().find_map(read)).collect()
}

pub fn quotations(words: &[Token]) -> Vec<String> {
    let quotes = words.iter().filter(|word| word.is(QUOTED | CODE));
    let texts = quotes.map(|quote| quote.text.trim_matches(|c: char| "[]()（）【】,.。 ".contains(c)));
    texts.filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

/// `Label a judgement without evidence as "…"`.
fn judgements(sentence: &[Token]) -> Option<Reading> {
    let lead = sentence.until(QUOTED | CODE).since(COLON);
    let (before, after) = sentence.split_at(sentence.until(QUOTED | CODE).len());
    let labels = &after[..after.len() - after.skip(QUOTE | OR | LIST_MARK).len()];
    let tail = &after[labels.len()..];
    let forbids = lead.iter().any(|word| word.is(BAN) && !word.is(LACKING));
    // A label on what has evidence is another rule.
    let marks_the_proven = lead.has(SOURCE) && !lead.has(LACKING);
    let fits = lead.has(JUDGEMENT)
        && lead.has(LABEL)
        && lead.only(KNOWN | JUDGEMENT | LABEL | LACKING | CONDITION | SOURCE)
        && !(forbids || marks_the_proven || labels.is_empty())
        && !restricts(&before[..before.len() - lead.len()])
        && tail.until(BREAK | AND).only(KNOWN | WORDING | LABEL)
        && !is_qualified_by(tail);
    fits.then(|| {
        let mut reading = Reading::new("labelled-judgements", lead.has(SOFT));
        reading.set("extra-labels", quotations(labels));
        reading
    })
}

/// "State which definition a judgement uses, strict or broad".
fn scope(sentence: &[Token]) -> Option<Reading> {
    let demand = clauses(sentence).next().filter(|clause| clause.has(DISTINGUISH))?;
    let known = KNOWN | JUDGEMENT | SCOPE | STRICT | BROAD | DISTINGUISH | CONDITION | COUNT;
    if !demand.only(known) || !demand.has(SCOPE | STRICT) {
        return None;
    }
    let names = |class| {
        sentence.has(class)
            || sentence.iter().any(|word| word.is(ASIDE) && mentions_in(word.text, class, RESEARCH))
    };
    let mut reading = Reading::new("declared-scope", demand.has(SOFT));
    if !(names(STRICT) && names(BROAD)) {
        let aside = Text::new(demand.iter().find(|word| word.is(ASIDE))?.text);
        let aside = aside.tokens();
        let scopes: Vec<_> =
            aside.split(|word| word.text == "vs").map(|scope| scope.skip(STOP).written()).collect();
        if scopes.len() < 2 || scopes.contains(&String::new()) || !demand.has(JUDGEMENT) {
            return None;
        }
        reading.set("scopes", scopes);
    }
    Some(reading)
}

/// "End each paragraph with a verdict", 段尾不要骑墙.
fn endings(sentence: &[Token]) -> Option<Reading> {
    let demand = clauses(sentence).next().filter(|clause| clause.has(PARAGRAPH_END))?;
    let is_fence =
        |word: &Token| word.is(FENCE) || word.is(QUOTED) && mentions_in(word.text, FENCE, RESEARCH);
    let asks = if demand.has(BAN) {
        demand.iter().any(is_fence) && !demand.has(VERDICT)
    } else {
        demand.has(VERDICT)
    };
    if !asks || !demand.only(KNOWN | PARAGRAPH_END | VERDICT | FENCE | BAN | QUOTED) {
        return None;
    }
    let mut reading = Reading::new("paragraph-endings", demand.has(SOFT));
    let phrases = quotations(sentence[sentence.until(BAN).len()..].until(BREAK | WITH));
    if !phrases.is_empty() {
        reading.set("phrases", phrases);
    }
    Some(reading)
}
