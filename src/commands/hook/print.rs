//! What git's hooks print.

use base::finding::{Level, Notice, Topic, Verdict};
use gate::Judgement;

use crate::cli::Failure;
use crate::cli::terminal::Terminal;
use crate::commands::gate::print::write_judgement;
use crate::output;

pub fn unguarded() -> Notice {
    Notice::warning(
        Topic::Gate,
        "the rules are unguarded, because no commit of this branch has a signer list",
    )
    .with_help("merge the branch that has one; if none does, a person runs `evalcheck init --new-key`")
}

pub fn say(notice: &Notice, terminal: &mut Terminal) -> Result<(), Failure> {
    Ok(terminal.print(|streams| output::write_notices(streams.err, [notice], streams.err_style, false))?)
}

pub fn is_worth_showing(judgement: &Judgement) -> bool {
    judgement.verdict() != Verdict::Clean
        || !judgement.awaiting.is_empty()
        || judgement.notices.iter().any(|notice| notice.level != Level::Note)
}

pub fn show(judgement: &Judgement, terminal: &mut Terminal) -> Result<(), Failure> {
    let style = terminal.out_style;
    Ok(terminal.print(|streams| write_judgement(judgement, None, style, streams))?)
}
