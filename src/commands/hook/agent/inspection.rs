//! Checks the reports that an agent answers for.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use base::finding::{Finding, Level, RuleSource, Severity, Topic};
use base::source::{LineIndex, Position};
use gate::git;

use super::{HookContext, are_linked};
use crate::commands::sources::save;
use crate::run::{self, Approval, Checked, Job, Placed, Plan, Request, Versions};

/// A finding, or a report that could not be checked.
pub struct Problem {
    pub severity: Severity,
    /// Absolute, so that it stays the same when the agent changes its folder.
    pub path: PathBuf,
    /// As the agent can open it.
    pub report: String,
    pub position: Option<Position>,
    pub message: String,
    pub help: String,
    /// Its id, and where it stands.
    pub rule: Option<(String, RuleSource)>,
    /// All that are at fault, if it is a finding.
    pub places: Vec<Range<Position>>,
    /// What stands in the first of them, if the fault is in those very words.
    pub words: Option<String>,
}

impl Problem {
    pub fn rule_and_path(&self) -> Option<(String, PathBuf)> {
        self.rule.as_ref().map(|(id, _)| (id.clone(), self.path.clone()))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

#[derive(Default)]
pub struct Inspection {
    /// In the order of their paths.
    pub problems: Vec<Problem>,
    /// What kept a report from being checked in full, and only a person can mend.
    pub obstacles: Vec<String>,
    /// The reports with problems, and the digests of their texts.
    pub digests: BTreeMap<PathBuf, String>,
    /// All that the plan knew as reports, whether or not they were due.
    pub reports: BTreeSet<PathBuf>,
}

impl Inspection {
    pub fn add(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.obstacles.extend(other.obstacles);
        self.digests.extend(other.digests);
        self.reports.extend(other.reports);
    }

    /// The reports with errors, and the digests of their texts.
    pub fn failing(&self) -> BTreeMap<PathBuf, String> {
        let errors = self.problems.iter().filter(|problem| problem.is_error());
        errors
            .filter_map(|error| Some((error.path.clone(), self.digests.get(&error.path)?.clone())))
            .collect()
    }
}

/// The reports that changed since a commit; all of them if there is none.
pub fn changed_reports(hook: &HookContext, since: Option<&str>) -> Plan {
    let mut changed = match plan(hook, Vec::new(), since) {
        // The commit may have been pruned since, or share no history with this branch.
        changed if changed.failure.is_some() && since.is_some() => plan(hook, Vec::new(), None),
        changed => changed,
    };
    // A work tree inside this one has its own history and rules. Git sees all of its files as new.
    let root = &hook.around.root;
    changed
        .jobs
        .retain(|job| !git::work_tree_root(&job.file()).is_some_and(|it| it != root && are_linked(it, root)));
    changed
}

/// The reports among these files.
pub fn written_reports(hook: &HookContext, files: &BTreeSet<PathBuf>) -> Plan {
    let files: Vec<PathBuf> = files.iter().filter(|file| file.is_file()).cloned().collect();
    if files.is_empty() { Plan::default() } else { plan(hook, files, None) }
}

/// Where the approved rules cannot be had, those of the work tree are better than none. `drift` says why.
fn plan(hook: &HookContext, paths: Vec<PathBuf>, since: Option<&str>) -> Plan {
    let under = |approved: Option<Approval>| {
        let versions =
            Versions { since: since.map(String::from), approved, for_agent: true, ..Versions::default() };
        let (cwd, paths, threads) = (hook.around.root.clone(), paths.clone(), hook.around.cores);
        Plan::for_check(&Request { cwd, paths, threads, only_reports: true, versions, ..Request::default() })
    };
    match under(Some(Approval { anchor: None, now: hook.around.now.as_second() })) {
        plan if plan.failure.is_some() => under(None),
        plan => plan,
    }
}

/// A sub-agent `is_isolated`: it hears nothing of a report that is not in the plan, not even its name.
pub fn inspect(hook: &HookContext, plan: &Plan, is_isolated: bool) -> Inspection {
    let (problems, summary) =
        run::collect(plan, hook.around.cores, |report| problems(hook, report, is_isolated));
    let mut inspection = Inspection { problems, ..Inspection::default() };
    inspection.obstacles.extend(plan.failure.as_ref().map(gate::Error::to_string));
    for Placed { project, notice } in &summary.notices {
        let report = notice.path.as_ref().map(|path| hook.shown(&project.root.join(path)));
        let is_due = plan.jobs.iter().any(|job| Some(&job.path) == notice.path.as_ref());
        let is_rules = notice.path.as_ref().is_some_and(|path| project.config.has_other_role(path));
        let is_agents = match notice.topic {
            Topic::Unreadable => is_due || !is_isolated && !is_rules && notice.level == Level::Error,
            Topic::Markup if notice.level == Level::Error => is_due,
            Topic::MissingReport | Topic::NoReports => !is_isolated,
            _ => false,
        };
        let matters = notice.level == Level::Error && notice.topic != Topic::Gate
            || matches!(notice.topic, Topic::NoRules | Topic::BrokenPreference | Topic::IncompleteRule);
        match report {
            Some(report) if is_agents => inspection.problems.push(Problem {
                severity: Severity::Error,
                path: project.root.join(notice.path.as_deref().unwrap_or_default()),
                report,
                position: notice.position,
                message: notice.message.clone(),
                help: notice.help.clone().filter(|_| notice.topic != Topic::Unreadable).unwrap_or_default(),
                rule: None,
                places: Vec::new(),
                words: None,
            }),
            Some(path) if matters => inspection.obstacles.push(format!("{path}: {}", notice.message)),
            None if matters => inspection.obstacles.push(notice.message.clone()),
            _ => {}
        }
    }
    let with_problems: BTreeSet<&PathBuf> = inspection.problems.iter().map(|problem| &problem.path).collect();
    let jobs = plan.jobs.iter().filter(|job| with_problems.contains(&job.file()));
    inspection.digests = jobs.map(|job| (job.file(), job.digest())).collect();
    inspection.reports = plan.jobs.iter().chain(&plan.unchanged).map(Job::file).collect();
    inspection
}

/// So that a commit of these reports gets the verdict that they got here. Gives the reason if it fails.
pub fn save_passages(hook: &HookContext, plan: &Plan) -> Option<String> {
    let has_pages = plan.projects.iter().any(|project| !project.sources.pages.is_empty());
    let save = || save::save_passages(plan, hook.around.cores, save::Occasion::Stop);
    has_pages.then(|| save().err())?.map(|error| error.to_string())
}

pub fn problems(hook: &HookContext, report: &Checked, is_isolated: bool) -> Vec<Problem> {
    let lines = LineIndex::new(report.text);
    let shown = |path: &str| hook.shown(&report.project.root.join(path));
    let problem = |finding: &Finding| {
        let check = report.check_of(finding);
        let words = report
            .text
            .get(finding.spans[0].clone())
            .filter(|_| check.bans() || check.faults_only_by_pages());
        let source = RuleSource { path: shown(&finding.rule_source.path), ..finding.rule_source.clone() };
        Problem {
            severity: finding.severity,
            path: report.project.root.join(report.path),
            report: shown(report.path),
            position: Some(lines.position(finding.spans[0].start)),
            message: match is_isolated && report.names_another_report(finding) {
                true => "this text nearly repeats another report's".into(),
                false => finding.message.clone(),
            },
            help: finding.help.to_string(),
            words: words.map(String::from),
            rule: Some((finding.rule.to_owned(), source)),
            places: finding.spans.iter().map(|it| lines.position(it.start)..lines.position(it.end)).collect(),
        }
    };
    report.findings.iter().map(problem).collect()
}
