//! `evalcheck hook`. A hook changes nothing, and says nothing when all is well.

mod pre_commit;
mod pre_push;

use clap::{Args, Subcommand};

use super::Failure;
use super::terminal::Terminal;
use crate::finding::{Level, Notice, Topic, Verdict};
use crate::gate::Judgement;
use crate::output;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    hook: Hook,
}

#[derive(Subcommand)]
enum Hook {
    /// Check the staged reports under the approved rules, and gate the index
    PreCommit(pre_commit::Arguments),
    /// Gate each ref that git lists on standard input
    PrePush(pre_push::Arguments),
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    match arguments.hook {
        Hook::PreCommit(arguments) => pre_commit::run(arguments),
        Hook::PrePush(arguments) => pre_push::run(arguments),
    }
}

fn unguarded() -> Notice {
    Notice::warning(Topic::Gate, "the rules are unguarded, because no commit has a signer list")
        .with_help("a person runs `evalcheck init --new-key`, or `evalcheck init --signer PUBKEY`")
}

fn say(notice: &Notice, terminal: &mut Terminal) -> Result<(), Failure> {
    Ok(terminal.print(|streams| output::write_notices(streams.err, [notice], streams.err_style, false))?)
}

fn is_worth_showing(judgement: &Judgement) -> bool {
    judgement.verdict() != Verdict::Clean
        || !judgement.awaiting.is_empty()
        || judgement.notices.iter().any(|notice| notice.level != Level::Note)
}

fn show(judgement: &Judgement, terminal: &mut Terminal) -> Result<(), Failure> {
    let style = terminal.out_style;
    Ok(terminal.print(|streams| output::write_judgement(judgement, None, style, streams))?)
}
