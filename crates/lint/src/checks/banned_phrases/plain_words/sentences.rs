//! Reads `banned-phrases` from sentences. A quotation is banned only if the words around it say so.

use base::words::word_groups;
use document::chars::is_han;

use super::bare_lists::{add_bare, inline_list};
use super::frame::{KNOWN, governing_ban, is_gloss, qualified};
use super::phrase::{Bans, Manner, holds};
use crate::wording::*;

word_groups!("rules/phrases.txt": ADDING = "adding");

const MOST_HINTS: usize = 5;

pub fn read(rule: &RuleText, bans: &mut Bans) {
    let before = bans.len();
    let mut context = rule.context;
    for sentence in rule.sentences() {
        let continues = bans.len() > before;
        if sentence.has(QUOTE) {
            let (first, (ban, allowed)) = (bans.len(), split_exceptions(sentence));
            read_sentence(ban, context, continues, bans);
            bans.allow(first, allowed.iter().filter(|word| word.is(QUOTE)).map(|quote| quote.text));
        } else {
            read_unquoted(sentence, bans);
        }
        // The parent's verb reaches the start of an item, not the comments that follow.
        context = Context::default();
    }
}

/// A sentence without its last clause, and that clause, if it only lists phrases to except: `, except "…"`, `，“…”除外`.
fn split_exceptions<'t, 'a>(sentence: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    const LISTING: Class = Class::any(&[QUOTE, SEPARATOR, ARTICLE, FILLER, LOCATIVE, WORDING, SUCH_AS_THESE]);
    let start = match sentence.ends(EXCEPT) {
        true => sentence.rfind(COMMA),
        false => sentence.rfind(EXCEPT).filter(|&at| sentence[at + 1..].ends(QUOTE)),
    };
    let (ban, clause) = sentence.split_at(start.unwrap_or(sentence.len()));
    match ban.has(QUOTE) && clause.has(QUOTE) && clause.only(LISTING | EXCEPT) {
        true => (ban.trim(COMMA), clause),
        false => (sentence, &[]),
    }
}

fn read_sentence(sentence: &[Token], context: Context, continues: bool, bans: &mut Bans) {
    // "Summary: never write …" holds for that section only.
    let label = sentence.until(COLON);
    if label.len() < sentence.len() && !label.is_empty() && label.only(TITLE | HEADING) {
        return;
    }
    let runs = runs(sentence);
    let mut open_pair = None;
    for (index, run) in runs.iter().enumerate() {
        let previous = index.checked_sub(1).map(|index| &runs[index]);
        let next = runs.get(index + 1);
        if restricts(if previous.is_none() { run.lead } else { run.lead.since(BREAK) }) {
            return;
        }
        // `… in the "Summary" section` holds for that section only.
        let names_a_place =
            run.tail.has(LOCATIVE) && run.tail.only(LOCATIVE | ARTICLE | EVERY | SECTION | NAMED);
        if next.is_some() && names_a_place && !run.lead.since(BREAK).has(REPLACE) {
            return;
        }
        // In 拒绝“客气话”：不要“…” the first quotation names the kind.
        if run.tail.starts(COLON) && run.tail.has(BAN | EXAMPLE) && next.is_some() {
            continue;
        }
        // 不要用“甲”，要用“乙”来算 chooses between two methods.
        let has_purpose = |next: &Run| next.tail.starts(FILLER) && next.tail.until(BREAK).len() > 1;
        if next.is_some_and(|next| next.lead.ends(SAY) && has_purpose(next))
            && !run.lead.has(WORDING | SPEAK)
            && !has_stock(run.quotes)
        {
            continue;
        }
        if let Some(manner) = open_pair
            .take()
            .filter(|_| run.lead.len() == 1)
            .and_then(|manner| qualified(run.tail, manner))
            .or_else(|| contrasted(run, previous, continues || context.names_words))
        {
            // In `"a" to "b", "c" to "d"` the run between the two links ends with a word to keep.
            let starts_next_pair = next.is_some() && run.tail.starts(VERSUS | INSTEAD);
            let quotes = if starts_next_pair { run.quotes.until(SEPARATOR) } else { run.quotes };
            let follows_pair = previous.is_some_and(|kept| kept.lead.starts(VERSUS | INSTEAD));
            let kept =
                previous.map(|kept| if follows_pair { kept.quotes.since(SEPARATOR) } else { kept.quotes });
            add(quotes, kept, manner, bans);
            open_pair = Some(manner).filter(|_| starts_next_pair && quotes.len() < run.quotes.len());
        } else if let Some(manner) = banned_afterwards(run, next.is_some(), previous.is_none())
            .or_else(|| banned_before(run))
            .or_else(|| searched_for(run, context))
            .or_else(|| replaced(run).filter(|_| next.is_some()))
            .or_else(|| listed(run, context).filter(|_| previous.is_none()))
        {
            let replacement = next
                .filter(|next| offers_replacement(next.lead))
                .or(previous.filter(|kept| is_offered_before(kept, run)));
            add(run.quotes, replacement.map(|it| it.quotes), manner, bans);
        }
    }
    read_asides(sentence, bans);
}

/// `Never write "…"`, `Avoid filler such as "…"`.
fn banned_before(run: &Run) -> Option<Manner> {
    let (manner, names_words) = governing_ban(run.lead)?;
    let verb = run.lead.since(BREAK);
    let gloss = run.tail.until(BREAK);
    let label = if run.lead.has(COLON) { run.lead.until(COLON) } else { &[] };
    let names_words =
        names_words || gloss.has(WORDING) || is_gloss(gloss) && gloss.has(OPENING) || label.ends(WORDING);
    let is_inverted = run.tail.skip(COMMA).starts(INSTEAD) && run.tail.ends(INSTEAD);
    // 禁止“先射箭再画靶” and ❌ "Long recaps" may forbid a deed or a thing.
    let is_lone_chinese = matches!(run.quotes, [quote] if quote.text.contains(is_han));
    let is_symbol = verb.last().is_some_and(|word| {
        word.is(AVOID) && !word.text.is_empty() && !word.text.contains(char::is_alphabetic)
    });
    let is_gerund = matches!(run.quotes, [quote] if quote.text.split(' ').any(|word| word.len() > 5 && word.ends_with("ing")) && word_count(quote.text) <= 3);
    let may_be_deed = (is_lone_chinese || is_symbol || is_gerund)
        && !names_words
        && !verb.has(SAY)
        && !has_stock(run.quotes);
    if is_inverted || may_be_deed || !are_words(run.quotes, names_words || verb.has(SPEAK)) {
        return None;
    }
    qualified(run.tail, manner)
}

/// `grep for "…" → none`, and a checklist's 是否出现“…”.
fn searched_for(run: &Run, context: Context) -> Option<Manner> {
    let verb = run.lead.since(COLON).skip(FILLER);
    let (own, outcome) = run.tail.split_at(run.tail.until(BREAK).len());
    let finds_none = outcome.skip(BREAK).starts(LACKING | AVOID);
    let names_a_title = run.quotes.iter().any(|quote| mentions(quote.text, TITLE | LABEL));
    let fits = verb.starts(SEARCH)
        && verb[1..].only(STYLE | SEPARATOR | COLON | WORDING | FOLLOWING)
        && (own.only(KNOWN) || own.starts(EXCEPT) || is_gloss(own))
        && (finds_none || has_stock(run.quotes) || context.is_checklist && !names_a_title)
        && are_words(run.quotes, false);
    fits.then_some(Manner { soft: !finds_none, sentence_start: false })
}

/// `"…" is banned`, `“…”这类词一律不用`.
fn banned_afterwards(run: &Run, has_next: bool, is_first: bool) -> Option<Manner> {
    let (between, verb) = run.tail.split_at(run.tail.find(BAN)?);
    let predicate = verb.until(BREAK | REASON);
    let has_own_object = has_next && verb.skip(BAN | KNOWN | COLON | EXAMPLE).is_empty();
    let subject = run.lead.since(BREAK);
    let is_seen = subject.only(SAY) && predicate.only(AVOID) && !between.has(BREAK);
    let knows_subject = is_seen
        || subject.only(PLAIN | WORDING | LOCATIVE | EXAMPLE)
        || (is_first && subject.ends(LIST_MARK));
    let between = between.skip(COMMA).trim(PLAIN | LOCATIVE | COMMA);
    let is_bare_no = !predicate.has(SAY | AVOID);
    let fits = knows_subject
        && !has_own_object
        && !is_bare_no
        && !is_double_negative(predicate)
        && !run.lead.has(WITH | PREFER)
        && (between.only(PLAIN | WORDING | SUCH_AS_THESE | DASH | COUNT)
            || is_gloss(between) && !between.has(BREAK))
        && predicate.skip(BAN).only(PLAIN | SAY | LOCATIVE)
        && are_words(run.quotes, subject.has(WORDING) || between.has(WORDING));
    let manner = Manner {
        soft: run.tail[..run.tail.len() - verb.len() + predicate.len()].has(SOFT),
        sentence_start: false,
    };
    qualified(&verb[predicate.len()..], manner).filter(|_| fits)
}

/// `Write "use", not "utilize"`, `Instead of "…"`, 用“甲”代替“乙”.
fn contrasted(run: &Run, previous: Option<&Run>, about_words: bool) -> Option<Manner> {
    let link = run.lead.skip(COMMA | AND).trim(SAY | ARTICLE);
    let kept = previous?;
    let verb = kept.lead.since(COMMA);
    let names_words = verb.has(WORDING);
    let recommends = match verb.since(COLON) {
        [] => names_words || (about_words && verb.is_empty()),
        words => words.has(SAY | PREFER) && words.only(KNOWN | PREFER),
    };
    // Two whole sentences side by side show a manner of writing.
    let is_sample = !verb.since(COLON).has(WORDING)
        && word_count(kept.quotes[0].text) >= 4
        && word_count(run.quotes[0].text) >= 3;
    let fits = link.len() == 1
        && !is_sample
        && link.starts(INSTEAD | VERSUS)
        && (link[0].text != "to" || verb.has(PREFER))
        && recommends
        && !verb.has(BAN)
        && are_words(run.quotes, names_words);
    let manner = Manner { soft: verb.has(SOFT | PREFER), sentence_start: false };
    qualified(run.tail, manner).filter(|_| fits)
}

/// `Replace "…" with "…"`, `Instead of "…", write "…"`, 把“甲”改成“乙”.
fn replaced(run: &Run) -> Option<Manner> {
    let verb = run.lead.since(BREAK);
    let opens_sentence = verb.len() == run.lead.since(COLON).len();
    let says_so = match verb {
        _ if verb.has(REPLACE) => run.tail.has(WITH | TOWARD),
        [first, ..] if first.is(INSTEAD) => opens_sentence && run.tail.starts(COMMA) && run.tail.has(SAY),
        _ => run.lead.is_empty() && (run.tail.has(WITH) || run.tail.only(ARROW) && has_stock(run.quotes)),
    };
    let fits = says_so
        && verb.only(KNOWN | REPLACE | INSTEAD)
        && run.tail.only(KNOWN | COMMA | ARROW | WITH | REPLACE)
        && are_words(run.quotes, verb.has(WORDING));
    fits.then_some(Manner { soft: verb.has(SOFT), sentence_start: false })
}

/// An item of a list whose parent holds the verb.
fn listed(run: &Run, context: Context) -> Option<Manner> {
    let label = run.lead.skip(BAN);
    let is_label = label.ends(COLON)
        && !label.has(PREFER | WITH | SAY | MUST | ADVICE | BAN)
        && (context.names_words || label.has(WORDING));
    let fits = context.bans
        && (!context.lists_faults || has_stock(run.quotes))
        && (label.is_empty() || is_label)
        && !run.tail.skip(COMMA).starts(INSTEAD | VERSUS)
        && !run.tail.has(ALLOW | UNDO)
        && are_words(run.quotes, context.names_words);
    qualified(run.tail, Manner { soft: context.soft, sentence_start: context.sentence_start })
        .filter(|_| fits)
}

/// Whether `kept` is asked for in place of the `banned` phrases: 用“你”，不用“您”, or 用“万元”，不用“万”、“千”.
fn is_offered_before(kept: &Run, banned: &Run) -> bool {
    let holds_one = |quote: &Token| banned.quotes.iter().any(|it| it.is(QUOTE) && holds(quote.text, it.text));
    let is_pair =
        banned.lead.starts(COMMA) && banned.lead.only(COMMA | BAN | SAY) && banned.quotes.len() == 1;
    kept.lead.ends(SAY | PREFER)
        && !kept.lead.has(BAN)
        && (is_pair || kept.quotes.iter().take(MOST_HINTS).any(holds_one))
}

fn offers_replacement(link: &[Token]) -> bool {
    let last = link.trim(COLON).since(COMMA | DASH);
    last.ends(WITH | TOWARD | SAY | ARROW | PREFER) && !last.has(BAN)
}

fn has_stock(quotes: &[Token]) -> bool {
    quotes.iter().any(|quote| class_of(quote.text.trim_end_matches([',', '!'])).meets(STOCK))
}

/// Code spans, italics and the names of ideas need a sign that words are meant.
fn are_words(quotes: &[Token], names_words: bool) -> bool {
    let is_other = |quote: &Token| {
        let is_chinese_code = quote.is(CODE) && quote.text.chars().all(is_han);
        (quote.is(CODE | STRESSED) && !is_chinese_code) || (quote.is(QUOTED) && mentions(quote.text, CONCEPT))
    };
    names_words || has_stock(quotes) || !quotes.iter().any(is_other)
}

pub fn add(quotes: &[Token], replacements: Option<&[Token]>, manner: Manner, bans: &mut Bans) {
    let hint = replacements.map(|quotes| {
        quotes
            .iter()
            .filter(|quote| quote.is(QUOTE))
            .take(MOST_HINTS)
            .map(|quote| quote.text)
            .collect::<Vec<_>>()
            .join(" / ")
    });
    for (index, quote) in quotes.iter().enumerate().filter(|(_, quote)| quote.is(QUOTE)) {
        if quote.is(STRESSED) && quote.text.contains([',', '、']) {
            add_bare(&Text::new(quote.text).tokens(), None, manner, bans);
        } else {
            let aside = quotes.get(index + 1).filter(|next| next.is(ASIDE)).map_or("", |aside| aside.text);
            bans.add(quote.text, aside, hint.as_deref(), manner);
            other_forms(quote.text, aside)
                .iter()
                .for_each(|form| bans.add(form, "", hint.as_deref(), manner));
        }
    }
}

/// The `delves` of `"delve" (also "delves")`.
fn other_forms(word: &str, aside: &str) -> Vec<String> {
    const STEM: usize = 4;
    let stem = |word: &str| {
        word.get(..STEM).filter(|_| word.bytes().all(|it| it.is_ascii_alphabetic())).map(str::to_lowercase)
    };
    if ADDING.starts(aside).is_none() || stem(word).is_none() {
        return Vec::new();
    }
    let text = Text::new(aside);
    let forms = Vec::from_iter(text.tokens().iter().filter(|it| it.is(QUOTE)).map(|it| it.text.to_owned()));
    if forms.iter().all(|form| stem(form) == stem(word)) { forms } else { Vec::new() }
}

fn read_unquoted(sentence: &[Token], bans: &mut Bans) {
    if let Some((list, manner)) = inline_list(sentence) {
        add_bare(list, None, manner, bans);
    }
    read_asides(sentence, bans);
}

/// Examples in brackets: `No hype words ("…", "…")`.
fn read_asides(sentence: &[Token], bans: &mut Bans) {
    let Some(at) = sentence.until(QUOTE).find(ASIDE) else { return };
    let (lead, tail) = (&sentence[..at], &sentence[at + 1..]);
    // Whatever a rule calls them, examples that trail off are wordings.
    let trails_off = ["...\"", "…\"", "…”", "…」"].iter().any(|end| sentence[at].text.contains(end));
    let is_named = trails_off && lead.starts(AVOID) && lead.len() <= 4 && lead[1..].only(UNKNOWN | PLAIN);
    let governing = governing_ban(lead).or(is_named.then_some((Manner::default(), true)));
    let Some((manner, true)) = governing.filter(|_| !restricts(lead)) else { return };
    let Some(manner) = qualified(tail.until(QUOTE), manner) else { return };
    let text = Text::new(sentence[at].text);
    let tokens = text.tokens();
    let examples = tokens.skip(EXAMPLE | BREAK).trim(SUCH_AS_THESE | SEPARATOR | STOP);
    if examples.only(QUOTE | SEPARATOR) {
        add(examples, None, manner, bans);
    } else if has_stock(examples) && !examples.has(QUOTE) {
        add_bare(examples, None, manner, bans);
    }
}
