//! A rule, ready to run.

use base::finding::{RuleSource, Severity};
use serde::Serialize;

use super::Globs;
use crate::checks::{CheckSpec, Compiled, Key};

/// Who may change a rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    /// From AGENTS.md and what it imports.
    Hard,
    /// From USER.md and what it imports. Anyone may edit these.
    Preference,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Checked,
    Manual,
    Incomplete,
}

pub struct Rule {
    pub source: RuleSource,
    pub layer: Layer,
    /// The `id` of its block.
    pub written_id: Option<String>,
    /// For a row of a table, the table's digest: the first row with a check has the id that the whole table would.
    pub(super) table_digest: Option<String>,
    pub checks: Vec<RuleCheck>,
    /// Why the rule, or a part of it, cannot run.
    pub problem: Option<String>,
    /// The clauses that no check stands for, in a rule whose other clauses are read.
    pub unread: Vec<String>,
}

impl Rule {
    pub fn status(&self) -> Status {
        match (&self.problem, self.checks.is_empty()) {
            (Some(_), _) => Status::Incomplete,
            (None, true) => Status::Manual,
            (None, false) => Status::Checked,
        }
    }

    /// Whether all or part of it is left to a reviewer.
    pub fn has_manual_part(&self) -> bool {
        self.status() == Status::Manual || !self.unread.is_empty()
    }

    pub fn is_runnable(&self) -> bool {
        self.checks.iter().any(|check| check.compiled.is_some())
    }

    /// The check's name and a hash of the text. Users store these, so the recipe can never change.
    pub(super) fn default_id(&self) -> String {
        let check = self.checks.first().map_or("manual", |check| check.name);
        format!("{check}-{}", self.table_digest.clone().unwrap_or_else(|| Self::digest_of(&self.source.text)))
    }

    pub(super) fn digest_of(text: &str) -> String {
        // Without white space, so that wrapping a line anew keeps the id, in Chinese too.
        base::finding::digest(&[&text.split_whitespace().collect::<String>()], 3)
    }
}

/// One check of a rule.
pub struct RuleCheck {
    pub name: &'static str,
    pub severity: Severity,
    /// The keys that a block would need to say the same, without `id`, `check` and `severity`.
    pub values: toml::Table,
    /// `None` while it lacks an argument.
    pub compiled: Option<Compiled>,
    pub paths: Option<Globs>,
    pub(super) exclude: Globs,
}

impl RuleCheck {
    /// Whether it holds only for some reports, or for a part of each.
    pub fn is_narrowed(&self) -> bool {
        let keys = ["paths", "exclude", "where", "in-section", "except-sections"];
        keys.iter().any(|key| self.values.contains_key(*key))
    }

    /// The value of `key` as a list, where one string is a list of one.
    pub fn strings(&self, key: &str) -> Vec<&str> {
        match self.values.get(key) {
            Some(toml::Value::Array(entries)) => entries.iter().filter_map(toml::Value::as_str).collect(),
            other => other.and_then(toml::Value::as_str).into_iter().collect(),
        }
    }

    pub(super) fn keys(&self) -> &'static [Key] {
        CheckSpec::named(self.name).map_or(&[], |spec| spec.keys)
    }

    pub fn applies_to(&self, path: &str) -> bool {
        self.paths.as_ref().is_none_or(|paths| paths.matches(path)) && !self.exclude.matches(path)
    }
}
