//! Chooses a baseline, for `init --adopt` and `promote --baseline`.

use std::collections::{BTreeMap, BTreeSet};

use base::finding::Finding;
use base::source::{Drafts, Edit, RULE_FILE_LIMIT, edited};
use gate::git::{Id, Repository};
use lint::rulebook::Config;
use toml::{Spanned, Value};

use super::{renames, text_in};
use crate::run::{Plan, Project, Request, collect};

pub struct Adoption {
    pub commit: Id,
    /// The fingerprints of the findings that it newly accepts.
    pub accepted: BTreeSet<String>,
}

/// By fingerprint, how many places of each finding are open.
type Open = BTreeMap<String, usize>;

impl Adoption {
    /// Tries the last lasting commit as the baseline, with `drafts` in place of their files. With `only`, it is not
    /// taken if it would accept a finding whose fingerprint is not listed.
    pub fn find(
        project: &Project,
        drafts: &Drafts,
        only: Option<&BTreeSet<&str>>,
        threads: usize,
    ) -> Option<Self> {
        let commit = lasting_commit(&Repository::at(&project.root).ok()?)?;
        let plan =
            |drafts| Plan::for_check(&Request { cwd: project.root.clone(), drafts, ..Request::default() });
        let today = open_findings(&plan(drafts.clone()), threads);
        let config = project.rule_files.read(Config::PATH, RULE_FILE_LIMIT).unwrap_or_default();
        let mut drafts = drafts.clone();
        drafts.insert(project.files().real_path(Config::PATH), edited(&config, &[setting(&config, commit)]));
        let plan = plan(drafts);
        let mut open = open_findings(&plan, threads);
        let accepted = BTreeSet::from_iter(today.keys().filter(|it| !open.contains_key(*it)).cloned());
        let loses_nothing =
            open.iter().all(|(it, places)| today.get(it).is_some_and(|today| places <= today));
        let keeps_to_its_own = only.is_none_or(|only| {
            open.retain(|it, _| !only.contains(it.as_str()));
            today.iter().filter(|(it, _)| !only.contains(it.as_str())).eq(&open) && is_as_committed(&plan)
        });
        (loses_nothing && keeps_to_its_own && !accepted.is_empty()).then_some(Self { commit, accepted })
    }
}

fn open_findings(plan: &Plan, threads: usize) -> Open {
    let (all, _) = collect(plan, threads, |report| {
        let entry =
            |finding: &Finding| (report.identities.fingerprint(finding).to_owned(), finding.spans.len());
        report.findings.iter().map(entry).collect()
    });
    all.into_iter().collect()
}

/// Whether each report of the plan's baseline still has that text. If not, it may have had findings that no run shows.
fn is_as_committed(plan: &Plan) -> bool {
    let Some(project) = plan.jobs.first().map(|job| &job.project) else { return false };
    let Ok(Some(baseline)) = project.baseline() else { return false };
    renames::reports_of(&baseline.earlier).iter().all(|path| {
        let [old, new] = [&baseline.earlier, project].map(|it| text_in(it, path).unwrap_or_default());
        old.lines().eq(new.lines())
    })
}

/// The last commit that a squash or a rebase would leave in the history. One that is not pushed yet may be rebased.
fn lasting_commit(repository: &Repository) -> Option<Id> {
    let head = repository.resolve("HEAD").ok()?;
    let names = repository.default_branch("origin").into_iter().chain(["main".into(), "master".into()]);
    let mut trunks =
        names.flat_map(|name| [format!("refs/remotes/origin/{name}"), format!("refs/heads/{name}")]);
    let trunk = trunks.find(|reference| repository.resolve(reference).is_ok());
    trunk.map_or(Some(head), |trunk| repository.fork_point(&trunk).ok())
}

/// The edit that gives a configuration this baseline.
pub fn setting(config: &str, commit: Id) -> Edit {
    let keys: BTreeMap<String, Spanned<Value>> = toml::from_str(config).unwrap_or_default();
    if let Some(value) = keys.get("baseline") {
        return Edit { span: value.span(), text: format!("\"{commit}\"") };
    }
    let lines = format!(
        "# The findings that the reports had at this commit are accepted, under any rule.\nbaseline = \"{commit}\"\n"
    );
    Config::addition(config, &lines)
}
