//! Saves the passages that the verdicts of a plan's reports rest on.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use base::finding::{Level, Notice, Topic};
use base::fs::FileError;
use document::Document;
use gate::git::Repository;
use lint::{checks, engine};
use pages::{CITED_FOLDER, CitedFolder, Citing, Saved};

use super::cited::each_file;
use crate::run::{Job, Placed, Plan, Project};

fn citing(job: &Job, path: &str, document: &Document) -> Citing {
    checks::passages(document, path, job.context(), &job.applied())
}

/// The passages of a report that git ignores would publish what it keeps private.
fn is_shared(project: &Project, report: &str) -> bool {
    !project.files().is_private(report)
}

/// A warning if `save_passages` would write something for the reports of one project.
pub fn unsaved_notice(plan: &Plan, threads: usize) -> Option<Notice> {
    let unsaved = unsaved_reports(plan, threads);
    let more = if unsaved.len() > 1 { format!(" and {} more", unsaved.len() - 1) } else { String::new() };
    let message = format!(
        "it lacks passages of {}{more}, so CI may judge otherwise than this machine",
        unsaved.first()?
    );
    let help = "run `evalcheck sources save`, and commit what it writes";
    Some(Notice::warning(Topic::Sources, message).about(CITED_FOLDER).with_help(help))
}

fn unsaved_reports(plan: &Plan, threads: usize) -> Vec<String> {
    let Some(Ok(mut folder)) = plan.jobs.first().map(|job| CitedFolder::open(&job.project.root)) else {
        return Vec::new();
    };
    let files =
        each_file(plan, threads, citing).0.into_iter().filter(|(job, path, _)| is_shared(&job.project, path));
    files
        .filter_map(|(_, path, citing)| (!folder.changes(&path, citing).new.is_empty()).then_some(path))
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Command,
    /// Nobody asked for it, so it keeps what could not be saved again, and the passages of each report that git tracks.
    Stop,
}

/// Writes the passages of the plan's reports to `.sources/cited`. A full run or a stop also removes those of
/// deleted and ignored reports.
pub fn save_passages(
    plan: &Plan,
    threads: usize,
    occasion: Occasion,
) -> Result<(Saved, Vec<Placed>), FileError> {
    // What is cited behind a fence that is never closed would look like no longer cited, and be removed.
    let (all, mut notices) = each_file(plan, threads, |job, path, document| {
        let unread = engine::warnings(document, path).into_iter().find(|it| it.level == Level::Error);
        unread.map_or_else(|| Ok(citing(job, path, document)), |notice| Err(Box::new(notice)))
    });
    let mut files = Vec::new();
    for (job, path, citing) in all.into_iter().filter(|(job, path, _)| is_shared(&job.project, path)) {
        match citing {
            Ok(citing) => files.push((job, path, citing)),
            Err(notice) => notices.extend(job.project.place([*notice])),
        }
    }
    let is_stop = occasion == Occasion::Stop;
    let removes_orphans =
        is_stop || plan.is_full && notices.iter().all(|placed| placed.notice.level < Level::Error);
    let mut folders: BTreeMap<_, (&Project, CitedFolder)> = BTreeMap::new();
    for project in &plan.projects {
        let mut folder = CitedFolder::open(&project.root)?;
        folder.spares_last_copies = is_stop;
        // Their files need not be read to know that they are no orphans.
        plan.unchanged.iter().for_each(|job| drop(folder.take_files_of(&job.path)));
        folders.insert(&project.root, (project, folder));
    }
    for (job, path, citing) in files {
        folders.get_mut(&job.project.root).map(|(_, folder)| folder.save(&path, citing)).transpose()?;
    }
    let mut total = Saved::default();
    for (project, mut folder) in folders.into_values() {
        if removes_orphans {
            let index = LazyCell::new(|| {
                Repository::at(&project.root).ok().and_then(|it| Some((it.staged_tree().ok()?, it)))
            });
            let is_tracked = |report: &str| {
                index.as_ref().is_some_and(|(tree, git)| !matches!(git.entry_at(*tree, report), Ok(None)))
            };
            // A run in a folder of its own is full, and leaves out the reports of other folders.
            folder.remove_orphans(|report| {
                let is_gone = !project.files().is_file(report) && !project.view.checkout.is_left_out(report);
                (is_gone && !(is_stop && is_tracked(report))) || !is_shared(project, report)
            })?;
        }
        let Saved { passages, written, removed } = folder.saved;
        total = Saved {
            passages: total.passages + passages,
            written: total.written + written,
            removed: total.removed + removed,
        };
    }
    Ok((total, notices))
}
