//! Holds the saved passages of a commit against its reports.

use std::collections::{BTreeMap, BTreeSet};

use base::finding::{Notice, Severity, Topic};
use base::source;
use gate::git::{self, Difference, Id, Mode, Repository};
use lint::checks;
use pages::{CITED_FOLDER, CitedFolder, PAGE_LIMIT, PAGES_FOLDER, pathspec_of};

use crate::cli::{Failure, environment};
use crate::commands::sources::save::unsaved_notice;
use crate::output::shell_word;
use crate::run::claims::read_guarded;
use crate::run::{Job, Plan, Request, collect};

const MOST_NAMED: usize = 20;

/// `has_passed` is whether the commit's reports passed on the passages in the index.
pub fn notices(repository: &Repository, committed: &Plan, has_passed: bool) -> Result<Vec<Notice>, Failure> {
    // Without a stored page, no passage was or could be saved here.
    if !repository.work_tree()?.join(PAGES_FOLDER).is_dir() {
        return Ok(Vec::new());
    }
    let staged = repository.staged_tree()?;
    let mut notices = refuse_orphans(repository, staged, committed)?;
    // What is saved on disk says nothing of a report that is staged with another text.
    let jobs = Vec::from_iter(committed.jobs.iter().filter(|job| !job.differs_on_disk()));
    let (Some(first), threads) = (jobs.first(), environment::cores()) else { return Ok(notices) };
    let (cwd, paths) = (first.project.root.clone(), jobs.iter().map(|job| job.file()).collect());
    let on_disk = Plan::for_check(&Request { cwd, paths, only_reports: true, threads, ..Request::default() });
    if let Some(warning) =
        unsaved_notice(&on_disk, threads).or_else(|| warn_of_unstaged(repository, staged, jobs))
    {
        notices.extend(has_passed.then(|| refuse_refuted(&on_disk, threads)).flatten());
        notices.push(warning);
    }
    Ok(notices)
}

/// The index has only the saved passages, so without them a number passes that its stored page refutes.
fn refuse_refuted(on_disk: &Plan, threads: usize) -> Option<Notice> {
    let (errors, _) = collect(on_disk, threads, |report| {
        let error = report.findings.iter().find(|finding| finding.severity == Severity::Error);
        Vec::from_iter(error.map(|finding| (report.path.to_owned(), finding.message.clone())))
    });
    let (path, message) = errors.into_iter().next()?;
    let notice = Notice::error(Topic::Sources, format!("it fails against the pages stored here: {message}"));
    Some(notice.about(&path).with_help("run `evalcheck check` for each finding"))
}

fn warn_of_unstaged(repository: &Repository, staged: Id, mut jobs: Vec<&Job>) -> Option<Notice> {
    let mut folder = CitedFolder::open(repository.work_tree().ok()?).ok()?;
    jobs.retain(|job| folder.take_files_of(&job.path).iter().any(|path| !holds(repository, staged, path)));
    let pathspecs =
        Vec::from_iter(jobs.iter().take(MOST_NAMED).map(|job| format!("':/{}'", pathspec_of(&job.path))));
    let notice =
        Notice::warning(Topic::Sources, "its passages are saved, but not staged").about(&jobs.first()?.path);
    Some(notice.with_help(format!("run `git add {}`", pathspecs.join(" "))))
}

/// A stop saves the passages of every draft, and those of one that stays private must not be published.
fn refuse_orphans(repository: &Repository, staged: Id, committed: &Plan) -> Result<Vec<Notice>, Failure> {
    let parents = match repository.next_parents() {
        Err(git::Error::NoCommits) => Vec::new(),
        parents => parents?,
    };
    let parents = parents.into_iter().map(|id| Ok(repository.commit(id)?.tree));
    let parents: Vec<Id> = parents.collect::<Result<_, Failure>>()?;
    let mut added = BTreeMap::<String, Vec<String>>::new();
    for Difference { path, new, .. } in repository.differences(parents.first().copied(), staged)? {
        let is_added = source::is_within(&path, CITED_FOLDER)
            && !parents.iter().any(|tree| holds(repository, *tree, &path));
        if let Some(entry) = new
            && is_added
            && repository.size(entry.id)? <= PAGE_LIMIT
            && let Some(report) = pages::report_of(&source::decode_anyhow(&repository.blob(entry.id)?))
        {
            added.entry(report).or_default().push(path);
        }
    }
    let root = repository.work_tree()?;
    let refusal = |report: &String| {
        let other_way = if root.join(report).exists() { "stage the report too, or " } else { "" };
        Notice::error(Topic::Sources, format!("it quotes pages for {report}, which is not in the commit"))
            .about(CITED_FOLDER)
            .with_help(format!("{other_way}run `git reset -- ':/{}'`", pathspec_of(report)))
    };
    let left_out = added.keys().filter(|report| !holds(repository, staged, report)).map(refusal);
    let in_part = committed.jobs.iter().filter_map(|job| refuse_uncited(job, added.get(&job.path)?));
    Ok(left_out.chain(in_part).collect())
}

/// The same for the `files` of a page that only the unstaged text of a report cites.
fn refuse_uncited(job: &Job, files: &[String]) -> Option<Notice> {
    let text = job.differs_on_disk().then(|| job.text().ok())??;
    let cited = read_guarded(&job.path, || checks::addresses(&job.context().parse(&job.path, &text))).ok()?;
    let cited = BTreeSet::from_iter(cited.iter().map(|(_, it)| source::child(CITED_FOLDER, &it.folder())));
    let uncited = files.iter().filter(|file| !cited.contains(source::folder_of(file)));
    let words =
        Vec::from_iter(uncited.take(MOST_NAMED).map(|file| shell_word(&format!(":/{file}")).into_owned()));
    let message = format!("it quotes a page that {} does not cite as it is staged", job.path);
    let help = format!("stage all of the report, or run `git reset -- {}`", words.join(" "));
    (!words.is_empty()).then(|| Notice::error(Topic::Sources, message).about(CITED_FOLDER).with_help(help))
}

/// Whether the tree has the file, or a link or submodule that may lead to it. In doubt it has, so nothing is refused.
fn holds(repository: &Repository, tree: Id, path: &str) -> bool {
    let is_entry = |path: &str| {
        repository.entry_at(tree, path).map_or(true, |it| it.is_some_and(|it| it.mode != Mode::Folder))
    };
    is_entry(path) || source::folders_down_to(path).skip(1).any(is_entry)
}
