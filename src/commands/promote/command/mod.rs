//! `evalcheck promote`, `demote` and `propose`.

pub mod demote;
pub mod promote;
mod proposals;
pub mod propose;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use base::finding::Verdict;
use clap::Args;
use gate::git::{Id, Repository};

use super::{Amendment, Error};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::commands::approve::approver::Approver;
use crate::commands::approve::command::confirm;
use crate::commands::approve::print::write_changes;
use crate::commands::memory::LessonFile;
use crate::commands::memory::context::MemoryContext;
use crate::output::{Inert, printable};

/// The options of both commands.
#[derive(Args)]
struct Consent {
    /// An SSH private key, a public key that is in ssh-agent, or an OpenPGP key's id or file [default: as for
    /// `approve`]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Sign without asking
    #[arg(long)]
    yes: bool,
    /// Only show what would happen. Agents may run this
    #[arg(long)]
    dry_run: bool,
}

impl Consent {
    fn refuse_agents(&self, command: &str) -> Result<(), Error> {
        environment::agent_variable().filter(|_| !self.dry_run).map_or(Ok(()), |variable| {
            Err(Error::Refused(format!(
                "only a person may {command}, and {variable} shows that an agent is running this; to propose it, add \
                 `--dry-run` and show them the output"
            )))
        })
    }

    /// The repository, if its rules may be changed now. A dry run goes on without, and gets the reason.
    fn repository(&self, context: &MemoryContext) -> Result<Result<Arc<Repository>, Error>, Error> {
        let repository = Repository::at(&context.project.root).map_err(Error::from).and_then(|repository| {
            Amendment::check_preconditions(&repository, environment::now())?;
            Ok(Arc::new(repository))
        });
        if self.dry_run { Ok(repository) } else { repository.map(Ok) }
    }

    /// Shows the diff, asks, signs and commits. Returns the commit and its signer, or `None` if the answer is no.
    fn commit(
        &self,
        repository: &Arc<Repository>,
        amendment: &Amendment,
        (verb, message): (&str, &str),
        terminal: &mut Terminal,
    ) -> Result<Option<(Id, String)>, Failure> {
        let unsigned = amendment.propose(repository, environment::now())?;
        let (proposal, style) = (&unsigned.proposal, terminal.out_style);
        let approver = Approver::find(repository, self.key.as_deref(), proposal)
            .map_err(|unlisted| Error::Refused(unlisted.to_string()))?;
        terminal.print(|streams| write_changes(streams.out, proposal, style))?;
        if !self.yes
            && !confirm(&format!("{verb} it, with the key {}? [y/N] ", approver.fingerprint), terminal)?
        {
            terminal.print(|streams| writeln!(streams.out, "Nothing was changed."))?;
            return Ok(None);
        }
        let unchanged = |cause: String| format!("nothing was changed: {cause}");
        let record = approver.seal(proposal).map_err(|cause| Failure::Other(unchanged(cause.to_string())))?;
        match unsigned.commit(&record, message, &approver.commit_key(proposal), environment::now()) {
            Ok(commit) => Ok(Some((commit, record.signer.name))),
            Err(error @ (Error::Refused(_) | Error::Unfinished(_))) => Err(error.into()),
            Err(error) => Err(Failure::Other(unchanged(error.to_string()))),
        }
    }
}

/// The commit holds the rule alone, so its evidence and its refutation may still be in no other clone.
fn name_what_is_uncommitted(
    repository: &Repository,
    context: &MemoryContext,
    lesson_file: &LessonFile,
) -> io::Result<()> {
    let left = [lesson_file.path(), ".agents"]
        .into_iter()
        .filter(|path| repository.edits(path).is_ok_and(|edits| edits.is_uncommitted));
    let left = Vec::from_iter(left.map(|path| context.project.shown(path))).join(" and ");
    if left.is_empty() {
        return Ok(());
    }
    Terminal::open().print(|to| {
        writeln!(to.out, "Commit {} too, to share the lessons and their evidence.", printable(&left))
    })
}

/// A refusal is a verdict, unlike other failures.
fn conclude(outcome: Result<Verdict, Failure>) -> Result<Verdict, Failure> {
    let Err(Failure::Refused(reason)) = outcome else { return outcome };
    writeln!(Inert::new(io::stderr()), "error: {}", printable(&reason))?;
    Ok(Verdict::Failed)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Refused(reason) => Self::Refused(reason),
            error => Self::Other(error.to_string()),
        }
    }
}
