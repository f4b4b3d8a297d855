//! `evalcheck demote`.

use base::finding::Verdict;
use clap::Args;
use gate::history;

use super::{Consent, conclude, name_what_is_uncommitted};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::commands::memory::context::MemoryContext;
use crate::commands::memory::{Kind, LessonFile, edit};
use crate::commands::promote::Demotion;
use crate::commands::promote::print::{Withdrawal, write_obstacles, write_rule_candidates};

pub const EXAMPLES: &str = "\
Example:
  evalcheck demote banned-phrases-3fa91c --reason 'it is a product name too'

Exit status: 0 demoted or shown, 1 refused, 2 failed.";

#[derive(Args)]
pub struct Arguments {
    /// The rule's id, its PATH:LINE, or a part of its text
    id: String,
    /// Why the rule was wrong. It stays with the lesson in MEMORY.md
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    conclude(demote(arguments))
}

fn demote(Arguments { id, reason, consent }: Arguments) -> Result<Verdict, Failure> {
    consent.refuse_agents("demote")?;
    let reason = edit::tidied(&reason.split_whitespace().collect::<Vec<_>>().join(" "))
        .map_err(|cause| Failure::Other(format!("`--reason` must say why the rule was wrong: {cause}")))?;
    let context = MemoryContext::open()?;
    let (project, mut terminal) = (&context.project, Terminal::open());
    let repository = consent.repository(&context)?;
    // A file that cannot take the refuted lesson is refused before the signature.
    LessonFile::open(&project.root, Kind::Lesson, &project.config, environment::now())?;
    let rules = Demotion::rules(project);
    let named = match Demotion::pick(&rules, &id) {
        Ok(named) => named,
        Err((candidates, are_matches)) => {
            terminal.print(|streams| write_rule_candidates(streams, &id, &candidates, are_matches))?;
            return Ok(Verdict::Undecided);
        }
    };
    let demotion = Demotion::draft(project, &rules, named, &reason)?;
    let written = repository.as_ref().ok().map(|repository| {
        let committed = history::reports_under(repository, &named.rule.source)?;
        Ok::<_, Failure>((committed, demotion.uncommitted_reports(project)))
    });
    let style = terminal.out_style;
    let withdrawal =
        Withdrawal { demotion: &demotion, reason: &reason, written: written.transpose()?, project, style };
    terminal.print(|streams| withdrawal.write(streams.out))?;
    if consent.dry_run {
        let obstacle = repository.err().map(|error| error.to_string());
        terminal.print(|streams| {
            write_obstacles(streams.out, obstacle.iter(), style)?;
            withdrawal.write_invitation(streams.out, &id)
        })?;
        return Ok(Verdict::Clean);
    }
    let words = ("Demote", &*withdrawal.commit_message());
    let repository = repository?;
    let made = consent.commit(&repository, &demotion.amendment, words, &mut terminal)?;
    let Some((commit, signer)) = made else { return Ok(Verdict::Failed) };
    let mut lesson_file = context.lesson_file(Kind::Lesson)?;
    lesson_file.close();
    terminal.print(|streams| withdrawal.write_done(streams.out, commit, &signer, &lesson_file))?;
    name_what_is_uncommitted(&repository, &context, &lesson_file)?;
    Ok(Verdict::Clean)
}
