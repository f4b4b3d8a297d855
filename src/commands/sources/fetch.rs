//! `evalcheck sources fetch`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base::finding::{Level, Verdict};
use clap::Args;
use pages::{Address, Origin, Visit};

use super::cited::{CitedPage, CitedPages};
use super::options::Network;
use super::print::{self, Unfetched, print_notices};
use crate::cli::progress::Progress;
use crate::cli::rule_sources::RuleSources;
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::run::{Plan, Project, Versions};
use crate::web::Fetcher;

#[derive(Args)]
pub struct Arguments {
    /// Reports or folders whose pages to fetch, or addresses to fetch and read [default: all reports]
    #[arg(value_name = "PATH|URL")]
    targets: Vec<PathBuf>,
    /// Also fetch the pages that are stored whole
    #[arg(long)]
    refresh: bool,
    /// With an address: which slice of its text to print
    #[arg(long, value_name = "N")]
    slice: Option<NonZeroUsize>,
    #[command(flatten)]
    network: Network,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let is_address =
        |target: &PathBuf| target.to_str().is_some_and(|it| it.contains("://") || it.starts_with("doi:"));
    match arguments.targets.iter().filter(|target| is_address(target)).count() {
        0 if arguments.slice.is_some() => Err(Failure::Other("`--slice` goes with an address".into())),
        0 => fetch_cited(arguments),
        count if count == arguments.targets.len() => read(arguments),
        _ => Err(Failure::Other("give either reports or addresses, not both".into())),
    }
}

/// A page that cannot be had is the check's to judge, so that `sources fetch && evalcheck` goes on to it.
fn fetch_cited(arguments: Arguments) -> Result<Verdict, Failure> {
    let plan = Plan::for_check(&RuleSources::default().into_request(arguments.targets)?);
    let CitedPages { mut pages, notices } = CitedPages::gather(&plan, environment::cores());
    let cited = pages.len();
    pages
        .retain(|page| arguments.refresh || page.project.sources.pages.page(&page.address).whole().is_none());
    let unfetched = fetch_into(&arguments.network.fetcher(), &pages, |page| &page.project.root)?;
    let mut terminal = Terminal::open();
    let verdict = print_notices(&mut terminal, notices)?;
    terminal.print(|streams| {
        print::write_unfetched(&unfetched, Level::Warning, streams)?;
        print::write_fetched(cited, pages.len(), unfetched.len(), streams.out)
    })?;
    Ok(verdict)
}

/// Stores each page as it comes, below the root that is given for it, and returns those that could not be had.
pub fn fetch_into<'p>(
    fetcher: &Fetcher,
    pages: &'p [CitedPage],
    root_of: impl Fn(&'p CitedPage) -> &'p Path + Sync,
) -> Result<Vec<Unfetched<'p>>, Failure> {
    let progress = Progress::new("Fetching", pages.len(), "pages");
    let outcomes = Mutex::new(Vec::new());
    fetcher.fetch_all(pages.iter().map(|page| &page.address), |index, visit| {
        let page = &pages[index];
        let kept = pages::keep(root_of(page), &page.address, &visit, environment::now());
        outcomes.lock().unwrap_or_else(PoisonError::into_inner).push((index, kept.map(|_| visit.problem)));
        progress.advance();
    });
    progress.clear();
    let mut outcomes = outcomes.into_inner().unwrap_or_else(PoisonError::into_inner);
    outcomes.sort_by_key(|(index, _)| *index);
    let mut unfetched = Vec::new();
    for (index, outcome) in outcomes {
        unfetched.extend(outcome?.map(|problem| Unfetched { page: &pages[index], problem }));
    }
    Ok(unfetched)
}

fn read(arguments: Arguments) -> Result<Verdict, Failure> {
    let project = Project::around(&environment::current_folder()?, &Versions::default())?;
    let (fetcher, mut terminal, mut verdict) =
        (arguments.network.fetcher(), Terminal::open(), Verdict::Clean);
    for written in arguments.targets.iter().filter_map(|target| target.to_str()) {
        let stored = Address::parse(written).map(|address| (project.sources.pages.page(&address), address));
        let visit = match &stored {
            None => Visit::failed(Origin::Fetched, "only http and https addresses are fetched"),
            Some((page, address)) => {
                match page.whole().filter(|it| !arguments.refresh && it.facts.origin != Origin::Recorded) {
                    Some(record) => Visit {
                        text: record.text.body().unwrap_or_default().into(),
                        ..Visit::opened(record.facts.origin)
                    },
                    None => {
                        let visit = fetcher.fetch(address);
                        pages::keep(&project.root, address, &visit, environment::now())?;
                        visit
                    }
                }
            }
        };
        let name = stored.map_or_else(|| written.to_owned(), |(_, address)| address.public());
        let slice = arguments.slice.map_or(1, NonZeroUsize::get);
        let mut is_shown = false;
        terminal.print(|streams| {
            print::write_page(&name, &visit, slice, streams).map(|shown| is_shown = shown)
        })?;
        verdict = verdict.max(if is_shown { Verdict::Clean } else { Verdict::Undecided });
    }
    Ok(verdict)
}
