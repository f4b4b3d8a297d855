//! Figures that no rule looks at, and those that pass although their page says something else.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use base::source;
use base::words::{Words, word_groups};
use document::chars::{head, tail};
use document::figures::{self, Figure, Unit};
use document::simplified;
use lint::checks::{self, Claim, Compiled, PageState, Standing};

use super::{Changed, Doubt, MOST_DOUBTS, cited_pages_hold};
use crate::commands::hook::agent::HookContext;
use crate::output::clipped;
use crate::run::Plan;
use crate::run::claims::Claims;

word_groups!("reports/pages.txt":
    ABOUT = "about",
    ABOUT_AFTER = "about-after",
    OVER = "over",
    OVER_AFTER = "over-after",
    UNDER = "under",
    AT_BEST = "at-best",
    FORECASTS = "forecasts",
);

/// In bytes: how far before a figure its hedge may stand.
const REACH: usize = 60;

/// New sums and shares in code, comments, images, front matter or the reference list, which stand in no sentence
/// and in no cited page.
pub fn outside_prose(report: &Changed) -> Vec<Doubt> {
    let Changed { job, document, before, .. } = report;
    // The source of any other format is mostly markup.
    if !source::is_markdown(&job.path) {
        return Vec::new();
    }
    let prose = document.sentences.iter().map(|sentence| document.text(&sentence.text));
    let mut known: HashSet<&str> = prose.chain([&before[..]]).flat_map(digits).collect();
    let text = simplified(document.source);
    let is_new = |figure: &Figure| {
        let (unit, word) =
            (figure.amounts[0].unit, tail(&text[..figure.text.start], 2000).rsplit(' ').next());
        let is_markup = word.is_some_and(|word| {
            word.ends_with("=\"")
                || word
                    .rsplit_once("://")
                    .is_some_and(|(_, rest)| rest.is_ascii() && !rest.contains([')', '\n']))
        });
        let own = document.source.get(figure.text.clone()).and_then(|it| digits(it).next());
        // `$1` and `100%` are at home in code.
        (matches!(unit, Unit::Money(_) | Unit::Percent) || !figure.is_open() && unit == Unit::Unstated)
            && !(figure.is_pointer || is_markup)
            && own
                .is_some_and(|own| (own.len() > 1 || !figure.is_open()) && own != "100" && known.insert(own))
    };
    let found = Vec::from_iter(figures::find(&text).into_iter().filter(is_new).take(MOST_DOUBTS));
    let holds = (!found.is_empty()).then(|| cited_pages_hold(job, document));
    let written = |figure: &Figure| &document.source[figure.text.clone()];
    let unheld =
        Vec::from_iter(found.iter().filter(|it| holds.as_ref().is_some_and(|holds| !holds(written(it)))));
    let named = Vec::from_iter(unheld.iter().map(|figure| written(figure))).join("; ");
    let message = format!("outside the prose, where no rule looks: {named}");
    Vec::from_iter(unheld.first().map(|first| report.doubt(&first.text, message)))
}

fn digits(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
}

/// New claims that drop their page's hedge, or are labelled as estimates where it gives another figure.
pub fn unlike_their_pages(report: &Changed, rules: &[(&str, &Compiled)]) -> Vec<Doubt> {
    let Changed { job, document, before, .. } = report;
    if job.project.sources.pages.is_empty() {
        return Vec::new();
    }
    let (old_lines, lines) =
        (HashSet::<&str>::from_iter(before.lines()), Vec::from_iter(document.source.lines()));
    let is_new =
        |claim: &&Claim| lines.get(claim.start.line - 1).is_none_or(|line| !old_lines.contains(line));
    let doubt = |claim: &Claim| {
        let (number, passage) = (&claim.number, claim.page.passage.as_ref()?);
        let message = match (claim.standing, claim.page.state) {
            (Standing::Labelled, PageState::Missing) => {
                format!("{number} is labelled as an estimate, and its page says “{}”", clipped(passage, 140))
            }
            (Standing::Linked, PageState::Found) => {
                format!("{number} is stated plainly, and its page says “{}”", dropped_hedge(claim, passage)?)
            }
            _ => return None,
        };
        Some(Doubt { file: job.file(), line: Some(claim.start.line), message })
    };
    let claims = checks::claims(document, &job.path, job.context(), rules);
    claims.iter().filter(is_new).filter_map(doubt).take(MOST_DOUBTS).collect()
}

/// The estimates in `files` that had a source in the session's first commit.
pub fn no_longer_sourced(hook: &HookContext, plan: &Plan, files: BTreeSet<PathBuf>) -> Vec<Doubt> {
    if files.is_empty() || plan.earlier.is_empty() {
        return Vec::new();
    }
    let mut doubts = Vec::new();
    for report in Claims::between(&plan.earlier, &plan.jobs, Some(&files), hook.around.cores).reports {
        let relabelled = report.claims.iter().zip(&report.changes).filter_map(|(claim, change)| {
            let before = change.before.as_ref().filter(|it| it.claim.standing.is_sourced())?;
            let message =
                format!("{} is now an estimate, where {} had a source", change.number, before.number);
            let doubt = Doubt { file: report.file.clone(), line: Some(claim.start.line), message };
            (claim.standing == Standing::Labelled).then_some(doubt)
        });
        doubts.extend(relabelled.take(MOST_DOUBTS));
    }
    doubts
}

/// The page's words from a bound or a forecast to the figure, if the claim has no word of that kind.
fn dropped_hedge(claim: &Claim, passage: &str) -> Option<String> {
    let (passage, claimed) =
        (simplified(passage), figures::find(&simplified(&claim.number)).into_iter().next()?);
    let own = format!("{} {}", claim.header.as_deref().unwrap_or_default(), claim.sentence);
    let own = simplified(&own);
    let (lead, rest) = own.split_once(&*simplified(&claim.number))?;
    let (lead, rest) = (tail(lead, REACH), head(rest, REACH).trim_start());
    let dropped = |stated: &Figure| {
        let near = tail(&passage[..stated.text.start], REACH);
        let clause = near.rsplit([',', ';', '，', '；', '|']).next()?.trim_end();
        let bound = |words: &Words| words.ends(clause).map(|length| clause.len() - length);
        let is_rounded = ABOUT.occurs_in(lead) || ABOUT_AFTER.starts(rest).is_some();
        let has_over = is_rounded
            || OVER.occurs_in(lead)
            || OVER_AFTER.starts(rest).is_some()
            || OVER_AFTER.occurs_in(&claim.number);
        let has_under = is_rounded || UNDER.occurs_in(lead) || AT_BEST.occurs_in(lead);
        // Only what is said of this figure, and not of one before it.
        let forecast = FORECASTS.find_all(clause).map(|it| it.start).last();
        let forecast = forecast.filter(|at| figures::find(&clause[*at..]).iter().all(|it| it.is_pointer));
        let start = match bound(&UNDER).or(bound(&AT_BEST)) {
            Some(start) => Some(start).filter(|_| !has_under),
            None => bound(&OVER).filter(|_| !has_over),
        };
        let start = start.or(forecast.filter(|_| !FORECASTS.occurs_in(&own)))?;
        Some(format!("{} {}", &clause[start..], &passage[stated.text.clone()]))
    };
    let stated = figures::find(&passage).into_iter().filter(|stated| claimed.agreement(stated).is_some());
    stated.map(|stated| dropped(&stated)).collect::<Option<Vec<_>>>()?.into_iter().next()
}
