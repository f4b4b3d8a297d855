//! Reads `required-sections` and `forbidden-sections` from a sentence that names the titles.

use base::words::word_groups;

use super::named::{Named, bare, quoted};
use super::remarks::SectionRemarks;
use super::{KNOWN, Side};
use crate::wording::*;

word_groups!("rules/sections.txt":
    ADDS = "adds",
    ALWAYS_SECTIONS = "always-sections",
    REQUIRED_COLUMNS = "required-columns",
    SECTION_COLUMNS = "section-columns",
    YES = "yes",
);

pub fn read(rule: &RuleText, wanted: Side) -> Vec<Reading> {
    let read = |(before, words): (&[Token], &[Token])| {
        let node = rule.place.map(|(_, at)| at);
        let (side, reading) = read_demand(before, words, node).or_else(|| read_headings(before, words))?;
        (side == wanted).then(|| Reading { start: words[0].start, ..reading })
    };
    rule.sentences().flat_map(demands).filter_map(read).collect()
}

/// A list of headings as Markdown writes them needs no verb: "Four headings: `## A`, `## B`, …".
fn read_headings(before: &[Token], words: &[Token]) -> Option<(Side, Reading)> {
    let (lead, list) = words.split_at(words.find(CODE)?);
    let headings = list.iter().filter(|word| word.is(CODE));
    let titles: Vec<_> = headings.map(|it| title(it.text.strip_prefix("## ")?)).collect::<Option<_>>()?;
    let fits = titles.len() > 1
        && list.only(CODE | COMMA | LIST_MARK | AND)
        && lead.trim(COLON).ends(SECTION)
        && lead.has(COUNT | MUST | PRESET)
        && ![before, lead].iter().any(|words| restricts(words) || words.has(BAN | OMIT | EXAMPLE | UNDO));
    fits.then(|| (Side::Required, required(titles, lead.has(ORDER), lead.has(SOFT))))
}

/// A table with a column of sections, and one that says whether each is required.
pub fn read_table(table: &Node) -> Option<Reading> {
    let mut rows = table.rows();
    let header = rows.next()?;
    let named = header.iter().position(|cell| SECTION_COLUMNS.has(&plain_form(cell)))?;
    let asked = header
        .iter()
        .position(|cell| REQUIRED_COLUMNS.has(plain_form(cell).trim_end_matches(['?', '？'])))?;
    let wanted = rows.filter(|row| row.get(asked).is_some_and(|cell| YES.has(&plain_form(cell))));
    let titles: Vec<String> = wanted
        .map(|row| title(row.get(named)?.trim_matches(['`', '#', '"', '“', '”'])))
        .collect::<Option<_>>()?;
    (!titles.is_empty()).then(|| required(titles, false, false))
}

/// The parts of a sentence from each clause that has a verb of its own, each after the words before it.
/// They end where something restricts them.
fn demands<'t, 'a>(sentence: &'t [Token<'a>]) -> impl Iterator<Item = (&'t [Token<'a>], &'t [Token<'a>])> {
    let opens = move |at: &usize| {
        let clause = sentence[*at..].iter().take_while(|word| word.is(PLAIN | BAN | PLACE | LOCATIVE | HAVE));
        sentence[at - 1].is(BREAK)
            && clause.take(8).any(|word| word.is(BAN | MUST | HAVE) && word.text != "with")
    };
    let mut starts = vec![0];
    starts.extend((1..sentence.len()).filter(opens).take(8));
    starts.push(sentence.len());
    (0..starts.len() - 1)
        .map(move |part| (starts[part], starts[part + 1]))
        .take_while(|&(start, _)| !restricts(&sentence[..start]))
        .map(|(start, end)| (&sentence[..start], sentence[start..end].trim(BREAK)))
}

fn read_demand(before: &[Token], words: &[Token], node: Option<usize>) -> Option<(Side, Reading)> {
    let named = if words.has(QUOTED | CODE) { quoted(words) } else { bare(words) }?;
    let lead = named.lead.as_slice();
    let predicate = named.tail.until(BREAK | REASON);
    if named.titles.is_empty() || !is_plain_demand(&named, predicate) {
        return None;
    }
    // With no verb before the titles, it comes after them: "A Risks section is required".
    let frame = [lead, if lead.has(BAN | MUST | HAVE) { &[] } else { predicate }].concat();
    let negated = frame.iter().any(|word| word.is(BAN) && !word.is(OMIT));
    let omits = frame.has(OMIT);
    let all = [lead, predicate].concat();
    if !are_titles(&named, &all) {
        return None;
    }
    if negated != omits {
        // 这类总结段 only says what the titles have in common.
        let kinds = if predicate.starts(SUCH_AS_THESE) { TITLE } else { Class::NONE };
        let is_whole = predicate.only(KNOWN | SECTION | BAN | SUCH_AS_THESE | kinds);
        let place = before.trim(BREAK).since(BREAK);
        let place = if place.has(AFTER) && place.only(KNOWN | SECTION) { place } else { &[] };
        // "Don't put Sources before Risks" is about order, and 缺少风险章节 describes a fault.
        let is_ban = !named.ordered
            && !all.has(BEFORE | OPENING)
            && !takes_for_granted(lead, &all)
            && (negated || lead.skip(FILLER).starts(BAN));
        return (is_whole && is_ban)
            .then(|| (Side::Forbidden, forbidden(&named.titles, &[place, &all].concat(), all.has(SOFT))));
    }
    let is_asked = frame.has(MUST | OMIT)
        || frame.skip(PLAIN | MODIFIER).starts(HAVE)
        || (frame.has(HAVE | EVERY) && frame.has(REPORT | PLACE));
    // "Write it in the Risks section" takes the section for granted.
    let only_places = lead.trim(ARTICLE).ends(LOCATIVE) && !named.ordered;
    // “结论”最后再写 says when to write it.
    let only_times = predicate.ends(SAY) && predicate.iter().any(|word| word.text == "再");
    // No key says where a section stands.
    let is_partial = named.titles.len() == 1 && all.has(PLACE | OPENING);
    let SectionRemarks { titles, notes, unread } = SectionRemarks::read(&named, predicate, node);
    let is_demand = is_asked && !only_places && !only_times && !titles.is_empty();
    let reading = required(titles, named.ordered || words.has(ORDER), all.has(SOFT));
    is_demand.then_some((Side::Required, Reading { is_partial, notes, unread, ..reading }))
}

/// "Don't put the Risks section at the end" and "don't copy a Risks section" leave the section itself alone.
fn takes_for_granted(lead: &[Token], frame: &[Token]) -> bool {
    let is_definite =
        lead.last().is_some_and(|word| word.is(REPLACE) || word.text.eq_ignore_ascii_case("the"));
    // Words for a report, such as "copy" and "draft", are verbs straight after "don't".
    let has_other_verb = lead.windows(2).any(|pair| {
        pair[0].is(NEGATION)
            && !pair[0].is(AVOID)
            && pair[1].is(REPORT)
            && !pair[1].is(SAY)
            && pair[1].text.is_ascii()
    });
    let adds = lead.iter().any(|word| ADDS.has(&plain_form(word.text)));
    (is_definite && frame.has(PLACE) && !adds) || has_other_verb
}

/// Whether the words around the titles say no more than that the sections are wanted or unwanted.
fn is_plain_demand(named: &Named, predicate: &[Token]) -> bool {
    let lead = named.lead.as_slice();
    let subject = lead.until(BAN | MUST | HAVE | SAY | OMIT);
    let is_about_a_section =
        subject.has(SECTION) && subject.len() < lead.len() && !subject.has(AFTER | BEFORE);
    // "Add a Risks section listing the three largest" may go on to say what is in it; "The Risks section must be
    // short" asks for no section.
    let knows_predicate = if lead.has(HAVE | OMIT) {
        !(predicate.skip(SECTION).starts(LOCATIVE) && predicate.has(UNKNOWN))
    } else {
        predicate.only(KNOWN | SECTION | BAN | OMIT | SUCH_AS_THESE) && !predicate.has(MODIFIER)
    };
    let is_narrowed = predicate.has(CONDITION | FOREIGN)
        || named.tail.has(ALLOW | EXCEPT)
        || is_qualified_by(&named.tail[predicate.len()..]);
    lead.only(KNOWN | BAN | OMIT | SECTION | COLON | EXAMPLE)
        && knows_predicate
        && !is_about_a_section
        && !is_narrowed
}

/// Unless the rule says "section", what a report must have may as well be content: only usual titles count then.
fn are_titles(named: &Named, frame: &[Token]) -> bool {
    let is_usual = |title: &&String| {
        // `本报告不构成投资建议` is a sentence.
        if named.is_quoted {
            is_familiar(title) && !mentions(title, NEGATION)
        } else {
            class_of(title).meets(TITLE)
        }
    };
    let usual = named.titles.iter().filter(is_usual).count();
    // "Start with the conclusion" says what to say first.
    let is_advice = matches!(&named.titles[..], [only] if only.starts_with(|c: char| c.is_ascii_lowercase()))
        && !named.is_quoted
        && !frame.has(REPORT | STRUCTURE);
    let is_evident = match frame.has(BAN) {
        true if frame.has(HAVE) && frame.has(PLACE) => usual == named.titles.len(),
        // In quotation marks, it may be the word that is banned.
        true => {
            !named.is_quoted
                && frame.has(HAVE | SAY)
                && !frame.has(OMIT)
                && !named.tail.has(BREAK)
                && named.titles.iter().all(|title| ALWAYS_SECTIONS.has(&plain_form(title)))
        }
        false => frame.has(REPORT | PLACE | STRUCTURE) && usual * 2 >= named.titles.len() && !is_advice,
    };
    named.is_heading || frame.has(SECTION) || is_evident
}

pub fn required(titles: Vec<String>, ordered: bool, soft: bool) -> Reading {
    let mut reading = Reading::new(soft);
    if !titles.is_empty() {
        reading.set("sections", titles);
    }
    if ordered {
        reading.set("ordered", true);
    }
    reading
}

pub fn forbidden(titles: &[String], frame: &[Token], soft: bool) -> Reading {
    // A ban on a summary at the end would also hit "Executive summary" at the top.
    let is_too_wide = frame.has(PLACE) && titles.iter().any(|title| title.eq_ignore_ascii_case("summary"));
    let mut reading = Reading::new(soft || is_too_wide);
    let titles = titles.iter().flat_map(|title| title.split('|')).flat_map(alternatives);
    reading.set("sections", titles.collect::<Vec<_>>());
    if frame.has(AFTER) && frame.has(STRUCTURE | REPORT | SECTION) {
        reading.set("closing", true);
    }
    reading
}
