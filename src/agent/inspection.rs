//! Checks the reports that an agent answers for.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::Workplace;
use crate::finding::{Finding, Level, RuleSource, Severity, Topic};
use crate::gate;
use crate::run::{self, Approval, Checked, Observer, Placed, Plan, Request, Summary, Versions};
use crate::source::{LineIndex, Position};

/// A finding, or a report that could not be checked.
pub struct Problem {
    pub severity: Severity,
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
    pub fn rule_and_report(&self) -> Option<(String, String)> {
        self.rule.as_ref().map(|(id, _)| (id.clone(), self.report.clone()))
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
    let mut collector = Collector { place, is_isolated, problems: Vec::new() };
    let summary = run::execute(plan, place.around.cores, &mut collector);
    let mut inspection = Inspection { problems: collector.problems, obstacles: Vec::new() };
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

struct Collector<'a> {
    place: &'a Workplace<'a>,
    is_isolated: bool,
    problems: Vec<Problem>,
}

impl Collector<'_> {
    fn message(&self, report: &Checked, finding: &Finding) -> String {
        match self.is_isolated && report.names_another_report(finding) {
            true => "this text nearly repeats another report's".into(),
            false => finding.message.clone(),
        }
    }
}

impl Observer for Collector<'_> {
    type Part = Vec<Problem>;

    fn wants_fingerprints(&self) -> bool {
        false
    }

    fn render(&self, report: &Checked) -> Vec<Problem> {
        let (lines, root) = (LineIndex::new(report.text), &report.project.root);
        let problem = |finding: &Finding| {
            let path = self.place.shown(&root.join(&finding.rule_source.path));
            Problem {
                severity: finding.severity,
                report: self.place.shown(&root.join(report.path)),
                position: Some(lines.position(finding.spans[0].start)),
                message: self.message(report, finding),
                help: finding.help.to_string(),
                rule: Some((finding.rule.to_owned(), RuleSource { path, ..finding.rule_source.clone() })),
                faults: finding.spans.len(),
            }
        };
        report.findings.iter().map(problem).collect()
    }

    fn take(&mut self, parts: Vec<Vec<Problem>>, _: &Summary) -> ControlFlow<()> {
        self.problems.extend(parts.into_iter().flatten());
        ControlFlow::Continue(())
    }
}
