//! `evalcheck check`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Failure;
use super::progress::Progress;
use super::sources::RuleSources;
use super::terminal::Terminal;
use crate::finding::{Severity, Verdict};
use crate::output::{Concise, Format, Human, Json};
use crate::run::{self, Checked, Observer, Plan, Request, StandardInput, Summary, Versions};
use crate::source::{self, REPORT_LIMIT};

/// More threads than this only cost memory.
const MAX_THREADS: usize = 256;

#[derive(Args)]
pub struct Arguments {
    /// Reports or folders; `-` reads standard input [default: the configured reports, or reports/, or the
    /// current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    sources: RuleSources,
    /// Check the reports that are staged for the next commit, as the index holds them
    #[arg(long)]
    staged: bool,
    /// Check the reports that changed since the merge base of REV and HEAD; all of them if their rules did
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    format: FormatName,
    /// The least severity that fails the run
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    fail_on: FailOn,
    /// How many reports to check at once [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Skip named files that are not reports, and pass if none is left
    #[arg(long)]
    only_reports: bool,
    /// The path that standard input stands for, which decides its rules
    #[arg(long, value_name = "PATH")]
    stdin_path: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Human,
    Concise,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let (dashes, paths): (Vec<_>, Vec<_>) =
        arguments.paths.into_iter().partition(|path| path == Path::new("-"));
    if !dashes.is_empty() && (arguments.staged || arguments.since.is_some()) {
        return Err(Failure::Other("`-` cannot be combined with `--staged` or `--since`".into()));
    }
    let stdin = match (dashes.is_empty(), arguments.stdin_path) {
        (true, None) => None,
        (true, Some(_)) => return Err(Failure::Other("`--stdin-path` needs `-` among the paths".into())),
        (false, path) => Some(StandardInput {
            path: path.unwrap_or_else(|| "<stdin>".into()),
            text: source::read_stream(io::stdin().lock(), REPORT_LIMIT),
        }),
    };
    let request = arguments.sources.into_request(paths)?;
    let versions = Versions { staged: arguments.staged, since: arguments.since, ..request.versions };
    let request = Request { stdin, only_reports: arguments.only_reports, versions, ..request };
    let plan = Plan::for_check(&request);
    let threads = match arguments.jobs {
        Some(jobs) => jobs.get().min(MAX_THREADS),
        None if plan.jobs.len() < 2 => 1,
        None => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
    };
    let fail_on = match arguments.fail_on {
        FailOn::Error => Severity::Error,
        FailOn::Warning => Severity::Warning,
    };
    let terminal = Terminal::open();
    let style = terminal.out_style;
    let console = Console { terminal, fail_on, progress: Progress::new(plan.jobs.len()), failure: None };
    match arguments.format {
        FormatName::Human => Printer { format: Human::new(style), console }.run(&plan, threads),
        FormatName::Concise => Printer { format: Concise(style), console }.run(&plan, threads),
        FormatName::Json => Printer { format: Json::default(), console }.run(&plan, threads),
    }
}

struct Console {
    terminal: Terminal,
    fail_on: Severity,
    progress: Progress,
    failure: Option<io::Error>,
}

struct Printer<F> {
    format: F,
    console: Console,
}

impl<F: Format> Printer<F> {
    fn run(mut self, plan: &Plan, threads: usize) -> Result<Verdict, Failure> {
        let summary = run::execute(plan, threads, &mut self);
        let Console { mut terminal, fail_on, progress, failure } = self.console;
        progress.clear();
        failure.map_or(Ok(()), Err)?;
        let verdict = summary.verdict(fail_on);
        // The totals of a run that was cut short would mislead, but a missing verdict needs its reason.
        if !terminal.is_closed() || verdict == Verdict::Undecided {
            terminal.print(|streams| self.format.finish(&summary, streams))?;
        }
        Ok(verdict)
    }
}

impl<F: Format> Observer for Printer<F> {
    type Part = F::Part;

    fn wants_fingerprints(&self) -> bool {
        F::NEEDS_FINGERPRINTS
    }

    fn render(&self, report: &Checked) -> F::Part {
        self.console.progress.advance();
        self.format.render(report)
    }

    fn take(&mut self, parts: Vec<F::Part>, so_far: &Summary) -> ControlFlow<()> {
        let Console { terminal, fail_on, progress, failure } = &mut self.console;
        let write = || {
            parts.into_iter().try_for_each(|part| self.format.write(part, &mut terminal.out))?;
            terminal.out.flush()
        };
        *failure = progress.while_hidden(write).err();
        // With nobody reading, the rest matters only while it could still turn a pass into a failure.
        let is_settled = terminal.is_closed() && so_far.verdict(*fail_on) != Verdict::Clean;
        if failure.is_some() || is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
