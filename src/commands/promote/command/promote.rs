//! `evalcheck promote`.

use base::finding::Verdict;
use clap::Args;

use super::{Consent, conclude, name_what_is_uncommitted, proposals};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, environment};
use crate::commands::memory::context::MemoryContext;
use crate::commands::memory::{Kind, Lesson, SIGHTINGS_NEEDED};
use crate::commands::promote::print::{Case, write_obstacles};
use crate::commands::promote::{Error, Promotion};
use crate::output::{counted, printable};

pub const EXAMPLES: &str = "\
Examples:
  evalcheck promote seamless --dry-run                    See the evidence and the back-test
  evalcheck promote seamless --baseline                   Promote it, and waive the findings in old reports
  evalcheck promote seamless --as 'Never write \"seamless\".'
  evalcheck promote --proposals                           Take or skip the blocks that your agent proposed

Exit status: 0 promoted or shown, 1 refused, 2 failed.";

#[derive(Args)]
pub struct Arguments {
    /// A part of the lesson's text
    #[arg(value_name = "MATCH", allow_hyphen_values = true, required_unless_present = "proposals")]
    part: Option<String>,
    /// Promote the blocks that wait since `propose --add`, in place of a lesson
    #[arg(long, conflicts_with_all = ["part", "wording", "under", "anyway", "user"])]
    proposals: bool,
    /// With `--proposals`: offer only those with these digests
    #[arg(long, value_name = "DIGEST", value_delimiter = ',', conflicts_with = "part")]
    take: Vec<String>,
    /// The rule's wording [default: the lesson's]
    #[arg(long = "as", value_name = "TEXT", allow_hyphen_values = true)]
    wording: Option<String>,
    /// A part of the heading to put it under, or a new heading [default: the list that fits it]
    #[arg(long, value_name = "HEADING", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    under: Option<String>,
    /// Waive the rule's findings in the existing reports, under the same signature
    #[arg(long)]
    baseline: bool,
    /// Promote a lesson that has fewer than three sightings, or was refuted
    #[arg(long)]
    anyway: bool,
    /// Promote a preference of USER.md
    #[arg(long)]
    user: bool,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    conclude(promote(arguments))
}

fn promote(arguments: Arguments) -> Result<Verdict, Failure> {
    let Arguments { part, proposals: _, take, wording, under, baseline, anyway, user, consent } = arguments;
    consent.refuse_agents("promote")?;
    let context = MemoryContext::open()?;
    let Some(part) = part else { return proposals::promote(&context, &consent, &take, baseline) };
    let mut lesson_file = context.lesson_file(if user { Kind::Preference } else { Kind::Lesson })?;
    lesson_file.close();
    let index = match lesson_file.pick(&part) {
        Ok(index) => index,
        Err(error) => return context.explain(&error, &lesson_file),
    };
    let lesson = &lesson_file.lessons[index];
    let repository = consent.repository(&context)?;
    let text = wording.as_deref().unwrap_or(lesson.words());
    let promotion = Promotion::draft(&context.project, text, under.as_deref(), environment::cores())?;
    let mut terminal = Terminal::open();
    let case = Case {
        lesson_file: &lesson_file,
        index,
        promotion: &promotion,
        project: &context.project,
        baseline,
        style: terminal.out_style,
    };
    terminal.print(|streams| case.write(streams))?;

    let weakness = weakness(lesson, lesson_file.refutation_of(index)).filter(|_| !anyway);
    if consent.dry_run {
        let obstacles = repository.err().map(|error| error.to_string());
        let options = [("--as", wording.as_deref()), ("--under", under.as_deref())];
        terminal.print(|streams| {
            write_obstacles(streams.out, weakness.iter().chain(&obstacles), case.style)?;
            case.write_invitation(streams.out, &options, anyway)
        })?;
        return Ok(Verdict::Clean);
    }
    weakness.map_or(Ok(()), |weakness| Err(Error::Refused(weakness)))?;
    let amendment =
        promotion.amendment(&context.project, lesson, lesson_file.path(), baseline, environment::cores());
    let repository = repository?;
    let made = consent.commit(&repository, &amendment, ("Promote", &case.commit_message()), &mut terminal)?;
    let Some((commit, signer)) = made else { return Ok(Verdict::Failed) };
    terminal.print(|streams| case.write_done(streams.out, commit, &signer))?;
    // Another wording stands for the lesson's sentence, and not for the notes below it.
    if wording.is_some() && lesson.entry.text.contains('\n') {
        let archive = context.project.shown(&lesson_file.archive_text(&lesson.entry.text)?);
        terminal.print(|to| writeln!(to.out, "The lesson's own text is kept in {}.", printable(&archive)))?;
    }
    name_what_is_uncommitted(&repository, &context, &lesson_file)?;
    Ok(Verdict::Clean)
}

/// Why only `--anyway` promotes this lesson.
fn weakness(lesson: &Lesson, refutation: Option<String>) -> Option<String> {
    let reports = lesson.reports_for();
    let why = match refutation {
        Some(reason) => format!("it was a rule once, and was taken back ({reason})"),
        None if reports < SIGHTINGS_NEEDED => {
            format!("it was seen in {}, and a rule needs {SIGHTINGS_NEEDED}", counted(reports, "report"))
        }
        None => return None,
    };
    Some(format!("{why}; `--anyway` overrides this"))
}
