//! What a run has to say: findings about a report's text, and notices about everything else.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::source::{Edit, LineIndex, Position, ReadError, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A rule as its author wrote it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleSource {
    /// The rule file, from the project's root.
    pub path: String,
    pub line: usize,
    pub text: String,
}

/// A fault in a report's text, with the rule that it breaks.
pub struct Finding<'r> {
    /// Among all the findings of its report, the waived and hidden ones too.
    pub index: usize,
    pub rule: &'r str,
    pub rule_source: &'r RuleSource,
    pub check: &'static str,
    pub severity: Severity,
    pub message: String,
    pub help: Cow<'static, str>,
    /// Every offending place, in order. Never empty.
    pub spans: Vec<Span>,
    /// Computed only for those who ask, since it costs more than some checks.
    pub fingerprint: Option<String>,
    /// Boxed, as few findings have one.
    pub fix: Option<Box<Fix>>,
}

/// An edit that would remove a finding. `--fix` tries it before it trusts it.
pub struct Fix {
    pub edit: Edit,
    pub sentence: Span,
}

/// Names the findings of a report without their positions. Users store these, so the recipe can never change:
/// the [`digest`] of the rule, the path, the identity, and the number of earlier findings that share all three.
#[derive(Default)]
pub struct Fingerprints {
    occurrences: HashMap<[u8; 32], usize>,
}

impl Fingerprints {
    pub fn next(&mut self, rule: &str, path: &str, identity: impl Iterator<Item = String>) -> String {
        let hasher = identity.fold(with_parts(Sha256::new(), &[rule, path]), Sha256::chain_update);
        let earlier =
            self.occurrences.entry(hasher.clone().finalize().into()).and_modify(|n| *n += 1).or_default();
        hexadecimal(with_parts(hasher, &["", &earlier.to_string()]), 8)
    }
}

/// The first `bytes` of the SHA-256 of the parts, each followed by a zero byte, in hexadecimal.
pub fn digest(parts: &[&str], bytes: usize) -> String {
    hexadecimal(with_parts(Sha256::new(), parts), bytes)
}

fn with_parts(hasher: Sha256, parts: &[&str]) -> Sha256 {
    parts.iter().fold(hasher, |hasher, part| hasher.chain_update(part).chain_update([0]))
}

fn hexadecimal(hasher: Sha256, bytes: usize) -> String {
    let digits = hasher.finalize().into_iter().take(bytes).flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    /// The run cannot pass.
    Error,
}

/// What a notice is about. The names appear in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Unreadable,
    Config,
    RuleMistake,
    /// A preference could not be read. It never stops the hard rules.
    BrokenPreference,
    IncompleteRule,
    /// Rules that exist but did not run, or ran on nothing.
    UnusedRules,
    NoRules,
    NoReports,
    /// A report that `expect` lists is missing: a verdict, not a failure to give one.
    MissingReport,
    Skipped,
    #[serde(rename = "oddity")]
    Markup,
    /// A waiver that did nothing, or a mistake in the file of waivers.
    Waiver,
    /// From the gate: a merge with conflicts, a change that is yet to be signed.
    Gate,
    /// A line or key of the signer list that gives no usable key.
    Signers,
    /// A damaged approval record.
    Record,
    /// A report that changed after the conclusions that link to it were signed off.
    SignOff,
    /// A report that `--fix` could not write.
    Fix,
    /// What `rules --pin` did or left.
    Pin,
    /// A skill that is invalid or cannot be moved, or its pins and uses.
    Skill,
    /// A mistake in a contract, or a commit that it cannot place.
    Contract,
    /// Reviewers that are not configured, or scores that cannot be read.
    Review,
    /// A page that could not be had, or the store of pages.
    Sources,
    /// From `doctor`, down to `Hooks`.
    TooManyRules,
    Duplicate,
    Contradiction,
    BannedReplacement,
    PreferenceAgainstRule,
    Example,
    IdlePaths,
    OpenField,
    WrongLayer,
    Budget,
    StaleWaiver,
    HiddenRules,
    Hooks,
    Bug,
}

/// Something that is no fault of a report's text.
#[derive(Debug, Clone)]
pub struct Notice {
    pub level: Level,
    pub topic: Topic,
    pub message: String,
    pub help: Option<String>,
    /// From the project's root.
    pub path: Option<String>,
    pub position: Option<Position>,
    /// The file's text and the part to point at.
    pub quote: Option<(Arc<str>, Span)>,
}

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Clean = 0,
    Failed = 1,
    Undecided = 2,
}

impl Notice {
    pub fn new(level: Level, topic: Topic, message: impl Into<String>) -> Self {
        Self { level, topic, message: message.into(), help: None, path: None, position: None, quote: None }
    }

    pub fn error(topic: Topic, message: impl Into<String>) -> Self {
        Self::new(Level::Error, topic, message)
    }

    pub fn warning(topic: Topic, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, topic, message)
    }

    /// An error if the Markdown file holds a merge conflict.
    pub fn of_conflict(path: &str, text: &str) -> Option<Self> {
        let notice = Self::error(Topic::Unreadable, "a merge conflict is not resolved").about(path);
        let place = Position { line: crate::source::conflict_line(text)?, column: 1 };
        Some(notice.at(place).with_help("keep what should stay of each side, and delete git's three marks"))
    }

    pub fn unreadable(path: &str, cause: &ReadError) -> Self {
        Self::error(Topic::Unreadable, format!("cannot be read: {cause}")).about(path)
    }

    pub fn about(self, path: &str) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    /// What tells one notice from another.
    pub fn key(&self) -> (Option<String>, Option<Position>, String) {
        (self.path.clone(), self.position, self.message.clone())
    }
}

/// A file that notices can point into.
pub struct Quotable<'t> {
    pub path: &'t str,
    pub lines: LineIndex<'t>,
    text: Arc<str>,
}

impl<'t> Quotable<'t> {
    pub fn new(path: &'t str, text: &'t str) -> Self {
        Self { path, lines: LineIndex::new(text), text: text.into() }
    }

    pub fn point(&self, notice: Notice, span: Span) -> Notice {
        let span = self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
        let notice = notice.about(self.path).at(self.lines.position(span.start));
        Notice { quote: Some((Arc::clone(&self.text), span)), ..notice }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `printf '%s\0' no-filler reports/甲.md 值得关注 1 | sha256sum`.
    #[test]
    fn the_fingerprint_recipe_is_fixed() {
        let mut fingerprints = Fingerprints::default();
        let mut next = || {
            fingerprints.next("no-filler", "reports/甲.md", ["值得", "关注"].map(String::from).into_iter())
        };
        next();
        assert_eq!(next(), "b0fb107392a8b120");
    }
}
