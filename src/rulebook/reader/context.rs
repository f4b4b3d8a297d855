//! What a heading, lead-in or parent item means for the rules below it.

use super::clause::{Rule, clauses, is_conditional, is_double_negative};
use super::lexicon::*;
use super::node::{Node, Shape};
use super::token::{Token, Tokens, mentions};

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The rules below hold in some situations only, are not about reports, or are examples.
    pub restricted: bool,
    /// The parent is a bare "Never:", which each item completes.
    pub negated: bool,
    /// The parent bans what the items quote.
    pub bans: bool,
    /// The parent says that the items are words, so they need no quotation marks.
    pub names_words: bool,
    pub soft: bool,
    pub sentence_start: bool,
    /// The parent may name a part of a report, so a length that names no subject may be that part's.
    pub narrow: bool,
}

impl Context {
    pub const RESTRICTED: Context = Context {
        restricted: true,
        negated: false,
        bans: false,
        names_words: false,
        soft: false,
        sentence_start: false,
        narrow: false,
    };

    /// The context of the children of `node`.
    pub fn below(self, node: &Node, rule: &Rule) -> Context {
        if node.children.is_empty() {
            return Context::default();
        }
        let is_general = node.shape == Shape::Heading(1)
            || rule
                .seen_with(LIMITS)
                .tokens
                .only(PLAIN | RULE | FORMAT | SIZE | MEASURING | COLON | STOP | AMOUNT);
        Context { narrow: self.narrow || !is_general, ..self.set_by(node, rule) }
    }

    fn set_by(self, node: &Node, rule: &Rule) -> Context {
        let lead = rule.tokens.trim(STOP).since(STOP | QUESTION);
        let announces = node.shape != Shape::Paragraph || lead.ends(COLON) || lead.has(FOLLOWING);
        // A file's title names the project, whatever words it uses.
        if announces && node.shape != Shape::Heading(1) && limits_children(lead) {
            return Context::RESTRICTED;
        }
        let words = lead.trim(COLON | ASIDE);
        if bans_what_follows(words) {
            return Context {
                restricted: false,
                negated: words.has(NEGATION) && words.only(BAN | FILLER | FOLLOWING | EVERY | REPORT),
                bans: true,
                names_words: words.has(WORDING | SPEAK | SENTENCE_START),
                soft: lead.has(SOFT | EXCEPT),
                sentence_start: words.has(SENTENCE_START),
                narrow: false,
            };
        }
        // A label such as "Verbs:" groups the entries of a list of banned words.
        let groups = words.len() <= 6 && words.ends(WORDING) && !words.has(PREFER | SAY | WITH | MUST | UNDO);
        if groups && self.bans {
            Context { negated: false, names_words: true, ..self }
        } else {
            Context::default()
        }
    }
}

fn limits_children(lead: &[Token]) -> bool {
    let is_about_headings = lead.starts(HEADING) && lead.only(HEADING | RULE | FORMAT | WORDING | COLON);
    is_about_headings
        || lead.starts(EXCEPT)
        || lead.has(FOREIGN | SPECIMEN | RETIRED | ALLOW | PART)
        || clauses(lead).any(is_conditional)
}

fn bans_what_follows(lead: &[Token]) -> bool {
    if !lead.has(BAN) || lead.has(QUOTE | UNDO | SECTION | PREFER) {
        return false;
    }
    let known =
        PLAIN | BAN | SAY | WORDING | SENTENCE_START | SUCH_AS_THESE | LOCATIVE | CONDITION | EXAMPLE | ASIDE;
    let Some(clause) = clauses(lead).filter(|clause| clause.has(BAN)).last() else { return false };
    let verb = &clause[clause.until(BAN).len()..];
    let describes_words = clause.has(WORDING) && (verb.starts(AVOID) || verb.skip(BAN | FILLER).starts(SAY));
    !is_double_negative(verb) && (clause.only(known) || describes_words)
}

/// Whether a table's header says that its rows are rules.
pub fn lists_rules(table: &Node) -> bool {
    let header = table.rows().next().unwrap_or_default().join("; ");
    mentions(&header, RULE) && !mentions(&header, CONDITION | SPECIMEN | FOREIGN)
}

/// Whether a comment marks an entry as no longer in force: `<!-- status: superseded -->`.
pub fn retires(html: &str) -> bool {
    let status = html.split_once("status:").or_else(|| html.split_once("状态："));
    status
        .is_some_and(|(_, value)| word_at(&value.trim_start().to_ascii_lowercase(), COMMON).1 & RETIRED != 0)
}
