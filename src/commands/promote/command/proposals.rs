//! `evalcheck promote --proposals`.

use base::finding::Verdict;

use super::Consent;
use super::propose::sound_rules;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::commands::approve::command::confirm;
use crate::commands::memory::context::MemoryContext;
use crate::commands::promote::Error;
use crate::commands::promote::print::{BatchCase, write_obstacles};
use crate::commands::promote::proposals::{Batch, Target, Waiting};
use crate::output::write_notices;

/// `named` holds the digests of the proposals to offer, or none for all.
pub fn promote(
    context: &MemoryContext,
    consent: &Consent,
    named: &[String],
    baseline: bool,
) -> Result<Verdict, Failure> {
    let (project, mut terminal) = (&context.project, Terminal::open());
    let plan = sound_rules(context, &mut terminal)?;
    // Read once: whatever is written to the file from here on is neither shown nor signed.
    let Waiting { mut proposals, unusable } = Waiting::load(project, &Target::all(&plan))?;
    terminal.print(|streams| write_notices(streams.err, &unusable, streams.err_style, false))?;
    if let Some(unknown) = named.iter().find(|name| proposals.iter().all(|it| it.digest() != **name)) {
        let cause = format!("no proposal has the digest {unknown}; it may have changed since you read it");
        return Err(Error::Refused(cause).into());
    }
    proposals.retain(|proposal| named.is_empty() || named.contains(&proposal.digest()));
    if proposals.is_empty() {
        return Err(Error::Refused(
            "no proposal is waiting; `evalcheck propose` prints the task for your agent".into(),
        )
        .into());
    }
    let (repository, style) = (consent.repository(context)?, terminal.out_style);
    let mut batch = Batch::draft(project, proposals.iter().collect(), environment::cores())?;
    terminal.print(|streams| {
        write_notices(streams.err, &batch.backtests[0].failures, streams.err_style, false)
    })?;
    let mut taken = Vec::new();
    for (index, proposal) in proposals.iter().enumerate() {
        terminal.print(|streams| {
            BatchCase { batch: &batch, project, baseline, style }.write_proposal(streams.out, index)
        })?;
        if consent.yes || consent.dry_run || confirm("Take it? [y/N] ", &mut terminal)? {
            taken.push(proposal);
        }
        terminal.print(|streams| writeln!(streams.out))?;
    }
    if taken.is_empty() {
        terminal.print(|streams| writeln!(streams.out, "Nothing was changed."))?;
        return Ok(Verdict::Failed);
    } else if taken.len() < proposals.len() {
        batch = Batch::draft(project, taken, environment::cores())?;
    }
    let case = BatchCase { batch: &batch, project, baseline, style };
    terminal.print(|streams| case.write_total(streams.out))?;
    if consent.dry_run {
        let obstacle = repository.err().map(|error| error.to_string());
        terminal.print(|streams| {
            write_obstacles(streams.out, obstacle.iter(), style)?;
            case.write_invitation(streams.out)
        })?;
        return Ok(Verdict::Clean);
    }
    let words = ("Promote", &*case.commit_message());
    let made = consent.commit(
        &repository?,
        &batch.amendment(project, baseline, environment::cores()),
        words,
        &mut terminal,
    )?;
    let Some((commit, signer)) = made else { return Ok(Verdict::Failed) };
    terminal.print(|streams| case.write_done(streams.out, commit, &signer))?;
    Ok(Verdict::Clean)
}
