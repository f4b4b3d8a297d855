//! What new rules would do to the reports that exist.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;

use crate::finding::{Level, Notice, Severity, Topic};
use crate::run::{self, Checked, Observer, Plan, Request, Summary};
use crate::source::{Drafts, LineIndex, Position};
use crate::waivers::Waiver;

#[derive(Default)]
pub struct Backtest {
    /// Every report of the project.
    pub reports: BTreeSet<String>,
    /// How many of them the new rules were run on.
    pub tested: usize,
    /// In the order of their paths.
    pub flagged: Vec<Flagged>,
    /// What kept a report or a rule from being checked.
    pub failures: Vec<Notice>,
}

pub struct Flagged {
    pub path: String,
    /// Whether a finding is an error.
    pub fails: bool,
    /// Those of the first finding.
    pub position: Position,
    pub message: String,
    /// One for each finding, with no reason yet.
    pub waivers: Vec<Waiver>,
}

impl Backtest {
    /// A full run with `drafts` in place of their files, which keeps the findings of the rules with these ids.
    pub fn run(root: &Path, drafts: Drafts, ids: &[&str], threads: usize) -> Self {
        let mut plan = Plan::for_check(&Request { cwd: root.to_owned(), drafts, ..Request::default() });
        let reports = plan.jobs.iter().map(|job| job.path.clone()).collect();
        let (tested, others) = std::mem::take(&mut plan.jobs)
            .into_iter()
            .partition(|job| job.checks().any(|(named, ..)| ids.contains(&named.id.as_str())));
        plan.jobs = tested;
        plan.unchanged = others;
        let mut collector = Collector { ids, flagged: Vec::new() };
        let summary = run::execute(&plan, threads, &mut collector);
        let failures = summary.notices.into_iter().map(|placed| placed.notice).filter(|notice| {
            notice.level == Level::Error
                && !matches!(notice.topic, Topic::NoReports | Topic::NoRules | Topic::MissingReport)
        });
        Self { reports, tested: summary.files, flagged: collector.flagged, failures: failures.collect() }
    }

    pub fn findings(&self) -> usize {
        self.flagged.iter().map(|report| report.waivers.len()).sum()
    }

    pub fn failing(&self) -> usize {
        self.flagged.iter().filter(|report| report.fails).count()
    }
}

struct Collector<'a> {
    ids: &'a [&'a str],
    flagged: Vec<Flagged>,
}

impl Observer for Collector<'_> {
    type Part = Option<Flagged>;

    fn wants_fingerprints(&self) -> bool {
        false
    }

    fn render(&self, report: &Checked) -> Option<Flagged> {
        let findings = || report.findings.iter().filter(|finding| self.ids.contains(&finding.rule));
        let first = findings().next()?;
        Some(Flagged {
            path: report.path.to_owned(),
            fails: findings().any(|finding| finding.severity == Severity::Error),
            position: LineIndex::new(report.text).position(first.spans[0].start),
            message: first.message.clone(),
            waivers: findings().map(|finding| Waiver::of(finding, &report.identities, "")).collect(),
        })
    }

    fn take(&mut self, parts: Vec<Option<Flagged>>, _: &Summary) -> ControlFlow<()> {
        self.flagged.extend(parts.into_iter().flatten());
        ControlFlow::Continue(())
    }
}
