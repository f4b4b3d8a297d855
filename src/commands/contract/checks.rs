//! Runs the rules on the deliverables, and keeps a count for each rule and report.

use std::collections::BTreeMap;

use base::finding::{Level, Severity};
use lint::rulebook::Layer;

use super::Feature;
use crate::run::{self, Checked, Placed, Plan};

/// How one rule fared on one deliverable.
pub struct RuleResult {
    pub rule: String,
    pub path: String,
    pub findings: usize,
}

#[derive(Default)]
struct Tally {
    is_hard: bool,
    errors: usize,
    findings: usize,
}

/// By report, then by rule. A report that could not be checked in full is absent.
#[derive(Default)]
pub struct Tallies(BTreeMap<String, BTreeMap<String, Tally>>);

impl Tallies {
    /// With the notices of the run.
    pub fn of(plan: &Plan, threads: usize) -> (Self, Vec<Placed>) {
        let (tallies, summary) = run::collect(plan, threads, |report| vec![tally(report)]);
        let mut tallies = BTreeMap::from_iter(tallies);
        let errors =
            summary.notices.iter().map(|placed| &placed.notice).filter(|it| it.level == Level::Error);
        errors.filter_map(|notice| notice.path.as_ref()).for_each(|path| drop(tallies.remove(path)));
        (Self(tallies), summary.notices)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn outcomes(&self, feature: &Feature) -> Vec<RuleResult> {
        let reports = feature.deliverables.iter().filter_map(|path| self.0.get_key_value(path));
        let all =
            reports.flat_map(|(path, rules)| rules.iter().map(move |(rule, tally)| (path, rule, tally)));
        let outcomes = all.filter_map(|(path, rule, tally)| {
            let by_default = (feature.has_all_rules && tally.is_hard).then_some(tally.errors);
            let findings = feature.rules.contains(rule).then_some(tally.findings).or(by_default)?;
            Some(RuleResult { rule: rule.clone(), path: path.clone(), findings })
        });
        outcomes.collect()
    }
}

fn tally(report: &Checked) -> (String, BTreeMap<String, Tally>) {
    let mut rules: BTreeMap<String, Tally> = BTreeMap::new();
    for named in report.rules() {
        rules.entry(named.id.clone()).or_default().is_hard |= named.rule.layer == Layer::Hard;
    }
    for finding in &report.findings {
        let tally = rules.entry(finding.rule.to_owned()).or_default();
        tally.findings += 1;
        tally.errors += usize::from(finding.severity == Severity::Error);
    }
    (report.path.to_owned(), rules)
}
