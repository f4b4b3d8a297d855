//! Checks one report.

use std::collections::HashMap;

use super::plan::Job;
use super::{Project, overlap};
use crate::checks::{self, Applied, NumberCounts};
use crate::document::Document;
use crate::finding::{self, Finding, Notice, Topic};
use crate::rulebook::Layer;
use crate::source::LineIndex;

/// A report and all that was found in it.
pub struct Checked<'a> {
    pub project: &'a Project,
    /// From the project's root.
    pub path: &'a str,
    pub text: &'a str,
    /// In order of position, then of rule.
    pub findings: Vec<Finding<'a>>,
    pub(super) numbers: NumberCounts,
    pub(super) notices: Vec<Notice>,
}

pub fn check<'a>(job: &'a Job, text: &'a str, with_fingerprints: bool) -> Checked<'a> {
    let document = Document::parse(text);
    let active: Vec<_> = job.rules.checks_for(&job.path).collect();
    let applied: Vec<Applied> = active
        .iter()
        .map(|(named, _, check)| Applied { check, hard: named.rule.layer == Layer::Hard })
        .collect();
    let mut outcome = checks::run(&document, &job.path, job.project.files(), &applied);
    let start = |fault: &checks::Fault| fault.spans.first().map(|span| span.start);
    outcome.faults.sort_by_key(|(index, fault)| (start(fault), &active[*index].0.id));

    let mut occurrences: HashMap<(&str, String), usize> = HashMap::new();
    let findings = outcome.faults.into_iter().map(|(index, fault)| {
        let (named, check, _) = active[index];
        let fingerprint = with_fingerprints.then(|| {
            let identity = fault.identity(&document);
            let earlier =
                occurrences.entry((&named.id, identity.clone())).and_modify(|n| *n += 1).or_insert(0);
            finding::fingerprint(&named.id, &job.path, &identity, *earlier)
        });
        Finding {
            rule: &named.id,
            rule_source: &named.rule.source,
            check: check.name,
            severity: check.severity,
            message: fault.message,
            help: fault.help,
            spans: fault.spans,
            fingerprint,
        }
    });
    let findings = overlap::without_echoes(findings.collect());
    let notices = oddities(&document, text, &job.path);
    Checked { project: &job.project, path: &job.path, text, findings, numbers: outcome.numbers, notices }
}

fn oddities(document: &Document, text: &str, path: &str) -> Vec<Notice> {
    if document.oddities.is_empty() {
        return Vec::new();
    }
    let lines = LineIndex::new(text);
    let notices = document.oddities.iter().map(|oddity| {
        Notice::warning(Topic::Oddity, oddity.message).about(path).at(lines.position(oddity.span.start))
    });
    notices.collect()
}
