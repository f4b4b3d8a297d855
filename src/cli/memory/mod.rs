//! `evalcheck memory`.

mod desk;
mod sweep;

use std::path::PathBuf;

use clap::{Args, Subcommand};

pub(super) use desk::Desk;

use super::terminal::Terminal;
use super::{Failure, HumanOrJson};
use crate::finding::Verdict;
use crate::memory::{Added, Error, Kind, Notebook};
use crate::output::memory::{Deed, Page};

pub const EXAMPLES: &str = "\
MATCH is a part of one entry's text.

Examples:
  evalcheck memory add 'Never write \"seamless\".' --seen reports/acme.md
  evalcheck memory seen seamless reports/globex.md --quote 'a seamless launch'
  evalcheck memory list
  evalcheck memory --user add 'Prefers tables to charts.'";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// Work on the preferences in USER.md, and not the lessons in MEMORY.md
    #[arg(long, global = true)]
    user: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Add a lesson
    Add {
        /// What to do next time, worded as a rule
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// A report that taught it (repeatable)
        #[arg(long, value_name = "REPORT")]
        seen: Vec<PathBuf>,
        /// Words of that report that show it
        #[arg(long, value_name = "TEXT", requires = "seen", allow_hyphen_values = true)]
        quote: Option<String>,
    },
    /// Record that a lesson held in a report, or did not
    Seen {
        /// A part of the lesson's text
        #[arg(value_name = "MATCH", allow_hyphen_values = true)]
        part: String,
        /// The report's file
        report: PathBuf,
        /// Words of the report that show it
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        quote: Option<String>,
        /// The report speaks against the lesson
        #[arg(long)]
        against: bool,
    },
    /// Reword a lesson, which keeps its sightings
    Replace {
        /// A part of the lesson's text
        #[arg(value_name = "MATCH", allow_hyphen_values = true)]
        part: String,
        /// The whole new text. If another lesson has it, the two become one
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Delete a lesson
    Remove {
        /// A part of the lesson's text
        #[arg(value_name = "MATCH", allow_hyphen_values = true)]
        part: String,
    },
    /// Show the lessons with their sightings
    List {
        /// How to print them
        #[arg(long, default_value = "human")]
        format: HumanOrJson,
    },
    /// Delete lessons that are now rules, and archive those not seen for `lesson-days`
    Sweep {
        /// Only say what would happen
        #[arg(long)]
        dry_run: bool,
    },
}

pub fn run(Arguments { action, user }: Arguments) -> Result<Verdict, Failure> {
    let desk = Desk::open()?;
    let mut notebook = desk.notebook(if user { Kind::Preference } else { Kind::Lesson })?;
    let deed = match perform(action, &desk, &mut notebook) {
        Ok(deed) => deed,
        Err(error) => return desk.explain(&error, &notebook),
    };
    // A reader who is slow with the output must not hold up other writers.
    notebook.close();
    let mut terminal = Terminal::open();
    let page = Page { notebook: &notebook, project: &desk.project, style: terminal.out_style };
    terminal.print(|streams| page.write(&deed, streams.out))?;
    Ok(Verdict::Clean)
}

fn perform(action: Action, desk: &Desk, notebook: &mut Notebook) -> Result<Deed, Error> {
    let deed = match action {
        Action::Add { text, seen, quote } => {
            let sightings = seen.iter().map(|report| desk.sighting(report, quote.as_deref(), false));
            let sightings = sightings.collect::<Result<Vec<_>, _>>()?;
            let added = notebook.add(&text)?;
            let (Added::New(index) | Added::Known(index)) = added;
            sightings.into_iter().try_for_each(|sighting| notebook.see(index, sighting))?;
            Deed::Added(added)
        }
        Action::Seen { part, report, quote, against } => {
            let index = notebook.pick(&part)?;
            let sighting = desk.sighting(&report, quote.as_deref(), against)?;
            notebook.see(index, sighting.clone())?;
            Deed::Seen(index, sighting)
        }
        Action::Replace { part, text } => {
            let (index, count) = (notebook.pick(&part)?, notebook.lessons.len());
            let old = notebook.lessons[index].entry.text.clone();
            let index = notebook.replace(index, &text)?;
            Deed::Replaced { index, old, is_merged: notebook.lessons.len() < count }
        }
        Action::Remove { part } => {
            let index = notebook.pick(&part)?;
            let old = notebook.lessons[index].entry.text.clone();
            notebook.remove(&[index])?;
            Deed::Removed(old)
        }
        Action::List { format: HumanOrJson::Human } => return Ok(Deed::Listed),
        Action::List { format: HumanOrJson::Json } => return Ok(Deed::ListedAsJson),
        Action::Sweep { dry_run: true } => return Ok(Deed::WouldSweep(sweep::sweep(desk, notebook)?)),
        Action::Sweep { dry_run: false } => Deed::Swept(sweep::sweep(desk, notebook)?),
    };
    notebook.save()?;
    Ok(deed)
}
