//! The command line as a whole: which command runs, and the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use base::finding::Verdict;
use base::panics;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::cli::{Failure, help};
use crate::commands::{
    approve, check, claims, context, contract, doctor, gate, history, hook, init, manual, memory, promote,
    review, rules, server, skills, sources, waive,
};
use crate::output::{Inert, printable};

const EXAMPLES: &str = "\
Examples:
  evalcheck reports/                    Check a folder against AGENTS.md
  evalcheck sources fetch && evalcheck  Also hold each number against the page that it cites
  evalcheck gate                        Verify that every change to the rules was signed
  evalcheck --preset research notes.md  Try built-in rules, with no AGENTS.md
  evalcheck rules                       See how each rule was read

Exit status: 0 clean, 1 findings, 2 no verdict.";

/// Checks agent-written reports against the rules in AGENTS.md
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 100)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::command::Arguments,
}

// Only the arguments of the command that runs are built, since hooks pay for the start at every event.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check reports (the default command)
    #[command(after_help = check::command::EXAMPLES)]
    Check(check::command::Arguments),
    /// Verify that the rules changed only under a listed signature
    #[command(after_help = gate::command::EXAMPLES)]
    Gate(gate::command::Arguments),
    /// Sign a record that approves changed rules or conclusions
    #[command(after_help = approve::command::EXAMPLES)]
    Approve(approve::command::Arguments),
    /// Show who changed which rule, and which reports need another look
    #[command(after_help = history::command::EXAMPLES)]
    History(history::command::Arguments),
    /// Run as a hook of git, or of an agent's host
    Hook(hook::command::Arguments),
    /// Set a repository up: rules, a signer, git hooks and a workflow
    Init(init::command::Arguments),
    /// Record lessons in MEMORY.md, and the reports in which they recur
    #[command(after_help = memory::command::EXAMPLES)]
    Memory(memory::command::Arguments),
    /// Have your agent write checks for the rules that do not run
    #[command(after_help = promote::command::propose::EXAMPLES)]
    Propose(promote::command::propose::Arguments),
    /// Make a lesson a rule, or a proposal a check, under your signature
    #[command(after_help = promote::command::promote::EXAMPLES)]
    Promote(promote::command::promote::Arguments),
    /// Take a rule back, and list the reports written under it
    #[command(after_help = promote::command::demote::EXAMPLES)]
    Demote(promote::command::demote::Arguments),
    /// Show each rule with the check that it became
    #[command(after_help = rules::command::EXAMPLES)]
    Rules(rules::command::Arguments),
    /// List every number with its sentence, source and verdict
    #[command(after_help = claims::command::EXAMPLES)]
    Claims(claims::command::Arguments),
    /// Fetch and store the pages that the reports cite
    #[command(after_help = sources::command::EXAMPLES)]
    Sources(sources::command::Arguments),
    /// Keep the agent's skills within a prompt budget
    #[command(after_help = skills::command::EXAMPLES)]
    Skills(skills::command::Arguments),
    /// Print the rules, preferences, lessons and skills for an agent's prompt
    #[command(after_help = context::command::EXAMPLES)]
    Context(context::command::Arguments),
    /// Hold the features of CONTRACT.md against the checks and the commits
    #[command(after_help = contract::command::EXAMPLES)]
    Contract(contract::command::Arguments),
    /// Have a report scored by independent reviewers
    #[command(after_help = review::command::EXAMPLES)]
    Review(review::command::Arguments),
    /// Examine the set-up: rules, examples, budgets, waivers, signers and hooks
    #[command(after_help = doctor::command::EXAMPLES)]
    Doctor(doctor::command::Arguments),
    /// Show findings and sources in an editor, as a language server
    #[command(after_help = server::command::EXAMPLES)]
    Server(server::command::Arguments),
    /// Print a script that completes commands and options in a shell
    Completions(manual::command::Completions),
    /// Print the man page
    #[command(after_help = "Example:\n  evalcheck man > ~/.local/share/man/man1/evalcheck.1")]
    Man,
    /// Record findings as accepted, for a human to sign
    #[command(after_help = waive::command::EXAMPLES)]
    Waive(waive::command::Arguments),
}

/// clap quotes a bad argument as it is, and an argument can be the name of anyone's file.
fn reject(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit()
    }
    if hook::command::answers_bad_call(error) {
        std::process::exit(0)
    }
    let mut err = Inert::new(io::stderr());
    let _ = error.to_string().lines().try_for_each(|line| writeln!(err, "{}", printable(line)));
    std::process::exit(error.exit_code())
}

pub fn run() -> ExitCode {
    let matches = help::by_job(CommandLine::command()).try_get_matches();
    let arguments =
        matches.and_then(|it| CommandLine::from_arg_matches(&it)).unwrap_or_else(|it| reject(&it));
    // A caught panic is reported as a notice; the default hook would print it raw and out of order.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    let command = || match arguments.command.unwrap_or(Command::Check(arguments.check)) {
        Command::Approve(arguments) => approve::command::run(arguments),
        Command::Check(arguments) => check::command::run(arguments, CommandLine::command),
        Command::Claims(arguments) => claims::command::run(arguments),
        Command::Completions(arguments) => manual::command::completions(arguments, CommandLine::command()),
        Command::Context(arguments) => context::command::run(arguments),
        Command::Doctor(arguments) => doctor::command::run(arguments),
        Command::Man => manual::command::man(CommandLine::command()),
        Command::Gate(arguments) => gate::command::run(arguments),
        Command::History(arguments) => history::command::run(arguments),
        Command::Hook(arguments) => hook::command::run(arguments),
        Command::Init(arguments) => init::command::run(arguments),
        Command::Memory(arguments) => memory::command::run(arguments),
        Command::Promote(arguments) => promote::command::promote::run(arguments),
        Command::Propose(arguments) => promote::command::propose::run(arguments),
        Command::Demote(arguments) => promote::command::demote::run(arguments),
        Command::Rules(arguments) => rules::command::run(arguments),
        Command::Server(arguments) => server::command::run(arguments),
        Command::Skills(arguments) => skills::command::run(arguments),
        Command::Sources(arguments) => sources::command::run(arguments),
        Command::Contract(arguments) => contract::command::run(arguments),
        Command::Review(arguments) => review::command::run(arguments),
        Command::Waive(arguments) => waive::command::run(arguments),
    };
    let verdict = panics::catch(command).map_err(Failure::Other).flatten().unwrap_or_else(|failure| {
        // With standard error gone too, the status is all that is left to say it.
        let _ = writeln!(Inert::new(io::stderr()), "error: {}", printable(&failure.to_string()));
        Verdict::Undecided
    });
    ExitCode::from(verdict as u8)
}
