//! `evalcheck review`.

use std::path::{Path, PathBuf};

use base::finding::{Level, Notice, Topic, Verdict};
use base::suggest;
use clap::{Args, Subcommand};
use lint::rulebook::{Config, ReviewSettings};

use super::{Packet, Score, Status, print};
use crate::cli::rule_sources::Edition;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, HumanOrJson, environment};
use crate::output::{printable, write_notices};
use crate::run::{self, Job, Placed, Plan, Request, Summary};

pub const EXAMPLES: &str = "\
Examples:
  evalcheck review packet reports/tea.md --reviewer sceptic            Print what a reviewer may see
  evalcheck review record reports/tea.md --reviewer sceptic --score 9  Record what they gave
  evalcheck review status                                              See what is left to review

Exit status: 0 passed, 1 not yet or refused, 2 no verdict.";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print what an independent reviewer may see: the manual rules, the brief and the report
    Packet {
        /// The report to review
        report: PathBuf,
        /// Include this reviewer's own brief, from the configuration's `reviewer-briefs`
        #[arg(long, value_name = "NAME", value_parser = name)]
        reviewer: Option<String>,
        #[command(flatten)]
        options: Options,
    },
    /// Bind a reviewer's score to the report as it is now
    Record(Recording),
    /// See whether every reviewer has passed each report as it is now
    Status {
        /// Reports or folders [default: as for `check`]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        options: Options,
    },
}

#[derive(Args)]
struct Options {
    #[command(flatten)]
    edition: Edition,
    /// How to print the result
    #[arg(long, default_value = "human")]
    format: HumanOrJson,
}

#[derive(Args)]
struct Recording {
    /// The report that was reviewed
    report: PathBuf,
    /// One of the configuration's `reviewers`
    #[arg(long, value_name = "NAME", value_parser = name)]
    reviewer: String,
    /// From 0 to 10
    #[arg(long, value_name = "N", value_parser = score, allow_negative_numbers = true)]
    score: f64,
    /// The reason, which `status` shows
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The `Content` of the packet that was reviewed; refuses if the report has changed since
    #[arg(long, value_name = "ID")]
    content: Option<String>,
    /// The `Standard` of that packet; refuses if the rules or the reviewer's brief are others now
    #[arg(long, value_name = "ID")]
    standard: Option<String>,
    #[command(flatten)]
    edition: Edition,
}

fn name(typed: &str) -> Result<String, &'static str> {
    if typed.trim().is_empty() { Err("a reviewer needs a name") } else { Ok(typed.trim().to_owned()) }
}

fn score(typed: &str) -> Result<f64, &'static str> {
    typed
        .parse()
        .ok()
        .filter(|score| ReviewSettings::SCALE.contains(score))
        .ok_or("expected a number from 0 to 10")
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    match arguments.action {
        Action::Packet { report, reviewer, options } => packet(&report, reviewer.as_deref(), &options),
        Action::Record(recording) => record(recording),
        Action::Status { paths, options } => status(paths, &options),
    }
}

fn plan(paths: Vec<PathBuf>, edition: &Edition) -> Result<Plan, Failure> {
    let cwd = environment::current_folder()?;
    let mut plan =
        Plan::for_check(&Request { cwd, paths, versions: edition.versions(), ..Request::default() });
    let notices = run::unapproved_rules(&plan, environment::now().as_second());
    plan.notices.extend(notices);
    Ok(plan)
}

fn plan_one(report: &Path, edition: &Edition) -> Result<Plan, Failure> {
    match report.is_dir() {
        true => Err(Failure::Other(format!("{} is a folder; name one report", report.display()))),
        false => plan(vec![report.to_owned()], edition),
    }
}

/// The one report and its text, unless something could not be read.
fn open<'p>(plan: &'p Plan, notices: &mut Vec<Placed>) -> Option<(&'p Job, String)> {
    let opened = plan.jobs.first().and_then(|job| Some((job, super::text_of(job, notices)?)));
    opened.filter(|_| notices.iter().all(|placed| placed.notice.level < Level::Error))
}

fn packet(report: &Path, reviewer: Option<&str>, options: &Options) -> Result<Verdict, Failure> {
    let plan = plan_one(report, &options.edition)?;
    let mut notices = super::notices_of(&plan);
    if let Some(Job { project, .. }) = plan.jobs.first() {
        notices.extend(project.place(missing_brief(reviewer, &project.config.review)));
    }
    let opened = open(&plan, &mut notices);
    let packet = opened.as_ref().map(|(job, text)| Packet::new(job, text, reviewer));
    Terminal::open().print(|streams| match options.format {
        HumanOrJson::Human => {
            packet.iter().try_for_each(|packet| print::write_packet(packet, streams.out))?;
            write_notices(streams.err, &notices, streams.err_style, true)
        }
        HumanOrJson::Json => print::write_packet_json(packet.as_ref(), &notices, streams),
    })?;
    Ok(Summary::verdict_of(notices, false))
}

fn record(
    Recording { report, reviewer, score, note, content: reviewed, standard: judged_by, edition }: Recording,
) -> Result<Verdict, Failure> {
    let plan = plan_one(&report, &edition)?;
    let (mut notices, mut terminal) = (super::notices_of(&plan), Terminal::open());
    if let Some((job, text)) = open(&plan, &mut notices) {
        let Packet { content, standard, .. } = Packet::new(job, &text, Some(&reviewer));
        let shown = job.project.shown(&job.path);
        let difference = if reviewed.is_some_and(|reviewed| reviewed != content) {
            Some(format!("{shown} is not the text of that packet"))
        } else {
            let other =
                || format!("that packet does not hold the rules and the brief that {reviewer} has now");
            judged_by.filter(|judged_by| *judged_by != standard).map(|_| other())
        };
        if let Some(difference) = difference {
            let refusal = format!("refused: {difference}; have it reviewed again");
            terminal.print(|streams| writeln!(streams.err, "{}", printable(&refusal)))?;
            return Ok(Verdict::Failed);
        }
        let done = format!("Recorded {score} from {reviewer} for {shown}.");
        notices.extend(job.project.place(unlisted(&reviewer, &job.project.config.review)));
        let score =
            Score { report: job.path.clone(), content, standard: Some(standard), reviewer, score, note };
        super::record(&job.project.root, score, environment::now())?;
        terminal.print(|streams| writeln!(streams.out, "{}", printable(&done)))?;
    }
    terminal.print(|streams| write_notices(streams.err, &notices, streams.err_style, true))?;
    Ok(Summary::verdict_of(notices, false))
}

/// A packet without the brief that was meant would give a score under another standard.
fn missing_brief(reviewer: Option<&str>, settings: &ReviewSettings) -> Option<Notice> {
    let Some(reviewer) = reviewer else {
        let names = Vec::from_iter(settings.briefs.keys().map(String::as_str)).join(", ");
        let notice = Notice::warning(Topic::Review, "this packet holds no reviewer's own brief");
        return (!names.is_empty())
            .then(|| notice.with_help(format!("add `--reviewer` with one of: {names}")));
    };
    let message = format!("`{reviewer}` is not among the `reviewers` of {}", Config::PATH);
    unlisted(reviewer, settings).map(|notice| Notice { level: Level::Error, message, ..notice })
}

fn unlisted(reviewer: &str, settings: &ReviewSettings) -> Option<Notice> {
    let known: Vec<&str> = settings.reviewers.iter().map(String::as_str).collect();
    let message =
        format!("`{reviewer}` is not among the `reviewers` of {}, so the score does not count", Config::PATH);
    let help = (!known.is_empty()).then(|| suggest::help(reviewer, &known));
    (!known.contains(&reviewer)).then(|| Notice { help, ..Notice::warning(Topic::Review, message) })
}

fn status(paths: Vec<PathBuf>, options: &Options) -> Result<Verdict, Failure> {
    let status = Status::of(&plan(paths, &options.edition)?);
    let mut terminal = Terminal::open();
    let style = terminal.out_style;
    terminal.print(|streams| match options.format {
        HumanOrJson::Human => print::write_status(&status, style, streams),
        HumanOrJson::Json => print::write_status_json(&status, streams),
    })?;
    let is_unfinished = status.passed() < status.reports.len();
    Ok(Summary::verdict_of(status.notices, is_unfinished))
}
