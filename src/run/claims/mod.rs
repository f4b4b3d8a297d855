//! The numbers of the reports with their sources: all of them, a sample, or those that a change touched.

mod changes;
mod key;
mod pairing;
mod words;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use base::finding::{self, Level, Notice, Topic};
use base::{limits, panics};
use lint::checks::{self, Claim, NumberCounts, Standing};

use super::workers::Workers;
use super::{Job, Placed, Plan, Project};
pub use changes::{Change, Earlier};
pub use key::{Basis, ClaimKey};
pub use pairing::{ChangeKind, pair};

pub struct ReportClaims {
    pub project: Arc<Project>,
    pub path: String,
    /// The same, absolute.
    pub file: PathBuf,
    pub claims: Vec<Claim>,
    /// One for each claim, if they were read to be compared.
    pub keys: Vec<ClaimKey>,
    /// One for each claim, if they are those that a change touched.
    pub changes: Vec<Change>,
    pub warnings: Vec<Notice>,
}

#[derive(Default)]
pub struct Claims {
    /// In the order of their paths.
    pub reports: Vec<ReportClaims>,
    /// Of all claims, also those that a sample leaves out.
    pub numbers: NumberCounts,
    pub is_of_a_change: bool,
    /// The count of each kind of change.
    pub kinds: BTreeMap<ChangeKind, usize>,
    pub notices: Vec<Placed>,
}

impl Claims {
    pub fn gather(plan: &Plan, threads: usize) -> Self {
        let (reports, of_reports) = read_all(&plan.jobs, threads, false);
        let notices = plan.notices.iter().filter_map(bearing_on_claims).chain(of_reports).collect();
        let mut numbers = NumberCounts::default();
        reports.iter().flat_map(|report| &report.claims).for_each(|claim| numbers.add(claim.standing, 1));
        Self { reports, numbers, notices, ..Self::default() }
    }

    pub fn each(&self) -> impl Iterator<Item = (&ReportClaims, &Claim)> {
        self.reports.iter().flat_map(|report| report.claims.iter().map(move |claim| (report, claim)))
    }

    /// Keeps `size` claims: those with a source first, and one from each report before a second from any.
    pub fn sample(&mut self, size: usize, seed: u64) {
        let mut draws = Vec::new();
        for (index, report) in self.reports.iter().enumerate() {
            draws.extend(report.draws(seed).into_iter().map(|(order, claim)| (order, (index, claim))));
        }
        draws.sort_unstable();
        let mut drawn: Vec<_> = draws.into_iter().take(size).map(|(_, place)| place).collect();
        drawn.sort_unstable();
        for (index, report) in self.reports.iter_mut().enumerate() {
            let are_drawn = || (0..).map(|claim| drawn.binary_search(&(index, claim)).is_ok());
            let (mut claims, mut changes) = (are_drawn(), are_drawn());
            report.claims.retain(|_| claims.next() == Some(true));
            report.changes.retain(|_| changes.next() == Some(true));
        }
    }
}

impl ReportClaims {
    pub fn each(&self) -> impl Iterator<Item = (&Claim, Option<&Change>)> {
        self.claims.iter().enumerate().map(|(index, claim)| (claim, self.changes.get(index)))
    }

    fn empty(project: &Arc<Project>, path: &str) -> Self {
        let (claims, keys, changes, warnings) = Default::default();
        let (file, path) = (project.root.join(path), path.to_owned());
        Self { project: Arc::clone(project), path, file, claims, keys, changes, warnings }
    }

    /// The index of each claim, after its place in the draw: whether it lacks a source, its round, and its lot.
    fn draws(&self, seed: u64) -> Vec<((bool, usize, String), usize)> {
        let lot = |index: usize| finding::digest(&[&seed.to_string(), &self.path, &index.to_string()], 8);
        let mut lots: Vec<_> = (0..self.claims.len()).map(|index| (0, lot(index), index)).collect();
        lots.sort_unstable();
        // A second number of one sentence tests the same source again, so it waits for the other sentences.
        let mut seen: HashMap<&str, usize> = HashMap::new();
        for (repeats, _, index) in &mut lots {
            *repeats = *seen.entry(&self.claims[*index].sentence).and_modify(|n| *n += 1).or_default();
        }
        lots.sort_unstable();
        let mut rounds = [0, 0];
        let draws = lots.into_iter().map(|(_, lot, index)| {
            let is_bare = !matches!(self.claims[index].standing, Standing::Linked | Standing::Named);
            let round = &mut rounds[usize::from(is_bare)];
            *round += 1;
            ((is_bare, *round, lot), index)
        });
        draws.collect()
    }
}

/// The reports that can be read, and the notices about all.
pub fn read_all(jobs: &[Job], threads: usize, with_keys: bool) -> (Vec<ReportClaims>, Vec<Placed>) {
    let results = Workers::new(threads.min(jobs.len())).map(jobs, |job| {
        let text = job.text().map_err(|cause| Notice::unreadable(&job.path, &cause))?;
        read(job, &text, with_keys)
    });
    let (mut reports, mut notices) = (Vec::new(), Vec::new());
    for (job, result) in jobs.iter().zip(results) {
        match result {
            Ok(mut report) => {
                notices.extend(job.project.place(report.warnings.drain(..)));
                reports.push(report);
            }
            Err(notice) => notices.extend(job.project.place([*notice])),
        }
    }
    (reports, notices)
}

/// The claims of `text`, as if it were the job's.
pub fn read(job: &Job, text: &str, with_keys: bool) -> Result<ReportClaims, Box<Notice>> {
    let work = || {
        let document = job.context().parse(&job.path, text);
        let claims = checks::claims(&document, &job.path, job.context(), &job.claims_rules(&document));
        let keys = if with_keys { key::keys(&document, &job.path, &claims) } else { Vec::new() };
        let warnings = lint::engine::warnings(&document, &job.path);
        ReportClaims { claims, keys, warnings, ..ReportClaims::empty(&job.project, &job.path) }
    };
    read_guarded(&job.path, work)
}

/// What `work` makes of the file at `path`, or the notice of the limit or the bug that it met.
pub fn read_guarded<T>(path: &str, work: impl FnOnce() -> T) -> Result<T, Box<Notice>> {
    let bug = |bug: String| Notice::error(Topic::Bug, format!("not read: {bug}")).about(path);
    let within_limits = panics::catch(|| limits::within(work)).map_err(bug)?;
    Ok(within_limits.map_err(|excess| Notice::unreadable(path, &excess.into()))?)
}

/// A listing needs no rules, heeds no waivers and fails no report.
pub fn bearing_on_claims(placed: &Placed) -> Option<Placed> {
    let level = match placed.notice.topic {
        Topic::NoRules | Topic::Waiver => return None,
        Topic::MissingReport => Level::Warning,
        _ => placed.notice.level,
    };
    Some(Placed { project: Arc::clone(&placed.project), notice: Notice { level, ..placed.notice.clone() } })
}
