//! Reads `dashes`: a ban on them, on runs of them, or a limit.

use crate::wording::*;

vocabulary!(WORDS = "wordings.txt": DASHES PUNCTUATION IN_A_ROW);

pub const WORDINGS: Wordings = Wordings { rank: 4, read, bears_gaps: true, ..Wordings::NONE };

const KNOWN: Class =
    Class::any(&[PLAIN, DASHES, PUNCTUATION, BAN, SAY, LOCATIVE, WHOLE, ASIDE, QUOTE, IN_A_ROW]);
const PLACES: Class = Class::any(&[SENTENCE, PARAGRAPH, WHOLE]);

fn read(rule: &RuleText) -> Vec<Reading> {
    let Some(rule) = &rule.in_words_of(&WORDS) else { return Vec::new() };
    let sentences: Vec<_> = rule.sentences().skip_while(|sentence| !sentence.has(DASHES)).take(6).collect();
    let Some(first) = sentences.first() else { return Vec::new() };
    let Some(at) = first.find(DASHES) else { return Vec::new() };
    let start = first[..at].rfind(BREAK).map_or(0, |mark| mark + 1);
    let (before, clause) = (&first[..start], first[start..].until(BREAK));
    let rest = &first[start + clause.len()..];
    // A plain "dash" may be the hyphen of a name or number, or a list's marker: "Slugs: no dashes".
    let may_be_hyphen = first[at].text.to_ascii_lowercase().starts_with("dash");
    let offer = before.trim(COMMA).since(BREAK);
    let is_other_choice = offer.starts(SAY) && offer.has(UNKNOWN) && !offer.has(PUNCTUATION);
    let has_other_topic = before.has(UNKNOWN) || rule.context.narrow && !rule.context.bans;
    if is_other_choice
        || (may_be_hyphen && has_other_topic)
        || restricts(before)
        || before.has(TITLE | DATES | NUMBER)
        || is_qualified_by(rest)
    {
        return Vec::new();
    }
    let is_banned = is_banned(before, clause, rest, rule);
    // A limit may follow in words of its own, unless the rule has turned to something else by then.
    let is_topic = is_banned || clause.only(KNOWN | UNDO);
    let later = sentences[1..].iter().flat_map(|sentence| sentence.split(|word| word.is(COMMA | DASH)));
    let others: Vec<_> = clauses(rest).chain(later).collect();
    let on_topic = others.iter().take_while(|other| !(other.has(PUNCTUATION) && other.has(AMOUNT)));
    let found = limit(clause).or_else(|| on_topic.filter(|_| is_topic).find_map(|other| limit(other)));
    let asides = || first.iter().filter(|word| word.is(ASIDE));
    let has_unread_limit =
        others.iter().any(|other| other.has(AMOUNT) && other.has(PER) && !other.has(PUNCTUATION))
            || asides().any(|aside| aside.text.contains(|c: char| c.is_ascii_digit()));
    let (max, per) = match found {
        Some(limit) => limit,
        None if !is_banned || has_unread_limit => return Vec::new(),
        None if clause.has(IN_A_ROW) => (1, if clause.has(SENTENCE) { "sentence" } else { "paragraph" }),
        None => (0, "report"),
    };
    let soft = first[..start + clause.len()].has(SOFT)
        || clause.has(EXCEPT)
        || others.iter().any(|other| other.has(EXCEPT | ALLOW) && !other.has(PUNCTUATION))
        || asides().any(|aside| mentions(aside.text, EXCEPT | ALLOW));
    let mut reading = Reading::new(soft);
    reading.set("max", max);
    if max > 0 {
        reading.set("per", per);
    }
    let is_swap = offer.starts(SAY | PREFER) && offer.last().is_some_and(is_en_dash);
    if is_swap || others.iter().any(|other| asks_for_en_dashes(other)) {
        reading.set("en-dashes", false);
    }
    vec![reading]
}

/// "Use spaced en dashes instead", but not "use en dashes for ranges".
fn asks_for_en_dashes(clause: &[Token]) -> bool {
    let is_for_asides = clause.iter().any(|word| ["spaced", "instead"].contains(&word.text));
    clause.starts(SAY | PREFER) && clause.until(INSTEAD).iter().any(is_en_dash) && is_for_asides
}

fn is_en_dash(word: &Token) -> bool {
    word.is(PUNCTUATION) && word.text.to_lowercase().starts_with("en")
}

fn is_banned(before: &[Token], clause: &[Token], rest: &[Token], rule: &RuleText) -> bool {
    let clause = clause.until(EXCEPT | REASON);
    let known = LACKING | if clause.has(IN_A_ROW) { KNOWN | PLACES } else { KNOWN };
    let (lead, tail) = clause.split_at(clause.until(DASHES).len());
    let bans = clause.iter().filter(|word| word.is(BAN) && word.text != "nor").count();
    if clause.has(INSTEAD | REPLACE | WITH) && bans == 0 {
        // The dash must be what gives way.
        let gives_way = lead.has(INSTEAD)
            || !lead.has(PUNCTUATION | WITH) && tail.has(WITH | TOWARD) && tail.has(PUNCTUATION);
        return gives_way && clause.only(known | INSTEAD | REPLACE | WITH | TOWARD);
    }
    // Other kinds of writing may stand in the same list.
    let is_known = |item: &[Token]| item.only(known | STYLE) || !item.has(DASHES | BAN | LOCATIVE | PART);
    // "Never use dashes for lists" bans one use.
    let names_a_use = tail.iter().any(|word| word.text == "list")
        || tail.has(SAY) && tail.has(PUNCTUATION) && !tail.has(AND);
    // "Never use hyphens as dashes" bans the hyphens.
    let is_stood_in_for = lead.has(PUNCTUATION) && !lead.since(PUNCTUATION).has(SEPARATOR);
    if !clause.split(|word| word.is(LIST_MARK)).all(is_known) || names_a_use || is_stood_in_for {
        return false;
    }
    if bans > 0 || lead.ends(LACKING) || clause.iter().any(|word| word.text.eq_ignore_ascii_case("neither")) {
        let opens_item = |at: usize| at > 0 && clause[at - 1].is(SEPARATOR);
        return bans <= 1 || (1..clause.len()).filter(|&at| clause[at].is(BAN)).all(opens_item);
    }
    if clause.has(SAY | MUST | WITH | PREFER) && !clause.has(IN_A_ROW) {
        return false;
    }
    // With no verb of its own, the clause is an entry of a list or the label of what follows.
    let opening = before.trim(BREAK).until(COLON);
    let is_listed =
        opening.has(BAN) && opening.only(KNOWN | WORDING | STYLE | COMMA) && !before.has(WITH | PREFER);
    let next = rest.skip(BREAK).until(BREAK);
    let is_ruled_out = next.has(BAN | LACKING) && next.only(PLAIN | BAN | LACKING | SAY)
        || next.has(REPLACE | WITH) && next.has(PUNCTUATION) && !next.has(DASHES | BAN);
    is_listed || is_ruled_out || rule.context.bans && before.is_empty() && !rest.has(UNDO | ALLOW)
}

/// "At most two per 1,000 words", 每段最多一个.
fn limit(clause: &[Token]) -> Option<(i64, &'static str)> {
    if !clause.only(bound::KNOWN | DASHES | PLACES | PER | LOCATIVE | QUOTE | COLON) {
        return None;
    }
    let is_span = |at: usize| clause[at + 1..].starts(UNIT);
    let figures = (0..clause.len()).filter(|&at| clause[at].is(AMOUNT) && !clause[at + 1..].starts(PLACES));
    let (spans, counts): (Vec<_>, Vec<_>) = figures.partition(|&at| is_span(at));
    let [count] = counts[..] else { return None };
    let max = bound::read(clause, bound::amount_of(&clause[count])?)?.max.filter(|max| *max >= 0)?;
    match spans[..] {
        [span] => {
            let words = bound::amount_of(&clause[span])?.value;
            (words > 0 && 1000 % words == 0).then(|| (max.saturating_mul(1000 / words), "1000-words"))
        }
        [] if clause.has(SENTENCE) => Some((max, "sentence")),
        [] if clause.has(PARAGRAPH) => Some((max, "paragraph")),
        [] => Some((max, "report")),
        _ => None,
    }
}
