//! `evalcheck hook pre-commit`.

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment, signing};
use crate::finding::{Level, Notice, Severity, Topic, Verdict};
use crate::gate;
use crate::git::{self, Repository};
use crate::output::{Format, Human};
use crate::run::{self, Approval, Checked, Observer, Plan, Request, Summary, Versions};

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
    let (mut verdict, mut is_unguarded) = (Verdict::Clean, false);
    if only != Some(Part::Gate) {
        let root = repository.work_tree()?;
        let mut plan = plan_for(root, &files, Some(Approval { anchor: None, now }));
        match plan.failure.take() {
            Some(gate::Error::NoAnchor) => (plan, is_unguarded) = (plan_for(root, &files, None), true),
            Some(error) => return Err(error.into()),
            None => {}
        }
        if only.is_none() {
            // The gate names each rule file that differs, and knows whether a signature is on its way.
            plan.notices
                .retain(|placed| (placed.notice.topic, placed.notice.level) != (Topic::Gate, Level::Warning));
        }
        verdict = check(&plan, &mut terminal)?;
    }
    if only != Some(Part::Check) && !is_unguarded {
        match gate::judge_staged(&repository, None, now, || signing::setup(&repository)) {
            Err(gate::Error::NoAnchor | gate::Error::Git(git::Error::NoCommits)) => is_unguarded = true,
            Err(error) => return Err(error.into()),
            Ok(judgement) if super::is_worth_showing(&judgement) => {
                super::show(&judgement, &mut terminal)?;
                verdict = verdict.max(judgement.verdict());
            }
            Ok(_) => {}
        }
    }
    if is_unguarded {
        super::say(&unguarded_notice(&repository)?, &mut terminal)?;
    }
    Ok(verdict)
}

fn unguarded_notice(repository: &Repository) -> Result<Notice, Failure> {
    if !gate::has_signer_list(repository, repository.staged_tree()?)? {
        return Ok(super::unguarded());
    }
    let message = "the rules are unguarded until this commit, which brings the first signer list, is made";
    Ok(Notice::new(Level::Note, Topic::Gate, message))
}

fn plan_for(root: &Path, files: &[PathBuf], approved: Option<Approval>) -> Plan {
    let versions = Versions { staged: files.is_empty(), approved, ..Versions::default() };
    Plan::for_check(&Request {
        cwd: root.to_owned(),
        paths: files.to_vec(),
        only_reports: true,
        versions,
        ..Request::default()
    })
}

fn check(plan: &Plan, terminal: &mut Terminal) -> Result<Verdict, Failure> {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let mut held = Held(Human::new(terminal.out_style));
    let summary = run::execute(plan, plan.jobs.len().clamp(1, cores), &mut held);
    let verdict = summary.verdict(Severity::Error);
    let has_warnings =
        summary.warnings > 0 || summary.notices.iter().any(|placed| placed.notice.level != Level::Note);
    if verdict != Verdict::Clean || has_warnings {
        terminal.print(|streams| held.0.finish(&summary, streams))?;
    }
    Ok(verdict)
}

/// Keeps the findings until it is known whether there is anything to say.
struct Held(Human);

impl Observer for Held {
    type Part = <Human as Format>::Part;

    fn wants_fingerprints(&self) -> bool {
        Human::NEEDS_FINGERPRINTS
    }

    fn render(&self, report: &Checked) -> Self::Part {
        self.0.render(report)
    }

    fn take(&mut self, parts: Vec<Self::Part>, _: &Summary) -> ControlFlow<()> {
        for part in parts {
            // This format prints only when it finishes, and a sink cannot fail.
            let _ = self.0.write(part, &mut io::sink());
        }
        ControlFlow::Continue(())
    }
}
