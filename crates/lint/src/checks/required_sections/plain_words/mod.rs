//! Reads `required-sections` from sentences, outlines and tables. The same words, turned round, forbid a section.

mod named;
pub mod outlines;
mod parts;
mod remarks;
pub mod sentences;

use crate::wording::*;

vocabulary!(WORDS = "../wordings.txt");

pub const WORDINGS: Wordings = Wordings {
    rank: 1,
    read: |rule| sentences::read(rule, Side::Required),
    read_table: |table, context| Vec::from_iter(sentences::read_table(table).filter(|_| !context.bans)),
    read_file: outlines::required_in,
    simple: &[&WORDS],
    ..Wordings::NONE
};

/// The words that a rule about sections is made of.
const KNOWN: Class = Class::any(&[
    PLAIN, HAVE, SAY, PLACE, BEFORE, AFTER, MODIFIER, LOCATIVE, COUNT, ORDER, FOLLOW, STRUCTURE, NAMED, ASIDE,
]);

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Required,
    Forbidden,
}
