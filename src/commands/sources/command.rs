//! `evalcheck sources`.

use base::finding::Verdict;
use clap::{Args, Subcommand};

use super::cited::CitedPages;
use super::options::Reports;
use super::print::{self, print_notices};
use super::save::{Occasion, save_passages};
use super::{add, fetch, verify};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, HumanOrJson, environment};
use crate::run::Plan;
use crate::run::claims::Claims;
use crate::web::isolated;

pub const EXAMPLES: &str = "\
Examples:
  evalcheck sources fetch && evalcheck       See which numbers are not in the pages that they cite
  evalcheck sources fetch URL                Store one page, and read it
  evalcheck sources add 10-K.pdf --url URL   Store a page that you saved yourself
  evalcheck sources save                     Write the passages that CI needs to .sources/cited
  evalcheck sources verify                   Fetch again, and trust nothing that is stored

Only `fetch` and `verify` use the network.";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Fetch the pages that the reports cite, or fetch one and print its text
    Fetch(fetch::Arguments),
    /// Store pages from files: one that you saved, or a research pipeline's JSON
    Add(add::Arguments),
    /// Write the passages that support the reports to .sources/cited, for git
    Save(Reports),
    /// Fetch every cited page again, and name each number that it lacks
    Verify(verify::Arguments),
    /// List each cited page, what is stored of it, and what rests on it
    List {
        #[command(flatten)]
        reports: Reports,
        /// How to print the list
        #[arg(long, default_value = "human")]
        format: HumanOrJson,
    },
    #[command(hide = true)]
    Convert { content_type: String },
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    match arguments.action {
        Action::Fetch(arguments) => fetch::run(arguments),
        Action::Add(arguments) => add::run(arguments),
        Action::Save(reports) => save(reports),
        Action::Verify(arguments) => verify::run(arguments),
        Action::List { reports, format } => list(reports, format),
        Action::Convert { content_type } => Ok(isolated::serve(&content_type).map(|()| Verdict::Clean)?),
    }
}

fn save(Reports { paths, rules }: Reports) -> Result<Verdict, Failure> {
    let plan = Plan::for_check(&rules.into_request(paths)?);
    let (saved, notices) = save_passages(&plan, environment::cores(), Occasion::Command)?;
    let mut terminal = Terminal::open();
    let verdict = print_notices(&mut terminal, notices)?;
    terminal.print(|streams| print::write_saved(&saved, plan.jobs.len(), streams.out))?;
    Ok(verdict)
}

fn list(Reports { paths, rules }: Reports, format: HumanOrJson) -> Result<Verdict, Failure> {
    let plan = Plan::for_check(&rules.into_request(paths)?);
    let CitedPages { pages, notices } = CitedPages::gather(&plan, environment::cores());
    let claims = Claims::gather(&plan, environment::cores());
    let mut terminal = Terminal::open();
    let style = terminal.out_style;
    terminal.print(|streams| match format {
        HumanOrJson::Human => print::write_list(&pages, &claims, style, streams.out),
        HumanOrJson::Json => print::write_list_json(&pages, &claims, streams.out),
    })?;
    print_notices(&mut terminal, notices)
}
