//! `evalcheck approve`.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use base::finding::{Notice, Topic, Verdict};
use base::source::{self, Files, WorkTree};
use clap::Args;
use gate::git::{self, Repository};
use gate::{APPROVALS_FOLDER, PendingCommit, Proposal};

use super::approver::{self, Approver};
use super::print::{approval_question, write_approved, write_proposal};
use crate::cli::rule_sources::RuleSources;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment, held};
use crate::commands::claims;
use crate::output::{self, Format};
use crate::run::claims::Claims;
use crate::run::plan::Content;
use crate::run::{Job, Plan, Request, paths};

pub const EXAMPLES: &str = "\
Examples:
  evalcheck approve                          Read and sign every pending change
  evalcheck approve AGENTS.md                Approve one file
  evalcheck approve --key ~/.ssh/id_ed25519  Sign with this key";

#[derive(Args)]
pub struct Arguments {
    /// Protected files or folders [default: all that differ from their approved version]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// An SSH private key, a public key that is in ssh-agent, or an OpenPGP key's id or file [default: `git config
    /// evalcheck.approvalKey`, or git's signing key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Approve what squashing or rebasing onto this branch would give
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The commit whose rules are trusted as they are [default: as for `gate`]
    #[arg(long, value_name = "REV")]
    anchor: Option<String>,
    /// Sign without asking
    #[arg(long)]
    yes: bool,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    approver::refuse_agents()?;
    let (folder, now) = (environment::current_folder()?, environment::now());
    let repository = Repository::discover(&folder)?;
    let root = repository.work_tree()?;
    let named =
        arguments.paths.iter().map(|path| from_root(path, &folder, root)).collect::<Result<Vec<_>, _>>()?;
    let (anchor, base) = (arguments.anchor.as_deref(), arguments.base.as_deref());
    let proposal =
        PendingCommit::of_work_tree(&repository, anchor, base, now.as_second())?.propose(&named, now)?;
    refuse_conflict_marks(&proposal)?;

    let mut terminal = Terminal::open();
    let style = terminal.out_style;
    let conclusions = conclusions(&proposal, root)?;
    conclusions.iter().try_for_each(|plan| show_findings(plan, &mut terminal))?;
    terminal.print(|streams| write_proposal(streams.out, &proposal, style))?;
    conclusions.iter().try_for_each(|plan| show_numbers(plan, &proposal, &mut terminal))?;
    let remarks = match proposal.items.is_empty() {
        true => Vec::from_iter(unstaged_record(&repository)?),
        false => voided_waivers(root),
    };
    terminal.print(|streams| output::write_notices(streams.out, &remarks, style, true))?;
    if proposal.items.is_empty() {
        return Ok(Verdict::Clean);
    }
    let approver = Approver::find(&repository, arguments.key.as_deref(), &proposal)?;
    if !arguments.yes && !confirm(&approval_question(&proposal, &approver.fingerprint), &mut terminal)? {
        terminal.print(|streams| writeln!(streams.out, "Nothing was approved."))?;
        return Ok(Verdict::Failed);
    }
    let record = approver.sign(&repository, &proposal)?;
    let shown = |path: &str| paths::relative(&folder, &root.join(path));
    terminal.print(|streams| write_approved(streams.out, &proposal, &record, shown, style))?;
    Ok(Verdict::Clean)
}

/// `git add` ends a conflict for git, whether or not its marks are gone.
fn refuse_conflict_marks(proposal: &Proposal) -> Result<(), Failure> {
    let marked = proposal.items.iter().find(|item| {
        let text = item.comparison.after.as_ref().and_then(|side| side.text.as_deref());
        text.and_then(source::conflict_line).is_some()
    });
    marked.map_or(Ok(()), |item| Err(git::Error::Unmerged(item.path.clone()).into()))
}

/// `git commit -a` leaves a new record out, and the change then looks as if nobody had approved it.
pub fn unstaged_record(repository: &Repository) -> Result<Option<Notice>, Failure> {
    let staged = repository.staged_tree()?;
    let names = WorkTree::new(repository.work_tree()?).names_in(APPROVALS_FOLDER).unwrap_or_default();
    let is_staged = |name: &String| {
        matches!(repository.entry_at(staged, &source::child(APPROVALS_FOLDER, name)), Ok(Some(_)))
    };
    Ok((!names.iter().all(is_staged)).then(|| {
        Notice::warning(Topic::Gate, "an approval record is not staged, so it does not count yet")
            .with_help(format!("run `git add :/{APPROVALS_FOLDER}`, and commit"))
    }))
}

/// A rule's default id follows its wording, and its waivers do not.
fn voided_waivers(root: &Path) -> Vec<Notice> {
    let plan = Plan::for_rules(&Request { cwd: root.to_owned(), ..Request::default() });
    let ids: HashSet<&str> = {
        let built_in =
            plan.rule_sets().flat_map(|(project, _)| &project.conclusions).flat_map(|it| &it.rules);
        plan.rules().map(|(_, named)| named).chain(built_in).map(|named| named.id.as_str()).collect()
    };
    let waivers = plan.rule_sets().take(1).flat_map(|(project, _)| project.waivers().all());
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    waivers
        .filter(|it| !ids.contains(it.rule.as_str()))
        .for_each(|it| *counts.entry(&it.rule).or_default() += 1);
    let notice = |(id, count)| {
        let waivers = output::counted(count, "waiver");
        Notice::warning(
            Topic::StaleWaiver,
            format!("no rule has the id `{id}` now, which voids its {waivers}"),
        )
        .with_help(format!("if it was only reworded, put an `evalcheck` block under it with `id = \"{id}\"`"))
    };
    counts.into_iter().map(notice).collect()
}

fn from_root(typed: &Path, folder: &Path, root: &Path) -> Result<String, Failure> {
    let path = paths::absolute(folder, typed);
    let path = if path.starts_with(root) { path } else { paths::real(&path) };
    let inside = path.strip_prefix(root).map(source::slashed);
    inside.map_err(|_| Failure::Other(format!("{} is outside this repository", typed.display())))
}

pub fn confirm(question: &str, terminal: &mut Terminal) -> Result<bool, Failure> {
    // Output that went elsewhere has not been read.
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Failure::Other(
            "nothing was approved, because there is no terminal to ask on; run this in one, or pass `--yes`"
                .into(),
        ));
    }
    terminal.print(|streams| write!(streams.out, "{question}"))?;
    let mut answer = String::new();
    Ok(io::stdin().read_line(&mut answer).is_ok()
        && matches!(&*answer.trim().to_lowercase(), "y" | "yes" | "是"))
}

/// `None` if there are none to sign off.
fn conclusions(proposal: &Proposal, root: &Path) -> Result<Option<Plan>, Failure> {
    let conclusions = proposal
        .items
        .iter()
        .filter(|item| item.is_conclusions && document::Format::of(&item.path).is_some());
    let files: Vec<PathBuf> =
        conclusions.map(|item| root.join(&item.path)).filter(|file| file.is_file()).collect();
    if files.is_empty() {
        return Ok(None);
    }
    Ok(Some(Plan::for_check(&RuleSources::default().into_request(files)?)))
}

/// The numbers that differ from the last sign-off, which a diff shows without their pages.
fn show_numbers(plan: &Plan, proposal: &Proposal, terminal: &mut Terminal) -> Result<(), Failure> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for item in proposal.items.iter().filter(|item| item.is_conclusions) {
        // One that is deleted has no job, and may have been renamed to one that has.
        let job = plan.jobs.iter().find(|job| job.path == item.path).or(plan.jobs.first());
        for (jobs, side) in [(&mut old, &item.comparison.before), (&mut new, &item.comparison.after)] {
            let text = side.as_ref().and_then(|side| side.text.clone());
            jobs.extend(job.zip(text).map(|(job, text)| Job {
                path: item.path.clone(),
                content: Content::Given(Ok(text)),
                ..job.clone()
            }));
        }
    }
    if new.is_empty() {
        return Ok(());
    }
    let (changed, style) = (Claims::between(&old, &new, None, environment::cores()), terminal.out_style);
    Ok(terminal.print(|streams| {
        writeln!(streams.out, "The numbers of the conclusions, against their last sign-off:\n")?;
        claims::print::write_text(&changed, style, streams)?;
        writeln!(streams.out)
    })?)
}

/// Findings inform the person who signs off conclusions. They do not stop them.
fn show_findings(plan: &Plan, terminal: &mut Terminal) -> Result<(), Failure> {
    let (mut findings, summary) = held::check(plan, terminal.out_style);
    Ok(terminal.print(|streams| {
        findings.finish(&summary, streams)?;
        writeln!(streams.out)
    })?)
}
