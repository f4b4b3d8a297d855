//! A rule as sentences and clauses, and whether one of them limits where the rule holds.

use super::context::Context;
use super::lexicon::*;
use super::token::{Text, Token, Tokens};

pub struct Rule<'a> {
    pub tokens: Vec<Token<'a>>,
    pub context: Context,
    text: &'a Text,
}

impl<'a> Rule<'a> {
    pub fn new(text: &'a Text, context: Context) -> Rule<'a> {
        Rule::with_vocabulary(text, context, COMMON)
    }

    /// The same rule in the words of another vocabulary.
    pub fn seen_with(&self, vocabulary: Class) -> Rule<'a> {
        Rule::with_vocabulary(self.text, self.context, vocabulary)
    }

    fn with_vocabulary(text: &'a Text, context: Context, vocabulary: Class) -> Rule<'a> {
        let mut tokens = text.tokens_in(vocabulary);
        // An item under "Never:" completes that sentence, unless it has a verb of its own.
        if context.negated && !tokens.until(BREAK | STOP | QUOTE).has(BAN | MUST) {
            tokens.insert(0, Token { class: NEGATION | AVOID, text: "", after_space: false });
        }
        Rule { tokens, context, text }
    }

    /// The sentences that may hold a rule for reports: no questions, and none after a label such as "Commits."
    pub fn sentences(&self) -> impl Iterator<Item = &[Token<'a>]> {
        let limits_the_rest = |sentence: &[Token]| {
            let is_label = sentence.len() <= 6 && !sentence.has(BAN | MUST);
            let goes_on = sentence.last().is_some_and(|stop| matches!(stop.text, ";" | "；"));
            (is_label && sentence.has(FOREIGN | SPECIMEN))
                || (goes_on && is_conditional(sentence.until(BREAK | BAN)))
        };
        let mut limited = false;
        self.tokens
            .split_inclusive(|token| token.is(STOP | QUESTION))
            .take_while(move |sentence| !std::mem::replace(&mut limited, limits_the_rest(sentence)))
            .filter(|sentence| !sentence.ends(QUESTION))
            .map(|sentence| sentence.trim(STOP))
            .filter(|sentence| !sentence.is_empty())
    }
}

pub fn clauses<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| token.is(BREAK))
}

/// "When you write a report" sets no condition; "when the data is thin" and "in legal memos" do.
pub fn is_conditional(clause: &[Token]) -> bool {
    (clause.has(CONDITION) || clause.starts(LOCATIVE))
        && !clause.only(PLAIN | CONDITION | LOCATIVE | SAY | BAN | WORDING | STOP)
}

/// Whether these words tie a rule to a situation, to a part of a report, or to something other than reports.
pub fn restricts(tokens: &[Token]) -> bool {
    tokens.has(FOREIGN | PART | SPECIMEN | RETIRED | ALLOW) || clauses(tokens).any(is_conditional)
}

/// Whether `verbs` start with two bans that cancel each other: "don't remove", 不要回避.
pub fn is_double_negative(verbs: &[Token]) -> bool {
    matches!(verbs, [first, second, ..] if first.is(NEGATION) && second.is(BAN) && !second.is(WORDING))
}

/// Whether the words after a rule, from the end of its clause, take it back or tie it to a situation.
pub fn is_qualified_by(rest: &[Token]) -> bool {
    let next = rest.skip(BREAK).until(BREAK);
    let gives_advice = next.has(SAY | WITH | MUST | LABEL | ADVICE | LACKING);
    next.starts(CONDITION | LOCATIVE) && is_conditional(next) && !gives_advice
}
