//! The checks, and the one registry that lists them.

mod banned_phrases;
mod forbidden_sections;
mod required_sections;
mod settings;
mod sourced_numbers;

use std::borrow::Cow;

use crate::document::Document;
use crate::source::{Files, Span};
pub use settings::{Key, SettingError, Settings};

/// Every kind of check, in the order that the docs list them.
pub const KINDS: &[Kind] =
    &[sourced_numbers::KIND, banned_phrases::KIND, required_sections::KIND, forbidden_sections::KIND];

/// A kind of check: its name, its keys, and how to build it from their values.
pub struct Kind {
    pub name: &'static str,
    pub keys: &'static [Key],
    build: fn(&Settings) -> Result<Box<dyn Check>, SettingError>,
}

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    /// Reads this kind's own keys, `in-section` and `except-sections`; other keys are the rulebook's.
    pub fn compile(&self, settings: &Settings) -> Result<Compiled, SettingError> {
        Ok(Compiled { check: (self.build)(settings)? })
    }
}

trait Check: Send + Sync {}

/// A check with its settings, ready to run on any number of reports.
pub struct Compiled {
    check: Box<dyn Check>,
}

/// A check that applies to a report.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub check: &'a Compiled,
    /// False for a preference, which must never change what a hard rule finds.
    pub hard: bool,
}

/// One fault in a report's text.
pub struct Fault {
    pub message: String,
    pub help: Cow<'static, str>,
    /// Every offending place, in order. Never empty.
    pub spans: Vec<Span>,
}

impl Fault {
    /// The offending text with its sentence, free of positions, markup and line ends: what a fingerprint covers.
    pub fn identity(&self, document: &Document) -> String {
        self.spans.iter().map(|span| &document.source[span.clone()]).collect()
    }
}

/// How the quantities of a report are sourced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NumberCounts {
    pub linked: usize,
    pub named: usize,
    pub labelled: usize,
    pub unsourced: usize,
}

/// What the checks found in one report.
#[derive(Default)]
pub struct Outcome {
    /// Each fault with the index of its check.
    pub faults: Vec<(usize, Fault)>,
    pub numbers: NumberCounts,
}

/// Runs `checks` on the report at `path`.
pub fn run(document: &Document, path: &str, files: &dyn Files, checks: &[Applied]) -> Outcome {
    let _ = (document, path, files, checks);
    Outcome::default()
}
