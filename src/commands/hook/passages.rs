//! Holds the saved passages of a commit against its reports.

use base::finding::{Notice, Topic};
use base::source;
use gate::git::{Id, Repository};
use pages::{CITED_FOLDER, CitedFolder, PAGE_LIMIT, PAGES_FOLDER};

use crate::cli::{Failure, environment};
use crate::commands::sources::save::unsaved_notice;
use crate::output::shell_word;
use crate::run::{Plan, Request};

pub fn notices(repository: &Repository, committed: &Plan) -> Result<Vec<Notice>, Failure> {
    // Without a stored page, no passage was or could be saved here.
    if !repository.work_tree()?.join(PAGES_FOLDER).is_dir() {
        return Ok(Vec::new());
    }
    let staged = repository.staged_tree()?;
    let mut notices = without_their_reports(repository, staged)?;
    notices.extend(unsaved(committed).or_else(|| unstaged(repository, staged, committed)));
    Ok(notices)
}

/// The index has only the saved passages, so without them a number passes that its stored page refutes.
fn unsaved(committed: &Plan) -> Option<Notice> {
    let jobs = Vec::from_iter(committed.jobs.iter().filter(|job| !job.differs_on_disk()));
    let (cwd, paths) = (jobs.first()?.project.root.clone(), jobs.iter().map(|job| job.file()).collect());
    let threads = environment::cores();
    unsaved_notice(
        &Plan::for_check(&Request { cwd, paths, only_reports: true, threads, ..Request::default() }),
        threads,
    )
}

fn unstaged(repository: &Repository, staged: Id, committed: &Plan) -> Option<Notice> {
    let mut folder = CitedFolder::open(repository.work_tree().ok()?).ok()?;
    let is_unstaged = |path: &String| matches!(repository.entry_at(staged, path), Ok(None));
    let mut jobs = committed.jobs.iter();
    let job =
        jobs.find(|job| folder.take_files_of(&job.path).iter().any(is_unstaged) && !job.differs_on_disk())?;
    let notice = Notice::warning(Topic::Sources, "its passages are saved, but not staged").about(&job.path);
    Some(notice.with_help(format!("run `git add {CITED_FOLDER}`")))
}

/// A stop saves the passages of every draft, and those of one that stays private must not be published.
fn without_their_reports(repository: &Repository, staged: Id) -> Result<Vec<Notice>, Failure> {
    let parents = repository.next_parents()?;
    let trees: Vec<Id> =
        parents.into_iter().map(|id| Ok(repository.commit(id)?.tree)).collect::<Result<_, Failure>>()?;
    let is_in = |tree: Id, path: &str| !matches!(repository.entry_at(tree, path), Ok(None));
    let mut notices = Vec::new();
    for change in repository.differences(trees.first().copied(), staged)? {
        let is_new = source::is_within(&change.path, CITED_FOLDER)
            && !trees.iter().any(|tree| is_in(*tree, &change.path));
        let Some(entry) = change
            .new
            .filter(|entry| is_new && repository.size(entry.id).is_ok_and(|size| size <= PAGE_LIMIT))
        else {
            continue;
        };
        let report = pages::report_of(&source::decode_anyhow(&repository.blob(entry.id)?));
        notices.extend(report.filter(|report| !is_in(staged, report)).map(|report| {
            let help =
                format!("stage that report too, or run `git rm --cached -- {}`", shell_word(&change.path));
            Notice::error(
                Topic::Sources,
                format!("it quotes a page for {report}, which is not in the commit"),
            )
            .about(&change.path)
            .with_help(help)
        }));
    }
    Ok(notices)
}
