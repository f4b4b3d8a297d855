//! One report of a plan: where its text is, and which checks run on it.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use base::source::{Files, REPORT_LIMIT, ReadError};
use document::{Document, Format};
use lint::checks::{Applied, Compiled, Context};
use lint::rulebook::{Layer, NamedRule, RuleCheck, RuleSet};

use crate::run::Project;

#[derive(Clone)]
pub enum Content {
    OnDisk(PathBuf),
    Staged,
    Given(Result<String, ReadError>),
}

#[derive(Clone)]
pub struct Job {
    pub project: Arc<Project>,
    pub path: String,
    pub content: Content,
    pub rules: Arc<RuleSet>,
    /// Of a report that others are only compared with. A plan that is run again then reads it once.
    pub marks: OnceLock<Vec<u64>>,
}

impl Job {
    /// Whether the work tree has another text than the one that is checked.
    pub fn differs_on_disk(&self) -> bool {
        let on_disk = self.project.view.checkout.read(&self.path, REPORT_LIMIT);
        on_disk
            .ok()
            .zip(self.text().ok())
            .is_some_and(|(on_disk, checked)| !on_disk.lines().eq(checked.lines()))
    }

    /// A report as the project's version holds it.
    pub(in crate::run) fn new(
        project: &Arc<Project>,
        (path, on_disk): (String, PathBuf),
        rules: Arc<RuleSet>,
    ) -> Self {
        let content = if project.view.index.is_some() { Content::Staged } else { Content::OnDisk(on_disk) };
        Self { project: Arc::clone(project), path, content, rules, marks: OnceLock::new() }
    }

    /// Absolute.
    pub fn file(&self) -> PathBuf {
        self.project.root.join(&self.path)
    }

    /// The rules by which the claims of its `document` are listed, with their ids.
    pub fn claims_rules(&self, document: &Document) -> Vec<(&str, &Compiled)> {
        let checks = self.checks().map(|(named, _, check)| (named.id.as_str(), check));
        checks.filter(|(_, check)| check.lists_claims() && check.holds_for(document)).collect()
    }

    /// Tells this text from another, line ends aside. It is empty if the report cannot be read.
    pub fn digest(&self) -> String {
        self.text().map(|text| super::lost::text_digest(&text)).unwrap_or_default()
    }

    /// Conclusions are held to the reports that they link to, whether or not a rule says so.
    pub fn checks(&self) -> impl Iterator<Item = (&NamedRule, &RuleCheck, &Compiled)> {
        let written = || self.rules.checks_for(&self.path);
        let by_default =
            self.project.conclusions.iter().filter(|_| self.project.config.sign_off.matches(&self.path));
        let by_default = by_default.flat_map(|rules| rules.checks_for(&self.path));
        let is_new = move |(_, check, _): &(_, &RuleCheck, _)| {
            !written().any(|(named, other, _)| named.rule.layer == Layer::Hard && other.name == check.name)
        };
        written().chain(by_default.filter(is_new))
    }

    pub fn applied(&self) -> Vec<Applied<'_>> {
        self.checks()
            .map(|(named, _, check)| Applied { check, hard: named.rule.layer == Layer::Hard })
            .collect()
    }

    pub fn context(&self) -> Context<'_> {
        Context { rule_files: &self.rules.files, ..self.project.context() }
    }

    pub fn compares_reports(&self) -> bool {
        self.checks().any(|(_, _, check)| check.compares_reports())
    }

    pub fn text(&self) -> Result<Cow<'_, str>, ReadError> {
        if Format::is_unread(&self.path) {
            return Err(ReadError::Other(
                "only Markdown, HTML and .docx are read; save it in one of those".into(),
            ));
        }
        let text = match &self.content {
            Content::OnDisk(path) => self.project.view.checkout.read_report(&self.path, path).map(Cow::Owned),
            Content::Staged => self.project.files().read(&self.path, REPORT_LIMIT).map(Cow::Owned),
            Content::Given(text) => text.as_deref().map(Cow::Borrowed).map_err(Clone::clone),
        }?;
        document::refusal(&self.path, &text).map_or(Ok(text), |cause| Err(ReadError::Other(cause.into())))
    }
}
