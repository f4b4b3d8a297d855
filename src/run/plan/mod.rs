//! What a run will do: every report with its rules, and all that went wrong on the way there.

mod changed;
mod compared;
mod gaps;
mod job;
mod link_memo;
pub(super) mod links;
mod lost;
mod targets;
mod written_links;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use base::finding::{Level, Notice, Topic};
use base::source::{self, Overlay};
use lint::rulebook::{Given, NamedRule, Rule, RuleSet, Rulebook};

use super::given::{GivenFile, displaced_rules};
use super::project::{Project, Roots};
use super::select::{Selection, Selector};
use super::view::View;
use super::{Placed, Request, Shown};
use crate::waivers::Waiver;
pub use gaps::awaits_reports;
pub use job::{Content, Job};
use targets::Targets;

#[derive(Default)]
pub struct Plan {
    /// In the order of their paths.
    pub jobs: Vec<Job>,
    /// The reports that a run on changes leaves out, for whatever compares one report with another.
    pub unchanged: Vec<Job>,
    /// The reports beside the named ones, found only if a rule compares one report with another.
    pub unnamed: Vec<Job>,
    /// In a run on changes, the earlier versions of `jobs` and of the reports that are gone.
    pub earlier: Vec<Job>,
    /// In a plan `for_comparison`, the files that were asked for, if any were.
    pub named: Option<BTreeSet<PathBuf>>,
    pub notices: Vec<Placed>,
    /// Would-be reports that git ignores, by their paths from the root.
    pub ignored: BTreeSet<String>,
    /// Why git could not give the versions asked for, which is also among the notices. `NoAnchor` means that the
    /// rules are unguarded, and a hook may then ask again without `approved`.
    pub failure: Option<gate::Error>,
    /// Whether to write replacements into the reports before checking them.
    pub fixes: bool,
    /// Every report of the project is checked.
    pub is_full: bool,
    /// In a full run, the waivers of reports that no longer exist.
    pub(super) orphans: Vec<(Arc<Project>, Waiver)>,
    pub(super) shown: Shown,
    pub projects: Vec<Arc<Project>>,
    pub rule_sets: Vec<(Arc<Project>, Arc<RuleSet>)>,
}

impl Plan {
    /// The reports to check, with their rules.
    pub fn for_check(request: &Request) -> Self {
        Self::build(request, Self::add_reports)
    }

    /// The rules that hold at and below the paths, whether or not there are reports.
    pub fn for_rules(request: &Request) -> Self {
        Self::build(request, Self::add_rules)
    }

    /// The rules of each folder that has any of its own.
    pub fn rule_sets(&self) -> impl Iterator<Item = (&Project, &RuleSet)> {
        self.rule_sets.iter().map(|(project, set)| (&**project, &**set))
    }

    /// Each rule once, however many folders it holds in.
    pub fn rules(&self) -> impl Iterator<Item = (&Project, &NamedRule)> {
        let mut seen: HashSet<*const Rule> = HashSet::new();
        let all =
            self.rule_sets.iter().flat_map(|(project, set)| set.rules.iter().map(|rule| (&**project, rule)));
        all.filter(move |(_, named)| seen.insert(Arc::as_ptr(&named.rule)))
    }

    fn build(request: &Request, add: fn(&mut Self, &Request, &Arc<Project>, &[Given], &Targets)) -> Self {
        let roots = Roots::new(&request.cwd);
        let given_files: Vec<_> =
            request.rule_files.iter().map(|typed| GivenFile::new(&roots, typed)).collect();
        let mut plan = Self::default();
        for (root, targets) in targets::by_root(request, &roots) {
            let Some(project) = plan.open(root, request) else { continue };
            let embedded = request.preset.map(|(label, text)| Given::Embedded { label, text });
            let given: Vec<Given> =
                given_files.iter().map(|file| file.seen_from(&project)).chain(embedded).collect();
            plan.notify(&project, project.config_notices.iter().cloned());
            plan.notify(&project, displaced_rules(request, &project));
            add(&mut plan, request, &project, &given, &targets);
        }
        plan.require_rules();
        let mut seen = HashSet::new();
        plan.notices.retain(|placed| seen.insert((placed.project.root.clone(), placed.notice.key())));
        plan
    }

    fn open(&mut self, root: PathBuf, request: &Request) -> Option<Arc<Project>> {
        match View::open(&root, &request.versions) {
            Ok(mut view) => {
                view.store.clone_from(&request.store);
                if !request.drafts.is_empty() {
                    view.files = Arc::new(Overlay { below: view.files, drafts: request.drafts.clone() });
                }
                if let Some(inputs) = &request.inputs {
                    view.files = inputs.watch(&root, view.files);
                }
                let project = Arc::new(Project::open(root, &request.cwd, view));
                self.notify(&project, project.view.notices.iter().cloned());
                self.projects.push(Arc::clone(&project));
                Some(project)
            }
            Err(error) => {
                let view = View::of_work_tree(&root);
                let project = Arc::new(Project::open(root, &request.cwd, view));
                self.notify(&project, [Notice::error(Topic::Gate, error.to_string())]);
                self.failure = Some(error);
                None
            }
        }
    }

    fn add_reports(&mut self, request: &Request, project: &Arc<Project>, given: &[Given], targets: &Targets) {
        let book = &mut Rulebook::new(&*project.rule_files, &project.config, given);
        let base_version = project.view.base_version.as_ref();
        let Selection { reports, notices, ignored, .. } =
            targets.select(Selector::new(project, book, request.only_reports || base_version.is_some()));
        self.ignored.extend(ignored);
        self.notify(project, notices);
        self.note_unapproved(project, reports.iter().map(|(path, _)| source::folder_of(path)));
        self.notify(project, project.waivers().mistake.clone());
        self.notify(project, project.baseline().err().cloned());
        let first_job = self.jobs.len();
        let mut jobs = Vec::with_capacity(reports.len());
        for report in reports {
            let stdin = request.stdin.as_ref().filter(|_| targets.stdin.as_ref() == Some(&report.1));
            let rules = book.rules_in(source::folder_of(&report.0));
            let mut job = Job::new(project, report, rules);
            if let Some(stdin) = stdin {
                job.content = Content::Given(stdin.text.clone());
            }
            jobs.push(job);
        }
        if let Some(base_version) = base_version {
            jobs =
                self.keep_changed(jobs, &changed::Change { request, project, base_version, given, targets });
        }
        jobs.iter().for_each(|job| self.use_rules(project, &job.rules));
        self.jobs.extend(jobs);
        if !targets.is_empty() && self.jobs[first_job..].iter().any(Job::compares_reports) {
            self.add_unnamed(project, book);
        }
        if targets.is_empty() && base_version.is_none() {
            self.is_full = true;
            let idle: Vec<Notice> =
                self.rules().filter_map(|(_, named)| gaps::idle_rule(project, named, self)).collect();
            self.notify(project, idle);
            self.orphans.extend(gaps::orphans(project).map(|waiver| (Arc::clone(project), waiver.clone())));
        }
        if self.has_runnable_rules(project) {
            self.notify(project, gaps::unruled_reports(project, &self.jobs[first_job..]));
        }
    }

    fn add_unnamed(&mut self, project: &Arc<Project>, book: &mut Rulebook) {
        let mut selector = Selector::new(project, book, true);
        selector.add_default();
        let named = self.jobs.iter().chain(&self.unchanged).filter(|job| Arc::ptr_eq(&job.project, project));
        let named: HashSet<&str> = named.map(|job| job.path.as_str()).collect();
        let others = selector.finish().reports.into_iter().filter(|(path, _)| !named.contains(path.as_str()));
        self.unnamed.extend(others.map(|report| Job::new(project, report, Arc::default())));
    }

    fn add_rules(&mut self, _: &Request, project: &Arc<Project>, given: &[Given], targets: &Targets) {
        let book = &mut Rulebook::new(&*project.rule_files, &project.config, given);
        let mut selector = Selector::new(project, book, false);
        let mut folders = BTreeSet::new();
        if targets.is_empty() {
            selector.add_default();
        }
        for path in targets.paths.iter().chain(targets.is_empty().then_some(&project.cwd)) {
            selector.add_named(path);
            folders.extend(path.is_dir().then(|| project.path_of(path)));
        }
        let Selection { reports, folders: walked, mut notices, .. } = selector.finish();
        notices.retain(|notice| notice.topic == Topic::Unreadable && !targets.is_empty());
        self.notify(project, notices);
        folders.extend(
            walked.into_iter().chain(reports.iter().map(|(path, _)| source::folder_of(path).to_owned())),
        );
        folders.iter().for_each(|folder| self.use_rules(project, &book.rules_in(folder)));
        self.note_unapproved(project, folders.iter().map(String::as_str));
    }

    fn note_unapproved<'f>(&mut self, project: &Arc<Project>, folders: impl Iterator<Item = &'f str>) {
        self.notify(project, project.view.approved.as_ref().and_then(|files| files.differences(folders)));
    }

    /// The unchanged reports count, so that a run on changes is no stricter than a full one.
    fn has_runnable_rules(&self, project: &Arc<Project>) -> bool {
        let used = self.rule_sets.iter().map(|(project, rules)| (project, rules));
        let mut all = used.chain(self.unchanged.iter().map(|job| (&job.project, &job.rules)));
        all.any(|(owner, rules)| Arc::ptr_eq(owner, project) && rules.is_runnable())
    }

    fn use_rules(&mut self, project: &Arc<Project>, rules: &Arc<RuleSet>) {
        if !self.rule_sets.iter().rev().any(|(_, known)| Arc::ptr_eq(known, rules)) {
            self.notify(project, rules.notices.iter().cloned());
            self.rule_sets.push((Arc::clone(project), Arc::clone(rules)));
        }
    }

    fn notify(&mut self, project: &Arc<Project>, notices: impl IntoIterator<Item = Notice>) {
        self.notices
            .extend(notices.into_iter().map(|notice| Placed { project: Arc::clone(project), notice }));
    }

    /// A project in which nothing could fail has not passed.
    fn require_rules(&mut self) {
        let by_project = self.rule_sets.chunk_by(|(a, _), (b, _)| Arc::ptr_eq(a, b));
        let without: Vec<_> = by_project.filter(|sets| !self.has_runnable_rules(&sets[0].0)).collect();
        for sets in without {
            let project = &sets[0].0;
            let mut notice = gaps::no_rules(project, sets.iter().flat_map(|(_, set)| &set.files));
            if sets.iter().flat_map(|(_, set)| &set.notices).any(|notice| notice.level == Level::Error) {
                notice.help = Some("mend the errors in the rule files first".into());
            }
            self.notices.push(Placed { project: Arc::clone(project), notice });
        }
    }
}
