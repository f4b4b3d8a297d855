//! `banned-phrases`: the prose holds none of the listed phrases and patterns.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use serde::Deserialize;

use super::fault::quote;
use super::phrases::{self, Phrases};
use super::{Check, Fault, Found, Key, Kind, Report, SettingError, Settings};
use crate::document::chars::fold_text;
use crate::document::{Document, Extent};
use crate::words;

pub const KIND: Kind = Kind {
    name: "banned-phrases",
    keys: &[
        Key::value("phrases"),
        Key::file("phrases-from"),
        Key::value("patterns"),
        Key::value("except"),
        Key::value("replace"),
        Key::value("hints"),
        Key::value("position"),
    ],
    build,
};

struct BannedPhrases {
    phrases: Phrases,
    /// For each phrase, what to write in its place.
    suggestions: Vec<Option<String>>,
    patterns: Vec<Regex>,
    exceptions: Option<Phrases>,
    position: Position,
    caution: Option<String>,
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
        settings.strings("except")?.map(|except| Phrases::new(except.iter().map(String::as_str)));
    Ok(Box::new(BannedPhrases {
        phrases: Phrases::new(written.iter().map(String::as_str))
            .map_err(|error| SettingError::invalid("phrases", error))?,
        suggestions: written
            .iter()
            .map(|phrase| replacements.get(phrase).or(hints.get(phrase)).cloned())
            .collect(),
        patterns: patterns.iter().map(|pattern| compile(pattern)).collect::<Result<_, _>>()?,
        exceptions: exceptions.transpose().map_err(|error| SettingError::invalid("except", error))?,
        position: settings.get("position")?.unwrap_or_default(),
        caution: patterns.iter().find_map(|pattern| caution(pattern)),
    }))
}

fn compile(pattern: &str) -> Result<Regex, SettingError> {
    let invalid = |problem: &str| SettingError::invalid("patterns", format!("`{pattern}`: {problem}"));
    // The library's message is a drawing whose last line holds the cause.
    let regex = Regex::new(&fold_text(&pattern.replace('．', r"\."))).map_err(|error| {
        invalid(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: "))
    })?;
    if regex.is_match("") { Err(invalid("it matches empty text, and so everywhere")) } else { Ok(regex) }
}

fn caution(pattern: &str) -> Option<String> {
    let meets_chinese = pattern.contains(r"\d") || pattern.contains("0-9") || !pattern.is_ascii();
    (pattern.contains(r"\b") && !pattern.contains("(?-u") && meets_chinese).then(|| {
        format!(r"in the pattern `{pattern}`, `\b` does not fall between Chinese characters and digits or letters; `(?-u:\b)` does")
    })
}

impl Check for BannedPhrases {
    fn run(&self, report: &Report) -> Found {
        let document = report.document;
        let phrases = self
            .phrases
            .find(document)
            .into_iter()
            .map(|hit| (hit.text, self.suggestions[hit.phrase].as_deref()));
        let mut hits: Vec<_> = phrases.chain(self.pattern_hits(document).map(|text| (text, None))).collect();
        hits.sort_by_key(|(text, _)| text.start);
        hits.retain(|(text, _)| {
            report
                .sentence_at(text.start)
                .is_some_and(|sentence| self.is_in_position(document, &sentence.text, text))
        });
        self.drop_exceptions(document, &mut hits);
        hits.dedup_by(|(next, _), (kept, _)| next.end <= kept.end);
        hits.into_iter().map(|(text, suggestion)| fault(document, text, suggestion)).collect()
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
    fn drop_exceptions(&self, document: &Document, hits: &mut Vec<(Extent, Option<&str>)>) {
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

fn fault(document: &Document, text: Extent, suggestion: Option<&str>) -> Fault {
    let message = format!("{} is a banned phrase", quote(document.text(&text)));
    match suggestion {
        Some("") => Fault::at(document, vec![text], message, "Delete it."),
        Some(suggestion) => {
            Fault::at(document, vec![text], message, format!("Write “{suggestion}” instead."))
        }
        None => Fault::at(
            document,
            vec![text],
            message,
            "Delete it, or state the specific fact that it stands for.",
        ),
    }
}
