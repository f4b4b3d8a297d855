//! The section titles that a sentence names.

use document::chars::is_han;

use super::KNOWN;
use crate::wording::*;

/// The titles that a sentence names, and its other words.
pub struct Named<'t, 'a> {
    /// Titles of which one is enough are joined by `|`.
    pub titles: Vec<String>,
    /// Each remark in brackets after a title, with that title.
    pub remarks: Vec<(String, &'a str)>,
    pub lead: Vec<Token<'a>>,
    pub tail: &'t [Token<'a>],
    pub is_quoted: bool,
    pub is_heading: bool,
    pub ordered: bool,
}

pub fn quoted<'t, 'a>(words: &'t [Token<'a>]) -> Option<Named<'t, 'a>> {
    let runs = runs(words);
    let first = runs.first()?;
    let is_link = |link: &[Token]| link.only(KNOWN | SECTION | COMMA);
    let count = 1 + runs[1..].iter().take_while(|run| is_link(run.lead)).count();
    let (mut groups, mut remarks) = (Vec::new(), Vec::new());
    for run in &runs[..count] {
        let quotes = run.quotes.iter().filter(|quote| quote.is(QUOTE));
        let titles: Vec<_> =
            quotes.map(|quote| title(quote.text.trim_start_matches('#'))).collect::<Option<_>>()?;
        let followers = run.quotes.iter().zip(1..).filter(|(quote, _)| quote.is(QUOTE));
        let followers = followers.map(|(_, next)| run.quotes.get(next).filter(|it| it.is(ASIDE)));
        remarks
            .extend(titles.iter().zip(followers).filter_map(|(title, it)| Some((title.clone(), it?.text))));
        groups.push(if run.quotes.has(OR) { vec![titles.join("|")] } else { titles });
    }
    let link = if count == 2 { first.tail } else { &[] };
    let turn = link.iter().find(|word| word.is(BEFORE | AFTER));
    // 在甲之前写乙 names the later section first; "A before B" the earlier.
    if turn.is_some_and(|word| word.is(BEFORE) != word.text.is_ascii()) {
        groups.reverse();
    }
    // 在“风险”章节里写“无” puts words in a section.
    if count > 1
        && turn.is_none()
        && runs[1..count].iter().any(|run| run.lead.has(LOCATIVE | SAY | OR | FILLER) && !run.lead.has(AND))
    {
        return None;
    }
    Some(Named {
        titles: groups.concat(),
        remarks,
        lead: [first.lead, link].concat(),
        is_quoted: true,
        tail: runs[count - 1].tail,
        is_heading: first.quotes[0].text.starts_with('#') || link.has(SECTION),
        ordered: turn.is_some(),
    })
}

/// Titles without quotation marks: after "these sections:", or between the verb and the word "section".
pub fn bare<'t, 'a>(words: &'t [Token<'a>]) -> Option<Named<'t, 'a>> {
    let frame = &words[..words.len() - words.skip(KNOWN | BAN | OMIT | SECTION).len()];
    let after = &words[frame.len()..];
    let is_led_in = matches!(frame, [.., noun, link] if noun.text == "sections" && link.text == "for");
    let is_announced = after.skip(COMMA | ORDER).starts(COLON) || (is_led_in && after.has(SEPARATOR));
    let (lead, start, list) = if is_announced {
        let list = after.skip(COMMA | ORDER | COLON);
        (&frame[..frame.len() - usize::from(is_led_in)], words.len() - list.len(), list.until(DASH))
    } else {
        let verb = frame.rfind(NAMED).or_else(|| last_verb(frame)).map_or(0, |at| at + 1);
        let list = words[verb..].skip(ARTICLE | MODIFIER);
        let start = words.len() - list.len();
        let end = if list.has(SECTION) { SECTION | DASH | COLON } else { LOCATIVE | DASH | COLON };
        // "a Method section and a Risks section" ends at the last of them.
        let clause = list.until(DASH | COLON);
        let goes_on = |at: &usize| {
            !clause[at + 1..].skip(COMMA).starts(AND) || !clause[at + 1..].skip(SEPARATOR).starts(ARTICLE)
        };
        let last = (0..clause.len()).filter(|&at| clause[at].is(SECTION)).take(10).find(goes_on);
        (&words[..start], start, last.map_or(list.until(end), |last| &list[..last]))
    };
    let is_chinese_list = list.iter().any(|word| word.text.starts_with(is_han));
    let list = if is_chinese_list { list.until(COMMA) } else { list };
    let listed = list.trim(COUNT | ARTICLE | SUCH_AS_THESE | MODIFIER);
    // "A Risks and Remedies section" is one.
    let is_one = lead.last().is_some_and(|article| ["a", "an"].contains(&&*article.text.to_lowercase()))
        && words[start + list.len()..].first().is_some_and(|noun| noun.text == "section")
        && !listed.has(COMMA | LIST_MARK | ARTICLE | OR);
    let joined = with_slashes_as_words(listed);
    let entries = match () {
        () if listed.has(ARROW) => listed.split(|word| word.is(ARROW)).collect(),
        () if is_one => vec![listed],
        () => items(&joined),
    };
    let titles = entries.iter().map(|entry| {
        let title = title(&entry.skip(ARTICLE).trim(SECTION).written()).filter(|title| is_bare_title(title));
        title.map(|title| {
            Vec::from_iter(title.split('/').map(str::trim).filter(|it| !it.is_empty())).join("|")
        })
    });
    let mut titles: Vec<_> = titles.collect::<Option<_>>()?;
    let remark = |(title, entry): (&String, &&[Token<'a>])| {
        Some((title.clone(), entry.last().filter(|last| last.is(ASIDE))?.text))
    };
    let remarks = titles.iter().zip(&entries).filter_map(remark).collect();
    titles.retain(|title| !class_of(title).meets(FURNITURE));
    // Without a sign of a title, 必须有数据支撑的章节 would name one.
    let is_evident =
        is_announced && titles.len() > 1 || titles.iter().any(|title| is_familiar(title) || title.is_ascii());
    (is_evident && !listed.ends(FILLER)).then(|| Named {
        titles: if listed.has(OR) { vec![titles.join("|")] } else { titles },
        remarks,
        lead: lead.to_vec(),
        is_quoted: false,
        tail: &words[start + list.len()..],
        is_heading: false,
        ordered: listed.has(ARROW),
    })
}

/// In a list with other marks between its entries, a slash offers a choice within one.
fn with_slashes_as_words<'a>(list: &[Token<'a>]) -> Vec<Token<'a>> {
    let has_other_marks = list.iter().any(|mark| mark.is(COMMA | LIST_MARK) && mark.text != "/");
    let as_word = |word: &Token<'a>| match has_other_marks && word.text == "/" {
        true => Token { class: UNKNOWN, ..*word },
        false => *word,
    };
    list.iter().map(as_word).collect()
}

/// A Chinese title may start with a character that is a verb too (有效性), so there the first verb counts.
fn last_verb(frame: &[Token]) -> Option<usize> {
    match frame.find(HAVE | SAY | OMIT) {
        Some(first) if !frame[first].text.is_ascii() => Some(first),
        _ => frame.rfind(HAVE | SAY | OMIT).or_else(|| frame.rfind(BAN | MUST)),
    }
}
