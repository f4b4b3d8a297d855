//! Reads the checks on what a report holds: `timeline`, `required-topic`, `required-terms` and `required-fields`.

use super::Reading;
use super::arguments::{items, word_count};
use super::clause::{Rule, is_qualified_by, restricts};
use super::lexicon::*;
use super::phrase::alternatives;
use super::reasoning::{KNOWN, quotations};
use super::token::{Token, Tokens};
use crate::words;

const LONGEST_TOPIC: usize = 6;

pub fn read(rule: &Rule) -> Vec<Reading> {
    [timeline, topic, terms, fields].iter().filter_map(|read| rule.sentences().find_map(read)).collect()
}

fn triggers(group: &str) -> Vec<&'static str> {
    words::group(include_str!("../../../words/rules/triggers.txt"), group).collect()
}

/// "Give a timeline whenever funding comes up".
fn timeline(sentence: &[Token]) -> Option<Reading> {
    let at = sentence.find(TIMELINE)?;
    let after = sentence[at..].until(BREAK);
    let (demand, rest) = sentence.split_at(at + after.len());
    let is_asked = demand.has(MUST | HAVE | CITE) && !after.has(MUST) || after.has(MUST) && after.ends(MUST);
    if !is_asked
        || !demand.only(KNOWN | TIMELINE | FUNDING | CADENCE | CONDITION | QUOTED)
        || is_qualified_by(rest)
    {
        return None;
    }
    let mut when = quotations(&demand[..at]);
    if !when.is_empty() && !demand.has(CONDITION) || when.is_empty() && !demand.has(FUNDING | CADENCE) {
        return None;
    }
    let mut reading = Reading::new("timeline", demand.has(SOFT));
    if !(when.is_empty() && demand.has(FUNDING) && demand.has(CADENCE)) {
        let named =
            [(FUNDING, "funding"), (CADENCE, "cadence")].into_iter().filter(|(class, _)| demand.has(*class));
        when.extend(named.flat_map(|(_, group)| triggers(group)).map(str::to_owned));
        reading.set("when", when);
    }
    Some(reading)
}

/// 必须单独讨论…, "Always discuss … separately".
fn topic(sentence: &[Token]) -> Option<Reading> {
    let adverb = sentence.find(SEPARATELY)?;
    let (lead, topic, rest) = if sentence[adverb + 1..].starts(DISCUSS) {
        let topic = sentence[adverb + 2..].until(BREAK | ASIDE);
        (&sentence[..adverb], topic, &sentence[adverb + 2 + topic.len()..])
    } else {
        let verb = sentence[..adverb].rfind(DISCUSS).filter(|_| sentence[adverb].text.is_ascii())?;
        (&sentence[..verb], &sentence[verb + 1..adverb], &sentence[adverb + 1..])
    };
    let name = topic.skip(ARTICLE).written();
    let mut when = quotations(lead);
    if lead.has(COMPANY) {
        when.extend(triggers("company").into_iter().map(str::to_owned));
    }
    // "Discuss each competitor separately" and "A and B separately" ask to keep things apart.
    let fits = lead.only(KNOWN | COMPANY | CONDITION | QUOTED | DISCUSS)
        && lead.has(MUST)
        && (!lead.has(CONDITION) || !when.is_empty())
        && (1..=LONGEST_TOPIC).contains(&word_count(&name))
        && !topic.has(EVERY | SEPARATOR | FOREIGN | FOLLOWING | CONDITION)
        && rest.until(BREAK).only(ASIDE)
        && !is_qualified_by(rest.skip(ASIDE));
    fits.then(|| {
        let mut reading = Reading::new("required-topic", lead.has(SOFT));
        reading.set("topic", name);
        if !when.is_empty() {
            reading.set("when", when);
        }
        reading
    })
}

/// `The "Customer" section must mention "…" and "…", each with a share`.
fn terms(sentence: &[Token]) -> Option<Reading> {
    let verb = sentence.find(MENTION)?;
    let (lead, object) = (&sentence[..verb], &sentence[verb + 1..]);
    let tail = object.skip(QUOTED | COMMA | LIST_MARK | AND);
    let quoted = quotations(&object[..object.len() - tail.len()]);
    let terms: Vec<_> = quoted.iter().flat_map(|quote| alternatives(quote)).collect();
    let section = lead.iter().find(|word| word.is(QUOTED | TITLE)).filter(|_| lead.has(SECTION));
    let knows_lead =
        lead.only(if section.is_some() { PLAIN | LOCATIVE | SECTION | QUOTED | TITLE } else { PLAIN });
    let knows_tail = tail.only(KNOWN | SHARE | COUNT | WORDING) || tail.starts(COUNT) && tail.has(SHARE);
    let is_everywhere = section.is_some() || lead.has(REPORT) || tail.has(SHARE);
    (knows_lead && knows_tail && is_everywhere && lead.has(MUST) && !terms.is_empty() && !tail.has(OR)).then(
        || {
            let mut reading = Reading::new("required-terms", lead.has(SOFT));
            reading.set("terms", terms);
            if tail.has(SHARE) {
                reading.set("each-with", "share");
            }
            if let Some(section) = section {
                reading.set("in-section", section.text);
            }
            reading
        },
    )
}

/// "Front matter must have reader, use and decision".
fn fields(sentence: &[Token]) -> Option<Reading> {
    let at = sentence.find(FRONT_MATTER)?;
    let verb = at + sentence[at..].find(HAVE | FIELD | CITE | COLON)?;
    let list = sentence[verb..].skip(HAVE | FIELD | CITE | COLON | FOLLOWING | ARTICLE);
    let lead = &sentence[..sentence.len() - list.len()];
    let list = list.trim(FIELD | COUNT | ARTICLE);
    let names: Vec<_> = items(list).iter().map(|item| item.skip(ARTICLE).written()).collect();
    let is_name =
        |name: &String| !name.is_empty() && !name.contains([' ', ':', '：']) && word_count(name) <= 3;
    let fits = lead.only(KNOWN | FRONT_MATTER | FIELD | COLON | PLACE)
        && lead.has(MUST | EVERY)
        && !names.is_empty()
        && names.iter().all(is_name)
        && (names.len() > 1 || list.has(QUOTE))
        && !list.has(OR | BAN | CONDITION)
        && !restricts(&sentence[..at]);
    fits.then(|| {
        let mut reading = Reading::new("required-fields", lead.has(SOFT));
        reading.set("fields", names);
        reading
    })
}
