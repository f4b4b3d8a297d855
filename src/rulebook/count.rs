//! Which rules are about reports. A rule file may also say how to build, test and commit.

use std::collections::{HashMap, HashSet};

use super::{Layer, NamedRule, RuleSet, statements};
use crate::source::{Files, LineIndex, RULE_FILE_LIMIT};

impl RuleSet {
    /// The hard rules that count towards `max-rules`. `files` are those that the rules were read from.
    pub fn counted(&self, files: &dyn Files) -> Vec<&NamedRule> {
        self.about_reports(files).filter(|named| named.rule.layer == Layer::Hard).collect()
    }

    /// Each rule with a check or an id, and the manual ones that do not speak of other work.
    pub(super) fn about_reports(&self, files: &dyn Files) -> impl Iterator<Item = &NamedRule> {
        let lines_of = |path: &str| {
            let text = files.read(path, RULE_FILE_LIMIT).unwrap_or_default();
            let lines = LineIndex::new(&text);
            statements::about_reports(&text).iter().map(|span| lines.position(span.start).line).collect()
        };
        let lines: HashMap<&str, HashSet<usize>> =
            self.files.iter().map(|path| (path.as_str(), lines_of(path))).collect();
        self.rules.iter().filter(move |NamedRule { rule, .. }| {
            !rule.checks.is_empty()
                || rule.written_id.is_some()
                || lines.get(rule.source.path.as_str()).is_some_and(|lines| lines.contains(&rule.source.line))
        })
    }
}
