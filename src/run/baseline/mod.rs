//! `baseline` in the configuration: accepts the findings that the same text had at that commit, under today's rules.

mod adoption;
mod cited_changes;
mod renames;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::finding::{Finding, Notice, Topic};
use base::limits;
use base::source::{Files, ReadError};
use gate::git::{self, Id, Repository, TreeFiles};
use lint::checks::{Context, Survey};
use lint::engine::{self, ActiveCheck, Outcome, Source};
use lint::rulebook::Config;

use super::Project;
use super::plan::Job;
use super::view::View;
use crate::waivers::{EarlierFindings, Identities, NewSpans};
pub use adoption::{Adoption, setting};
use cited_changes::CitedChanges;
use renames::{RenamedFrom, Renames};

pub struct Baseline {
    pub commit: Id,
    pub repository: Arc<Repository>,
    tree: Arc<TreeFiles>,
    /// The commit's files, under today's configuration.
    earlier: Arc<Project>,
    renames: OnceLock<Renames>,
    cited_changes: CitedChanges,
    /// By today's path and the earlier one, since `--fix` and an editor check one report many times.
    findings: Mutex<HashMap<(String, String), Arc<EarlierFindings>>>,
}

/// What the baseline accepts of one report's findings.
pub enum Accepted {
    Nothing,
    Everything,
    /// All but these, for each finding.
    AllBut(Vec<NewSpans>),
}

impl Baseline {
    /// `written` is the id of a commit, or its first digits.
    pub(super) fn open(project: &Project, written: &str) -> Result<Self, Box<Notice>> {
        let missing = |cause: &str, help: String| {
            let message = format!("the baseline {written} {cause}");
            Box::new(Notice::error(Topic::Config, message).with_help(help).about(Config::PATH))
        };
        let repository = Arc::new(Repository::at(&project.root).map_err(|error| match error {
            git::Error::NoRepository => missing(
                "cannot be read outside a git repository",
                "run evalcheck in a clone of the project".into(),
            ),
            error => missing("cannot be read", error.to_string()),
        })?);
        let found =
            repository.id_starting(written).and_then(|id| Some((id, repository.commit(id).ok()?.tree)));
        let (commit, tree) = found.ok_or_else(|| match repository.is_shallow() {
            true => missing(
                "is not in this shallow clone",
                "run `git fetch --unshallow`, or set `fetch-depth: 0` on the checkout step".into(),
            ),
            false => missing(
                "names no commit in this clone",
                format!(
                    "run `git fetch origin {written}`; if a squash or a rebase dropped it, {}",
                    Self::HELP
                ),
            ),
        })?;
        let tree = Arc::new(TreeFiles::unfiltered(&repository, tree));
        Ok(Self {
            commit,
            repository,
            earlier: project.at_root(view_of(project, &tree), Arc::clone(&project.rule_files)),
            tree,
            renames: OnceLock::new(),
            cited_changes: CitedChanges::default(),
            findings: Mutex::default(),
        })
    }

    pub const HELP: &str =
        "set `baseline` to the commit that took its place, or run `evalcheck init --adopt`";

    /// `findings` are all that `rules` find in `report`, the waived ones too, so that no copy passes between the two.
    pub(super) fn accepts(
        &self,
        job: &Job,
        rules: &[ActiveCheck],
        survey: Option<&Survey>,
        (findings, report): (&[Finding], &Identities),
    ) -> Result<Accepted, Box<Notice>> {
        let (project, text) = (&*job.project, report.source());
        let read = |path: &str| self.text_of(path).map_err(|cause| self.unreadable(&job.path, &cause));
        let is_same = |old: &str| old == text || old.lines().eq(text.lines());
        let (own, in_place) =
            (read(&job.path)?, RenamedFrom { path: job.path.clone(), new_rules: Vec::new() });
        let has_stayed =
            own.as_ref().is_some_and(|old| is_same(old) || renames::is_continued(&job.path, old, text));
        let origin = match has_stayed {
            true => Some(&in_place),
            false => self.renames(project).origin_of(&job.path, own.is_some().then_some(&in_place)),
        };
        let Some(origin) = origin else { return Ok(Accepted::Nothing) };
        let Some(old) = (if origin.path == job.path { own } else { read(&origin.path)? }) else {
            return Ok(Accepted::Nothing);
        };
        let is_unchanged = is_same(&old);
        if is_unchanged
            && survey.is_none()
            && origin.new_rules.is_empty()
            && !self.has_cited_changes(project, [&origin.path, &job.path], report.document())
        {
            return Ok(Accepted::Everything);
        }
        let known = || self.findings.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (job.path.clone(), origin.path.clone());
        let earlier = known().get(&key).filter(|_| survey.is_none()).cloned();
        let Some(earlier) = earlier.or_else(|| self.check(job, (origin, &old), rules, survey).map(Arc::new))
        else {
            return Ok(Accepted::Nothing);
        };
        if !is_unchanged {
            known().insert(key, Arc::clone(&earlier));
        }
        Ok(Accepted::AllBut(earlier.new_spans(findings, report, has_stayed || origin.path != job.path)))
    }

    /// The reports that came by a rename in one version of the project, and not so in the other.
    pub(super) fn renamed_otherwise(one: &Project, other: &Project) -> Vec<String> {
        let (Ok(Some(first)), Ok(Some(second))) = (one.baseline(), other.baseline()) else {
            return Vec::new();
        };
        first.renames(one).unlike(second.renames(other))
    }

    fn renames(&self, project: &Project) -> &Renames {
        self.renames.get_or_init(|| Renames::find(self, project))
    }

    /// `None` where the commit has no such report that can be read. An error is one of the clone.
    fn text_of(&self, path: &str) -> Result<Option<String>, ReadError> {
        match self.tree.resolve(path) {
            Ok(found) if found.entry.mode.is_file() => self.repository.size(found.entry.id)?,
            Err(cause @ ReadError::Other(_)) => return Err(cause),
            _ => return Ok(None),
        };
        Ok(text_in(&self.earlier, path))
    }

    fn unreadable(&self, path: &str, cause: &ReadError) -> Box<Notice> {
        let message = format!("its version in the baseline {} cannot be read: {cause}", self.commit.short());
        Box::new(Notice::error(Topic::Config, message).about(path))
    }

    fn check(
        &self,
        job: &Job,
        (origin, text): (&RenamedFrom, &str),
        rules: &[ActiveCheck],
        survey: Option<&Survey>,
    ) -> Option<EarlierFindings> {
        let path = &*origin.path;
        let held = rules.iter().filter(|check| !origin.new_rules.iter().any(|id| id == check.rule));
        let rules = Vec::from_iter(held.copied());
        let files = ByEitherName { baseline: self, project: &job.project, own: path };
        let context = Context { rule_files: &job.rules.files, ..self.earlier.context() };
        let context = survey.map_or(context, |survey| Context { survey, files: &files, ..context });
        let check = || {
            let Outcome { document, findings, faults, .. } =
                engine::check(Source { path, text }, &rules, context);
            let faults = faults.into_iter().map(|(check, fault)| (rules[check].rule, fault));
            EarlierFindings::of(&findings, &Identities::new(document, path, faults.collect()))
        };
        limits::within(check).ok()
    }
}

fn view_of(project: &Project, tree: &Arc<TreeFiles>) -> View {
    View { files: tree.clone(), index: Some(Arc::clone(tree)), ..View::of_work_tree(&project.root) }
}

fn text_in(project: &Arc<Project>, path: &str) -> Option<String> {
    let job = Job::new(project, (path.to_owned(), project.root.join(path)), Arc::default());
    job.text().ok().map(String::from)
}

/// The baseline's files, for a check that compares reports. Today's survey names the others by today's paths.
struct ByEitherName<'a> {
    baseline: &'a Baseline,
    project: &'a Project,
    own: &'a str,
}

impl ByEitherName<'_> {
    fn earlier_path<'p>(&'p self, path: &'p str) -> &'p str {
        let renamed =
            (!self.is_file(path)).then(|| self.baseline.renames(self.project).origin_of(path, None));
        renamed.flatten().map(|origin| &*origin.path).filter(|old| *old != self.own).unwrap_or(path)
    }
}

impl Files for ByEitherName<'_> {
    fn read(&self, path: &str, limit: u64) -> Result<String, ReadError> {
        self.baseline.tree.read(self.earlier_path(path), limit)
    }

    fn bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.baseline.tree.bytes(self.earlier_path(path), limit)
    }

    fn is_file(&self, path: &str) -> bool {
        self.baseline.tree.is_file(path)
    }

    fn names_in(&self, folder: &str) -> Result<Vec<String>, ReadError> {
        self.baseline.tree.names_in(folder)
    }

    fn real_path(&self, path: &str) -> String {
        self.baseline.tree.real_path(path)
    }
}
