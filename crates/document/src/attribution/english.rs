//! Who an English cue such as `according to` or `found` speaks of.

use base::words::word_groups;

use super::{Attribution, AttributionReader, REACH};
use crate::chars::{first_word, head, is_letter_or_digit, is_year, last_word, tail};
use crate::names;
use crate::quantities::starts_with_unit;
use crate::vocabulary::{AMOUNT_CUES, DOCUMENTS, FUNCTION_WORDS};

word_groups!("reports/sources.txt":
    ACCORDING = "according-en",
    COMMON_OPENERS = "common-openers",
    CROWDS = "crowds-en",
    EVIDENCE_EN = "evidence-en",
    OUTLOOKS = "outlooks-en",
    PROCEDURES = "procedures",
    RATES = "rates-en",
    REPORTS_EN = "reports-en",
    REPORTS_OR_NOUNS = "reports-or-nouns-en",
    SHARES = "shares-en",
    SHOWS_EN = "shows-en",
    TAKES_DATA = "takes-data-en",
    TRADES = "trades",
    VARIES = "varies-en",
);

impl AttributionReader<'_> {
    pub(super) fn english(&self) -> Option<Attribution> {
        let subject = self.clause_before();
        if self.word.eq_ignore_ascii_case("et al") {
            return self.verdict(subject, true);
        }
        if ACCORDING.has(self.word) {
            return self.after_according(subject);
        }
        let last = last_word(subject.strip_suffix(" also").unwrap_or(subject));
        if EVIDENCE_EN.has(self.word) {
            // `FDA review` and `AWS data centers` are things, where `in a Cochrane review` is a source.
            let is_a_work = !PROCEDURES.has(self.word)
                || subject.rsplit(' ').take(5).any(|word| ["a", "an"].contains(&&*word.to_lowercase()))
                || subject.ends_with("'s");
            let is_named = names::is_publisher(subject.trim_end_matches("'s"));
            return (is_named && is_a_work && TRADES.starts(self.clause_after()).is_none())
                .then(|| self.verdict(subject, true))?;
        }
        if !self.word.starts_with(char::is_lowercase) {
            return None;
        }
        if !self.gives_a_figure(subject) {
            return None;
        }
        if EVIDENCE_EN.has(last) || DOCUMENTS.ends(subject).is_some() {
            return self.verdict(subject, self.holds_a_name(subject));
        }
        let is_dated = self.sentence[..self.cue.start].trim_end().ends_with(')');
        let speaks = REPORTS_EN.has(self.word) || (is_dated && SHOWS_EN.has(self.word));
        if names::is_publisher(subject)
            || is_publishers_work(subject)
            || (speaks && self.is_speaker(subject, last))
        {
            return self.verdict(subject, true);
        }
        ["studies", "analysts", "experts"]
            .iter()
            .any(|word| last.eq_ignore_ascii_case(word))
            .then(|| self.verdict(last, false))?
    }

    /// `puts it at 4%` and `cut its forecast`, and not the `puts` that are options, or a firm that is `valued at` a sum.
    fn gives_a_figure(&self, subject: &str) -> bool {
        if RATES.has(self.word) {
            let after = head(&self.sentence[self.cue.end..], 2 * REACH).trim_start();
            return after.contains(" at ") && (self.word == "puts" || names::is_publisher(subject));
        }
        !self.word.ends_with(" its") || OUTLOOKS.occurs_in(self.clause_after())
    }

    fn after_according(&self, before: &str) -> Option<Attribution> {
        if VARIES.ends(before).is_some() || self.word == "data from" && TAKES_DATA.ends(before).is_some() {
            return None;
        }
        let clause = self.clause_after();
        let is_named =
            self.holds_a_name(&clause[..clause.match_indices(' ').nth(9).map_or(clause.len(), |(at, _)| at)]);
        if self.word.eq_ignore_ascii_case("per") {
            // Not the `per` of `$5 per Seat`, `per-GPU` or `Per Million Tokens`. `T. Rowe` only starts like a unit.
            let may_be_name = matches!(first_word(clause).as_bytes(), [b'A'..=b'Z'] | b"Times");
            if !self.sentence[self.cue.end..].starts_with(' ') || (starts_with_unit(clause) && !may_be_name) {
                return None;
            }
            // What follows is who says so, and not what is counted: `per 1000 people`, `per employee at Bain`.
            let opening = clause.strip_prefix("the ").unwrap_or(clause);
            let (word, opening) = (first_word(opening), opening.split('(').next().unwrap_or(opening));
            let is_counted = match word.parse::<u32>() {
                Ok(number) => !(1990..2100).contains(&number) || number == 2000,
                Err(_) => {
                    opening.len() == clause.len()
                        && word.starts_with(char::is_lowercase)
                        && !names::is_generic(word)
                        && !["its", "their"].contains(&word)
                }
            };
            if is_counted {
                return None;
            }
            let stands_alone =
                before.is_empty() || before.ends_with(" as") || before.eq_ignore_ascii_case("as");
            return ((stands_alone && is_named) || names::is_authority(head(opening, 30)))
                .then(|| self.verdict(clause, true))?;
        }
        (is_named || self.word.starts_with(['a', 'A'])).then(|| self.verdict(clause, is_named))?
    }

    fn holds_a_name(&self, phrase: &str) -> bool {
        // A capital that only starts the sentence proves nothing.
        let starts_sentence = std::ptr::eq(phrase.as_ptr(), self.sentence.as_ptr());
        let mut words =
            phrase.split(' ').map(|word| word.trim_matches(|c: char| !is_letter_or_digit(c))).enumerate();
        names::is_authority(phrase)
            || CROWDS.starts(phrase).is_none()
                && words.any(|(index, word)| {
                    names::is_proper(word)
                        && !COMMON_OPENERS.has(word)
                        && (index > 0 || !starts_sentence || is_surely_a_name(word))
                })
    }

    fn is_speaker(&self, subject: &str, last: &str) -> bool {
        let next = self.clause_after();
        let takes_object = next.starts_with(|c: char| c.is_ascii_digit() || "$~€£".contains(c))
            || ["that", "a", "an", "the"].contains(&first_word(next))
            || AMOUNT_CUES.starts(next).is_some();
        // `Prices said`, `Vendor-reported`, `Errors found in`: a capital that starts the clause proves nothing.
        let is_passive = last.ends_with('-')
            || (self.word == "found" && first_word(next) == "in" && !next.contains(" that "));
        let is_after_comma = self.sentence[..self.offset_of(subject)].ends_with(", ");
        let may_be_common = subject == last
            && !is_after_comma
            && (last.ends_with('s') || is_passive)
            && !is_surely_a_name(last);
        let is_participle = self.word.ends_with("ed")
            && (last.ends_with("'s") || ["at", "to", "by"].contains(&first_word(next)));
        let is_common = subject == last
            && (COMMON_OPENERS.has(last) || last.len() > 6 && last.ends_with("ed") && !takes_object);
        names::is_proper(last.trim_end_matches('-'))
            && !(is_participle || is_common)
            && (!may_be_common || names::is_publisher(last.trim_end_matches('-')))
            && !is_one_of_many(subject, last)
            && (takes_object || !REPORTS_OR_NOUNS.has(self.word))
    }
}

/// `The IEA's World Energy Outlook 2024`.
fn is_publishers_work(subject: &str) -> bool {
    let is_of_a_title = |word: &str| !word.starts_with(char::is_lowercase) || FUNCTION_WORDS.has(word);
    subject.split_once("'s ").is_some_and(|(who, title)| {
        let is_an_edition = title.rsplit_once(' ').is_some_and(|(_, last)| is_year(last));
        is_an_edition && names::is_publisher(who) && title.split(' ').all(is_of_a_title)
    })
}

/// `a CFO`, or `a third of CFOs`, who were asked and are no source.
fn is_one_of_many(subject: &str, last: &str) -> bool {
    let before = subject.strip_suffix(last).unwrap_or_default().trim_end();
    let is_share = last.ends_with('s') && SHARES.occurs_in(tail(before, 24));
    is_share || ["a", "an"].iter().any(|article| last_word(before).eq_ignore_ascii_case(article))
}

fn is_surely_a_name(word: &str) -> bool {
    word.ends_with("'s") || word.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
}
