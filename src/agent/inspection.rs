//! Checks the reports that an agent answers for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Workplace;
use crate::finding::{Finding, Level, RuleSource, Severity, Topic};
use crate::gate;
use crate::run::{self, Approval, Checked, Placed, Plan, Request, Versions};
use crate::source::{LineIndex, Position};

/// A finding, or a report that could not be checked.
pub struct Problem {
    pub severity: Severity,
    /// From the root, so that it stays the same when the agent changes its folder.
    pub path: String,
    /// As the agent can open it.
    pub report: String,
    pub position: Option<Position>,
    pub message: String,
    pub help: String,
    /// Its id, and where it stands.
    pub rule: Option<(String, RuleSource)>,
    /// How many places are at fault.
    pub faults: usize,
}

impl Problem {
    pub fn rule_and_path(&self) -> Option<(String, String)> {
        self.rule.as_ref().map(|(id, _)| (id.clone(), self.path.clone()))
    }
}

#[derive(Default)]
pub struct Inspection {
    /// In the order of their paths.
    pub problems: Vec<Problem>,
    /// What kept a report from being checked in full, and only a person can mend.
    pub obstacles: Vec<String>,
}

/// The reports that changed since a commit; all of them if there is none.
pub fn changed_reports(place: &Workplace, since: Option<&str>) -> Plan {
    let plan_since = |since: Option<&str>| plan(place, Vec::new(), since);
    match plan_since(since) {
        // The commit may have been rewritten and pruned since.
        plan if plan.failure.is_some() && since.is_some_and(|since| since != "HEAD") => {
            plan_since(Some("HEAD"))
        }
        plan => plan,
    }
}

/// The reports among these files.
pub fn written_reports(place: &Workplace, files: &BTreeSet<PathBuf>) -> Plan {
    let files: Vec<PathBuf> = files.iter().filter(|file| file.is_file()).cloned().collect();
    if files.is_empty() { Plan::default() } else { plan(place, files, None) }
}

/// Where the approved rules cannot be had, those of the work tree are better than none. `drift` says why.
fn plan(place: &Workplace, paths: Vec<PathBuf>, since: Option<&str>) -> Plan {
    let under = |approved: Option<Approval>| {
        let versions = Versions { since: since.map(String::from), approved, for_agent: true, staged: false };
        let (cwd, paths) = (place.around.root.clone(), paths.clone());
        Plan::for_check(&Request { cwd, paths, only_reports: true, versions, ..Request::default() })
    };
    match under(Some(Approval { anchor: None, now: place.around.now.as_second() })) {
        plan if plan.failure.is_some() => under(None),
        plan => plan,
    }
}

/// A sub-agent `is_isolated`: it hears nothing of a report that is not in the plan, not even its name.
pub fn inspect(place: &Workplace, plan: &Plan, is_isolated: bool) -> Inspection {
    let (problems, summary) =
        run::collect(plan, place.around.cores, |report| problems(place, report, is_isolated));
    let mut inspection = Inspection { problems, obstacles: Vec::new() };
    inspection.obstacles.extend(plan.failure.as_ref().map(gate::Error::to_string));
    for Placed { project, notice } in &summary.notices {
        let report = notice.path.as_ref().map(|path| place.shown(&project.root.join(path)));
        let is_due = plan.jobs.iter().any(|job| Some(&job.path) == notice.path.as_ref());
        let is_agents = match notice.topic {
            Topic::Unreadable => is_due,
            Topic::MissingReport => !is_isolated,
            _ => false,
        };
        let matters = notice.level == Level::Error && notice.topic != Topic::Gate
            || matches!(notice.topic, Topic::NoRules | Topic::BrokenPreference | Topic::IncompleteRule);
        match report {
            Some(report) if is_agents => inspection.problems.push(Problem {
                severity: Severity::Error,
                path: notice.path.clone().unwrap_or_default(),
                report,
                position: None,
                message: notice.message.clone(),
                help: String::new(),
                rule: None,
                faults: 1,
            }),
            Some(path) if matters => inspection.obstacles.push(format!("{path}: {}", notice.message)),
            None if matters => inspection.obstacles.push(notice.message.clone()),
            _ => {}
        }
    }
    inspection
}

fn problems(place: &Workplace, report: &Checked, is_isolated: bool) -> Vec<Problem> {
    let lines = LineIndex::new(report.text);
    let shown = |path: &str| place.shown(&report.project.root.join(path));
    let problem = |finding: &Finding| {
        let source = RuleSource { path: shown(&finding.rule_source.path), ..finding.rule_source.clone() };
        Problem {
            severity: finding.severity,
            path: report.path.to_owned(),
            report: shown(report.path),
            position: Some(lines.position(finding.spans[0].start)),
            message: match is_isolated && report.names_another_report(finding) {
                true => "this text nearly repeats another report's".into(),
                false => finding.message.clone(),
            },
            help: finding.help.to_string(),
            rule: Some((finding.rule.to_owned(), source)),
            faults: finding.spans.len(),
        }
    };
    report.findings.iter().map(problem).collect()
}
