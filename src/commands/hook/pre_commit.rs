//! `evalcheck hook pre-commit`.

use std::collections::HashSet;
use std::path::PathBuf;

use base::finding::{Level, Notice, Severity, Topic, Verdict};
use clap::{Args, ValueEnum};
use gate::git::{self, Id, Repository};
use gate::{Judgement, Start};

use super::{passages, print};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment, held, signing};
use crate::commands::approve::command;
use crate::output::Format;
use crate::run::{Approval, Plan, Request, Versions, paths};

#[derive(Args)]
pub struct Arguments {
    /// Run one half of the hook
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// Check the reports among these files as they are on disk, for a framework that sets unstaged changes aside
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Check,
    Gate,
}

pub fn run(Arguments { only, files }: Arguments) -> Result<Verdict, Failure> {
    let repository = Repository::discover(&environment::current_folder()?)?;
    let (now, mut terminal) = (environment::now().as_second(), Terminal::open());
    let incoming = incoming_commits(&repository);
    let asks_gate = only != Some(Part::Check) || !incoming.is_empty();
    let (judgements, mut is_unguarded) = match asks_gate.then(|| judge(&repository, &incoming, now)) {
        Some(Err(gate::Error::NoAnchor | gate::Error::Git(git::Error::NoCommits))) => (Vec::new(), true),
        answer => (answer.transpose()?.unwrap_or_default(), false),
    };
    let mut verdict = Verdict::Clean;
    if only != Some(Part::Gate) {
        // The rules of a merge that passes the gate are the approved ones, though HEAD does not know them yet.
        let is_approved_merge =
            !incoming.is_empty() && judgements.iter().all(|judgement| judgement.verdict() == Verdict::Clean);
        let approval = (!is_unguarded && !is_approved_merge).then_some(Approval { anchor: None, now });
        let mut plan = plan_for(&repository, &files, approval)?;
        match plan.failure.take() {
            Some(gate::Error::NoAnchor) => {
                (plan, is_unguarded) = (plan_for(&repository, &files, None)?, true)
            }
            Some(error) => return Err(error.into()),
            None => {}
        }
        if only.is_none() {
            // The gate names each rule file that differs, and knows whether a signature is on its way.
            plan.notices
                .retain(|placed| (placed.notice.topic, placed.notice.level) != (Topic::Gate, Level::Warning));
        }
        verdict = check(&plan, &mut terminal)?;
        for notice in passages::notices(&repository, &plan, verdict == Verdict::Clean)? {
            print::say(&notice, &mut terminal)?;
            if notice.level == Level::Error {
                verdict = verdict.max(Verdict::Failed);
            }
        }
    }
    for judgement in judgements.iter().filter(|it| only != Some(Part::Check) && print::is_worth_showing(it)) {
        print::show(judgement, &mut terminal)?;
        verdict = verdict.max(judgement.verdict());
    }
    if only != Some(Part::Check) && judgements.iter().any(|judgement| !judgement.refusals.is_empty()) {
        command::unstaged_record(&repository)?
            .iter()
            .try_for_each(|notice| print::say(notice, &mut terminal))?;
    }
    if is_unguarded {
        print::say(&unguarded_notice(&repository)?, &mut terminal)?;
    }
    Ok(verdict)
}

/// What is being merged. Git runs `pre-merge-commit` before it writes MERGE_HEAD, so only its variables tell.
fn incoming_commits(repository: &Repository) -> Vec<Id> {
    if !repository.merge_heads().is_empty() {
        return Vec::new();
    }
    let names = std::env::vars_os().map(|(name, _)| name);
    names.filter_map(|name| repository.parse_id(name.to_str()?.strip_prefix("GITHEAD_")?)).collect()
}

fn judge(repository: &Repository, incoming: &[Id], now: i64) -> Result<Vec<Judgement>, gate::Error> {
    if incoming.is_empty() {
        return Ok(vec![gate::judge_staged(repository, Start::Checkpoint, now, || {
            signing::setup(repository)
        })?]);
    }
    incoming.iter().map(|&id| gate::judge_incoming(repository, id, now)).collect()
}

fn unguarded_notice(repository: &Repository) -> Result<Notice, Failure> {
    if !gate::has_signer_list(repository, repository.staged_tree()?)? {
        return Ok(print::unguarded());
    }
    let message = "the rules are unguarded until this commit, which brings the first signer list, is made";
    Ok(Notice::new(Level::Note, Topic::Gate, message))
}

/// Named files are read from the work tree, as `pre-commit run --all-files` expects. But a framework's list of staged
/// files leaves out deletions and whatever a change breaks elsewhere, and only the index holds a staged approval.
fn plan_for(repository: &Repository, files: &[PathBuf], approved: Option<Approval>) -> Result<Plan, Failure> {
    let staged = files.is_empty()
        || are_being_committed(repository, files)?
        || approved.is_some() && stages_an_approval(repository)?;
    let versions = Versions { staged, approved, for_commit: true, ..Versions::default() };
    let (cwd, paths) = match staged {
        true => (repository.work_tree()?.to_owned(), Vec::new()),
        false => (environment::current_folder()?, files.to_vec()),
    };
    Ok(Plan::for_check(&Request {
        cwd,
        paths,
        only_reports: true,
        versions,
        threads: environment::cores(),
        ..Request::default()
    }))
}

/// Git sets the variable for the hooks of a commit.
fn are_being_committed(repository: &Repository, files: &[PathBuf]) -> Result<bool, Failure> {
    if std::env::var_os("GIT_INDEX_FILE").is_none() {
        return Ok(false);
    }
    let changes = repository.differences(repository.head_tree().ok(), repository.staged_tree()?)?;
    let (root, cwd) = (repository.work_tree()?, environment::current_folder()?);
    let changed: HashSet<PathBuf> = changes.into_iter().map(|change| root.join(change.path)).collect();
    Ok(files.iter().all(|file| changed.contains(&paths::absolute(&cwd, file))))
}

fn stages_an_approval(repository: &Repository) -> Result<bool, git::Error> {
    let Ok(head) = repository.resolve("HEAD") else { return Ok(false) };
    let records = |tree| repository.entry_at(tree, gate::APPROVALS_FOLDER).map(|it| it.map(|entry| entry.id));
    Ok(records(repository.commit(head)?.tree)? != records(repository.staged_tree()?)?)
}

fn check(plan: &Plan, terminal: &mut Terminal) -> Result<Verdict, Failure> {
    let (mut findings, summary) = held::check(plan, terminal.out_style);
    let verdict = summary.verdict(Severity::Error);
    let has_warnings =
        summary.warnings > 0 || summary.notices.iter().any(|placed| placed.notice.level != Level::Note);
    if verdict != Verdict::Clean || has_warnings {
        terminal.print(|streams| findings.finish(&summary, streams))?;
    }
    if let Some(job) = plan.jobs.iter().find(|job| verdict == Verdict::Failed && job.differs_on_disk()) {
        let notice =
            Notice::new(Level::Note, Topic::Skipped, "it was checked as it is staged, and has changed since");
        print::say(&notice.about(&job.path).with_help("if you have mended it, `git add` it"), terminal)?;
    }
    Ok(verdict)
}
