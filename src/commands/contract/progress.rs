//! How far each feature has come.

use std::sync::Arc;

use base::source::ReadError;
use gate::git::{Error, Id, Repository};
use serde::Serialize;

use super::checks::{RuleResult, Tallies};
use super::commits::{Commits, Work};
use super::{Contract, Feature};
use crate::run::{Placed, Plan, Project, Request};

/// In bytes. A longer file is not empty, and need not be read to know it.
const LONGEST_BLANK: u64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    NotStarted,
    Failing,
    Done,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    Missing,
    Empty,
    Unreadable,
    Uncommitted,
    Committed,
}

pub struct FeatureStatus {
    pub feature: Feature,
    pub state: State,
    /// One for each of the feature's deliverables.
    pub deliveries: Vec<Delivery>,
    pub checks: Vec<RuleResult>,
    pub commits: Vec<Arc<Work>>,
}

#[derive(Default)]
pub struct Progress {
    pub features: Vec<FeatureStatus>,
    pub notices: Vec<Placed>,
}

impl Progress {
    /// `request` says which rules to run, and is given the paths here.
    pub fn of(
        contract: Contract,
        project: &Arc<Project>,
        mut request: Request,
        since: Option<&str>,
        threads: usize,
    ) -> Result<Self, Error> {
        let repository = Repository::at(&project.root)?;
        let head = match repository.resolve("HEAD") {
            Err(Error::NoCommits) => None,
            head => Some(head?),
        };
        let since = since.map(|revision| repository.resolve(revision)).transpose()?;
        let commits = head.map(|head| Commits::walk(&repository, &contract, head, since)).transpose()?;
        let Commits { work, unclaimed, notices } = commits.unwrap_or_default();
        let work: Vec<Arc<Work>> = work.into_iter().map(Arc::new).collect();
        let mut progress = Self { features: Vec::new(), notices: project.place(notices) };

        let reports = contract.features.iter().flat_map(|feature| feature.reports(&project.config));
        request.paths = reports
            .filter(|path| project.files().is_file(path))
            .map(|path| project.root.join(path))
            .collect();
        // A run with no path would check every report.
        let (tallies, notices) = match request.paths.is_empty() {
            true => Default::default(),
            false => Tallies::of(&Plan::for_check(&request), threads),
        };
        progress.notices.extend(notices);
        for (index, feature) in contract.features.into_iter().enumerate() {
            let deliveries = feature.deliverables.iter().map(|path| {
                let is_unchecked =
                    feature.reports(&project.config).any(|report| report == path) && !tallies.has(path);
                delivery(project, &repository, head, path, is_unchecked)
            });
            let deliveries = deliveries.collect::<Result<Vec<_>, _>>()?;
            let commits: Vec<_> =
                work.iter().filter(|work| work.features.contains(&index)).cloned().collect();
            let checks = tallies.outcomes(&feature);
            let is_untouched =
                deliveries.iter().all(|it| matches!(it, Delivery::Missing | Delivery::Committed));
            let is_met = deliveries.iter().all(|it| *it == Delivery::Committed)
                && checks.iter().all(|outcome| outcome.findings == 0)
                && commits.iter().all(|work| work.outside().next().is_none());
            let state = match commits.is_empty() {
                true if is_untouched && !unclaimed.contains(&index) => State::NotStarted,
                false if is_met => State::Done,
                _ => State::Failing,
            };
            progress.features.push(FeatureStatus { feature, state, deliveries, checks, commits });
        }
        Ok(progress)
    }

    pub fn count(&self, state: State) -> usize {
        self.features.iter().filter(|standing| standing.state == state).count()
    }
}

fn delivery(
    project: &Project,
    repository: &Repository,
    head: Option<Id>,
    path: &str,
    is_unchecked: bool,
) -> Result<Delivery, Error> {
    match project.files().read(path, LONGEST_BLANK) {
        Err(ReadError::NotFound | ReadError::DanglingLink) => return Ok(Delivery::Missing),
        Ok(text) if text.trim().is_empty() => return Ok(Delivery::Empty),
        Err(ReadError::LeavesProject) => return Ok(Delivery::Unreadable),
        _ if is_unchecked || !project.files().is_file(path) => return Ok(Delivery::Unreadable),
        _ => {}
    }
    let (real, tree) =
        (project.files().real_path(path), head.map(|head| repository.commit(head)).transpose()?);
    // `git status` says nothing of a file that it ignores.
    let is_in_head = tree.map(|head| repository.entry_at(head.tree, &real)).transpose()?.flatten().is_some();
    Ok(if is_in_head && !repository.edits(&real)?.is_uncommitted {
        Delivery::Committed
    } else {
        Delivery::Uncommitted
    })
}
