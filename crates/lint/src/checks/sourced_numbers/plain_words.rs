//! Reads `sourced-numbers`: a rule that ties numbers to sources.

use base::words::word_groups;

use crate::wording::*;

word_groups!("rules/numbers.txt": ACCEPTS = "accepts", ESTIMATES = "estimates", FORMS = "forms", MONEY = "money", SHARES = "shares");

vocabulary!(WORDS = "wordings.txt");

pub const WORDINGS: Wordings =
    Wordings { rank: 0, read, simple: &[&WORDS], bears_gaps: true, ..Wordings::NONE };

const SOURCES: Class = Class::any(&[SOURCE, LINK]);
const WITHIN: Class = Class::any(&[SAME_PARAGRAPH, SAME_SECTION]);
const KNOWN: Class = Class::any(&[
    PLAIN, NUMBER, SOURCES, CITE, FROM, HAVE, SAY, LABEL, LACKING, SUBSET, SOURCING, COUNT, WITHIN, LOCATIVE,
    ASIDE, CONDITION, BAN,
]);
/// A demand is spread over so many clauses at most: "numbers, dates and quotes, without exception, need a source".
const MOST_CLAUSES: usize = 4;

fn read(rule: &RuleText) -> Vec<Reading> {
    let reading = rule.sentences().find_map(|sentence| read_sentence(without_examples(sentence), rule));
    Vec::from_iter(reading.filter(|_| !rule.place.is_some_and(|(nodes, at)| means_charts(nodes, at, rule))))
}

/// Whether "every figure" means every chart, as it does next to a rule for "every table".
fn means_charts(nodes: &[Node], index: usize, rule: &RuleText) -> bool {
    let mut numbers = rule.tokens.iter().filter(|word| word.is(NUMBER)).peekable();
    let is_about_exhibits = |neighbour: &Node| {
        let text = Text::new(&neighbour.text);
        let words = text.tokens();
        neighbour.parent == nodes[index].parent && words.starts(EVERY) && words.skip(EVERY).starts(PART)
    };
    numbers.peek().is_some()
        && numbers.all(|word| word.text.to_ascii_lowercase().starts_with("figure"))
        && nodes[index.saturating_sub(1)..].iter().take(3).any(is_about_exhibits)
}

/// From 数据 on in 增速、份额等数据, and from "figures" in "sizes, rates and other figures".
fn without_examples<'t, 'a>(sentence: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let (examples, rest) = sentence.split_at(sentence.find(SUCH_AS_THESE).map_or(0, |at| at + 1));
    let are_examples = examples.has(SEPARATOR)
        && !examples.has(BAN | MUST | CITE | SOURCES | EXCEPT | COLON | QUOTE | FILLER | LOCATIVE | REPORT)
        && !restricts(examples);
    if are_examples && rest.skip(SUBSET).starts(NUMBER) { rest } else { sentence }
}

fn read_sentence(sentence: &[Token], rule: &RuleText) -> Option<Reading> {
    if !sentence.has(NUMBER) || !sentence.has(SOURCES) {
        return None;
    }
    let mut starts = vec![0];
    starts.extend((0..sentence.len()).filter(|&at| sentence[at].is(BREAK)).map(|at| at + 1).take(20));
    let stretches =
        (1..=MOST_CLAUSES).flat_map(|count| (0..starts.len()).map(move |first| (first, first + count)));
    let (start, end) = stretches
        .map(|(first, after)| (starts[first], starts.get(after).map_or(sentence.len(), |next| next - 1)))
        .filter(|&(start, end)| is_demand(&sentence[start..end]) && is_general(&sentence[..start]))
        .min_by_key(|&(start, end)| (end, end - start))?;
    let (demand, rest) = (&sentence[start..end], &sentence[end..]);
    let count = source_count(demand);
    let is_subset = demand.has(SUBSET) || sentence[..start].has(SUBSET);
    // Which figures are "key" is a judgement, so a rule for them is a warning.
    if is_qualified_by(rest) || (demand.has(FROM) && count < 2) {
        return None;
    }
    let mut reading = Reading::new(is_subset || demand.has(SOFT));
    reading.is_partial = demand.iter().any(|word| FORMS.has(word.text)) && !sentence.has(OR);
    let remarks =
        Vec::from_iter(sentence.iter().filter(|it| it.is(ASIDE)).map(|aside| Text::new(aside.text)));
    let remarks = Vec::from_iter(remarks.iter().map(Text::tokens));
    let plain_remarks = || remarks.iter().filter(|remark| !remark.has(OR | BAN | EXCEPT | EXAMPLE | SOFT));
    if let Some(within) = sentence.iter().chain(plain_remarks().flatten()).find(|word| word.is(WITHIN)) {
        reading.set("within", if within.is(SAME_SECTION) { "section" } else { "paragraph" });
    }
    let labels = labels(&rule.tokens);
    let asks_for_link = |remark: &Vec<Token>| {
        remark.has(LINK) && remark.only(SOURCES | ARTICLE | MUST | CITE | HAVE | AND | DATES)
    };
    let from_source = &sentence[start + demand.until(SOURCES).len()..];
    let has_other_way = from_source[..from_source.len() - rest.len()].has(OR) || rest.skip(BREAK).starts(OR);
    if (demand.has(LINK) || plain_remarks().any(asks_for_link))
        && (!has_other_way || !labels.is_empty() && offers_no_other_source(from_source))
    {
        reading.set("require", "link");
    }
    if count > 1 {
        reading.set("min-sources", count);
    }
    if !labels.is_empty() {
        reading.set("extra-labels", labels);
    }
    if rule.tokens.split(|token| token.is(BREAK | STOP)).any(refuses_estimates) {
        reading.set("labels", Vec::<String>::new());
    }
    read_exceptions(sentence, &remarks, &mut reading);
    if let Some(others) =
        other_kinds(rule.tokens.trim(STOP)).filter(|_| !reading.values.contains_key("ignore"))
    {
        reading.set("ignore", others);
    }
    Some(reading)
}

/// Whether the "or" in these words leads straight to a label.
fn offers_no_other_source(words: &[Token]) -> bool {
    !words[words.until(OR).len()..].until(QUOTE).has(SOURCES | CITE | UNKNOWN)
}

/// Whether the clauses before a demand leave it in force for every number.
fn is_general(before: &[Token]) -> bool {
    clauses(before).all(|clause| {
        clause.only(KNOWN) && !clause.has(LACKING | BAN) || clause.has(EXCEPT) || !restricts(clause)
    })
}

fn is_demand(words: &[Token]) -> bool {
    let (Some(number), Some(source)) = (words.find(NUMBER), words.find(SOURCES)) else { return false };
    let (core, tail) = words.split_at(number.max(source) + 1);
    let tail = tail.until(EXCEPT | REASON);
    // What follows "and" or "or" asks for more, or offers a way out; it does not narrow the demand.
    let own_tail = tail.until(AND | OR | LIST_MARK | QUOTE);
    if !core.only(KNOWN | COMMA)
        || !own_tail.only(KNOWN | COMMA | AVOID)
        || tail.has(FOREIGN)
        || tail.skip(AND | OR).starts(PART)
    {
        return false;
    }
    let demand = &words[..core.len() + own_tail.len()];
    if demand.has(LACKING) || demand.has(BAN) {
        return forbids_lack(demand);
    }
    if source == number + 1 && !words[source].is(CITE) {
        // 数据来源 alone is a topic; 注明数据来源 is a demand.
        return demand.has(CITE | LABEL) && (demand.has(MUST | EVERY) || !words[source].text.is_ascii());
    }
    let source_is_verb = words[source + 1..].starts(EVERY);
    // "Every citation needs a number" asks the opposite.
    let source_is_subject =
        source < number && !words[..=source].has(CITE | HAVE | LABEL) && !words[source..number].has(LOCATIVE);
    if source_is_subject && !source_is_verb {
        return false;
    }
    let has_verb = demand.has(CITE | LABEL) && demand.len() > 2;
    source_is_verb || has_verb || demand.has(MUST) || (demand.has(EVERY) && demand.has(HAVE))
}

/// "Never give a number without a source": one word forbids and another, as in "no source, no number", says "without".
fn forbids_lack(demand: &[Token]) -> bool {
    let negatives = demand.iter().filter(|word| word.is(BAN | LACKING)).count();
    negatives == 2 && demand.has(BAN) && demand.has(LACKING) && !demand.ends(LABEL)
}

fn source_count(demand: &[Token]) -> i64 {
    const SPELLED: [&str; 4] = ["two 两 二 双", "three 三", "four 四", "five 五"];
    let counts = demand.iter().enumerate().filter(|(_, word)| word.is(COUNT)).take(5);
    let mut counts =
        counts.filter(|(at, _)| demand[at + 1..].skip(SOURCING | FILLER | ARTICLE | OR).starts(SOURCES));
    let count = counts.next().and_then(|(_, word)| {
        let lower = plain_form(word.text);
        let spelled = SPELLED.iter().zip(2..).find(|(names, _)| names.split(' ').any(|name| name == lower));
        lower.parse().ok().or(spelled.map(|(_, count)| count))
    });
    count.unwrap_or(1)
}

/// The labels that a rule offers in place of a source: `…, or mark it "unverified"`.
fn labels(tokens: &[Token]) -> Vec<String> {
    let after_source = tokens.find(SOURCES).map_or(&[][..], |at| &tokens[at + 1..]);
    let Some(way_out) = after_source.find(OR | LACKING | CONDITION) else { return Vec::new() };
    let offer = &after_source[way_out..];
    // `be marked (approx)` gives the label in its own brackets.
    let bracketed = offer.windows(2).position(|pair| pair[0].is(LABEL) && pair[1].is(ASIDE));
    let (lead, mark) = match bracketed {
        Some(at) if !offer.has(QUOTE) => (&offer[..=at], ASIDE),
        _ => (offer.until(QUOTE), QUOTE),
    };
    let verb = lead.since(BREAK | STOP);
    // `an "unverified" label`.
    let is_named_after = offer[lead.len()..].skip(mark | SEPARATOR).starts(LABEL) && verb.only(OR | PLAIN);
    if !(verb.has(LABEL | SAY) || is_named_after) || verb.iter().any(|word| word.is(BAN) && !word.is(LACKING))
    {
        return Vec::new();
    }
    let quotes = offer[lead.len()..]
        .iter()
        .take_while(|token| token.is(mark | SEPARATOR))
        .filter(|token| token.is(mark));
    let labels =
        quotes.map(|quote| quote.text.trim_matches(|c: char| "[]()（）【】, ".contains(c)).to_owned());
    labels.filter(|label| !label.is_empty()).collect()
}

/// `no estimates`, `不得估算`, `estimates are not accepted`. In `but not estimates` they need no source.
fn refuses_estimates(clause: &[Token]) -> bool {
    let written = plain_form(&clause.written());
    let Some(estimates) = ESTIMATES.find_all(&written).next() else { return false };
    let [before, after] = [&written[..estimates.start], &written[estimates.end..]].map(Text::new);
    let (before, after) = (before.tokens(), after.tokens());
    let rest = [&before[..], &after].concat();
    let unknown =
        Vec::from_iter(rest.iter().copied().filter(|word| !word.is(PLAIN | BAN | SAY | NUMBER | ALLOW)));
    let verb = match Vec::from_iter(rest.iter().filter(|word| word.is(BAN)))[..] {
        [_] if !unknown.is_empty() => return ACCEPTS.has(&unknown.written()),
        [verb] => verb,
        _ => return false,
    };
    if before.has(BAN) {
        !["not", "不用"].contains(&verb.text)
    } else {
        verb.is(AVOID) && verb.text.is_ascii()
    }
}

/// The kinds of quantity that a rule about percentages alone, or money alone, leaves out. A rule that lists or says
/// more may mean all numbers.
fn other_kinds(rule: &[Token]) -> Option<Vec<&'static str>> {
    const NEITHER: [&str; 7] =
        ["multiples", "counts", "measurements", "durations", "scores", "ranks", "plain"];
    let at = rule.find(NUMBER).filter(|&at| rule.rfind(NUMBER) == Some(at) && !rule.has(SEPARATOR | STOP))?;
    match plain_form(rule[at].text) {
        subject if SHARES.has(&subject) => Some([&NEITHER[..], &["money", "magnitudes"]].concat()),
        subject => MONEY.has(&subject).then(|| [&NEITHER[..], &["percentages"]].concat()),
    }
}

/// An exception that the check cannot make turns the rule into a warning.
fn read_exceptions(sentence: &[Token], remarks: &[Vec<Token>], reading: &mut Reading) {
    reading.soft |= sentence.iter().any(Token::frees_a_part);
    let mut ignored = Vec::new();
    for clause in
        clauses(sentence).chain(remarks.iter().map(Vec::as_slice)).filter(|clause| clause.has(EXCEPT))
    {
        let excepted = if clause.ends(EXCEPT) { clause } else { clause.since(EXCEPT) };
        // The end of 除…外 is in too many other words to be in a table.
        let excepted =
            excepted.split_last().filter(|(last, _)| last.text == "外").map_or(excepted, |(_, rest)| rest);
        let kinds = [(SCORES, "scores"), (DURATIONS, "durations")];
        ignored.extend(kinds.iter().filter(|(class, _)| excepted.has(*class)).map(|(_, kind)| *kind));
        reading.soft |= !excepted.only(PLAIN | EXCEPT | SCORES | DURATIONS | DATES | LABEL | QUOTE);
    }
    if !ignored.is_empty() {
        reading.set("ignore", ignored);
    }
}
