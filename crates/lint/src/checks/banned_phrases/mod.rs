//! `banned-phrases`: the prose holds none of the listed phrases and patterns.

mod homographs;
mod plain_words;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use base::limits::{Counted, MOST};
use base::words;
use document::{Document, Extent};
use regex::Regex;
use serde::Deserialize;

use super::fault::quote;
use super::phrases::{self, Phrases};
use super::replacement::{self, LinkedHeadings};
use super::{Check, CheckOutput, CheckSpec, Fault, Holds, Key, Report, SettingError, Settings, patterns};

pub const SPEC: CheckSpec = CheckSpec {
    name: "banned-phrases",
    keys: &[
        Key::value("phrases").holding(Holds::BannedPhrases),
        Key::file("phrases-from"),
        Key::value("patterns"),
        Key::value("except"),
        Key::value("replace").holding(Holds::Replacements),
        Key::value("hints").holding(Holds::Hints),
        Key::value("position"),
    ],
    build,
    wordings: plain_words::WORDINGS,
};

struct BannedPhrases {
    phrases: Phrases,
    written: Vec<String>,
    /// For each phrase, what to write in its place.
    suggestions: Vec<Option<Suggestion>>,
    patterns: Vec<Regex>,
    exceptions: Option<Phrases>,
    position: Position,
    caution: Option<String>,
}

#[derive(Clone)]
struct Suggestion {
    text: String,
    /// The phrase as `replace` lists it, if `--fix` may write the text.
    replaces: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Position {
    #[default]
    Anywhere,
    SentenceStart,
}

fn build(settings: &Settings) -> Result<Box<dyn Check>, SettingError> {
    let replacements: BTreeMap<String, String> = settings.get("replace")?.unwrap_or_default();
    let hints: BTreeMap<String, String> = settings.get("hints")?.unwrap_or_default();
    let mut written = BTreeSet::from_iter(settings.strings("phrases")?.unwrap_or_default());
    written.extend(
        words::entries(&settings.file("phrases-from")?.unwrap_or_default().replace('\r', "\n"))
            .map(str::to_owned),
    );
    written.extend(replacements.keys().cloned());
    if let Some(blank) = written.iter().find(|phrase| phrases::parts(phrase).is_empty()) {
        return Err(SettingError::invalid("phrases", format!("`{blank}` has no words")));
    }
    let patterns = settings.strings("patterns")?.unwrap_or_default();
    if written.is_empty() && patterns.is_empty() {
        return Err(SettingError::Incomplete(
            "it bans nothing: give `phrases`, `phrases-from`, `patterns` or `replace`",
        ));
    }
    let exceptions =
        settings.strings("except")?.map(|except| Phrases::in_own_script(except.iter().map(String::as_str)));
    Ok(Box::new(BannedPhrases {
        phrases: Phrases::in_own_script(written.iter().map(String::as_str)),
        suggestions: suggestions(&written, hints, replacements)?,
        written: written.into_iter().collect(),
        patterns: patterns.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>()?,
        exceptions,
        position: settings.get("position")?.unwrap_or_default(),
        caution: patterns.iter().find_map(|pattern| caution(pattern)),
    }))
}

/// For each phrase, its replacement or else its hint, under any spelling that matches the same text.
fn suggestions(
    written: &BTreeSet<String>,
    hints: BTreeMap<String, String>,
    replacements: BTreeMap<String, String>,
) -> Result<Vec<Option<Suggestion>>, SettingError> {
    if hints.is_empty() && replacements.is_empty() {
        return Ok(vec![None; written.len()]);
    }
    let key = |phrase: &str| phrases::parts(&phrase.to_lowercase());
    let keys: Vec<_> = written.iter().map(|phrase| key(phrase)).collect();
    let banned = BTreeSet::from_iter(&keys);
    if let Some(stray) = hints.keys().find(|phrase| !banned.contains(&key(phrase))) {
        let problem = format!("`{stray}` is not among the banned phrases, and a hint bans nothing");
        return Err(SettingError::invalid("hints", problem));
    }
    let hints = hints.into_iter().map(|(phrase, text)| (key(&phrase), Suggestion { text, replaces: None }));
    let replacements = replacements.into_iter().map(|(phrase, text)| {
        let parts = key(&phrase);
        // What stands in a gap is the author's own, and a replacement would lose it.
        let replaces = (parts.len() == 1).then_some(phrase);
        (parts, Suggestion { text, replaces })
    });
    let by_key: BTreeMap<_, _> = hints.chain(replacements).collect();
    Ok(keys.iter().map(|key| by_key.get(key).cloned()).collect())
}

fn compile(pattern: &str) -> Result<Regex, SettingError> {
    let regex = patterns::compile("patterns", pattern, &patterns::folded(pattern))?;
    match regex.is_match("") {
        true => Err(patterns::invalid("patterns", pattern, "it matches empty text, and so everywhere")),
        false => Ok(regex),
    }
}

fn caution(pattern: &str) -> Option<String> {
    let meets_chinese = pattern.contains(r"\d") || pattern.contains("0-9") || !pattern.is_ascii();
    (pattern.contains(r"\b") && !pattern.contains("(?-u") && meets_chinese).then(|| {
        format!(r"in the pattern `{pattern}`, `\b` does not fall between Chinese characters and digits or letters; `(?-u:\b)` does")
    })
}

impl Check for BannedPhrases {
    fn bans(&self) -> bool {
        true
    }

    fn fixes(&self) -> bool {
        true
    }

    fn run(&self, report: &Report) -> CheckOutput {
        let document = report.document;
        let phrases = self
            .phrases
            .find(document)
            .into_iter()
            .filter(|hit| !homographs::is_other_word(document, &self.written[hit.phrase], &hit.text))
            .map(|hit| (hit.text, self.suggestions[hit.phrase].as_ref()));
        let mut hits: Vec<_> =
            phrases.chain(self.pattern_hits(document).map(|text| (text, None))).take(MOST + 1).collect();
        Counted::Phrases.admit(hits.len());
        hits.sort_by_key(|(text, _)| text.start);
        hits.retain(|(text, _)| {
            report
                .sentence_at(text.start)
                .is_some_and(|sentence| self.is_in_position(document, &sentence.text, text))
        });
        hits.retain(|(text, _)| !document.is_unseen(text));
        self.drop_exceptions(document, &mut hits);
        hits.dedup_by(|(next, _), (kept, _)| next.end <= kept.end);
        let linked = OnceCell::new();
        hits.into_iter().map(|(text, suggestion)| fault(document, text, suggestion, &linked)).collect()
    }

    fn caution(&self) -> Option<&str> {
        self.caution.as_deref()
    }
}

impl BannedPhrases {
    fn pattern_hits<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = Extent> + 'a {
        self.patterns.iter().flat_map(move |pattern| {
            document.blocks().iter().filter(|block| block.is_prose()).flat_map(move |block| {
                let matches = pattern.find_iter(document.text(&block.text)).filter(|found| !found.is_empty());
                matches.map(|found| block.text.start + found.start()..block.text.start + found.end())
            })
        })
    }

    fn is_in_position(&self, document: &Document, sentence: &Extent, hit: &Extent) -> bool {
        self.position == Position::Anywhere
            || !document.text(&(sentence.start..hit.start)).contains(char::is_alphanumeric)
    }

    /// Drops the hits that start inside an allowed phrase.
    fn drop_exceptions(&self, document: &Document, hits: &mut Vec<(Extent, Option<&Suggestion>)>) {
        let Some(exceptions) = self.exceptions.as_ref().filter(|_| !hits.is_empty()) else { return };
        let mut allowed = exceptions.find(document).into_iter().peekable();
        let mut allowed_until = 0;
        hits.retain(|(hit, _)| {
            while let Some(exception) = allowed.next_if(|exception| exception.text.start <= hit.start) {
                allowed_until = allowed_until.max(exception.text.end);
            }
            hit.start >= allowed_until
        });
    }
}

fn fault(
    document: &Document,
    text: Extent,
    suggestion: Option<&Suggestion>,
    linked: &OnceCell<LinkedHeadings>,
) -> Fault {
    let message = format!("{} is a banned phrase", quote(document.text(&text)));
    let help: Cow<str> = match suggestion.map(|suggestion| suggestion.text.as_str()) {
        Some("") => "Delete it.".into(),
        Some(suggestion) => format!("Write “{suggestion}” instead.").into(),
        None => "Delete it, or state the specific fact that it stands for.".into(),
    };
    let fix = suggestion.and_then(|new| {
        let phrase = new.replaces.as_ref()?;
        replacement::fix(
            document,
            &text,
            phrase,
            &new.text,
            linked.get_or_init(|| LinkedHeadings::of(document)),
        )
    });
    Fault::at(document, vec![text], message, help).with_fix(fix)
}
