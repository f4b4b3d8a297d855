//! The grammar of rules in plain words, which each check's wordings are written in.
//!
//! Text becomes tokens whose words carry classes, from the tables in `words/rules/` and from the check's own. A wrong
//! check is far worse than a missed one, so a wording accepts a clause only when it knows every word that could
//! change the meaning: an unknown word leaves the clause unread.

mod amount;
mod arguments;
pub mod bound;
mod class;
mod clause;
mod context;
mod lexicon;
mod node;
mod parents;
mod questions;
mod reading;
mod simple;
mod titles;
mod token;
mod typed_lists;
mod vocabulary;
mod wordings;

pub use arguments::{Run, alternatives, has_idiom_length, is_code, items, quotations, runs, word_count};
pub use class::Class;
pub use clause::{RuleText, clauses, is_conditional, is_double_negative, is_qualified_by, restricts};
pub use context::Context;
pub use lexicon::*;
pub use node::{ITALIC, Node, Shape};
pub use parents::{lists_rules, retires};
pub use reading::{FileText, Reading, SectionNote};
pub use simple::WordingFile;
pub(crate) use simple::vocabulary;
pub use titles::{is_bare_title, is_familiar, title};
pub use token::{Text, Token, Tokens, ends_name, left_out_by, mentions, mentions_in};
pub use typed_lists::{as_sentences, without_marker};
pub use vocabulary::{LIMITS, Vocabulary, class_of};
pub use wordings::Wordings;
