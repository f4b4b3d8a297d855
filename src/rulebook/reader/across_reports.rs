//! Reads the checks that compare reports: `traceable-numbers` and `copied-text`.

use super::Reading;
use super::clause::{Rule, is_qualified_by};
use super::lexicon::*;
use super::reasoning::KNOWN;
use super::token::{Token, Tokens};

pub fn read(rule: &Rule) -> Vec<Reading> {
    let demands = || {
        let split = rule.sentences().map(|sentence| sentence.split_at(sentence.until(BREAK).len()));
        split.filter(|(_, rest)| !is_qualified_by(rest) && !rest.has(EXCEPT)).map(|(demand, _)| demand)
    };
    let traced = demands().find(|demand| asks_to_trace(demand)).map(|demand| ("traceable-numbers", demand));
    let copied = demands().find(|demand| bans_copying(demand)).map(|demand| ("copied-text", demand));
    traced.into_iter().chain(copied).map(|(check, demand)| Reading::new(check, demand.has(SOFT))).collect()
}

fn asks_to_trace(demand: &[Token]) -> bool {
    [NUMBER, ORIGIN, AGREE, MUST].iter().all(|class| demand.has(*class))
        && demand.only(KNOWN | NUMBER | ORIGIN | AGREE | TITLE)
}

fn bans_copying(demand: &[Token]) -> bool {
    [COPY, OTHER_REPORT].iter().all(|class| demand.has(*class))
        && demand.iter().filter(|word| word.is(BAN)).count() == 1
        && demand.only(KNOWN | BAN | COPY | OTHER_REPORT | PART | SECTION)
        && demand.iter().all(|word| !word.is(PART) || word.text.starts_with("paragraph"))
}
